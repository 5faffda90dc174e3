import { readFileSync } from "node:fs";

/** The code blocks of one language on a page of the manual, so that tests run what readers copy. */
export function snippets(page, language) {
  const blocks = readFileSync(`docs/${page}.md`, "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}
