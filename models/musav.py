"""MusAV, which comes as the network's dense outputs and not as audio, and the features that it shares with
the other sources."""

import io
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from common import BUILD, WORK, Array, Scaling
from scipy.special import expit, logit
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold

# The stored `musicnn` features start with the pooled channels, the units and the tags.
POOLED, UNITS, TAGS = slice(0, 424), slice(424, 624), slice(624, 674)
# A profile is what MusAV lets us know of a track: the dense outputs before the ReLU, the units and the tags.
PROFILE_LAYERS, PROFILE_TAGS = slice(0, 400), slice(400, 450)
COMPONENTS = 200
CONVERSION_PENALTY = 100


@cache
def last_layers() -> list[Array]:
    """The dense layer's kernel, bias, scale and shift, then the output's kernel and bias."""
    file = io.BytesIO((BUILD / "lib/earmark/musicnn.weights").read_bytes())
    matrices = []
    while header := file.read(4):
        rows, columns = map(int, np.frombuffer(header, "<u2"))
        matrices.append(np.frombuffer(file.read(4 * rows * columns), "<f4").reshape(rows, columns))
    return matrices[-8:-2]


def profile_map(columns: int) -> tuple[Array, Array]:
    """The weights and bias that take stored features to a profile."""
    kernel, bias = last_layers()[:2]
    identity = np.eye(columns)
    weights = np.hstack([identity[:, POOLED] @ kernel.T, identity[:, UNITS], identity[:, TAGS]])
    return weights, np.r_[bias[0], np.zeros(weights.shape[1] - bias.size)]


def profiles_of(features: pd.DataFrame) -> Array:
    weights, bias = profile_map(features.shape[1])
    return np.asarray(features.to_numpy() @ weights + bias)


def at_standard_level(dense: Array, paths: Sequence[str]) -> Array:
    """Earmark brings audio to one level first, and MusAV's makers did not. The files show the change."""
    table = WORK / "levels.csv"
    if not table.exists():
        subprocess.run(["ninja", "-C", BUILD, "levels"], check=True)
        table.write_bytes(subprocess.check_output([BUILD / "lib/levels", *paths]))
    kernel, bias = last_layers()[:2]
    own, standard = (pooled @ kernel.T + bias for pooled in np.hsplit(np.loadtxt(table, delimiter=","), 2))

    def inputs(x: Array) -> Array:
        return np.hstack([x, np.maximum(x, 0)])

    change = Ridge(CONVERSION_PENALTY).fit(inputs(own), standard - own)
    return np.asarray(dense + change.predict(inputs(dense)))


def completed(dense: Array, examples: Array) -> Array:
    """Profiles from mean dense outputs. The mean of the units is not quite the units of the mean, so the
    difference is learnt from examples."""
    scale, shift, kernel, bias = last_layers()[2:]

    def later_layers(x: Array) -> Array:
        units = np.maximum(x, 0) * scale + shift
        return np.hstack([units, units @ kernel.T + bias])

    def inputs(x: Array) -> Array:
        return np.hstack([x, later_layers(x), np.hypot(x, 1)])

    width = dense.shape[1]
    known, units, tags = np.hsplit(examples, [width, 2 * width])
    difference = np.hstack([units, logit(tags.clip(1e-7, 1 - 1e-6))]) - later_layers(known)
    scaling = Scaling.of(inputs(known))
    change = Ridge(CONVERSION_PENALTY).fit(scaling(inputs(known)), difference)
    units, odds = np.hsplit(later_layers(dense) + change.predict(scaling(inputs(dense))), [width])
    return np.hstack([dense, units, expit(odds)])


@dataclass
class MusAV:
    profiles: Array
    names: pd.Series  # the streaming service's genre
    discogs: pd.DataFrame  # a larger network's scores for 400 styles: they teach, and never judge
    pairs: dict[str, pd.DataFrame]  # for arousal and valence: clips `a` and `b`, and how far `a` is `higher`

    @classmethod
    def load(cls, folder: Path, paths: Sequence[str], examples: Array) -> "MusAV":
        """`paths` and `examples` are audio files and profiles, from which it learns to convert the clips."""
        arrays = np.load(folder / "embeddings.npz")
        ids = pd.Index(arrays["ids"])
        genres = pd.read_csv(folder / "labels.csv", index_col="id").genres[ids]
        pairs = {}
        for quality in ("arousal", "valence"):
            rows = pd.read_json(folder / f"{quality}_pairs.jsonl", lines=True)
            a, b = (ids.get_indexer(rows.pairid.str.split("-").str[side]) for side in (0, 1))
            higher = rows.higher_value.map({"a": 1, "ab": 0.5, "b": 0})
            pairs[quality] = rows.assign(a=a, b=b, higher=higher)[(a >= 0) & (b >= 0)]
        return cls(
            profiles=completed(at_standard_level(arrays["msd_musicnn"], paths), examples),
            names=genres.str.split("|").str[0].reset_index(drop=True),
            discogs=pd.DataFrame(arrays["discogs400"], columns=arrays["discogs400_classes"]),
            pairs=pairs,
        )

    def folds(self) -> list[tuple[Array, Array]]:
        """Its artists are unknown, so clips of one name stay together."""
        return list(GroupKFold(10, shuffle=True, random_state=0).split(self.profiles, groups=self.names))


@dataclass
class Basis:
    """The principal components of profiles, whitened halfway, with a total variance of 1."""

    scaling: Scaling
    axes: Array
    columns: list[str]  # of the stored features

    @classmethod
    def of(cls, profiles: Array, columns: list[str]) -> "Basis":
        x = profiles[:, PROFILE_LAYERS]
        scaling = Scaling(x.mean(axis=0), x.std(axis=0) + 0.05)  # some units are nearly dead
        variances, axes = np.linalg.eigh(np.cov(scaling(x).T))
        deviations = np.sqrt(variances[-COMPONENTS:])
        return cls(scaling, axes[:, -COMPONENTS:] / np.sqrt(deviations * deviations.sum()), columns)

    def __call__(self, profiles: Array) -> Array:
        return np.asarray(self.scaling(profiles[:, PROFILE_LAYERS]) @ self.axes)

    def stored(self, weights: Array, bias: Array) -> tuple[Array, Array]:
        """A linear map of the components, as one of the stored features."""
        to_profile, shift = profile_map(len(self.columns))
        weights, bias = self.scaling.unscaled(self.axes @ weights, bias)
        return to_profile[:, PROFILE_LAYERS] @ weights, shift[PROFILE_LAYERS] @ weights + bias
