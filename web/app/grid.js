// Albums or tracks in a long list, with a selection and a cursor for the keyboard.

import { fill, h } from "../shared/dom.js";
import { bindKeys } from "./keys.js";
import { failure } from "./parts.js";
import { onChange } from "./state.js";
import { virtualList } from "./virtual.js";

/**
 * How far each address was scrolled, for the way back.
 * @type {Map<string, number>}
 */
const scrolled = new Map();

/**
 * A part of a row with the class "pick" selects it.
 * @template {{id: number}} Item
 * @param {object} options
 * @param {string} options.name
 * @param {HTMLElement} [options.head] a row that stays at the top
 * @param {(offset: number, limit: number) => Promise<{total: number, items: Item[]}>} options.load
 * @param {(item: Item) => HTMLElement} options.draw
 * @param {(width: number) => {columns: number, height: number}} options.layout
 * @param {(item: Item) => unknown} options.play
 * @param {(item: Item) => string} options.link
 * @param {(item: Item) => void} options.correct for when nothing is selected
 * @param {() => Child} options.whenEmpty
 * @param {() => void} options.onUpdate after the total or the selection has changed
 * @param {AbortSignal} options.signal
 */
export function grid({ name, head, load, draw, layout, play, link, correct, whenEmpty, onUpdate, signal }) {
  const scroller = h("div.grid", { role: "grid", tabindex: 0, "aria-label": name, "aria-multiselectable": true });
  const message = h("div.instead");
  const firstRow = head ? 2 : 1;
  /** @type {Set<number>} */
  const picked = new Set();
  let total = -1;
  let cursor = 0;
  let anchor = 0;

  /** @type {(row: HTMLElement, item: Item | undefined, place: number) => void} */
  function mark(row, item, place) {
    const isPicked = item !== undefined && picked.has(item.id);
    row.setAttribute("aria-selected", String(isPicked));
    row.classList.toggle("cursor", place === cursor);
    const box = row.querySelector("input");
    if (box) box.checked = isPicked;
  }

  function markAll() {
    for (const [place, { element }] of list.drawn) mark(element, list.at(place), place);
    scroller.setAttribute("aria-activedescendant", list.drawn.has(cursor) ? `row-${cursor}` : "");
    scroller.classList.toggle("picking", picked.size > 0);
    onUpdate();
  }

  /** @type {(place: number, extend: boolean) => Promise<void>} */
  async function pick(place, extend) {
    const item = list.at(place);
    if (extend) {
      for (const { id } of await list.between(Math.min(anchor, place), Math.max(anchor, place))) picked.add(id);
    } else if (item && !picked.delete(item.id)) {
      picked.add(item.id);
    }
    anchor = place;
    markAll();
  }

  /** @type {(item: Item, place: number) => HTMLElement} */
  function drawRow(item, place) {
    const row = draw(item);
    row.id = `row-${place}`;
    row.setAttribute("role", "row");
    row.setAttribute("aria-rowindex", String(place + firstRow));
    for (const control of row.querySelectorAll("a, button, input")) control.setAttribute("tabindex", "-1");
    row.onclick = ({ target, shiftKey, ctrlKey, metaKey }) => {
      const clicked = /** @type {Element} */ (target);
      cursor = place;
      scroller.focus({ preventScroll: true });
      if (clicked.closest("a, button")) markAll();
      else if (clicked.closest(".pick") || shiftKey || ctrlKey || metaKey || picked.size > 0) pick(place, shiftKey);
      else play(item);
    };
    mark(row, item, place);
    return row;
  }

  const list = virtualList({
    scroller,
    load,
    layout,
    draw: drawRow,
    onTotal(count) {
      if (total < 0) scroller.scrollTop = scrolled.get(location.hash) ?? 0;
      total = count;
      scroller.setAttribute("aria-rowcount", String(total + firstRow - 1));
      scroller.hidden = total === 0;
      fill(message, total === 0 && whenEmpty());
      markAll();
    },
    onFailure(error) {
      scroller.hidden = true;
      fill(message, failure(error, list.reload));
    },
  });

  function clear() {
    picked.clear();
    markAll();
  }

  scroller.onkeydown = (event) => {
    if (event.target !== scroller || event.ctrlKey || event.metaKey || event.altKey) return;
    const item = list.at(cursor);
    const target = list.move(cursor, event.key);
    if (target !== null) {
      anchor = cursor;
      cursor = target;
      if (event.shiftKey) pick(cursor, true);
      markAll();
    } else if (item && event.key === "Enter") play(item);
    else if (item && event.key === "o") location.hash = link(item);
    else if (item && event.key === "c" && picked.size === 0) correct(item);
    else if (event.key === "x") pick(cursor, false);
    else return;
    event.preventDefault();
  };
  scroller.onscroll = () => scrolled.set(location.hash, scroller.scrollTop);
  bindKeys({ Escape: clear }, signal);
  onChange(list.reload, signal);
  fill(scroller, head, list.sheet);

  /** For another order, from the top. */
  function rewind() {
    cursor = 0;
    anchor = 0;
    scroller.scrollTop = 0;
    list.reload();
  }

  return { element: h("div.view", scroller, message), picked: () => [...picked], total: () => total, clear, rewind };
}

/** @param {string} name */
export const pickBox = (name) => h("span.pick", h("input", { type: "checkbox", "aria-label": `Select ${name}` }));
