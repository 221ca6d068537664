// What the server is doing, and what has gone wrong with it.

import { fill, h } from "../shared/dom.js";
import { counted, sentence } from "../shared/format.js";
import { post } from "./api.js";
import { icon } from "./icons.js";
import { showKeys } from "./keys.js";
import { button, iconButton, notice, progress, waiting } from "./parts.js";
import { isFilling, onState, refresh, state } from "./state.js";
import { toast } from "./toast.js";

async function rescan() {
  await post("scan");
  toast("Looking for new music.");
  await refresh();
}

/**
 * Fills an element after each poll in which what it depends on has changed.
 * @param {HTMLElement} element
 * @param {() => unknown} dependsOn
 * @param {() => Child} draw
 * @param {AbortSignal} [signal]
 */
export function following(element, dependsOn, draw, signal) {
  let shown = "";
  function update() {
    const text = JSON.stringify(dependsOn());
    if (text !== shown) fill(element, draw());
    shown = text;
  }
  onState(update, signal);
  update();
  return element;
}

function activity() {
  if (!state.online) return h("b", "Stopped");
  if (state.scan.running) return progress(state.scan);
  if (state.loading) return progress({ ...state.scan, task: "Opening", done: 0, total: 0 });
  return h("div.lines", h("b", counted(state.tracks, "track")), h("span.faint", counted(state.albums, "album")));
}

export function statusPanel() {
  const summary = following(h("div.activity"), () => state, activity);
  const tools = [iconButton("refresh", "Look for new music", rescan), iconButton("keyboard", "Keys", showKeys)];
  return h("div.status", summary, h("div.tools", tools));
}

export function banners() {
  /** @type {Set<string>} */
  const dismissed = new Set();
  const stopped = "Earmark has stopped, and your answers are saved. Run “earmark app” again to go on.";
  const messages = () => (state.online ? [state.scan.error ?? [], state.notices].flat() : [stopped]);
  /** @param {string} text */
  function banner(text) {
    const close = iconButton("close", "Dismiss", () => {
      dismissed.add(text);
      element.remove();
    });
    const element = h("div.banner", icon("alert"), h("bdi", sentence(text)), state.online && close);
    return element;
  }
  const draw = () => messages().map((text) => !dismissed.has(text) && banner(text));
  return following(h("div.banners", { role: "alert" }), messages, draw);
}

/** For a screen that needs tracks, while the library has none. */
export function noMusic() {
  if (isFilling()) return waiting("Listening to your music. The first tracks will be here in a moment.");
  const command = h("code", "earmark app ~/Music");
  if (state.folders.length === 0) return notice("library", "No music yet", ["Name your music's folder: ", command]);
  const about = [
    "Nothing in ",
    h("bdi", state.folders.join(", ")),
    " could be heard. Music that you put there will appear by itself.",
  ];
  return notice("library", "No music yet", about, button("Look again", rescan, { symbol: "refresh" }));
}
