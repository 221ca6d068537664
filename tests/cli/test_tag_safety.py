"""Permissions, links, times, full disks and kills."""

import os
import random
import resource
import signal
import subprocess
import time

import pytest
from tagging import Shelf, fields
from tagging import shelf as shelf

APPLY = ["tag", "--plan", "plan.csv", "--write"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def stock(shelf, count):
    """Copies of a few kinds of file, and a plan to tag them."""
    kinds = [shelf.add(f"a.{kind}", "-t", "1") for kind in ("mp3", "flac", "ogg", "m4a")]
    copies = [shelf.copy(kinds[i % 4], f"{i % 3}/{i}{kinds[i % 4].suffix}") for i in range(count)]
    shelf.write_plan([(path, "GENRE", "", "Jazz") for path in kinds + copies])
    return shelf.contents()


def test_mode_owner_and_attributes_are_kept(shelf):
    path = shelf.add("a.mp3")
    path.chmod(0o640)
    os.setxattr(path, "user.rating", b"5")
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    before = path.stat()
    shelf.tag("--write")
    after = path.stat()
    assert fields(path)["GENRE"] == ["Jazz"]
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)
    assert os.getxattr(path, "user.rating") == b"5"


def test_a_read_only_file_is_refused(shelf):
    shelf.add("a.mp3").chmod(0o444)
    before = shelf.contents()
    assert "a.mp3: it is read-only" in shelf.tag("--write", status=1).stderr
    assert shelf.contents() == before


def test_a_read_only_output_is_not_replaced(shelf):
    shelf.write_plan([(shelf.add("a.mp3"), "GENRE", "", "Mine")])
    shelf.plan.chmod(0o444)
    assert "plan.csv: it is read-only" in shelf.tag("--plan", shelf.plan, status=2).stderr
    assert shelf.read_plan()[0][3] == "Mine"


def test_a_file_behind_the_standard_output_is_not_replaced(shelf, song):
    shelf("scan", song / "a.mp3")
    (playlist := shelf.folder / "list.m3u8").write_text("#EXTM3U\nmine.mp3\n")
    with playlist.open("a") as file:
        assert shelf.start("playlist", "-o", "/dev/stdout", **QUIET | {"stdout": file}).wait() == 0
    lines = playlist.read_text().splitlines()
    assert (lines[1], lines[-1]) == ("mine.mp3", str(song / "a.mp3"))


def test_a_symbolic_link_stays_one(shelf):
    target = shelf.add("a.mp3").rename(shelf.folder / "elsewhere.mp3")
    (link := shelf.music / "link.mp3").symlink_to(target)
    shelf.tag("--write")
    assert link.is_symlink()
    assert fields(target)["GENRE"] == ["Jazz"]


def test_hard_links_are_parted_only_when_asked(shelf):
    path = shelf.add("a.mp3")
    (other := shelf.folder / "seeded.mp3").hardlink_to(path)
    assert "hard links" in shelf.tag("--write", status=1).stderr
    assert path.samefile(other)
    shelf.tag("--write", "--split-links")
    assert ("GENRE" in fields(path), "GENRE" in fields(other)) == (True, False)


@pytest.mark.parametrize("keep", [False, True])
def test_the_time_moves_on_unless_kept(shelf, keep):
    path = shelf.add("a.mp3")
    done = shelf.add("b.mp3", "-metadata", "genre=x", "-metadata", "mood=y")
    for each in (path, done):
        os.utime(each, ns=(1, 10**18 + 1))
    for step in (lambda: shelf.tag("--write", *["--keep-time"] * keep), lambda: shelf("undo")):
        assert str(path) in step().stdout
        assert (path.stat().st_mtime_ns == 10**18 + 1, done.stat().st_mtime_ns) == (keep, 10**18 + 1)


def test_the_temporary_folder_is_not_used(shelf):
    shelf.write_plan([(path := shelf.add("a.mp3"), "GENRE", "", "Jazz")])
    shelf.apply(env=shelf.env | {"TMPDIR": str(shelf.folder / "absent")})
    assert fields(path)["GENRE"] == ["Jazz"]


def test_a_write_that_is_cut_short_leaves_the_file_as_it_was(shelf):
    large = shelf.add("large.flac", "-metadata_header_padding", "0", sound="anoisesrc=d=30")
    small = shelf.add("small.mp3")
    before = shelf.contents()
    shelf.write_plan([(path, "GENRE", "", "Jazz") for path in (large, small)])
    result = shelf.apply(
        status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
    )
    assert "large.flac: File too large" in result.stderr
    assert fields(small)["GENRE"] == ["Jazz"]
    shelf("undo")
    assert shelf.contents() == before


@pytest.mark.slow
def test_a_full_disk_loses_nothing(tmp_path):
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "none", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("needs the right to mount a small file system")
    try:
        shelf = Shelf(tmp_path)  # so the journal runs out of room too
        old = stock(shelf, 100)
        shelf.apply()
        new = shelf.contents()
        shelf("undo")
        statuses = set()
        for free in range(0, 1_600_000, 40_000):
            space = os.statvfs(tmp_path)
            (tmp_path / "filler").write_bytes(bytes(space.f_bavail * space.f_frsize - free))
            statuses.add(shelf.start(*APPLY, **QUIET).wait())
            assert all(content in (old[path], new[path]) for path, content in shelf.contents().items())
            (tmp_path / "filler").unlink()
            shelf("undo")
            assert shelf.contents() == old
        assert statuses == {0, 1, 2}
    finally:
        subprocess.run(["umount", tmp_path], check=True)


@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing(shelf):
    old = stock(shelf, 200)
    began = time.monotonic()
    shelf.apply()
    span, new = time.monotonic() - began, shelf.contents()
    shelf("undo")

    chance, kills, partial = random.Random(1), 0, 0
    while kills < 200:
        for command in (APPLY, ["undo"]):
            process = shelf.start(*command, **QUIET)
            time.sleep(chance.uniform(0, span))
            process.kill()
            kills += process.wait() == -signal.SIGKILL
            if "tag" in command:
                span *= 1.02 if process.returncode else 0.9  # follows the machine's load
            now = {path: path.read_bytes() for path in old}
            assert all(now[path] in (old[path], new[path]) for path in old)
            partial += now not in (old, new)
        shelf("undo")
        assert shelf.contents() == old  # which also says that no draft is left
    assert partial > 20


def test_ctrl_c_leaves_no_drafts(shelf):
    old = stock(shelf, 1000)
    process = shelf.start(*APPLY, stdout=subprocess.DEVNULL)
    while process.poll() is None and not any(name.startswith(".") for name in os.listdir(shelf.music / "0")):
        time.sleep(0.001)
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate()[1]
    assert shelf.contents().keys() == old.keys()
    shelf("undo")
    assert shelf.contents() == old


def test_two_runs_at_once_take_turns(shelf):
    old = stock(shelf, 200)
    processes = [shelf.start(*APPLY, **QUIET) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    shelf("undo")
    assert shelf.contents() == old
