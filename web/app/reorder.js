// Moving a row of a list, by dragging its handle or with the arrow keys.

import { clamp } from "../shared/format.js";

const edge = 60; // CSS pixels from the top or bottom, within which a drag scrolls
const scrollStep = 10; // CSS pixels a frame

/**
 * All the rows must be of one height.
 * @param {HTMLElement} handle
 * @param {HTMLElement} row
 * @param {(from: number, to: number) => unknown} onMove
 */
export function makeMovable(handle, row, onMove) {
  const siblings = () => /** @type {HTMLElement[]} */ ([...(row.parentElement?.children ?? [])]);

  handle.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const from = siblings().indexOf(row);
    if (siblings()[from + step]) onMove(from, from + step);
  };

  handle.onpointerdown = (down) => {
    if (down.button !== 0) return;
    const rows = siblings();
    const from = rows.indexOf(row);
    const height = row.offsetHeight;
    const scroller = row.closest("main") ?? document.documentElement;
    const start = down.clientY + scroller.scrollTop;
    let pointerY = down.clientY;
    let to = from;
    let frame = 0;

    function follow() {
      const shift = clamp(pointerY + scroller.scrollTop - start, -from * height, (rows.length - 1 - from) * height);
      to = from + Math.round(shift / height);
      rows.forEach((other, place) => {
        const rowsAway = Number(place >= to && place < from) - Number(place <= to && place > from);
        other.style.translate = `0 ${other === row ? shift : rowsAway * height}px`;
      });
    }

    function scrollAtEdges() {
      const { top, bottom } = scroller.getBoundingClientRect();
      if (pointerY < Math.min(top + edge, down.clientY)) scroller.scrollTop -= scrollStep;
      if (pointerY > Math.max(bottom - edge, down.clientY)) scroller.scrollTop += scrollStep;
      follow();
      if (row.isConnected) frame = requestAnimationFrame(scrollAtEdges);
    }

    /** @param {boolean} dropped */
    function finish(dropped) {
      cancelAnimationFrame(frame);
      handle.onpointermove = null;
      handle.onpointerup = null;
      handle.onpointercancel = null;
      row.classList.remove("dragged");
      for (const other of rows) other.style.translate = "";
      if (dropped && to !== from) onMove(from, to);
    }

    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = ({ clientY }) => {
      pointerY = clientY;
      follow();
    };
    handle.onpointerup = () => finish(true);
    handle.onpointercancel = () => finish(false);
    row.classList.add("dragged");
    scrollAtEdges();
  };
}
