// One track: its answers through time, its neighbours, and why it got its genre.

import { colourOf } from "../shared/colours.js";
import { courses, showPlace } from "../shared/course.js";
import { h } from "../shared/dom.js";
import { chance, clock } from "../shared/format.js";
import { card, gauge, tiles } from "../shared/widgets.js";
import { getTrack } from "./api.js";
import { openCorrection } from "./correct.js";
import { coverOf } from "./cover.js";
import { albumLink, genreOf, keyOf, named, tempoOf } from "./facts.js";
import { bindKeys } from "./keys.js";
import { checkMix } from "./mix.js";
import { button, loaded } from "./parts.js";
import { onPlayer, play, player, playingId, seek } from "./player.js";
import { playlistLike } from "./set.js";
import { shortRow, trackScope } from "./tracks.js";

/** @param {Api.Track} track */
export function byline({ artist, album, album_id }) {
  const link = album && h("a", { href: albumLink(album_id) }, h("bdi", album));
  return h("p.byline", h("bdi", artist), artist && link && " · ", link);
}

/** @param {Api.TrackDetails} track */
function hero(track) {
  const actions = h(
    "div.tools",
    !track.midi && button("Play", () => play(track), { symbol: "play", primary: true }),
    button("Correct", () => openCorrection(trackScope(track)), { symbol: "edit" }),
    button("More like this", () => playlistLike(track), { symbol: "playlist" }),
    !track.midi && button("Check the mix", () => checkMix(track), { symbol: "faders" }),
  );
  const words = h("div", h("span.kicker", "Track"), h("h1", h("bdi", track.title)), byline(track), actions);
  const genreWords = track.genre.said ? "genre, as you said" : "genre";
  return [
    h("header.hero", coverOf(track), words),
    tiles(
      [genreOf(track), genreWords],
      [[...track.styles, ...track.moods].slice(0, 2).join(", ") || "–", "style and mood"],
      [tempoOf(track, 2) || "–", "BPM"],
      [keyOf(track) || "–", "key"],
      [track.energy?.toFixed(2) ?? "–", "energy"],
      [clock(track.seconds), "long"],
    ),
  ];
}

/** @param {[Api.TrackDetails, Api.TrackGets["/why"]]} answers */
function reasons([track, { examples }]) {
  const scores = (track.scores.genre ?? []).map(({ label, score }) =>
    h("div.row", named(label), gauge([[0, score]], colourOf(label)), h("span", chance(score))),
  );
  const invitation = h(
    "p.faint",
    "It goes by the sound alone so far. ",
    h("a.link", { href: "#/review" }, "Teach it your genres"),
    ", and your nearest examples will be here.",
  );
  return [
    track.genre.said ? h("p", "Because you said so.") : scores,
    examples.length > 0 && h("h3", "Your nearest examples"),
    examples.map((example) => shortRow(example, [example.from_tag && h("span.faint", "tagged"), named(example.label)])),
    examples.length === 0 && !track.genre.said && invitation,
  ];
}

/** @param {Api.TrackGets["/neighbours"]} found */
const neighbours = ({ tracks }) =>
  tracks.length > 0 ? tracks.map((track) => shortRow(track, genreOf(track))) : h("p.faint", "None yet.");

/** @param {Api.Track} track */
function fileLine({ path, number, genre_tag, message }) {
  const parts = [number > 0 ? `${path}, track ${number}` : path, genre_tag && `tagged ${genre_tag}`, message];
  return h("p.faint", h("bdi", parts.filter(Boolean).join(" · ")));
}

/** @type {(track: Api.Track, signal: AbortSignal) => Child} */
function sections(track, signal) {
  const { id } = track;
  const details = () => getTrack(id, "");
  /** @param {number} seconds */
  const playFrom = (seconds) => (playingId() === id && !player.audio.paused ? seek(seconds) : play(track, seconds));
  const timeline =
    !track.midi &&
    loaded(
      () => getTrack(id, "/timeline"),
      (data) => courses(data, playFrom),
    ).element;
  if (timeline) {
    timeline.classList.add("stack");
    onPlayer(() => showPlace(timeline, playingId() === id ? player.audio.currentTime / track.seconds : null), signal);
  }
  const head = loaded(details, hero, signal).element;
  head.classList.add("stack");
  const why = loaded(() => Promise.all([details(), getTrack(id, "/why")]), reasons, signal);
  const near = loaded(() => getTrack(id, "/neighbours"), neighbours, signal);
  bindKeys({ c: () => openCorrection(trackScope(track)) }, signal);
  const story = h("div.stack", card("Why this genre", "", why.element), timeline);
  return [head, h("div.split.wide", story, card("Sounds like", "", near.element)), fileLine(track)];
}

/** @param {Visit} visit */
export function trackScreen({ id, signal }) {
  const { element } = loaded(
    () => getTrack(id, ""),
    (track) => sections(track, signal),
  );
  element.classList.add("screen");
  return element;
}
