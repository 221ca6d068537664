// The charts of a mix. Their shapes stretch to any width, while their text keeps its size.

import { h, svg } from "./dom.js";
import { clamp, clock, decimal, percent, range, signed } from "./format.js";

/** @typedef {{step: number, span: number, floor: number}} Grid between lines, the least height, and the lowest line */
/** @typedef {[x: number, y: number]} Point from 0 to 1, from the top left */

const mostGridLines = 7;
const loudnessGrid = { step: 6, span: 18, floor: -54 }; // LUFS
const shortTermWindow = 3; // seconds, as on a loudness meter
const markMargin = 0.08; // of the track; marks that are nearer share one name
const localShare = 0.9; // of the track; a finding that is longer holds throughout

/**
 * A scale that holds the values.
 * @type {(values: number[], grid: Grid) => {lines: number[], yOf: (value: number) => number}}
 */
function scaleOf(values, { step, span, floor }) {
  const bottom = Math.max(floor, step * Math.floor(Math.min(...values) / step));
  const top = Math.max(bottom + span, step * Math.ceil(Math.max(...values) / step));
  const every = step * Math.ceil((top - bottom) / step / mostGridLines);
  return {
    lines: range(Math.floor((top - bottom) / every) + 1).map((i) => bottom + i * every),
    yOf: (value) => clamp((top - value) / (top - bottom), 0, 1),
  };
}

/** @type {(spec: string, points: Point[]) => SVGElement} */
const shape = (spec, points) => svg(spec, { points: points.map(([x, y]) => `${x.toFixed(4)},${y.toFixed(4)}`).join(" ") });

/** @type {(spec: string, from: number, to: number, ...content: Child[]) => HTMLElement} */
const stripe = (spec, from, to, ...content) =>
  h(spec, { style: { left: percent(from, 2), width: percent(to - from, 2) } }, content);

/** @type {(scale: ReturnType<typeof scaleOf>, shapes: Child, ...overlays: Child[]) => HTMLElement} */
function canvasOf({ lines, yOf }, shapes, ...overlays) {
  const rules = lines.map((value) => h("span.rule", { style: { top: percent(yOf(value), 2) } }, h("span", decimal(value))));
  return h("div.canvas", rules, svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, shapes), overlays);
}

/** @param {string[]} names from the left edge to the right */
function axisOf(names) {
  const marks = names.map((name, i) => h("span", { style: { left: percent(i / (names.length - 1), 2) } }, name));
  return h("div.axis", marks);
}

/**
 * The reference's range, and its middle.
 * @type {(places: number[], usual: Usual[], yOf: (value: number) => number) => Child}
 */
function usualShapes(places, usual, yOf) {
  /** @type {(which: number) => Point[]} */
  const line = (which) => usual.map((values, i) => [places[i], yOf(values[which])]);
  return [shape("polygon.reference", [...line(0), ...line(2).reverse()]), shape("polyline.reference", line(1))];
}

/** @param {number} frequency in Hz */
const hertz = (frequency) => (frequency < 1000 ? String(frequency) : `${frequency / 1000}k`);

/**
 * A value for each band over the reference's range, with the bands of the findings shaded.
 * @param {{edges: number[], values: number[], usual?: Usual[], findings: Finding[], unit: string, grid: Grid}} chart
 */
