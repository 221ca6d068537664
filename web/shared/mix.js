// The report on a mix: what is wrong, what differs from the reference, and the measures behind both.

import { h } from "./dom.js";
import { capital, clock, counted, decimal, number, signed } from "./format.js";
import { bandChart, chartKey, loudnessChart } from "./mix-charts.js";
import { card, pair } from "./widgets.js";

/** @typedef {(seconds: number) => void} OnPlay */

/**
 * `findings` is the measure of those that are about it. Those of dynamics go by their unit.
 * @type {{name: MeasureName, title: string, unit: string, findings: string, show: (value: number) => string}[]}
 */
const meters = [
  { name: "loudness", title: "Loudness", unit: "LUFS", findings: "loudness", show: (x) => decimal(x, 1) },
  { name: "true_peak", title: "True peak", unit: "dBTP", findings: "peak", show: (x) => signed(x, 1) },
  { name: "crest", title: "Crest factor", unit: "dB", findings: "dynamics dB", show: (x) => decimal(x, 1) },
  { name: "loudness_range", title: "Loudness range", unit: "LU", findings: "dynamics LU", show: (x) => decimal(x, 1) },
  { name: "correlation", title: "Correlation", unit: "", findings: "phase", show: (x) => signed(x, 2) },
  { name: "mono_loss", title: "Lost in mono", unit: "dB", findings: "phase", show: (x) => decimal(x, 1) },
  { name: "bandwidth", title: "Bandwidth", unit: "kHz", findings: "bandwidth", show: (x) => decimal(x / 1000, 1) },
];

/** @type {(report: MixReport, measure: string) => Finding[]} */
const findingsOn = ({ faults, findings = [] }, measure) =>
  [...faults, ...findings].filter((one) => [one.measure, `${one.measure} ${one.unit}`].includes(measure));

/** @type {(report: MixReport, measure: string) => string} */
function gravityOf(report, measure) {
  const [first] = findingsOn(report, measure);
  if (!first) return "";
  return report.faults.includes(first) ? ".fault" : ".differs";
}

/** @param {MixReport} report */
function meterTiles(report) {
  const { mix, reference } = report;
  /** @type {(title: string, figure: string, unit: string, note: Child, finding: string) => HTMLElement} */
  const tile = (title, figure, unit, note, finding) =>
    h(
      `div.tile${gravityOf(report, finding)}`,
      h("span.faint", title),
      h("b", figure, unit && h("small", ` ${unit}`)),
      note && h("span.faint", note),
    );
  const boxes = meters.map(({ name, title, unit, findings, show }) => {
    const ends = reference ? new Set([show(reference[name][0]), show(reference[name][2])]) : [];
    const note = reference && h("span.usual", { title: "The reference" }, `vs ${[...ends].join(" to ")}`);
    return tile(title, show(mix[name]), unit, note, findings);
  });
  const clipped = mix.clipped > 0 && mix.clipped < 0.01 ? "< 0.01" : decimal(mix.clipped, mix.clipped > 0 ? 2 : 0);
  boxes.splice(2, 0, tile("Clipped", clipped, "%", "of the samples", "clipping"));
  return h("div.meters", boxes);
}

/**
 * Its advice says what is wrong and where and, after a colon, what to try.
 * @type {(finding: Finding, onPlay: OnPlay) => HTMLElement}
 */
function findingRow({ measure, advice, start }, onPlay) {
  const [problem, ...remedy] = advice.split(": ");
  return h(
    "li.finding",
    h("button.play", { "aria-label": `Hear the ${measure} from ${clock(start)}`, onclick: () => onPlay(start) }),
    h(
      "div",
      h("b.measure", measure),
      h("p.problem", capital(problem)),
      remedy.length > 0 && h("p", capital(remedy.join(": "))),
    ),
  );
}

/** @param {Reference} reference */
function referenceWords({ tracks, candidates, is_version }) {
  if (is_version) return "another version of this track, moment by moment";
  if (tracks.length === 1) return "one track";
  const heard = counted(tracks.length, "track");
  return candidates > tracks.length ? `a sample of ${heard} out of ${number(candidates)}` : heard;
}

/** @type {(report: MixReport, referenceName: string, onPlay: OnPlay) => HTMLElement} */
function findingCards({ faults, findings = [], reference }, referenceName, onPlay) {
  /** @type {(list: Finding[], gravity: string, praise: string) => HTMLElement} */
  function listOf(list, gravity, praise) {
    if (list.length === 0) return h("p.sound", praise);
    const rows = list.map((finding) => findingRow(finding, onPlay));
    return h(`ul.findings.${gravity}`, rows);
  }
  const element = pair(
    card("Faults", "These need no reference.", listOf(faults, "fault", "No fault was found.")),
    reference &&
      card(
        "Differences",
        `${referenceName}: ${referenceWords(reference)}.`,
        listOf(findings, "differs", "Nothing differs enough to matter."),
      ),
  );
  element.classList.add("verdicts");
  return element;
}

/** @param {Mix} mix */
function formatWords({ rate, channels, tempo, key }) {
  const layout = ["Mono", "Stereo"][channels - 1] ?? `${channels} channels`;
  return [`${layout}, ${rate / 1000} kHz`, tempo && `${decimal(tempo, 1)} BPM`, key].filter(Boolean).join(" · ");
}

/**
 * @param {MixReport} report
 * @param {string} referenceName
 * @param {OnPlay} onPlay
 */
export function mixCards(report, referenceName, onPlay) {
  const { mix, reference, band_edges: edges } = report;
  const key = () => reference && chartKey(reference.tracks.length > 1);
  /** @type {(name: "balance" | "width", unit: string, grid: import("./mix-charts.js").Grid) => HTMLElement} */
  const bands = (name, unit, grid) =>
    bandChart({ edges, values: mix[name], usual: reference?.[name], findings: findingsOn(report, name), unit, grid });
  return [
    findingCards(report, referenceName, onPlay),
    meterTiles(report),
    pair(
      card(
        "Balance",
        "The level of each band, in dB from the track's own loudness.",
        bands("balance", "dB", { step: 6, span: 18, floor: -60 }),
        key(),
      ),
      card(
        "Width",
        "The sides' share, in %. Mono is 0, and over 50 is out of phase.",
        bands("width", "%", { step: 10, span: 50, floor: 0 }),
        key(),
      ),
    ),
    card(
      "Loudness through the track",
      `${formatWords(mix)}. Short-term loudness, in LUFS. Click to listen from there.`,
      loudnessChart(report, onPlay),
    ),
  ];
}
