"""Times the scan beside bliss-audio, librosa and ONNX Runtime. Name parts to run just those."""

import subprocess
import sys
import time
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import inputs
import librosa
import numpy as np
import onnx_network
from bliss_audio import Song
from harness import EARMARK, WORK, Cost, cpu_seconds, heading, micro, print_processor, remove_library, row, run
from threadpoolctl import threadpool_limits

LIBRARY = WORK / "scan.db"
NETWORK = onnx_network.session()


def scan(paths: list[Path], *options: object) -> Cost:
    """A first scan, with start-up, the library and the output."""
    return run([EARMARK, "scan", *paths, "--library", LIBRARY, *options], partial(remove_library, LIBRARY))


def bliss_ms(paths: list[Path]) -> float:
    return 1000 * cpu_seconds(lambda: [Song(str(path)) for path in paths], repeats=1) / len(paths)


def librosa_ms(paths: list[Path]) -> float:
    def tags(path: Path) -> object:
        samples, _ = librosa.load(path, sr=16000)
        mel = np.log10(1 + 10000 * librosa.feature.melspectrogram(y=samples, sr=16000, n_fft=512, hop_length=256, n_mels=96)).T
        patches = mel[: len(mel) // 187 * 187].reshape(-1, 1, 187, 96)
        return [NETWORK.run(None, {"mel": patches[i : i + 10]}) for i in range(0, len(patches), 10)]

    with threadpool_limits(1):
        return 1000 * cpu_seconds(lambda: [tags(path) for path in paths], repeats=1) / len(paths)


def codecs() -> None:
    heading("CPU ms a track", "scan", "`--whole`", "bliss-audio", "÷ scan", "÷ `--whole`", "librosa + ONNX", "÷ `--whole`")
    for codec in inputs.CODECS:
        paths = inputs.tracks(codec)
        distinct = paths[: len(inputs.TRACKS)]
        quick, whole = 1000 * scan(paths).cpu / len(paths), 1000 * scan(distinct, "--whole").cpu / len(distinct)
        bliss = bliss_ms(distinct)
        python = librosa_ms(distinct) if "AAC" not in codec else None  # it has no decoder for AAC in its own process
        row(codec, quick, whole, bliss, bliss / quick, bliss / whole, python or "", python / whole if python else "")


def rarer() -> None:
    heading("CPU ms a track", "scan", "`--whole`", "bliss-audio", "÷ scan", "÷ `--whole`")
    for codec in inputs.RARER_CODECS:
        paths = inputs.tracks(codec, count=3, copies=8)
        quick, whole = 1000 * scan(paths).cpu / len(paths), 1000 * scan(paths[:6], "--whole").cpu / 6
        bliss = bliss_ms(paths[:3])
        row(codec, quick, whole, bliss, bliss / quick, bliss / whole)


def network() -> None:
    patches = np.random.default_rng(0).uniform(1, 3, (10, 1, 187, 96)).astype("f4")
    peer = 100 * cpu_seconds(lambda: NETWORK.run(None, {"mel": patches}), repeats=20)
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
                for pid in [process.pid, *Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]:
                    peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
            time.sleep(0.02)
    return time.perf_counter() - start, sum(peaks.values())


def scale() -> None:
    heading("Job", "seconds", "peak MB, with workers")
    for options in ([], ["--whole"]):
        remove_library(LIBRARY)
        row(" ".join(["A six-hour MP3", *options]), *with_workers(inputs.six_hours(), "--library", LIBRARY, *options))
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
    warnings.simplefilter("ignore")
    print_processor()
    for part in (codecs, rarer, network, cores, scale, rescan):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
