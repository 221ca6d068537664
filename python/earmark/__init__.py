"""Earmark sorts music by ear. Results are lists of plain dicts, which pandas.DataFrame takes as they are."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack

from earmark import _core
from earmark._arguments import Models, Names, Paths, Range, model_list, option_list, path_list, range_text
from earmark._arguments import Path as Path
from earmark._core import Error, Model, Recipe, Table
from earmark.explaining import explain
from earmark.learning import Examples as Examples
from earmark.learning import Results, Training, compare, evaluate, recipes, rerun_paper, study, train
from earmark.playlists import Playlist, playlist
from earmark.word import Word

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

__all__ = [
    "Collection",
    "Error",
    "Features",
    "Model",
    "Page",
    "Playlist",
    "Recipe",
    "Results",
    "Review",
    "Settings",
    "Standing",
    "Table",
    "Training",
    "Word",
    "compare",
    "evaluate",
    "explain",
    "features",
    "playlist",
    "predict",
    "recipes",
    "report",
    "rerun_paper",
    "scan",
    "similar",
    "study",
    "tag",
    "train",
    "undo",
]

Row = dict[str, Any]


class Settings(TypedDict, total=False):
    """The keywords that every job takes. They are the command's shared options."""

    library: Path | None
    jobs: int
    whole: bool
    rescan: bool
    exclude: str | Sequence[str]


class Features(NamedTuple):
    """A row for each file, or for each window of `surface`. The row of a file that failed is NaN."""

    values: NDArray[np.float32]
    names: list[str]
    paths: list[Path]  # of each row
    failures: list[str]


class Page(NamedTuple):
    tracks: list[Row]
    total: int  # the matches on all pages


class Standing(NamedTuple):
    tracks: int
    answered: int
    tagged: int  # of the rest, those whose tags were taken as a start
    sure: float  # the share of the tracks for which `yours` has a label
    accuracy: float | None  # for artists that it was not told about; None while too few have answers


def scan(paths: Paths, *, models: Models = (), **settings: Unpack[Settings]) -> list[Row]:
    """Labels files and folders with the built-in models and `models`. A bad file is a row too."""
    return _core.scan(path_list(paths), model_list(models), _core.Settings(**settings))


def predict(samples: ArrayLike, rate: int, *, models: Models = (), whole: bool = False) -> Row:
    """Labels sound in memory, as `scan` does a file. `samples` are frames, or frames by channels."""
    import numpy as np

    floats = np.ascontiguousarray(samples, np.float32)
    return _core.predict(floats, rate, model_list(models), whole)


def features(paths: Paths, name: str = "", **settings: Unpack[Settings]) -> Features:
    """The features of files, in their order, and of the music below folders."""
    chosen = _core.Settings(**settings)
    files: list[Path] = []
    for path in path_list(paths):
        if os.path.isdir(path):
            _core.find_music(path, chosen, files.append)
        else:
            files.append(path)
    return Features(*_core.features(files, name, chosen))


def similar(paths: Paths, count: int = 10, *, models: Models = (), **settings: Unpack[Settings]) -> list[Row]:
    """The library's tracks that sound most like these files, nearest first."""
    return _core.similar(path_list(paths), count, model_list(models), _core.Settings(**settings))


def report(output: Path, *, models: Models = (), **settings: Unpack[Settings]) -> None:
    """Draws the whole library on one HTML page, as `earmark report` does."""
    _core.report(output, model_list(models), _core.Settings(**settings))


def _changes(files: Iterable[tuple[Path, dict[str, list[str]], str]]) -> list[Row]:
    return [{"path": path, "fields": fields, "message": message} for path, fields, message in files]


def tag(
    paths: Paths,
    *,
    write: bool = False,
    replace: bool = False,
    by_album: bool = False,
    models: Models = (),
    only: Names = (),
    also: Names = (),
    key_style: str = "standard",
    bpm_range: Range = None,
    clean: bool = False,
    refresh: bool = False,
    min_score: float | None = None,
    **settings: Unpack[Settings],
) -> list[Row]:
    """The new values of each file's fields. No file is touched without `write`."""
    options = _core.TagOptions(
        replace=replace,
        by_album=by_album,
        models=model_list(models),
        only=option_list(only),
        also=option_list(also),
        key_style=key_style,
        bpm_range=range_text(bpm_range),
        clean=clean,
        refresh=refresh,
        min_score=min_score,
    )
    return _changes(_core.tag(path_list(paths), options, write, _core.Settings(**settings)))


def undo(run: int | None = None, **settings: Unpack[Settings]) -> list[Row]:
    """Takes back a run of `tag`, by default the last, and gives the values that it put back."""
    return _changes(_core.undo(run, _core.Settings(**settings)))


class Collection:
    """A library and some models, kept open. Its rows also have `id`, `artist`, `title` and `album`."""

    def __init__(self, *, models: Models = (), **settings: Unpack[Settings]) -> None:
        self._core = _core.Collection(_core.Settings(**settings), model_list(models))

    def scan(self, paths: Paths) -> list[Row]:
        return self._core.scan(path_list(paths))

    def find(self, track_id: int) -> Row | None:
        return self._core.find(track_id)

    def query(
        self,
        words: str = "",
        *,
        folder: Path = "",
        labels: Mapping[str, str] | None = None,
        ranges: Mapping[str, tuple[float, float]] | None = None,
        offset: int = 0,
        limit: int = 100,
    ) -> Page:
        """The tracks that pass every part, by path. `labels` and `ranges` are keyed by model."""
        return Page(*self._core.query(folder, words, labels or {}, ranges or {}, offset, limit))

    def nearest(self, paths: Paths, count: int = 10) -> list[Row]:
        return self._core.nearest(path_list(paths), count)

    def forget(self, path: Path) -> int:
        """Takes the tracks at or below a path out of the library, and returns their number."""
        return self._core.forget(path)


class Review:
    """Chooses the questions that teach `yours` most. Each call sees the corrections made until then."""

    def __init__(self, *, models: Models = (), **settings: Unpack[Settings]) -> None:
        self._core = _core.Review(_core.Settings(**settings), model_list(models))

    def questions(self, count: int = 5, *, skipped: Iterable[int] = ()) -> list[Row]:
        """A Collection's rows, the most useful first, with `guesses` and the `album_ids` to answer for."""
        return self._core.questions(count, list(skipped))

    def standing(self) -> Standing:
        return Standing(*self._core.standing())

    def doubts(self) -> list[Row]:
        """The albums whose genre tag is probably wrong, the surest first."""
        return self._core.doubts()

    def precedents(self, track_id: int, count: int = 5) -> list[Row]:
        """The tracks with a genre from the person that sound most like this one, nearest first."""
        return self._core.precedents(track_id, count)
