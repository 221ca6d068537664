// One album.

import { fill, h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { actionsFor } from "./actions.js";
import { albumScope } from "./albums.js";
import { get } from "./api.js";
import { openCorrection } from "./correct.js";
import { cover } from "./cover.js";
import { lengthOf, named } from "./facts.js";
import { bindKeys } from "./keys.js";
import { scopeOf, summaryOf } from "./library.js";
import { loaded, notice } from "./parts.js";
import { tracksView } from "./tracks.js";

/** @param {Visit} visit */
export function albumScreen({ id, signal }) {
  const filter = { album: String(id) };
  let title = "the album";
  const summary = h("div.summary", { role: "status" });
  const scope = () => scopeOf(view, albumScope({ id, title }));
  const bar = h("div.action-bar", summary, h("div.tools", actionsFor(scope)));
  const view = tracksView({
    filter,
    order: {},
    signal,
    whenEmpty: () => notice("albums", "No such album", "Its files have left the library."),
    onUpdate() {
      fill(summary, summaryOf(view));
      bar.hidden = view.total() <= 0;
    },
  });

  /** @param {Api.Gets["albums"]} found */
  function hero({ albums: [album] }) {
    if (!album) return h("h1", "Album");
    title = album.title;
    const facts = h(
      "p.facts",
      album.genre && named(album.genre),
      h("span.faint", `${counted(album.tracks, "track")} · ${lengthOf(album.seconds)}`),
    );
    const words = h(
      "div",
      h("span.kicker", "Album"),
      h("h1", h("bdi", album.title)),
      h("p.byline", h("bdi", album.artist)),
      facts,
    );
    return h("header.hero", cover(album.id, album.id), words);
  }

  bindKeys({ c: () => openCorrection(scope()) }, signal);
  return h(
    "div.screen.full",
    loaded(() => get("albums", filter), hero, signal).element,
    bar,
    h("div.holder", view.element),
  );
}
