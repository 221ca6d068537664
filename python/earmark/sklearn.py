"""Earmark's features as a step of a scikit-learn Pipeline."""

from collections.abc import Iterable, Iterator, Set, ValuesView
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

import earmark
from earmark import _core


class EarmarkFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a column of paths into a row of features each. It learns nothing, and decodes a file once."""

    def __init__(
        self,
        features: str = "musicnn",
        library: earmark.Path | None = None,
        jobs: int = 0,
        whole: bool = False,
    ) -> None:
        self.features, self.library, self.jobs, self.whole = features, library, jobs, whole

    def fit(self, paths: Iterable[earmark.Path], y: object = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def transform(self, paths: Any) -> NDArray[np.float32]:
        """The windows of `surface` are averaged. Raises earmark.Error for a file that has no features."""
        if isinstance(paths, Iterator | Set | ValuesView):  # NumPy would take these for one object
            paths = list(paths)
        files, places = np.unique(np.ravel(paths).astype(str), return_inverse=True)
        settings = _core.Settings(self.library, self.jobs, self.whole)
        values, _, row_paths, failures = _core.features(files.tolist(), self.features, settings)
        if failures:
            raise earmark.Error(failures[0])
        _, firsts, counts = np.unique(np.array(row_paths, str), return_index=True, return_counts=True)
        return np.asarray(np.add.reduceat(values, firsts) / counts[:, None], np.float32)[places]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array(_core.feature_names(self.features), object)
