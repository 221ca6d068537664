// A text box that finds a label, or makes one.

import { fill, h } from "../shared/dom.js";
import { plain } from "../shared/format.js";
import { named } from "./facts.js";

const mostShown = 6;
let boxes = 0;

/**
 * The labels that hold what was typed: the very same first, then those that start with it. The last is the text itself,
 * if it is new.
 * @type {(labels: string[], typed: string) => string[]}
 */
export function matchesOf(labels, typed) {
  const text = typed.trim();
  const wanted = plain(text);
  if (!wanted) return [];
  /** @param {string} name */
  const rank = (name) => Number(plain(name) !== wanted) + Number(!plain(name).startsWith(wanted));
  const found = labels.filter((name) => plain(name).includes(wanted)).sort((a, b) => rank(a) - rank(b));
  const isNew = found.length === 0 || rank(found[0]) > 0;
  return [...found.slice(0, mostShown), ...(isNew ? [text] : [])];
}

/**
 * Enter or a click picks from the list that drops down.
 * @param {{name: string, placeholder: string, labels: () => string[], onPick: (label: string) => void}} options
 */
export function labelBox({ name, placeholder, labels, onPick }) {
  const id = `labels-${++boxes}`;
  const list = h("div.options", { id, role: "listbox", "aria-label": `Matches for ${name}`, hidden: true });
  const input = h("input", {
    type: "text",
    role: "combobox",
    placeholder,
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": name,
    "aria-controls": id,
    "aria-expanded": false,
  });
  /** @type {string[]} */
  let matches = [];
  let active = 0;

  /** @type {(found: string[], place?: number) => void} */
  function show(found, place = 0) {
    matches = found;
    active = place;
    const options = matches.map((match, i) => {
      const words = labels().includes(match) ? named(match) : h("span", "New: ", h("b", match));
      const attributes = { id: `${id}-${i}`, role: "option", "aria-selected": i === active };
      return h(
        "div",
        { ...attributes, onclick: () => pick(match) },
        words,
        i === active && h("kbd", { "aria-hidden": true }, "Enter"),
      );
    });
    fill(list, options);
    list.hidden = matches.length === 0;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", list.hidden ? "" : `${id}-${active}`);
  }

  /** @param {string} match */
  function pick(match) {
    input.value = match;
    show([]);
    onPick(match);
  }

  input.oninput = () => show(matchesOf(labels(), input.value));
  input.onblur = () => show([]);
  list.onmousedown = (event) => event.preventDefault(); // so that the box keeps the focus
  input.onkeydown = (event) => {
    if (matches.length === 0 || event.isComposing) return;
    if (event.key === "ArrowDown") show(matches, (active + 1) % matches.length);
    else if (event.key === "ArrowUp") show(matches, (active + matches.length - 1) % matches.length);
    else if (event.key === "Enter") pick(matches[active]);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  };
  return { element: h("div.label-box", input, list), input };
}
