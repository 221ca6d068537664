"""One track: its mix, its faults, and how it differs from a reference."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Unpack

from earmark import _core
from earmark._arguments import model_list

if TYPE_CHECKING:
    from earmark import Row, Settings
    from earmark._arguments import Models, Path


def explain(
    path: Path,
    like: Path | None = None,
    *,
    models: Models = (),
    mix: bool = False,
    **settings: Unpack[Settings],
) -> Row:
    """What `earmark explain --format json` gives. `like` is a file, a folder or a label.

    With `mix`, the models are not followed through the track, which is quicker.
    """
    explained: Row = json.loads(
        _core.explain(path, like, model_list(models), mix, _core.Settings(**settings))
    )
    return explained
