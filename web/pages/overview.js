// The page of `earmark report`.

import { coloursOf, grey } from "../shared/colours.js";
import { fill, h } from "../shared/dom.js";
import { chance, clock, counted, number, percent, plain, plural } from "../shared/format.js";
import { soundMap } from "../shared/map.js";
import { card, choice, gauge, label, paged, pair, tiles, trackLine } from "../shared/widgets.js";
import { embedded, showPage } from "./page.js";
import { nameOf, play, shownPath, trackRow } from "./player.js";

const data = /** @type {Saved.Overview} */ (embedded("data"));
const genreNames = [...data.genres, "Unsure"];
const genreColours = [...coloursOf(data.genres), grey];
const unsure = data.genres.length;
const mapSteps = 9999; // as in overview.cpp

/**
 * @param {Saved.PackedTrack} packed
 * @param {number} place
 */
function unpack([folder, parent, file, artist, title, tag, seconds, genre, confidence, moods, x, y, entry], place) {
  return {
    place,
    folder,
    path: data.texts[parent] + file,
    artist: data.texts[artist],
    title,
    tag: data.texts[tag],
    seconds,
    genre: genre < 0 ? unsure : genre,
    confidence: confidence / 100,
    moods,
    x: x / mapSteps,
    y: y / mapSteps,
    lit: true,
    searchText: "", // worked out at the first search
    ...entry,
  };
}

/** @typedef {ReturnType<typeof unpack>} Item */
const tracks = data.tracks.map(unpack);

/** @param {Item} track */
const genreOf = (track) => [
  label(genreNames[track.genre], genreColours[track.genre]),
  track.genre !== unsure && ` ${chance(track.confidence)}`,
];

/** @param {Item} track */
function moodsAndNumbersOf(track) {
  const moods = track.moods.map((mood) => data.moods[mood]);
  const numbers = data.numbers.map(([name, values]) => `${name} ${values[track.place]}`);
  return [...moods, ...numbers].join(", ");
}

/**
 * The labels that some track has, commonest first.
 * @param {string[]} names
 * @param {string[]} colours
 * @param {(track: Item) => number[]} labelsOf
 */
