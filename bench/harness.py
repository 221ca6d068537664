"""What the benchmarks share. They time whole processes, and print Markdown rows for docs/speed.md."""

import os
import resource
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
EARMARK = BUILD / "earmark"
WORK = BUILD / "bench"
DATA = Path(os.environ.get("EARMARK_DATA", ROOT.parent / "shared/data"))  # GTZAN and the MIDI sets

# Peers get the best kernels of their BLAS, whatever the machine pins.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)


@dataclass
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, with that of its children
    megabytes: float  # the peak of the largest process


def run(command: Sequence[object], before: Callable[[], object] = lambda: None, repeats: int = 3) -> Cost:
    """The medians of several runs, with the output thrown away."""
    WORK.mkdir(parents=True, exist_ok=True)
    costs = []
    for _ in range(repeats):
        before()
        # GNU time starts it, or its peak memory would count this process's too.
        timed = ["/usr/bin/time", "-f", "%M", "-o", str(WORK / "peak"), *map(str, command)]
        cpu, start = children_cpu(), time.perf_counter()
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        wall = time.perf_counter() - start
        if done.returncode != 0:
            raise SystemExit(done.stderr.decode(errors="replace"))
        costs.append((wall, children_cpu() - cpu, int((WORK / "peak").read_text()) / 1024))
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """In this process, after a first call that is not counted."""
    work()
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return statistics.median(seconds)


@cache
def built(name: str) -> Path:
    """The program of bench/NAME.cpp."""
    subprocess.run(["ninja", "-C", BUILD, f"bench-{name}"], check=True, stdout=subprocess.DEVNULL)
    return (BUILD / "lib" / f"bench-{name}").resolve(strict=True)  # LD_PRELOAD would ignore a missing file


def micro(name: str, *args: object) -> str:
    return subprocess.check_output([built(name), *map(str, args)], text=True)


def remove_library(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def heading(*columns: str) -> None:
    row(*columns, before="\n")
    row(*["---"] * len(columns))


def row(*cells: object, before: str = "") -> None:
    texts = [
        f"{cell:{'#.3g' if cell < 99.95 else ',.0f'}}" if isinstance(cell, float) else str(cell)
        for cell in cells
    ]
    print(f"{before}| {' | '.join(texts)} |", flush=True)


def main(*parts: Callable[[], None]) -> None:
    """Runs the parts that the command line names, or all."""
    warnings.simplefilter("ignore")
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    print(f"{facts.get('model name')} (family {facts.get('cpu family')}), {os.cpu_count()} cores")
    for part in parts:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
