// The playlist that is being made. It stays while the person visits other screens.

import { number } from "../shared/format.js";
import { idsOf, post, Refusal } from "./api.js";
import { isFiltered } from "./filters.js";

const mostTracks = 1000; // in a playlist that is edited by hand
export const defaultCount = 25;

export const recipe = {
  /** @type {Api.Track[]} */
  seeds: [],
  /** @type {Api.Filter} */
  filter: {},
  /** @type {{name: string, ids: number[]} | null} */
  crate: null,
  count: defaultCount,
  mix: false,
  arc: "",
};

export const set = {
  name: "My playlist",
  /** @type {Api.SetTrack[]} */
  tracks: [],
  /** @type {string[]} */
  notes: [],
};

export const setIds = () => set.tracks.map(({ id }) => id);

let shuffle = 0;

/** Each call with the same recipe may choose other tracks. */
export async function makeSet() {
  const { seeds, filter, crate, count, mix } = recipe;
  const shape = { mix, arc: recipe.arc || undefined, seed: shuffle++ };
  if (crate && !mix && !shape.arc) {
    Object.assign(set, await post("playlist/steps", { ids: crate.ids }));
    return;
  }
  const like = seeds.length > 0 ? seeds.map(({ id }) => id) : undefined;
  const source = crate ? { ids: crate.ids } : { like, filter: isFiltered(filter) ? filter : undefined, count };
  Object.assign(set, await post("playlist", { ...source, ...shape }));
}

/**
 * Takes a new order at once, and then learns which of its steps are rough.
 * @param {Api.SetTrack[]} tracks
 */
export async function arrange(tracks) {
  set.tracks = tracks;
  set.notes = [];
  if (recipe.crate) recipe.crate.ids = setIds();
  if (tracks.length === 0) return;
  const checked = await post("playlist/steps", { ids: setIds() });
  if (set.tracks === tracks) Object.assign(set, checked);
}

/** @param {Partial<typeof recipe>} source */
async function startFrom(source) {
  Object.assign(recipe, { seeds: [], filter: {}, crate: null, ...source });
  await makeSet();
  location.hash = "#/playlist";
}

/** @param {Api.Track} track */
export const playlistLike = (track) => startFrom({ seeds: [track] });

/**
 * A selection is taken whole, and a filter is chosen from.
 * @param {Scope} scope
 */
export async function playlistOf(scope) {
  if ("filter" in scope.selection) return startFrom({ filter: scope.selection.filter });
  const ids = await idsOf(scope);
  if (ids.length > mostTracks) {
    throw new Refusal(
      `A playlist here holds up to ${number(mostTracks)} tracks, and these are ${number(ids.length)}. Select fewer, or use the filters.`,
    );
  }
  return startFrom({ crate: { name: scope.name, ids }, mix: false, arc: "" });
}

/** @param {string} format the extension */
export async function downloadSet(format) {
  const { name, text, bytes, notes } = await post("playlist/file", { ids: setIds(), format, name: set.name });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([bytes ? new Uint8Array(bytes) : text], { type: "application/octet-stream" }),
  );
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
  return [`Saved ${name} with your downloads.`, ...notes].join(" ");
}
