"""A library and a model that release 0.1.0 wrote. tests/fixtures/released/library has them, with its answers.

The release scanned what `write_music` writes, by excerpts and whole, and trained crates.model on it.
"""

import gzip
import json
import os
import shutil
import sqlite3
import struct
import wave
from contextlib import closing

import numpy as np
import pytest
from conftest import ROOT
from killing import killer as killer
from killing import kills

FIXTURES = ROOT / "tests/fixtures/released/library"
WRITTEN_AT = 1_600_000_000


def write_music(folder):
    """Whole numbers alone, so that the bytes are the same on every machine."""
    ticks = np.arange(8000 * 5)
    for label, step in (("slow", 4000), ("fast", 1000)):
        (folder / label).mkdir(parents=True)
        for i in range(3):
            periods = 20 + (ticks // step * (7 + 4 * i) + 3 * i) % (23 + i)
            samples = (ticks % periods * 16000 // periods - 8000) * (step - ticks % step) // step
            with wave.open(str(folder / f"{label}/{i}.wav"), "wb") as file:
                file.setparams((1, 2, 8000, 0, "NONE", ""))
                file.writeframes(samples.astype("<i2").tobytes())
    notes = b"".join(bytes([0, 0x90, 60 + i * 5 % 12, 80, 48, 0x80, 60 + i * 5 % 12, 0]) for i in range(120))
    track = notes + b"\0\xff\x2f\0"
    (folder / "tune.mid").write_bytes(
        b"MThd\0\0\0\6\0\0\0\1\0\x60MTrk" + struct.pack(">I", len(track)) + track
    )
    for path in folder.rglob("*.*"):
        os.utime(path, (WRITTEN_AT, WRITTEN_AT))


@pytest.fixture
def music(earmark):
    """Only the paths and the parts of a stamp that a copy cannot keep are put right."""
    folder = earmark.folder / "music"
    write_music(folder)
    earmark.library.write_bytes(gzip.decompress((FIXTURES / "library.db.gz").read_bytes()))
    earmark.library.chmod(0o644)
    with closing(sqlite3.connect(earmark.library)) as library, library:
        assert library.execute("PRAGMA user_version").fetchall() == [(1,)]
        for number, old in library.execute("SELECT id, path FROM files").fetchall():
            path = earmark.folder / os.fsdecode(old).lstrip("/")
            stamp = path.stat()
            library.execute(
                "UPDATE files SET path = ?, changed = ?, inode = ?, device = ? WHERE id = ?",
                (bytes(path), stamp.st_ctime_ns, stamp.st_ino, stamp.st_dev, number),
            )
    return folder


def check_answers(earmark, *options):
    """They are the release's, but for the built-in models that were rebuilt."""
    found = earmark.scan("music", "--model", FIXTURES / "crates.model", *options)
    for line in (FIXTURES / "scan.jsonl").read_text().splitlines():
        released = json.loads(line)
        track = found.pop(released["path"])
        assert set(released) <= set(track)
        for model in {"crates"} & set(released):
            assert track[model]["labels"] == released[model]["labels"]
            assert track[model]["scores"] == pytest.approx(released[model]["scores"], abs=1e-3)
    assert not found


def is_kept(earmark, folder):
    """Whether the release's analyses serve these files."""

    def stored():
        with closing(sqlite3.connect(earmark.library)) as library:
            return library.execute("SELECT rowid, features, data FROM analyses").fetchall()

    before = stored()
    for options in ([], ["--whole"]):
        assert len(earmark("features", folder, "--exclude", "*.mid", *options).stdout.splitlines()) == 7
    return stored() == before


def swap(one, other):
    spare = one.rename(one.with_name("spare"))
    other.rename(one)
    spare.rename(other)


def test_it_answers_at_once_and_keeps_every_analysis(earmark, music):
    assert len(earmark.lines("similar", "music/slow/0.wav")) == 5
    assert "6 tracks" in earmark("report", "-o", "page.html").stderr
    assert earmark.library.stat().st_mode & 0o777 == 0o600
    assert is_kept(earmark, "music")
    assert earmark.analysed("music") == 6  # for what the release did not hear; `similar` has heard one
    check_answers(earmark)


def test_it_follows_files_that_moved_before_the_upgrade_or_were_copied_after(earmark, music):
    swap(music / "slow/0.wav", music / "fast/0.wav")
    shutil.move(shutil.copy2(music / "slow/1.wav", music / "copy.wav"), music / "slow/1.wav")
    assert is_kept(earmark, "music")
    shutil.copytree(music, earmark.folder / "new disk", copy_function=shutil.copyfile)
    assert is_kept(earmark, "new disk")
    swap(music / "slow/0.wav", music / "fast/0.wav")
    check_answers(earmark)


@pytest.mark.slow
def test_a_kill_at_any_write_leaves_it_whole(earmark, music, killer):
    outcomes = 0
    for _ in kills(earmark, killer, "similar", "music/slow/0.wav", stride=7):
        outcomes += 1
        assert is_kept(earmark, "music")
        check_answers(earmark)
        with closing(sqlite3.connect(earmark.library)) as library:
            assert library.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert library.execute("PRAGMA foreign_key_check").fetchall() == []
            assert library.execute("SELECT count(path) FROM tracks").fetchall() == [(7,)]
    assert outcomes > 5
