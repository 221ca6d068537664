"""Rebuilds the composer and era models, and prints the figures of their card."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import SURE, Array, Stage, linear, printed_features, write_model
from composers import ERA_OF, ERAS, NAMES
from midi_sources import all_pieces
from scipy import linalg, sparse
from scipy.optimize import minimize
from scipy.special import softmax

FAMILIES, BLOCK = 16, 3072  # of the composition features
LAMBDA = 0.13
FEWEST_FILES = 8  # that must have a token for it to count
LIFT = 0.15  # a column is divided by this power of its variance; 0.5 would standardise it
STRANGERS_SHARE = 0.7  # of the files that the probabilities are calibrated for
NONE_FROM = 0.8  # as in src/collection/ranking.cpp
CALIBRATION_PENALTY = 0.01  # draws the calibration towards taking the scores as they are
FOLDS = 5  # of the calibration
COMPOSERS = sorted(NAMES)
POPULAR = "popular"  # pop piano and game tunes, which have no era
KINDS = [*ERAS, POPULAR]
OUTPUTS = [*COMPOSERS, *KINDS]  # of the regression: each known composer, and someone else of each kind


def sample(pieces: pd.DataFrame) -> pd.DataFrame:
    """All of MAESTRO, and a sample of the rest, since a fit's time grows with the cube of the files."""
    pieces = pieces.sample(frac=1, random_state=0)
    is_maestro = pieces.source == "maestro"
    pieces = pieces[is_maestro | (pieces.groupby(["work", "source"]).cumcount() < 40)]
    most = np.where(pieces.composer.isin(NAMES), 200, 30)
    return pieces[
        is_maestro[pieces.index] | (pieces.groupby(["composer", "source"]).cumcount() < most)
    ].sort_index()


def described(pieces: pd.DataFrame) -> pd.DataFrame:
    known = pieces.composer.isin(NAMES)
    kind = pieces.composer.map(ERA_OF).fillna(POPULAR)
    collection = pieces.source.replace(["asap", "quartets"], "scores")
    return pieces.assign(
        known=known, kind=kind, output=pieces.composer.where(known, kind), collection=collection
    )


