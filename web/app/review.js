// The review: one question after another, each already playing.

import { grey } from "../shared/colours.js";
import { fill, h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { label } from "../shared/widgets.js";
import { get, post } from "./api.js";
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

/** @typedef {{track: Api.Track, correction?: Api.Correction, count?: number}} Step a skip has no correction */

/** @type {number[]} */
const skipped = [];
let welcomed = false;

/** @param {Step} step */
function recentRow({ track, correction, count = 1 }) {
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
    const { track } = questions[0];
    const selection = wholeAlbum ? { albums: [track.album_id] } : { ids: [track.id] };
    const { count } = await post("correct", { ...selection, ...correction });
    steps.push({ track, correction, count });
    if (correction.not_genre) skipped.push(track.id);
    await ask(questions[1]?.track.id);
  }

  async function skip() {
    const { track } = questions[0];
    skipped.push(track.id);
    steps.push({ track });
    await ask(questions[1]?.track.id);
  }

  async function takeBack() {
    const step = steps[steps.length - 1];
    if (!step) return;
    if (step.correction) await post("correct/undo");
    steps.pop();
    if (skipped[skipped.length - 1] === step.track.id) skipped.pop();
    await ask(step.track.id);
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

  /** @param {Api.Review} review */
  function draw(review) {
    if (review.first_run && review.tagged > 0 && !welcomed) {
      return welcome(review.tagged, () => {
        welcomed = true;
        return ask();
      });
    }
    questions = review.questions;
    const [question, next] = questions;
    if (!question) return finished();
    if (!question.track.midi) play(question.track, question.spot);
    if (next && !next.track.midi) preload(next.track.id, next.spot);
    const guesses = question.guesses.map((guess, i) => `${i + 1} ${guess.label}`);
    spoken.textContent = [question.track.name, ...guesses].join(". ");
    const latest = steps.flatMap(({ correction }) => correction?.genre ?? []).filter((genre) => genre !== "none");
    return questionCard({
      question,
      labels: [...latest.reverse(), ...review.labels],
      onAnswer: (correction, wholeAlbum) => exclusively(() => answer(correction, wholeAlbum)),
      onSkip: () => exclusively(skip),
      onBack: steps.length > 0 ? () => exclusively(takeBack) : null,
      signal: questionLife.signal,
    });
  }

  const fetchReview = (/** @type {number | undefined} */ keep) =>
    get("review", { count: 2, skip: skipped.slice(-mostSkips).join(), keep });

  /** @param {number} [keep] a track to ask about first, since its sound is loaded */
  async function ask(keep) {
    const hadFocus = stage.contains(document.activeElement);
    const review = await fetchReview(keep).catch((error) => failure(error, ask));
    if (signal.aborted) return;
    questionLife.abort();
    questionLife = new AbortController();
    questions = [];
    if (review instanceof HTMLElement) {
      fill(stage, review);
      return;
    }
    fill(stage, draw(review));
    fill(recent, steps.slice(-mostRecent).reverse().map(recentRow));
    side.hidden = review.meter.tracks === 0;
    gauge.update(review.meter);
    if (hadFocus) stage.closest("main")?.focus({ preventScroll: true });
  }

  /** A question never changes under the person's fingers, but the meter follows the scan. */
  const follow = oneAtATime(async () => {
    if (busy) return;
    if (questions.length === 0 && !stage.contains(document.activeElement)) await exclusively(ask);
    else if (isFilling()) gauge.update((await fetchReview(undefined)).meter);
  });

  const back = () => exclusively(takeBack);
  bindKeys({ ArrowLeft: back, Backspace: back, "Ctrl+z": back }, signal);
  onChange(follow, signal);
  signal.addEventListener("abort", () => {
    questionLife.abort();
    if (playingId() === questions[0]?.track.id) player.audio.pause();
  });
  exclusively(ask);
  const head = screenHead(
    "Review",
    "Each answer sorts the tracks that sound like it.",
    h("a.button", { href: "#/genres" }, "My genres"),
  );
  return h("div.screen", head, h("div.review", stage, side), spoken);
}
