"""Wherever a call takes several paths, names or models, one alone will do."""

import os
from collections.abc import Iterable

from earmark._core import Model

Path = str | os.PathLike[str]
Paths = Path | Iterable[Path]
Names = str | Iterable[str]
Models = Model | Path | Iterable[Model | Path]
Range = str | tuple[float | None, float | None] | None


def path_list(paths: Paths) -> list[Path]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def name_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def option_list(names: Names) -> list[str]:
    """One text may hold several names with commas between, as the command's options may."""
    return names.split(",") if isinstance(names, str) else list(names)


def model_list(models: Models) -> list[Model]:
    several = [models] if isinstance(models, Model | str | os.PathLike) else models
    return [model if isinstance(model, Model) else Model.load(model) for model in several]


def range_text(ends: Range) -> str:
    """As the command spells a range, such as "120-130", or "120-" for (120, None). It is empty for none."""
    if ends is None or isinstance(ends, str):
        return ends or ""
    least, most = ("" if end is None else end for end in ends)
    return f"{least}-{most}"
