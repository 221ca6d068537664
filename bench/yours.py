"""How well and how quickly `yours` learns. Name parts to run just those. $EARMARK_4Q is 4Q's folder."""

import csv
import os
import shutil
import sqlite3
import statistics
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import earmark
import numpy as np
from harness import DATA, EARMARK, WORK, heading, main, row, run

FOLDER = WORK / "yours"
SCANNED = WORK / "yours.db"
MARKS = (0, 10, 25, 50, 100, 200)
SEEDS = range(3)
# AllMusic's genres, and the built-in ones that they stand for. A clip of 4Q gets the first that it has.
ALLMUSIC = {
    "Rap": "Hip-Hop",
    "Reggae": "Reggae",
    "Country": "Country",
    "Blues": "Blues",
    "Latin": "Latin",
    "Jazz": "Jazz",
    "R&B": "Soul",
    "Electronic": "Electronic",
    "Pop/Rock": "Rock",
}


@dataclass
class Clip:
    genre: str
    artist: str


Clips = dict[str, Clip]  # by real path


def gtzan() -> Clips:
    with (DATA / "gtzan/labels.csv").open() as file:
        return {
            os.path.realpath(DATA / "gtzan" / line["path"]): Clip(line["genre"], line["artist"])
            for line in csv.DictReader(file)
        }


def four_q() -> Clips:
    folder = Path(os.environ["EARMARK_4Q"]).resolve()
    clips = {}
    with (folder / "panda_dataset_taffc_metadata.csv").open(encoding="cp1252") as file:
        for line in csv.DictReader(file):
            genres = [ours for theirs, ours in ALLMUSIC.items() if theirs in line["GenresStr"].split("; ")]
            if genres:
                clips[f"{folder}/{line['Quadrant']}/{line['Song']}.mp3"] = Clip(genres[0], line["Artist"])
    return clips


def made_up(clips: Clips) -> Clips:
    genres = sorted({clip.genre for clip in clips.values()})
    return {path: Clip(f"Shelf {genres.index(clip.genre)}", clip.artist) for path, clip in clips.items()}


def sources() -> Iterator[tuple[str, Clips, bool]]:
    """With whether the genres are given as a list."""
    yield "GTZAN, made-up names", made_up(gtzan()), False
    if "EARMARK_4Q" in os.environ:
        four = {"Jazz", "Soul", "Electronic", "Rock"}
        yield "4Q, a list of 4", {path: clip for path, clip in four_q().items() if clip.genre in four}, True
        yield "4Q, 9 made-up names", made_up(four_q()), False


