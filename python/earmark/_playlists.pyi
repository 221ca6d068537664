"""The part of _core that bindings/playlists.cpp makes."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from earmark._core import Model, Settings

_Path = str | PathLike[str]

class PlaylistRequest:
    genres: list[str]
    moods: list[str]
    styles: list[str]
    keys: list[str]
    labels: list[str]
    not_genres: list[str]
    not_moods: list[str]
    not_labels: list[str]
    not_artists: list[str]
    models: list[Model]
    mix: bool
    count: int
    min_score: float | None
    seed: int | None
    def set_paths(self, like: Sequence[_Path], crate: _Path, root: _Path, maps: Sequence[str], /) -> None: ...
    def set_measures(self, bpm: str, energy: str, arc: str, duration: str, /) -> None: ...

def playlist(
    request: PlaylistRequest, output: _Path | None, settings: Settings, /
) -> tuple[list[dict[str, Any]], list[str], list[str]]: ...
