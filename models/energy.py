"""The energy and valence models: a linear score from listeners' comparisons, as a rank among all music."""

from dataclasses import dataclass

import gate
import numpy as np
from common import Array, Stage, linear, logistic_regression, scan, write_model
from musav import Basis, MusAV
from names import MIREX_FITS, fits_of
from scipy.special import logit
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from sources import Heard


@dataclass
class Quality:
    pairs: str  # MusAV's name for it
    quadrants: tuple[str, str]  # where 4Q has it high
    weight: float  # of a clip of 4Q, against 1 for a pair
    is_taught: bool  # whether the Discogs scores help
    opposites: tuple[str, str]  # moods that have it high and low


# 4Q says little of valence, since its "negative" mostly means harsh.
QUALITIES = {
    "energy": Quality("arousal", ("Q1", "Q2"), 1, True, ("Driving", "Relaxing")),
    "valence": Quality("valence", ("Q1", "Q4"), 0.05, False, ("Positive", "Negative")),
}
PENALTY = 0.5
SPLIT_WEIGHT = 0.5  # of a pair on which the listeners did not all agree
TEACHER_COMPONENTS = 60
MAJOR_WEIGHT, TEMPO_WEIGHT, USUAL_TEMPO = 0.45, 0.9, 115  # as in src/collection/agreement.cpp
# Shares of all music. The ends are close together, so that few tracks tie at 0 or 1.
KNOTS = np.r_[0.0005, 0.005, 0.02, np.linspace(0.05, 0.95, 19), 0.98, 0.995, 0.9995]


@dataclass
class Scale:
    weights: Array  # of the components, for a score with a deviation of 1
    quantiles: Array  # the scores at KNOTS

    def __call__(self, components: Array) -> Array:
        return np.asarray(np.interp(components @ self.weights, self.quantiles, KNOTS))

    def stages(self, basis: Basis) -> list[Stage]:
        """The same interpolation, as a sum of hinges."""
        slopes = np.r_[0, np.diff(KNOTS) / np.diff(self.quantiles), 0]
        return [
            linear(*basis.stored(self.weights[:, None], np.zeros(1))),
            linear(np.ones((1, len(KNOTS))), -self.quantiles),
            {"rectify": {}},
            linear(np.diff(slopes)[:, None], KNOTS[:1]),
        ]


def unshared(four_q: Heard, mirex: Heard) -> Heard:
    """4Q without the artists of the MIREX-like set, on which these models and the moods are judged."""
    return four_q.where(~four_q.clips.group.isin(mirex.clips.group))


def teacher_components(musav: MusAV) -> Array:
    """Of the logarithms of the Discogs scores, whitened halfway, with a total variance of 1."""
    logs = np.log(musav.discogs.to_numpy() + 0.002)
    left, values, _ = np.linalg.svd(logs - logs.mean(axis=0), full_matrices=False)
    components = (left * np.sqrt(values))[:, :TEACHER_COMPONENTS]
    return np.asarray(components / np.sqrt(components.var(axis=0).sum()))


def build_one(name: str, basis: Basis, musav: MusAV, heard: dict[str, Heard], usual_music: Array) -> Scale:
    quality = QUALITIES[name]
    pairs, components = musav.pairs[quality.pairs], basis(musav.profiles)
    differences, higher = components[pairs.a] - components[pairs.b], pairs.higher.to_numpy()
    trust = np.where(pairs.agreement == "full-agreement", 1, SPLIT_WEIGHT)
    teacher = teacher_components(musav)
    teacher_differences = teacher[pairs.a] - teacher[pairs.b]
    four_q = unshared(heard["4Q"], heard["MIREX"])
    x, is_high = basis(four_q.profiles), four_q.clips.Quadrant.isin(quality.quadrants).to_numpy()

    def fit(rows: Array, weight: float = quality.weight) -> Array:
        """The Bradley-Terry model. A clip of 4Q is compared with 4Q's mean."""
        weights = np.r_[trust[rows], np.full(len(x), weight)]
        compared = np.vstack([differences[rows], x - x.mean(axis=0)])
        own = logistic_regression(compared, np.r_[higher[rows], is_high], PENALTY, weights)
        if not quality.is_taught:
            return own
        # The same on the larger network's scores rates every clip, and those ratings teach ours.
        rating = logistic_regression(teacher_differences[rows], higher[rows], PENALTY, trust[rows])
        return np.asarray(own + Ridge(PENALTY).fit(components, teacher @ rating).coef_)

    every_pair = np.arange(len(pairs))
    weights = fit(every_pair)
    weights /= (basis(usual_music) @ weights).std()
    scale = Scale(weights, np.quantile(basis(usual_music) @ weights, KNOTS))
    write_model(
        name,
        about=f"Earmark's built-in {name} model. Its card gives its data and terms.",
        features="musicnn",
        number="value",
        digits=2,
        scorer={"stages": scale.stages(basis)},
        gate=gate.scorer(),
    )

    odds = np.zeros(len(pairs))
    for train, test in GroupKFold(10, shuffle=True, random_state=0).split(odds, groups=pairs.tripletid):
        odds[test] = differences[test] @ fit(train)
    right = ((odds > 0) == (higher == 1))[higher != 0.5]
    high, low = (fits_of(heard["MIREX"].clips, MIREX_FITS[mood]) for mood in quality.opposites)
    values = scale(basis(heard["MIREX"].profiles))
    print(
        f"{name}: {len(right)} pairs, ordered rightly {right.mean():.3f}; "
        f"AUC on {len(x)} of 4Q, fitted without it, {roc_auc_score(is_high, x @ fit(every_pair, 0)):.3f}; "
        f"on {(high | low).sum()} of MIREX {roc_auc_score(high[high | low], values[high | low]):.3f}; "
        f"MIREX by tenths {np.histogram(values, np.linspace(0, 1, 11))[0]}"
    )
    return scale


def judge_refinement(valence: Scale, basis: Basis, heard: dict[str, Heard]) -> None:
    """What the key and the tempo add, as src/collection/agreement.cpp adds them."""
    four_q, mirex = heard["4Q"].clips, heard["MIREX"].clips
    truths = {"4Q": four_q.Quadrant.isin(["Q1", "Q4"]), "MIREX": fits_of(mirex, MIREX_FITS["Positive"])}
    for name, is_positive in truths.items():
        tracks = scan(list(heard[name].clips.path))
        modes = [
            sum(-score if key.endswith("m") else score for key, score in track["key"]["scores"].items())
            for track in tracks
        ]
        octaves = np.log2([(track["tempo"]["bpm"] or USUAL_TEMPO) / USUAL_TEMPO for track in tracks])
        before = logit(valence(basis(heard[name].profiles)))
        after = before + MAJOR_WEIGHT * np.array(modes) + TEMPO_WEIGHT * octaves
        areas = [roc_auc_score(is_positive, odds) for odds in (before, after)]
        print(f"valence, {name}: AUC {areas[0]:.3f}, and with the key and the tempo {areas[1]:.3f}")


def build(basis: Basis, musav: MusAV, heard: dict[str, Heard], usual_music: Array) -> dict[str, Scale]:
    scales = {name: build_one(name, basis, musav, heard, usual_music) for name in QUALITIES}
    judge_refinement(scales["valence"], basis, heard)
    return scales
