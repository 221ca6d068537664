const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** An answer has sure labels or, as its first member, a number. */
function verdict(answer) {
  if (!answer.familiar) return "None";
  if (!answer.labels) return String(Object.values(answer)[0]);
  return answer.labels.join(", ") || "Unsure";
}

/** A strip for each label that stands out somewhere in the track. */
function course(model) {
  const whole = data.models[model];
  const labels = Object.keys(whole.scores);
  const colours = coloursOf(labels);
  const rows = labels
    .map((text, i) => {
      const scores = data.stretches.map(({ models, is_music }) => (is_music ? models[model].scores[text] : 0));
      return { text, colour: colours[i], scores, sum: scores.reduce((a, b) => a + b) };
    })
    .filter(({ scores }) => Math.max(...scores) >= 0.2)
    .sort((a, b) => b.sum - a.sum);
  const strip = ({ text, colour, scores }) =>
    h(
      "span.course",
      { style: { "--colour": colour } },
      data.stretches.map(({ start, end }, i) =>
        h("button", {
          title: `${clock(start)}: ${text} ${chance(scores[i])}`,
          onclick: () => play(data.track, start),
          style: {
            left: percent(start / data.seconds, 2),
            width: percent((end - start) / data.seconds, 2),
            "--score": percent(scores[i]),
          },
        }),
      ),
    );
  return card(
    capital(model),
    "The probability of each label through the track, and on the right for the whole of it. Click to listen from there.",
    rows.length === 0
      ? h("p", "No label stands out.")
      : h(
          "div.courses",
          rows.map((row) =>
            h(
              "div.row",
              label(row.text, row.colour),
              strip(row),
              h("span", whole.familiar ? chance(whole.scores[row.text]) : "–"),
            ),
          ),
          h(
            "div.row",
            h("span"),
            h(
              "span.ticks.faint",
              [0, 0.25, 0.5, 0.75, 1].map((share) => h("span", clock(share * data.seconds))),
            ),
            h("span"),
          ),
        ),
  );
}

function trait({ name, unit, digits, value, usual: [low, , high], difference }) {
  const after = unit === "%" || unit === "" ? unit : ` ${unit}`;
  const margin = (high - low || 1) * 0.6;
  const from = Math.min(low - margin, value - margin / 4);
  const to = Math.max(high + margin, value + margin / 4);
  const at = (x) => (x - from) / (to - from);
  return h(
    "div.trait",
    h(
      "div",
      h("b", { style: { color: difference ? "var(--wrong)" : "inherit" } }, difference || `typical in ${name}`),
      h(
        "span.faint",
        `${name} ${value.toFixed(digits)}${after}; usually ${low.toFixed(digits)} to ${high.toFixed(digits)}${after}`,
      ),
    ),
    gauge([
      [at(low), at(high), ".pale"],
      [at(value), at(value), ".mark"],
    ]),
  );
}

audio.addEventListener("timeupdate", () => {
  const played = audio.currentTime - (data.track.start ?? 0);
  main.style.setProperty("--now", percent(Math.min(played / data.seconds, 1), 2));
});
fill(
  main,
  heading(nameOf(data.track), ...(data.message ? [data.message] : [])),
  tiles(...Object.entries(data.models).map(([model, answer]) => [verdict(answer), model]), [
    clock(data.seconds),
    "long",
  ]),
  Object.keys(data.models)
    .filter((model) => data.models[model].scores)
    .map(course),
  data.like &&
    card(
      `Beside ${data.like}`,
      `The band holds the middle 80% of the library's ${counted(data.peers, "other track")} of ${data.like}. The mark is this track.`,
      data.traits.map(trait),
    ),
);
