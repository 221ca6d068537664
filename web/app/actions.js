// What can be done with any selection.

import { idsOf } from "./api.js";
import { openCorrection } from "./correct.js";
import { button } from "./parts.js";
import { playAll } from "./player.js";
import { playlistOf } from "./set.js";

/** @param {Scope} scope */
export const playScope = async (scope) => playAll(await idsOf(scope));

/** @param {() => Scope} scope */
export const actionsFor = (scope) => [
  button("Play", () => playScope(scope()), { symbol: "play", primary: true }),
  button("Correct", () => openCorrection(scope()), { symbol: "edit" }),
  button("Make a playlist", () => playlistOf(scope()), { symbol: "playlist" }),
];
