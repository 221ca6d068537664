// Writing tags: choices, a preview, the write, and the runs with their undo.

import { fill, h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { card, paged } from "../shared/widgets.js";
import { get, post, Refusal } from "./api.js";
import { button, checkbox, failure, field, loaded, menu, notice, progress, screenHead } from "./parts.js";
import { albumsAtATime, failureList, previewOf } from "./preview.js";
import { state, tagJobEnded } from "./state.js";
import { following, noMusic } from "./status.js";

const choices = {
  mode: "fill",
  /** @type {string[]} */
  also: [],
  key_style: "standard",
  by_album: false,
  clean: false,
  refresh: false,
  /** @type {number | undefined} */
  min_score: undefined,
};

/** @type {Record<string, [value: string, text: string][]>} */
const menus = {
  mode: [
    ["fill", "Keep them"],
    ["append", "Add to them"],
    ["replace", "Replace them"],
  ],
  key_style: [
    ["standard", "Am"],
    ["camelot", "8A (Camelot)"],
    ["open", "1m (Open Key)"],
  ],
  min_score: [
    ["", "Earmark is sure"],
    ["0.9", "At least 90% sure"],
    ["0.7", "At least 70% sure"],
    ["0.5", "At least 50% sure"],
  ],
};

const extras = [
  ["bpm", "BPM"],
  ["key", "Key"],
  ["energy", "Energy"],
  ["style", "Style"],
];

/** @param {() => void} onEdit */
function choiceFields(onEdit) {
  /** @param {Partial<typeof choices>} change */
  function set(change) {
    Object.assign(choices, change);
    keyStyle.hidden = !choices.also.includes("key");
    onEdit();
  }
  const also = extras.map(([name, title]) =>
    checkbox(title, choices.also.includes(name), (checked) => {
      const others = choices.also.filter((other) => other !== name);
      set({ also: checked ? [...others, name] : others });
    }),
  );
  const keyStyle = field(
    "Write keys as",
    menu(menus.key_style, choices.key_style, (key_style) => set({ key_style })),
  );
  keyStyle.hidden = !choices.also.includes("key");
  const score = menu(menus.min_score, String(choices.min_score ?? ""), (value) =>
    set({ min_score: Number(value) || undefined }),
  );
  return [
    h("div.group", h("h3", "Genre and mood, and also"), h("div.two", also)),
    keyStyle,
    field(
      "Tags that are there already",
      menu(menus.mode, choices.mode, (mode) => set({ mode })),
    ),
    field("Write a label when", score),
    h(
      "div.group",
      checkbox("One genre for each album", choices.by_album, (by_album) => set({ by_album })),
      checkbox("Rename genres by my list", choices.clean, (clean) => set({ clean })),
      checkbox("Update Earmark's own tags", choices.refresh, (refresh) => set({ refresh })),
    ),
  ];
}

/** @param {Api.Runs} runs */
function outcome({ last }) {
  if (!last) return null;
  const done = `${last.kind === "write" ? "Wrote" : "Restored"} ${counted(last.files, "file")}`;
  const about =
    last.kind === "write"
      ? "Your player will see the tags when it next reads them."
      : "Their tags are as they were before.";
  const symbol = last.failures.length > 0 ? "alert" : "check";
  const element = h(
    "div.card",
    notice(symbol, done, last.files > 0 && about),
    failureList("Files that were left alone", last.failures),
  );
  element.querySelector("details")?.setAttribute("open", "");
  return element;
}

/** @type {(run: Api.Run, onUndo: () => unknown) => HTMLElement} */
function runRow({ number, started, folder, files, restored, undone }, onUndo) {
  const date = new Date(1000 * started).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const size = counted(files, "file") + (restored > 0 && !undone ? `, ${restored} restored` : "");
  const undo = button("Undo", onUndo, { symbol: "back" });
  undo.setAttribute("aria-label", `Undo run ${number}`);
  const lines = h("div.lines", h("span", h("b", `Run ${number}`), ` · ${size} · ${date}`), h("bdi.faint", folder));
  return h("div.run", lines, undone ? h("span.faint", "Undone") : undo);
}

/** @param {Visit} visit */
export function tagsScreen({ signal }) {
  const stage = h("div.stack", { tabindex: -1 });
  const form = h(
    "fieldset.stack",
    choiceFields(invite),
    button("Preview", preview, { primary: true, symbol: "search" }),
  );
  const history = h("fieldset");

  function invite() {
    const about = "Choose what to write, and look at the preview. No file changes until you say so.";
    fill(stage, state.tracks === 0 ? noMusic() : h("div.card", notice("tag", "See it before you write it", about)));
  }

  /**
   * Shows a job's progress, and then what `after` gives.
   * @type {(start: () => unknown, after: () => Promise<Child>) => Promise<void>}
   */
  async function runJob(start, after) {
    const job = new AbortController();
    form.disabled = true;
    history.disabled = true;
    try {
      await start();
      const draw = () => progress(state.tags.running ? state.tags : { ...state.tags, task: "", done: 0, total: 0 });
      fill(
        stage,
        following(h("div.card.job"), () => state.tags, draw, job.signal),
      );
      await tagJobEnded();
      if (state.online && state.tags.error) throw new Refusal(state.tags.error);
      fill(stage, await after());
    } catch (error) {
      fill(stage, h("div.card", failure(error, preview)));
    } finally {
      job.abort();
      form.disabled = false;
      history.disabled = false;
      runs.reload();
      stage.focus({ preventScroll: true });
      stage.querySelector("h2")?.scrollIntoView({ block: "center" });
    }
  }

  const showOutcome = async () => outcome(await get("tags/runs"));

  /** @param {object} request */
  const write = (request) => runJob(() => post("tags/write", request), showOutcome);

  function preview() {
    return runJob(
      () => post("tags/preview", choices),
      async () => previewOf(await get("tags/preview", { limit: albumsAtATime }), write),
    );
  }

  /** @param {Api.Run} run */
  const row = (run) => runRow(run, () => runJob(() => post("tags/undo", { run: run.number }), showOutcome));
  const runs = loaded(
    () => get("tags/runs"),
    (found) => (found.runs.length > 0 ? paged(found.runs, row) : h("p.faint", "Earmark has written no tags yet.")),
    signal,
  );
  history.append(runs.element);

  invite();
  if (state.tags.running) tagJobEnded().then(runs.reload);
  const head = screenHead("Write tags", "Put the answers into your files, where every player can see them.");
  const elsewhere = following(
    h("div"),
    () => [state.tags, form.disabled],
    () => state.tags.running && !form.disabled && h("div.card.job", progress(state.tags)),
    signal,
  );
  return h(
    "div.screen",
    head,
    h(
      "div.split.reversed",
      h("div.margin", card("Choices", "", form)),
      h("div.stack", elsewhere, stage, card("Runs", "", history)),
    ),
  );
}
