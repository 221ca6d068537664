// The library as covers.

import { h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { playScope } from "./actions.js";
import { get } from "./api.js";
import { openCorrection } from "./correct.js";
import { cover } from "./cover.js";
import { albumLink, named } from "./facts.js";
import { grid, pickBox } from "./grid.js";
import { iconButton } from "./parts.js";

const leastWidth = 168; // CSS pixels
const captionHeight = 66;

/** @type {(album: {id: number, title: string}) => Scope} */
export const albumScope = ({ id, title }) => ({ name: `All of ${title}`, selection: { albums: [id] } });

/** @param {Api.Album} album */
function albumCard(album) {
  const href = albumLink(album.id);
  const art = h(
    "div.art",
    h("a", { href, "aria-label": `Open ${album.title}` }, cover(album.id)),
    pickBox(album.title),
    iconButton("play", `Play ${album.title}`, () => playScope(albumScope(album))),
  );
  const facts = h("span.faint", album.genre ? named(album.genre) : counted(album.tracks, "track"));
  const title = h("a", { href, title: album.title }, h("bdi", album.title));
  const lines = h("div.lines", title, album.artist && h("bdi.faint", album.artist), facts);
  return h("div.album", h("div", { role: "gridcell" }, art, lines));
}

/** @type {MakeView} */
export function albumsView({ filter, order, ...host }) {
  const view = grid({
    ...host,
    name: "Albums",
    async load(offset, limit) {
      const { total, albums } = await get("albums", { ...filter, ...order, offset, limit });
      return { total, items: albums };
    },
    draw: albumCard,
    layout(width) {
      const columns = Math.max(2, Math.floor(width / leastWidth));
      return { columns, height: Math.round(width / columns) + captionHeight };
    },
    play: (album) => playScope(albumScope(album)),
    link: (album) => albumLink(album.id),
    correct: (album) => openCorrection(albumScope(album)),
  });
  return { ...view, noun: "album" };
}
