// A plot of up to some 100,000 points on a canvas.

import { grey } from "./colours.js";
import { fill, h } from "./dom.js";
import { clamp } from "./format.js";

const mostDiscs = 6000; // more are drawn pixel by pixel, which is far quicker
const pointerReach = 14; // in CSS pixels
const leastDrag = 4; // in CSS pixels; a shorter move is a click

/**
 * @typedef {object} Points
 * @property {number} count
 * @property {string} about what a screen reader says
 * @property {(i: number) => string | null} colour "#rrggbb", or null for one that is dimmed and cannot be picked
 * @property {(i: number) => Child | Promise<Child>} describe
 * @property {(i: number) => void} pick
 * @property {() => void} [onLassoStart]
 * @property {(inside: number[]) => void} [lasso] gets the points that a drag with Shift went round
 *
 * @typedef {object} Projection
 * @property {(i: number, width: number, height: number) => number[]} place x and y in CSS pixels, and perhaps a scale
 * @property {(dx: number, dy: number) => void} drag gets shares of the canvas's size
 * @property {Child} controls
 */

/**
 * By the even-odd rule.
 * @param {[number, number][]} outline
 * @param {number} x
 * @param {number} y
 */
export function encloses(outline, x, y) {
  let inside = false;
  let previous = outline[outline.length - 1];
  for (const corner of outline) {
    const crosses = corner[1] > y !== previous[1] > y;
    if (crosses && x < corner[0] + ((y - corner[1]) * (previous[0] - corner[0])) / (previous[1] - corner[1])) {
      inside = !inside;
    }
    previous = corner;
  }
  return inside;
}

