"""Times the scan beside bliss-audio, librosa and ONNX Runtime. Name parts to run just those."""

import os
import subprocess
import time
import timeit
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import inputs
import librosa
import numpy as np
import onnx_network
from bliss_audio import Song
from harness import EARMARK, WORK, Cost, built, cpu_seconds, heading, main, micro, remove_library, row, run
from threadpoolctl import threadpool_limits

LIBRARY = WORK / "scan.db"
PUBLISHED, PRUNED = map(onnx_network.session, (onnx_network.PUBLISHED, onnx_network.PRUNED))


def scan(paths: list[Path], *options: object) -> Cost:
    """A first scan, with start-up, the library and the output. Without --rescan, copies share an analysis."""
    command = [EARMARK, "scan", *paths, "--library", LIBRARY, "--rescan", *options]
    return run(command, partial(remove_library, LIBRARY))


def bliss_ms(paths: list[Path]) -> float:
    """The least of three runs."""
    seconds = timeit.repeat(
        lambda: [Song(str(path)) for path in paths], timer=time.process_time, repeat=3, number=1
    )
    return 1000 * min(seconds) / len(paths)


def librosa_ms(paths: list[Path], graph: Any) -> float:
    def tags(path: Path) -> object:
        samples, _ = librosa.load(path, sr=16000)
        mel = np.log10(
            1
            + 10000
            * librosa.feature.melspectrogram(y=samples, sr=16000, n_fft=512, hop_length=256, n_mels=96)
        ).T
        patches = mel[: len(mel) // 187 * 187].reshape(-1, 1, 187, 96)
        return [graph.run(None, {"mel": patches[i : i + 10]}) for i in range(0, len(patches), 10)]

    with threadpool_limits(1):
        return 1000 * cpu_seconds(lambda: [tags(path) for path in paths], repeats=1) / len(paths)


def beside_bliss(groups: dict[str, list[Path]], distinct: int | None = None) -> None:
    """If only the first `distinct` files of each group differ, the slower jobs skip most of the copies."""
    heading("CPU ms a track", "scan", "`--whole`", "bliss-audio", "÷ scan", "÷ `--whole`")
    for name, paths in groups.items():
        some = paths[: distinct and max(distinct, 6)]
        quick, whole = (
            1000 * scan(paths).cpu / len(paths),
            1000 * scan(some, "--whole").cpu / len(some),
        )
        bliss = bliss_ms(paths[:distinct])
        row(name, quick, whole, bliss, bliss / quick, bliss / whole)


def codecs() -> None:
    beside_bliss({codec: inputs.tracks(codec) for codec in inputs.CODECS}, len(inputs.TRACKS))


def rarer() -> None:
    beside_bliss(
        {codec: inputs.tracks(codec, copies=8) for codec in inputs.RARER_CODECS}, len(inputs.OTHER_TRACKS)
    )


def long() -> None:
    codecs = ("MP3 192k", "FLAC", "AAC 256k", "Opus 128k")
    beside_bliss({f"An hour of {codec}": [inputs.mix(codec, hours=1)] for codec in codecs})


def games() -> None:
    """Debian's files as they are."""
    found = {
        "Warzone 2100, Opus": sorted((inputs.GAMES / "warzone2100/music").rglob("*.opus")),
        "Singularity, Vorbis": sorted((inputs.GAMES / "singularity/music").rglob("*.ogg")),
    }
    beside_bliss(found)


def avx2() -> None:
    os.environ["LD_PRELOAD"] = str(built("avx2"))
    codecs = ("MP3 192k", "FLAC", "Opus 128k")
    beside_bliss({f"{codec}, AVX2": inputs.tracks(codec) for codec in codecs}, len(inputs.TRACKS))
    del os.environ["LD_PRELOAD"]


def python() -> None:
    paths = inputs.tracks("MP3 192k", copies=1)
    whole = 1000 * scan(paths, "--whole").cpu / len(paths)
    heading("The whole of an MP3 at 192k", "CPU ms a track", "÷ `--whole`")
    row("`earmark scan --whole`", whole, "")
    for name, graph in [("published", PUBLISHED), ("pruned", PRUNED)]:
        peer = librosa_ms(paths, graph)
        row(f"librosa and ONNX Runtime, {name} graph", peer, peer / whole)


def network() -> None:
    patches = np.random.default_rng(0).uniform(1, 3, (10, 1, 187, 96)).astype("f4")
    peer = 100 * cpu_seconds(lambda: PRUNED.run(None, {"mel": patches}), repeats=20)
    heading("The network alone", "CPU ms a patch", "ONNX Runtime ÷ this")
    row("ONNX Runtime, pruned graph", peer, "")
    for line in micro("network").splitlines()[:2]:
        name, ms = line.split()
        row(f"Earmark, {name.replace('AVX3', 'AVX-512')}", float(ms), peer / float(ms))


def cores() -> None:
    paths = inputs.tracks("MP3 192k", copies=12)
    one, two = (scan(paths, "--jobs", jobs).wall for jobs in (1, 2))
    heading(f"{len(paths)} MP3s", "one core, s", "two cores, s", "ratio")
    row("scan", one, two, one / two)


def with_workers(*args: object) -> tuple[float, float]:
    """Seconds, and the sum of the peak megabytes of the scan and its workers."""
    peaks, start = {}, time.perf_counter()
    command = [str(part) for part in (EARMARK, "scan", *args)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                for pid in [
                    process.pid,
                    *Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split(),
                ]:
                    peaks[pid] = (
                        int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
                    )
            time.sleep(0.02)
    return time.perf_counter() - start, sum(peaks.values())


def scale() -> None:
    heading("Job", "seconds", "peak MB, with workers")
    for options in ([], ["--whole"]):
        remove_library(LIBRARY)
        row(
            " ".join(["A six-hour MP3", *options]),
            *with_workers(inputs.mix("MP3 192k", hours=6), "--library", LIBRARY, *options),
        )
    for count in (10_000, 100_000):
        folder, library = inputs.collection(count), WORK / f"collection-{count}.db"
        remove_library(library)
        row(f"{count:,} new clips of 3 s", *with_workers(folder, "--library", library))


def rescan() -> None:
    heading("Unchanged files", "format", "seconds", "peak MB", "`find`, s", "÷ `find`")
    for count in (10_000, 100_000):
        folder = inputs.collection(count)
        command = [EARMARK, "scan", folder, "--library", WORK / f"collection-{count}.db"]
        run(command, repeats=1)
        find = run(["find", folder, "-printf", "%s %T@\n"], repeats=5).wall
        for form in ("table", "jsonl"):
            cost = run([*command, "--format", form])
            row(f"{count:,}", form, cost.wall, cost.megabytes, find, cost.wall / find)


if __name__ == "__main__":
    main(codecs, rarer, long, games, avx2, python, network, cores, scale, rescan)
