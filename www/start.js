// Starts the page, or says what this browser or address lacks. It is bundled as a classic script, which
// runs even where modules are refused, as on file:// and in a sandbox.

import init from "#bindings";
import { comeIntoView, embedded, reportHeight } from "./embed/frame.js";
import { engine } from "./pool/index.js";
import { download } from "./pool/download.js";

/** The smallest module that has a local variable of the SIMD type. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

function whatIsMissing() {
  if (location.protocol === "file:") {
    return (
      "Slopewise needs a web server: browsers don't start workers for a page opened as a file. " +
      'Run "python3 -m http.server" in this folder and open the address that it prints.'
    );
  }
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    return "Slopewise needs WebAssembly with SIMD, which this browser lacks or has turned off. Use a current browser.";
  }
  if (self.origin === "null" || typeof Worker !== "function") {
    return (
      "Slopewise needs web workers, which are forbidden here. " +
      'If this page is in a sandboxed frame, the sandbox needs "allow-scripts allow-same-origin".'
    );
  }
}

/** Finding fonts for these signs blocks the page, so it is done while there is only a download to wait for. */
function findFonts() {
  const sample = Object.assign(document.createElement("p"), {
    className: "unseen",
    textContent: "a ○ ≤ − ≈",
  });
  document.body.append(sample);
  sample.getBoundingClientRect();
  sample.remove();
}

async function start() {
  const missing = whatIsMissing();
  if (missing) throw new Error(missing);
  if (embedded) {
    await comeIntoView();
    reportHeight();
  }
  // The engine loads alongside the page. If it fails, the first job tries again and says why.
  engine.crewFor({ workers: 1 }).catch(() => {});
  const module = download(new URL(BUILT.page.wasm, import.meta.url));
  findFonts();
  await init({ module_or_path: await module });
}

start().catch((error) => {
  const notice = Object.assign(document.createElement("p"), { className: "cannot-start", role: "alert" });
  notice.textContent = error.message;
  document.body.replaceChildren(notice);
});
