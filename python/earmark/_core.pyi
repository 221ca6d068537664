from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from earmark._playlists import PlaylistRequest as PlaylistRequest
from earmark._playlists import playlist as playlist
from earmark._word import Selection as Selection
from earmark._word import Word as Word

_Path = str | PathLike[str]
_Row = dict[str, Any]
_Described = tuple[str, list[str]]

class Error(RuntimeError): ...

class Settings:
    def __init__(
        self,
        library: _Path | None = None,
        jobs: int = 0,
        whole: bool = False,
        rescan: bool = False,
        exclude: str | Sequence[str] = (),
    ) -> None: ...

class Model:
    @staticmethod
    def load(path: _Path) -> Model: ...
    @staticmethod
    def built_in(name: str) -> Model: ...
    def save(self, path: _Path) -> None: ...
    def named(self, name: str) -> Model: ...
    @property
    def name(self) -> str: ...
    @property
    def labels(self) -> list[str]: ...
    @property
    def features(self) -> str: ...

class ExampleOptions:
    def __init__(self, from_tags: bool, label: str, only: Sequence[str], group: str, split: str) -> None: ...

class Examples:
    @staticmethod
    def read(source: _Path, options: ExampleOptions, settings: Settings, /) -> Examples: ...
    @staticmethod
    def listed(
        items: Sequence[tuple[_Path, Sequence[str]]], options: ExampleOptions, settings: Settings, /
    ) -> Examples: ...

class Recipe:
    def __init__(
        self,
        features: str = "",
        learner: str = "",
        pca: int = 0,
        select: bool = False,
        depth: int = 0,
        setting: float | None = None,
    ) -> None: ...

class Protocol:
    def __init__(self, folds: int, holdout: float, split: bool, test: Examples | None, seed: int) -> None: ...

class ColumnKind(Enum):
    label = 0
    confidence = 1
    labels = 2
    scores = 3
    number = 4

class Collection:
    def __init__(self, settings: Settings, models: Sequence[Model], /) -> None: ...
    def scan(self, paths: Sequence[_Path], /) -> list[_Row]: ...
    def find(self, track_id: int, /) -> _Row | None: ...
    def query(
        self,
        folder: _Path,
        words: str,
        labels: Mapping[str, str],
        ranges: Mapping[str, tuple[float, float]],
        offset: int,
        limit: int,
        /,
    ) -> tuple[list[_Row], int]: ...
    def nearest(self, paths: Sequence[_Path], count: int, /) -> list[_Row]: ...
    def forget(self, path: _Path, /) -> int: ...

class Review:
    def __init__(self, settings: Settings, models: Sequence[Model], /) -> None: ...
    def questions(self, count: int, skipped: Sequence[int], /) -> list[_Row]: ...
    def standing(self) -> tuple[int, int, int, float, float | None]: ...
    def doubts(self) -> list[_Row]: ...
    def precedents(self, track_id: int, count: int, /) -> list[_Row]: ...

def all_models(models: Sequence[Model], /) -> list[Model]: ...
def columns(models: Sequence[Model], /) -> list[tuple[str, ColumnKind, list[str]]]: ...
def scan(paths: Sequence[_Path], models: Sequence[Model], settings: Settings, /) -> list[_Row]: ...
def predict(samples: NDArray[np.float32], rate: int, models: Sequence[Model], whole: bool, /) -> _Row: ...
def features(
    paths: Sequence[_Path], name: str, settings: Settings, /
) -> tuple[NDArray[np.float32], list[str], list[_Path], list[str]]: ...
def feature_names(name: str, /) -> list[str]: ...
def similar(
    paths: Sequence[_Path], count: int, models: Sequence[Model], settings: Settings, /
) -> list[_Row]: ...
def report(output: _Path, models: Sequence[Model], settings: Settings, /) -> None: ...
def train(
    examples: Examples, recipe: Recipe, seed: int, settings: Settings, /
) -> tuple[Model, _Described]: ...
def compare(
    examples: Examples, recipes: Sequence[Recipe], protocol: Protocol, settings: Settings, /
) -> list[_Described]: ...
def judge(examples: Examples, model: Model, protocol: Protocol, settings: Settings, /) -> _Described: ...
def find_music(folder: _Path, settings: Settings, take: Callable[[_Path], None], /) -> None: ...
def stored_tracks(settings: Settings, /) -> list[tuple[_Path, _Row, NDArray[np.float32]]]: ...
def store_tracks(
    rows: Iterable[tuple[bytes, float, _Row, NDArray[np.float32]]], settings: Settings, /
) -> None: ...

class TagOptions:
    def __init__(
        self,
        *,
        replace: bool = ...,
        by_album: bool = ...,
        all_moods: bool = ...,
        models: Sequence[Model] = ...,
        only: Sequence[str] = ...,
        also: Sequence[str] = ...,
        key_style: str = ...,
        bpm_range: str = ...,
        clean: bool = ...,
        refresh: bool = ...,
        min_score: float | None = ...,
    ) -> None: ...

_Changes = list[tuple[_Path, dict[str, list[str]], str]]

def plan_fields(
    files: dict[str, dict[str, list[str]]], options: TagOptions, settings: Settings, /
) -> _Changes: ...
def tag(paths: Sequence[_Path], options: TagOptions, write: bool, settings: Settings, /) -> _Changes: ...
def undo(run: int | None, settings: Settings) -> _Changes: ...
