// The map of tracks by sound, which can be moved and zoomed.

import { h } from "./dom.js";
import { clamp } from "./format.js";
import { scatter } from "./scatter.js";

/** A point at (x, y) is drawn at zoom * x + left, zoom * y + top, in shares of the canvas. */
export const wholeMap = () => ({ zoom: 0.88, left: 0.06, top: 0.08 });

/**
 * @param {Omit<import("./scatter.js").Points, "about" | "count"> & {x: number[], y: number[], controls?: Child}} points
 *   with places from 0 to 1
 */
export function soundMap({ x, y, controls, ...points }, view = wholeMap()) {
  /** @param {number} wanted */
  function zoom(wanted, aboutX = 0.5, aboutY = 0.5) {
    const factor = clamp(wanted, 0.5 / view.zoom, 200 / view.zoom);
    view.zoom *= factor;
    view.left = aboutX + (view.left - aboutX) * factor;
    view.top = aboutY + (view.top - aboutY) * factor;
    plot.redraw();
  }

  /** @type {(dx: number, dy: number) => void} */
  function move(dx, dy) {
    view.left += dx;
    view.top += dy;
    plot.redraw();
  }

  function reset() {
    Object.assign(view, wholeMap());
    plot.redraw();
  }

  /** @type {(text: string, name: string, onclick: () => void) => HTMLElement} */
  const button = (text, name, onclick) => h("button.chip", { onclick, "aria-label": name }, text);
  const plot = scatter({
    ...points,
    count: x.length,
    about: "A map of the tracks by sound. The arrow keys move it, and + and - zoom.",
    place: (i, width, height) => [(view.zoom * x[i] + view.left) * width, (view.zoom * y[i] + view.top) * height],
    drag: move,
    controls: [
      controls,
      button("+", "Zoom in", () => zoom(1.6)),
      button("−", "Zoom out", () => zoom(1 / 1.6)),
      button("All", "All of the map", reset),
    ],
  });

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => move(0.1, 0),
    ArrowRight: () => move(-0.1, 0),
    ArrowUp: () => move(0, 0.1),
    ArrowDown: () => move(0, -0.1),
    "+": () => zoom(1.3),
    "-": () => zoom(1 / 1.3),
  };
  const { canvas } = plot;
  canvas.tabIndex = 0;
  canvas.onkeydown = (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  canvas.onwheel = (event) => {
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && !event.ctrlKey) return; // a pinch counts as Ctrl
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight);
  };
  return plot;
}
