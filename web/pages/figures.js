// Shows the tables and charts that src/report made, with buttons that save them.

import { h } from "../shared/dom.js";
import { card, table } from "../shared/widgets.js";

/** @type {Record<string, [name: string, type: string]>} */
const fileKinds = {
  csv: ["CSV", "text/csv"],
  md: ["Markdown", "text/markdown"],
  tex: ["LaTeX", "application/x-tex"],
  svg: ["SVG", "image/svg+xml"],
};

/** @type {(name: string, extension: string, text: string) => void} */
function saveFile(name, extension, text) {
  const url = URL.createObjectURL(new Blob([text], { type: fileKinds[extension][1] }));
  h("a", { href: url, download: `${name}.${extension}` }).click();
  URL.revokeObjectURL(url);
}

/** @param {Saved.Caption} caption */
function saveButtons({ name, files }) {
  const buttons = Object.entries(files).map(([extension, text]) =>
    h("button.chip", { onclick: () => saveFile(name, extension, text) }, fileKinds[extension][0]),
  );
  return h("div.controls", h("span.faint", "Save as"), buttons);
}

/** @param {Saved.Table} source */
export function tableCard(source) {
  /** @type {(cell: string, column: number) => Child} */
  const shown = (cell, column) => (column < source.text_columns ? h("bdi", cell) : cell || "–");
  const element = table(
    source.columns,
    source.rows.map((row) => row.map(shown)),
  );
  element.classList.add("result");
  element.classList.toggle("two-names", source.text_columns > 1);
  element.tabIndex = 0;
  return card(source.title, source.text, element, saveButtons(source));
}

/**
 * @param {Element} part
 * @param {() => void} pick
 */
function makeButton(part, pick) {
  part.setAttribute("role", "button");
  part.setAttribute("tabindex", "0");
  part.addEventListener("click", pick);
  part.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(/** @type {KeyboardEvent} */ (event).key)) return;
    event.preventDefault();
    pick();
  });
}

/**
 * With `onPick`, the chart's parts are buttons, and it gets their keys.
 * @param {Saved.Chart} source
 * @param {{hint?: string, onPick?: (key: string) => void, canPick?: (key: string) => boolean}} picking
 */
export function chartCard(source, { hint = "", onPick, canPick = () => true } = {}) {
  const drawing = new DOMParser().parseFromString(source.files.svg, "image/svg+xml").documentElement;
  drawing.classList.add("chart");
  drawing.style.maxWidth = drawing.getAttribute("width") ?? "";
  for (const part of drawing.querySelectorAll("[data-part]")) {
    const key = part.getAttribute("data-part") ?? "";
    if (onPick && canPick(key)) makeButton(part, () => onPick(key));
  }
  return card(source.title, `${source.text} ${hint}`.trim(), drawing, saveButtons(source));
}
