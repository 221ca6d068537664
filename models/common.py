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
Random = np.random.Generator
Stage = dict[str, dict[str, Any]]

MODELS = Path(__file__).resolve().parent
BUILD = MODELS.parent / "build"
WORK = BUILD / "model-data"
GAMES = Path("/usr/share/games")

SURE = 0.6  # the calibrated probability from which every built-in model is sure
NONE = -1  # the tempo or the key of a clip that is known to have none


def run_earmark(*arguments: str | Path) -> bytes:
    """Runs the command with a library that keeps the analyses between builds."""
    WORK.mkdir(parents=True, exist_ok=True)
    return subprocess.check_output([BUILD / "earmark", *arguments, "--library", WORK / "library.db"])


def printed_features(paths: Sequence[str], name: str, *options: str) -> bytes:
    """What `earmark features` prints for these files."""
    WORK.mkdir(parents=True, exist_ok=True)
    pd.DataFrame({"path": paths}).to_csv(WORK / "paths.csv", index=False)
    return run_earmark("features", WORK / "paths.csv", "--features", name, *options)


def scan(paths: Sequence[str]) -> list[Any]:
    """The lines of a scan, in the order of the paths."""
    lines = run_earmark("scan", *paths, "--format", "jsonl").splitlines()
    tracks = {track["path"]: track for track in map(json.loads, lines)}
    return [tracks[path] for path in paths]


def decode(path: str | Path, rate: int) -> Array:
    """Mono samples of the first minute."""
    raw = ["-f", "g722"] if Path(path).suffix == ".g722" else []
    output = ["-t", "60", "-ac", "1", "-ar", str(rate), "-f", "f32le", "-"]
    command = ["ffmpeg", "-v", "quiet", *raw, "-i", str(path), *output]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.float32)


def save(path: Path, samples: Array, rate: int) -> None:
    wavfile.write(path, rate, (samples / (np.abs(samples).max() + 1e-9) * 20000).astype(np.int16))


def with_features(
    clips: pd.DataFrame, sets: Sequence[str] = ("musicnn",)
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The clips that are neither silent nor too short, and their features of these sets, side by side."""
    printed = [printed_features(list(clips.path), name) for name in sets]
    tables = [pd.read_csv(io.BytesIO(text), index_col="path").drop(columns="label") for text in printed]
    features = pd.concat(tables, axis=1)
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
    units = 1 / np.sqrt((x**2).mean(axis=0))  # a preconditioner, which gives the parameters one scale

    def loss(p: Array) -> tuple[float, Array]:
        found = p * units
        odds = x @ found
        value = (weights * (np.logaddexp(0, odds) - y * odds)).sum() + penalty * found @ found / 2
        return value, units * ((weights * (expit(odds) - y)) @ x + penalty * found)

    return np.asarray(minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x * units)


def platt_scaling(odds: Array, y: Array, weights: Array | float = 1) -> Array:
    """The slope and the shift that turn held-out odds into calibrated ones."""
    return logistic_regression(np.c_[odds, np.ones(len(odds))], y, 1e-3, weights)
