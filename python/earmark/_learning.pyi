from collections.abc import Sequence
from os import PathLike

from earmark._core import Model, Settings

_Path = str | PathLike[str]

usual_train_sizes: list[float]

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
        columns: Sequence[str] = (),
    ) -> None: ...

class RecipeGrid:
    def __init__(
        self,
        features: Sequence[str],
        learners: Sequence[str],
        pca: Sequence[int],
        depths: Sequence[int],
        settings: Sequence[float],
        select: bool,
        columns: Sequence[str],
        /,
    ) -> None: ...
    def recipes(self) -> list[Recipe]: ...

class Protocol:
    def __init__(
        self,
        folds: int,
        holdout: float,
        split: bool,
        test: Examples | None,
        seed: int,
        explore: bool,
        repeats: int,
        train_sizes: Sequence[float],
    ) -> None: ...

class Evaluation:
    @property
    def json(self) -> str: ...
    @property
    def failures(self) -> list[str]: ...

class Rerun:
    @property
    def paper(self) -> str: ...

class Table:
    @property
    def name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def caption(self) -> str: ...
    @property
    def columns(self) -> list[str]: ...
    @property
    def rows(self) -> list[list[str]]: ...
    def to_csv(self) -> str: ...
    def to_markdown(self) -> str: ...
    def to_latex(self) -> str: ...

class Chart:
    @property
    def name(self) -> str: ...
    @property
    def svg(self) -> str: ...

class Figures:
    @property
    def tables(self) -> list[Table]: ...
    @property
    def charts(self) -> list[Chart]: ...
    def save(self, folder: _Path, settings: Settings, /) -> None: ...

def train(
    examples: Examples, recipe: Recipe, seed: int, settings: Settings, /
) -> tuple[Model, Evaluation]: ...
def compare(
    examples: Examples, recipes: Sequence[Recipe], protocol: Protocol, settings: Settings, /
) -> list[Evaluation]: ...
def judge(examples: Examples, model: Model, protocol: Protocol, settings: Settings, /) -> Evaluation: ...
def rerun_papers(
    examples: Examples, paper: str, seed: int, repeats: int, settings: Settings, /
) -> list[Rerun]: ...
def evaluations_of(reruns: Sequence[Rerun], /) -> list[Evaluation]: ...
def figures_of(results: Sequence[Evaluation] | Sequence[Rerun], /) -> Figures: ...
def save_page(
    results: Sequence[Evaluation] | Sequence[Rerun], file: _Path, settings: Settings, /
) -> None: ...
