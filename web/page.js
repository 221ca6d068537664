"use strict";
// What every page shares. Text reaches the page only as text nodes, and is never parsed as HTML.

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

/** An element such as h("p.faint", {title: "..."}, children...). `on...` are listeners; `style` is an object. */
function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const isSvg = ["svg", "line", "polyline", "circle", "text", "title"].includes(tag);
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(children[0]?.constructor === Object ? children.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces the children. Lists are flattened, and what is false or null is left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share, digits = 0) => (share == null ? "–" : `${(100 * share).toFixed(digits)}%`);
// Rounded down, as in the command, so that a guess that is unsure never shows the threshold.
const chance = (probability) => `${Math.min(Math.floor(100 * probability + 1e-6), 99)}%`;
const range = (count) => Array.from({ length: count }, (_, i) => i);

function clock(seconds) {
  const whole = Math.round(seconds);
  const two = (value) => String(value % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes}:${two(whole)}`;
  return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(whole)}`;
}

const palette = [
  "#3d7fd9",
  "#e8833a",
  "#2fa36b",
  "#d9485f",
  "#9165d6",
  "#a87449",
  "#e377c2",
  "#22b2c4",
  "#c4b022",
  "#6b7a99",
  "#8bc34a",
  "#f2a6a0",
  "#1f6f78",
  "#b03a9c",
  "#8fb8f0",
  "#f0bd4f",
  "#7d8a2e",
  "#8c3b2e",
];
const grey = "#a5a39d";

// Members of a family have like colours.
const knownColours = new Map(
  Object.entries({
    Rock: "#e0533d",
    Metal: "#9c2f3f",
    Punk: "#f59b87",
    Electronic: "#1ea7b8",
    Ambient: "#8fd6d9",
    Dance: "#14707f",
    Soul: "#9165d6",
    Funk: "#6240a8",
    Disco: "#c5a3f0",
    Blues: "#3566cf",
    Jazz: "#74aef2",
    Classical: "#d4af1f",
    Country: "#a87449",
    Folk: "#9aa84a",
    "Hip-Hop": "#f28c1e",
    Latin: "#c2278f",
    Pop: "#f078b8",
    Reggae: "#2fa35b",
    Positive: "#2fa36b",
    Negative: "#6b7a99",
    Happy: "#e8b120",
    Sad: "#3d7fd9",
    Aggressive: "#d9485f",
    Relaxing: "#22b2c4",
    Driving: "#e8833a",
    Horror: "#9165d6",
  }),
);

/** A colour for each of a model's labels. */
function coloursOf(labels) {
  const known = labels.every((name) => knownColours.has(name));
  return labels.map((name, i) => (known ? knownColours.get(name) : palette[i % palette.length]));
}

const heading = (title, ...lines) =>
  h(
    "header",
    h("div.brand", "Earmark"),
    h("h1", title),
    lines.map((line) => h("p.faint", line)),
  );
const card = (title, about, ...content) =>
  h("section", { "aria-label": title }, h("h2", title), h("p.faint", about), content);
const pair = (...cards) => h("div.pair", cards);
const tiles = (...facts) =>
  h(
    "div.tiles",
    facts.map(([figure, words]) => h("div.tile", h("b", figure), h("span.faint", words))),
  );
const label = (name, colour) => h("bdi.label", { style: { "--colour": colour }, title: name }, name);

const table = (columns, rows) =>
  h(
    "div.scroll",
    h(
      "table.lined",
      h(
        "tr",
        columns.map((name) => h("th", name)),
      ),
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell) => h("td", cell)),
        ),
      ),
    ),
  );

/** Bars on a scale from 0 to 1. Each is [from, to] or [from, to, ".class"]. */
function gauge(bars, colour = "var(--accent)") {
  const bar = ([from, to, kind = ""]) =>
    h(`i${kind}`, { style: { left: percent(from, 2), ...(to > from && { width: percent(to - from, 2) }) } });
  return h("span.gauge", { style: { "--colour": colour } }, bars.map(bar));
}

/** Makes buttons into a choice of at most one, and tells `onChoose` its place or null. */
function choice(buttons, onChoose, { first = null, required = false } = {}) {
  let chosen;
  const set = (place) => {
    chosen = place;
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === chosen));
  };
  buttons.forEach((button, i) =>
    button.addEventListener("click", () => {
      set(i === chosen && !required ? null : i);
      onChoose(chosen);
    }),
  );
  set(first);
  return set;
}

/** A list of any length, of which one page is drawn. */
function paged(items, draw, size = 8) {
  const list = h("div.list");
  const show = (first) => {
    const last = Math.min(first + size, items.length);
    const turn = (text, to, can) => h("button.chip", { onclick: () => show(to), ...(!can && { disabled: "" }) }, text);
    fill(
      list,
      items.slice(first, last).map((item) => draw(item)),
      items.length > size &&
        h(
          "div.controls",
          turn("Previous", first - size, first > 0),
          turn("Next", last, last < items.length),
          h("span.faint", `${number(first + 1)}–${number(last)} of ${number(items.length)}`),
        ),
    );
  };
  show(0);
  return items.length > 0 ? list : h("p.faint", "None.");
}
