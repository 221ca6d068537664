"""A scan asks a drive for little, and keeps more files in flight while it waits."""

import json
import os
import subprocess

import numpy as np
import pytest
from conftest import EARMARK, ffmpeg, write_songs, write_wav

SECONDS = 200

# Notes each call on a file below "music" in $CALLS. With $DELAY, each read waits that many microseconds.
SPY = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int note(const char* call, int file, long at, long count) {
  char link[40], path[4096] = "";
  sprintf(link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, "/music/")) return 0;
  FILE* calls = fopen(getenv("CALLS"), "a");
  fprintf(calls, "[\"%s\", %d, %ld, %ld]\n", call, getpid(), at, count);
  fclose(calls);
  return 1;
}
int open(const char* path, int flags, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, flags);
  int file = openat(AT_FDCWD, path, flags, __builtin_va_arg(rest, int));
  note("open", file, 0, 0);
  return file;
}
ssize_t pread(int file, void* to, size_t count, off_t at) {
  if (note("read", file, at, count) && getenv("DELAY")) usleep(atoi(getenv("DELAY")));
  return ((__typeof__(&pread))dlsym(RTLD_NEXT, "pread"))(file, to, count, at);
}
int posix_fadvise(int file, off_t at, off_t count, int advice) {
  note("prefetch", file, at, count);
  return 0;
}
"""


@pytest.fixture
def calls(earmark):
    """A function that gives the calls since it was last called."""
    spy, log = earmark.folder / "spy.so", earmark.folder / "calls.jsonl"
    subprocess.run(["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", spy], input=SPY, text=True, check=True)
    earmark.env |= {"LD_PRELOAD": spy, "ASAN_OPTIONS": "verify_asan_link_order=0", "CALLS": log}
    (earmark.folder / "music").mkdir()

    def take():
        lines = log.read_text().splitlines()
        log.unlink()
        return [json.loads(line) for line in lines]

    return take


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    samples = np.random.default_rng(0).normal(size=SECONDS * 16000) / 8
    return write_wav(tmp_path_factory.mktemp("noise") / "noise.wav", samples, 16000)


def pages_of(calls, kind):
    return {
        page
        for call, _, at, count in calls
        if call == kind
        for page in range(at // 4096, (at + count - 1) // 4096 + 1)
    }


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp3", "-b:a 160k -compression_level 9"),
        ("a.flac", "-frame_size 1536"),
        ("a.m4a", "-c:a alac -ac 2"),
        ("a.opus", "-b:a 160k -compression_level 0"),
    ],
)
def test_a_file_is_opened_once_and_little_of_it_is_read(earmark, calls, noise, name, options):
    path = earmark.folder / "music" / name
    ffmpeg("-i", noise, *options.split(), path)
    [track] = earmark.lines("scan", "music")
    assert track["seconds"] == pytest.approx(SECONDS, abs=0.2)
    made = calls()
    read, prefetched = pages_of(made, "read"), pages_of(made, "prefetch")
    assert [call for call, *_ in made].count("open") == 1
    assert len(read | prefetched) * 4096 < 0.45 * path.stat().st_size
    assert len(read - prefetched) < 0.1 * len(read)


@pytest.mark.parametrize("serial", [[], ["-fflags", "+bitexact"]], ids=["own serials", "one serial"])
def test_a_join_is_found_anywhere_in_a_long_ogg_file(earmark, noise, serial):
    lengths, options = (2, 8, 30, 70), ["-b:a", "160k", "-compression_level", 0, *serial]
    outputs = [word for length in lengths for word in ("-t", length, *options, f"{length}.opus")]
    ffmpeg("-i", noise, *outputs, cwd=earmark.folder)
    chains = [(70, 70), (2, 70), (8, 70), (30, 70), (70, 2), (70, 8), (70, 2, 70)]
    for i, chain in enumerate(chains):
        links = [(earmark.folder / f"{length}.opus").read_bytes() for length in chain]
        (earmark.folder / f"chain-{i}.opus").write_bytes(b"".join(links))
    tracks = earmark.lines("scan", *(f"chain-{i}.opus" for i in range(len(chains))))
    assert [track["seconds"] for track in tracks] == pytest.approx([sum(one) for one in chains], abs=0.1)

    (earmark.folder / "cut.opus").write_bytes((earmark.folder / "70.opus").read_bytes()[:-5000])
    assert "in the middle of an Ogg page" in earmark.lines("scan", "cut.opus")[0]["message"]


def test_more_files_are_read_at_once_while_the_drive_is_slow(earmark, calls):
    write_songs(earmark.folder / "music", 16)
    earmark.env["DELAY"] = "1000"

    def scanned(*options):
        command = [
            "taskset",
            "-c",
            str(min(os.sched_getaffinity(0))),
            EARMARK,
            "scan",
            "music",
            "--rescan",
            "--format",
            "jsonl",
            *options,
        ]
        output = subprocess.check_output(command, cwd=earmark.folder, env=earmark.env)
        return output, len({process for _, process, *_ in calls()})

    (by_default, workers), (by_two, two) = scanned(), scanned("--jobs", "2")
    assert workers > 2
    assert two == 2
    assert by_default == by_two


def test_a_walk_of_many_folders_keeps_its_order(earmark):
    random = np.random.default_rng(0)
    parts = [
        tuple(f"{name} x"[: random.integers(1, 5)] for name in random.integers(12, size=3))
        for _ in range(1500)
    ]
    paths = sorted(
        {("music", *names, "a.wav") for names in parts} | {("music", f"{i}.wav") for i in range(99)}
    )
    for path in paths:
        earmark.folder.joinpath(*path[:-1]).mkdir(parents=True, exist_ok=True)
        earmark.folder.joinpath(*path).touch()
    assert [track["path"] for track in earmark.lines("scan", "music")] == ["/".join(path) for path in paths]
