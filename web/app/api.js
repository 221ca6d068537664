// Calls to the server. Every address is relative, since the secret of the run is in the page's own.

import { sentence } from "../shared/format.js";

/** A failure whose message is meant for the person. */
export class Refusal extends Error {
  /** @param {string} message */
  constructor(message) {
    super(sentence(message));
  }
}

const largestPart = 4 << 20; // bytes, the server's limit for a request
const mostKeptAlive = 60000; // bytes; browsers finish a request up to 64 kB even if the tab closes

/** @type {(path: string, options?: RequestInit) => Promise<any>} */
async function call(path, options = {}) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Refusal("Earmark does not answer. Is it still running?");
  });
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new Refusal(body?.error ?? `The server answered ${response.status}.`);
  return body;
}

/**
 * Leaves out what is empty.
 * @param {Record<string, string | number | undefined>} values
 */
export function queryOf(values) {
  const filled = Object.entries(values).filter(([, value]) => value !== undefined && value !== "");
  const query = new URLSearchParams(filled.map(([name, value]) => [name, String(value)]));
  return filled.length > 0 ? `?${query}` : "";
}

/**
 * @template {keyof Api.Gets} Route
 * @param {Route} route
 * @param {Record<string, string | number | undefined>} values
 * @returns {Promise<Api.Gets[Route]>}
 */
export const get = (route, values = {}) => call(route + queryOf(values));

/**
 * @template {keyof Api.TrackGets} Part
 * @param {number} id
 * @param {Part} part
 * @returns {Promise<Api.TrackGets[Part]>}
 */
export const getTrack = (id, part) => call(`tracks/${id}${part}`);

/**
 * @template {keyof Api.Posts} Route
 * @param {Route} route
 * @returns {Promise<Api.Posts[Route]>}
 */
export function post(route, values = {}) {
  const body = new Blob([JSON.stringify(values)], { type: "application/json" });
  return call(route, { method: "POST", body, keepalive: route.startsWith("correct") && body.size < mostKeptAlive });
}

/**
 * Sends a copy of a file to the server, a part at a time, and gives its number there.
 * @type {(file: File, onProgress: (bytes: number) => void) => Promise<number>}
 */
export async function upload(file, onProgress) {
  const { upload: number } = await post("uploads", { name: file.name, size: file.size });
  for (let sent = 0; sent < file.size; sent += largestPart) {
    onProgress(sent);
    const body = file.slice(sent, sent + largestPart, "application/octet-stream");
    await call(`uploads/${number}/bytes`, { method: "POST", body });
  }
  return number;
}

/** @param {Scope} scope */
export async function idsOf({ selection, order }) {
  if ("ids" in selection) return selection.ids;
  const filters = "albums" in selection ? selection.albums.map((id) => ({ album: id })) : [selection.filter];
  const lists = await Promise.all(filters.map((filter) => get("ids", { ...filter, ...order })));
  return lists.flatMap(({ ids }) => ids);
}

/**
 * A browser does not pass on why it got no sound, so this asks again.
 * @param {string} source
 */
export async function whyUnplayable(source) {
  const response = await fetch(source, { headers: { Range: "bytes=0-0" } }).catch(() => null);
  const body = await response?.json().catch(() => null);
  return sentence(body?.error ?? "It cannot be played.");
}
