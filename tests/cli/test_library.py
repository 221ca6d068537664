"""Walking folders, and keeping analyses."""

import os
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from conftest import EARMARK, ffmpeg, write_songs


@pytest.fixture
def music(earmark, crates):
    folder = earmark.folder / "music"
    shutil.copytree(crates / "dance", folder / "dance")
    return folder


def stored_paths(earmark):
    with closing(sqlite3.connect(earmark.library)) as library:
        return sorted(
            os.fsdecode(path) for (path,) in library.execute("SELECT path FROM tracks WHERE path IS NOT NULL")
        )


def workers_of(process):
    return [int(pid) for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


def reader_of(process, path):
    """The worker that has this file open, if one does."""
    for pid in workers_of(process):
        try:
            if any(link.readlink() == path for link in Path(f"/proc/{pid}/fd").iterdir()):
                return pid
        except OSError:
            pass
    return None


def test_clutter_is_skipped_and_each_file_is_found_once(earmark, song):
    folder = earmark.folder / "music"
    wanted = ["...And More/a.mp3", ".38/a.mp3", "LOUD.MP3", "d/a.mp3", "no extension"]
    unwanted = [
        "._a.mp3",
        ".AppleDouble/a.mp3",
        "#recycle/a.mp3",
        "@eaDir/a.mp3",
        ".Trash-1000/a.mp3",
        "a.mp3.part",
    ]
    unwanted += ["marked/below/a.mp3", "Podcasts/a.mp3", "d/a.DEMO.mp3"]
    for name in wanted + unwanted:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(song / "a.mp3", folder / name)
    (folder / "marked/.earmarkignore").touch()
    (folder / "notes.doc").write_text("Nothing to hear in this one.")
    (folder / "d/up").symlink_to("..")
    (folder / "a link.mp3").symlink_to("d/a.mp3")
    os.mkfifo(folder / "pipe.mp3")
    (folder / "device.mp3").symlink_to("/dev/zero")
    tracks = earmark.lines("scan", "--exclude", "podcasts/", "--exclude", "*.demo.*", "music", "music/d")
    assert [track["path"] for track in tracks] == [f"music/{name}" for name in wanted]


def test_what_is_named_but_unreadable_is_an_error_and_the_rest_goes_on(earmark, song):
    os.mkfifo(earmark.folder / "pipe.mp3")
    tracks = earmark.lines("scan", "missing.mp3", "pipe.mp3", song / "a.mp3", status=1)
    assert [track.get("message") for track in tracks] == [
        "No such file or directory",
        "not a regular file",
        None,
    ]


def test_a_second_scan_analyses_only_what_changed(earmark, music, crates):
    os.utime(music / "dance/1.wav", (time.time() + 3e7,) * 2)
    first = earmark.scan("music")
    assert earmark.analysed("music") == 0
    assert earmark.scan("music") == first

    # An edit that keeps the size, the date and all but a few bytes.
    edited = music / "dance/0.wav"
    before = edited.stat()
    with open(edited, "r+b") as file:
        file.seek(20_000)
        file.write(bytes(2000))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    shutil.copy(crates / "piano/0.wav", music / "new.wav")
    assert earmark.analysed("music") == 2
    assert earmark.analysed("music", "--rescan") == earmark.analysed("music", "--whole") == 11
    assert earmark.analysed("music") == earmark.analysed("music", "--whole") == 0


@pytest.mark.slow
def test_a_rescan_of_many_files_gives_the_same_at_any_jobs(earmark, crates):
    short = (crates / "dance/0.wav").read_bytes()[: 44 + 2 * 3 * 22050]
    for i in range(450):
        (earmark.folder / f"{i}.wav").write_bytes(short[:50_000] + bytes([i % 251] * 500) + short[50_500:])
    assert (
        earmark.lines("scan", ".")
        == earmark.lines("scan", ".", "--jobs", 1)
        == earmark.lines("scan", ".", "--jobs", 2)
    )


def test_moved_swapped_and_deleted_files_are_followed(earmark, music):
    before = earmark.scan("music")
    dance = music / "dance"
    (dance / "0.wav").rename(earmark.folder / "away.wav")
    shutil.copy2(dance / "1.wav", music / "copied.wav")
    (dance / "1.wav").unlink()
    (dance / "2.wav").rename(dance / "spare")
    (dance / "3.wav").rename(dance / "2.wav")
    (dance / "spare").rename(dance / "3.wav")
    (dance / "4.wav").unlink()
    assert earmark.analysed("music") == earmark.analysed("away.wav") == 0
    assert earmark.scan("music")["music/dance/2.wav"]["genre"] == before["music/dance/3.wav"]["genre"]
    assert stored_paths(earmark) == sorted(map(str, earmark.folder.rglob("*.wav")))


def test_a_folder_that_moved_and_left_a_link_is_followed(earmark, music):
    earmark("scan", "music")
    music.symlink_to(music.rename(earmark.folder / "moved"))
    assert earmark.analysed("music") == 0
    assert stored_paths(earmark) == sorted(map(str, (earmark.folder / "moved").rglob("*.wav")))


def test_an_unplugged_drive_loses_nothing(earmark, music):
    earmark("scan", "music")
    music.rename(earmark.folder / "unplugged")
    earmark("scan", "music", status=1)
    music.mkdir()
    earmark("scan", "music")
    music.rmdir()
    (earmark.folder / "unplugged").rename(music)
    assert earmark.analysed("music") == 0


def test_tracks_stay_listed_while_their_device_is_away(earmark, music):
    earmark("scan", "music")
    with closing(sqlite3.connect(earmark.library)) as library, library:
        library.execute("UPDATE tracks SET device = device + 1")
    (music / "dance").rename(earmark.folder / "unplugged")
    earmark("scan", "music")
    assert len(stored_paths(earmark)) == 10
    (earmark.folder / "unplugged").rename(music / "dance")
    assert earmark.analysed("music") == 0


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_a_stopped_scan_keeps_its_finished_work(earmark, stop):
    write_songs(earmark.folder, 100)
    with earmark.start("scan", ".", "--format", "jsonl", "--jobs", 1) as scan:
        scan.stdout.readline()
        workers = workers_of(scan)
        scan.send_signal(stop)
    assert 0 < earmark.analysed(".") < 100
    assert all(not Path(f"/proc/{pid}/exe").exists() for pid in workers)


def test_four_scans_at_once_all_finish(earmark, crates):
    scans = [earmark.start("scan", crates, "--format", "jsonl") for _ in range(4)]
    outputs = [scan.communicate() for scan in scans]
    assert [scan.returncode for scan in scans] == [0] * 4, outputs
    assert len({stdout for stdout, _ in outputs}) == 1
    assert len(stored_paths(earmark)) == 30


def test_a_scan_waits_for_another_writer(earmark, song):
    earmark("scan", song / "a.mp3")
    with closing(sqlite3.connect(earmark.library, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        threading.Timer(1, other.commit).start()
        assert earmark.analysed(song / "a.flac") == 1


def scan_with_trouble(earmark, music, trouble):
    """What a scan says when the worker that reads one file gets this signal."""
    bad = music / "dance/5-long.flac"
    ffmpeg("-f", "lavfi", "-i", "sine=d=3000:r=8000", bad)
    with earmark.start("scan", "music", "--whole") as scan:
        while scan.poll() is None:
            if pid := reader_of(scan, bad):
                os.kill(pid, trouble)
            time.sleep(0.01)
        return scan.stderr.read()


def test_a_decoder_that_crashes_costs_one_file_once(earmark, music):
    assert "5-long.flac: the decoder crashed" in scan_with_trouble(earmark, music, signal.SIGABRT)
    assert earmark.analysed("music", "--whole", status=1) == 0
    statuses = [track["status"] for track in earmark.lines("scan", "music", "--whole", status=1)]
    assert statuses.count("ok") == 10
    earmark("scan", music / "dance/5-long.flac", "--rescan")


@pytest.mark.slow
def test_a_read_that_stalls_is_tried_again(earmark, music):
    assert "5-long.flac: reading it stalled" in scan_with_trouble(earmark, music, signal.SIGSTOP)
    assert earmark.analysed("music", "--whole") == 1


@pytest.mark.slow
def test_a_folder_that_vanishes_during_a_scan_costs_only_its_files(earmark):
    write_songs(earmark.folder, 60)
    with earmark.start("scan", "0", "1", "--format", "jsonl", "--jobs", 1) as scan:
        scan.stdout.readline()
        (earmark.folder / "1").rename(earmark.folder / "away")
        assert scan.communicate()[1].count("No such file") == 10
    (earmark.folder / "away").rename(earmark.folder / "1")
    assert earmark.analysed("0", "1") == 10


def test_other_files_and_newer_libraries_are_left_alone(earmark, song):
    earmark("scan", song / "a.mp3")
    with (
        closing(sqlite3.connect(earmark.library)) as newer,
        closing(sqlite3.connect(earmark.folder / "other.db")) as other,
    ):
        newer.execute("PRAGMA user_version = 99")
        other.execute("CREATE TABLE songs (name)")
    shutil.copy(song / "a.mp3", earmark.folder)
    for name, words in [
        ("library.db", "newer Earmark"),
        ("other.db", "not an Earmark library"),
        ("a.mp3", "not a database"),
    ]:
        before = (earmark.folder / name).read_bytes()
        message = earmark("scan", song / "a.flac", "--library", name, status=2).stderr
        assert name in message and words in message
        assert (earmark.folder / name).read_bytes() == before


def test_the_library_is_in_the_xdg_data_folder_by_default(earmark, song):
    earmark("scan", song / "a.mp3", env={"XDG_DATA_HOME": str(earmark.folder / "data")})
    earmark("scan", song / "a.mp3", env={"HOME": str(earmark.folder)})
    assert (earmark.folder / "data/earmark/library.db").exists()
    assert (earmark.folder / ".local/share/earmark/library.db").exists()


def test_a_full_disk_stops_the_scan_and_spoils_nothing(earmark, crates):
    limited = ["prlimit", "--fsize=400000", str(EARMARK), "scan", crates]
    done = subprocess.run(limited, env=earmark.env, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and "library.db" in done.stderr
    assert 0 < earmark.analysed(crates) < 30


def test_only_its_owner_can_read_a_library_or_a_journal(earmark, music):
    home = {"HOME": str(earmark.folder)}
    earmark("scan", "music", env=home, umask=0)
    earmark("undo", env=home, umask=0)
    folder = earmark.folder / ".local/share/earmark"
    modes = [
        path.stat().st_mode & 0o777 for path in (folder, folder / "library.db", folder / "library.db.undo")
    ]
    assert modes == [0o700, 0o600, 0o600]


@pytest.mark.parametrize("damage", [lambda old: bytes(100) + old[100:], lambda old: old[: len(old) // 2]])
def test_a_damaged_library_is_set_aside(earmark, music, damage):
    before = earmark.scan("music")
    damaged = damage(earmark.library.read_bytes())
    (earmark.folder / "mine").write_bytes(damaged)
    assert "mine.damaged-1" in earmark("scan", "music", "--library", "mine").stderr
    assert (earmark.folder / "mine.damaged-1").read_bytes() == damaged
    assert earmark.scan("music", "--library", "mine") == before


def test_forget_takes_out_files_folders_and_drives_that_have_gone(earmark, music, crates):
    shutil.copytree(crates / "piano", earmark.folder / "music-2")
    earmark("scan", "music", "music-2")
    assert "Forgot 1 track." in earmark("forget", "music-2/0.wav").stderr
    music.rename(earmark.folder / "retired")
    done = earmark("forget", "music/", "nowhere", status=1)
    assert "nowhere: the library has no track there" in done.stderr and "Forgot 10 tracks." in done.stderr
    assert stored_paths(earmark) == [str(earmark.folder / f"music-2/{i}.wav") for i in range(1, 10)]
    assert len(list(earmark.folder.rglob("*.wav"))) == 20


def test_a_passing_file_does_not_join_the_library(earmark, music, crates):
    earmark("scan", "music")
    demo = shutil.copy(crates / "piano/0.wav", earmark.folder / "demo.wav")
    earmark("explain", demo)
    earmark("similar", demo)
    assert earmark("playlist", "--like", demo, "-o", "-").stdout.count("demo.wav") == 1
    everything = earmark("playlist", "--count", 100, "-o", "-").stdout
    assert everything.count(".wav") == everything.count("/dance/") > 0
    assert earmark.analysed(demo) == 0
    assert "demo.wav" in earmark("playlist", "--count", 100, "-o", "-").stdout


def test_a_new_stamp_or_a_new_disk_costs_no_analysis(earmark, music):
    before = earmark.lines("scan", "music", "--whole")
    subprocess.run(
        "chmod -R go-rwx music && touch music/dance/* && cp -r music copy",
        cwd=earmark.folder,
        shell=True,
        check=True,
    )
    assert earmark.analysed("music", "--whole") == 0
    shutil.rmtree(music)
    assert earmark.analysed("copy", "--whole") == 0
    assert [t["genre"] for t in earmark.lines("scan", "copy", "--whole")] == [t["genre"] for t in before]
    assert stored_paths(earmark) == sorted(map(str, earmark.folder.rglob("*.wav")))


def test_a_file_that_went_while_its_drive_got_a_new_number_leaves_the_library(earmark, music):
    earmark("scan", "music")
    with closing(sqlite3.connect(earmark.library)) as library, library:
        library.execute("UPDATE tracks SET device = device + 1")
    (music / "dance/0.wav").rename(music / "moved.wav")
    (music / "dance/1.wav").unlink()
    assert earmark.analysed("music") == 0
    assert stored_paths(earmark) == sorted(map(str, music.rglob("*.wav")))


ONE_INODE = """
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
int fstatat(int folder, const char* path, struct stat* info, int flags) {
  int result = syscall(SYS_newfstatat, folder, path, info, flags);
  if (folder != AT_FDCWD || __builtin_strstr(path, "music")) info->st_ino = 7;
  return result;
}
int stat(const char* path, struct stat* info) { return fstatat(AT_FDCWD, path, info, 0); }
"""


def test_files_and_folders_whose_inode_numbers_repeat_are_all_scanned(earmark, crates):
    shutil.copytree(crates, earmark.folder / "music")
    compiler = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", earmark.folder / "one-inode.so"]
    subprocess.run(compiler, input=ONE_INODE, text=True, check=True)
    expected = earmark.scan("music", "--library", "plain.db")
    earmark.env |= {"LD_PRELOAD": compiler[-1], "ASAN_OPTIONS": "verify_asan_link_order=0"}
    assert earmark.scan("music") == expected
    with closing(sqlite3.connect(earmark.library)) as library:
        assert library.execute("SELECT DISTINCT inode FROM tracks").fetchall() == [(7,)]
