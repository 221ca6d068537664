// Tracks, and the one player of a page. A track is {folder, path}: a place among the music folders, and a path
// from there that is escaped as in a URL. An entry of a cue sheet also has `start` and `end`, in seconds.

const folders = JSON.parse(document.getElementById("folders").textContent);

/** A path that is not UTF-8 is shown escaped. */
function readable(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

const fileName = ({ path }) => readable(path.slice(path.lastIndexOf("/") + 1));
const entryMark = ({ number }) => (number ? `#${number}` : "");
const shownPath = (track) => folders[track.folder].name + readable(track.path) + entryMark(track);

function nameOf(track) {
  const title = track.title || fileName(track) + entryMark(track);
  return track.artist ? `${track.artist} – ${title}` : title;
}

const audio = h("audio", { controls: "" });
const playingName = h("bdi.name");
const trouble = h("span.faint", { role: "status" });
const player = h("div.player", { hidden: "" }, playingName, audio, trouble);
document.body.append(player);
let playing = null;
let endTimer = null;

/** For a page that was moved away from its music, or never had a way there. */
function askForFolder() {
  const track = playing;
  const onchange = ({ target }) => {
    const path = target.value.replace(/\/*$/, "/");
    folders[track.folder].url = "file://" + path.split("/").map(encodeURIComponent).join("/");
    play(track);
  };
  const question = `The folder that holds ${readable(track.path.split("/")[0])}`;
  fill(
    trouble,
    "It cannot be played: it is not where the page looks, or this browser does not know its format. ",
    h("input", { type: "search", placeholder: question, "aria-label": "Music folder", onchange }),
  );
}

/** Plays from `from` seconds after the track's start. */
function play(track, from = 0) {
  playing = track;
  player.hidden = false;
  fill(playingName, nameOf(track));
  fill(trouble);
  const folder = folders[track.folder].url;
  if (!folder) {
    audio.pause();
    askForFolder();
    return;
  }
  const url = new URL((folder + track.path).replaceAll(" ", "%20"), location.href).href;
  if (audio.src !== url || audio.error) audio.src = url;
  audio.currentTime = (track.start ?? 0) + from;
  audio.play().catch(() => {}); // the error event reports it
}

/** Stops an entry of a cue sheet at its end. The browser tells the time only four times a second. */
function watchForEnd() {
  clearTimeout(endTimer);
  if (!playing?.end || audio.paused) return;
  const secondsLeft = playing.end - audio.currentTime;
  if (secondsLeft > 0) {
    endTimer = setTimeout(watchForEnd, (1000 * secondsLeft) / audio.playbackRate);
    return;
  }
  audio.pause();
  audio.currentTime = playing.start;
}

audio.addEventListener("error", askForFolder);
audio.addEventListener("timeupdate", watchForEnd);

function trackRow(track, facts, { playable = true } = {}) {
  const name = nameOf(track);
  return h(
    "div.track",
    playable && h("button.play", { "aria-label": `Play ${name}`, onclick: () => play(track) }),
    h("span.name", { title: shownPath(track) }, h("bdi", name), h("bdi.faint", shownPath(track))),
    h("span.facts", facts),
  );
}
