"""A library of GTZAN, and larger ones grown from it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
from harness import DATA, EARMARK, WORK, remove_library, run

GTZAN = DATA / "gtzan"
FOLDER = WORK / "similar"
LIBRARY = FOLDER / "gtzan.db"
NETWORK_COLUMNS = 624  # the pooled channels and the units; the others must stay in their ranges


def scan_gtzan() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    run([EARMARK, "scan", GTZAN, "--library", LIBRARY], repeats=1)


def grown(size: int) -> Path:
    """A library of GTZAN's rows with noise added to the sound, each a link to its clip."""
    path, links, random = FOLDER / f"{size}.db", FOLDER / "links", np.random.default_rng(0)
    remove_library(path)
    shutil.copy(LIBRARY, path)
    shutil.rmtree(links, ignore_errors=True)
    with closing(sqlite3.connect(path)) as library, library:
        real = library.execute(
            "SELECT path, recording, features, data FROM tracks JOIN analyses USING (recording)"
            " WHERE features GLOB 'musicnn/*' AND status = 0"
        ).fetchall()
        rows = np.array([np.frombuffer(data, "f4") for *_, data in real])
        spread = 0.2 * rows.std(axis=0) * (np.arange(rows.shape[1]) < NETWORK_COLUMNS)
        for i in range(len(real), size):
            artist, (clip, original, features, _) = f"Artist {i % 4001}", real[i % len(real)]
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
                "INSERT INTO analyses SELECT ?, features, status, message, ?, iif(features = ?, ?, data)"
                " FROM analyses WHERE recording = ?",
                (recording, random.uniform(120, 400), features, values.tobytes(), original),
            )
    return path
