// Telling Earmark what some tracks are.

import { fill, h } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { get, post, Refusal } from "./api.js";
import { labelBox } from "./label-box.js";
import { button, dialog, field } from "./parts.js";
import { refresh } from "./state.js";
import { toast } from "./toast.js";

/** Takes back the last correction, and each call an earlier one. */
export async function takeBack() {
  const { count } = await post("correct/undo");
  toast(`Took back the correction of ${counted(count, "track")}.`);
  await refresh();
}

/** @type {(selection: Api.Selection, correction: Api.Correction) => Promise<void>} */
export async function correct(selection, correction) {
  const { count, failures } = await post("correct", { ...selection, ...correction });
  const tracks = counted(count, "track");
  const done = correction.clear ? `Forgot what you said of ${tracks}.` : `Corrected ${tracks}.`;
  const trouble =
    failures.length > 0 ? ` ${counted(failures.length, "track")} could not be, such as ${failures[0]}` : "";
  toast(done + trouble, { onUndo: takeBack, failed: failures.length > 0 });
  refresh(); // not awaited, so that a dialog closes as the message appears
}

/** @param {Scope} scope */
export function openCorrection({ name, selection }) {
  /** @type {{genres: string[], moods: string[]}} */
  const known = { genres: [], moods: [] };
  const save = h("button.button.primary", { type: "submit" }, "Save");
  const box = { placeholder: "Leave as it is", onPick: () => save.focus() };
  const genre = labelBox({ ...box, name: "Genre", labels: () => known.genres });
  const mood = labelBox({ ...box, name: "Mood", labels: () => known.moods });
  const tempo = h("input", { type: "number", min: 1, step: "any", placeholder: "BPM" });
  const key = h("input", { type: "text", placeholder: "Am, 8A or 1m", spellcheck: "false" });
  const trouble = h("p.trouble", { role: "alert" });

  /** @param {Api.Correction} correction */
  async function send(correction) {
    try {
      await correct(selection, correction);
      element.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(trouble, error.message);
    }
  }

  const form = h(
    "form.correction",
    h("p", h("bdi", name)),
    field("Genre", genre.element),
    field("Mood", mood.element),
    h("div.two", field("Tempo", tempo), field("Key", key)),
    trouble,
    h("p.faint", "Your correction replaces Earmark's answer, and teaches it. No file changes until you write tags."),
    h(
      "div.tools",
      save,
      button("Forget what I said", () => send({ clear: true })),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const correction = {
      genre: genre.input.value.trim() || undefined,
      mood: mood.input.value.trim() || undefined,
      bpm: tempo.valueAsNumber || undefined,
      key: key.value.trim() || undefined,
    };
    if (Object.values(correction).some(Boolean)) send(correction);
    else fill(trouble, "Give a genre, a mood, a tempo or a key.");
  };
  const element = dialog("Correct", form);
  get("facets").then(({ genres, moods }) => {
    known.genres = genres.map(({ label }) => label);
    known.moods = moods.map(({ label }) => label);
  });
}