function tally(names, colours, labelsOf) {
  const counts = names.map(() => 0);
  for (const track of tracks) labelsOf(track).forEach((i) => counts[i]++);
  return names
    .map((name, place) => ({ name, place, colour: colours[place], count: counts[place] }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => Number(a.name === "Unsure") - Number(b.name === "Unsure") || b.count - a.count);
}

/** @param {ReturnType<typeof tally>} shares */
function shareRows(shares) {
  const most = Math.max(...shares.map(({ count }) => count));
  return shares.map(({ name, colour, count }) => {
    const share = count < tracks.length / 200 ? "<1%" : percent(count / tracks.length);
    const figures = h("span", number(count), h("span.faint", ` ${share}`));
    return h("button.row", label(name, colour), gauge([[0, count / most]], colour), figures);
  });
}

/** @type {(a: Item, b: Item) => number} */
const byPath = (a, b) =>
  a.folder - b.folder || Number(a.path > b.path) - Number(a.path < b.path) || (a.start ?? 0) - (b.start ?? 0);

/** @type {(track: Item, word: string) => boolean} */
function mentions(track, word) {
  if (!track.searchText) track.searchText = plain(`${track.artist} ${track.title} ${shownPath(track)}`);
  return track.searchText.includes(word);
}

/** The map, the proportions and the list, which all follow one filter. */
function browser() {
  const filter = { genre: -1, mood: -1, words: /** @type {string[]} */ ([]) };
  const map = soundMap({
    x: tracks.map(({ x }) => x),
    y: tracks.map(({ y }) => y),
    colour: (i) => (tracks[i].lit ? genreColours[tracks[i].genre] : null),
    describe: (i) => [
      h("div", h("b", nameOf(tracks[i]))),
      genreOf(tracks[i]),
      h("div.faint", moodsAndNumbersOf(tracks[i])),
    ],
    pick: (i) => play(tracks[i]),
  });
  const list = h("div");
  const status = h("span.faint");
  const sorted = [...tracks].sort(byPath);
  /** @param {Partial<typeof filter>} change */
  function update(change) {
    const { genre, mood, words } = Object.assign(filter, change);
    for (const track of tracks) {
      track.lit =
        (genre < 0 || track.genre === genre) &&
        (mood < 0 || track.moods.includes(mood)) &&
        words.every((word) => mentions(track, word));
    }
    const lit = sorted.filter((track) => track.lit);
    fill(status, [counted(lit.length, "track"), genreNames[genre], data.moods[mood]].filter(Boolean).join(" · "));
    fill(
      list,
      paged(lit, (track) => trackRow(track, h("span.faint", moodsAndNumbersOf(track), " "), genreOf(track))),
    );
    map.redraw();
  }

  const genres = tally(genreNames, genreColours, (track) => [track.genre]);
  const moods = tally(data.moods, coloursOf(data.moods), (track) => track.moods);
  const chips = genres.map(({ name, colour }) => h("button.chip", label(name, colour)));
  const genreRows = shareRows(genres);
  const moodRows = shareRows(moods);
  const setters = [chips, genreRows].map((buttons) => choice(buttons, chooseGenre));
  /** @param {number} i */
  function chooseGenre(i) {
    for (const set of setters) set(i);
    update({ genre: genres[i]?.place ?? -1 });
  }
  choice(moodRows, (i) => update({ mood: moods[i]?.place ?? -1 }));
  const search = h("input", { type: "search", placeholder: "Find an artist, title or folder", "aria-label": "Search" });
  search.oninput = () => update({ words: plain(search.value).split(" ").filter(Boolean) });
  update({});

  return [
    card(
      "Map",
      "Tracks that sound alike lie together. Click one to play it, drag to move, and hold Ctrl and scroll to zoom.",
      h("div.controls", search, status),
      map.element,
      h("div.controls", chips),
    ),
    pair(
      card(
        "Genres",
        "The genre that Earmark is sure of. Click one to pick out its tracks.",
        h("div.shares", genreRows),
      ),
      card("Moods", "A track may have several moods, or none.", h("div.shares", moodRows)),
    ),
    card("Tracks", "Those that are picked out on the map.", list),
  ];
}

/** @param {number[]} set */
const duplicateSet = (set) =>
  h(
    "div.set",
    paged(set, (i) => trackRow(tracks[i], h("span.faint", clock(tracks[i].seconds))), 6),
  );

/** @param {{track: Item, guess: string}} doubt */
const disagreement = ({ track, guess }) =>
  trackRow(track, h("span.faint", "tagged "), h("bdi", track.tag), h("span.faint", ", sounds like "), h("bdi", guess));
const doubts = data.disagreements.map((i, place) => ({ track: tracks[i], guess: data.suggestions[place] }));

/** @param {Saved.Overview["failures"][0]} file */
const failure = (file) => trackLine({ name: nameOf(file), detail: shownPath(file) }, h("span.faint", file.message));

/** @type {(count: number, noun: string, rest?: string) => [string, string]} */
const amount = (count, noun, rest = "") => [number(count), plural(count, noun) + rest];
const hours = tracks.reduce((sum, track) => sum + track.seconds, 0) / 3600;
const sureCount = tracks.filter((track) => track.genre !== unsure).length;
showPage(
  "Your library, by ear",
  [
    data.missing > 0 &&
      `Left out: ${counted(data.missing, "track")} whose file has gone or is on a drive that is not plugged in.`,
  ],
  tiles(
    amount(tracks.length, "track"),
    hours < 2 ? amount(Math.round(60 * hours), "minute") : amount(Math.round(hours), "hour"),
    [percent(tracks.length > 0 ? sureCount / tracks.length : null), "have a sure genre"],
    amount(data.disagreements.length, "tag", " to check"),
    amount(data.duplicates.length, "set", " of duplicates"),
    amount(data.failures.length, "unusable file"),
  ),
  tracks.length > 0 && browser(),
  card(
    "Tags to check",
    "Their albums sound unlike the rest of your music with that tag. The tag may still be right, so listen.",
    paged(doubts, disagreement),
  ),
  pair(
    card(
      "Duplicates",
      "The same recording by sound, whatever its name, format or level. Listen before you delete one.",
      paged(data.duplicates, duplicateSet, 4),
    ),
    card("Unusable files", "These could not be read, or hold too little to hear.", paged(data.failures, failure)),
  ),
);
