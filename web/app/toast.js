// One short message at a time, over whatever screen is shown.

import { fill, h } from "../shared/dom.js";
import { icon } from "./icons.js";
import { button, iconButton } from "./parts.js";

const shownFor = 8000; // ms
export const toasts = h("div.toasts", { role: "status" });
let timer = 0;

export function clearToast() {
  clearTimeout(timer);

  fill(toasts);
}

/**
 * A failure stays until it is closed.
 * @param {string} text
 * @param {{failed?: boolean, onUndo?: () => unknown}} options
 */
export function toast(text, { failed = false, onUndo } = {}) {
  clearToast();

  const content = [icon(failed ? "alert" : "check"), h("bdi", text), onUndo && button("Undo", onUndo)];
  fill(toasts, h(failed ? "div.toast.failed" : "div.toast", content, iconButton("close", "Dismiss", clearToast)));
  if (!failed) timer = setTimeout(clearToast, shownFor);
}