def with_rows(pieces: pd.DataFrame) -> tuple[pd.DataFrame, sparse.csr_array]:
    """The pieces that have enough notes, and their features."""
    printed = printed_features(list(pieces.path), "composition", "--format", "arff")
    lines = printed.partition(b"@data\n")[2].splitlines()
    pairs = [
        np.fromstring(line[1 : line.rindex(b",")].replace(b",", b" "), np.float32, sep=" ")
        for line in lines[1::2]
    ]
    entries, ends = np.concatenate(pairs), np.cumsum([0] + [len(row) // 2 for row in pairs])
    rows = sparse.csr_array((entries[1::2], entries[::2].astype(int), ends), (len(pairs), FAMILIES * BLOCK))
    return pieces.set_index("path").loc[[line[2:].decode() for line in lines[::2]]].reset_index(), rows


def scaled_gram(x: sparse.csr_array) -> tuple[Array, Array]:
    """The rows' dot products, and the scale of each column in them, which lifts the rarer tokens."""
    gram, scales = np.zeros((x.shape[0], x.shape[0]), np.float32), []
    for first in range(0, x.shape[1], BLOCK):
        block = x[:, first : first + BLOCK].toarray()
        variance = block.var(axis=0)
        is_used = np.count_nonzero(block, axis=0) >= FEWEST_FILES
        scale = is_used * (variance + 1e-3 * variance.mean()) ** -LIFT
        scale *= linalg.norm(block) / linalg.norm(block * scale)  # so that the family keeps its weight
        used = (block * scale)[:, scale > 0]
        gram += used @ used.T
        scales.append(scale)
    return gram, np.concatenate(scales)


def places_by(keys: "pd.Series[Any]") -> list[Array]:
    return list(keys.groupby(keys).indices.values())


class Ridge:
    """Ridge regression in its dual form. One inverse gives every fit that leaves some rows out."""

    def __init__(self, gram: Array, targets: Array, weights: Array) -> None:
        self.targets = targets
        self.inverse = linalg.inv(gram + np.diag(LAMBDA / weights).astype(np.float32), assume_a="pos")
        self.dual = self.inverse @ targets

    def without(self, rows: Array) -> Array:
        """The scores of these rows, from the fit to all the others."""
        errors = np.linalg.solve(self.inverse[np.ix_(rows, rows)], self.dual[rows])
        return np.asarray(self.targets[rows] - errors)

    def held_out(self, keys: "pd.Series[Any]") -> Array:
        """Each row's scores, from the fit that leaves out all the rows with its key."""
        scores = np.zeros_like(self.targets)
        for rows in places_by(keys):
            scores[rows] = self.without(rows)
        return scores


def balanced(pieces: pd.DataFrame, by: list[str], power: float) -> Array:
    """Weights with a mean of 1, which take some of the advantage from groups and works with many files."""
    weights = pieces.groupby("work").work.transform("size") ** -0.5
    weights /= weights.groupby([pieces[column] for column in by]).transform("sum") ** power
    return np.asarray(weights / weights.mean())


def one_hot(labels: "pd.Series[str]", names: list[str]) -> Array:
    return np.asarray(labels.to_numpy()[:, None] == np.array(names), np.float32)


def trials_of(pieces: pd.DataFrame, ridge: Ridge) -> tuple[pd.DataFrame, Array]:
    """The pieces, each with its scores from fits that left out its work, its collection or its composer."""
    outside = pieces.groupby("composer").work.transform("size")
    outside -= pieces.groupby(["composer", "collection"]).work.transform("size")
    tried = {
        "work": pieces.known,
        "collection": pieces.known & (outside >= 15) & pieces.collection.isin(["maestro", "scores"]),
        "composer": pd.Series(True, pieces.index),
    }
    tables, scores = [], []
    for key, chosen in tried.items():
        tables.append(pieces[chosen].assign(left_out=key))
        scores.append(ridge.held_out(pieces[key].where(chosen.groupby(pieces[key]).transform("any")))[chosen])
    trials = pd.concat(tables, ignore_index=True)
    is_stranger = trials.left_out == "composer"
    groups = pd.factorize(trials.composer.where(is_stranger, trials.work.astype(str)))[0]
    folds = np.random.default_rng(0).permutation(groups.max() + 1)[groups] % FOLDS
    return trials.assign(is_stranger=is_stranger, fold=folds), np.vstack(scores)


def importance(trials: pd.DataFrame, strangers_share: float) -> Array:
    """Half of the strangers are known composers who were left out: they are the easier to mistake."""
    shares = {
        ("work", True): 0.8 * (1 - strangers_share),
        ("collection", True): 0.2 * (1 - strangers_share),
        ("composer", True): strangers_share / 2,
        ("composer", False): strangers_share / 2,
    }
    weights = np.zeros(len(trials))
    for (left_out, known), share in shares.items():
        chosen = (trials.left_out == left_out) & (trials.known == known)
        weights[chosen] = share * balanced(trials[chosen], ["composer", "source"], 0.5) / chosen.sum()
    return weights


@dataclass
class Calibration:
    """Multinomial logistic regression on the ridge's scores. Several classes may make up one answer."""

    start: Array  # a row for each of the ridge's outputs; the fit is drawn towards a multiple of this
    to_answers: Array  # a row for each class; the last answer is "none"

    def fit(self, scores: Array, truth: Array, weights: Array) -> tuple[Array, Array]:
        """Gives a matrix and a bias. The parameters are a sharpness, the bias, and changes to `start`."""
        unit = 15  # brings the scores to the size of log odds, so that all the gradients are alike
        x, classes = unit * scores.astype(float), self.start.shape[1]
        is_right = truth @ self.to_answers.T
        penalty = np.concatenate([[0], np.full(classes, 1e-4), np.full(self.start.size, CALIBRATION_PENALTY)])

        def matrix_and_bias(v: Array) -> tuple[Array, Array]:
            return v[0] * self.start + v[1 + classes :].reshape(-1, classes), v[1 : 1 + classes]

        def loss(v: Array) -> tuple[float, Array]:
            matrix, bias = matrix_and_bias(v)
            chances = softmax(x @ matrix + bias, axis=1)
            right = (chances * is_right).sum(axis=1)
            errors = weights[:, None] * chances * (1 - is_right / right[:, None])
            by_matrix = x.T @ errors
            gradient = np.concatenate(
                [[np.vdot(by_matrix, self.start)], errors.sum(axis=0), by_matrix.ravel()]
            )
            return penalty @ v**2 - weights @ np.log(right), gradient + 2 * penalty * v

        first = np.eye(1, len(penalty))[0]
        matrix, bias = matrix_and_bias(minimize(loss, first, jac=True, method="L-BFGS-B", tol=1e-6).x)
        return unit * matrix, bias

    def in_folds(self, scores: Array, truth: Array, weights: Array, folds: "pd.Series[int]") -> Array:
        """Each row's probabilities of the answers, less "none", from a fit to the other folds."""
        chances = np.zeros(truth.shape)
        for rows in places_by(folds):
            others = np.setdiff1d(np.arange(len(scores)), rows)
            matrix, bias = self.fit(scores[others], truth[others], weights[others] / weights[others].sum())
            chances[rows] = softmax(scores[rows] @ matrix + bias, axis=1) @ self.to_answers
        return chances[:, :-1]


def report(title: str, chances: Array, truth: Array, parts: dict[str, "pd.Series[bool]"]) -> None:
    """Prints a table of the card."""
    ranks = (chances > (chances * truth[:, :-1]).sum(axis=1, keepdims=True)).sum(axis=1)
    ranks = np.where(truth[:, -1], np.inf, ranks)
    named, none = chances.max(axis=1) >= SURE, 1 - chances.sum(axis=1) >= NONE_FROM
    print(
        f"\n| {title} | Files | Top 1 | Top 3 | Named | Of those, right | None that I know |\n"
        + "|---" * 7
        + "|"
    )
    for name, chosen in parts.items():
        top_1, top_3 = (ranks[chosen] < 1).mean(), (ranks[chosen] < 3).mean()
        right = (ranks[chosen & named] == 0).sum() / max((chosen & named).sum(), 1)
        print(
            f"| {name} | {chosen.sum():,} | {top_1:.3f} | {top_3:.3f} "
            f"| {named[chosen].mean():.1%} | {right:.1%} | {none[chosen].mean():.0%} |"
        )


def write(name: str, labels: list[str], weights: Array, stages: Callable[[Array], list[Stage]]) -> None:
    """The weights are rounded to one byte each. `stages` is given the scale of each of their columns."""
    scales = np.abs(weights).max(axis=0) / 127
    write_model(
        name,
        about=f"Earmark's built-in {name} model, not for commercial use. Its card gives its data and terms.",
        features="composition",
        labels=labels,
        has_none=True,
        threshold=SURE,
        scorer={"weights": np.round(weights / scales).astype(np.int8), "stages": stages(scales)},
    )


def build_composer(trials: pd.DataFrame, scores: Array, weights: Array) -> None:
    answers = [*COMPOSERS, "none"]
    truth = one_hot(trials.composer.mask(trials.is_stranger, "none"), answers)
    # The classes are the ridge's outputs, and one more for music that is like none of them.
    classes = pd.Series(COMPOSERS + ["none"] * (len(KINDS) + 1))
    calibration = Calibration(np.eye(len(OUTPUTS), len(classes)), one_hot(classes, answers))
    emphasis = importance(trials, STRANGERS_SHARE)

    by_work, by_collection = trials.left_out == "work", trials.left_out == "collection"
    played = trials.source == "maestro"
    usual = played & trials.composer.isin(trials.composer[played & by_work].value_counts().index[:14])
    parts = {
        "Work left out: all": by_work,
        "MAESTRO's 14 composers": by_work & usual,
        **{source: by_work & (trials.source == source) for source in ("asap", "scores", "quartets", "web")},
        "MAESTRO left out": by_collection & played,
        "Scores left out: piano": by_collection & trials.source.isin(["asap", "scores"]),
        "Scores left out: quartets": by_collection & (trials.source == "quartets"),
        "Composer left out: all": trials.is_stranger,
        "not among the known": trials.is_stranger & ~trials.known,
        "among the known": trials.is_stranger & trials.known,
        "quartets alone": trials.is_stranger & (trials.source == "quartets"),
        "Work left out, with the strangers": by_work | ~trials.known,
        "Work left out, with every composer left out": by_work | trials.is_stranger,
    }
    report("Composer", calibration.in_folds(scores, truth, emphasis, trials.fold), truth, parts)

    matrix, bias = calibration.fit(scores, truth, emphasis)
    stages: list[Stage] = [
        {"softmax": {}},
        linear(calibration.to_answers, np.zeros(len(answers))),
        {"logarithm": {"count": len(answers)}},
    ]
    names = [NAMES[key] for key in COMPOSERS]
    write("composer", names, weights, lambda scales: [linear(scales[:, None] * matrix, bias), *stages])


def build_era(trials: pd.DataFrame, scores: Array, weights: Array) -> None:
    truth = one_hot(trials.kind, KINDS)
    kinds = pd.Series([ERA_OF[key] for key in COMPOSERS] + KINDS)
    calibration = Calibration(one_hot(kinds, KINDS), np.eye(len(KINDS)))
    emphasis = importance(trials, STRANGERS_SHARE)

    dated = trials.is_stranger & (trials.kind != POPULAR)
    parts = {
        "Work left out": trials.left_out == "work",
        "Composer left out: all": dated,
        "not among the known": dated & ~trials.known,
        **{era: dated & (trials.kind == era) for era in ERAS},
        "Pop piano and game tunes": trials.kind == POPULAR,
    }
    report("Era", calibration.in_folds(scores, truth, emphasis, trials.fold), truth, parts)

    matrix, bias = calibration.fit(scores, truth, emphasis)
    write("era", ERAS, weights @ matrix, lambda scales: [{"scale": {"scale": scales, "shift": bias}}])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder of midi-maestro, midi-asap-scores and midi-pianist8"
    )
    parser.add_argument("web", type=Path, help="a checkout of mevers303/composer-classifier")
    parser.add_argument("scores", type=Path, help="a folder of the repositories that midi_sources.py names")
    folders = parser.parse_args()

    pieces = all_pieces(folders.data.resolve(), folders.web.resolve(), folders.scores.resolve())
    pieces, x = with_rows(sample(pieces))
    pieces = described(pieces)
    print(pieces.groupby("source").agg({"path": "size", "composer": "nunique", "work": "nunique"}))
    print(pieces[pieces.known].composer.value_counts().to_dict())
    gram, scales = scaled_gram(x)
    ridge = Ridge(gram, one_hot(pieces.output, OUTPUTS), balanced(pieces, ["output"], 0.7))
    weights = scales[:, None] ** 2 * (x.T @ ridge.dual)
    trials, scores = trials_of(pieces, ridge)
    build_composer(trials, scores, weights)
    build_era(trials, scores, weights)


if __name__ == "__main__":
    main()
