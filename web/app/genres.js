// The person's list of genres, merged from the tags that their files have.

import { fill, h } from "../shared/dom.js";
import { counted, number } from "../shared/format.js";
import { card, paged } from "../shared/widgets.js";
import { get, post } from "./api.js";
import { named } from "./facts.js";
import { labelBox } from "./label-box.js";
import { button, checkbox, iconButton, loaded, screenHead } from "./parts.js";
import { isFilling, onState, refresh } from "./state.js";

const rowsOnPage = 40;
const mostShown = 60;

/**
 * The genres that the rows lead to, with their tracks, the largest first.
 * @param {Api.GenreRow[]} rows
 */
function listOf(rows) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { to, count } of rows) {
    const names = to.split(";").map((name) => name.trim());
    for (const name of names.filter(Boolean)) counts.set(name, (counts.get(name) ?? 0) + count);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/**
 * A new name for the tag that others were merged into is theirs too.
 * @type {(rows: Api.GenreRow[], row: Api.GenreRow, to: string) => void}
 */
function rename(rows, row, to) {
  const leads = to !== "" && row.to === row.tag;
  const renamed = leads ? rows.filter((other) => other.to === row.tag) : [row];
  for (const other of renamed) other.to = to;
}

/**
 * @param {Api.GenreRow} row
 * @param {() => string[]} labels
 * @param {(to: string) => void} onEdit
 */
function mergeRow(row, labels, onEdit) {
  const box = labelBox({ name: `Genre for ${row.tag}`, placeholder: "Left out", labels, onPick: onEdit });
  box.input.onchange = () => onEdit(box.input.value.trim());
  const tag = h("span", h("bdi", row.tag), row.note && h("span.faint", ` · ${row.note}`));
  const drop = iconButton("close", `Leave out ${row.tag}`, () => onEdit(""));
  const element = h("div.merge", tag, h("span.faint", number(row.count)), h("span.faint", "→"), box.element, drop);
  function update() {
    box.input.value = row.to;
    element.classList.toggle("merged", row.to !== row.tag);
  }
  update();
  return { element, update };
}

/** If a scan is under way, the tags of the tracks that it has yet to reach are taken when it ends. */
async function learnFromTags() {
  if (isFilling()) {
    const wait = new AbortController();
    onState(() => {
      if (isFilling()) return;
      wait.abort();
      post("correct/from-tags");
    }, wait.signal);
  }
  await post("correct/from-tags");
}

/** @type {(rows: Api.GenreRow[], starting: boolean) => Child} */
function editor(rows, starting) {
  const labels = () => listOf(rows).map(([name]) => name);

  let fromTags = starting;

  const chips = h("div.cloud");
  const count = h("p.faint", { role: "status" });
  function drawList() {
    const list = listOf(rows);
    fill(count, counted(list.length, "genre"));
    fill(
      chips,
      list
        .slice(0, mostShown)
        .map(([name, tracks]) => h("span.chip", named(name), h("span.faint", ` ${number(tracks)}`))),
    );
    use.disabled = list.length === 0;
  }

  /** @type {Map<Api.GenreRow, () => void>} */
  const updates = new Map();
  /** @param {Api.GenreRow} row */
  function drawRow(row) {
    const { element, update } = mergeRow(row, labels, (to) => {
      rename(rows, row, to);
      for (const updateRow of updates.values()) updateRow();
      drawList();
    });
    updates.set(row, update);
    return element;
  }

  const table = h("div");
  function drawRows() {
    const none = h("p", "Your files have no genre tags. Add the genres that you want, or make them as you review.");
    fill(table, rows.length > 0 ? paged(rows, drawRow, rowsOnPage) : none);
  }

  const adder = labelBox({
    name: "Add a genre",
    placeholder: "Add a genre",
    labels,
    onPick(name) {
      adder.input.value = "";
      if (labels().includes(name)) return;
      const row = rows.find(({ tag }) => tag === name);
      if (row) row.to = name;
      else rows.unshift({ tag: name, count: 0, to: name });
      drawRows();
      drawList();
    },
  });

  async function save() {
    await post("genres", { rows: rows.map(({ tag, to }) => ({ tag, to })) });
    if (fromTags) await learnFromTags();
    await refresh();
    location.hash = "#/review";
  }
  const use = button("Use this list", save, { primary: true, symbol: "check" });
  const learn = rows.length > 0 && checkbox("Learn from my tags", fromTags, (checked) => (fromTags = checked));

  drawRows();
  drawList();
  return h(
    "div.split",
    card(
      "Your tags",
      "Give two tags one name to merge them. The marked ones are changed or left out. No file is touched.",
      table,
    ),
    h("div.margin", card("Your list", "", count, chips, adder.element, learn, use)),
  );
}

/** @param {Visit} visit */
export function genresScreen({ params }) {
  const { element } = loaded(
    () => get("genres"),
    ({ rows }) => editor(rows, params.has("start")),
  );
  const head = screenHead(
    "My genres",
    "The words that Earmark answers in. You can make more as you review.",
    h("a.button", { href: "#/review" }, "Cancel"),
  );
  return h("div.screen", head, element);
}
