// The small parts that every screen and page is made of.

import { fill, h } from "./dom.js";
import { number, percent } from "./format.js";

/** @type {(title: string, about: string, ...content: Child[]) => HTMLElement} */
export const card = (title, about, ...content) =>
  h("section.card", { "aria-label": title }, h("h2", title), about && h("p.faint", about), content);

/** @param {...Child} cards */
export const pair = (...cards) => h("div.pair", cards);

/** @param {...[figure: Child, words: Child]} facts */
export function tiles(...facts) {
  const boxes = facts.map(([figure, words]) => h("div.tile", h("b", figure), h("span.faint", words)));
  return h("div.tiles", boxes);
}

/** @type {(name: string, colour: string) => HTMLElement} */
export const label = (name, colour) => h("bdi.label", { style: { "--colour": colour }, title: name }, name);

/**
 * @param {string[]} columns
 * @param {Child[][]} rows
 */
export function table(columns, rows) {
  const head = columns.map((name) => h(name ? "th" : "td", name));
  const body = rows.map((cells) =>
    h(
      "tr",
      cells.map((cell) => h("td", cell)),
    ),
  );
  return h("div.scroll", h("table.lined", h("thead", h("tr", head)), h("tbody", body)));
}

/**
 * Bars on a scale from 0 to 1.
 * @param {[from: number, to: number, kind?: ".thin" | ".pale" | ".mark"][]} bars
 */
export function gauge(bars, colour = "var(--accent)") {
  const marks = bars.map(([from, to, kind = ""]) =>
    h(`i${kind}`, { style: { left: percent(from, 2), width: to > from ? percent(to - from, 2) : "" } }),
  );
  return h("span.gauge", { style: { "--colour": colour } }, marks);
}

/**
 * Makes buttons into a choice of at most one. The function that it returns sets the choice silently.
 * @param {HTMLElement[]} buttons
 * @param {(place: number) => void} onChoose gets -1 for none
 */
export function choice(buttons, onChoose, { first = -1, required = false } = {}) {
  let chosen = first;
  /** @param {number} place */
  function set(place) {
    chosen = place;
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === chosen)));
  }
  buttons.forEach((button, i) =>
    button.addEventListener("click", () => {
      set(i === chosen && !required ? -1 : i);
      onChoose(chosen);
    }),
  );
  set(first);
  return set;
}

/**
 * A list of any length, of which one page is drawn.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Child} draw
 */
export function paged(items, draw, size = 8) {
  if (items.length === 0) return h("p.faint", "None.");
  let first = 0;
  const rows = h("div");
  const place = h("span.faint");
  const previous = h("button.chip", { onclick: () => show(first - size) }, "Previous");
  const next = h("button.chip", { onclick: () => show(first + size) }, "Next");
  /** @param {number} from */
  function show(from) {
    first = from;
    const last = Math.min(first + size, items.length);
    fill(
      rows,
      items.slice(first, last).map((item) => draw(item)),
    );
    fill(place, `${number(first + 1)}–${number(last)} of ${number(items.length)}`);
    previous.disabled = first === 0;
    next.disabled = last === items.length;
  }
  show(0);
  return h("div.list", rows, items.length > size && h("div.controls", previous, next, place));
}

/**
 * A track in a short list.
 * @param {{name: string, detail: string, onPlay?: () => void, link?: string}} track
 * @param {Child} facts
 */
export function trackLine({ name, detail, onPlay, link }, facts) {
  const title = link ? h("a", { href: link }, h("bdi", name)) : h("bdi", name);
  return h(
    "div.track",
    onPlay && h("button.play", { "aria-label": `Play ${name}`, onclick: onPlay }),
    h("span.name", { title: detail }, title, h("bdi.faint", detail)),
    h("span.facts", facts),
  );
}
