// How much of the collection is sure, and how accurate that is.

import { h, svg } from "../shared/dom.js";
import { counted, number, percent } from "../shared/format.js";

export function meter() {
  const circle = { cx: 50, cy: 50, r: 43, pathLength: 1 };
  const arc = svg("circle.arc", circle);
  const share = h("b");
  const ring = h(
    "div.ring",
    svg("svg", { viewBox: "0 0 100 100", "aria-hidden": true }, svg("circle", circle), arc),
    h("div", share, h("span.faint", "sure")),
  );
  const sure = h("span");
  const accuracy = h("span");
  const answers = h("span.faint");
  const element = h(
    "section.card.meter",
    { "aria-label": "Progress" },
    ring,
    h("div.figures", sure, accuracy, answers),
  );

  /** @param {Api.Review["meter"]} figures */
  function update(figures) {
    const part = figures.tracks > 0 ? figures.sure / figures.tracks : 0;
    arc.style.setProperty("--share", String(part));
    share.textContent = percent(Math.floor(100 * part) / 100);
    sure.textContent = `${number(figures.sure)} of ${number(figures.tracks)} in your genres`;
    accuracy.textContent =
      figures.accuracy == null ? "Accuracy not known yet" : `${percent(figures.accuracy)} right on new artists`;
    accuracy.classList.toggle("faint", figures.accuracy == null);
    answers.textContent = `${counted(figures.answers, "answer")} so far`;
  }
  return { element, update };
}
