"""Times `earmark tag --write` beside mutagen doing the same safe write, and beside a bare copy.

All three copy each file to a sibling, sync it, rename it and sync the folder, 64 files at a time on the same
number of cores. mutagen also saves a genre and a mood in the copy, reads all tags back, compares the audio
and journals the old values. It is spared what Earmark does beyond that: noting provenance, updating a
library, and starting up.
"""

import csv
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from typing import Any

import mutagen
import mutagen.id3
import mutagen.mp4
from harness import EARMARK, WORK, heading, main, row
from inputs import ffmpeg

KINDS = {"mp3": "-b:a 192k", "flac": "-sample_fmt s16", "m4a": "-movflags faststart", "ogg": ""}
SIZES = [("clips of 10 s", 10, 2000), ("tracks of 4 min", 240, 100)]
BATCH = 64
ROUNDS = 9


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}")


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    os.fsync(descriptor)
    os.close(descriptor)


def copy(path: Path) -> str:
    shutil.copy2(path, draft_of(path))
    return ""


def same_audio(path: Path) -> bool:
    """mutagen does not say where the audio lies. In these files it is all but the head."""
    size = path.stat().st_size
    with path.open("rb", 0) as old, draft_of(path).open("rb", 0) as new:
        for file in (old, new):
            file.seek(size // 40 + 8192 - size, os.SEEK_END)
        return all(block == new.read(len(block)) for block in iter(lambda: old.read(1 << 17), b""))


def copy_and_tag(path: Path) -> str:
    """Gives the old values."""
    copy(path)
    file = mutagen.File(draft_of(path))
    new: dict[str, Any] = {"genre": ["Jazz"], "mood": ["Happy"]}
    if path.suffix == ".mp3":
        new = {"TCON": mutagen.id3.TCON(3, "Jazz"), "TMOO": mutagen.id3.TMOO(3, "Happy")}
    if path.suffix == ".m4a":
        new = {"\xa9gen": ["Jazz"], "----:com.apple.iTunes:MOOD": [mutagen.mp4.MP4FreeForm(b"Happy")]}
    old = dict(file)
    file.update(new)
    file.save()
    if dict(mutagen.File(draft_of(path))) != old | new or not same_audio(path):
        raise RuntimeError(f"{path} does not read back")
    return repr([old.get(key) for key in new])


def put_in_place(path: Path) -> None:
    draft_of(path).replace(path)


def with_python(files: list[Path], prepare: Callable[[Path], str], pool: Executor) -> None:
    journal = sqlite3.connect(files[0].parents[2] / "journal.db")
    journal.executescript("PRAGMA journal_mode = WAL; CREATE TABLE old (path, value)")
    for start in range(0, len(files), BATCH):
        batch = files[start : start + BATCH]
        old = list(pool.map(prepare, batch, chunksize=4))
        list(pool.map(sync, map(draft_of, batch), chunksize=8))
        with journal:
            journal.executemany("INSERT INTO old VALUES (?, ?)", zip(map(str, batch), old, strict=True))
        list(pool.map(put_in_place, batch, chunksize=8))
        for folder in {path.parent for path in batch}:
            sync(folder)
    journal.close()


def with_earmark(files: list[Path]) -> None:
    folder = files[0].parents[2]
    options = ["--plan", f"{folder}/plan.csv", "--library", f"{folder}/library.db"]
    subprocess.run([EARMARK, "tag", "--write", *options], check=True, capture_output=True)


def stock(folder: Path, sources: list[Path], count: int) -> list[Path]:
    """Albums of twelve tracks, and the plan to tag them."""
    files = []
    for i in range(count):
        source = sources[i % len(sources)]
        files.append(folder / f"music/{i // 12}/{i}{source.suffix}")
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, files[-1])
        os.utime(files[-1], (0, 0))  # Earmark lets a file that has just changed settle
    rows = [(path, field, "", new) for path in files for field, new in (("GENRE", "Jazz"), ("MOOD", "Happy"))]
    with (folder / "plan.csv").open("w", newline="") as plan:
        csv.writer(plan).writerows([("path", "field", "old", "new"), *rows])
    os.sync()
    return files


def make_sources(folder: Path, seconds: int) -> list[Path]:
    sound = ["-f", "lavfi", "-i", f"anoisesrc=d={seconds}:c=pink:r=44100:seed=1", "-ac", "2"]
    tags = [word for name in ("title", "artist", "album") for word in ("-metadata", f"{name}=Some {name}")]
    for kind, options in KINDS.items():
        ffmpeg(*sound, *tags, *options.split(), folder / f"source.{kind}")
    return [folder / f"source.{kind}" for kind in KINDS]


def speed() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=WORK) as scratch,
        ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):
        writers: dict[str, Callable[[list[Path]], None]] = {
            "Earmark": with_earmark,
            "mutagen": lambda files: with_python(files, copy_and_tag, pool),
            "Bare copy": lambda files: with_python(files, copy, pool),
        }
        heading("MP3, FLAC, M4A and Ogg in equal numbers", *(f"{name} s" for name in writers))
        for title, seconds, count in SIZES:
            sources = make_sources(Path(scratch), seconds)
            times: dict[str, list[float]] = {name: [] for name in writers}
            for turn in range(ROUNDS):  # in changing order, since a disk's stalls may have a rhythm
                for name, write in random.Random(turn).sample(list(writers.items()), len(writers)):
                    with tempfile.TemporaryDirectory(dir=scratch) as folder:
                        files = stock(Path(folder), sources, count)
                        began = time.perf_counter()
                        write(files)
                        times[name].append(time.perf_counter() - began)
            megabytes = statistics.mean(source.stat().st_size for source in sources) * count / 1e6
            row(f"{count:,} {title}, {megabytes:.0f} MB", *map(statistics.median, times.values()))


if __name__ == "__main__":
    main(speed)
