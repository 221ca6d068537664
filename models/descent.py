"""What the tempo and key models share: folds, a summary of the kind of music, and gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from common import Array, Scaling, Stage, linear
from sklearn.model_selection import GroupKFold

DRAWS = [7, 8, 9]  # seeds of the folds, as one draw's figures vary by 0.01. Settings were chosen on others.


def folds(groups: "pd.Series[str]", draw: int) -> list[tuple[Array, Array]]:
    return list(GroupKFold(5, shuffle=True, random_state=draw).split(groups, groups=groups))


def for_each_draw(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table] * len(DRAWS), ignore_index=True)


def pick(features: pd.DataFrame, pattern: str) -> tuple[Array, Stage]:
    """The columns whose names match, and the stage that takes them from a row."""
    columns = np.flatnonzero(features.columns.str.match(pattern))
    return features.to_numpy(np.float32)[:, columns], {"pick": {"columns": columns.tolist()}}


@dataclass
class Context:
    """The principal components of the network's units, which tell what kind of music a clip is."""

    weights: Array
    bias: Array

    @classmethod
    def of(cls, units: Array, count: int) -> "Context":
        scaling = Scaling(units.mean(axis=0), units.std(axis=0) + 0.02)
        _, sizes, axes = np.linalg.svd(scaling(units), full_matrices=False)
        halfway_white = np.sqrt(len(units) / (sizes[:count] * sizes[:count].mean()))
        return cls(*scaling.unscaled(axes[:count].T * halfway_white, np.zeros(count)))

    def __call__(self, units: Array) -> Array:
        return np.asarray(units @ self.weights + self.bias, np.float32)

    def stage(self) -> Stage:
        return linear(self.weights, self.bias)


def descend(parameters: list[Array], gradients: Callable[[], list[Array]], steps: int) -> None:
    """Adam on all the examples at once, in place, with a rate that falls in the second half."""
    rate, first_decay, second_decay = 0.02, 0.9, 0.99
    means = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    for step in range(1, steps + 1):
        size = rate * min(1, 2 * (1 - step / steps) + 0.02)
        for parameter, gradient, mean, square in zip(parameters, gradients(), means, squares, strict=True):
            mean += (1 - first_decay) * (gradient - mean)
            square += (1 - second_decay) * (gradient**2 - square)
            spread = np.sqrt(square / (1 - second_decay**step)) + 1e-8
            parameter -= size * mean / (1 - first_decay**step) / spread


def print_by_kind(table: pd.DataFrame) -> None:
    """The table has a row for each clip in each draw."""
    clips = table.kind.value_counts() // len(DRAWS)
    print(table.groupby("kind").mean().assign(clips=clips).round(3).to_string())


def print_calibration(confidence: Array, right: Array) -> None:
    table = pd.DataFrame({"confidence": confidence, "right": right})
    bins = table.groupby(pd.cut(confidence, [0, 0.4, 0.6, 0.8, 0.9, 1]), observed=True)
    print(bins.mean().assign(clips=bins.size()).round(2).to_string())
