// Choosing a mix or a reference: from the library by one search, or a file from anywhere.

import { fill, h } from "../shared/dom.js";
import { counted, plain } from "../shared/format.js";
import { get, upload } from "./api.js";
import { cover } from "./cover.js";
import { bylineOf } from "./facts.js";
import { icon } from "./icons.js";
import { button, iconButton, oneAtATime, progress } from "./parts.js";

const mostTracks = 4;
const mostGroups = 2; // of labels, and of albums
const megabyte = 1e6;

/** @type {(track: Api.Track) => Choice} */
export const trackChoice = (track) => ({
  name: track.title,
  detail: bylineOf(track) || "Track",
  album: track.album_id,
  source: { ids: [track.id] },
});

/** @type {(album: Api.Album) => Choice} */
const albumChoice = ({ id, title, artist, tracks }) => ({
  name: title,
  detail: ["Album", artist, counted(tracks, "track")].filter(Boolean).join(" · "),
  album: id,
  source: { albums: [id] },
});

/** @type {(facets: Api.Facets, words: string) => Choice[]} */
function labelChoices({ genres, styles, moods }, words) {
  return Object.entries({ Genre: genres, Style: styles, Mood: moods }).flatMap(([kind, counts]) =>
    counts
      .filter(({ label }) => plain(label).includes(plain(words)))
      .map(({ label, count }) => ({
        name: label,
        detail: `${kind} · ${counted(count, "track")}`,
        source: { filter: { [kind.toLowerCase()]: label } },
      })),
  );
}

/** @type {(q: string, withGroups: boolean) => Promise<Choice[]>} */
async function choicesFor(q, withGroups) {
  const { tracks, total } = await get("tracks", { q, limit: mostTracks });
  const singles = tracks.filter(({ midi }) => !midi).map(trackChoice);
  if (!withGroups) return singles;
  const [facets, { albums }] = await Promise.all([get("facets"), get("albums", { q, limit: mostGroups })]);
  const all = { name: `Everything with “${q}”`, detail: counted(total, "track"), source: { filter: { q } } };
  const labels = labelChoices(facets, q).slice(0, mostGroups);
  return [...labels, ...singles, ...albums.map(albumChoice), ...(total > 1 ? [all] : [])];
}

/** @param {Choice} choice */
const caption = ({ name, detail, album, source }) => [
  album ? cover(album) : h("span.symbol", icon("upload" in source ? "file" : "tag")),
  h("span.lines", h("bdi", name), h("bdi.faint", detail)),
];

/**
 * With `groups`, which are offered at first, it also finds albums, labels and all the tracks of a search.
 * @param {{title: string, choice?: Choice, onChoice: (choice?: Choice) => void, groups?: Choice[]}} options
 */
export function chooser({ title, choice, onChoice, groups }) {
  const body = h("div.group");
  const name = title.toLowerCase();

  /** @param {File | undefined} file */
  async function take(file) {
    if (!file) return;
    const total = Math.ceil(file.size / megabyte);
    /** @param {number} bytes */
    const show = (bytes) => fill(body, progress({ task: "Reading, in MB", done: Math.floor(bytes / megabyte), total }));
    try {
      onChoice({ name: file.name, detail: "A file of yours", source: { upload: await upload(file, show) } });
    } finally {
      draw();
    }
  }

  function searcher() {
    const placeholder = groups ? "Track, album, folder or genre" : "A track of the library";
    const input = h("input", { type: "search", placeholder, "aria-label": `Find the ${name}` });
    const found = h("div.seeds.found");
    const picker = h("input", { type: "file", hidden: true });
    picker.onchange = () => take(picker.files?.[0]);
    /** @param {Choice} one */
    const row = (one) => h("button.seed", { onclick: () => onChoice(one) }, caption(one));
    input.oninput = oneAtATime(async () => {
      const q = input.value.trim();
      const choices = q ? await choicesFor(q, Boolean(groups)) : (groups ?? []);
      fill(found, choices.map(row), q && choices.length === 0 && h("p.faint", "Nothing matches."));
    });
    input.onkeydown = ({ key }) => (key === "Enter" ? found.querySelector("button")?.click() : undefined);
    fill(found, groups?.map(row));
    const open = button("Open a file", () => picker.click(), { symbol: "file" });
    open.title = "Or drop it here. It is not added to the library.";
    return [h("div.finder", h("div.search", icon("search"), input), open, picker), found];
  }

  function draw() {
    const remove = iconButton("close", `Choose another ${name}`, () => onChoice());
    fill(body, choice ? h("div.seed", caption(choice), remove) : searcher());
  }

  draw();
  const element = h("section.chooser", { "aria-label": title }, h("h2.kicker", title), body);
  element.ondragover = () => element.classList.add("aimed-at");
  element.ondragleave = () => element.classList.remove("aimed-at");
  element.ondrop = ({ dataTransfer }) => {
    element.classList.remove("aimed-at");
    take(dataTransfer?.files[0]);
  };
  return element;
}
