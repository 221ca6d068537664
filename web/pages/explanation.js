// The page of `earmark explain --report`.

import { courses, showPlace, verdictOf } from "../shared/course.js";
import { h } from "../shared/dom.js";
import { clock, counted } from "../shared/format.js";
import { mixCards } from "../shared/mix.js";
import { mixPlayer } from "../shared/mix-player.js";
import { card, gauge, tiles } from "../shared/widgets.js";
import { embedded, main, showPage } from "./page.js";
import { folderQuestion, nameOf, urlOf } from "./player.js";

const data = /** @type {Saved.ExplainedTrack} */ (embedded("data"));

/** @param {Saved.Trait} trait */
function traitRow({ name, unit, digits, value, usual: [low, , high], difference }) {
  const after = unit === "%" || unit === "" ? unit : ` ${unit}`;
  const margin = (high - low || 1) * 0.6;
  const from = Math.min(low - margin, value - margin / 4);
  const to = Math.max(high + margin, value + margin / 4);
  /** @param {number} x */
  const at = (x) => (x - from) / (to - from);
  const usual = `${low.toFixed(digits)} to ${high.toFixed(digits)}${after}`;
  return h(
    "div.trait",
    h(
      "div",
      h("b", { style: { color: difference ? "var(--wrong)" : "inherit" } }, difference || `typical in ${name}`),
      h("span.faint", `${name} ${value.toFixed(digits)}${after}; usually ${usual}`),
    ),
    gauge([
      [at(low), at(high), ".pale"],
      [at(value), at(value), ".mark"],
    ]),
  );
}

const files = data.reference_track ? [data.track, data.reference_track] : [data.track];
const listener = mixPlayer(data, {
  names: files.map(nameOf),
  sourceOf: (side) => urlOf(files[side]),
  starts: files.map((file) => file.start ?? 0),
  onPlace: (share) => showPlace(main, share),
  excuse: (side, retry) => folderQuestion(files[side], retry),
});

/** @type {[string, string][]} */
const verdicts = Object.entries(data.models).map(([model, answer]) => [verdictOf(answer), model]);
showPage(
  nameOf(data.track),
  [data.message],
  mixCards(data, data.like ?? "", listener.play),
  h("h2.part", "What it sounds like"),
  tiles(...verdicts, [clock(data.seconds), "long"]),
  courses(data, listener.play),
  data.traits &&
    card(
      `Beside ${data.like}`,
      `The band holds the middle 80% of the library's ${counted(data.peers, "other track")} of ${data.like}. The mark is this track.`,
      data.traits.map(traitRow),
    ),
  listener.element,
);
addEventListener("keydown", (event) => {
  const isTyped = event.target instanceof HTMLInputElement && event.target.type === "search";
  if (event.key === "x" && !isTyped && !event.ctrlKey && !event.metaKey) listener.swap();
});
