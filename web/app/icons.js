// Line drawings on a grid of 24 by 24.

import { svg } from "../shared/dom.js";

const paths = {
  albums: "M4 4h7v7H4zM14 4h7v7h-7zM4 14h7v7H4zM14 14h7v7h-7z",
  alert: "M12 4 3 20h18zM12 10v4M12 17v.1",
  back: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  check: "m5 13 4 4L19 7",
  close: "m6 6 12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  edit: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
  faders: "M6 4v16M12 4v16M18 4v16M4 15h4M10 8h4M16 13h4",
  file: "M6 3h8l4 4v14H6zM14 3v4h4M9 14v2M12 11v7M15 13v3",
  filter: "M4 7h16M7 12h10M10 17h4",
  grip: "M5 9h14M5 15h14",
  keyboard: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  lasso: "M7 15c-2.5-1-4-3-4-5 0-3.5 4-6 9-6s9 2.5 9 6-4 6-9 6c-3 0-6-2-6 .5S9 19 7 21",
  library: "M5 4v16M10 4v16M14 5l5 15",
  list: "M4 6h16M4 12h16M4 18h16",
  map: "M5 6a2 2 0 1 0 .1 0M17 4a2 2 0 1 0 .1 0M11 11a2 2 0 1 0 .1 0M19 15a2 2 0 1 0 .1 0M6 17a2 2 0 1 0 .1 0",
  next: "M6 6v12l9-6zM18 6v12",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  play: "M8 5v14l11-7z",
  playlist: "M4 6h12M4 11h9M4 16h5M18 18V9l3 1M18 18a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0",
  previous: "M18 6v12l-9-6zM6 6v12",
  refresh: "M20 12a8 8 0 1 1-3-6.2L20 9M20 4v5h-5",
  review: "M4 18v-6a8 8 0 0 1 16 0v6M4 14h4v6H6a2 2 0 0 1-2-2M20 14h-4v6h2a2 2 0 0 0 2-2",
  search: "M11 4a7 7 0 1 0 .1 0M16 16l5 5",
  spark: "m12 3 2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z",
  tag: "M4 4h8l9 9-8 8-9-9zM8.5 8.5h.1",
  volume: "M4 9v6h4l5 4V5L8 9zM17 8a6 6 0 0 1 0 8",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: paths[name] }));
