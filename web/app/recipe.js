// The form that says what a playlist should be.

import { fill, h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { card, choice } from "../shared/widgets.js";
import { get } from "./api.js";
import { cover } from "./cover.js";
import { filterControls } from "./filters.js";
import { icon } from "./icons.js";
import { button, checkbox, field, iconButton, oneAtATime } from "./parts.js";
import { defaultCount, recipe } from "./set.js";

const mostFound = 5;
const mostCount = 500;
const arcs = [
  ["", "Any"],
  ["rise", "Rise"],
  ["peak", "Peak"],
  ["fall", "Fall"],
];

/** @param {Api.Track} track */
const caption = (track) => [
  cover(track.album_id),
  h("span.lines", h("bdi", track.title), h("bdi.faint", track.artist)),
];

function seedPicker() {
  const chosen = h("div.seeds");
  const found = h("div.seeds.found");
  const input = h("input", { type: "search", placeholder: "Find a track", "aria-label": "Find a track to start from" });

  /** @param {Api.Track[]} seeds */
  function setSeeds(seeds) {
    recipe.seeds = seeds;
    const rows = seeds.map((seed) => {
      const remove = iconButton("close", `Do not start from ${seed.title}`, () => {
        setSeeds(seeds.filter((other) => other !== seed));
        input.focus();
      });
      return h("div.seed", caption(seed), remove);
    });
    fill(chosen, rows);
  }

  /** @param {Api.Track} track */
  function add(track) {
    setSeeds([...recipe.seeds.filter(({ id }) => id !== track.id), track]);
    input.value = "";
    input.focus();
    fill(found);
  }

  input.oninput = oneAtATime(async () => {
    const q = input.value.trim();
    const { tracks } = q ? await get("tracks", { q, limit: mostFound }) : { tracks: [] };
    const rows = tracks.map((track) => h("button.seed", { onclick: () => add(track) }, caption(track)));
    fill(found, rows, q && rows.length === 0 && h("p.faint", "Nothing matches."));
  });
  input.onkeydown = ({ key }) => (key === "Enter" ? found.querySelector("button")?.click() : undefined);
  setSeeds(recipe.seeds);
  return [h("div.search", icon("search"), input), found, chosen];
}

/** @param {AbortSignal} signal */
function chooser(signal) {
  const words = h("p.faint");
  const showWords = () => fill(words, recipe.filter.q && ["With the words ", h("bdi", recipe.filter.q)]);
  showWords();
  const count = h("input", { type: "number", min: 1, max: mostCount, value: recipe.count });
  count.oninput = () => (recipe.count = Math.min(Math.round(count.valueAsNumber) || defaultCount, mostCount));
  return [
    h("div.group", h("h3", "Sounds like"), seedPicker()),
    h("div.group", h("h3", "Only"), filterControls(recipe.filter, showWords, signal).element, words),
    field("Tracks", count),
  ];
}

/** @type {(onMake: () => unknown, signal: AbortSignal) => HTMLElement} */
export function recipeForm(onMake, signal) {
  const source = h("div.stack");
  const make = button("Make it", onMake, { primary: true, symbol: "spark" });
  function drawSource() {
    const { crate } = recipe;
    fill(make.lastElementChild ?? make, crate ? "Order it" : "Make it");
    if (!crate) return fill(source, chooser(signal));
    const drop = iconButton("close", "Choose from the whole library instead", () => {
      recipe.crate = null;
      drawSource().querySelector("input")?.focus();
    });
    return fill(
      source,
      h("div.seed", h("span.lines", h("bdi", crate.name), h("span.faint", counted(crate.ids.length, "track"))), drop),
    );
  }
  drawSource();

  const mixWords = h("span", "Mix", h("span.faint", "Each track leads into the next, in tempo and key."));
  const arcButtons = arcs.map(([, title]) => h("button", title));
  choice(arcButtons, (place) => (recipe.arc = arcs[place][0]), {
    first: arcs.findIndex(([arc]) => arc === recipe.arc),
    required: true,
  });
  return card(
    "Recipe",
    "",
    h(
      "div.stack",
      source,
      checkbox(mixWords, recipe.mix, (mix) => (recipe.mix = mix)),
      h(
        "div.group",
        h("h3", "Energy along the set"),
        h("div.segments", { role: "group", "aria-label": "Energy along the set" }, arcButtons),
      ),
      make,
    ),
  );
}
