"""What the builders of the built-in models share: features from the command, and the model file."""

import io
import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xxhash
from numpy.typing import NDArray
from scipy.io import wavfile
from scipy.optimize import minimize
from scipy.special import expit

Array = NDArray[Any]
Stage = dict[str, dict[str, Any]]

MODELS = Path(__file__).resolve().parent
BUILD = MODELS.parent / "build"
WORK = BUILD / "model-data"

SURE = 0.6  # the calibrated probability from which every built-in model is sure


def earmark(verb: str, paths: Sequence[str], *options: str) -> bytes:
    """Runs a verb that takes examples, with a library that keeps the analyses between builds."""
    WORK.mkdir(parents=True, exist_ok=True)
    pd.DataFrame({"path": paths}).to_csv(WORK / "paths.csv", index=False)
    command = [BUILD / "earmark", verb, WORK / "paths.csv", "--library", WORK / "library.db", *options]
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE).stdout


def scan(paths: Sequence[str]) -> list[Any]:
    """The lines of a scan, in the order of the paths."""
    command = [
        str(BUILD / "earmark"),
        "scan",
        *paths,
        "--format",
        "jsonl",
        "--library",
        str(WORK / "library.db"),
    ]
    tracks = {
        track["path"]: track for track in map(json.loads, subprocess.check_output(command).splitlines())
    }
    return [tracks[path] for path in paths]


def decode(path: str | Path, rate: int) -> Array:
    """Mono samples of the first minute."""
    raw = ["-f", "g722"] if Path(path).suffix == ".g722" else []
    command = [
        "ffmpeg",
        "-v",
        "quiet",
        *raw,
        "-i",
        str(path),
        "-t",
        "60",
        "-ac",
        "1",
        "-ar",
        str(rate),
        "-f",
        "f32le",
        "-",
    ]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.float32)


def save(path: Path, samples: Array, rate: int) -> None:
    wavfile.write(path, rate, (samples / (np.abs(samples).max() + 1e-9) * 20000).astype(np.int16))


def with_features(clips: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The clips that are neither silent nor too short, and their musicnn features."""
    printed = earmark("features", list(clips.path), "--features", "musicnn")
    features = pd.read_csv(io.BytesIO(printed), index_col="path").drop(columns="label")
    clips = clips[clips.path.isin(features.index)].reset_index(drop=True)
    return clips, features.loc[clips.path]


@dataclass
class Scaling:
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, x: Array) -> "Scaling":
        return cls(x.mean(axis=0), x.std(axis=0) + 1e-3)

    def __call__(self, x: Array) -> Array:
        return np.asarray((x - self.mean) / self.deviation)

    def unscaled(self, weights: Array, bias: Array) -> tuple[Array, Array]:
        """A linear map of scaled features, as one of the features themselves."""
        weights = weights / self.deviation[:, None]
        return weights, bias - self.mean @ weights


def linear(weights: Array, bias: Array) -> Stage:
    return {"linear": {"weights": weights, "bias": bias}}


def write_model(name: str, **fields: Any) -> None:
    """Writes models/NAME.model, as docs/formats.md describes."""
    data = bytearray()

    def place(array: Array) -> dict[str, Any]:
        array = np.atleast_2d(array if array.dtype == np.int8 else array.astype("<f4"))
        where = {"type": array.dtype.name, "rows": len(array), "columns": array.shape[1], "offset": len(data)}
        data.extend(array.tobytes())
        return where

    body = json.dumps({"features_version": 1, **fields}, default=place).encode() + b"\n" + data
    (MODELS / f"{name}.model").write_bytes(
        f"earmark model 1 {xxhash.xxh64_hexdigest(body)}\n".encode() + body
    )


def logistic_regression(x: Array, y: Array, penalty: float, weights: Array | float = 1) -> Array:
    """With no intercept. `y` may lie between 0 and 1, which scikit-learn does not allow."""
    units = 1 / np.sqrt((x**2).mean(axis=0))  # in these, the parameters are alike to the optimiser

    def loss(p: Array) -> tuple[float, Array]:
        found = p * units
        odds = x @ found
        value = (weights * (np.logaddexp(0, odds) - y * odds)).sum() + penalty * found @ found / 2
        return value, units * ((weights * (expit(odds) - y)) @ x + penalty * found)

    return np.asarray(minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x * units)


def platt_scaling(odds: Array, y: Array, weights: Array | float = 1) -> Array:
    """The slope and the shift that turn held-out odds into calibrated ones."""
    return logistic_regression(np.c_[odds, np.ones(len(odds))], y, 1e-3, weights)
