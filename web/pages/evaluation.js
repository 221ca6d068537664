// The page of `earmark evaluate --report`.

import { coloursOf, palette } from "../shared/colours.js";
import { fill, h, svg } from "../shared/dom.js";
import { chance, counted, number, percent, range } from "../shared/format.js";
import { scatter } from "../shared/scatter.js";
import { card, choice, gauge, label, paged, pair, table, tiles } from "../shared/widgets.js";
import { embedded, showPage } from "./page.js";
import { nameOf, play, trackRow } from "./player.js";

const data = /** @type {Saved.Evaluation[]} */ (embedded("data"));

/**
 * @typedef {object} View an evaluation, and how its labels are shown
 * @property {Saved.Evaluation} e
 * @property {string[]} colours
 * @property {(place: number) => HTMLElement} named
 * @property {(example: Saved.Example) => Child} verdict
 *
 * @typedef {{colour: string, points: [x: number, y: number, radius: number, tip: string][]}} Line
 */

/** @param {number | null} value */
const figure = (value) => (value == null ? "–" : value.toFixed(3));

/** @param {number} value */
const short = (value) => String(Number(value.toPrecision(3)));

/**
 * y runs from 0 to 1, and x over the ticks.
 * @param {{lines: Line[], ticks: number[], tickText: (value: number) => string, xName: string, yName: string,
 *   height?: number, diagonal?: boolean}} chart
 */
