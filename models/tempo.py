"""The tempo model: a small network that scores each of a track's candidates, given the kind of music."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from common import NONE, SURE, WORK, Array, Scaling, Stage, linear, write_model
from descent import DRAWS, Context, descend, folds, for_each_draw, pick, print_by_kind, print_calibration
from scipy.optimize import minimize
from scipy.special import softmax

CANDIDATES = 6
TOLERANCE = 0.04
MULTIPLES = [1, 2, 3, 1 / 2, 1 / 3]
LEAST_CHANCE = 0.15  # that any candidate is right, below which a track gets no tempo
SUPPORT_WEIGHT = 2  # of the chance that a candidate or a multiple is right, beside its own chance
COMPONENTS, HIDDEN, NETWORKS = 40, 32, 3
PENALTY = 0.01
TEMPO_GAIN = 6  # the tempo itself may matter more than any other column
MULTIPLE_CREDIT = 0.5  # the share of the loss for which a multiple of the tempo counts as right
WEIGHTS = {"GTZAN": 1, "dance": 2.5}  # of a clip; a made-up one has MADE_UP_WEIGHT
MADE_UP_WEIGHT = 0.5
FASTEST_DANCE = 235  # BPM. Charts above it count double time: they teach the half, but are judged as given.
ABOUT = "Tempo. Fitted on GTZAN, dance songs and made-up music. See docs/models/tempo.md."


def is_near(bpm: Array, truth: Array, multiples: list[float], tolerance: float = TOLERANCE) -> Array:
    return np.asarray(np.any([abs(bpm - m * truth) < tolerance * m * truth for m in multiples], axis=0))


def or_none(right: Array) -> Array:
    return np.column_stack([right, ~right.any(axis=1)]).astype(np.float32)


def with_none(odds: Array, bpm: Array) -> Array:
    return np.column_stack([np.where(bpm > 0, odds, -60), np.zeros(len(odds), np.float32)])


def fit_network(x: Array, bpm: Array, truth: Array, weights: Array, seed: int) -> list[Array]:
    """Softmax over the candidates and none of them. `x` is clips by candidates by columns."""
    random = np.random.default_rng(seed)
    rows = x.reshape(-1, x.shape[-1])
    first = random.normal(0, 0.05, (rows.shape[1], HIDDEN)).astype(np.float32)
    second = random.normal(0, 0.2, HIDDEN).astype(np.float32)
    first_bias, second_bias = np.zeros(HIDDEN, np.float32), np.zeros(1, np.float32)
    exact = or_none(is_near(bpm, truth[:, None], [1]))
    or_multiple = or_none(is_near(bpm, truth[:, None], MULTIPLES))
    shares = (weights / weights.sum()).astype(np.float32)[:, None]

    def gradients() -> list[Array]:
        hidden = np.maximum(rows @ first + first_bias, 0)
        chances = softmax(with_none((hidden @ second + second_bias).reshape(bpm.shape), bpm), axis=1)
        error = chances
        for right, credit in [(exact, 1 - MULTIPLE_CREDIT), (or_multiple, MULTIPLE_CREDIT)]:
            target = chances * right / ((chances * right).sum(axis=1, keepdims=True) + 1e-20)
            error = error - credit * target
        error = (shares * error)[:, :-1].ravel()
        back = (hidden > 0) * error[:, None] * second
        return [
            rows.T @ back + PENALTY * first,
            back.sum(axis=0),
            error @ hidden + PENALTY * second,
            error.sum(keepdims=True),
        ]

    parameters = [first, first_bias, second, second_bias]
    descend(parameters, gradients, steps=200)
    return parameters


@dataclass
class Chooser:
    """Several networks side by side, whose odds are averaged."""

    context: Context
    first: Array
    first_bias: Array
    second: Array
    second_bias: Array

    @staticmethod
    def inputs(parts: Array, context: Array) -> Array:
        logged = np.concatenate([np.log(np.maximum(parts[..., :1], 1)), parts[..., 1:]], axis=-1)
        return np.concatenate([logged, np.repeat(context[:, None], CANDIDATES, axis=1)], axis=-1)

    @classmethod
    def fit(cls, parts: Array, units: Array, truth: Array, weights: Array) -> "Chooser":
        context = Context.of(units, COMPONENTS)
        x, bpm = cls.inputs(parts, context(units)), parts[..., 0]
        scaling = Scaling.of(x[(bpm > 0) & (weights[:, None] > MADE_UP_WEIGHT)])
        scaling.deviation[0] /= TEMPO_GAIN
        scaling.deviation[-COMPONENTS:] = 1
        networks = [fit_network(scaling(x), bpm, truth, weights, seed) for seed in range(NETWORKS)]
        first, first_bias, second, second_bias = (np.hstack(same) for same in zip(*networks, strict=True))
        alive = abs(second) > 0.01  # the penalty silences many units
        first, first_bias, second = first[:, alive], first_bias[alive], second[alive]
        return cls(
            context, *scaling.unscaled(first, first_bias), second / NETWORKS, second_bias.mean(keepdims=True)
        )

    def odds(self, parts: Array, units: Array) -> Array:
        hidden = np.maximum(self.inputs(parts, self.context(units)) @ self.first + self.first_bias, 0)
        return np.asarray(hidden @ self.second + self.second_bias)

    def stages(self, scale: float, shift: float) -> list[Stage]:
        last = linear(scale * self.second[:, None], scale * self.second_bias + shift)
        return [{"logarithm": {"count": 1}}, linear(self.first, self.first_bias), {"rectify": {}}, last]


def calibration(odds: Array, bpm: Array, truth: Array, weights: Array) -> Array:
    """Platt scaling: the scale and the shift that calibrate held-out odds."""
    right = or_none(is_near(bpm, truth[:, None], [1]))

    def loss(line: Array) -> float:
        chances = softmax(with_none(line[0] * odds + line[1], bpm), axis=1)
        return float(-np.average(np.log((chances * right).sum(axis=1)), weights=weights))

    return np.asarray(minimize(loss, [1, 0], method="Nelder-Mead").x)


def answers(odds: Array, bpm: Array) -> pd.DataFrame:
    """Each clip's tempo and confidence, from its candidates' log odds.

    The command cannot score the models of folds, so this repeats src/model/candidates.cpp. A test holds the
    two to the same answers.
    """
    chances = softmax(with_none(odds, bpm), axis=1)[:, :-1]
    higher, lower = np.maximum(bpm[:, None], bpm[..., None]), np.minimum(bpm[:, None], bpm[..., None])
    are_multiples = np.any(
        [abs(higher - factor * lower) < TOLERANCE * higher for factor in (1, 2, 3)], axis=0
    )
    support = (are_multiples * chances[:, None]).sum(axis=-1)
    best = (np.arange(len(bpm)), (chances + SUPPORT_WEIGHT * support).argmax(axis=1))
    has_beat = chances.sum(axis=1) > LEAST_CHANCE
    return pd.DataFrame(
        {"bpm": np.where(has_beat, bpm[best], np.nan), "confidence": chances[best] * has_beat}
    )


def print_figures(clips: pd.DataFrame) -> None:
    bpm, truth = clips.bpm.to_numpy(), clips.tempo.to_numpy()
    table = clips[["kind"]].assign(
        within_4=is_near(bpm, truth, [1]),
        or_multiple=is_near(bpm, truth, MULTIPLES),
        within_01=is_near(bpm, truth, MULTIPLES, 0.001),
        none=clips.bpm.isna(),
        sure=clips.confidence >= SURE,
    )
    table["sure_right"] = table.within_4.where(table.sure).astype(float)
    print("tempo, in folds by artist:")
    print_by_kind(table)
    is_real = table.kind.isin(WEIGHTS) & ~table.none
    print_calibration(clips.confidence[is_real].to_numpy(), table.within_4[is_real].to_numpy())


def build(clips: pd.DataFrame, features: pd.DataFrame) -> None:
    known = ((clips.tempo > 0) | (clips.tempo == NONE)).to_numpy()
    clips, features = clips[known].reset_index(drop=True), features[known]
    parts = pick(features, r"tempo\d_")[0].reshape(len(clips), CANDIDATES, -1)
    units, pick_units = pick(features, r"unit\d")
    is_doubled = (clips.kind == "dance") & (clips.tempo > FASTEST_DANCE)
    bpm, truth = parts[..., 0], np.where(is_doubled, clips.tempo / 2, clips.tempo)
    weights = clips.kind.map(WEIGHTS).fillna(MADE_UP_WEIGHT).to_numpy()

    odds = np.zeros((len(DRAWS), *bpm.shape))
    for drawn, draw in zip(odds, DRAWS, strict=True):
        for train, test in folds(clips.group, draw):
            chooser = Chooser.fit(parts[train], units[train], truth[train], weights[train])
            drawn[test] = chooser.odds(parts[test], units[test])
    all_odds, all_bpm = np.vstack(list(odds)), np.tile(bpm, (len(DRAWS), 1))
    scale, shift = calibration(all_odds, all_bpm, np.tile(truth, len(DRAWS)), np.tile(weights, len(DRAWS)))
    held_out = for_each_draw(clips).join(answers(scale * all_odds + shift, all_bpm))
    held_out[: len(clips)].to_csv(WORK / "held-out-tempo.csv")
    print_figures(held_out)

    chooser = Chooser.fit(parts, units, truth, weights)
    summary = {"stages": [pick_units, chooser.context.stage()]}
    write_model(
        "tempo",
        about=ABOUT,
        features="groove",
        context_version=1,
        number="bpm",
        digits=2,
        threshold=SURE,
        candidates={
            "count": CANDIDATES,
            "columns": parts.shape[-1],
            "summary": summary,
            "least_chance": LEAST_CHANCE,
        },
        scorer={"stages": chooser.stages(scale, shift)},
    )
