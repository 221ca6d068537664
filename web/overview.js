const genreNames = [...data.genres, "Unsure"];
const genreColours = [...coloursOf(data.genres), grey];
const unsure = data.genres.length;
const mapSteps = 9999; // as in overview.cpp

function unpack([folder, parent, file, artist, title, tag, seconds, genre, confidence, moods, x, y, entry]) {
  return {
    folder,
    path: data.texts[parent] + file,
    artist: data.texts[artist],
    title,
    tag: data.texts[tag],
    seconds,
    genre: genre < 0 ? unsure : genre,
    confidence: confidence / 100,
    moods,
    x: x / mapSteps,
    y: y / mapSteps,
    lit: true,
    ...entry,
  };
}
const tracks = data.tracks.map((packed, place) => ({ ...unpack(packed), place }));

const row = (track, ...facts) => trackRow(track, facts);
const genreOf = (track) => [
  label(genreNames[track.genre], genreColours[track.genre]),
  track.genre !== unsure && ` ${chance(track.confidence)}`,
];
const moodsAndNumbersOf = (track) =>
  [
    ...track.moods.map((mood) => data.moods[mood]),
    ...data.numbers.map(([name, values]) => `${name} ${values[track.place]}`),
  ].join(", ");

/** The map can be moved and zoomed. A point at (x, y) is drawn at zoom * x + left, zoom * y + top. */
function soundMap() {
  const whole = { zoom: 0.9, left: 0.05, top: 0.08 };
  const view = { ...whole };
  const zoom = (factor, x = 0.5, y = 0.5) => {
    factor = Math.min(Math.max(factor, 0.5 / view.zoom), 200 / view.zoom);
    Object.assign(view, {
      zoom: view.zoom * factor,
      left: x + (view.left - x) * factor,
      top: y + (view.top - y) * factor,
    });
    plot.redraw();
  };
  const button = (text, name, onclick) => h("button.chip", { onclick, "aria-label": name }, text);
  const plot = scatter({
    count: tracks.length,
    about: "A map of the tracks by sound",
    place: (i, width, height) => [
      (view.zoom * tracks[i].x + view.left) * width,
      (view.zoom * tracks[i].y + view.top) * height,
    ],
    colour: (i) => (tracks[i].lit ? genreColours[tracks[i].genre] : null),
    describe: (i) => [h("div", h("b", nameOf(tracks[i]))), genreOf(tracks[i]), h("div.faint", moodsAndNumbersOf(tracks[i]))],
    pick: (i) => play(tracks[i]),
    drag: (dx, dy) => Object.assign(view, { left: view.left + dx, top: view.top + dy }),
    controls: [
      button("+", "Zoom in", () => zoom(1.6)),
      button("−", "Zoom out", () => zoom(1 / 1.6)),
      button("All", "Show the whole map", () => {
        Object.assign(view, whole);
        plot.redraw();
      }),
    ],
  });
  plot.canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey) return; // so that the page still scrolls; a pinch counts as Ctrl
      event.preventDefault();
      zoom(
        event.deltaY < 0 ? 1.2 : 1 / 1.2,
        event.offsetX / plot.canvas.clientWidth,
        event.offsetY / plot.canvas.clientHeight,
      );
    },
    { passive: false },
  );
  return plot;
}

