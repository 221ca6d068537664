"""Times every verb through the command, the C++ library and Python. Name parts to run just those."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import inputs
from harness import EARMARK, WORK, built, heading, main, remove_library, row, run

LIBRARY = WORK / "verbs.db"
IN_PYTHON = ("scan", "features", "train", "evaluate", "similar")
OUTPUTS = {"train": WORK / "verbs.model", "playlist": WORK / "verbs.m3u8", "report": WORK / "verbs.html"}


def commands(verb: str, path: Path, library: Path) -> list[list[object]]:
    """The same job through each interface that has it."""
    output = OUTPUTS.get(verb, "")
    arguments: dict[str, list[object]] = {
        "playlist": ["playlist", "--like", path],
        "report": ["report"],
        "write": ["tag", path, "--write"],
        "undo": ["undo"],
    }
    command = [EARMARK, *arguments.get(verb, [verb, path]), *(["-o", output] if output else [])]
    script = f"import earmark; earmark.{verb}({str(path)!r}, library={str(library)!r})"
    python: list[list[object]] = [[sys.executable, "-c", script]] if verb in IN_PYTHON else []
    return [[*command, "--library", library], [built("verbs"), verb, library, path, output], *python]


def time(
    name: str, jobs: list[list[object]], repeats: int, before: Callable[[], object] = lambda: None
) -> None:
    costs = [run(job, before, repeats) for job in jobs]
    row(name, *[cost.wall for cost in costs], *[""] * (3 - len(costs)), costs[0].megabytes)


def table(title: str, music: Path, library: Path, repeats: int) -> None:
    heading(title, "command, s", "C++, s", "Python, s", "command's MB")
    run(commands("scan", music, library)[0], repeats=1)
    for verb in ("scan", "features", "tag", "report"):
        time(f"`{verb}`", commands(verb, music, library), repeats)
    for verb in ("similar", "playlist", "explain"):
        time(f"`{verb}`", commands(verb, next(music.rglob("*.wav"), music), library), repeats)
    for verb in ("train", "evaluate") if music.is_dir() else ():
        time(f"`{verb}`", commands(verb, music, library), repeats // 3)
    turns = zip(commands("write", music, library), commands("undo", music, library), strict=True)
    costs = [[run(job, repeats=1) for job in turn] for turn in turns]
    for name, (command, cpp) in zip(("`tag --write`", "`undo`"), zip(*costs, strict=True), strict=True):
        row(name, command.wall, cpp.wall, "", command.megabytes)


def new() -> None:
    heading("A first scan", "command, s", "C++, s", "Python, s", "command's MB")
    mp3s = inputs.different_mp3s(84)
    jobs = {
        "one MIDI file": (inputs.GAMES / "openttd/baseset/openmsx/tttheme2.mid", 11),
        "one MP3": (mp3s[0], 11),
        f"{len(mp3s):,} MP3s": (mp3s[0].parent, 1),
        "10,000 clips": (inputs.collection(10_000), 1),
    }
    for name, (music, repeats) in jobs.items():
        time(name, commands("scan", music, LIBRARY), repeats, partial(remove_library, LIBRARY))


def one() -> None:
    table("One MP3", inputs.tracks("MP3 VBR without a header")[0], WORK / "one.db", repeats=11)


def thousand() -> None:
    table("1,000 clips", inputs.collection(1000), WORK / "collection-1000.db", repeats=9)


def hundred_thousand() -> None:
    table("100,000 clips", inputs.collection(100_000), WORK / "collection-100000.db", repeats=3)


if __name__ == "__main__":
    main(new, one, thousand, hundred_thousand)
