"""Cut and corrupted files, under caps on memory and time. EARMARK_STRESS=10 tries ten times as many."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, EARMARK, ffmpeg, tune, write_wav

COPIES = 30 * int(os.environ.get("EARMARK_STRESS", 1))
# A sanitizer reserves terabytes of addresses, so only the plain build gets the cap.
CAP = ["prlimit", "--as=2000000000"] if BUILD.name == "build" else []


def spoilt(data, seed):
    chance = random.Random(seed)
    data = bytearray(data)
    if seed % 4 == 0:
        return data[: chance.randrange(len(data))]
    for _ in range(chance.choice([1, 3, 30])):
        reach = chance.choice([64, 1024, len(data)])  # headers are at one end or the other
        at = chance.randrange(min(reach, len(data)))
        at = at if chance.random() < 0.7 else len(data) - 1 - at
        junk = chance.choice(
            [chance.randbytes(1), b"\xff" * 4, b"\x7f\xff\xff\xff", bytes(8), chance.randbytes(500)]
        )
        data[at : at + chance.choice([len(junk)] * 4 + [0])] = junk
    return data


def capped(earmark, *args):
    command = [*CAP, EARMARK, *map(str, args)]
    done = subprocess.run(
        command, cwd=earmark.folder, env=earmark.env, capture_output=True, errors="replace", timeout=300
    )
    assert done.returncode in (0, 1, 2), done.stderr
    return done


def copies_of(earmark, original):
    for seed in range(COPIES):
        (earmark.folder / f"{seed}-{original.name}").write_bytes(spoilt(original.read_bytes(), seed))


def corrigible(data):
    """The offsets of the faults that tagging corrects, and that undo does not bring back."""
    if data.startswith((b"RIFF", b"FORM")):
        return set(range(4, 8))  # the length of a WAV or an AIFF
    if data.startswith(b"ID3"):
        return set(range(6, 10))  # the size of the tag, where it was not synchsafe
    if data.startswith(b"OggS"):
        comment_page = data.find(b"OggS", 1)
        return set(range(comment_page + 22, comment_page + 26))  # its checksum
    cleared = set()  # junk in a FLAC file's padding
    at, is_last = 4, not data.startswith(b"fLaC")
    while not is_last and at < len(data):
        is_last, kind = divmod(data[at], 128)
        end = min(at + 4 + int.from_bytes(data[at + 1 : at + 4], "big"), len(data))
        if kind == 1:
            cleared |= {offset for offset in range(at + 4, end) if data[offset] == 0}
        at = end
    return cleared


def test_spoilt_music_costs_a_line_each(earmark, song, tmp_path_factory):
    originals = tmp_path_factory.mktemp("originals")
    for kind in "mp3 flac m4a aac ogg opus wav aiff au wma wv tta mka ac3".split():  # noqa: SIM905
        ffmpeg("-i", song / "a.wav", "-t", 4, "-metadata", "artist=A", originals / f"a.{kind}")
    for kind in ("mp3", "flac", "ogg", "opus"):  # long enough to be heard by seeking
        ffmpeg("-stream_loop", 1, "-i", song / "a.wav", "-ac", 1, "-ar", 16000, originals / f"long-a.{kind}")
    shutil.copy("/usr/share/games/openttd/baseset/openmsx/tttheme2.mid", originals)
    for original in originals.iterdir():
        copies_of(earmark, original)
    for options in ([], ["--whole"]):
        done = capped(earmark, "scan", ".", "--format", "jsonl", *options)
        tracks = [json.loads(line, parse_constant=pytest.fail) for line in done.stdout.splitlines()]
        assert len(tracks) == 19 * COPIES
        errors = [track for track in tracks if track["status"] == "error"]
        assert errors and all(f"{track['path']}: {track['message']}" in done.stderr for track in errors)
        assert [
            track for track in errors if "crashed" in track["message"] or "hung" in track["message"]
        ] == []

    before = {path: path.read_bytes() for path in earmark.folder.glob("*-a.*")}
    (earmark.folder / "plan.csv").write_text(
        "path,field,old,new\n" + "".join(f"{path},GENRE,,Jazz\n" for path in before)
    )
    capped(earmark, "tag", "--plan", "plan.csv", "--write")
    assert any(path.read_bytes() != content for path, content in before.items())
    undone = capped(earmark, "undo")
    assert undone.returncode == 0, undone.stderr
    for path, content in before.items():
        restored = path.read_bytes()
        changed = {at for at, (new, old) in enumerate(zip(restored, content, strict=True)) if new != old}
        assert changed - corrigible(restored) == set(), path.name


def test_a_spoilt_table_is_read_or_named(earmark, crates):
    table = "path,label,artist\n" + "".join(
        f'{path},{path.parent.name},"A, {path.stem}"\n' for path in crates.glob("*/*")
    )
    for seed in range(COPIES):
        (earmark.folder / "bad.csv").write_bytes(spoilt(table.encode(), seed))
        done = capped(earmark, "features", "bad.csv")
        assert done.returncode < 2 or "bad.csv" in done.stderr


EDITED = {
    "said.csv": ('path,genre,bpm,key\na.wav,"Doom; not Rock",127.5,8A\n', ["correct", "--import"]),
    "list.csv": ('from,to\nVariété,"Chanson; Pop"\npop,Pop\nOther,\n', ["genres", "--use"]),
    "plan.csv": ("path,field,old,new,suggested\na.wav,GENRE,,Jazz,\na.wav,BPM,,90,\n", ["tag", "--plan"]),
    "crate.m3u": ("#EXTM3U\n#EXTINF:7,A\na.wav\n.\\A.WAV\nfile:a%2Ewav\n", ["playlist", "--from"]),
    "config.toml": ("jobs = 2\nexclude = [\"a\\tb\", 'c']\n[tag]\nmin-score = 0.5\n", ["genres", "--config"]),
}


@pytest.mark.parametrize("name", EDITED)
def test_a_spoilt_file_that_a_person_edits_is_read_or_named(earmark, crates, name):
    text, command = EDITED[name]
    shutil.copy(crates / "dance/0.wav", earmark.folder / "a.wav")
    os.utime(earmark.folder / "a.wav", (0, 0))
    (earmark.folder / name).write_text(text)
    earmark(*command, name)
    for seed in range(COPIES):
        (earmark.folder / name).write_bytes(spoilt(text.encode(), seed))
        done = capped(earmark, *command, name)
        assert done.returncode < 2 or name in done.stderr, (seed, done.stderr)


def test_a_spoilt_file_of_corrections_is_used_or_named_and_stays(earmark, crates):
    earmark("correct", crates / "dance", "--genre", "Gabber", "--bpm", 180)
    word = earmark.folder / "library.db.word"
    good = word.read_bytes()
    for seed in range(COPIES):
        word.write_bytes(bad := spoilt(good, seed))
        done = capped(earmark, "correct", "--export", "-")
        if done.returncode != 0:
            assert word.name in done.stderr and word.read_bytes() == bad, (seed, done.stderr)


def test_a_spoilt_model_is_refused_by_name(earmark, crates):
    earmark("train", crates, "-o", "good.model")
    good = (earmark.folder / "good.model").read_bytes()
    for bad in {bytes(spoilt(good, seed)) for seed in range(COPIES)} - {good}:
        (earmark.folder / "bad.model").write_bytes(bad)
        done = capped(earmark, "scan", crates, "--model", "bad.model")
        assert done.returncode == 2 and "bad.model" in done.stderr


def test_a_spoilt_library_is_used_or_named(earmark, crates):
    earmark("scan", crates)
    verbs = [
        ["scan", crates, "--format", "jsonl"],
        ["similar", crates / "dance/0.wav"],
        ["report", "-o", "page.html"],
    ]
    for seed in range(COPIES):
        for verb in verbs:
            for old in earmark.folder.glob("bad.db*"):
                old.unlink()
            (earmark.folder / "bad.db").write_bytes(spoilt(earmark.library.read_bytes(), seed))
            done = capped(earmark, *verb, "--library", "bad.db")
            assert done.returncode < 2 or "bad.db" in done.stderr, done.stderr
            assert "nan" not in done.stdout


def test_kills_while_a_library_is_made_and_filled_leave_it_sound(earmark, crates):
    chance = random.Random(0)
    for attempt in range(COPIES):
        library = earmark.folder / f"{attempt % 10}.db"
        with earmark.start("scan", crates, "--library", library) as scan:
            time.sleep(chance.uniform(0, 0.02 if attempt < 10 else 0.15))
            scan.send_signal(signal.SIGKILL)
    for library in earmark.folder.glob("?.db"):
        assert len(earmark.lines("scan", crates, "--library", library)) == 30
        with closing(sqlite3.connect(library)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.skipif(not CAP, reason="a sanitizer holds on to freed memory")
def test_memory_does_not_grow_with_the_length_of_a_recording(earmark):
    """Half an hour is 115 MB of samples."""
    # A process starts with its parent's peak, so a small parent measures it.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    megabytes = []
    for minutes in (1, 30):
        path = write_wav(earmark.folder / "a.wav", np.tile(tune("piano", 0, 6, 8000), 10 * minutes), 8000)
        command = [sys.executable, "-c", measure, EARMARK, "scan", path, "--whole"]
        megabytes.append(int(subprocess.check_output(command, env=earmark.env).split()[-1]))
    assert megabytes[1] < megabytes[0] + 30


@pytest.mark.parametrize("special", ["pipe", "/dev/zero"])
def test_a_pipe_or_device_in_place_of_a_file_holds_nothing_up(earmark, song, special):
    os.mkfifo(earmark.folder / "pipe")
    for command in (
        ["scan", special],
        ["scan", song, "--model", special],
        ["train", special, "-o", "a.model"],
        ["tag", "--plan", special],
        ["tag", song, "--map", special],
        ["similar", special],
        ["explain", special],
    ):
        assert f"{special}: not a regular file" in earmark(*command, status=(1, 2), timeout=60).stderr


def test_what_may_not_be_read_or_written_is_named(earmark, song):
    # Root may do anything, unless it gives that up.
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    for name in ("music/a.mp3", "music/secret.mp3", "music/closed/a.mp3"):
        (earmark.folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(song / "a.mp3", earmark.folder / name)
    for name, mode in {"music/secret.mp3": 0, "music/closed": 0, "music": 0o555}.items():
        Path(earmark.folder / name).chmod(mode)

    def run(*args):
        return subprocess.run(
            [*plain, EARMARK, *args], cwd=earmark.folder, env=earmark.env, capture_output=True, text=True
        )

    done = run("scan", "music")
    assert done.returncode == 1 and "music/a.mp3" in done.stdout
    assert (
        "music/secret.mp3: Permission denied" in done.stderr
        and "music/closed: Permission denied" in done.stderr
    )
    assert "music/closed: Permission denied" in run("features", "music").stderr
    done = run("scan", "music", "--library", "music/library.db")
    assert done.returncode == 2 and "music/library.db" in done.stderr
    (earmark.folder / "music/closed").chmod(0o755)
    (earmark.folder / "music/secret.mp3").chmod(0o644)
    assert [track["status"] for track in earmark.lines("scan", "music")] == ["ok"] * 3
