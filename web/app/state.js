// What the server is doing, asked for once a second.

import { get } from "./api.js";

const pollInterval = 1000; // ms
const eagerInterval = 150; // ms, while the person waits for something
const events = new EventTarget();

/** @type {Api.Job} */
const idle = { running: false, task: "", done: 0, total: 0, error: null };

/** @type {Api.State & {online: boolean}} */
export const state = {
  online: true,
  version: -1,
  loading: true,
  tracks: 0,
  albums: 0,
  unreadable: 0,
  folders: [],
  scan: idle,
  tags: idle,
  mix: idle,
  notices: [],
};

/** Whether more tracks are on their way. */
export const isFilling = () => state.loading || state.scan.running;

let asked = 0;
let applied = 0;

/** Asks now, and tells the listeners. */
export async function refresh() {
  const turn = ++asked;
  const fresh = await get("state").catch(() => null);
  if (turn < applied) return;
  applied = turn;
  const summary = () => [state.version, state.online, isFilling()].join();
  const before = summary();
  Object.assign(state, fresh, { online: fresh !== null });
  events.dispatchEvent(new Event("state"));
  if (state.online && summary() !== before) events.dispatchEvent(new Event("change"));
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export async function keepPolling() {
  for (;;) {
    const awaitsFirstTracks = state.online && state.tracks === 0 && isFilling();
    await pause(awaitsFirstTracks ? eagerInterval : pollInterval);
    if (!document.hidden) await refresh();
  }
}

/** Waits for the end of a preview, a write or an undo. */
export async function tagJobEnded() {
  await refresh();
  while (state.online && state.tags.running) {
    await pause(eagerInterval);
    await refresh();
  }
}

/**
 * After every poll.
 * @type {(listener: () => void, signal?: AbortSignal) => void}
 */
export const onState = (listener, signal) => events.addEventListener("state", listener, { signal });

/**
 * When tracks or answers may have changed.
 * @type {(listener: () => void, signal: AbortSignal) => void}
 */
export const onChange = (listener, signal) => events.addEventListener("change", listener, { signal });
