"""Libraries and models hold `musicnn` values of version 1, so those must never drift.

musicnn-1.csv is what Earmark 0.1.0 gave. A change that fails here needs a new version of the feature set.
"""

import csv
import random
from pathlib import Path

import numpy as np
import pytest
from conftest import write_wav

# A rate and the options. Between them they pin the choice of excerpts, resampling and the restored treble.
CASES = {"excerpts": (44100, []), "whole": (16000, ["--whole"]), "telephone": (8000, [])}


def piece(rate):
    """40 seconds of notes and noise that swell. Unlike NumPy's draws, these are the same in every version."""
    chance = random.Random(1)
    t = np.arange(rate // 4) / rate
    noise = np.array([chance.random() - 0.5 for _ in t])
    beats = []
    for beat in range(160):
        hz = 110 * 2 ** (int(24 * chance.random()) / 12)
        note = sum(np.sin(2 * np.pi * hz * k * t) / k for k in range(1, 7)) * np.exp(-6 * t)
        beats.append((note + noise * np.exp(-20 * t) * (1 + beat % 2)) * (0.05 + beat / 1000))
    return np.concatenate(beats)


def measured(earmark, case):
    rate, options = CASES[case]
    write_wav(earmark.folder / case / "label/a.wav", piece(rate), rate)
    [row] = csv.DictReader(earmark("features", case, "--features", "musicnn", *options).stdout.splitlines())
    return {name: float(value) for name, value in row.items() if name not in ("path", "label")}


@pytest.mark.parametrize("case", CASES)
def test_musicnn_gives_the_values_that_are_stored(earmark, case):
    with open(Path(__file__).with_name("musicnn-1.csv"), encoding="utf-8") as table:
        stored = {row["column"]: float(row[case]) for row in csv.DictReader(table)}
    values = measured(earmark, case)
    assert list(values) == list(stored)
    assert values == pytest.approx(stored, rel=1e-3, abs=2e-4)
