// What `scripts/site/` supplies when it bundles the site.

declare const BUILT: {
  engine: { script: string; wasm: string };
  page: { wasm: string };
  offline: { version: string; needed: string[]; optional: string[] };
};

declare module "#bindings" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export default function init(options: { module_or_path: BufferSource }): Promise<unknown>;
}
