"""Times every command, and the same job through the C++ library and Python. Name parts to run just those."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import inputs
from harness import EARMARK, WORK, Cost, built, heading, main, remove_library, row, run

COLUMNS = ("command, s", "C++, s", "Python, s", "command's MB")


@dataclass
class Verb:
    arguments: str  # of the command, in which PATH and OUTPUT stand for files
    python: str
    output: str = ""


VERBS = {
    "scan": Verb("scan PATH", "scan(PATH, **SETTINGS)"),
    "features": Verb("features PATH", "features(PATH, **SETTINGS)"),
    "train": Verb("train PATH -o OUTPUT", "train(PATH, **SETTINGS)", "verbs.model"),
    "evaluate": Verb("evaluate PATH", "evaluate(PATH, **SETTINGS)"),
    "similar": Verb("similar PATH", "similar(PATH, **SETTINGS)"),
    "playlist --like": Verb(
        "playlist --like PATH -o OUTPUT", "playlist(OUTPUT, like=PATH, **SETTINGS)", "verbs.m3u8"
    ),
    "playlist --mix": Verb(
        "playlist --mix -o OUTPUT", "playlist(OUTPUT, mix=True, **SETTINGS)", "verbs.m3u8"
    ),
    "explain": Verb("explain PATH", "explain(PATH, **SETTINGS)"),
    "report": Verb("report -o OUTPUT", "report(OUTPUT, **SETTINGS)", "verbs.html"),
    "review": Verb("review --format jsonl", "Review(**SETTINGS).questions()"),
    "correct": Verb("correct PATH --genre Doom", "Word(**SETTINGS).correct(PATH, genre='Doom')"),
    "genres": Verb("genres", "Word(**SETTINGS).genre_tags()"),
    "forget": Verb("forget PATH", "Collection(**SETTINGS).forget(PATH)"),
    "tag": Verb("tag PATH", "tag(PATH, **SETTINGS)"),
    "tag --write": Verb("tag PATH --write", "tag(PATH, write=True, **SETTINGS)"),
    "undo": Verb("undo", "undo(**SETTINGS)"),
}


def jobs_of(name: str, path: Path, library: Path) -> list[list[object]]:
    """The same job through the command, C++ and Python."""
    verb = VERBS[name]
    files = {"PATH": path, "OUTPUT": WORK / verb.output}
    command: list[object] = [
        EARMARK,
        *(files.get(word, word) for word in verb.arguments.split()),
        "--library",
        library,
    ]
    values = str(path), str(files["OUTPUT"]), {"library": str(library)}
    script = f"import earmark; PATH, OUTPUT, SETTINGS = {values!r}; earmark.{verb.python}"
    return [command, [built("verbs"), name, library, *files.values()], [sys.executable, "-c", script]]


def print_row(name: str, costs: Sequence[Cost]) -> None:
    row(name, *[cost.wall for cost in costs], costs[0].megabytes)


def table(title: str, music: Path, library: Path, repeats: int) -> None:
    """`music` is a file, or a collection of labelled folders."""
    track = min(music.glob("*/album 0/*.wav"), default=music)
    word = Path(f"{library}.word")

    def time(name: str, path: Path, before: Callable[[], object] = lambda: None) -> None:
        print_row(f"`{name}`", [run(job, before, repeats) for job in jobs_of(name, path, library)])

    def scan(path: Path) -> None:
        run(jobs_of("scan", path, library)[0], repeats=1)

    heading(title, *COLUMNS)
    remove_library(word)
    scan(music)
    for name in ("scan", "features", "tag", "report", "genres"):
        time(name, music)
    for name in ("similar", "playlist --like", "explain"):
        time(name, track)
    time("correct", track, before=partial(remove_library, word))
    time("review", music)
    remove_library(word)
    time("forget", track, before=partial(scan, track))
    scan(track)
    if music.is_dir():
        time("playlist --mix", music)
        for name in ("train", "evaluate"):
            time(name, music)
    pairs = zip(jobs_of("tag --write", music, library), jobs_of("undo", music, library), strict=True)
    turns = [(run(write, repeats=1), run(undo, repeats=1)) for write, undo in pairs]
    print_row("`tag --write`", [write for write, _ in turns])
    print_row("`undo`", [undo for _, undo in turns])


def new() -> None:
    heading("A first scan", *COLUMNS)
    library = WORK / "verbs.db"
    albums = inputs.albums("MP3 192k")
    cases = {
        "one MIDI file": (inputs.GAMES / "openttd/baseset/openmsx/tttheme2.mid", 5),
        "one MP3": (min(albums.rglob("*.mp3")), 5),
        "240 MP3s": (albums, 1),
        "1,000 clips": (inputs.collection(1000), 1),
    }
    for name, (music, repeats) in cases.items():
        jobs = jobs_of("scan", music, library)
        print_row(name, [run(job, partial(remove_library, library), repeats) for job in jobs])


def one() -> None:
    table("One MP3", inputs.tracks("MP3 VBR without a header", copies=1)[0], WORK / "one.db", repeats=5)


def thousand() -> None:
    table("1,000 clips", inputs.collection(1000), WORK / "collection-1000.db", repeats=3)


def hundred_thousand() -> None:
    library = WORK / "collection-100000.db"
    table("100,000 clips", inputs.collection(100_000), library, repeats=1)


if __name__ == "__main__":
    main(new, one, thousand, hundred_thousand)
