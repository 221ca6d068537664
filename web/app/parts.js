// Buttons, messages and other parts that only the app has.

import { fill, h } from "../shared/dom.js";
import { number, percent } from "../shared/format.js";
import { Refusal } from "./api.js";
import { icon } from "./icons.js";
import { onChange } from "./state.js";

/** @typedef {import("./icons.js").IconName} IconName */

/**
 * While its action runs, a button takes no second click.
 * @param {Child} text
 * @param {() => unknown} action
 * @param {{symbol?: IconName, primary?: boolean}} look
 */
export function button(text, action, { symbol, primary = false } = {}) {
  const element = h("button.button", { type: "button" }, symbol && icon(symbol), h("span", text));
  element.classList.toggle("primary", primary);
  element.onclick = async () => {
    if (element.classList.contains("busy")) return;
    element.classList.add("busy");
    try {
      await action();
    } finally {
      element.classList.remove("busy");
    }
  };
  return element;
}

/** @type {(symbol: IconName, name: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (symbol, name, onclick) =>
  h("button.round", { type: "button", "aria-label": name, title: name, onclick }, icon(symbol));

/** @type {(title: string, about: Child, ...tools: Child[]) => HTMLElement} */
export const screenHead = (title, about, ...tools) =>
  h("header.screen-head", h("div", h("h1", title), about && h("p.faint", about)), h("div.tools", tools));

/**
 * What stands where there is nothing to show.
 * @type {(symbol: IconName, title: string, about: Child, ...actions: Child[]) => HTMLElement}
 */
export const notice = (symbol, title, about, ...actions) =>
  h("div.notice", h("span.emblem", icon(symbol)), h("h2", title), h("p", about), h("div.tools", actions));

/** @param {string} words */
export const waiting = (words) => h("div.notice.waiting", equaliser(), h("p", words));

export const equaliser = () => h("span.equaliser", { "aria-hidden": true }, h("i"), h("i"), h("i"), h("i"));

/** @type {(error: unknown, retry: () => unknown) => HTMLElement} */
export function failure(error, retry) {
  if (!(error instanceof Refusal)) throw error;
  const element = notice("alert", "That did not work", error.message, button("Try again", retry));
  element.classList.add("failure");
  element.setAttribute("role", "alert");
  return element;
}

/** @param {Pick<Api.Job, "task" | "done" | "total">} job */
export function progress({ task, done, total }) {
  const known = total > 0;
  const share = Math.min(done / total, 1);
  const bar = h(
    known ? "div.bar" : "div.bar.unknown",
    { role: "progressbar", "aria-label": task || "Working", "aria-valuenow": known ? Math.round(100 * share) : null },
    h("i", { style: { width: known ? percent(share, 1) : "" } }),
  );
  const figures = known ? `${number(done)} of ${number(total)}` : done > 0 && number(done);
  return h("div.progress", h("b", task || "Working"), h("span.faint", figures), bar);
}

/** @type {(name: string, control: HTMLElement) => HTMLElement} */
export const field = (name, control) => h("label.field", h("span.faint", name), control);

/** @type {(text: Child, checked: boolean, onToggle: (checked: boolean) => void) => HTMLElement} */
export function checkbox(text, checked, onToggle) {
  const input = h("input", { type: "checkbox", checked });
  input.onchange = () => onToggle(input.checked);
  return h("label.check", input, text);
}

/**
 * @param {[value: string, text: string][]} options
 * @param {string} value
 * @param {(value: string) => void} onPick
 */
export function menu(options, value, onPick) {
  const select = h(
    "select",
    options.map(([option, text]) => h("option", { value: option }, text)),
  );
  select.value = value;
  select.onchange = () => onPick(select.value);
  return select;
}

/**
 * Runs a task, and once more afterwards if it was asked for again meanwhile. So a slow answer never piles up requests.
 * @param {() => Promise<void>} task
 */
export function oneAtATime(task) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}

/**
 * A place that shows what `load` gives, or why it failed. With a signal, it follows the library until that is aborted.
 * It is drawn again only if the data differ, which keeps the focus where it is.
 * @template Data
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Child} draw
 * @param {AbortSignal} [signal]
 */
export function loaded(load, draw, signal) {
  const element = h("div.loaded", waiting("Loading"));
  let shown = "";
  const reload = oneAtATime(async () => {
    try {
      const data = await load();
      const text = JSON.stringify(data);
      if (text !== shown) fill(element, draw(data));
      shown = text;
    } catch (error) {
      shown = "";
      fill(element, failure(error, reload));
    }
  });
  reload();
  if (signal) onChange(reload, signal);
  return { element, reload };
}

/**
 * Shows a modal dialog, which leaves the page when it closes.
 * @type {(title: string, ...content: Child[]) => HTMLDialogElement}
 */
export function dialog(title, ...content) {
  const close = iconButton("close", "Close", () => element.close());
  const element = h("dialog", { "aria-label": title }, h("h2", title), content, close);
  element.onclose = () => element.remove();
  document.body.append(element);
  element.showModal();
  return element;
}
