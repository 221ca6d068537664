"""Times scans through a file system as slow as a NAS or a spinning disk."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import inputs
from harness import EARMARK, ROOT, WORK, heading, main, remove_library, row, run

MOUNT = WORK / "mount"
LIBRARY = WORK / "nas.db"


@dataclass
class Traffic:
    seconds: float
    requests: int
    megabytes: float


@cache
def server() -> Path:
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "fuse3"], text=True).split()
    source, program = ROOT / "bench/mount/slow_mount.cpp", WORK / "slow-mount"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        subprocess.run(["c++", "-std=c++20", "-O2", source, *flags, "-o", program], check=True)
    return program


def mounted(drive: str, folder: Path, command: Sequence[object]) -> Traffic:
    """Runs the command on a new mount, of which the kernel has cached nothing."""
    MOUNT.mkdir(parents=True, exist_ok=True)
    with subprocess.Popen([server(), drive, folder, MOUNT], stdout=subprocess.PIPE, text=True) as process:
        if process.stdout is None or process.stdout.readline() != "mounted\n":
            raise SystemExit("FUSE cannot mount here")
        try:
            cost = run(command, repeats=1)
        finally:
            subprocess.run(["fusermount3", "-uz", MOUNT], check=True)
        requests, size = map(int, process.stdout.read().split())
    return Traffic(cost.wall, requests, size / 1e6)


def scan(folder: Path) -> list[object]:
    return [EARMARK, "scan", folder, "--library", LIBRARY]


def tracks_in(folder: Path) -> int:
    return len(list(folder.rglob("[0-9][0-9].*")))


def first() -> None:
    heading("A first scan", "local, tracks/s", "NAS, tracks/s", "NAS ÷ local", "MB a track", "requests")
    for codec in inputs.ALBUM_CODECS:
        music = inputs.albums(codec)
        count = tracks_in(music)
        local = run(scan(music), lambda: remove_library(LIBRARY), repeats=1)
        remove_library(LIBRARY)
        nas = mounted("nas", music, scan(MOUNT))
        speeds = count / local.wall, count / nas.seconds, local.wall / nas.seconds
        row(codec, *speeds, nas.megabytes / count, nas.requests / count)


def disk() -> None:
    heading("A first scan, one request at a time", "tracks/s", "MB a track", "requests")
    for codec in inputs.ALBUM_CODECS:
        album = inputs.albums(codec) / "Artist 0/Album 0"
        count = tracks_in(album)
        remove_library(LIBRARY)
        cost = mounted("disk", album, scan(MOUNT))
        row(codec, count / cost.seconds, cost.megabytes / count, cost.requests / count)


def again() -> None:
    music = inputs.albums("MP3 192k")
    remove_library(LIBRARY)
    mounted("nas", music, scan(MOUNT))
    jobs: dict[str, list[object]] = {
        "`earmark scan`": scan(MOUNT),
        "`find -type f`": ["find", MOUNT, "-type", "f"],
        "`find -printf '%s %T@'`": ["find", MOUNT, "-printf", "%s %T@\\n"],
    }
    count = tracks_in(music)
    heading(f"A rescan of {count} tracks", "NAS, s", "one request at a time, s", "requests a track")
    for name, command in jobs.items():
        nas, one_at_a_time = (mounted(drive, music, command) for drive in ("nas", "disk"))
        row(name, nas.seconds, one_at_a_time.seconds, nas.requests / count)


if __name__ == "__main__":
    main(first, disk, again)
