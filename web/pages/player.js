// Tracks, and the one player of a saved page.

import { fill, h } from "../shared/dom.js";
import { trackLine } from "../shared/widgets.js";
import { embedded } from "./page.js";

const folders = /** @type {Saved.Folder[]} */ (embedded("folders"));

/**
 * A path that is not UTF-8 is shown escaped.
 * @param {string} path
 */
function readable(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** @param {Saved.Track} track */
const fileName = ({ path }) => readable(path.slice(path.lastIndexOf("/") + 1));

/** @param {Saved.Track} track */
const entryMark = (track) => (track.number ? `#${track.number}` : "");

/** @param {Saved.Track} track */
export const shownPath = (track) => folders[track.folder].name + readable(track.path) + entryMark(track);

/** @param {Saved.Track} track */
export function nameOf(track) {
  const title = track.title || fileName(track) + entryMark(track);
  return track.artist ? `${track.artist} – ${title}` : title;
}

const audio = h("audio", { controls: true });
const playingName = h("bdi.name");
const trouble = h("span.faint", { role: "status" });
const player = h("aside.player", { "aria-label": "Player" }, playingName, audio, trouble);
/** @type {Saved.Track | null} */
let playing = null;
let endTimer = 0;

/**
 * It is empty if the page has no way to the music.
 * @param {Saved.Track} track
 */
export function urlOf(track) {
  const folder = folders[track.folder].url;
  return folder && new URL((folder + track.path).replaceAll(" ", "%20"), location.href).href;
}

/**
 * For a page that was moved away from its music, or never had a way there.
 * @type {(track: Saved.Track, retry: () => void) => Child}
 */
export function folderQuestion(track, retry) {
  const question = `The folder that holds ${readable(track.path.split("/")[0])}`;
  const input = h("input", { type: "search", placeholder: question, "aria-label": "Music folder" });
  input.onchange = () => {
    const path = input.value.replace(/\/*$/, "/");
    folders[track.folder].url = "file://" + path.split("/").map(encodeURIComponent).join("/");
    retry();
  };
  return ["It cannot be played: it is not where the page looks, or this browser does not know its format. ", input];
}

function askForFolder() {
  const track = playing;
  if (!track) return;
  const question = folderQuestion(track, () => play(track));
  fill(trouble, question);
}

/**
 * Plays from `from` seconds after the track's start.
 * @param {Saved.Track} track
 */
export function play(track, from = 0) {
  playing = track;
  if (!player.isConnected) document.body.append(player);
  fill(playingName, nameOf(track));
  fill(trouble);
  const url = urlOf(track);
  if (!url) {
    audio.pause();
    askForFolder();
    return;
  }
  if (audio.src !== url || audio.error) audio.src = url;
  audio.currentTime = (track.start ?? 0) + from;
  audio.play().catch(() => {}); // the error event reports it
}

/** Stops an entry of a cue sheet at its end. The browser tells the time only four times a second. */
function watchForEnd() {
  clearTimeout(endTimer);
  if (!playing?.end || audio.paused) return;
  const secondsLeft = playing.end - audio.currentTime;
  if (secondsLeft > 0) {
    endTimer = setTimeout(watchForEnd, (1000 * secondsLeft) / audio.playbackRate);
    return;
  }
  audio.pause();
  audio.currentTime = playing.start ?? 0;
}

audio.addEventListener("error", askForFolder);
audio.addEventListener("timeupdate", watchForEnd);

/**
 * No browser plays MIDI.
 * @param {Saved.Track} track
 */
export const canPlay = ({ path }) => !/\.(mid|midi|kar|rmi|smf)$/i.test(path);

/** @type {(track: Saved.Track, ...facts: Child[]) => HTMLElement} */
export const trackRow = (track, ...facts) =>
  trackLine(
    { name: nameOf(track), detail: shownPath(track), onPlay: canPlay(track) ? () => play(track) : undefined },
    facts,
  );