/** @param {Points & Projection} options */
export function scatter({ count, about, place, colour, describe, pick, drag, onLassoStart, lasso, controls }) {
  const canvas = h("canvas", { role: "img", "aria-label": about });
  const tip = h("div.tip", { hidden: true });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const xs = new Float32Array(count);
  const ys = new Float32Array(count);
  const sizes = new Float32Array(count);
  /** @type {number[]} */
  let lit = [];
  /** @type {[number, number][] | null} */
  let outline = null;
  /** @type {{x: number, y: number, moved: boolean} | null} */
  let pressed = null;
  let picked = -1;
  let hovered = -1;
  let waiting = false;

  /** @type {(points: number[], paint: Points["colour"], radius: number) => void} */
  function drawDiscs(points, paint, radius) {
    for (const i of points) {
      context.fillStyle = paint(i) ?? grey;
      context.beginPath();
      context.arc(xs[i], ys[i], radius * sizes[i], 0, 2 * Math.PI);
      context.fill();
    }
  }

  /** @type {(image: ImageData, points: number[], paint: Points["colour"], alpha: string) => void} */
  function drawPixels(image, points, paint, alpha) {
    const pixels = new Uint32Array(image.data.buffer);
    const ratio = devicePixelRatio;
    const side = Math.round(2 * ratio);
    const values = new Map();
    for (const i of points) {
      const hex = paint(i) ?? grey;
      const x = Math.round(xs[i] * ratio);
      const y = Math.round(ys[i] * ratio);
      if (!values.has(hex)) values.set(hex, parseInt(alpha + hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16));
      const value = values.get(hex);
      for (let row = y; row < y + side; row++) {
        for (let column = x; column < Math.min(x + side, image.width); column++) {
          pixels[row * image.width + column] = value;
        }
      }
    }
  }

  /** @param {number} radius */
  function drawMarks(radius) {
    context.strokeStyle = getComputedStyle(canvas).color;
    context.lineWidth = 2;
    if (picked >= 0) {
      context.beginPath();
      context.arc(xs[picked], ys[picked], radius + 4, 0, 2 * Math.PI);
      context.stroke();
    }
    if (!outline) return;
    context.beginPath();
    for (const [x, y] of outline) context.lineTo(x, y);
    context.closePath();
    context.setLineDash([5, 4]);
    context.stroke();
    context.fillStyle = grey + "30";
    context.fill("evenodd");
  }

  function draw() {
    waiting = false;
    const width = canvas.clientWidth;
    const height = canvas.clientHeight;
    if (width === 0 || height === 0) return;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    /** @type {number[]} */
    const dimmed = [];
    lit = [];
    for (let i = 0; i < count; i++) {
      const [x, y, size = 1] = place(i, width, height);
      xs[i] = x;
      ys[i] = y;
      sizes[i] = size;
      if (x >= 0 && y >= 0 && x < width && y < height) (colour(i) ? lit : dimmed).push(i);
    }
    const shown = lit.length + dimmed.length;
    const radius = clamp(110 / Math.sqrt(shown), 2, 6);
    if (shown > mostDiscs) {
      const image = context.createImageData(canvas.width, canvas.height);
      drawPixels(image, dimmed, () => grey, "30");
      if (lit.length > mostDiscs) drawPixels(image, lit, colour, "e0");
      context.putImageData(image, 0, 0);
    } else {
      drawDiscs(dimmed, () => grey + "30", radius);
    }
    context.globalAlpha = 0.88;
    if (lit.length <= mostDiscs) {
      lit.sort((a, b) => sizes[a] - sizes[b]);
      drawDiscs(lit, colour, radius);
    }
    drawMarks(radius);
  }

  function redraw() {
    if (!waiting) requestAnimationFrame(draw);
    waiting = true;
  }

  /** @param {PointerEvent} event */
  function pointAt({ offsetX, offsetY }) {
    let nearest = -1;
    let least = pointerReach ** 2;
    for (const i of lit) {
      const square = (xs[i] - offsetX) ** 2 + (ys[i] - offsetY) ** 2;
      if (square < least) {
        nearest = i;
        least = square;
      }
    }
    return nearest;
  }

  /** @param {number} i */
  async function hover(i) {
    if (i === hovered) return;
    hovered = i;
    tip.hidden = true;
    canvas.style.cursor = i < 0 ? "" : "pointer";
    if (i < 0) return;
    const description = await describe(i);
    if (i !== hovered) return;
    const width = canvas.clientWidth;
    const onLeft = xs[i] < width / 2;
    fill(tip, description);
    tip.style.top = `${Math.min(ys[i] + 10, canvas.clientHeight - 80)}px`;
    tip.style.left = onLeft ? `${xs[i] + 10}px` : "";
    tip.style.right = onLeft ? "" : `${width - xs[i] + 10}px`;
    tip.hidden = false;
  }

  canvas.onpointerdown = (event) => {
    pressed = { x: event.clientX, y: event.clientY, moved: false };
    if (lasso && (event.shiftKey || canvas.classList.contains("lasso"))) outline = [[event.offsetX, event.offsetY]];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    hover(pressed ? -1 : pointAt(event));
    if (!pressed) return;
    const dx = event.clientX - pressed.x;
    const dy = event.clientY - pressed.y;
    if (Math.hypot(dx, dy) < leastDrag && (outline || !pressed.moved)) return;
    if (outline && !pressed.moved) onLassoStart?.();
    pressed = { x: event.clientX, y: event.clientY, moved: true };
    if (outline) outline.push([event.offsetX, event.offsetY]);
    else drag(dx / canvas.clientWidth, dy / canvas.clientHeight);
    redraw();
  };
  canvas.onpointerup = (event) => {
    const drawn = outline;
    if (pressed?.moved && drawn) lasso?.(lit.filter((i) => encloses(drawn, xs[i], ys[i])));
    if (pressed && !pressed.moved && pointAt(event) >= 0) {
      picked = pointAt(event);
      pick(picked);
    }
    pressed = null;
    outline = null;
    redraw();
  };
  canvas.onpointercancel = () => {
    pressed = null;
    outline = null;
    redraw();
  };
  canvas.onpointerleave = () => hover(-1);
  new ResizeObserver(() => {
    hover(-1);
    redraw();
  }).observe(canvas);
  return { element: h("div.plot", canvas, h("div.controls", controls), tip), canvas, redraw, inView: () => lit };
}
