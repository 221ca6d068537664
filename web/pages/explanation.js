// The page of `earmark explain --report`.

import { courses, showPlace, verdictOf } from "../shared/course.js";
import { h } from "../shared/dom.js";
import { clock, counted } from "../shared/format.js";
import { card, gauge, tiles } from "../shared/widgets.js";
import { embedded, main, showPage } from "./page.js";
import { audio, nameOf, play } from "./player.js";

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

audio.addEventListener("timeupdate", () =>
  showPlace(main, (audio.currentTime - (data.track.start ?? 0)) / data.seconds),
);
/** @type {[string, string][]} */
const verdicts = Object.entries(data.models).map(([model, answer]) => [verdictOf(answer), model]);
showPage(
  nameOf(data.track),
  [data.message],
  tiles(...verdicts, [clock(data.seconds), "long"]),
  courses(data, (seconds) => play(data.track, seconds)),
  data.like &&
    card(
      `Beside ${data.like}`,
      `The band holds the middle 80% of the library's ${counted(data.peers, "other track")} of ${data.like}. The mark is this track.`,
      data.traits.map(traitRow),
    ),
);