def library_of(tags: dict[str, tuple[str, str, str]]) -> Path:
    """A new library of just these files, which seem to have this artist, album and genre."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    earmark.scan(tags, library=SCANNED)
    path = FOLDER / "library.db"
    with closing(sqlite3.connect(SCANNED)) as scanned, closing(sqlite3.connect(path)) as library, library:
        scanned.backup(library)
        library.execute("PRAGMA foreign_keys = ON")
        for track_id, file in library.execute("SELECT id, path FROM tracks").fetchall():
            if names := tags.get(os.fsdecode(file or b"")):
                library.execute(
                    "UPDATE tracks SET artist = ?, album = ?, genre = ? WHERE id = ?", (*names, track_id)
                )
            else:
                library.execute("DELETE FROM tracks WHERE id = ?", (track_id,))
    return path


def take_tags(library: Path) -> None:
    """As `correct --from-tags`, but from the library, since the files have no such tags."""
    with closing(sqlite3.connect(library)) as tracks, (FOLDER / "tags.csv").open("w") as file:
        writer = csv.writer(file)
        writer.writerow(["path", "tag", "recording"])
        query = "SELECT path, genre, fingerprint FROM tracks JOIN recordings ON recording = recordings.id"
        for path, genre, recording in tracks.execute(f"{query} WHERE genre != ''"):
            writer.writerow([os.fsdecode(path), genre, f"r{recording % 2**64:016x}"])
    earmark.Word(library=library).load(FOLDER / "tags.csv")


def guesses(library: Path, clips: Clips) -> tuple[float, float, float]:
    """For these clips: the accuracy, the share that is sure, and the accuracy of those."""
    tracks = earmark.Collection(library=library).query(limit=10**6).tracks
    right, sure = [], []
    for track in tracks:
        if clip := clips.get(track["path"]):
            scores = track.get("yours_scores") or {"": 0}
            right.append(max(scores, key=scores.__getitem__) == clip.genre)
            sure.append(track.get("yours") is not None)
    return (
        statistics.mean(right),
        statistics.mean(sure),
        np.logical_and(right, sure).sum() / max(sum(sure), 1),
    )


def curve(clips: Clips, listed: bool, seed: int, chosen: bool) -> list[tuple[float, ...]]:
    """At each mark: `guesses` for the clips not asked about, and the accuracy that Earmark shows."""
    random = np.random.default_rng(seed)
    paths = sorted(clips)
    rest = {paths[i]: clips[paths[i]] for i in random.permutation(len(paths))[: len(paths) * 9 // 10]}
    library = library_of(dict.fromkeys(rest, ("", "", "")))
    word, review = earmark.Word(library=library), earmark.Review(library=library)
    ids = {
        track["path"]: track["id"] for track in earmark.Collection(library=library).query(limit=10**6).tracks
    }
    if listed:
        word.use_list(sorted({clip.genre for clip in clips.values()}))
    points: list[tuple[float, ...]] = []
    for answers in range(0, MARKS[-1] + 1, 5):
        if answers in MARKS:
            points.append((*guesses(library, rest), review.standing().accuracy or np.nan))
        for path in [question["path"] for question in review.questions(5)] if chosen else list(rest)[:5]:
            word.correct([ids[path]], genre=rest.pop(path).genre)
    return points


def curves() -> None:
    heading("Answers", "", *map(str, MARKS))
    for name, clips, listed in sources():
        chosen, at_random = (
            np.mean([curve(clips, listed, seed, is_chosen) for seed in SEEDS], axis=0).T
            for is_chosen in (True, False)
        )
        lines = {
            "accuracy": chosen[0],
            "with random questions": at_random[0],
            "accuracy shown": chosen[3],
            "sure": chosen[1],
            "of those, right": chosen[2],
        }
        for title, values in lines.items():
            row(name if title == "accuracy" else "", title, *[f"{x:.2f}" if x > 0 else "" for x in values])


def beside_train() -> None:
    """From the corrections, or the tags, of some artists to the tracks of the others."""
    heading("Artists told", "Share", "`train`", "`yours`, corrections", "`yours`, tags", "accuracy shown")
    everything = [("both, 19 made-up names", made_up(gtzan() | four_q()), False)] * (
        "EARMARK_4Q" in os.environ
    )
    for name, clips, listed in [*sources(), *everything]:
        artists = sorted({clip.artist for clip in clips.values()})
        for share in (0.1, 0.8):
            results = []
            for seed in SEEDS:
                told = set(np.random.default_rng(seed).permutation(artists)[: int(share * len(artists))])
                examples = {path: clip.genre for path, clip in clips.items() if clip.artist in told}
                others = {path: clip for path, clip in clips.items() if path not in examples}
                results.append(
                    [trained_accuracy(examples, others), *yours_accuracies(clips, examples, listed)]
                )
            row(name, f"{share:.0%}", *[f"{x:.3f}" for x in np.mean(results, axis=0)])


def trained_accuracy(examples: dict[str, str], others: Clips) -> float:
    model = earmark.train(examples, library=SCANNED).model.named("trained")
    scores = {t["path"]: t["trained_scores"] for t in earmark.scan(others, models=[model], library=SCANNED)}
    return statistics.fmean(max(scores[path], key=scores[path].get) == others[path].genre for path in others)


def yours_accuracies(clips: Clips, examples: dict[str, str], listed: bool) -> list[float]:
    others = {path: clip for path, clip in clips.items() if path not in examples}
    library = library_of({path: (clip.artist, "", examples.get(path, "")) for path, clip in clips.items()})
    word = earmark.Word(library=library)
    if listed:
        word.use_list(sorted({clip.genre for clip in clips.values()}))
    take_tags(library)
    from_tags = guesses(library, others)[0]
    for genre in sorted(set(examples.values())):
        word.correct([path for path in examples if examples[path] == genre], genre=genre)
    return [
        guesses(library, others)[0],
        from_tags,
        earmark.Review(library=library).standing().accuracy or np.nan,
    ]


def doubts() -> None:
    """A twentieth of the tags are swapped. Every other flag counts as false, though some tags are wrong."""
    heading("Tags", "By", "Flags that are swaps", "Swaps found", "Flags with no swap")
    named = [("4Q, 9 genres", four_q(), True)] * ("EARMARK_4Q" in os.environ)
    for name, clips, _ in [
        ("GTZAN", gtzan(), True),
        ("GTZAN, made-up names", made_up(gtzan()), False),
        *named,
    ]:
        genres = sorted({clip.genre for clip in clips.values()})
        for unit in ("artist", "track"):
            lot_of = {
                path: f"{clip.artist or path} {clip.genre}" if unit == "artist" else path
                for path, clip in clips.items()
            }
            lots = sorted(set(lot_of.values()))
            hits = flags = swaps = 0
            for seed in (*SEEDS, None):
                random = np.random.default_rng(seed)
                swapped = random.permutation(lots)[: 0 if seed is None else len(lots) // 20]
                shifts = {lot: random.integers(1, len(genres)) for lot in swapped}
                tags = {
                    path: (
                        clip.artist * (unit == "artist"),
                        "",
                        genres[(genres.index(clip.genre) + shifts.get(lot_of[path], 0)) % len(genres)],
                    )
                    for path, clip in clips.items()
                }
                found = earmark.Review(library=library_of(tags)).doubts()
                if seed is not None:
                    hits += len({lot_of[doubt["paths"][0]] for doubt in found} & set(shifts))
                    flags += len(found)
                    swaps += len(shifts)
            row(name, unit, f"{hits / flags:.2f}", f"{hits / swaps:.2f}", f"{len(found)} of {len(lots)}")


def large_library(tracks: int, labels: int, tagged: int) -> Path:
    """GTZAN, and empty files in albums of ten. Each has a blend of the features of clips that stand for its
    label, its artist and itself."""
    clips = gtzan()
    path = library_of(dict.fromkeys(clips, ("", "", "")))
    random = np.random.default_rng(0)
    values = earmark.features(clips, library=path).values
    with closing(sqlite3.connect(path)) as library, library:
        first = library.execute("SELECT max(id) + 1 FROM recordings").fetchone()[0]
        for i in range(tracks - len(clips)):
            album, artist = i // 10, i // 20
            label = artist % labels
            file = FOLDER / f"music/{artist}/{album}/{i}.flac"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
            fingerprint = int(random.integers(2**63))
            parts = values[[label * 5 % len(values), artist * 7919 % 997, random.integers(len(values))]]
            sound = np.array([0.4, 0.3, 0.3], "f4") @ parts
            is_wrong = album % 47 == 0
            genre = f"Shelf {(label + 77 * is_wrong) % labels}" if i < tagged else ""
            library.execute("INSERT INTO recordings VALUES (?, ?)", (first + i, fingerprint))
            library.execute(
                "INSERT INTO tracks (recording, path, size, modified, changed, inode, device, audio, midi,"
                " artist, title, album, genre) VALUES (?, ?, 0, 0, 0, 0, 0, ?, 0, ?, ?, ?, ?)",
                (
                    first + i,
                    bytes(file),
                    fingerprint,
                    f"Artist {artist}",
                    f"Song {i}",
                    f"Album {album}",
                    genre,
                ),
            )
            library.execute(
                "INSERT INTO analyses VALUES (?, 'musicnn/1', 0, '', 200, ?)", (first + i, sound.tobytes())
            )
    take_tags(path)
    return path


def speed() -> None:
    library = large_library(tracks=100_000, labels=200, tagged=60_000)
    song = next(iter(gtzan()))
    heading("100,000 tracks, 200 labels, 60,000 tagged", "Seconds", "CPU seconds", "Peak MB")
    jobs: list[tuple[str, list[str], int]] = [
        ("the first fit, in `review --format jsonl`", ["review", "--format", "jsonl"], 1),
        ("the first `review --doubts`", ["review", "--doubts"], 1),
        ("`correct`", ["correct", song, "--genre", "Shelf 1"], 1),
        ("`review --format jsonl`", ["review", "--format", "jsonl"], 3),
        ("`review`, with the doubts", ["review"], 3),
        ("`scan` of one file", ["scan", song], 3),
    ]
    for name, arguments, repeats in jobs:
        cost = run([EARMARK, *arguments, "--library", library], repeats=repeats)
        row(name, cost.wall, cost.cpu, cost.megabytes)

    word, review = earmark.Word(library=library), earmark.Review(library=library)
    question = review.questions(1)[0]
    costs = []
    for answer in range(100):
        wall, cpu = time.perf_counter(), time.process_time()
        word.correct(question["album_ids"], genre=f"Shelf {answer}")
        question = review.questions(1)[0]
        costs.append((time.perf_counter() - wall, time.process_time() - cpu))
    for name, part in (("1 to 10", costs[:10]), ("91 to 100", costs[-10:])):
        row(f"in a process, an album's answer and the next question: {name}", *np.median(part, axis=0), "")


if __name__ == "__main__":
    main(curves, beside_train, doubts, speed)
