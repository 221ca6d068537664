"""A file that another program is still writing is never replaced."""

import os
import random
import shutil
import subprocess
import threading
import time

import pytest
from conftest import EARMARK
from tagging import NOISE, fields, settled
from tagging import shelf as shelf

KINDS = {
    "a.mp3": [],
    "no length.mp3": ["-write_xing", "0"],
    "a.flac": [],
    "a.ogg": [],
    "a.opus": [],
    "a.m4a": ["-movflags", "faststart"],
    "a.wav": [],
    "a.aiff": [],
    "a.wma": [],
    "a.wv": [],
    "a.tta": [],
}
NOBODY = 65534


def plan_for(shelf, paths):
    shelf.write_plan([(path, "GENRE", "", "Jazz") for path in paths])


def check_refused(shelf, paths, cause):
    """Both the preview and the write name each file with the cause, and no file changes."""
    plan_for(shelf, paths)
    before = shelf.contents()
    for result in (shelf("tag", "--plan", shelf.plan), shelf.apply(status=1)):
        lines = result.stderr.splitlines()
        assert [path for path in paths if not any(f"{path}: " in x and cause in x for x in lines)] == []
    assert shelf.contents() == before


def without_privileges():
    """Root, without its rights over other users' files. So it owns the test's folder, but not every file."""
    if os.geteuid() != 0 or not shutil.which("setpriv"):
        pytest.skip("needs root and setpriv, to make another user's file")
    return ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]


def test_a_file_that_is_open_for_writing_is_left_and_one_that_is_being_played_is_not(shelf):
    path, played = shelf.add("a.mp3"), shelf.add("played.mp3")
    with path.open("ab"), played.open("rb"):
        check_refused(shelf, [path], "still writing it")
        assert "still writing it" in shelf.tag("--write", status=1).stderr
    assert (fields(path).get("GENRE"), fields(played)["GENRE"]) == (None, ["Jazz"])


def test_undo_waits_for_a_writer_too(shelf):
    path = shelf.add("a.mp3")
    original = path.read_bytes()
    shelf.tag("--write")
    with path.open("r+b"):
        assert "still writing it" in shelf("undo", status=1).stderr
    shelf("undo")
    assert path.read_bytes() == original


def test_a_paused_download_is_left_until_it_is_whole(shelf):
    whole = {path: path.read_bytes() for path in (shelf.add(x, *KINDS[x], sound=NOISE) for x in KINDS)}
    chance = random.Random(1)
    for share in (0.5, 0.9, 0.99):
        for path, content in whole.items():
            path.write_bytes(content[: int(len(content) * share) - chance.randrange(100)])
            settled(path)
        check_refused(shelf, list(whole), "cut short")
    for path, content in whole.items():
        path.write_bytes(content)
        settled(path)
    assert f"Changed {len(whole)} of" in shelf.apply().stderr


@pytest.mark.parametrize("sparse", [False, True])
def test_a_file_that_has_its_size_but_not_its_audio_is_left(shelf, sparse):
    sound = "anoisesrc=d=30:r=44100:seed=1"
    paths = [shelf.add(name, *KINDS[name], sound=sound) for name in ("a.mp3", "a.flac", "a.opus", "a.m4a")]
    for path in paths:
        content = path.read_bytes()
        third = len(content) // 3
        with path.open("wb") as file:
            file.write(content[:third])
            if sparse:  # a torrent has its pieces in any order
                file.seek(2 * third)
            file.write(content[2 * third :] if sparse else bytes(len(content) - third))
        settled(path)
    check_refused(shelf, paths, "cut short")


def test_an_old_recording_of_a_stream_may_end_within_a_frame(shelf):
    path = shelf.add("a.mp3", "-write_xing", "0")
    path.write_bytes(path.read_bytes()[:-20])
    os.utime(path, (0, 10**9))
    shelf.tag("--write")
    assert fields(path)["GENRE"] == ["Jazz"]


@pytest.mark.slow
def test_a_writer_that_comes_and_goes_loses_nothing_and_a_new_file_is_tagged(shelf):
    """It is how a writer on another machine looks: never open here, and whole at each moment."""
    path = shelf.add("a.mp3", "-write_xing", "0", "-id3v2_version", "0")
    piece, pieces, done = path.read_bytes(), 1, threading.Event()

    def write():
        nonlocal pieces
        while not done.is_set():
            with path.open("ab") as file:
                file.write(piece)
            pieces += 1
            done.wait(0.3)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        plan_for(shelf, [path, new := shelf.add("new.mp3")])
        assert "a.mp3: cannot be written: another program" in shelf("tag", "--plan", shelf.plan).stderr
        new.touch()
        assert "a.mp3: another program" in shelf.apply(status=1).stderr
    finally:
        done.set()
        writer.join()
    assert (path.read_bytes(), fields(new)["GENRE"]) == (piece * pieces, ["Jazz"])


def test_a_writer_that_arrives_while_the_draft_waits_keeps_its_file(shelf):
    path = shelf.add("a.mp3")
    original = path.read_bytes()
    plan_for(shelf, [path])
    os.utime(path, (0, time.time() + 60))  # so the draft waits for the file to settle
    process = shelf.start("tag", "--plan", shelf.plan, "--write")
    while process.poll() is None and not list(shelf.music.glob(".earmark-*")):
        time.sleep(0.001)
    with path.open("ab") as file:  # which breaks the lease, and must not end Earmark with a signal
        errors = process.communicate()[1]
        file.write(b"more")
    assert (process.returncode, "still writing it" in errors) == (1, True)
    assert shelf.contents() == {path: original + b"more"}


def test_another_users_file_is_refused_with_the_true_cause(shelf):
    prefix = without_privileges()
    path = shelf.add("a.mp3")
    os.chown(path, NOBODY, 0)
    path.chmod(0o664)
    plan_for(shelf, [path])

    def errors(*options):
        command = [*prefix, EARMARK, "tag", "--plan", shelf.plan, *options]
        return subprocess.run(command, env=shelf.env, capture_output=True, text=True).stderr

    assert "belongs to another user" in errors() and "belongs to another user" in errors("--write")
    # No lease can be had on it, so the writer must be found among the processes.
    with subprocess.Popen(
        [*prefix, "sh", "-c", 'exec 3>>"$0"; echo; read x', path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as writer:
        writer.stdout.readline()
        assert "still writing it" in errors("--write")
    assert "GENRE" not in fields(path)