function lineChart({ lines, ticks, tickText, xName, yName, height = 300, diagonal = false }) {
  const [left, right, top, bottom] = [54, 470, 10, height - 45];
  const last = ticks[ticks.length - 1];
  /** @param {number} value */
  const x = (value) => left + ((right - left) * (value - ticks[0])) / (last - ticks[0]);
  /** @param {number} value */
  const y = (value) => bottom - (bottom - top) * value;
  /** @type {(atX: number, atY: number, anchor: string, words: string, more?: Attributes) => SVGElement} */
  const text = (atX, atY, anchor, words, more = {}) =>
    svg("text", { x: atX, y: atY, "text-anchor": anchor, ...more }, words);
  return svg(
    "svg.chart",
    { viewBox: `0 0 490 ${height}`, role: "img", "aria-label": `${yName} against ${xName}` },
    [0, 0.25, 0.5, 0.75, 1].map((value) => [
      svg("line.grid", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      text(left - 8, y(value) + 4, "end", percent(value)),
    ]),
    ticks.map((value) => text(x(value), bottom + 18, "middle", tickText(value))),
    text((left + right) / 2, bottom + 40, "middle", xName),
    text(-y(0.5), 10, "middle", yName, { transform: "rotate(-90)" }),
    diagonal && svg("line.ideal", { x1: left, y1: bottom, x2: right, y2: top }),
    lines.map(({ points, colour }) => [
      svg("polyline", { style: { "--colour": colour }, points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
      points.map(([a, b, r, tip]) =>
        svg("circle", { style: { "--colour": colour }, cx: x(a), cy: y(b), r }, svg("title", tip)),
      ),
    ]),
  );
}

/** @param {View} view */
function labelTable({ e, named }) {
  const rows = e.labels.map((name, i) => ({ f: e.per_label[name], i })).filter(({ f }) => f.support > 0);
  return card(
    "Each label",
    "Precision: how often the label is right when given. Recall: how much of it is found. False alarms: how much of the rest is taken for it.",
    table(
      ["", "n", "precision", "recall", "F1", "AUC", "false alarms"],
      rows.map(({ f, i }) => [
        named(i),
        number(f.support),
        percent(f.precision),
        percent(f.recall),
        h("b", figure(f.f1)),
        figure(f.auc),
        percent(f.false_alarms, 1),
      ]),
    ),
  );
}

/** @type {(view: View, confusion: number[][], onCell: (truth: number, best: number) => void) => HTMLElement} */
function heatMap({ e }, confusion, onCell) {
  /** @type {(count: number, total: number, truth: number, best: number) => HTMLElement} */
  const cell = (count, total, truth, best) => {
    const strength = Math.sqrt(count / total);
    const hue = truth === best ? "--accent" : "--wrong";
    const style =
      count > 0
        ? {
            background: `color-mix(in srgb, var(${hue}) ${percent(strength)}, var(--card))`,
            color: strength > 0.7 ? "var(--card)" : "inherit",
          }
        : { background: "var(--paper)", color: "inherit" };
    const title = `${count} of ${total} ${e.labels[truth]} taken for ${e.labels[best]}`;
    return h(
      "td",
      { style, title },
      count > 0 &&
        (truth === best
          ? number(count)
          : h("button", { "aria-label": title, onclick: () => onCell(truth, best) }, number(count))),
    );
  };
  const rows = confusion.map((counts, truth) => {
    const total = counts.reduce((a, b) => a + b);
    return (
      total > 0 &&
      h(
        "tr",
        h("th", { title: e.labels[truth] }, e.labels[truth]),
        counts.map((count, best) => cell(count, total, truth, best)),
      )
    );
  });
  return card(
    "Confusion",
    "Rows are the truth, and columns the answers. Click a red cell to hear its tracks.",
    h(
      "div.scroll",
      h(
        "table.heat",
        { style: { "min-width": `${90 + 26 * e.labels.length}px` } },
        h(
          "thead",
          h(
            "tr",
            h("td"),
            e.labels.map((name) => h("th", { title: name }, h("span", name))),
          ),
        ),
        h("tbody", rows),
      ),
    ),
  );
}

/** @param {View} view */
function space({ e, colours, named, verdict }) {
  const { points } = e;
  const norms = points.map(({ position }) => Math.hypot(...position)).sort((a, b) => a - b);
  const reach = norms[Math.floor(0.98 * (norms.length - 1))] || 1;
  let turn = 0.5;
  let tilt = 0.35;
  let only = -1;
  let pointedAt = false;
  const spin = h("button.chip", "Turn");
  const setSpin = choice([spin], () => {}, {
    first: matchMedia("(prefers-reduced-motion: reduce)").matches ? -1 : 0,
  });
  const plot = scatter({
    count: points.length,
    about: "The examples in three principal components",
    place(i, width, height) {
      const [a, b, c] = points[i].position.map((value) => value / reach);
      const scale = 0.48 * Math.min(width, 1.1 * height);
      const x = a * Math.cos(turn) + c * Math.sin(turn);
      const z = c * Math.cos(turn) - a * Math.sin(turn);
      const y = b * Math.cos(tilt) - z * Math.sin(tilt);
      const depth = z * Math.cos(tilt) + b * Math.sin(tilt);
      return [width / 2 + scale * x, height / 2 - scale * y, 1 + 0.35 * Math.tanh(depth)];
    },
    colour: (i) => (only < 0 || points[i].truth.includes(only) ? colours[points[i].truth[0]] : null),
    describe: (i) => [h("div", h("b", nameOf(points[i]))), verdict(points[i])],
    pick: (i) => play(points[i]),
    drag(dx, dy) {
      setSpin(-1);
      turn += 5 * dx;
      tilt += 4 * dy;
    },
    controls: [spin],
  });
  plot.canvas.addEventListener("pointerenter", () => (pointedAt = true));
  plot.canvas.addEventListener("pointerleave", () => (pointedAt = false));
  const timer = setInterval(() => {
    if (!plot.canvas.isConnected) clearInterval(timer);
    const { top, bottom } = plot.canvas.getBoundingClientRect();
    if (spin.ariaPressed !== "true" || pointedAt || bottom < 0 || top > innerHeight) return;
    turn += 0.008;
    plot.redraw();
  }, 33);

  const present = range(e.labels.length).filter((i) => e.per_label[e.labels[i]].support > 0);
  const chips = present.map((i) => h("button.chip", named(i)));
  choice(chips, (i) => {
    only = present[i] ?? -1;
    plot.redraw();
  });
  const which = points.length < e.n ? `${number(points.length)} of the examples` : "The examples";
  return card(
    "The space of features",
    `${which} in their first three principal components. Drag to turn; click a point to play it.`,
    plot.element,
    h("div.controls", chips),
  );
}

/** @type {(view: View, bins: Saved.Bin[]) => HTMLElement} */
function calibration({ e }, bins) {
  /** @type {Line["points"]} */
  const points = bins.map(({ count, confidence, accuracy }) => [
    confidence,
    accuracy,
    3 + 9 * Math.sqrt(count / e.n),
    `${counted(count, "answer")} given about ${percent(confidence)}: ${percent(accuracy)} right`,
  ]);
  return card(
    "Calibration",
    `On the dashed line, answers given 70% are right 70% of the time. The mean gap is ${(100 * e.calibration_error).toFixed(1)} points. Larger dots hold more answers.`,
    lineChart({
      lines: [{ points, colour: "var(--accent)" }],
      ticks: [0, 0.25, 0.5, 0.75, 1],
      tickText: (value) => percent(value),
      xName: "confidence",
      yName: "right",
      height: 440,
      diagonal: true,
    }),
  );
}

/** @param {View} view */
function features({ e, colours, named }) {
  const spread = h("div");
  const most = e.feature_figures[0].importance || 1;
  /** @param {number} place */
  function show(place) {
    const { name, quantiles } = e.feature_figures[place];
    const rows = quantiles
      .map((values, i) => ({ values, i }))
      .filter(({ values }) => values[0] !== null)
      .sort((a, b) => b.values[2] - a.values[2]);
    const all = rows.flatMap(({ values }) => values);
    const low = Math.min(...all);
    const high = Math.max(...all);
    fill(
      spread,
      card(
        `${name}, by label`,
        "The mark is the median, the box holds half of the examples, and the line 90%.",
        h(
          "div.scroll.tall",
          { tabindex: 0, style: { "--end": "4.5em" } },
          rows.map(({ values, i }) => {
            const [a, b, c, d, f] = values.map((value) => (value - low) / (high - low || 1));
            return h(
              "div.row",
              { title: values.map(short).join(", ") },
              named(i),
              gauge(
                [
                  [a, f, ".thin"],
                  [b, d],
                  [c, c, ".mark"],
                ],
                colours[i],
              ),
              h("span.faint", short(values[2])),
            );
          }),
        ),
      ),
    );
  }
  const rows = e.feature_figures.map(({ name, importance }) =>
    h(
      "button.row",
      h("span", { title: name }, name),
      gauge([[0, importance / most]]),
      h("span.faint", percent(importance)),
    ),
  );
  choice(rows, show, { first: 0, required: true });
  show(0);
  spread.style.display = "contents";
  return pair(
    card(
      "Telling features",
      "The share of each feature's variance that lies between the labels. Click one to see how it is spread.",
      h("div.scroll.tall", rows),
    ),
    spread,
  );
}

/** @param {Saved.Step[][]} selections one for each fold */
function selection(selections) {
  const longest = Math.max(2, ...selections.map((path) => path.length));
  const step = Math.ceil((longest - 1) / 10);
  /** @type {Line[]} */
  const lines = selections.map((path, fold) => ({
    colour: palette[fold % palette.length],
    points: path.map(({ feature, accuracy }, i) => [
      i + 1,
      accuracy,
      3,
      `Fold ${fold + 1}: ${feature}, ${percent(accuracy, 1)}`,
    ]),
  }));
  const counts = new Map();
  for (const { feature } of selections.flat()) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  return pair(
    card(
      "The selection's path",
      "Accuracy inside each training fold as features are added. It flatters: only the figure at the top is a test.",
      lineChart({
        lines,
        ticks: range(Math.ceil((longest - 1) / step) + 1).map((i) => 1 + i * step),
        tickText: String,
        xName: "features",
        yName: "accuracy",
      }),
    ),
    card(
      "Selected features",
      "In how many folds each was chosen.",
      h(
        "div.scroll.tall",
        { tabindex: 0, style: { "--end": "4.5em" } },
        [...counts]
          .sort((a, b) => b[1] - a[1])
          .map(([name, count]) =>
            h(
              "div.row",
              h("span", { title: name }, name),
              gauge([[0, count / lines.length]]),
              h("span.faint", `${count} of ${lines.length}`),
            ),
          ),
      ),
    ),
  );
}

/** @param {View} view */
function mistakes({ e, verdict }) {
  const list = h("div");
  /** @type {(some: Saved.Example[], ...above: Child[]) => HTMLElement} */
  const show = (some, ...above) =>
    fill(
      list,
      above,
      paged(some, (answer) => trackRow(answer, verdict(answer))),
    );
  const kept =
    e.mistakes.length < e.mistake_count
      ? ` The page keeps ${number(e.mistakes.length)} of the ${number(e.mistake_count)}.`
      : "";
  const element = card(
    "Confident mistakes",
    `The surest come first. Listen: often it is the label that is wrong.${kept}`,
    show(e.mistakes),
  );
  /** @type {(truth: number, best: number) => void} */
  function showCell(truth, best) {
    show(
      e.mistakes.filter((answer) => answer.truth[0] === truth && answer.best === best),
      h(
        "div.controls",
        h("bdi", `${e.labels[truth]} taken for ${e.labels[best]}`),
        h("button.chip", { onclick: () => show(e.mistakes) }, "Show all"),
      ),
    );
    element.scrollIntoView({ block: "nearest" });
  }
  return { element, showCell };
}

/** @param {Saved.Evaluation} e */
function details(e) {
  const colours = coloursOf(e.labels);
  /** @type {View["named"]} */
  const named = (i) => label(e.labels[i], colours[i]);
  /** @type {View["verdict"]} */
  const verdict = ({ truth, best, confidence }) => [
    truth.map((i) => [named(i), " "]),
    h("span.faint", "taken for "),
    named(best),
    ` ${chance(confidence)}`,
  ];
  const view = { e, colours, named, verdict };
  const wrong = mistakes(view);
  const notes = [...e.notes, ...e.failures];
  if (e.failure_count > e.failures.length)
    notes.push(`${counted(e.failure_count - e.failures.length, "more file")} could not be read.`);
  return [
    tiles(
      [percent(e.accuracy, 1), `right (95% interval: ${percent(e.interval[0])} to ${percent(e.interval[1])})`],
      [percent(e.baseline, 1), "by always naming the commonest label"],
      [figure(e.macro_f1), `macro F1 (weighted: ${figure(e.weighted_f1)})`],
      [percent(e.top3, 1), "right within three guesses"],
      [percent(e.sure_accuracy, 1), `right on the ${percent(e.sure_share)} that it is sure of`],
    ),
    pair(e.confusion && heatMap(view, e.confusion, wrong.showCell), labelTable(view)),
    pair(e.points.length > 0 && space(view), e.calibration && calibration(view, e.calibration)),
    e.feature_figures.length > 0 && features(view),
    e.selections && selection(e.selections),
    wrong.element,
    notes.length > 0 &&
      card(
        "Notes",
        "What to know when you read the figures.",
        paged(notes, (note) => h("p", note), 20),
      ),
  ];
}

/** @type {(first: number, show: (place: number) => void) => HTMLElement} */
function comparison(first, show) {
  const buttons = data.map((e) => h("button.chip", `${e.features} · ${e.learner}`));
  choice(buttons, show, { first, required: true });
  return card(
    "Comparison",
    "All on the same folds. The band is the 95% interval of the accuracy. Click a recipe to see it below.",
    table(
      ["", "accuracy", "0 to 100%", "macro F1", "calibration error"],
      data.map((e, i) => [
        buttons[i],
        h("b", percent(e.accuracy, 1)),
        h(
          "div",
          { style: { width: "min(30vw, 380px)", "margin-left": "auto" } },
          gauge([e.interval, [e.accuracy, e.accuracy, ".mark"]]),
        ),
        figure(e.macro_f1),
        figure(e.calibration_error),
      ]),
    ),
  );
}

const body = h("div.stack");
const several = data.length > 1;
/** @param {number} i */
const showRecipe = (i) => fill(body, several && h("h2", data[i].recipe), details(data[i]));
const best = range(data.length).reduce((a, b) => (data[b].accuracy > data[a].accuracy ? b : a));
const [{ n, accuracy, recipe, protocol }] = data;
if (several) {
  showPage(`${data.length} recipes on ${counted(n, "example")}`, [protocol], comparison(best, showRecipe), body);
} else {
  showPage(`Right on ${percent(accuracy)} of ${counted(n, "example")}`, [recipe, protocol], body);
}
showRecipe(best);
