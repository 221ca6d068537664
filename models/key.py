"""The key model: one linear template for major and one for minor, tried at each of the 12 tonics."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from common import NONE, SURE, WORK, Array, Scaling, Stage, linear, write_model
from descent import DRAWS, Context, descend, folds, for_each_draw, pick, print_by_kind, print_calibration
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.neural_network import MLPClassifier

MAJORS = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]
MINORS = ["Cm", "C#m", "Dm", "Ebm", "Em", "Fm", "F#m", "Gm", "G#m", "Am", "Bbm", "Bm"]
PROFILES = r"(octave\d|major|minor|bass|chroma|(up|down)_(fifth|tone))_[A-G]"
UNITS, COMPONENTS = 200, 20
PENALTY, CONTEXT_PENALTY = 0.15, 0.05
WEIGHTS = {"GTZAN": 1, "piano": 0.5}  # of a clip; a made-up one has MADE_UP_WEIGHT
MADE_UP_WEIGHT = 0.25
ABOUT = "Key. Fitted on GTZAN, rendered MAESTRO and made-up music. Non-commercial: see docs/models/key.md."


@dataclass
class Templates:
    weights: Array  # profiles by pitch classes above the tonic by modes
    context: Context
    minor_weights: Array  # the kind of music shifts the odds of all minor keys alike
    minor_bias: Array

    @classmethod
    def fit(cls, profiles: Array, units: Array, keys: Array, weights: Array) -> "Templates":
        centred = profiles - profiles.mean(axis=-1, keepdims=True)
        spread = centred[weights > MADE_UP_WEIGHT].std(axis=(0, 2))[:, None]
        from_each_tonic = np.stack(
            [np.roll(centred / spread, -tonic, axis=-1) for tonic in range(12)], axis=1
        )
        rows = from_each_tonic.reshape(12 * len(keys), -1)
        context = Context.of(units, COMPONENTS)
        components = context(units)
        templates = np.zeros((rows.shape[1], 2), np.float32)
        minor_weights, minor_bias = np.zeros(COMPONENTS), np.zeros(1)

        def gradients() -> list[Array]:
            odds = (rows @ templates).reshape(-1, 12, 2)
            odds[..., 1] += (components @ minor_weights + minor_bias)[:, None]
            error = softmax(odds, axis=(1, 2))
            error[np.arange(len(keys)), keys % 12, keys // 12] -= 1
            error *= (weights / weights.sum())[:, None, None]
            minor_error = error[..., 1].sum(axis=1)
            return [
                rows.T @ error.reshape(-1, 2) + PENALTY * templates,
                minor_error @ components + CONTEXT_PENALTY * minor_weights,
                minor_error.sum(keepdims=True),
            ]

        descend([templates, minor_weights, minor_bias], gradients, steps=150)
        unscaled = templates.reshape(-1, 12, 2) / spread[..., None]
        return cls(unscaled - unscaled.mean(axis=1, keepdims=True), context, minor_weights, minor_bias)

    def linear_map(self) -> tuple[Array, Array]:
        """The weights and the bias from the profiles and the units to the 24 keys."""
        is_minor = np.arange(24) >= 12
        by_key = [np.roll(self.weights[..., key // 12], key, axis=1).ravel() for key in range(24)]
        weights = np.vstack(
            [np.transpose(by_key), np.outer(self.context.weights @ self.minor_weights, is_minor)]
        )
        return weights, (self.context.bias @ self.minor_weights + self.minor_bias) * is_minor


def inputs(features: pd.DataFrame) -> tuple[Array, list[Stage]]:
    """The logarithms of the profiles, the profiles and the units, and the stages that give them."""
    (profiles, pick_profiles), (units, pick_units) = pick(features, PROFILES), pick(features, r"unit\d")
    count = profiles.shape[1]
    floor = np.repeat(profiles.reshape(len(profiles), -1, 12).mean(axis=(0, 2)) / 2, 12)
    columns = 2 * pick_profiles["pick"]["columns"] + pick_units["pick"]["columns"]
    stages: list[Stage] = [
        {"pick": {"columns": columns}},
        {"scale": {"scale": np.ones(len(columns)), "shift": np.pad(floor, (0, count + UNITS))}},
        {"logarithm": {"count": count}},
    ]
    return np.c_[np.log(profiles + floor), profiles, units], stages


def mirex_score(guess: Array, truth: Array) -> Array:
    """1 for the key, 0.5 for a fifth above, 0.3 for the relative key and 0.2 for the parallel one."""
    rise, same_mode = (guess - truth) % 12, guess // 12 == truth // 12
    is_relative = ~same_mode & (rise == np.where(truth < 12, 9, 3))
    return np.select([guess == truth, same_mode & (rise == 7), is_relative, rise == 0], [1, 0.5, 0.3, 0.2], 0)


def fit_gate(x: Array, has_key: Array, weights: Array) -> tuple[Scaling, MLPClassifier]:
    """The first two columns say how tonal the sound is, and count for more than any one unit."""
    scaling = Scaling(x.mean(axis=0), x.std(axis=0) + 0.02)
    scaling.deviation[:2] = x[:, :2].std(axis=0) / 8
    network = MLPClassifier((12,), solver="lbfgs", alpha=10, max_iter=300, tol=1e-3, random_state=0)
    return scaling, network.fit(scaling(x), has_key, sample_weight=weights)


def build_gate(clips: pd.DataFrame, features: pd.DataFrame) -> tuple[list[Stage], Array]:
    """Tells music in a key from noise, drums, speech and single tones. Also gives its held-out verdicts."""
    x, pick_columns = pick(features, r"in_tune|peakiness|unit\d")
    has_key = (clips.key != NONE).to_numpy()
    known = (clips.key.notna() | (clips.kind == "dance")).to_numpy()
    weights = np.where(clips.kind.isin([*WEIGHTS, "dance"]), 1.0, 2.0)
    passed = np.zeros(len(clips), bool)
    for fold, test in folds(clips.group, DRAWS[0]):
        train = fold[known[fold]]
        scaling, network = fit_gate(x[train], has_key[train], weights[train])
        passed[test] = network.predict(scaling(x[test]))
    scaling, network = fit_gate(x[known], has_key[known], weights[known])
    hidden = linear(*scaling.unscaled(network.coefs_[0], network.intercepts_[0]))
    return [pick_columns, hidden, {"rectify": {}}, linear(network.coefs_[1], network.intercepts_[1])], passed


def print_figures(clips: pd.DataFrame, chances: Array, passed: Array) -> None:
    scores = mirex_score(chances.argmax(axis=1), clips.key.to_numpy())
    table = clips[["kind"]].assign(exact=(scores == 1) * passed * 1.0, mirex=scores * passed)
    table.loc[~(clips.key >= 0), ["exact", "mirex"]] = np.nan
    table = table.assign(none=~passed, sure=passed & (chances.max(axis=1) >= SURE))
    table["sure_right"] = table.exact.where(table.sure)
    print("key, in folds by artist or work:")
    print_by_kind(table)
    judged = ((table.kind == "GTZAN") & table.exact.notna() & passed).to_numpy()
    print_calibration(chances.max(axis=1)[judged], table.exact[judged].to_numpy())


def build(clips: pd.DataFrame, features: pd.DataFrame) -> None:
    x, first_stages = inputs(features)
    profiles, units = x[:, :-UNITS].reshape(len(x), -1, 12), x[:, -UNITS:]
    known, keys = (clips.key >= 0).to_numpy(), clips.key.fillna(NONE).to_numpy(int)
    weights = clips.kind.map(WEIGHTS).fillna(MADE_UP_WEIGHT).to_numpy()

    def fit(rows: Array) -> tuple[Array, Array]:
        rows = rows[known[rows]]
        return Templates.fit(profiles[rows], units[rows], keys[rows], weights[rows]).linear_map()

    odds = np.zeros((len(DRAWS), len(x), 24))
    for drawn, draw in zip(odds, DRAWS, strict=True):
        for train, test in folds(clips.group, draw):
            matrix, bias = fit(train)
            drawn[test] = x[test] @ matrix + bias
    real = np.flatnonzero(known & (clips.kind == "GTZAN"))

    def loss(scale: float) -> float:
        return float(-log_softmax(scale * odds, axis=-1)[:, real, keys[real]].mean())

    scale = minimize_scalar(loss, bounds=(0.3, 3)).x
    gate, passed = build_gate(clips, features)
    clips.assign(guess=np.where(passed, odds[0].argmax(axis=1), NONE)).to_csv(WORK / "held-out-key.csv")
    chances = softmax(scale * odds.reshape(-1, 24), axis=1)
    print_figures(for_each_draw(clips), chances, np.tile(passed, len(DRAWS)))

    matrix, bias = fit(np.arange(len(x)))
    write_model(
        "key",
        about=ABOUT,
        features="groove",
        context_version=1,
        labels=MAJORS + MINORS,
        threshold=SURE,
        scorer={"stages": [*first_stages, linear(scale * matrix, scale * bias)]},
        gate={"stages": gate},
    )
