// Plays a mix, and switches between it and its reference at matched loudness.
//
// Both always play, and the switch only moves their volumes, so it leaves no gap. Web Audio would do the same, but
// it gives silence on a page that was opened as a file.

import { fill, h } from "./dom.js";
import { clamp, clock, decimal, percent } from "./format.js";

const inaudible = 1e-6; // a volume, since a browser may put an element to sleep at 0
const watchInterval = 50; // ms
const inStep = 0.004; // seconds by which two versions may be apart
const farApart = 0.3; // seconds, from which seeking is quicker than catching up
const catchUpTime = 0.4; // seconds

/**
 * Side 0 is the mix, and side 1 the reference's most typical track.
 * @typedef {object} MixHost
 * @property {string[]} names
 * @property {(side: number) => string} sourceOf empty if there is none
 * @property {number[]} [starts] in seconds, for tracks that are parts of their files
 * @property {(share: number) => void} onPlace told how far the mix has played
 * @property {(side: number, retry: () => void) => Child | Promise<Child>} excuse says why a side does not play
 * @property {() => void} [onStart]
 */

/** One of the two tracks. Its places are in seconds from its own start. */
class Deck {
  /** @param {{start: number, seconds: number, gain: number, delay: number}} track the gain is in dB */
  constructor({ start, seconds, gain, delay }) {
    this.audio = h("audio", { preload: "auto" });
    this.audio.preservesPitch = false;
    this.start = start;
    this.seconds = seconds;
    this.gain = gain;
    this.delay = delay;
  }

  get place() {
    return clamp(this.audio.currentTime - this.start, 0, this.seconds);
  }

  set place(seconds) {
    this.audio.currentTime = this.start + clamp(seconds, 0, this.seconds);
  }

  get hasEnded() {
    return this.audio.ended || this.place >= this.seconds;
  }

  get isRunning() {
    return !this.audio.paused && !this.audio.seeking && this.audio.readyState >= this.audio.HAVE_FUTURE_DATA;
  }

  /** @param {boolean} isHeard */
  setHeard(isHeard) {
    this.audio.volume = isHeard ? 10 ** (this.gain / 20) : inaudible;
    this.audio.playbackRate = 1;
  }

  resume() {
    this.audio.play().catch(() => {}); // the error event reports it
  }

  /**
   * Two elements never start quite together, so the one that is not heard runs fast or slow until they agree.
   * @param {Deck} leader
   */
  follow(leader) {
    const wanted = leader.place - leader.delay + this.delay;
    if (!this.isRunning || !leader.isRunning || wanted < 0 || wanted >= this.seconds) return;
    const lag = wanted - this.place;
    if (Math.abs(lag) > farApart) this.place = wanted;
    else this.audio.playbackRate = Math.abs(lag) < inStep ? 1 : 1 + lag / catchUpTime;
  }
}

/**
 * The louder is turned down, since turning the other up could clip it.
 * @type {(report: MixReport, starts: number[]) => Deck[]}
 */
function decksFor({ seconds, reference }, [start = 0, otherStart = 0]) {
  if (!reference) return [new Deck({ start, seconds, gain: 0, delay: 0 })];
  const [other] = reference.tracks;
  return [
    new Deck({ start, seconds, gain: Math.min(-other.gain, 0), delay: 0 }),
    new Deck({ start: otherStart, seconds: other.seconds, gain: Math.min(other.gain, 0), delay: reference.delay }),
  ];
}

/** @type {(deck: Deck, side: number, name: string) => HTMLElement} */
function sideButton({ gain }, side, name) {
  const role = ["This track", "Reference"][side];
  const level = decimal(gain, 1) === "0.0" ? role : `${role}, ${decimal(-gain, 1)} dB down`;
  return h(`button.side-${side}`, { title: "Switch at matched loudness (x)" }, h("span.faint", level), h("bdi", name));
}

