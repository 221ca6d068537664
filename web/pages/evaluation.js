// The page of `earmark evaluate --report`.

import { coloursOf } from "../shared/colours.js";
import { fill, h } from "../shared/dom.js";
import { chance, counted, number, percent, range } from "../shared/format.js";
import { card, choice, label, paged, pair, tiles } from "../shared/widgets.js";
import { space } from "./evaluation-space.js";
import { chartCard, tableCard } from "./figures.js";
import { embedded, showPage } from "./page.js";
import { trackRow } from "./player.js";

const { evaluations, tables, charts, notes } = /** @type {Saved.Study} */ (embedded("data"));

/** @param {number | null} value */
const figure = (value) => (value == null ? "–" : value.toFixed(3));

/** @param {Saved.View} view */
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
    `The surest come first. Often it is the label that is wrong.${kept}`,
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

/**
 * The telling features, beside the spread of the one that was last clicked.
 * @param {Saved.Chart | undefined} bars
 * @param {Saved.Chart[]} spreads
 */
function features(bars, spreads) {
  if (!bars) return null;
  const spread = h("div", { style: { display: "contents" } });
  /** @param {string} key */
  const show = (key) => fill(spread, chartCard(spreads[Number(key)]));
  show("0");
  return pair(chartCard(bars, { hint: "Click one to see how it is spread.", onPick: show }), spread);
}

/** @param {Saved.Evaluation} e */
function viewOf(e) {
  const colours = coloursOf(e.labels);
  /** @type {Saved.View["named"]} */
  const named = (i) => label(e.labels[i], colours[i]);
  /** @type {Saved.View["verdict"]} */
  const verdict = ({ truth, best, confidence }) => [
    truth.map((i) => [named(i), " "]),
    h("span.faint", "taken for "),
    named(best),
    ` ${chance(confidence)}`,
  ];
  return { e, colours, named, verdict };
}

/** @param {Saved.Evaluation} e */
const headline = (e) =>
  tiles(
    [percent(e.accuracy, 1), `right (95% interval: ${percent(e.interval[0])} to ${percent(e.interval[1])})`],
    [percent(e.baseline, 1), "by always naming the commonest label"],
    [figure(e.macro_f1), `macro F1 (weighted: ${figure(e.weighted_f1)})`],
    [percent(e.top3, 1), "right within three guesses"],
    [percent(e.sure_accuracy, 1), `right on the ${percent(e.sure_share)} that it is sure of`],
  );

/** @param {number} place of an evaluation */
function details(place) {
  const e = evaluations[place];
  const view = viewOf(e);
  const wrong = mistakes(view);
  // The figures about a set of features belong to the first recipe that has it.
  const first = evaluations.findIndex((other) => other.features === e.features);
  /** @param {Saved.Caption} caption */
  const isOwn = ({ kind, evaluation }) =>
    evaluation === (["features", "spread", "space"].includes(kind) ? first : place);
  /** @param {string} kind */
  const own = (kind) => charts.filter((chart) => chart.kind === kind && isOwn(chart));

  /** @param {string} key */
  function showCell(key) {
    const [truth, best] = key.split(",").map(Number);
    wrong.showCell(truth, best);
  }
  const picking = { hint: "Click an orange cell to list its tracks.", onPick: showCell, canPick: isMistake };
  return [
    headline(e),
    pair(
      own("confusion").map((chart) => chartCard(chart, picking)),
      e.points.length > 0 && space(view),
    ),
    wrong.element,
    features(own("features")[0], own("spread")),
    pair(["labels", "calibration", "space", "selection"].flatMap(own).map((chart) => chartCard(chart))),
    pair(tables.filter(isOwn).map(tableCard)),
  ];
}

/** @param {string} key of a cell of the confusion matrix */
const isMistake = (key) => new Set(key.split(",")).size > 1;

/** The figures that set recipes, folds or seeds side by side. */
function overall() {
  const isShared = (/** @type {Saved.Caption} */ { evaluation }) => evaluation === undefined;
  const sharedTables = tables.filter(isShared).map(tableCard);
  const sharedCharts = pair(charts.filter(isShared).map((chart) => chartCard(chart)));
  return evaluations.length > 0 ? [sharedTables[0], sharedCharts, sharedTables.slice(1)] : [sharedTables, sharedCharts];
}

/** The most accurate recipe in full, and buttons for the others. */
function eachRecipe() {
  const body = h("div.stack");
  /** @param {number} i */
  const show = (i) => fill(body, h("h2", evaluations[i].recipe), details(i));
  const best = range(evaluations.length).reduce((a, b) => (evaluations[b].accuracy > evaluations[a].accuracy ? b : a));
  const buttons = evaluations.map(({ name }) => h("button.chip", name));
  choice(buttons, show, { first: best, required: true });
  show(best);
  return [card("Each recipe", "Click one to see it in full.", h("div.controls", buttons)), body];
}

const notesCard =
  notes.length > 0 &&
  card(
    "Notes",
    "What to know when you read the figures.",
    paged(notes, (note) => h("p", note), 20),
  );
if (evaluations.length === 0) {
  showPage("The papers' experiments on your examples", [], overall(), notesCard);
} else if (evaluations.length === 1) {
  const [{ n, accuracy, recipe, protocol }] = evaluations;
  const title = `Right on ${percent(accuracy)} of ${counted(n, "example")}`;
  showPage(title, [recipe, protocol], details(0), overall(), notesCard);
} else {
  const [{ n, protocol }] = evaluations;
  showPage(`${evaluations.length} recipes on ${counted(n, "example")}`, [protocol], overall(), eachRecipe(), notesCard);
}
