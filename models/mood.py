"""The mood model. Each mood starts as a direction in the plane of energy and valence, and words refine it."""

from dataclasses import dataclass

import gate
import numpy as np
from common import SURE, Array, linear, logistic_regression, platt_scaling, write_model
from energy import Scale, unshared
from musav import Basis, MusAV
from names import MIREX_FITS, fits_of
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from sources import Heard

ANY, LOW, HIGH = (0, 1), (0, 0.5), (0.5, 1)


@dataclass
class Mood:
    direction: tuple[float, float]  # of energy and valence, after Russell's circumplex
    energy: tuple[float, float]  # where it may be named
    valence: tuple[float, float]
    share: float  # of all music, that it is assumed to fit
    quadrants: str  # of 4Q that it fits: Q1 and Q2 are lively, and Q1 and Q4 positive


MOODS = {
    "Positive": Mood((0, 1), ANY, HIGH, 0.3, "Q1 Q4"),
    "Negative": Mood((0, -1), ANY, LOW, 0.2, "Q2 Q3"),
    "Happy": Mood((0.3, 1), (0.3, 1), HIGH, 0.36, "Q1"),
    "Sad": Mood((-0.8, -0.6), LOW, LOW, 0.15, "Q3"),
    "Aggressive": Mood((0.8, -0.6), HIGH, (0, 0.7), 0.15, "Q2"),
    "Relaxing": Mood((-1, 0.2), LOW, ANY, 0.25, "Q3 Q4"),
    "Driving": Mood((1, 0), HIGH, ANY, 0.24, "Q1 Q2"),
    "Horror": Mood((-0.2, -0.5), ANY, LOW, 0.1, "Q2 Q3"),
}
# AllMusic's words that mark a mood in 4Q.
WORDS = {
    "Sad": "Bleak Gloomy Lonely Melancholy Plaintive Sad Somber Weary",
    "Aggressive": "Aggressive Angry Fierce Harsh Hostile Violent",
    "Relaxing": "Calm Gentle Mellow Peaceful Quiet Relaxed Soft Soothing",
    "Horror": "Eerie Macabre Malevolent Menacing Ominous Paranoid Scary Spooky Unsettling",
}
# The Discogs styles that speak for Horror, and those that sound like them and speak against it.
DARK_STYLES = (
    "Dark Ambient|Drone|Dungeon|Doom|Black Metal|Concrète|Power Electronics|Industrial|Noise$|Deathrock"
)
SOOTHING_STYLES = "New Age"
# These learn nothing from the MIREX-like set. Positive is valence alone, and no word there means Horror.
UNTAUGHT = ["Positive", "Horror"]
PENALTY = 4
FOLDS = 10


def marked_direction(x: Array, marked: Array) -> Array:
    """With a deviation of 1 over the clips."""
    intercept = np.full(len(x), 10)  # so large that the penalty does not hold it back
    weights = logistic_regression(np.c_[x, intercept], marked, PENALTY)[:-1]
    return np.asarray(weights / (x @ weights).std())


def direction_of(name: str, basis: Basis, musav: MusAV, four_q: Heard, scales: dict[str, Scale]) -> Array:
    weights = np.array(MOODS[name].direction) @ [scales["energy"].weights, scales["valence"].weights]
    if name in WORDS:
        marked = [bool(set(row.split("; ")) & set(WORDS[name].split())) for row in four_q.clips.MoodsStrSplit]
        weights += marked_direction(basis(four_q.profiles), np.array(marked))
    if name == "Horror":
        for styles, weight in ((DARK_STYLES, 1), (SOOTHING_STYLES, -0.5)):
            scores = musav.discogs.filter(regex=styles).max(axis=1).to_numpy()
            weights += weight * marked_direction(basis(musav.profiles), scores)
    return np.asarray(weights)


def taught(directions: Array, x: Array, fits: Array) -> Array:
    """The directions, and in equal measure what these clips teach."""
    learnt = np.transpose([marked_direction(x, column) for column in fits.T])
    return np.asarray(directions / (x @ directions).std(axis=0) + learnt * ~np.isin(list(MOODS), UNTAUGHT))


def calibration(odds: Array, fits: Array) -> Array:
    """A slope and a shift for each mood, with the clips weighted to its assumed share."""
    shares = np.array([mood.share for mood in MOODS.values()])
    weights = np.where(fits, shares / fits.mean(axis=0), (1 - shares) / (1 - fits.mean(axis=0)))
    return np.transpose([platt_scaling(*columns) for columns in zip(odds.T, fits.T, weights.T, strict=True)])


def named(scores: Array, components: Array, scales: dict[str, Scale]) -> Array:
    sure = scores >= SURE
    for quality, scale in scales.items():
        least, most = np.transpose([getattr(mood, quality) for mood in MOODS.values()])
        values = scale(components)[:, None]
        sure &= (least <= values) & (values <= most)
    return sure


def judge(name: str, scores: Array, sure: Array, fits: Array) -> None:
    by_chance = sure.sum(axis=0) @ fits.mean(axis=0) / sure.sum()
    print(
        f"mood, {name}: n {len(sure)}, clips with a mood {sure.any(axis=1).mean():.3f}, "
        f"moods that fit {fits[sure].mean():.3f}, by chance {by_chance:.3f}"
    )
    for i, mood in enumerate(MOODS):
        print(
            f"  {mood}: fits {fits[:, i].mean():.2f}, AUC {roc_auc_score(fits[:, i], scores[:, i]):.2f}, "
            f"named {sure[:, i].mean():.3f}, of those fit {fits[sure[:, i], i].mean():.2f}"
        )


def build(basis: Basis, musav: MusAV, heard: dict[str, Heard], scales: dict[str, Scale]) -> None:
    mirex = heard["MIREX"]
    four_q = unshared(heard["4Q"], mirex)
    directions = np.transpose([direction_of(name, basis, musav, four_q, scales) for name in MOODS])
    x = basis(mirex.profiles)
    fits = np.transpose([fits_of(mirex.clips, MIREX_FITS[mood]) for mood in MOODS])

    folds = list(GroupKFold(FOLDS, shuffle=True, random_state=0).split(x, groups=mirex.clips.group))
    odds, scores = np.zeros(fits.shape), np.zeros(fits.shape)
    for train, test in folds:
        odds[test] = x[test] @ taught(directions, x[train], fits[train])
    for train, test in folds:
        slopes, shifts = calibration(odds[train], fits[train])
        scores[test] = expit(odds[test] * slopes + shifts)
    judge("MIREX, in folds by artist", scores, named(scores, x, scales), fits)

    slopes, shifts = calibration(odds, fits)
    weights = taught(directions, x, fits) * slopes
    write_model(
        "mood",
        about="Earmark's built-in mood model. Its card gives its data and terms.",
        features="musicnn",
        labels=list(MOODS),
        exclusive=False,
        threshold=SURE,
        limits=[{"energy": mood.energy, "valence": mood.valence} for mood in MOODS.values()],
        scorer={"stages": [linear(*basis.stored(weights, shifts))]},
        gate=gate.scorer(),
    )

    x = basis(four_q.profiles)
    scores = expit(x @ weights + shifts)
    fits = np.transpose([four_q.clips.Quadrant.isin(mood.quadrants.split()) for mood in MOODS.values()])
    judge("4Q, which it was partly fitted on", scores, named(scores, x, scales), fits)
    x = basis(musav.profiles)
    sure = named(expit(x @ weights + shifts), x, scales)
    print(f"mood, MusAV: clips with a mood {sure.any(axis=1).mean():.3f}; each {sure.mean(axis=0).round(3)}")
