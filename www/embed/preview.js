// The Embed dialog's preview, which is the real element.

import "./element.js";

/**
 * @param {Element} place
 * @param {string[]} attributes Names and values, in turn.
 * @param {Blob} [table]
 */
export function showPreview(place, attributes, table) {
  const figure = Object.assign(document.createElement("slopewise-figure"), { data: table });
  figure.setAttribute("label", "Preview");
  for (let at = 0; at < attributes.length; at += 2) figure.setAttribute(attributes[at], attributes[at + 1]);
  place.replaceChildren(figure);
}
