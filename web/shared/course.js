// A track's answers through time.

import { coloursOf, keyColour } from "./colours.js";
import { h } from "./dom.js";
import { capital, chance, clamp, clock, percent } from "./format.js";
import { card, label } from "./widgets.js";

const leastScore = 0.2; // a label that never reaches it gets no strip
const mostLabels = 6;
const leastMargin = 0.05; // 5% of a tempo, so that a steady beat is drawn as steady

/**
 * @typedef {{tip: string, height: number, colour: string, text?: string}} Bar one stretch, with a height from 0 to 1
 * @typedef {{name: Child, kind: "bars" | "line" | "band", bars: Bar[], whole: string}} Strip
 */

const remarks = ["confidence", "sure", "said", "familiar"];

/**
 * Each model has its own name for its number.
 * @param {Answer | undefined} answer
 */
const numberOf = (answer) => Object.entries(answer ?? {}).find(([name]) => !remarks.includes(name))?.[1];

/**
 * An answer has sure labels or a number.
 * @param {Answer} answer
 */
export function verdictOf(answer) {
  if (answer.familiar === false) return "None";
  if (answer.labels) return answer.labels.join(", ") || "Unsure";
  const value = numberOf(answer);
  if (value == null) return "None";
  return answer.sure === false ? `${value}?` : String(value);
}

/** @type {(explanation: Explanation, model: string) => (Answer | undefined)[]} */
const answersOf = ({ stretches }, model) => stretches.map((part) => (part.is_music ? part.models[model] : undefined));

/** @type {(explanation: Explanation, model: string) => Strip[]} */
function labelStrips(explanation, model) {
  const whole = explanation.models[model];
  const wholeScores = whole.scores ?? {};
  const names = Object.keys(wholeScores);
  const colours = coloursOf(names);
  const answers = answersOf(explanation, model);
  return names
    .map((name, i) => {
      const scores = answers.map((answer) => answer?.scores?.[name] ?? 0);
      return { name, colour: colours[i], scores, sum: scores.reduce((a, b) => a + b, 0) };
    })
    .filter(({ scores }) => Math.max(...scores) >= leastScore)
    .sort((a, b) => b.sum - a.sum)
    .slice(0, mostLabels)
    .map(({ name, colour, scores }) => ({
      name: label(name, colour),
      kind: "bars",
      bars: scores.map((score) => ({ tip: `${name} ${chance(score)}`, height: score, colour })),
      whole: whole.familiar ? chance(wholeScores[name]) : "–",
    }));
}

/**
 * Shares keep their own scale. Other positive numbers, such as tempi, get one on which each doubling is as tall.
 * @param {number[]} values
 * @returns {(value: number) => number} from 0 to 1
 */
function scaleFor(values) {
  if (values.every((value) => value >= 0 && value <= 1)) return (value) => value;
  const warp = values.every((value) => value > 0) ? Math.log : Number;
  const least = warp(Math.min(...values));
  const most = warp(Math.max(...values));
  const margin = Math.max((most - least) / 4, leastMargin);
  return (value) => (warp(value) - least + margin) / (most - least + 2 * margin);
}

/** @type {(explanation: Explanation, model: string) => Strip} */
function numberStrip(explanation, model) {
  /** @type {(number | null | undefined)[]} */
  const values = answersOf(explanation, model).map(numberOf);
  const known = values.flatMap((value) => value ?? []);
  const heightOf = scaleFor(known);
  const bars = values.map((value) => ({
    tip: `${model} ${value ?? "none"}`,
    height: value == null ? 0 : heightOf(value),
    colour: value == null ? "transparent" : "var(--accent)",
  }));
  return { name: h("bdi", capital(model)), kind: "line", bars, whole: verdictOf(explanation.models[model]) };
}

/**
 * The sure key, or else a likely one with a question mark.
 * @param {Answer | undefined} answer
 */
function keyName(answer) {
  const [best] = Object.entries(answer?.scores ?? {}).sort((a, b) => b[1] - a[1]);
  const guess = best && best[1] >= leastScore && answer?.familiar ? `${best[0]}?` : undefined;
  return answer?.labels?.[0] ?? guess;
}

/**
 * The key is named wherever it changes.
 * @type {(explanation: Explanation) => Strip}
 */
function keyStrip(explanation) {
  const answers = answersOf(explanation, "key");
  const names = answers.map(keyName);
  const bars = names.map((name, i) => ({
    tip: `key ${name ?? "unsure"}`,
    height: 1,
    colour: answers[i]?.labels?.length ? keyColour(answers[i]?.camelot) : "transparent",
    text: name === names[i - 1] ? "" : name,
  }));
  return { name: h("bdi", "Key"), kind: "band", bars, whole: verdictOf(explanation.models.key) };
}

/**
 * Only the first strip takes the Tab key, since the others lead to the same places.
 * @type {(explanation: Explanation, strips: Strip[], onPlay: (seconds: number) => void) => HTMLElement}
 */
function stripRows({ stretches, seconds }, strips, onPlay) {
  if (strips.length === 0) return h("p", "No label stands out.");
  const rows = strips.map(({ name, kind, bars, whole }, row) => {
    const buttons = bars.map(({ tip, height, colour, text }, i) => {
      const { start, end } = stretches[i];
      const title = `${clock(start)}: ${tip}`;
      const style = {
        left: percent(start / seconds, 2),
        width: percent((end - start) / seconds, 2),
        "--score": percent(height),
        "--colour": colour,
      };
      const tabindex = row === 0 && i % Math.ceil(bars.length / 8) === 0 ? 0 : -1;
      return h(
        "button",
        { title, "aria-label": title, tabindex, style, onclick: () => onPlay(start) },
        text && h("span", text),
      );
    });
    return h("div.row", name, h(`span.course.${kind}`, buttons), h("span", whole));
  });
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => h("span", clock(share * seconds)));
  return h("div.courses", rows, h("div.row", h("span"), h("span.ticks.faint", ticks), h("span")));
}

/**
 * A card for each model of labels, and one for the key and the numbers.
 * @param {Explanation} explanation
 * @param {(seconds: number) => void} onPlay
 */
export function courses(explanation, onPlay) {
  if (!explanation.stretches) return [];
  /** @type {HTMLElement[]} */
  const cards = [];
  const measures = [];
  const about = "Through the track, and on the right for the whole of it. Click to listen from there.";
  for (const model of new Set(["genre", "tempo", "key", ...Object.keys(explanation.models)])) {
    const whole = explanation.models[model];
    if (!explanation.stretches.some((stretch) => stretch.models[model])) continue;
    if (model === "key" && "camelot" in whole) {
      measures.push(keyStrip(explanation));
    } else if (whole.scores) {
      const rows = stripRows(explanation, labelStrips(explanation, model), onPlay);
      cards.push(card(capital(model), cards.length === 0 ? about : "", rows));
    } else {
      measures.push(numberStrip(explanation, model));
    }
  }
  if (measures.length > 0) cards.push(card("Measures", "", stripRows(explanation, measures, onPlay)));
  return cards;
}

/**
 * Marks the place that is playing, on all the strips inside an element.
 * @param {HTMLElement} element
 * @param {number | null} share of the track
 */
export function showPlace(element, share) {
  element.style.setProperty("--now", share === null ? "" : percent(clamp(share, 0, 1), 2));
}
