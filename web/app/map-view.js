// The library as a map, with a lasso.

import { colourOf, grey } from "../shared/colours.js";
import { fill, h } from "../shared/dom.js";
import { soundMap, wholeMap } from "../shared/map.js";
import { label } from "../shared/widgets.js";
import { get, getTrack } from "./api.js";
import { genreOf } from "./facts.js";
import { icon } from "./icons.js";
import { bindKeys } from "./keys.js";
import { failure, oneAtATime, waiting } from "./parts.js";
import { play } from "./player.js";
import { isFilling, onChange, onState, state } from "./state.js";

const mapSteps = 9999; // as the server counts
const mostInLegend = 18;
const restWhileScanning = 10000; // ms between two maps, each of which moves every point

/** @param {Api.SoundMap} map */
function legend({ genres, genre }) {
  const counts = genres.map(() => 0);
  for (const place of genre) if (place >= 0) counts[place]++;
  const present = genres.map((name, i) => ({ name, count: counts[i] })).filter(({ count }) => count > 0);
  const commonest = present.sort((a, b) => b.count - a.count).slice(0, mostInLegend);
  return h(
    "div.legend",
    commonest.map(({ name }) => label(name, colourOf(name))),
    label("Unsure", grey),
  );
}

/** @param {number} id */
async function describe(id) {
  const track = await getTrack(id, "");
  return [h("div", h("b", track.title)), h("div.faint", track.artist), genreOf(track)];
}

/** @type {MakeView} */
export function mapView({ filter, signal, whenEmpty, onUpdate }) {
  const element = h("div.view.map", waiting("Drawing the map"));
  const viewpoint = wholeMap();
  /** @type {ReturnType<typeof soundMap> | null} */
  let plot = null;
  /** @type {Set<number> | null} */
  let matching = null;
  /** @type {Set<number>} */
  let picked = new Set();
  let stale = true;
  let drawnAt = 0;
  let lassoing = false;

  /** @param {number[]} ids */
  function select(ids) {
    picked = new Set(ids);
    plot?.redraw();
    onUpdate();
  }

  /** @param {Api.SoundMap} map */
  function draw(map) {
    const { ids } = map;
    const colours = map.genres.map(colourOf);
    /** @param {number[]} points */
    const selectPoints = (points) => select(points.map((i) => ids[i]));
    const lasso = h(
      "button.chip",
      { "aria-pressed": lassoing, title: "Or hold Shift and drag" },
      icon("lasso"),
      "Lasso",
    );
    const inSight = h("button.chip", { onclick: () => selectPoints(made.inView()) }, "Select all in sight");
    const made = soundMap(
      {
        x: map.x.map((x) => x / mapSteps),
        y: map.y.map((y) => y / mapSteps),
        colour: (i) => ((picked.size > 0 ? picked : matching)?.has(ids[i]) ? (colours[map.genre[i]] ?? grey) : null),
        describe: (i) => describe(ids[i]),
        pick: (i) => play({ id: ids[i] }),
        onLassoStart: () => select([]),
        lasso: selectPoints,
        controls: [lasso, inSight],
      },
      viewpoint,
    );
    lasso.onclick = () => {
      lassoing = made.canvas.classList.toggle("lasso");
      lasso.setAttribute("aria-pressed", String(lassoing));
    };
    made.canvas.classList.toggle("lasso", lassoing);
    plot = made;
    fill(element, made.element, legend(map));
  }

  const reload = oneAtATime(async () => {
    try {
      const wantsMap = stale && !(plot && isFilling() && Date.now() - drawnAt < restWhileScanning);
      if (wantsMap) stale = false;
      const [{ ids }, map] = await Promise.all([get("ids", filter), wantsMap ? get("map") : null]);
      matching = new Set(ids);

      if (state.tracks === 0) {
        fill(element, whenEmpty());
      } else if (map) {
        drawnAt = Date.now();
        draw(map);
      }
      plot?.redraw();
      onUpdate();
    } catch (error) {
      plot = null;
      stale = true;
      fill(element, failure(error, reload));
    }
  });

  onChange(() => {
    stale = true;
    reload();
  }, signal);
  onState(() => stale && state.online && reload(), signal);
  bindKeys({ Escape: () => select([]) }, signal);
  reload();
  return {
    element,
    noun: "track",
    total: () => matching?.size ?? -1,
    picked: () => [...picked],
    clear: () => select([]),
    rewind: reload,
  };
}
