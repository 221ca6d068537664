"""Your corrections and your list of genres."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple, Unpack

from earmark import _core
from earmark._arguments import name_list

if TYPE_CHECKING:
    from earmark import Path, Settings

    Tracks = Path | int | Iterable[Path | int]


class Corrected(NamedTuple):
    step: int  # for take_back; 0 if all was so already
    tracks: int
    failures: list[str]


class Correction(NamedTuple):
    genre: str
    mood: str
    bpm: str
    key: str


class GenreRow(NamedTuple):
    tag: str
    to: str  # empty for a placeholder
    tracks: int
    note: str


def _selection(tracks: Tracks, albums: bool = False) -> _core.Selection:
    items = tracks if isinstance(tracks, Iterable) and not isinstance(tracks, str) else [tracks]
    paths: list[Path] = []
    ids: list[int] = []
    for item in items:
        if isinstance(item, int | Integral):
            ids.append(int(item))
        else:
            paths.append(item)
    return _core.Selection(paths, ids, albums)


def _text(labels: str | Iterable[str] | None) -> str:
    return "" if labels is None else "; ".join(name_list(labels))


class Word:
    """What you have said of a library's tracks. Tracks are named by paths, or by a Collection's ids."""

    def __init__(self, **settings: Unpack[Settings]) -> None:
        self._core = _core.Word(_core.Settings(**settings))

    def correct(
        self,
        tracks: Tracks,
        *,
        genre: str | Iterable[str] | None = None,
        mood: str | Iterable[str] | None = None,
        bpm: float | str | None = None,
        key: str | None = None,
        albums: bool = False,
    ) -> Corrected:
        """A part that is None stays as it was. Each may also be "not Rock", "not this" or "none"."""
        chosen = _selection(tracks, albums)
        tempo = "" if bpm is None else str(bpm)
        return Corrected(*self._core.correct(chosen, _text(genre), _text(mood), tempo, _text(key)))

    def clear(self, tracks: Tracks, only: str | Iterable[str] = (), *, albums: bool = False) -> Corrected:
        """Forgets what was said, or `only` some of "genre", "mood", "bpm", "key" and "tag"."""
        return Corrected(*self._core.clear(_selection(tracks, albums), name_list(only)))

    def take_tags(self, tracks: Tracks = ()) -> Corrected:
        """Takes the genre tags of the tracks, or of the whole library, as a start."""
        return Corrected(*self._core.take_tags(_selection(tracks)))

    def take_back(self, step: int) -> None:
        """Undoes one step, except where a later step has changed the same thing again."""
        self._core.take_back(step)

    def said_of(self, track_id: int) -> Correction:
        """The corrections that a track has now. A part that has none is empty."""
        return Correction(*self._core.said_of(track_id))

    def save(self, file: Path) -> int:
        """Writes the corrections as a CSV, and returns the number of its rows."""
        return self._core.save(file)

    def load(self, file: Path) -> Corrected:
        """Adds the corrections of a CSV, as `earmark correct --import` does."""
        return Corrected(*self._core.load(file))

    def genre_tags(self, tracks: Tracks = ()) -> list[GenreRow]:
        """The genre tags of the tracks, or of the whole library, with proposed merges."""
        return [GenreRow(*row) for row in self._core.genre_tags(_selection(tracks))]

    def use_list(self, genres: Path | Mapping[str, str] | Iterable[GenreRow | str]) -> Corrected:
        """Takes a CSV, a mapping from tags to genres, rows of `genre_tags`, or names. Empty: no list."""
        if isinstance(genres, str | os.PathLike):
            return Corrected(*self._core.use_list_file(genres))
        if isinstance(genres, Mapping):
            return Corrected(*self._core.use_list(list(genres.items())))
        rows = [("", row) if isinstance(row, str) else (row.tag, row.to) for row in genres]
        return Corrected(*self._core.use_list(rows))

    def genres(self) -> list[str]:
        """The labels that `yours` scores."""
        return self._core.genres()