/** The labels that some track has, commonest first. */
function tally(names, colours, labelsOf) {
  const counts = names.map(() => 0);
  for (const track of tracks) labelsOf(track).forEach((i) => counts[i]++);
  return names
    .map((name, place) => ({ name, place, colour: colours[place], count: counts[place] }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => (a.name === "Unsure") - (b.name === "Unsure") || b.count - a.count);
}

function shareRows(shares) {
  const most = Math.max(...shares.map(({ count }) => count));
  return shares.map(({ name, colour, count }) =>
    h(
      "button.row",
      label(name, colour),
      gauge([[0, count / most]], colour),
      h(
        "span",
        number(count),
        h("span.faint", ` ${count < tracks.length / 200 ? "<1%" : percent(count / tracks.length)}`),
      ),
    ),
  );
}

const compare = (a, b) => Number(a > b) - Number(a < b);

/** The map, the proportions and the list, which all follow one filter. */
function browser() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const filter = { genre: null, mood: null, words: [] };
  const map = soundMap();
  const list = h("div");
  const status = h("span.faint");
  const byPath = [...tracks].sort((a, b) => a.folder - b.folder || compare(a.path, b.path) || a.start - b.start);
  function update(change) {
    const { genre, mood, words } = Object.assign(filter, change);
    for (const track of tracks) {
      track.lit =
        (genre === null || track.genre === genre) &&
        (mood === null || track.moods.includes(mood)) &&
        words.every((word) =>
          (track.text ??= plain(`${track.artist} ${track.title} ${shownPath(track)}`)).includes(word),
        );
    }
    const lit = byPath.filter((track) => track.lit);
    fill(status, [counted(lit.length, "track"), genreNames[genre], data.moods[mood]].filter(Boolean).join(" · "));
    fill(
      list,
      paged(lit, (track) => row(track, h("span.faint", moodsAndNumbersOf(track), " "), genreOf(track))),
    );
    map.redraw();
  }

  const genres = tally(genreNames, genreColours, (track) => [track.genre]);
  const moods = tally(data.moods, coloursOf(data.moods), (track) => track.moods);
  const chips = genres.map(({ name, colour }) => h("button.chip", label(name, colour)));
  const genreRows = shareRows(genres);
  const moodRows = shareRows(moods);
  const setters = [chips, genreRows].map((buttons) =>
    choice(buttons, (i) => {
      setters.forEach((set) => set(i));
      update({ genre: genres[i]?.place ?? null });
    }),
  );
  choice(moodRows, (i) => update({ mood: moods[i]?.place ?? null }));
  const search = h("input", {
    type: "search",
    placeholder: "Find an artist, title or folder",
    "aria-label": "Search",
    oninput: () => update({ words: plain(search.value).split(" ").filter(Boolean) }),
  });
  update({});

  return [
    card(
      "Map",
      "Tracks that sound alike lie together. Click one to play it, drag to move, and hold Ctrl and scroll to zoom.",
      h("div.controls", search, status),
      map.element,
      h("div.controls", chips),
    ),
    pair(
      card(
        "Genres",
        "The genre that Earmark is sure of. Click one to pick out its tracks.",
        h("div.shares", genreRows),
      ),
      card("Moods", "A track may have several moods, or none.", h("div.shares", moodRows)),
    ),
    card("Tracks", "Those that are picked out on the map.", list),
  ];
}

function duplicateSet(set) {
  return h(
    "div.set",
    paged(set, (i) => row(tracks[i], h("span.faint", clock(tracks[i].seconds))), 6),
  );
}

const amount = (count, noun, rest = "") => [number(count), noun + (count === 1 ? "" : "s") + rest];
const hours = tracks.reduce((sum, track) => sum + track.seconds, 0) / 3600;
const sureCount = tracks.filter((track) => track.genre !== unsure).length;
fill(
  main,
  heading(
    "Your library, by ear",
    ...(data.missing > 0
      ? [`Left out: ${counted(data.missing, "track")} whose file has gone or is on a drive that is not plugged in.`]
      : []),
  ),
  tiles(
    amount(tracks.length, "track"),
    hours < 2 ? amount(Math.round(60 * hours), "minute") : amount(Math.round(hours), "hour"),
    [percent(tracks.length > 0 ? sureCount / tracks.length : null), "have a sure genre"],
    amount(data.disagreements.length, "tag", " to check"),
    amount(data.duplicates.length, "set", " of duplicates"),
    amount(data.failures.length, "unusable file"),
  ),
  tracks.length > 0 && browser(),
  card(
    "Tags to check",
    "Earmark is sure of one genre, and gives the tagged genre's family under 10%. Either may be wrong, so listen.",
    paged(data.disagreements, (i) =>
      row(
        tracks[i],
        h("span.faint", "tagged "),
        h("bdi", tracks[i].tag),
        h("span.faint", ", sounds like "),
        genreOf(tracks[i]),
      ),
    ),
  ),
  pair(
    card(
      "Duplicates",
      "The same recording by sound, whatever its name, format or level. Listen before you delete one.",
      paged(data.duplicates, duplicateSet, 4),
    ),
    card(
      "Unusable files",
      "These could not be read, or hold too little to hear.",
      paged(data.failures, (file) => trackRow(file, h("span.faint", file.message), { playable: false })),
    ),
  ),
);
