// The examples of an evaluation, as points that turn.

import { h } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { scatter } from "../shared/scatter.js";
import { card, choice } from "../shared/widgets.js";
import { canPlay, nameOf, play } from "./player.js";

/** @param {Saved.View} view */
export function space({ e, colours, named, verdict }) {
  const { points } = e;
  const norms = points.map(({ position }) => Math.hypot(...position)).sort((a, b) => a - b);
  const reach = norms[Math.floor(0.98 * (norms.length - 1))] || 1;
  let turn = 0.5;
  let tilt = 0.35;
  let only = -1;
  let pointedAt = false;
  const spin = h("button.chip", "Turn");
  const setSpin = choice([spin], () => {}, {
    first: matchMedia("(prefers-reduced-motion: reduce)").matches ? -1 : 0,
  });
  const plot = scatter({
    count: points.length,
    about: "The examples in three principal components",
    place(i, width, height) {
      const [a, b, c] = points[i].position.map((value) => value / reach);
      const scale = 0.48 * Math.min(width, 1.1 * height);
      const x = a * Math.cos(turn) + c * Math.sin(turn);
      const z = c * Math.cos(turn) - a * Math.sin(turn);
      const y = b * Math.cos(tilt) - z * Math.sin(tilt);
      const depth = z * Math.cos(tilt) + b * Math.sin(tilt);
      return [width / 2 + scale * x, height / 2 - scale * y, 1 + 0.35 * Math.tanh(depth)];
    },
    colour: (i) => (only < 0 || points[i].truth.includes(only) ? colours[points[i].truth[0]] : null),
    describe: (i) => [h("div", h("b", nameOf(points[i]))), verdict(points[i])],
    pick: (i) => canPlay(points[i]) && play(points[i]),
    drag(dx, dy) {
      setSpin(-1);
      turn += 5 * dx;
      tilt += 4 * dy;
    },
    controls: [spin],
  });
  plot.canvas.addEventListener("pointerenter", () => (pointedAt = true));
  plot.canvas.addEventListener("pointerleave", () => (pointedAt = false));
  const timer = setInterval(() => {
    if (!plot.canvas.isConnected) clearInterval(timer);
    const { top, bottom } = plot.canvas.getBoundingClientRect();
    if (spin.ariaPressed !== "true" || pointedAt || bottom < 0 || top > innerHeight) return;
    turn += 0.008;
    plot.redraw();
  }, 33);

  const present = [...new Set(points.flatMap(({ truth }) => truth))].sort((a, b) => a - b);
  const chips = present.map((i) => h("button.chip", named(i)));
  choice(chips, (i) => {
    only = present[i] ?? -1;
    plot.redraw();
  });
  const which = points.length < e.n ? `${number(points.length)} of the examples` : "The examples";
  const hint = points.some(canPlay) ? " Click a point to play it." : "";
  return card(
    "The space in three dimensions",
    `${which} in their first three principal components. Drag to turn.${hint}`,
    plot.element,
    h("div.controls", chips),
  );
}
