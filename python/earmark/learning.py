"""Training, evaluation, and the tables and charts for a report."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Number
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from earmark import _core
from earmark._arguments import Names, Path, option_list
from earmark._core import Error, Model, Recipe, Table

if TYPE_CHECKING:
    from earmark import Row, Settings

Examples = Path | Mapping[Any, str | Sequence[str]]

_USUAL_FOLDS = 10


class Training(NamedTuple):
    model: Model
    evaluation: Row


class Results:
    """Evaluations with their tables and charts, which are keyed by the names of their files."""

    def __init__(
        self, source: list[_core.Evaluation] | list[_core.Rerun], evaluations: list[_core.Evaluation]
    ) -> None:
        self._source = source
        self.evaluations: list[Row] = [_row(evaluation) for evaluation in evaluations]

    @cached_property
    def _figures(self) -> _core.Figures:
        return _core.figures_of(self._source)

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {table.name: table for table in self._figures.tables}

    @cached_property
    def charts(self) -> dict[str, str]:
        """Each is the text of an SVG file."""
        return {chart.name: chart.svg for chart in self._figures.charts}

    def export(self, folder: Path) -> None:
        """Saves every table as CSV, Markdown and LaTeX, and every chart as SVG."""
        self._figures.save(folder, _core.Settings())

    def report(self, file: Path) -> None:
        """Draws them on one HTML page."""
        _core.save_page(self._source, file, _core.Settings())


def _row(evaluation: _core.Evaluation) -> Row:
    return {**json.loads(evaluation.json), "failures": evaluation.failures}


def _examples(
    source: Examples,
    from_tags: bool,
    label: str,
    only: Names,
    group: str,
    split: str,
    settings: _core.Settings,
) -> _core.Examples:
    options = _core.ExampleOptions(
        from_tags=from_tags, label=label, only=option_list(only), group=group, split=split
    )
    if isinstance(source, str | os.PathLike):
        return _core.Examples.read(source, options, settings)
    items = [(path, [labels] if isinstance(labels, str) else labels) for path, labels in source.items()]
    return _core.Examples.listed(items, options, settings)


def _number_list(numbers: Any) -> list[Any]:
    return [numbers] if isinstance(numbers, Number) else list(numbers)


def recipes(
    features: Names = (),
    learner: Names = (),
    *,
    pca: int | Iterable[int] = (),
    setting: float | Iterable[float] = (),
    depth: int | Iterable[int] = (),
    select: bool = False,
    columns: Names = (),
) -> list[Recipe]:
    """Every combination of these, as the command makes from its lists."""
    return _core.RecipeGrid(
        option_list(features),
        option_list(learner),
        _number_list(pca),
        _number_list(depth),
        _number_list(setting),
        select,
        option_list(columns),
    ).recipes()


def train(
    examples: Examples,
    recipe: Recipe | None = None,
    *,
    from_tags: bool = False,
    label: str = "",
    only: Names = (),
    group: str = "",
    seed: int = 0,
    **settings: Unpack[Settings],
) -> Training:
    """Learns from a folder, a CSV, or a mapping from paths to labels, and cross-validates the recipe."""
    chosen = _core.Settings(**settings)
    found = _examples(examples, from_tags, label, only, group, "", chosen)
    model, evaluation = _core.train(found, recipe or Recipe(), seed, chosen)
    return Training(model, _row(evaluation))


def study(
    examples: Examples,
    methods: Recipe | Model | Iterable[Recipe | Model] | None = None,
    *,
    folds: int = _USUAL_FOLDS,
    holdout: float = 0,
    split: str = "",
    test: Examples | None = None,
    repeats: int = 1,
    learning_curve: bool = False,
    train_sizes: Iterable[float] = (),
    explore: bool = True,
    from_tags: bool = False,
    label: str = "",
    only: Names = (),
    group: str = "",
    seed: int = 0,
    **settings: Unpack[Settings],
) -> Results:
    """Evaluates recipes, on the same folds and with paired tests, and finished models.

    Without `explore`, it saves time and has no tables or charts of the features themselves.
    """
    if not isinstance(methods, Iterable):
        methods = [methods or Recipe()]
    methods = list(methods)
    to_train = [method for method in methods if isinstance(method, Recipe)]
    if (folds, seed) != (_USUAL_FOLDS, 0) and not to_train:
        raise Error("a finished model is tested without folds or a seed")

    chosen = _core.Settings(**settings)
    found = _examples(examples, from_tags, label, only, group, split, chosen)
    other = None if test is None else _examples(test, from_tags, label, only, group, "", chosen)
    shares = list(train_sizes) or (_core.usual_train_sizes if learning_curve else [])
    protocol = _core.Protocol(folds, holdout, bool(split), other, seed, explore, repeats, shares)
    trained = iter(_core.compare(found, to_train, protocol, chosen))
    evaluations = [
        next(trained) if isinstance(method, Recipe) else _core.judge(found, method, protocol, chosen)
        for method in methods
    ]
    return Results(evaluations, evaluations)


def compare(examples: Examples, methods: Iterable[Recipe | Model], **options: Any) -> list[Row]:
    """What `earmark evaluate --format json` prints. It takes the keywords of `study`."""
    return study(examples, methods, explore=False, **options).evaluations


def evaluate(examples: Examples, method: Recipe | Model | None = None, **options: Any) -> Row:
    """`compare` for one recipe or model, by default the recipe that Earmark would choose."""
    return compare(examples, [method or Recipe()], **options)[0]


def rerun_paper(
    examples: Examples,
    paper: str = "all",
    *,
    repeats: int = 1,
    from_tags: bool = False,
    label: str = "",
    only: Names = (),
    group: str = "",
    seed: int = 0,
    **settings: Unpack[Settings],
) -> Results:
    """A paper's tables on these examples: "surface" or "mfcc" for audio, "composer" for MIDI, or "all"."""
    chosen = _core.Settings(**settings)
    found = _examples(examples, from_tags, label, only, group, "", chosen)
    reruns = _core.rerun_papers(found, paper, seed, repeats, chosen)
    return Results(reruns, _core.evaluations_of(reruns))
