"""How often neighbours share a genre on GTZAN, and what the verbs that read a library cost as it grows."""

import csv
import json
import shutil
import sqlite3
import statistics
import subprocess
from contextlib import closing
from pathlib import Path

import bliss_audio
import numpy as np
from harness import DATA, EARMARK, WORK, cpu_seconds, heading, main, remove_library, row, run
from inputs import tracks

GTZAN = DATA / "gtzan"
FOLDER = WORK / "similar"
LIBRARY = FOLDER / "gtzan.db"
NETWORK_COLUMNS = 624  # the pooled channels and the units; the others must stay in their ranges


def scan_gtzan() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    remove_library(LIBRARY)
    run([EARMARK, "scan", GTZAN, "--library", LIBRARY], repeats=1)


def agreement() -> None:
    scan_gtzan()
    with (GTZAN / "labels.csv").open() as file:
        clips = {str((GTZAN / clip["path"]).resolve()): clip for clip in csv.DictReader(file)}
    shares = []
    for path, clip in clips.items():
        command = [str(EARMARK), "similar", path, "--count=110", "--format=jsonl", f"--library={LIBRARY}"]
        found = [clips[json.loads(line)["path"]] for line in subprocess.check_output(command).splitlines()]
        others = [other for other in found if not clip["artist"] or other["artist"] != clip["artist"]][:10]
        shares.append(sum(other["genre"] == clip["genre"] for other in others) / 10)
    print(f"Of the ten nearest by other artists, {statistics.mean(shares):.1%} share the genre.")


def grown(size: int) -> Path:
    """A library of GTZAN's rows with noise added, each a link to its clip."""
    path, links, random = FOLDER / f"{size}.db", FOLDER / "links", np.random.default_rng(0)
    remove_library(path)
    shutil.copy(LIBRARY, path)
    shutil.rmtree(links, ignore_errors=True)
    with closing(sqlite3.connect(path)) as library, library:
        real = library.execute(
            "SELECT path, features, data FROM tracks JOIN analyses USING (recording)"
        ).fetchall()
        rows = np.array([np.frombuffer(data, "f4") for _, _, data in real])
        spread = 0.2 * rows.std(axis=0) * (np.arange(rows.shape[1]) < NETWORK_COLUMNS)
        for i in range(len(real), size):
            artist, (clip, features, _) = f"Artist {i % 4001}", real[i % len(real)]
            link = links / artist / f"Track {i}.mp3"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(clip.decode())
            recording = library.execute("INSERT INTO recordings DEFAULT VALUES").lastrowid
            library.execute(
                "INSERT INTO tracks (recording, path, size, modified, changed, inode, device, midi, artist,"
                " title, album, genre) VALUES (?, ?, 1, 1, 1, 1, 1, 0, ?, ?, '', '')",
                (recording, bytes(link), artist, link.stem),
            )
            values = random.normal(rows[i % len(real)], spread).astype("f4")
            library.execute(
                "INSERT INTO analyses VALUES (?, ?, 0, '', ?, ?)",
                (recording, features, random.uniform(120, 400), values.tobytes()),
            )
    return path


def speed() -> None:
    scan_gtzan()
    songs = tracks("MP3 192k", copies=1)[:3]
    peer = cpu_seconds(lambda: [bliss_audio.Song(str(song)) for song in songs]) / len(songs)
    print(f"bliss-audio analyses an MP3 of 3 to 4 minutes in {peer:.2f} s of CPU time.")

    clip = GTZAN / "jazz/jazz.00010.mp3"
    jobs: dict[str, list[object]] = {
        "similar": ["similar", clip],
        "playlist --like": ["playlist", "--like", clip, "-o", FOLDER / "list.m3u8"],
        "playlist --auto": ["playlist", "--auto", FOLDER / "lists"],
        "explain --like": ["explain", clip, "--like", "Rock"],
        "report": ["report", "-o", FOLDER / "page.html"],
    }
    heading("Command", "Tracks", "Wall s", "CPU s", "MB")
    for size in (10_000, 100_000):
        library = grown(size)
        for name, args in jobs.items():
            cost = run([EARMARK, *args, "--library", library])
            row(f"`{name}`", f"{size:,}", cost.wall, cost.cpu, cost.megabytes)
    print(f"\nThe last page has {(FOLDER / 'page.html').stat().st_size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main(agreement, speed)
