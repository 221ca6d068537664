// The keyboard.

import { h } from "../shared/dom.js";
import { dialog } from "./parts.js";

/** @param {KeyboardEvent} event */
function belongsToTarget({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, select, input:not([type=checkbox], [type=range])")) return true;
  if (target.matches("[type=range]") && key.startsWith("Arrow")) return true;
  return key === " " && target.matches("button, input[type=checkbox], summary");
}

/**
 * The key that was pressed, such as "a" or "Ctrl+z". It is empty if a control or the browser should have it.
 * @param {KeyboardEvent} event
 */
export function shortcutOf(event) {
  if (event.defaultPrevented || belongsToTarget(event)) return "";
  if (event.getModifierState("AltGraph")) return event.key;
  if (event.altKey) return "";
  return event.ctrlKey || event.metaKey ? `Ctrl+${event.key}` : event.key;
}

/**
 * A key that is held down counts once. A screen, which gives its signal, is asked before the rest of the app.
 * @param {Record<string, () => unknown>} actions
 * @param {AbortSignal} [signal]
 */
export function bindKeys(actions, signal) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const action = actions[shortcutOf(event)];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  }
  if (signal) document.addEventListener("keydown", onKey, { signal });
  else window.addEventListener("keydown", onKey);
}

const help = {
  Anywhere: [
    ["Space", "Play or pause"],
    [", .", "Ten seconds back or on"],
    ["[ ]", "Previous or next track"],
    ["/", "Search"],
    ["Ctrl+Z", "Undo a correction"],
  ],
  Review: [
    ["1–9", "Give that genre"],
    ["a–z", "Find or make a genre"],
    ["+", "Answer for the whole album"],
    ["-", "Not the first guess"],
    ["0", "It has no genre"],
    ["→", "Skip"],
    ["←", "Take back"],
  ],
  "Albums and tracks": [
    ["↑ ↓", "Move; with Shift, select"],
    ["Enter", "Play"],
    ["o", "Open"],
    ["x", "Select"],
    ["c", "Correct"],
    ["Esc", "Select nothing"],
  ],
  "Mix check": [["x", "Switch between the mix and the reference"]],
  Playlists: [["↑ ↓", "On a track's handle, move it"]],
};

export function showKeys() {
  const groups = Object.entries(help).map(([name, rows]) => {
    const entries = rows.map(([keys, what]) => [
      h(
        "dt",
        keys.split(" ").map((key) => h("kbd", key)),
      ),
      h("dd", what),
    ]);
    return h("div", h("h3", name), h("dl", entries));
  });
  dialog("Keys", h("div.key-help", groups));
}
