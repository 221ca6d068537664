// The app's frame, and the way from an address to a screen.

import { fill, h } from "../shared/dom.js";
import { albumScreen } from "./album.js";
import { Refusal } from "./api.js";
import { takeBack } from "./correct.js";
import { genresScreen } from "./genres.js";
import { icon } from "./icons.js";
import { bindKeys, showKeys } from "./keys.js";
import { libraryScreen } from "./library.js";
import { mixScreen } from "./mix.js";
import { playerBar } from "./player-bar.js";
import { playlistScreen } from "./playlist.js";
import { problemsScreen } from "./problems.js";
import { reviewScreen } from "./review.js";
import { keepPolling, refresh } from "./state.js";
import { banners, statusPanel } from "./status.js";
import { tagsScreen } from "./tags.js";
import { clearToast, toast, toasts } from "./toast.js";
import { trackScreen } from "./track.js";

/** @type {{name: string, title: string, symbol: import("./icons.js").IconName}[]} */
const sections = [
  { name: "library", title: "Library", symbol: "library" },
  { name: "review", title: "Review", symbol: "review" },
  { name: "playlist", title: "Playlist", symbol: "playlist" },
  { name: "mix", title: "Mix check", symbol: "faders" },
  { name: "problems", title: "Tidy up", symbol: "spark" },
  { name: "tags", title: "Write tags", symbol: "tag" },
];

/** The first is shown for any other address. */
const screens = [
  { name: "library", section: "library", draw: libraryScreen },
  { name: "album", section: "library", draw: albumScreen },
  { name: "track", section: "library", draw: trackScreen },
  { name: "review", section: "review", draw: reviewScreen },
  { name: "genres", section: "review", draw: genresScreen },
  { name: "playlist", section: "playlist", draw: playlistScreen },
  { name: "mix", section: "mix", draw: mixScreen },
  { name: "problems", section: "problems", draw: problemsScreen },
  { name: "tags", section: "tags", draw: tagsScreen },
];

const links = sections.map(({ name, title, symbol }) => h("a", { href: `#/${name}` }, icon(symbol), h("span", title)));
const main = h("main", { tabindex: -1 });
let visit = new AbortController();

/** An address is such as #/track/7 or #/library?view=map. */
function showScreen() {
  const [path, ...query] = location.hash.split("?");
  const [, name, id] = path.split("/");
  const screen = screens.find((candidate) => candidate.name === name) ?? screens[0];
  const section = sections.findIndex((candidate) => candidate.name === screen.section);
  visit.abort();
  visit = new AbortController();
  clearToast();
  document.querySelector("dialog")?.close();
  links.forEach((link, i) => link.setAttribute("aria-current", i === section ? "page" : "false"));
  document.title = `${sections[section].title} · Earmark`;
  fill(main, screen.draw({ id: Number(id), params: new URLSearchParams(query.join("?")), signal: visit.signal }));
  main.scrollTop = 0;
  main.focus({ preventScroll: true });
}

function search() {
  if (!main.querySelector("input[type=search]")) {
    history.pushState(null, "", "#/library");
    showScreen();
  }
  /** @type {HTMLElement | null} */ (main.querySelector("input[type=search]"))?.focus();
}

// Whatever the server refuses, and no screen has shown in place, is told here.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, { failed: true });
});
addEventListener("hashchange", showScreen);
bindKeys({ "?": showKeys, "/": search, "Ctrl+z": takeBack });

const brand = h("a.brand", { href: "#/library" }, h("img", { src: "app/icon.svg", alt: "" }), "Earmark");
const side = h("header.side", brand, h("nav", { "aria-label": "Screens" }, links), statusPanel());
fill(document.body, side, h("div.stage", banners(), main, toasts), playerBar());
refresh().then(showScreen).then(keepPolling);
