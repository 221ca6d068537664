// An album's picture, or a pattern of its own where it has none.

import { hashOf } from "../shared/colours.js";
import { h } from "../shared/dom.js";

const patterns = 8; // as in styles/covers.css
const hues = [0, 20, 40, 55, 165, 185, 205, 230, 250, 270, 290, 310, 335]; // with no yellows, which are muddy when dark
const scrollDelay = 100; // ms; a cover that scrolls by sooner is never fetched

/** @type {Map<number, boolean>} */
const hasPicture = new Map();

/**
 * @param {number} albumId
 * @param {number} [trackId] whose own picture is wanted, at once
 */
export function cover(albumId, trackId) {
  const hash = hashOf(String(hashOf(String(albumId)))); // twice, since ids differ in few bits
  const style = { "--hue": String(hues[(hash >>> 4) % hues.length]), "--turn": `${90 * ((hash >>> 20) % 4)}deg` };
  const element = h(`span.cover.pattern-${(hash >>> 12) % patterns}`, { style });
  const id = trackId ?? albumId;
  function fetchPicture() {
    const image = h("img", { src: `api/tracks/${id}/cover`, alt: "", draggable: "false", fetchpriority: "low" });
    image.onload = () => hasPicture.set(id, true);
    image.onerror = () => {
      hasPicture.set(id, false);
      image.remove();
    };
    element.append(image);
  }
  if (hasPicture.get(id) === false) return element;
  if (hasPicture.has(id) || trackId !== undefined) fetchPicture();
  else setTimeout(() => element.isConnected && fetchPicture(), scrollDelay);
  return element;
}

/** @param {Api.Track} track */
export const coverOf = (track) => cover(track.album_id, track.id);
