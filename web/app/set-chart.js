// Tempo, key and energy along a playlist.

import { keyColour } from "../shared/colours.js";
import { h, svg } from "../shared/dom.js";
import { markWhilePlaying } from "./player-bar.js";

const leastTempoSpan = 20; // BPM, so that a steady set is drawn as steady

/**
 * A line through the tracks that have a value, with the area below it.
 * @type {(values: (number | null)[], least: number, most: number) => SVGElement}
 */
function curve(values, least, most) {
  const points = values.flatMap((value, i) =>
    value == null ? [] : [[i + 0.5, 92 - (84 * (value - least)) / (most - least)]],
  );
  const line = points.join(" ");
  const area = points.length > 0 && `${points[0][0]},100 ${line} ${points[points.length - 1][0]},100`;
  const dots = points.map(([x, y]) => `M${x} ${y}h0`).join("");
  return svg(
    "svg",
    { viewBox: `0 0 ${values.length} 100`, preserveAspectRatio: "none" },
    area && svg("polygon", { points: area }),
    svg("polyline", { points: line }),
    values.length <= 100 && dots && svg("path", { d: dots }),
  );
}

/**
 * In a mix, a track in half or double time counts at the pace of the one before it.
 * @param {Api.SetTrack[]} tracks
 */
function pacesOf(tracks) {
  let last = 0;
  const paces = tracks.map(({ bpm, rough }) => {
    if (bpm == null) return null;
    last = last > 0 && !rough ? bpm * 2 ** Math.round(Math.log2(last / bpm)) : bpm;
    return last;
  });
  // The whole line moves to the octave in which most of the tracks are.
  const ratios = tracks.flatMap(({ bpm }, i) => (bpm == null ? [] : bpm / Number(paces[i]))).sort((a, b) => a - b);
  return paces.map((pace) => pace && pace * ratios[Math.floor(ratios.length / 2)]);
}

/** @type {(tracks: Api.SetTrack[], mixed: boolean, onPlay: (place: number) => unknown) => HTMLElement} */
export function setChart(tracks, mixed, onPlay) {
  const paces = mixed ? pacesOf(tracks) : tracks.map(({ bpm }) => bpm);
  const tempi = paces.flatMap((pace) => pace ?? []);
  const slowest = Math.min(...tempi);
  const fastest = Math.max(...tempi);
  const margin = Math.max(0, leastTempoSpan - (fastest - slowest)) / 2;
  const tempoWords = tempi.length > 0 ? `${slowest.toFixed(0)}–${fastest.toFixed(0)}` : "none";
  const keys = tracks.map(({ camelot }) => h("span", { style: { "--colour": keyColour(camelot) } }, h("b", camelot)));
  const columns = tracks.map((track, place) => {
    const title = [track.name, track.bpm && `${track.bpm.toFixed(0)} BPM`, track.key].filter(Boolean).join(" · ");
    return markWhilePlaying(h(track.rough ? "span.rough" : "span", { title, onclick: () => onPlay(place) }), track.id);
  });
  return h(
    "div.set-chart",
    { role: "img", "aria-label": `Tempo (${tempoWords} BPM), key and energy along the playlist` },
    h("span.lane-name", "Tempo", h("span.faint", tempoWords)),
    h("div.lane.tempi", curve(paces, slowest - margin, fastest + margin)),
    h("span.lane-name", "Key"),
    h("div.lane.keys", keys),
    h("span.lane-name", "Energy"),
    h(
      "div.lane.energies",
      curve(
        tracks.map(({ energy }) => energy),
        0,
        1,
      ),
    ),
    h("div.columns", columns),
  );
}
