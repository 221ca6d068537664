"""Playlists and mixed sets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, Unpack

from earmark import _core
from earmark._arguments import model_list, name_list, option_list, path_list, range_text

if TYPE_CHECKING:
    from earmark import Row, Settings
    from earmark._arguments import Models, Names, Path, Paths, Range


class Playlist(NamedTuple):
    tracks: list[Row]
    notes: list[str]  # what was left out, and why
    failures: list[str]  # "path: cause" for each seed or entry that could not be used


def playlist(
    output: Path | None = None,
    *,
    like: Paths = (),
    crate: Path = "",
    genre: Names = (),
    mood: Names = (),
    style: Names = (),
    key: Names = (),
    label: Names = (),
    not_genre: Names = (),
    not_mood: Names = (),
    not_label: Names = (),
    not_artist: Names = (),
    models: Models = (),
    bpm: Range = None,
    energy: Range = None,
    mix: bool = False,
    arc: str = "",
    count: int = 0,
    duration: str | float | None = None,
    min_score: float | None = None,
    seed: int | None = None,
    root: Path = "",
    map_path: Mapping[str, str] | None = None,
    **settings: Unpack[Settings],
) -> Playlist:
    """Chooses and orders tracks as `earmark playlist` does, and saves them if there is an `output`.

    The keywords are the command's options. `crate` is its `--from`: a playlist or a folder to put in order.
    A `duration` is a text such as "1h30m", or a number of minutes.
    """
    request = _core.PlaylistRequest()
    request.genres = option_list(genre)
    request.moods = option_list(mood)
    request.styles = option_list(style)
    request.keys = option_list(key)
    request.labels = name_list(label)
    request.not_genres = option_list(not_genre)
    request.not_moods = option_list(not_mood)
    request.not_labels = name_list(not_label)
    request.not_artists = name_list(not_artist)
    request.models = model_list(models)
    request.mix = mix
    request.count = count
    request.min_score = min_score
    request.seed = seed
    request.set_paths(path_list(like), crate, root, [f"{a}={b}" for a, b in (map_path or {}).items()])
    request.set_measures(range_text(bpm), range_text(energy), arc, "" if duration is None else str(duration))
    return Playlist(*_core.playlist(request, output, _core.Settings(**settings)))
