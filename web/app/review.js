// The review: one question after another, each already playing.

import { grey } from "../shared/colours.js";
import { fill, h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { label } from "../shared/widgets.js";
import { get, post, Refusal } from "./api.js";
import { cover } from "./cover.js";
import { named } from "./facts.js";
import { bindKeys } from "./keys.js";
import { meter } from "./meter.js";
import { button, failure, notice, oneAtATime, screenHead, waiting } from "./parts.js";
import { play, player, playingId, preload } from "./player.js";
import { questionCard } from "./question.js";
import { isFilling, onChange, state } from "./state.js";
import { noMusic } from "./status.js";

const mostSkips = 300; // that the server is told of; older ones may be asked again
const mostRecent = 5;
const askedFor = 3; // questions

/** @typedef {{question: Api.Question, correction?: Api.Correction, count?: number}} Step a skip has no correction */

/** @type {number[]} */
const skipped = [];
let welcomed = false;

/**
 * The question to ask and the one to load, which is from another album so that one answer cannot settle both.
 * @param {Api.Question[]} fresh
 * @param {Api.Question | undefined} first one that must stay first, since its sound is loaded
 */
function lineUp(fresh, first) {
  const question = first ? (fresh.find(({ track }) => track.id === first.track.id) ?? first) : fresh[0];
  if (!question) return [];
  const next = fresh.find(({ track }) => track.id !== question.track.id && !question.album_ids.includes(track.id));
  return next ? [question, next] : [question];
}

/** @param {Api.Question | undefined} question */
function listenTo(question) {
  if (!question || question.track.midi) return;
  if (playingId() !== question.track.id || player.audio.paused) play(question.track, question.spot);
}

/** @param {Step} step */
function recentRow({ question: { track }, correction, count = 1 }) {
  let verdict = label("Skipped", grey);
  if (correction?.not_genre) verdict = label(`Not ${correction.not_genre}`, grey);
  if (correction?.genre) verdict = correction.genre === "none" ? label("No genre", grey) : named(correction.genre);
  const facts = h("span.faint", verdict, count > 1 && ` · ${counted(count, "track")}`);
  return h("li", cover(track.album_id), h("div.lines", h("bdi", track.title), facts));
}

/** @type {(tagged: number, onDecline: () => unknown) => HTMLElement} */
const welcome = (tagged, onDecline) =>
  notice(
    "review",
    "Teach Earmark your genres",
    `You hear a track and press a key, and it sorts the rest your way. ${counted(tagged, "track")} of yours already ${tagged === 1 ? "has" : "have"} a genre tag, which makes a good start.`,
    h("a.button.primary", { href: "#/genres?start=1" }, "Start from my tags"),
    button("Start from nothing", onDecline),
  );

/** @param {Visit} visit */
export function reviewScreen({ signal }) {
  const stage = h("div.desk", waiting("Choosing a question"));
  const spoken = h("p.unseen", { role: "status" });
  const gauge = meter();
  const recent = h("ol.recent", { "aria-label": "Your last answers" });
  const side = h("div.margin", { hidden: true }, gauge.element, recent);
  /** @type {Step[]} */
  const steps = [];
  /** @type {Api.Question[]} */
  let questions = [];
  let questionLife = new AbortController();
  let busy = false;
  /** @type {string[]} */
  let genresInUse = [];

  /**
   * A key that is pressed before the next question is shown would answer a track that nobody has heard.
   * @param {() => Promise<void>} action
   */
  async function exclusively(action) {
    if (busy) return;
    busy = true;
    stage.setAttribute("aria-busy", "true");
    try {
      await action();
    } finally {
      busy = false;
      stage.setAttribute("aria-busy", "false");
    }
  }

  /** @type {(correction: Api.Correction, wholeAlbum: boolean) => Promise<void>} */
  async function answer(correction, wholeAlbum) {
    const [question, next] = questions;
    const ids = wholeAlbum ? question.album_ids : [question.track.id];
    listenTo(next); // at once, since learning takes a moment in a large library
    try {
      const { count, failures } = await post("correct", { ids, ...correction });
      if (count === 0) throw new Refusal(failures[0] ?? "That answer could not be kept.");
      steps.push({ question, correction, count });
    } catch (error) {
      listenTo(question);
      throw error;
    }
    if (correction.not_genre) skipped.push(question.track.id);
    await ask(next);
  }

  async function skip() {
    const [question, next] = questions;
    skipped.push(question.track.id);
    steps.push({ question });
    listenTo(next);
    await ask(next);
  }

  async function takeBack() {
    const step = steps[steps.length - 1];
    if (!step) return;
    if (step.correction) await post("correct/undo");
    steps.pop();
    if (skipped[skipped.length - 1] === step.question.track.id) skipped.pop();
    await ask(step.question);
  }

  function askAgain() {
    skipped.length = 0;
    return ask();
  }

  function finished() {
    if (state.tracks === 0 || isFilling()) return noMusic();
    return notice(
      "check",
      "Nothing left to ask",
      "New music will bring new questions.",
      h("a.button.primary", { href: "#/tags" }, "Write tags"),
      steps.length > 0 && button("Take back", () => exclusively(takeBack)),
      skipped.length > 0 && button("Ask what I skipped", askAgain),
    );
  }

  /** @type {(review: Api.Review, first: Api.Question | undefined) => Child} */
  function draw(review, first) {
    if (review.first_run && review.tagged > 0 && !welcomed) {
      return welcome(review.tagged, () => {
        welcomed = true;
        return ask();
      });
    }
    questions = lineUp(review.questions, first);
    const [question, next] = questions;
    if (!question) return finished();
    listenTo(question);
    if (next && !next.track.midi) preload(next.track.id, next.spot);
    const guesses = question.guesses.map((guess, i) => `${i + 1} ${guess.label}`);
    spoken.textContent = [question.track.name, ...guesses].join(". ");
    const latest = steps.flatMap(({ correction }) => correction?.genre ?? []).filter((genre) => genre !== "none");
    return questionCard({
      question,
      labels: [...latest.reverse(), ...review.labels, ...genresInUse],
      onAnswer: (correction, wholeAlbum) => exclusively(() => answer(correction, wholeAlbum)),
      onSkip: () => exclusively(skip),
      onBack: steps.length > 0 ? () => exclusively(takeBack) : null,
      signal: questionLife.signal,
    });
  }

  /** @param {number} [keep] a track to put first */
  const fetchReview = (keep) => get("review", { count: askedFor, skip: skipped.slice(-mostSkips).join(), keep });

  /** @param {Api.Question} [first] */
  async function ask(first) {
    const hadFocus = stage.contains(document.activeElement);
    const review = await fetchReview(first?.track.id).catch((error) => failure(error, ask));
    if (signal.aborted) return;
    questionLife.abort();
    questionLife = new AbortController();
    questions = [];
    if (review instanceof HTMLElement) {
      fill(stage, review);
      return;
    }
    fill(stage, draw(review, first));
    fill(recent, steps.slice(-mostRecent).reverse().map(recentRow));
    side.hidden = review.meter.tracks === 0;
    gauge.update(review.meter);
    if (hadFocus) stage.closest("main")?.focus({ preventScroll: true });
  }

  /** A question never changes under the person's fingers, but the meter follows the scan. */
  const follow = oneAtATime(async () => {
    if (busy) return;
    if (questions.length === 0 && !stage.contains(document.activeElement)) await exclusively(ask);
    else if (isFilling()) gauge.update((await fetchReview()).meter);
  });

  const back = () => exclusively(takeBack);
  bindKeys({ ArrowLeft: back, Backspace: back, "Ctrl+z": back }, signal);
  onChange(follow, signal);
  signal.addEventListener("abort", () => {
    questionLife.abort();
    if (questions.some(({ track }) => track.id === playingId())) player.audio.pause();
  });
  exclusively(async () => {
    const facets = await get("facets").catch(() => null); // the question shows that the server fails
    genresInUse = facets?.genres.map(({ label }) => label) ?? [];
    await ask();
  });
  const head = screenHead(
    "Review",
    "Each answer sorts the tracks that sound like it.",
    h("a.button", { href: "#/genres" }, "My genres"),
  );
  return h("div.screen", head, h("div.review", stage, side), spoken);
}
