// The controls that narrow the library, for browsing and for playlists.

import { fill, h } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { get } from "./api.js";
import { menu, oneAtATime } from "./parts.js";
import { onChange } from "./state.js";

/** @type {Api.FilterName[]} */
const filterNames = ["q", "genre", "unsure", "style", "mood", "key", "bpm_min", "bpm_max", "energy_min", "energy_max"];

/** @type {[range: string, text: string][]} */
const energies = [
  ["-", "Energy"],
  ["0-0.3", "Calm"],
  ["0.3-0.7", "Moderate"],
  ["0.7-1", "Intense"],
];

// No label can be a line break, so it stands for the tracks that have none.
const unsureValue = "\n";

/**
 * @param {URLSearchParams} params
 * @returns {Api.Filter}
 */
export const filterIn = (params) =>
  Object.fromEntries(filterNames.filter((name) => params.get(name)).map((name) => [name, params.get(name)]));

/** @param {Api.Filter} filter */
export const isFiltered = (filter) => filterNames.some((name) => filter[name]);

/**
 * @param {Api.Filter} filter which is changed in place
 * @param {() => void} onFilter
 * @param {AbortSignal} signal
 */
export function filterControls(filter, onFilter, signal) {
  /** @type {Api.Facets} */
  let facets = { genres: [], styles: [], moods: [], keys: [], unsure: 0 };

  /** @param {Api.Filter} change */
  function set(change) {
    Object.assign(filter, change);
    for (const name of filterNames) if (!filter[name]) delete filter[name];
    draw();
    onFilter();
  }

  const genre = menu([], "", (value) =>
    set(value === unsureValue ? { genre: "", unsure: "1" } : { genre: value, unsure: "" }),
  );
  const style = menu([], "", (value) => set({ style: value }));
  const mood = menu([], "", (value) => set({ mood: value }));
  const key = menu([], "", (value) => set({ key: value }));
  const energy = menu(energies, "-", (value) =>
    set({ energy_min: value.split("-")[0], energy_max: value.split("-")[1] }),
  );
  energy.setAttribute("aria-label", "Energy");
  const least = h("input", { type: "number", min: 0, placeholder: "from", "aria-label": "Least BPM" });
  const most = h("input", { type: "number", min: 0, placeholder: "to", "aria-label": "Most BPM" });
  least.oninput = () => set({ bpm_min: least.value });
  most.oninput = () => set({ bpm_max: most.value });
  const tempo = h("span.tempo", "BPM", least, "–", most);
  const clear = () => set(Object.fromEntries(filterNames.map((name) => [name, ""])));
  const hint = h("a.link.hint", { href: "#/review", hidden: true });
  const reset = h("button.link", { type: "button", onclick: clear }, "Clear");

  /**
   * The options of a menu that is open are left alone, since it would close.
   * @type {(select: HTMLSelectElement, name: string, counts: (Api.Count & {text?: string})[], value?: string) => void}
   */
  function drawMenu(select, name, counts, value = "") {
    const isListed = value === "" || counts.some(({ label }) => label === value);
    const all = isListed ? counts : [...counts, { label: value, count: 0 }];
    if (select !== document.activeElement || select.options.length < 2) {
      const options = all.map(({ label, count, text }) =>
        h("option", { value: label }, `${text ?? label} (${number(count)})`),
      );
      fill(select, h("option", { value: "" }, name), options);
    }
    select.value = value;
    select.setAttribute("aria-label", name);
    select.classList.toggle("set-filter", value !== "");
  }

  function draw() {
    const unsure = { label: unsureValue, text: "Unsure", count: facets.unsure };
    drawMenu(genre, "Genre", [...facets.genres, unsure], filter.unsure ? unsureValue : filter.genre);
    drawMenu(style, "Style", facets.styles, filter.style);
    drawMenu(mood, "Mood", facets.moods, filter.mood);
    drawMenu(
      key,
      "Key",
      facets.keys.map((row) => ({ ...row, text: `${row.camelot} · ${row.label}` })),
      filter.key,
    );
    energy.value = `${filter.energy_min ?? ""}-${filter.energy_max ?? ""}`;
    energy.classList.toggle("set-filter", energy.value !== "-");
    if (least !== document.activeElement) least.value = filter.bpm_min ?? "";
    if (most !== document.activeElement) most.value = filter.bpm_max ?? "";
    tempo.classList.toggle("set-filter", Boolean(filter.bpm_min || filter.bpm_max));
    reset.hidden = !isFiltered(filter);
    hint.hidden = facets.unsure === 0;
    hint.textContent = `Unsure of ${counted(facets.unsure, "track")}: teach it`;
  }

  const reload = oneAtATime(async () => {
    facets = await get("facets").catch(() => facets); // the screen itself shows that the server fails
    draw();
  });
  onChange(reload, signal);
  draw();
  reload();
  const element = h(
    "div.filters",
    { role: "group", "aria-label": "Filters" },
    genre,
    style,
    mood,
    tempo,
    key,
    energy,
    reset,
  );
  return { element, hint, set, clear };
}
