from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from earmark._learning import Chart as Chart
from earmark._learning import Evaluation as Evaluation
from earmark._learning import ExampleOptions as ExampleOptions
from earmark._learning import Examples as Examples
from earmark._learning import Figures as Figures
from earmark._learning import Protocol as Protocol
from earmark._learning import Recipe as Recipe
from earmark._learning import RecipeGrid as RecipeGrid
from earmark._learning import Rerun as Rerun
from earmark._learning import Table as Table
from earmark._learning import compare as compare
from earmark._learning import evaluations_of as evaluations_of
from earmark._learning import figures_of as figures_of
from earmark._learning import judge as judge
from earmark._learning import rerun_papers as rerun_papers
from earmark._learning import save_page as save_page
from earmark._learning import train as train
from earmark._learning import usual_train_sizes as usual_train_sizes
from earmark._playlists import PlaylistRequest as PlaylistRequest
from earmark._playlists import playlist as playlist
from earmark._word import Selection as Selection
from earmark._word import Word as Word

_Path = str | PathLike[str]
_Row = dict[str, Any]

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
def explain(
    path: _Path, like: _Path | None, models: Sequence[Model], mix: bool, settings: Settings, /
) -> str: ...
def similar(
    paths: Sequence[_Path], count: int, models: Sequence[Model], settings: Settings, /
) -> list[_Row]: ...
def report(output: _Path, models: Sequence[Model], settings: Settings, /) -> None: ...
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
