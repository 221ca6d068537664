// How a track's answers are shown.

import { colourOf, grey, keyColour } from "../shared/colours.js";
import { h } from "../shared/dom.js";
import { chance, percent } from "../shared/format.js";
import { label } from "../shared/widgets.js";
import { icon } from "./icons.js";

/** @param {string} name */
export const named = (name) => label(name, colourOf(name));

/** @param {Api.Track} track */
export function genreOf({ genre, music }) {
  const said =
    genre.said && h("span.said", { role: "img", "aria-label": "You said so", title: "You said so" }, icon("check"));
  if (genre.label) return h("span.genre", named(genre.label), said);
  if (genre.said) return h("span.genre.unsure", label("No genre", grey), said);
  if (music === false) return h("span.genre.unsure", label("Not music", grey));
  const guess = genre.guess ? label(`${genre.guess}?`, colourOf(genre.guess)) : label("Unsure", grey);
  if (genre.guess) guess.title = `Unsure: ${genre.guess} ${chance(genre.confidence)}`;
  return h("span.genre.unsure", guess);
}

/** @param {Api.Track} track */
export function tempoOf({ bpm, bpm_sure }, digits = 0) {
  if (bpm == null) return "";
  const title = `${bpm_sure ? "" : "Unsure: "}${bpm} BPM`;
  return h(bpm_sure ? "span" : "span.doubted", { title }, bpm.toFixed(digits));
}

/** @param {Api.Track} track */
export function keyOf({ key, camelot, key_sure }) {
  if (!key) return "";
  if (!key_sure) return h("span.key.doubted", { title: `Unsure: ${key}` }, `${camelot} ${key}`);
  return h("span.key", { style: { "--colour": keyColour(camelot) } }, h("b", camelot), ` ${key}`);
}

/** @param {Api.Track} track */
export function energyOf({ energy }) {
  if (energy == null) return "";
  const title = `Energy ${energy.toFixed(2)}`;
  return h("span.energy", { role: "img", "aria-label": title, title, style: { "--share": percent(energy) } });
}

/** @param {Api.Track} track */
export const bylineOf = ({ artist, album }) => [artist, album].filter(Boolean).join(" · ");

/** @param {{id: number}} track */
export const trackLink = ({ id }) => `#/track/${id}`;

/** @param {number} id */
export const albumLink = (id) => `#/album/${id}`;

/** @param {number} seconds */
export function lengthOf(seconds) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
