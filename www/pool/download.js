// Fetches compiled code. Nothing here streams, since that needs a media type which not every server sends.

/** @param {URL} url */
export async function download(url) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error(`${url} could not be loaded. Check the connection, then reload.`);
  return response.arrayBuffer();
}

/**
 * @param {Promise<Response>} response
 * @param {WebAssembly.Imports} imports
 */
async function instantiate(response, imports) {
  return WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
}

// The build puts this in the place of the browser's own in the generated loader of the modules' parts.
export { instantiate as "WebAssembly.instantiateStreaming" };
