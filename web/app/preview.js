// What a write would change, of which anything can be left out.

import { fill, h } from "../shared/dom.js";
import { capital, counted, number } from "../shared/format.js";
import { card, paged } from "../shared/widgets.js";
import { get, post } from "./api.js";
import { cover } from "./cover.js";
import { named } from "./facts.js";
import { button, checkbox, notice, oneAtATime } from "./parts.js";

export const albumsAtATime = 30;
const labelsOnPage = 30;
const filesOnPage = 30;

/** @param {string} field such as GENRE */
const fieldName = (field) => ({ BPM: "BPM", INITIALKEY: "Key" })[field] ?? capital(field.toLowerCase());

/** @type {(title: string, failures: Api.Failure[]) => Child} */
export function failureList(title, failures) {
  const rows = paged(failures, ({ name, message }) => h("p", h("bdi", name), " ", h("bdi.trouble", message)));
  return failures.length > 0 && h("details.failures", h("summary", `${title} (${number(failures.length)})`), rows);
}

/** @param {Api.PlannedFile["changes"][0]} change */
const changeWords = ({ field, before, after }) =>
  h(
    "span.change",
    h("span.faint", fieldName(field)),
    before.length > 0 && [h("del", before.join("; ")), "→"],
    h("bdi", after.join("; ") || "nothing"),
  );

/** @param {Api.PlannedAlbum} album */
function albumTotals({ files }) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const labelled = files.flatMap(({ changes }) => changes).filter(({ field }) => ["GENRE", "MOOD"].includes(field));
  for (const name of labelled.flatMap(({ after }) => after)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 3);
  return h(
    "span.totals",
    commonest.map(([name, count]) => h("span", named(name), h("span.faint", ` ${number(count)}`))),
  );
}

/** @type {(preview: Api.Preview, onWrite: (request: object) => unknown) => Child} */
export function previewOf(preview, onWrite) {
  const refused = failureList("Files that will be left alone", preview.refused);
  if (preview.files === 0) {
    const about =
      "With these choices, no file would change. Earmark writes only what it is sure of, so a review may give it more.";
    return card("Preview", "", notice("check", "Nothing to write", about), refused);
  }
  /** @type {{labels: Set<Api.Preview["labels"][0]>, albums: Set<number>, files: Set<number>}} */
  const out = { labels: new Set(), albums: new Set(), files: new Set() };
  function request() {
    const labels = [...out.labels].map(({ field, label }) => ({ field, label }));
    return { plan: preview.plan, without: { labels, albums: [...out.albums], files: [...out.files] } };
  }

  const writeWords = h("span");
  const write = button(writeWords, () => onWrite(request()), { primary: true, symbol: "tag" });
  /** @param {number} files */
  function showCount(files) {
    fill(writeWords, `Write ${counted(files, "file")}`);
    write.disabled = files === 0;
  }
  const recount = oneAtATime(async () => showCount((await post("tags/count", request())).files));

  /**
   * @template Item
   * @param {Set<Item>} leftOut
   * @param {Item} item
   * @param {Child} text
   */
  const tick = (leftOut, item, text) =>
    checkbox(text, !leftOut.has(item), (checked) => {
      if (checked) leftOut.delete(item);
      else leftOut.add(item);
      recount();
    });

  /** @param {string} field */
  function labelGroup(field) {
    const labels = preview.labels.filter((row) => row.field === field);
    const list = paged(
      labels,
      (row) => tick(out.labels, row, [h("bdi", row.label || "Any value"), h("span.faint", number(row.count))]),
      labelsOnPage,
    );
    return h("div.label-totals", { role: "group", "aria-label": fieldName(field) }, h("h3", fieldName(field)), list);
  }

  /** @param {Api.PlannedAlbum} album */
  function albumRow(album) {
    const files = h("div.files", { hidden: true });
    const fileRow = (/** @type {Api.PlannedFile} */ { file, name, changes }) =>
      h("div.file", tick(out.files, file, h("bdi", name)), changes.map(changeWords));
    const open = h("button.link", { "aria-expanded": false }, counted(album.files.length, "file"));
    open.onclick = () => {
      files.hidden = !files.hidden;
      open.setAttribute("aria-expanded", String(!files.hidden));
      fill(files, paged(album.files, fileRow, filesOnPage));
    };
    const caption = [cover(album.id), h("span.lines", h("bdi", album.title), h("bdi.faint", album.artist))];
    return h("div.planned", tick(out.albums, album.id, caption), albumTotals(album), open, files);
  }

  const albums = h("div", preview.albums.map(albumRow));
  const more = button("More albums", async () => {
    const next = await get("tags/preview", { offset: albums.children.length, limit: albumsAtATime });
    albums.append(...next.albums.map(albumRow));
    more.hidden = albums.children.length >= preview.total_albums;
  });
  more.hidden = preview.albums.length >= preview.total_albums;

  showCount(preview.files);
  const fields = [...new Set(preview.labels.map(({ field }) => field))];
  return [
    card("By label", "Untick a label to write it nowhere.", fields.map(labelGroup)),
    card(
      "By album",
      `${counted(preview.total_albums, "album")}. Untick one, or open it to untick a file.`,
      albums,
      more,
      refused,
    ),
    h("div.commit", h("span.faint", "Nothing has been written yet. A run can be undone."), write),
  ];
}
