// One question of a review, and the keys that answer it.

import { colourOf } from "../shared/colours.js";
import { fill, h } from "../shared/dom.js";
import { chance, counted, percent } from "../shared/format.js";
import { coverOf } from "./cover.js";
import { trackLink } from "./facts.js";
import { icon } from "./icons.js";
import { bindKeys, shortcutOf } from "./keys.js";
import { labelBox } from "./label-box.js";
import { equaliser } from "./parts.js";
import { play, player, playingId, togglePlay } from "./player.js";
import { byline } from "./track.js";

const mostGuesses = 4;
const leastChance = 0.01; // of a guess that gets a row of its own
const numberKeys = 9;

/** @type {(key: string, text: Child, onclick: () => unknown) => HTMLButtonElement} */
const keyButton = (key, text, onclick) => h("button.button", { onclick }, h("kbd", { "aria-hidden": true }, key), text);

/**
 * @param {object} options
 * @param {Api.Question} options.question
 * @param {string[]} options.labels the likeliest to be wanted first
 * @param {(correction: Api.Correction, wholeAlbum: boolean) => unknown} options.onAnswer
 * @param {() => unknown} options.onSkip
 * @param {(() => unknown) | null} options.onBack null if there is nothing to take back
 * @param {AbortSignal} options.signal
 */
export function questionCard({ question, labels, onAnswer, onSkip, onBack, signal }) {
  const { track } = question;
  const guesses = question.guesses.filter(
    ({ confidence }, i) => i === 0 || (i < mostGuesses && confidence >= leastChance),
  );
  const known = [
    ...new Set([...guesses.map(({ label }) => label), ...labels, ...question.guesses.map(({ label }) => label)]),
  ];
  let wholeAlbum = false;
  /** @param {Api.Correction} correction */
  const answer = (correction) => onAnswer(correction, wholeAlbum);

  const numbered = known.slice(0, numberKeys).map((label, i) => {
    const element = keyButton(String(i + 1), h("bdi", label), () => answer({ genre: label }));
    element.style.setProperty("--colour", colourOf(label));
    if (i < guesses.length) {
      element.classList.add("guess");
      element.style.setProperty("--share", percent(guesses[i].confidence));
      element.append(h("span.chance", chance(guesses[i].confidence)));
    }
    return element;
  });
  const box = labelBox({
    name: "Another genre",
    placeholder: "Or just type, to find or make a genre",
    labels: () => known,
    onPick: (genre) => answer({ genre }),
  });
  const album = keyButton("+", `Whole album, ${counted(question.album_ids.length, "track")}`, () => {
    wholeAlbum = !wholeAlbum;
    album.setAttribute("aria-pressed", String(wholeAlbum));
    fill(prompt, wholeAlbum ? "What is this album?" : "What is this?");
  });
  album.setAttribute("aria-pressed", "false");
  album.hidden = question.album_ids.length < 2;
  album.disabled = album.hidden;
  const notThis =
    guesses[0] && keyButton("-", h("bdi", `Not ${guesses[0].label}`), () => answer({ not_genre: guesses[0].label }));
  const none = keyButton("0", "No genre", () => answer({ genre: "none" }));
  const back = keyButton("←", "Take back", () => onBack?.());
  back.disabled = !onBack;
  const skip = keyButton("→", "Skip", onSkip);

  const buttons = {
    ...Object.fromEntries(numbered.map((element, i) => [i + 1, element])),
    0: none,
    "-": notThis,
    "+": album,
    "=": album,
    ArrowRight: skip,
  };
  bindKeys(Object.fromEntries(Object.entries(buttons).map(([key, element]) => [key, () => element?.click()])), signal);
  bindKeys({ "/": () => box.input.focus() }, signal);
  // A letter moves the focus to the box, which then gets that letter.
  document.addEventListener("keydown", (event) => /^\p{L}$/u.test(shortcutOf(event)) && box.input.focus(), { signal });
  box.input.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    box.input.value = "";
    box.input.blur();
  });

  const listen = () => (playingId() === track.id && player.track ? togglePlay() : play(track, question.spot));
  const art = h(
    "button.art",
    { onclick: listen, "aria-label": "Listen or pause" },
    coverOf(track),
    h("span.badge", icon("play"), equaliser()),
  );
  const title = h("h2", h("a", { href: trackLink(track) }, h("bdi", track.title)));
  const tag = track.genre_tag && h("p.faint", "Tagged ", h("bdi", track.genre_tag));
  const prompt = h("h3.kicker", "What is this?");
  return h(
    "section.question",
    { "aria-label": "Question" },
    h("div.glow", { "aria-hidden": true }, coverOf(track)),
    h("div.subject", art, h("div", title, byline(track), tag)),
    h(
      "div.answers",
      prompt,
      numbered.slice(0, guesses.length),
      h("div.others", numbered.slice(guesses.length)),
      box.element,
    ),
    h("div.moves", album, notThis, none, h("span.steps", back, skip)),
  );
}
