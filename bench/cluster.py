"""Times the cluster scan beside one process."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import inputs
from distributed import Client
from harness import BUILD, EARMARK, WORK, heading, main, remove_library, row, run

LIBRARY, OUTPUT = WORK / "python.db", WORK / "parquet"
os.environ["PYTHONPATH"] = str(BUILD / "python")


@contextmanager
def cluster() -> Iterator[Client]:
    """A scheduler and two workers of one thread each, on loopback."""
    shared = [
        "--scheduler-file",
        str(WORK / "scheduler.json"),
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    (WORK / "scheduler.json").unlink(missing_ok=True)
    roles = [["scheduler", "--port", "0"]] + [["worker", "--nthreads", "1", "--no-nanny"]] * 2
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *shared], stderr=subprocess.DEVNULL)
        for role in roles
    ]
    try:
        with Client(scheduler_file=str(WORK / "scheduler.json")) as client:
            client.wait_for_workers(2)
            yield client
    finally:
        for process in processes:
            process.kill()


def cluster_scan(client: Client, *args: object) -> list[object]:
    return [
        sys.executable,
        "-m",
        "earmark.cluster",
        "scan",
        *args,
        "-o",
        OUTPUT,
        "--scheduler",
        client.scheduler_info()["address"],
    ]


def remove_output() -> None:
    shutil.rmtree(OUTPUT, ignore_errors=True)


def efficiency() -> None:
    paths = inputs.different_mp3s(60)
    (WORK / "paths.txt").write_text("".join(f"{path}\n" for path in paths))
    single = run(
        [EARMARK, "scan", *paths, "--jobs", 1, "--library", LIBRARY],
        partial(remove_library, LIBRARY),
        repeats=1,
    )
    heading(
        f"{len(paths):,} MP3s", "seconds", "tracks a second a core", "share of one process's", "bytes a row"
    )
    row("`earmark scan --jobs 1`", single.wall, len(paths) / single.wall, "", "")
    with cluster() as client:
        for options in ([], ["--features"]):
            cost = run(cluster_scan(client, "--list", WORK / "paths.txt", *options), remove_output, repeats=1)
            size = sum(part.stat().st_size for part in OUTPUT.glob("*.parquet")) // len(paths)
            row(
                " ".join(["two workers", *options]),
                cost.wall,
                len(paths) / cost.wall / 2,
                single.wall / cost.wall / 2,
                size,
            )


def driver() -> None:
    """The paths name no files, so that each is an error row at once and only the driver is at work."""
    heading("Paths", "seconds", "the driver's peak MB", "on a rerun")
    with cluster() as client:
        for count in (10_000, 100_000, 1_000_000):
            (WORK / "paths.txt").write_text(
                "".join(f"/catalogue/artist {i // 100}/track {i}.mp3\n" for i in range(count))
            )
            command = [
                "sh",
                "-c",
                '"$@"; test $? -lt 2',
                "sh",
                *cluster_scan(client, "--list", WORK / "paths.txt"),
            ]
            first, again = run(command, remove_output, repeats=1), run(command, repeats=1)
            row(f"{count:,}", first.wall, first.megabytes, again.megabytes)


if __name__ == "__main__":
    main(efficiency, driver)
