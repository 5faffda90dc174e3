// A worker's first message is its compiled module. Starting that hands all later messages to
// `src/worker/`, and doing so at once means that none is lost.

import { initSync } from "#bindings";

self.onmessage = ({ data: module }) => initSync({ module });
