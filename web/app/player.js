// The one player. It has two audio elements, so that the next track is loaded while this one plays.

import { h } from "../shared/dom.js";
import { clamp } from "../shared/format.js";
import { getTrack, whyUnplayable } from "./api.js";
import { toast } from "./toast.js";

const mostFailuresInARow = 5; // then a queue stops, since a whole drive has probably gone
const restartAfter = 3; // seconds; from then on "previous" starts the same track again
const events = new EventTarget();

export const decks = [h("audio", { preload: "auto" }), h("audio", { preload: "auto" })];

export const player = {
  audio: decks[0],
  /** @type {number[]} */
  queue: [],
  place: 0,
  /** @type {Api.Track | null} */
  track: null,
  trouble: "",
};
let failuresInARow = 0;

const tell = () => events.dispatchEvent(new Event("change"));

/** @type {(listener: () => void, signal?: AbortSignal) => void} */
export const onPlayer = (listener, signal) => events.addEventListener("change", listener, { signal });

export const playingId = () => player.queue[player.place];

/** @type {(id: number, from: number) => string} */
const sourceOf = (id, from) => `api/tracks/${id}/audio#t=${from}`;

const spare = () => decks[player.audio === decks[0] ? 1 : 0];

/** @param {number} id */
export function preload(id, from = 0) {
  const source = sourceOf(id, from);
  if (spare().getAttribute("src") !== source || spare().error) spare().src = source;
}

/** @type {(place: number, from?: number) => Promise<void>} */
async function playAt(place, from = 0) {
  const id = player.queue[place];
  if (id === undefined) return;
  const previous = player.audio;
  preload(id, from);
  Object.assign(player, { audio: spare(), place, trouble: "" });
  previous.removeAttribute("src");
  previous.load(); // which stops it, and frees its connection
  resume();
  const track = await getTrack(id, "");
  if (id === playingId()) player.track = track;
  tell();
}

/**
 * @param {number[]} ids
 * @param {{place?: number, from?: number}} start `from` is in seconds
 */
export function playAll(ids, { place = 0, from = 0 } = {}) {
  if (ids.length === 0) return;
  player.queue = ids;
  failuresInARow = 0;
  return playAt(place, from);
}

/** @param {{id: number}} track */
export const play = ({ id }, from = 0) => playAll([id], { from });

/**
 * Changes what comes after the track that is playing, if that is among these.
 * @param {number[]} ids
 */
export function requeue(ids) {
  const place = ids.indexOf(playingId());
  if (place < 0) return;
  Object.assign(player, { queue: ids, place });
  tell();
}

/** A browser may refuse until the person has pressed something. Other failures come as the error event. */
const resume = () => player.audio.play().catch(tell);

export function togglePlay() {
  if (player.audio.error) playAt(player.place);
  else if (player.audio.paused && player.track) resume();
  else player.audio.pause();
}

/** @param {number} seconds */
export function seek(seconds) {
  if (player.track) player.audio.currentTime = clamp(seconds, 0, player.track.seconds);
}

/** @param {number} seconds */
export const seekBy = (seconds) => seek(player.audio.currentTime + seconds);

export const playNext = () => playAt(player.place + 1);

export function playPrevious() {
  if (player.place === 0 || player.audio.currentTime > restartAfter) seek(0);
  else playAt(player.place - 1);
}

async function onFailure() {
  const id = playingId();
  const trouble = await whyUnplayable(sourceOf(id, 0));
  if (id !== playingId()) return;
  player.trouble = trouble;
  tell();
  failuresInARow++;
  if (failuresInARow >= mostFailuresInARow || player.place + 1 === player.queue.length) return;
  toast(`Skipped a track: ${trouble}`, { failed: true });
  await playNext();
}

function onSound() {
  failuresInARow = 0;
  const next = player.queue[player.place + 1];
  if (next !== undefined) preload(next);
}

const handlers = { error: onFailure, ended: playNext, playing: onSound, play: tell, pause: tell, timeupdate: tell };
for (const deck of decks) {
  for (const [name, handler] of Object.entries(handlers)) {
    deck.addEventListener(name, () => deck === player.audio && handler());
  }
}
