// Making a playlist, hearing it, reordering it and saving it.

import { fill, h } from "../shared/dom.js";
import { counted, sentence } from "../shared/format.js";
import { energyOf, genreOf, keyOf, lengthOf, tempoOf } from "./facts.js";
import { icon } from "./icons.js";
import { button, iconButton, menu, notice, screenHead } from "./parts.js";
import { markWhilePlaying } from "./player-bar.js";
import { playAll, player, requeue } from "./player.js";
import { recipeForm } from "./recipe.js";
import { makeMovable } from "./reorder.js";
import { setChart } from "./set-chart.js";
import { arrange, downloadSet, makeSet, recipe, set, setIds } from "./set.js";
import { state } from "./state.js";
import { noMusic } from "./status.js";
import { toast } from "./toast.js";
import { thumbnail, titleLines } from "./tracks.js";

/** @type {[extension: string, text: string][]} */
const formats = [
  ["m3u8", "M3U8"],
  ["m3u", "M3U"],
  ["xspf", "XSPF"],
  ["xml", "Rekordbox XML"],
];

/** @param {number} place */
const playFrom = (place) => playAll(setIds(), { place });

function setHead() {
  const name = h("input.set-name", { type: "text", value: set.name, "aria-label": "Name of the playlist" });
  name.oninput = () => (set.name = name.value);
  const format = menu(formats, "m3u8", () => {});
  format.setAttribute("aria-label", "Format");
  const summary = h("p.faint", { role: "status" });
  const save = button("Save", async () => toast(await downloadSet(format.value)), { symbol: "download" });
  const tools = h(
    "div.tools",
    button("Play", () => playFrom(0), { symbol: "play", primary: true }),
    format,
    save,
  );
  return { element: h("div.screen-head", h("div", name, summary), tools), summary };
}

/** @param {Visit} visit */
export function playlistScreen({ signal }) {
  const head = setHead();
  const chart = h("div");
  const list = h("ol.set-list");
  const made = h("section.card.stack", { "aria-label": "Playlist" }, head.element, chart, list);
  const result = h("div");

  /** A rough step matters only to someone who mixes. */
  const shown = () => set.tracks.map((track) => ({ ...track, rough: track.rough && recipe.mix }));

  function drawFigures() {
    const tracks = shown();
    const rough = tracks.filter((track) => track.rough).length;
    const seconds = tracks.reduce((sum, track) => sum + track.seconds, 0);
    const steps = rough > 0 ? counted(rough, "rough step") : "every step is smooth";
    fill(
      head.summary,
      [counted(tracks.length, "track"), lengthOf(seconds), recipe.mix && steps].filter(Boolean).join(" · "),
    );
    fill(
      chart,
      setChart(tracks, recipe.mix, playFrom),
      set.notes.map((note) => h("p.faint", sentence(note))),
    );
    tracks.forEach((track, place) => list.children[place]?.classList.toggle("rough", track.rough));
  }

  /** @type {(tracks: Api.SetTrack[], focus: number, control: string) => Promise<void>} */
  async function change(tracks, focus, control) {
    const wasQueued = player.queue.join() === setIds().join();
    const checked = arrange(tracks);
    if (wasQueued) requeue(setIds());
    draw();
    const row = list.children[Math.min(focus, tracks.length - 1)];
    /** @type {HTMLElement | null | undefined} */ (row?.querySelector(control))?.focus();
    await checked;
    drawFigures();
  }

  /** @type {(from: number, to: number) => unknown} */
  function move(from, to) {
    const tracks = [...set.tracks];
    tracks.splice(to, 0, ...tracks.splice(from, 1));
    return change(tracks, to, ".handle");
  }

  /** @type {(track: Api.SetTrack, place: number) => HTMLElement} */
  function row(track, place) {
    const name = `Move ${track.title}, now number ${place + 1}`;
    const handle = h("button.handle", { "aria-label": name, title: "Drag, or press an arrow key" }, icon("grip"));
    const remove = iconButton("close", `Remove ${track.title}`, () =>
      change(
        set.tracks.filter((_, i) => i !== place),
        place,
        ".round",
      ),
    );
    const element = h(
      "li.line",
      handle,
      h(
        "div.column-name",
        thumbnail(track, () => playFrom(place)),
        titleLines(track),
      ),
      h("span.rough-mark", "rough step"),
      h("div.column-genre", genreOf(track)),
      h("div.column-bpm", tempoOf(track)),
      h("div.column-key", keyOf(track)),
      h("div.column-energy", energyOf(track)),
      remove,
    );
    makeMovable(handle, element, move);
    return markWhilePlaying(element, track.id);
  }

  function draw() {
    if (set.tracks.length === 0) {
      const about =
        set.notes.map(sentence).join(" ") ||
        "Start from a track that you love or from some filters. Any selection in the library can become one, too.";
      fill(result, state.tracks === 0 ? noMusic() : notice("playlist", "No playlist yet", about));
      return;
    }
    fill(list, set.tracks.map(row));
    drawFigures();
    if (!made.isConnected) fill(result, made);
  }

  async function make() {
    await makeSet();
    draw();
    (made.isConnected ? chart : result).scrollIntoView({ block: "nearest" });
  }

  draw();
  const title = screenHead("Playlist", "Tracks that flow, or a set that a DJ can mix.");
  return h("div.screen", title, h("div.split.reversed", h("div.margin", recipeForm(make, signal)), result));
}
