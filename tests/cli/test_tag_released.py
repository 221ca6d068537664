"""The journal and the plan that commit 2939d9d wrote. tests/fixtures/released/tags/make.sh tells how."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from conftest import ROOT, tune, write_wav
from killing import killer as killer
from killing import kills
from tagging import fields, set_tags, settled, swap
from tagging import shelf as shelf


def unpack(shelf):
    """As if the shelf's folder were /music. Gives the songs' folder, and their bytes from before the runs."""
    archive = ROOT / "tests/fixtures/released/tags/music.tar.xz"
    subprocess.run(["tar", "-xf", archive, "--no-same-owner", "-C", shelf.folder], check=True)
    with closing(sqlite3.connect(journal_of(shelf))) as journal, journal:
        move = "UPDATE files SET path = CAST(? || substr(path, length('/music/')) AS BLOB)"
        journal.execute(move, [str(shelf.folder)])
    return shelf.folder / "songs", contents(shelf.folder / "before")


def journal_of(shelf):
    return shelf.folder / "library.db.undo"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_its_runs_are_listed_and_undone_after_a_new_one(shelf):
    songs, before = unpack(shelf)
    rows = [line.split() for line in shelf("undo", "--list").stdout.splitlines()[1:]]
    assert [(row[0], row[3], row[4]) for row in rows] == [("1", "9", "0"), ("2", "7", "0"), ("3", "1", "1")]
    shelf.write_plan([(songs / "c.mp3", "GENRE", "Jazz; Bop", "Swing")])
    assert "This is run 4" in shelf.apply().stderr
    for summary in ("1 file of run 4", "7 files of run 2", "9 files of run 1"):
        assert summary in shelf("undo").stderr
    assert contents(songs) == before


def test_its_runs_follow_files_that_were_swapped_moved_or_edited(shelf):
    songs, before = unpack(shelf)
    swap(songs / "a.flac", songs / "b.flac")
    moved = (songs / "e.m4a").rename(shelf.music / "e.m4a")
    set_tags(songs / "f.opus", title="New")
    shelf("scan", shelf.music)
    shelf("undo")
    shelf("undo")
    after = contents(songs)
    assert (after["a.flac"], after["b.flac"]) == (before["b.flac"], before["a.flac"])
    assert moved.read_bytes() == before["e.m4a"]
    assert fields(songs / "f.opus").keys() & {"TITLE", "GENRE", "MOOD"} == {"TITLE"}


@pytest.mark.slow
def test_a_kill_at_any_write_of_the_migration_loses_nothing(shelf, killer):
    songs, before = unpack(shelf)
    tagged, versions = contents(songs), set()
    for _ in kills(shelf, killer, "undo", "--list", stride=3):
        shutil.copytree(
            shelf.folder, killed := shelf.folder / "killed", ignore=shutil.ignore_patterns("killed")
        )
        with closing(sqlite3.connect(killed / "library.db.undo")) as journal:
            versions.update(journal.execute("PRAGMA user_version").fetchone())
        shutil.rmtree(killed)
        shelf("undo")
        shelf("undo")
        assert contents(songs) == before
        for name, content in tagged.items():
            (songs / name).write_bytes(content)
            settled(songs / name)
    assert len(versions) == 2  # so there were kills before the migration's end, and after it


@pytest.mark.parametrize("genre", ["today's guess", "Reggae", "Polka"])
def test_its_plan_is_applied_and_only_a_label_that_no_model_has_is_a_correction(shelf, genre):
    unpack(shelf)
    song = settled(write_wav(shelf.music / "song.wav", tune("piano", 0)))
    scores = json.loads(shelf("scan", song, "--format", "jsonl").stdout)["genre"]["scores"]
    guess = max(scores, key=scores.get)
    genre = genre.replace("today's guess", guess)
    text = shelf.plan.read_text().replace("/music", os.fspath(shelf.music))
    shelf.plan.write_text(text.replace("Electronic", genre))
    shelf.apply()
    assert (fields(song)["GENRE"], fields(song)["MOOD"]) == ([genre], ["Positive"])
    assert shelf.learnt() == {"song.wav": "" if genre == guess else genre}
    assert ('"said"' in shelf("scan", song, "--format", "jsonl").stdout) == (genre == "Polka")
