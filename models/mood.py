"""The mood model: a score for each mood, from 4Q's quadrants and AllMusic's mood words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from common import Array, Scaling, Stage, linear, with_features, write_model
from scipy.special import expit
from sklearn.decomposition import PCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedGroupKFold

# Q1 is lively and positive, Q2 lively and negative, Q3 calm and negative, Q4 calm and positive.
# For each mood: the quadrants that it fits, and the words that mark it. With no words, the quadrants do.
MOODS = {
    "Positive": ("Q1 Q4", ""),
    "Negative": ("Q2 Q3", ""),
    "Happy": ("Q1", ""),
    "Sad": ("Q3", ""),
    "Aggressive": ("Q2", "Aggressive Angry Fierce Harsh Hostile Violent"),
    "Relaxing": ("Q4", "Calm Gentle Mellow Peaceful Quiet Relaxed Soft Soothing"),
    "Driving": (
        "Q1 Q2",
        "Boisterous Driving Energetic Exciting Fiery Kinetic Lively Propulsive Rousing Rowdy Urgent",
    ),
    "Horror": ("Q2 Q3", "Eerie Macabre Malevolent Menacing Ominous Paranoid Scary Spooky Unsettling"),
}
COMPONENTS, GAMMA, LAMBDA = 128, 0.3, 0.6
THRESHOLD = 0.6


@dataclass
class Model:
    """Kernel ridge regression on principal components."""

    projection: tuple[Array, Array]
    support: Array
    output: tuple[Array, Array]

    def odds(self, x: Array) -> Array:
        kernel = rbf_kernel(x @ self.projection[0] + self.projection[1], self.support, gamma=GAMMA)
        return np.asarray(kernel @ self.output[0] + self.output[1])


def fit(x: Array, y: Array) -> Model:
    scaling = Scaling.of(x)
    axes = PCA(COMPONENTS, random_state=0).fit(scaling(x)).components_.T / np.sqrt(x.shape[1])
    support = scaling(x) @ axes
    ridge = KernelRidge(alpha=LAMBDA, kernel="rbf", gamma=GAMMA).fit(support, y - y.mean(axis=0))
    return Model(scaling.unscaled(axes, np.zeros(COMPONENTS)), support, (ridge.dual_coef_, y.mean(axis=0)))


def fit_calibrated(x: Array, y: Array, clips: pd.DataFrame) -> Model:
    """With Platt's scaling, from artists that were held out."""
    odds = np.zeros(y.shape)
    for train, test in StratifiedGroupKFold(5).split(x, clips.Quadrant, clips.group):
        odds[test] = fit(x[train], y[train]).odds(x[test])
    platt = [LogisticRegression(C=100).fit(odds[:, [i]], y[:, i]) for i in range(len(MOODS))]
    slopes, shifts = np.hstack([p.coef_[0] for p in platt]), np.hstack([p.intercept_ for p in platt])
    model = fit(x, y)
    model.output = model.output[0] * slopes, model.output[1] * slopes + shifts
    return model


def build(four_q: pd.DataFrame, gate: list[Stage]) -> None:
    clips, features = with_features(four_q)
    x = features.to_numpy()
    words = [set(row.split("; ")) for row in clips.MoodsStrSplit]
    fits = np.array([clips.Quadrant.isin(quadrants.split()) for quadrants, _ in MOODS.values()]).T
    marked = np.array([[bool(row & set(marks.split())) for _, marks in MOODS.values()] for row in words])
    y = np.where([bool(marks) for _, marks in MOODS.values()], marked, fits)

    scores = np.zeros(y.shape)
    for train, test in StratifiedGroupKFold(10, shuffle=True, random_state=0).split(
        x, clips.Quadrant, clips.group
    ):
        scores[test] = expit(fit_calibrated(x[train], y[train], clips.iloc[train]).odds(x[test]))
    positive, negative, happy, sad = scores.T[:4]
    quadrants = [f"Q{i + 1}" for i in np.argmax([happy, negative - sad, sad, positive - happy], axis=0)]
    sure = scores >= THRESHOLD
    f1 = f1_score(clips.Quadrant, quadrants, average="macro")
    print(f"mood, 10 folds by artist: macro F1 on the quadrants {f1:.3f}")
    print(f"  clips with a mood {sure.any(axis=1).mean():.3f}, moods that fit {fits[sure].mean():.3f}")
    for i, mood in enumerate(MOODS):
        auc = roc_auc_score(y[:, i], scores[:, i])
        print(f"  {mood}: {y[:, i].sum()} clips, AUC {auc:.3f}, named {sure[:, i].sum()}")

    model = fit_calibrated(x, y, clips)
    kernel = {"kernel": {"support": model.support, "gamma": GAMMA}}
    write_model(
        "mood",
        about="Earmark's built-in mood model. Its card gives its data and terms.",
        features="musicnn",
        labels=list(MOODS),
        exclusive=False,
        threshold=THRESHOLD,
        scorer={"stages": [linear(*model.projection), kernel, linear(*model.output)]},
        gate={"stages": gate},
    )
