// The library: one search, its filters, and three ways to see what they find.

import { fill, h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { choice } from "../shared/widgets.js";
import { actionsFor } from "./actions.js";
import { albumsView } from "./albums.js";
import { queryOf } from "./api.js";
import { openCorrection } from "./correct.js";
import { filterControls, filterIn, isFiltered } from "./filters.js";
import { icon } from "./icons.js";
import { bindKeys } from "./keys.js";
import { mapView } from "./map-view.js";
import { button, menu, notice } from "./parts.js";
import { noMusic } from "./status.js";
import { tracksView } from "./tracks.js";

/** @type {{name: string, title: string, symbol: import("./icons.js").IconName, make: MakeView}[]} */
const views = [
  { name: "albums", title: "Albums", symbol: "albums", make: albumsView },
  { name: "tracks", title: "Tracks", symbol: "list", make: tracksView },
  { name: "map", title: "Map", symbol: "map", make: mapView },
];

/** @type {[sort: string, text: string][]} */
const albumOrders = [
  ["artist", "By artist"],
  ["album", "By title"],
  ["added", "Newest first"],
  ["path", "By folder"],
];

/**
 * What is selected or, if nothing is, all that is shown.
 * @type {(view: View, whole: Scope) => Scope}
 */
export function scopeOf(view, whole) {
  const picked = view.picked();
  if (picked.length === 0) return whole;
  const selection = view.noun === "album" ? { albums: picked } : { ids: picked };
  return { name: counted(picked.length, `selected ${view.noun}`), selection };
}

/** @param {View} view */
export function summaryOf(view) {
  const picked = view.picked().length;
  if (picked === 0) return view.total() > 0 && counted(view.total(), view.noun);
  return [h("b", `${counted(picked, view.noun)} selected`), h("button.link", { onclick: view.clear }, "Deselect")];
}

/** @param {Visit} visit */
export function libraryScreen({ params, signal }) {
  const filter = filterIn(params);
  /** @type {Api.Order} */
  let order = { sort: params.get("sort") ?? undefined, desc: params.get("desc") ?? undefined };
  let kind = views.find(({ name }) => name === params.get("view")) ?? views[0];
  let address = location.hash;
  let viewLife = new AbortController();
  /** @type {View} */
  let view;

  function scope() {
    const name = isFiltered(filter) ? "Every track that matches" : "Every track in the library";
    return scopeOf(view, { name, selection: { filter: { ...filter } }, order });
  }

  function onFilter() {
    if (search.value.trim() !== (filter.q ?? "")) search.value = filter.q ?? "";
    view.clear();
    view.rewind();
  }

  function onUpdate() {
    if (signal.aborted || location.hash !== address) return; // the person is on the way to another screen
    const wanted = `#/library${queryOf({ view: kind.name, ...filter, ...order })}`;
    if (wanted !== address) history.replaceState(null, "", wanted);
    address = location.hash;
    fill(summary, summaryOf(view));
    bar.hidden = view.total() <= 0 && kind.make !== mapView;
    for (const action of actions) action.disabled = view.total() <= 0;
  }

  function whenEmpty() {
    if (!isFiltered(filter)) return noMusic();
    return notice("search", "Nothing matches", "Try fewer words or filters.", button("Show everything", filters.clear));
  }

  function showView() {
    viewLife.abort();
    viewLife = new AbortController();
    sorter.hidden = kind.make !== albumsView;
    if (!sorter.hidden) order.sort = sorter.value;
    view = kind.make({ filter, order, signal: viewLife.signal, whenEmpty, onUpdate });
    fill(holder, view.element);
    onUpdate();
  }

  const filters = filterControls(filter, onFilter, signal);
  const search = h("input", { type: "search", placeholder: "Artist, title, album or folder", "aria-label": "Search" });
  search.value = filter.q ?? "";
  search.oninput = () => filters.set({ q: search.value.trim() });
  const sorter = menu(albumOrders, albumOrders.find(([sort]) => sort === order.sort)?.[0] ?? "artist", (sort) => {
    Object.assign(order, { sort, desc: sort === "added" ? "1" : undefined });
    view.rewind();
  });
  sorter.setAttribute("aria-label", "Order");
  const tabs = views.map(({ title, symbol }) => h("button", icon(symbol), h("span", title)));
  /** @param {number} place */
  function onTab(place) {
    kind = views[place];
    order = {};
    showView();
  }
  choice(tabs, onTab, { first: views.indexOf(kind), required: true });
  const summary = h("div.summary", { role: "status" });
  const actions = actionsFor(scope);
  const bar = h("div.action-bar", summary, sorter, h("div.tools", actions));
  const holder = h("div.holder");
  filters.element.append(filters.hint);

  bindKeys({ c: () => view.picked().length > 0 && openCorrection(scope()) }, signal);
  signal.addEventListener("abort", () => viewLife.abort());
  showView();
  const switcher = h("div.segments", { role: "group", "aria-label": "View" }, tabs);
  const head = h("header.library-head", h("h1", "Library"), h("div.search", icon("search"), search), switcher);
  return h("div.screen.full", head, filters.element, bar, holder);
}
