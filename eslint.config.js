import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "test-results"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["www/**"], languageOptions: { globals: { ...globals.browser, BUILT: "readonly" } } },
  // Tests and benchmarks run in Node, and hand functions to the browser.
  { ignores: ["www/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
