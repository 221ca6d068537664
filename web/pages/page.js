// What every saved page has.

import { fill, h } from "../shared/dom.js";

/**
 * The JSON that page.cpp put into the page.
 * @param {"data" | "folders"} id
 * @returns {unknown}
 */
export const embedded = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * @param {string} title
 * @param {(string | false | undefined)[]} lines under the title
 * @param {...Child} content
 */
export function showPage(title, lines, ...content) {
  const notes = lines.map((line) => line && h("p.faint", line));
  fill(main, h("header", h("div.brand", "Earmark"), h("h1", title), notes), content);
}
