"""Times MIDI beside symusic, mido and music21. Name parts to run just those."""

import csv
import subprocess
import time
from collections import Counter
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

import mido
import music21
import symusic
from harness import DATA, EARMARK, WORK, cpu_seconds, heading, main, micro, remove_library, row, run

MAESTRO = sorted(DATA.glob("midi-maestro/*/*.midi"))
LIBRARY = WORK / "midi.db"


def labels_of(name: str) -> dict[str, dict[str, str]]:
    with (DATA / name / "labels.csv").open() as table:
        return {str((DATA / name / piece["path"]).resolve()): piece for piece in csv.DictReader(table)}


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


def similar() -> None:
    """Every fourth of ASAP's scores whose work MAESTRO has, against all of MAESTRO."""
    library = WORK / "similar-midi.db"
    run([EARMARK, "scan", DATA / "midi-maestro", "--library", library], repeats=1)
    played, written = labels_of("midi-maestro"), labels_of("midi-asap-scores")
    works = {piece["work"] for piece in played.values()}
    same_work, work_distances, other_distances = [], [], []
    for path, piece in [item for item in written.items() if item[1]["work"] in works][::4]:
        command = [EARMARK, "similar", path, "--count", len(played), "--format", "csv", "--library", library]
        printed = subprocess.run([str(part) for part in command], check=True, capture_output=True, text=True)
        found = list(csv.DictReader(printed.stdout.splitlines()))
        others = [line for line in found if played[line["path"]]["work"] != piece["work"]]
        same_work.append(found[0] not in others)
        work_distances.append(float(found[0]["distance"]))
        other_distances.append(float(others[len(others) // 2]["distance"]))
    heading(f"{len(same_work)} scores against MAESTRO", "")
    row("The nearest is of the same work", mean(same_work))
    row("Its median distance", median(work_distances))
    row("The median distance of other works", median(other_distances))
    row("CPU seconds", run([EARMARK, "similar", next(iter(written)), "--library", library]).cpu)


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
    main(parsing, scanning, paper, long, similar, folds)
