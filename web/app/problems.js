// What needs a look: tags that seem wrong, duplicates, and files that could not be read.

import { fill, h } from "../shared/dom.js";
import { chance, clock, counted, number, sentence } from "../shared/format.js";
import { card, paged, trackLine } from "../shared/widgets.js";
import { get } from "./api.js";
import { correct } from "./correct.js";
import { cover } from "./cover.js";
import { albumLink, named } from "./facts.js";
import { icon } from "./icons.js";
import { button, iconButton, loaded, screenHead } from "./parts.js";
import { playAll } from "./player.js";

import { toast } from "./toast.js";
import { shortRow } from "./tracks.js";

const batch = 50; // sets or files that are fetched at a time

/** @typedef {{offset: number, limit: number}} Batch */

/** @param {string} words */
const allWell = (words) => h("p.all-well", icon("check"), words);

/** @param {string} path */
const copyButton = (path) =>
  iconButton("copy", `Copy the path ${path}`, async () => {
    await navigator.clipboard.writeText(path);
    toast("Copied its path.");
  });

/** @param {Api.Doubt} doubt */
function doubtRow({ album, tag, suggested, confidence, ids }) {
  const art = h(
    "button.thumbnail",
    { "aria-label": `Play ${album.title}`, onclick: () => playAll(ids) },
    cover(album.id),
    icon("play"),
  );
  const title = h("a", { href: albumLink(album.id) }, h("bdi", album.title));
  const verdict = h(
    "span.verdict",
    h("span.faint", "Tagged "),
    h("bdi", tag),
    h("span.faint", ", sounds like "),
    named(suggested),
    h("span.faint", ` · ${chance(confidence)} that the tag is wrong`),
  );
  const actions = h(
    "div.tools",
    button(`It is ${suggested}`, () => correct({ ids }, { genre: suggested })),
    button(`Keep ${tag}`, () => correct({ ids }, { genre: tag })),
  );
  return h(
    "div.doubt",
    art,
    h("div.lines", title, h("bdi.faint", album.artist || counted(ids.length, "track"))),
    verdict,
    actions,
  );
}

/** @param {Api.Gets["duplicates"]["sets"][0]} copies */
function duplicateSet(copies) {
  const sorted = [...copies].sort((a, b) => b.bytes - a.bytes);
  /** @param {typeof copies[0]} copy */
  function row(copy) {
    const keep = copy === sorted[0] && copy.bytes > sorted[1].bytes && h("span.keep", "Largest");
    const size = h("span.faint", `${clock(copy.seconds)} · ${(copy.bytes / 1e6).toFixed(1)} MB`);
    return shortRow(copy, [keep, size, copyButton(copy.path)], copy.path);
  }
  return h("div.set", paged(sorted, row));
}

/** @param {Api.Gets["unreadable"]["tracks"][0]} file */
const unreadableRow = ({ title, path, message, advice }) =>
  h(
    "div.unreadable",
    trackLine({ name: title, detail: path }, copyButton(path)),
    h("p", message && h("bdi.trouble", sentence(message)), " ", h("span.faint", advice)),
  );

/**
 * A list of which a batch is shown at a time.
 * @template {{total: number}} Data
 * @param {(page: Batch) => Promise<Data>} load
 * @param {(data: Data) => Child} draw
 * @param {AbortSignal} signal
 */
function batches(load, draw, signal) {
  let offset = 0;
  /** @type {(text: string, to: number) => HTMLElement} */
  function turn(text, to) {
    return button(text, () => {
      offset = to;
      return list.reload();
    });
  }
  /** @param {Data} data */
  function drawBatch(data) {
    const end = Math.min(offset + batch, data.total);
    const place = h("span.faint", `${number(offset + 1)}–${number(end)} of ${number(data.total)}`);
    const turns = h(
      "div.controls",
      offset > 0 && turn("Previous", offset - batch),
      end < data.total && turn("Next", end),
      place,
    );
    return [draw(data), (data.total > batch || offset > 0) && turns];
  }
  const list = loaded(() => load({ offset, limit: batch }), drawBatch, signal);
  return list;
}

/** @param {Visit} visit */
export function problemsScreen({ signal }) {
  const counts = [h("span.count"), h("span.count"), h("span.count")];
  /** @type {(place: number, count: number) => unknown} */
  const setCount = (place, count) => fill(counts[place], count > 0 && number(count));

  const doubts = loaded(
    () => get("doubts"),
    ({ albums }) => {
      setCount(0, albums.length);
      return albums.length > 0 ? paged(albums, doubtRow) : allWell("No album sounds at odds with its tag.");
    },
    signal,
  );
  const duplicates = batches(
    (/** @type {Batch} */ page) => get("duplicates", page),
    ({ total, sets }) => {
      setCount(1, total);

      return total > 0 ? sets.map(duplicateSet) : allWell("No recording is there twice.");
    },
    signal,
  );
  const unreadable = batches(
    (/** @type {Batch} */ page) => get("unreadable", page),
    ({ total, tracks }) => {
      setCount(2, total);
      return total > 0 ? tracks.map(unreadableRow) : allWell("Every file could be read.");
    },
    signal,
  );

  const cards = [
    card(
      "Tags that look wrong",
      "Listen, and say which is right. Write tags then puts it into the files.",
      doubts.element,
    ),
    card(
      "Duplicates",
      "The same recording, by sound. Earmark deletes nothing: listen, keep the best copy, and remove the others yourself.",
      duplicates.element,
    ),
    card("Files that could not be read", "", unreadable.element),
  ];
  cards.forEach((section, i) => section.querySelector("h2")?.append(counts[i]));
  return h("div.screen", screenHead("Tidy up", "What needs a look, and what to do about it."), cards);
}
