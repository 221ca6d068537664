// Checking a mix against a reference.

import { showPlace } from "../shared/course.js";
import { fill, h } from "../shared/dom.js";
import { mixCards } from "../shared/mix.js";
import { mixPlayer } from "../shared/mix-player.js";
import { post, whyUnplayable } from "./api.js";
import { bindKeys } from "./keys.js";
import { chooser, trackChoice } from "./mix-chooser.js";
import { failure, notice, oneAtATime, progress, screenHead, waiting } from "./parts.js";
import { onPlayer, player } from "./player.js";
import { state } from "./state.js";
import { following } from "./status.js";

const storageKey = `mix ${location.pathname}`; // another run has other uploads

/**
 * It stays while the person visits other screens, and through a reload.
 * @type {{track?: Choice, like?: Choice, earlier?: Choice}}
 */
const chosen = JSON.parse(sessionStorage.getItem(storageKey) ?? "{}");

/** @param {typeof chosen} change */
function choose(change) {
  const replaced = "track" in change && chosen.track && "upload" in chosen.track.source;
  Object.assign(chosen, replaced && { earlier: chosen.track }, change);
  sessionStorage.setItem(storageKey, JSON.stringify(chosen));
}

/** @param {Api.Track} track */
export function checkMix(track) {
  choose({ track: trackChoice(track) });
  location.hash = "#/mix";
}

/**
 * What a mix is usually held against.
 * @returns {Choice[]}
 */
function likelyReferences() {
  const { track, earlier } = chosen;
  const album = track?.album;
  return [
    earlier ? { ...earlier, detail: "The file that you checked before" } : [],
    album ? { name: "The rest of its album", detail: "Album", album, source: { albums: [album] } } : [],
  ].flat();
}

/** @type {(report: Api.Posts["mix"], track: Choice, like: Choice | undefined, signal: AbortSignal) => HTMLElement} */
function reportView(report, track, like, signal) {
  const element = h("div.stack");
  const isUpload = like && "upload" in like.source;
  const listener = mixPlayer(report, {
    names: [track.name, (isUpload ? like.name : report.reference?.tracks[0].name) ?? ""],
    sourceOf: (side) => report.sources[side],
    onPlace: (share) => showPlace(element, share),
    excuse: (side) => whyUnplayable(report.sources[side]),
    onStart: () => player.audio.pause(),
  });
  onPlayer(() => player.audio.paused || listener.pause(), signal);
  bindKeys({ " ": listener.togglePlay, x: listener.swap }, signal);
  signal.addEventListener("abort", listener.close);
  const damage = report.message && h("p.trouble", h("bdi", report.message));
  return fill(element, damage, mixCards(report, like?.name ?? "", listener.play), listener.element);
}

/** @param {AbortSignal} signal */
function hearing(signal) {
  const draw = () => (state.mix.total > 1 ? h("div.notice.waiting", progress(state.mix)) : waiting("Listening"));
  return following(h("div"), () => state.mix, draw, signal);
}

const invitation = () =>
  notice(
    "faders",
    "Choose a mix to check",
    "Earmark meters all of it in stereo, and finds its faults. With a reference, it also says what differs, and what to try.",
  );

/** @param {Visit} visit */
export function mixScreen({ signal }) {
  const choosers = h("div.choosers");
  const result = h("div");
  let reportLife = new AbortController();

  const report = oneAtATime(async () => {
    const { track, like } = chosen;
    const life = reportLife.signal;
    if (!track) return;
    try {
      const answer = await post("mix", { track: track.source, like: like?.source });
      if (!life.aborted) fill(result, reportView(answer, track, like, life));
    } catch (error) {
      if (!life.aborted) fill(result, failure(error, show));
    }
  });

  /** @type {(role: "track" | "like") => (choice: Choice | undefined) => void} */
  const onChoice = (role) => (choice) => {
    choose({ [role]: choice });
    if (signal.aborted) return;
    show();
    // The keys go on to what is still to be chosen, or else to the player.
    (choosers.querySelector("input") ?? choosers).focus();
  };

  function show() {
    reportLife.abort();
    reportLife = new AbortController();
    const { track, like } = chosen;
    fill(
      choosers,
      chooser({ title: "Mix", choice: track, onChoice: onChoice("track") }),
      chooser({ title: "Reference", choice: like, onChoice: onChoice("like"), groups: likelyReferences() }),
    );
    fill(result, track ? hearing(reportLife.signal) : invitation());
    report();
  }

  choosers.tabIndex = -1;
  signal.addEventListener("abort", () => reportLife.abort());
  // A browser would leave the app to play a file that is dropped beside the choosers.
  for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault(), { signal });
  show();
  return h("div.screen", screenHead("Mix check", "What to change in a mix, and where."), choosers, result);
}