export function bandChart({ edges, values, usual, findings, unit, grid }) {
  const count = values.length;
  const scale = scaleOf([...values, ...(usual?.flat() ?? [])], grid);
  /** @type {Point[]} */
  const points = values.map((value, i) => [(i + 0.5) / count, scale.yOf(value)]);
  const tips = values.map((value, i) => {
    const own = `${edges[i]} to ${edges[i + 1]} Hz: ${decimal(value, 1)} ${unit}`;
    return usual ? `${own}, and the reference ${decimal(usual[i][1], 1)} ${unit}` : own;
  });
  const columns = values.map((value, i) => {
    const isFound = findings.some(({ low, high }) => high === 0 || (low < edges[i + 1] && high > edges[i]));
    const figure = usual ? signed(value - usual[i][1]) : decimal(value);
    const dot = h("i", { style: { top: percent(points[i][1], 2) } });
    const column = stripe(isFound ? "span.column.differs" : "span.column", i / count, (i + 1) / count, h("b", figure), dot);
    column.title = tips[i];
    return column;
  });
  const places = points.map(([x]) => x);
  const shapes = [usual && usualShapes(places, usual, scale.yOf), shape("polyline.own", points)];
  const axis = axisOf(edges.map((edge, i) => (i === 0 ? `${edge} Hz` : hertz(edge))));
  return h("div.mix-chart", { role: "img", "aria-label": tips.join("; ") }, canvasOf(scale, shapes, columns), axis);
}

/** @param {boolean} hasRange */
export const chartKey = (hasRange) =>
  h(
    "p.chart-key.faint",
    h("span.own", "This track"),
    h("span.usual", hasRange ? "Reference (middle 80%)" : "Reference"),
    h("span", "Top row: the difference"),
  );

/**
 * The loudness of each step with its neighbours, since single beats make it jagged.
 * @param {Mix} mix
 */
function shortTerm({ course, step }) {
  const reach = Math.floor(shortTermWindow / step / 2);
  return course.map((_, i) => {
    const powers = course.slice(Math.max(i - reach, 0), i + reach + 1).map((level) => 10 ** (level / 10));
    return 10 * Math.log10(powers.reduce((a, b) => a + b) / powers.length);
  });
}

/**
 * A stripe for each finding that is not throughout, and one name for those that lie together.
 * @param {MixReport} report
 */
function passageMarks({ faults, findings = [], seconds }) {
  const local = [...faults, ...findings].filter(({ start, end }) => end - start < localShare * seconds);
  /** @type {(a: Finding, b: Finding) => boolean} */
  const areNear = (a, b) => Math.abs(a.start + a.end - b.start - b.end) / 2 < markMargin * seconds;
  return local.map((finding) => {
    const near = local.filter((other) => areNear(other, finding));
    const names = near[0] === finding && h("b", [...new Set(near.map(({ measure }) => measure))].join(", "));
    const spec = faults.includes(finding) ? "span.column.fault" : "span.column.differs";
    return stripe(spec, finding.start / seconds, finding.end / seconds, names);
  });
}

/**
 * With the places of the findings marked.
 * @type {(report: MixReport, onPlay: (seconds: number) => void) => HTMLElement}
 */
export function loudnessChart(report, onPlay) {
  const { mix, reference, seconds } = report;
  const course = shortTerm(mix);
  const heard = course.filter((level) => level > mix.loudness - 2 * loudnessGrid.step);
  const scale = scaleOf([mix.loudness - loudnessGrid.step, ...heard, ...(reference?.loudness ?? [])], loudnessGrid);
  /** @type {Point[]} */
  const points = course.map((level, i) => [Math.min(((i + 0.5) * mix.step) / seconds, 1), scale.yOf(level)]);
  const shapes = [
    shape("polygon.own", [[0, 1], ...points, [1, 1]]),
    reference && usualShapes([0, 1], [reference.loudness, reference.loudness], scale.yOf),
    shape("polyline.own", points),
  ];
  const canvas = canvasOf(scale, shapes, passageMarks(report), h("span.playhead"));
  canvas.onclick = ({ clientX }) => {
    const { left, width } = canvas.getBoundingClientRect();
    onPlay(seconds * clamp((clientX - left) / width, 0, 1));
  };
  const summary = `The loudness rises to ${decimal(Math.max(...course), 1)} LUFS`;
  const axis = axisOf(range(5).map((i) => clock((i * seconds) / 4)));
  return h("div.mix-chart.through-time", { role: "img", "aria-label": summary }, canvas, axis);
}