/** @param {MixReport} report @param {MixHost} host */
export function mixPlayer(report, { names, sourceOf, starts = [], onPlace, excuse, onStart }) {
  const decks = decksFor(report, starts);
  const isVersion = report.reference?.is_version ?? false;
  let heard = 0;
  let isPlaying = false;
  let isDragged = false;
  let watcher = 0;

  const toggle = h("button.play", { onclick: togglePlay });
  const buttons = decks.map((deck, side) => sideButton(deck, side, names[side]));
  const slider = h("input", { type: "range", step: "any", value: 0, "aria-label": "Position" });
  const time = h("span.faint");
  const trouble = h("div.excuse.faint", { role: "status" });

  function draw() {
    const { place, seconds } = decks[heard];
    slider.max = String(seconds);
    if (!isDragged) slider.value = String(place);
    slider.style.setProperty("--share", percent(slider.valueAsNumber / seconds, 2));
    slider.setAttribute("aria-valuetext", clock(slider.valueAsNumber));
    time.textContent = `${clock(slider.valueAsNumber)} / ${clock(seconds)}`;
    toggle.setAttribute("aria-label", isPlaying ? "Pause the mix" : "Play the mix");
    toggle.classList.toggle("pause", isPlaying);
    buttons.forEach((button, side) => button.setAttribute("aria-pressed", String(side === heard)));
  }

  /** @param {number} side */
  async function fail(side) {
    if (side === 0) pause();
    else hear(0);
    fill(trouble, h("bdi", names[side]), ": ", await excuse(side, () => play(decks[0].place)));
  }

  function load() {
    fill(trouble);
    decks.forEach(({ audio }, side) => {
      const source = sourceOf(side);
      if (!source) fail(side);
      else if (audio.getAttribute("src") !== source || audio.error) audio.src = source;
    });
  }

  /**
   * Another version goes to the same music, and any other track as far through itself.
   * @type {(side: number, seconds: number) => void}
   */
  function seek(side, seconds) {
    const from = decks[side];
    for (const deck of decks) {
      deck.place = isVersion ? seconds - from.delay + deck.delay : (seconds * deck.seconds) / from.seconds;
    }
  }

  function watch() {
    const [mix, reference] = decks;
    if (mix.hasEnded && heard === 0) {
      pause();
      seek(0, 0);
    }
    // A track that ends while the other goes on starts again, so that there is always something to switch to.
    for (const deck of decks.filter((one) => isPlaying && one.hasEnded)) {
      deck.place = 0;
      deck.resume();
    }
    if (isVersion && reference) decks[1 - heard].follow(decks[heard]);
    onPlace(mix.place / mix.seconds);
    draw();
  }

  /** @param {number} [seconds] in the mix; with none, it goes on from where it was */
  function play(seconds) {
    const isNew = !decks[0].audio.src;
    onStart?.();
    isPlaying = true;
    load();
    if (seconds !== undefined || isNew) seek(0, seconds ?? slider.valueAsNumber);
    if (!isPlaying) return;
    for (const deck of decks) deck.resume();
    watcher ||= setInterval(watch, watchInterval);
    draw();
  }

  function pause() {
    isPlaying = false;
    for (const { audio } of decks) audio.pause();
    clearInterval(watcher);
    watcher = 0;
    draw();
  }

  function togglePlay() {
    if (isPlaying) pause();
    else play();
  }

  /** @param {number} side */
  function hear(side) {
    heard = side;
    decks.forEach((deck, i) => deck.setHeard(i === side));
    draw();
  }

  /** @param {number} side */
  function switchTo(side) {
    if (!isPlaying) play();
    hear(decks[side].audio.src && !decks[side].audio.error ? side : 0);
  }

  /** Lets go of the sound for good, and so of its connections. */
  function close() {
    pause();
    for (const { audio } of decks) {
      audio.removeAttribute("src");
      audio.load();
    }
  }

  slider.oninput = () => {
    isDragged = true;
    draw();
  };
  slider.onchange = () => {
    isDragged = false;
    seek(heard, slider.valueAsNumber);
  };
  decks.forEach(({ audio }, side) => {
    audio.onerror = () => fail(side);
    // As by a key of the keyboard, or headphones that were pulled out.
    audio.onpause = () => isPlaying && audio.paused && !audio.ended && !audio.error && pause();
    buttons[side].onclick = () => switchTo(side);
  });
  hear(0);

  const element = h(
    "section.mix-player",
    { "aria-label": "Mix player" },
    toggle,
    h("div.sides", buttons),
    h("div.place", slider, time),
    trouble,
    decks.map(({ audio }) => audio),
  );
  return {
    element,
    pause,
    togglePlay,
    close,
    swap: () => switchTo((heard + 1) % decks.length),
    /** @param {number} seconds */
    play(seconds) {
      hear(0);
      play(seconds);
    },
  };
}
