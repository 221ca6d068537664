// The player's controls, at the foot of the window.

import { fill, h } from "../shared/dom.js";
import { clock, percent } from "../shared/format.js";
import { coverOf } from "./cover.js";
import { bylineOf, trackLink } from "./facts.js";
import { icon } from "./icons.js";
import { bindKeys } from "./keys.js";
import { iconButton } from "./parts.js";
import { decks, onPlayer, player, playingId, playNext, playPrevious, seek, seekBy, togglePlay } from "./player.js";

const jump = 10; // seconds

/**
 * Makes an element stand out for as long as a track plays.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {number} id
 */
export function markWhilePlaying(element, id) {
  element.dataset.track = String(id);
  element.classList.toggle("playing", id === playingId());
  return element;
}

/** @param {Api.Track} track */
function announce(track) {
  for (const element of document.querySelectorAll("[data-track]")) {
    element.classList.toggle("playing", element.getAttribute("data-track") === String(track.id));
  }
  if (!navigator.mediaSession) return;
  const { title, artist, album } = track;
  navigator.mediaSession.metadata = new MediaMetadata({ title, artist: artist ?? "", album: album ?? "" });
}

function volumeSlider() {
  const slider = h("input", { type: "range", max: 1, step: 0.05, value: 1, "aria-label": "Volume" });
  slider.style.setProperty("--share", "100%");
  slider.oninput = () => {
    for (const deck of decks) deck.volume = slider.valueAsNumber;
    slider.style.setProperty("--share", percent(slider.valueAsNumber));
  };
  return h("div.volume", icon("volume"), slider);
}

export function playerBar() {
  const now = h("div.now");
  const trouble = h("bdi.trouble", { role: "status" });
  const toggle = iconButton("play", "Play", togglePlay);
  const next = iconButton("next", "Next track", playNext);
  const elapsed = h("span.faint");
  const length = h("span.faint");
  const slider = h("input", { type: "range", step: 1, "aria-label": "Position" });
  let dragging = false;
  slider.oninput = () => {
    dragging = true;
    drawTime();
  };
  slider.onchange = () => {
    dragging = false;
    seek(slider.valueAsNumber);
  };
  toggle.classList.add("toggle");
  const transport = h("div.transport", iconButton("previous", "Previous track", playPrevious), toggle, next);
  const timeline = h("div.timeline", elapsed, slider, length, trouble);
  const bar = h(
    "section.player-bar",
    { "aria-label": "Player", hidden: true },
    now,
    transport,
    timeline,
    volumeSlider(),
    decks,
  );

  function drawTime() {
    const seconds = dragging ? slider.valueAsNumber : player.audio.currentTime;
    slider.value = String(seconds);
    slider.style.setProperty("--share", percent(seconds / Number(slider.max), 2));
    slider.setAttribute("aria-valuetext", clock(seconds));
    elapsed.textContent = clock(seconds);
  }

  /** @type {Api.Track | null} */
  let shown = null;
  onPlayer(() => {
    const { track, audio } = player;
    if (!track) return;
    if (track !== shown) {
      shown = track;
      bar.hidden = false;
      const title = h("a", { href: trackLink(track) }, h("bdi", track.title));
      fill(now, coverOf(track), h("div.lines", title, h("bdi.faint", bylineOf(track))));
      slider.max = String(track.seconds);
      length.textContent = clock(track.seconds);
      announce(track);
    }
    const silent = audio.paused || audio.error !== null;
    const name = silent ? "Play" : "Pause";
    if (toggle.title !== name) {
      toggle.title = name;
      toggle.setAttribute("aria-label", name);
      fill(toggle, icon(silent ? "play" : "pause"));
    }
    document.body.classList.toggle("sounding", !silent);
    next.disabled = player.place + 1 >= player.queue.length;
    if (trouble.textContent !== player.trouble) trouble.textContent = player.trouble;
    timeline.classList.toggle("troubled", player.trouble !== "");
    drawTime();
  });

  bindKeys({ " ": togglePlay, ",": () => seekBy(-jump), ".": () => seekBy(jump), "[": playPrevious, "]": playNext });
  navigator.mediaSession?.setActionHandler("previoustrack", playPrevious);
  navigator.mediaSession?.setActionHandler("nexttrack", playNext);
  return bar;
}
