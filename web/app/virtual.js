// A list or a grid of any length. Only what is in sight is fetched and drawn.

import { h } from "../shared/dom.js";
import { clamp } from "../shared/format.js";
import { oneAtATime } from "./parts.js";

const pageSize = 100;
const spareRows = 3; // drawn above and below what is in sight

/**
 * @template Item
 * @param {object} options
 * @param {HTMLElement} options.scroller which the sheet will be put in
 * @param {(offset: number, limit: number) => Promise<{total: number, items: Item[]}>} options.load
 * @param {(item: Item, place: number) => HTMLElement} options.draw
 * @param {(width: number) => {columns: number, height: number}} options.layout in CSS pixels
 * @param {(total: number) => void} options.onTotal
 * @param {(error: unknown) => void} options.onFailure
 */
export function virtualList({ scroller, load, draw, layout, onTotal, onFailure }) {
  const sheet = h("div.sheet", { role: "rowgroup" });
  /** @type {Map<number, Item[]>} */
  const pages = new Map();
  /** @type {Map<number, {element: HTMLElement, text: string}>} */
  const drawn = new Map();
  let total = 0;
  let stale = true;
  let shape = layout(0);

  /** @type {(place: number) => Item | undefined} */
  const at = (place) => pages.get(Math.floor(place / pageSize))?.[place % pageSize];

  function inSight() {
    const top = Math.max(0, Math.floor(scroller.scrollTop / shape.height) - spareRows);
    const bottom = Math.ceil((scroller.scrollTop + scroller.clientHeight) / shape.height) + spareRows;
    return { first: top * shape.columns, end: bottom * shape.columns };
  }

  function pagesInSight() {
    const { first, end } = inSight();
    const numbers = [Math.floor(first / pageSize)];
    for (let page = numbers[0] + 1; page * pageSize < end; page++) numbers.push(page);
    return numbers;
  }

  /** An element is kept while its item stays the same, so that nothing flickers as the library grows. */
  function paint() {
    const { first, end } = inSight();
    const { columns, height } = shape;
    sheet.style.height = `${Math.ceil(total / columns) * height}px`;
    for (const [place, { element, text }] of drawn) {
      if (place >= first && place < Math.min(end, total) && text === JSON.stringify(at(place))) continue;
      element.remove();
      drawn.delete(place);
    }
    /** @type {HTMLElement | null} */
    let previous = null;
    for (let place = first; place < Math.min(end, total); place++) {
      const item = at(place);
      if (!item) continue;
      let element = drawn.get(place)?.element;
      if (!element) {
        element = draw(item, place);
        drawn.set(place, { element, text: JSON.stringify(item) });
        if (previous) previous.after(element);
        else sheet.prepend(element);
      }
      element.style.top = `${Math.floor(place / columns) * height}px`;
      element.style.left = `${(100 * (place % columns)) / columns}%`;
      element.style.width = `${100 / columns}%`;
      element.style.height = `${height}px`;
      previous = element;
    }
  }

  const fetchMissing = oneAtATime(async () => {
    const replacing = stale;
    stale = false;
    const numbers = pagesInSight().filter((page) => replacing || !pages.has(page));
    if (numbers.length === 0) return;
    try {
      const results = await Promise.all(numbers.map((page) => load(page * pageSize, pageSize)));
      if (replacing) pages.clear();
      results.forEach(({ items }, i) => pages.set(numbers[i], items));
      total = results[0].total;
      paint();
      onTotal(total);
    } catch (error) {
      stale = true;
      onFailure(error);
    }
  });

  function update() {
    paint();
    fetchMissing();
  }

  scroller.addEventListener("scroll", update, { passive: true });
  new ResizeObserver(() => {
    if (scroller.clientWidth === 0) return;
    shape = layout(sheet.clientWidth);
    update();
  }).observe(scroller);

  return {
    sheet,
    at,
    drawn,
    /** What is shown stays until its replacement has come. */
    reload() {
      stale = true;
      return fetchMissing();
    },
    /** @type {(from: number, to: number) => Promise<Item[]>} */
    async between(from, to) {
      const items = [];
      for (let place = from; place <= to; place++) {
        const page = Math.floor(place / pageSize);
        if (!pages.has(page)) pages.set(page, (await load(page * pageSize, pageSize)).items);
        items.push(at(place));
      }
      return items.flatMap((item) => (item ? [item] : []));
    },
    /**
     * Where a key leads from a place, or null if it is not one that moves. That place is brought into sight.
     * @type {(place: number, key: string) => number | null}
     */
    move(place, key) {
      const { columns, height } = shape;
      const room = scroller.clientHeight - sheet.offsetTop;
      const screenful = columns * Math.max(1, Math.floor(room / height));
      /** @type {Record<string, number>} */
      const steps = {
        ArrowLeft: -1,
        ArrowRight: 1,
        ArrowUp: -columns,
        ArrowDown: columns,
        PageUp: -screenful,
        PageDown: screenful,
        Home: -total,
        End: total,
      };
      if (!(key in steps)) return null;
      const target = clamp(place + steps[key], 0, total - 1);
      const top = Math.floor(target / columns) * height;
      scroller.scrollTop = clamp(scroller.scrollTop, top + height - room, top);
      paint();
      return target;
    },
  };
}
