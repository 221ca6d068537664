"""Times MIDI beside symusic, mido and music21. Name parts to run just those."""

import time
from collections import Counter
from functools import partial
from itertools import pairwise
from pathlib import Path

import mido
import music21
import symusic
from harness import DATA, EARMARK, WORK, cpu_seconds, heading, main, micro, remove_library, row, run

MAESTRO = sorted(DATA.glob("midi-maestro/*/*.midi"))
LIBRARY = WORK / "midi.db"


def parsing() -> None:
    def peer() -> None:
        for path in MAESTRO:
            symusic.Score(path)

    ours, theirs = min(float(micro("parse", *MAESTRO)) for _ in range(3)), cpu_seconds(peer)
    heading(f"Parsing MAESTRO, {len(MAESTRO):,} files", "CPU seconds", "÷ Earmark")
    row("Earmark", ours, "")
    row("symusic", theirs, theirs / ours)


def scanning() -> None:
    command = [EARMARK, "scan", DATA / "midi-maestro", "--library", LIBRARY]
    ours, again = run(command, partial(remove_library, LIBRARY)), run(command)
    start = time.process_time()
    for path in MAESTRO:
        mido.MidiFile(path)
    peer = time.process_time() - start
    heading("MAESTRO", "CPU seconds", "÷ the first scan")
    row("`earmark scan`", ours.cpu, "")
    row("`earmark scan` again", again.cpu, "")
    row("mido, only reading", peer, peer / ours.cpu)


def melody_counts(path: Path) -> Counter[tuple[int, int]]:
    chords = music21.converter.parse(path, forceSource=True).flatten().notes
    tops: dict[object, int] = {}
    for chord in chords:
        tops[chord.offset] = max(tops.get(chord.offset, 0), *(pitch.midi for pitch in chord.pitches))
    return Counter(pairwise((b - a) % 12 for a, b in pairwise(tops.values())))


def paper() -> None:
    """Every fifth of Mozart's and Liszt's files. The peer is spared the learning."""
    paths = [path for path in MAESTRO if path.parent.name in ("mozart", "liszt")][::5]
    (WORK / "pair.csv").write_text("path,label\n" + "".join(f"{path},{path.parent.name}\n" for path in paths))
    recipe = ["--features", "melody", "--learner", "centroid"]
    ours = run(
        [EARMARK, "evaluate", WORK / "pair.csv", *recipe, "--library", LIBRARY],
        partial(remove_library, LIBRARY),
    )
    start = time.process_time()
    for path in paths:
        melody_counts(path)
    peer = time.process_time() - start
    heading(f"The paper's method, {len(paths)} files", "CPU seconds", "÷ Earmark")
    row("Earmark, files to cross-validation", ours.cpu, "")
    row("music21, files to n-grams", peer, peer / ours.cpu)


def long() -> None:
    heading(
        "One file of MAESTRO's pieces in turn",
        "notes",
        "hours",
        "a first scan, s",
        "peak MB",
        "symusic's parse, s",
    )
    for count in (1, 20, 200):
        joined = symusic.Score(MAESTRO[0])
        for path in MAESTRO[1:count]:
            joined.tracks[0].notes.extend(
                symusic.Score(path).resample(joined.tpq).shift_time(joined.end()).tracks[0].notes
            )
        joined.dump_midi(file := WORK / "long.mid")
        cost = run([EARMARK, "scan", file, "--library", LIBRARY], partial(remove_library, LIBRARY), repeats=5)
        hours = joined.to("second").end() / 3600
        row(
            count,
            f"{joined.note_num():,}",
            hours,
            cost.wall,
            cost.megabytes,
            cpu_seconds(partial(symusic.Score, file)),
        )


def folds() -> None:
    cost = run(
        [
            EARMARK,
            "evaluate",
            DATA / "midi-maestro/labels.csv",
            "--label",
            "composer",
            "--folds",
            5,
            "--library",
            LIBRARY,
        ]
    )
    heading("MAESTRO", "seconds", "peak MB")
    row("5 folds, all 32 composers", cost.wall, cost.megabytes)


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    main(parsing, scanning, paper, long, folds)
