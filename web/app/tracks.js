// The library as a table, and tracks in short lists.

import { h } from "../shared/dom.js";
import { clock } from "../shared/format.js";
import { trackLine } from "../shared/widgets.js";
import { get } from "./api.js";
import { openCorrection } from "./correct.js";
import { cover } from "./cover.js";
import { albumLink, bylineOf, energyOf, genreOf, keyOf, tempoOf, trackLink } from "./facts.js";
import { grid, pickBox } from "./grid.js";
import { icon } from "./icons.js";
import { equaliser } from "./parts.js";
import { markWhilePlaying } from "./player-bar.js";
import { play, playingId, requeue } from "./player.js";

const rowHeight = 52; // CSS pixels

/** @type {(track: Api.Track) => Scope} */
export const trackScope = ({ id, name }) => ({ name, selection: { ids: [id] } });

/** @type {(track: Api.Track, facts: Child, detail?: string) => HTMLElement} */
export function shortRow(track, facts, detail = bylineOf(track)) {
  const line = trackLine({ name: track.title, detail, link: trackLink(track), onPlay: () => play(track) }, facts);
  return markWhilePlaying(line, track.id);
}

/**
 * A small cover that plays its track.
 * @type {(track: Api.Track, onclick: () => unknown) => HTMLElement}
 */
export const thumbnail = (track, onclick) =>
  h(
    "button.thumbnail",
    { "aria-label": `Play ${track.title}`, onclick },
    cover(track.album_id),
    icon("play"),
    equaliser(),
  );

/** @param {Api.Track} track */
export const titleLines = (track) =>
  h(
    "div.lines",
    h("a", { href: trackLink(track), title: track.title }, h("bdi", track.title)),
    h("bdi.faint", track.artist),
  );

/** @type {{sort: string, title: string, cell: (track: Api.Track) => Child}[]} */
const columns = [
  {
    sort: "album",
    title: "Album",
    cell: ({ album, album_id }) => album && h("a", { href: albumLink(album_id) }, h("bdi", album)),
  },
  { sort: "genre", title: "Genre", cell: genreOf },
  { sort: "style", title: "Style", cell: ({ styles }) => styles.join(", ") },
  { sort: "mood", title: "Mood", cell: ({ moods }) => moods.join(", ") },
  { sort: "bpm", title: "BPM", cell: tempoOf },
  { sort: "key", title: "Key", cell: keyOf },
  { sort: "energy", title: "Energy", cell: energyOf },
  { sort: "seconds", title: "Time", cell: ({ seconds }) => clock(seconds) },
];

/**
 * A click sorts by a column, and another turns the order round.
 * @type {(order: Api.Order, onSort: () => void) => HTMLElement}
 */
function tableHead(order, onSort) {
  const sorts = [{ sort: "title", title: "Title" }, { sort: "artist", title: "Artist" }, ...columns];
  const heads = sorts.map(({ sort, title }) => {
    function onclick() {
      order.desc = order.sort === sort && !order.desc ? "1" : undefined;
      order.sort = sort;
      markSorted();
      onSort();
    }
    return h(`div.column-${sort}`, { role: "columnheader" }, h("button", { onclick }, title));
  });
  function markSorted() {
    const direction = order.desc ? "descending" : "ascending";
    heads.forEach((head, i) => head.setAttribute("aria-sort", sorts[i].sort === order.sort ? direction : "none"));
  }
  markSorted();
  return h("div.line.head", { role: "row", "aria-rowindex": 1 }, heads);
}

/** @type {MakeView} */
export function tracksView({ filter, order, ...host }) {
  /**
   * The sound starts first, and the rest of the list is queued meanwhile.
   * @param {Api.Track} track
   */
  async function playFrom(track) {
    const [, { ids }] = await Promise.all([play(track), get("ids", { ...filter, ...order })]);
    if (playingId() === track.id) requeue(ids);
  }

  /** @param {Api.Track} track */
  function row(track) {
    const start = [pickBox(track.title), thumbnail(track, () => playFrom(track)), titleLines(track)];
    const cells = columns.map(({ sort, cell }) => h(`div.column-${sort}`, { role: "gridcell" }, cell(track)));
    const line = h("div.line", h("div.column-name", { role: "gridcell", "aria-colspan": 2 }, start), cells);
    return markWhilePlaying(line, track.id);
  }

  const head = tableHead(order, () => view.rewind());
  const view = grid({
    ...host,
    name: "Tracks",
    head,
    async load(offset, limit) {
      const { total, tracks } = await get("tracks", { ...filter, ...order, offset, limit });
      return { total, items: tracks };
    },
    draw: row,
    layout: () => ({ columns: 1, height: rowHeight }),
    play: playFrom,
    link: trackLink,
    correct: (track) => openCorrection(trackScope(track)),
  });
  return { ...view, noun: "track" };
}
