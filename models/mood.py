"""The mood model: a logistic regression for each mood, from 4Q's quadrants and AllMusic's mood words."""

import numpy as np
import pandas as pd
from common import Array, Scaling, Stage, linear, with_features, write_model
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold

# Q1 is lively and positive, Q2 lively and negative, Q3 calm and negative, Q4 calm and positive.
# For each mood: the quadrants that it fits, and the words that mark it. With no words, the quadrants do.
MOODS = {
    "Positive": ("Q1 Q4", ""),
    "Negative": ("Q2 Q3", ""),
    "Happy": ("Q1", ""),
    "Sad": ("Q3", ""),
    "Aggressive": ("Q2", "Aggressive Angry Fierce Harsh Hostile Violent"),
    "Relaxing": ("Q4", "Calm Peaceful Relaxed Soothing"),
    "Driving": ("Q1 Q2", "Driving Energetic Exciting Kinetic Propulsive Rousing"),
    "Horror": ("Q2 Q3", "Eerie Macabre Malevolent Menacing Ominous Scary Spooky"),
}
THRESHOLD = 0.7


def fit(x: Array, y: Array) -> tuple[Array, Array]:
    scaling = Scaling.of(x)
    fits = [LogisticRegression(C=4 / x.shape[1], max_iter=1000).fit(scaling(x), mood) for mood in y.T]
    return scaling.unscaled(np.vstack([f.coef_ for f in fits]).T, np.hstack([f.intercept_ for f in fits]))


def fit_calibrated(x: Array, y: Array, clips: pd.DataFrame) -> tuple[Array, Array]:
    """Platt's scaling, from artists that were held out."""
    odds = np.zeros(y.shape)
    for train, test in StratifiedGroupKFold(5).split(x, clips.Quadrant, clips.group):
        weights, bias = fit(x[train], y[train])
        odds[test] = x[test] @ weights + bias
    platt = [LogisticRegression(C=100).fit(odds[:, [i]], y[:, i]) for i in range(len(MOODS))]
    slopes, shifts = np.hstack([p.coef_[0] for p in platt]), np.hstack([p.intercept_ for p in platt])
    weights, bias = fit(x, y)
    return weights * slopes, bias * slopes + shifts


def build(four_q: pd.DataFrame, gate: list[Stage]) -> None:
    clips, features = with_features(four_q)
    x = features.to_numpy()
    words = [set(row.split("; ")) for row in clips.MoodsStrSplit]
    fits = np.array([clips.Quadrant.isin(quadrants.split()) for quadrants, _ in MOODS.values()]).T
    marked = np.array([[bool(row & set(marks.split())) for _, marks in MOODS.values()] for row in words])
    y = np.where([bool(marks) for _, marks in MOODS.values()], marked, fits)

    scores = np.zeros(y.shape)
    for train, test in StratifiedGroupKFold(10, shuffle=True, random_state=0).split(x, clips.Quadrant, clips.group):
        weights, bias = fit_calibrated(x[train], y[train], clips.iloc[train])
        scores[test] = expit(x[test] @ weights + bias)
    positive, negative, happy, sad = scores.T[:4]
    quadrants = [f"Q{i + 1}" for i in np.argmax([happy, negative - sad, sad, positive - happy], axis=0)]
    sure = scores >= THRESHOLD
    print(
        f"mood, 10 folds by artist: quadrants' macro F1 {f1_score(clips.Quadrant, quadrants, average='macro'):.3f}; "
        f"clips with a mood {sure.any(axis=1).mean():.3f}; moods that fit the quadrant {fits[sure].mean():.3f}"
    )
    for i, mood in enumerate(MOODS):
        print(f"  {mood}: {y[:, i].sum()} clips, AUC {roc_auc_score(y[:, i], scores[:, i]):.3f}, named {sure[:, i].sum()}")

    write_model(
        "mood",
        about="Earmark's built-in mood model. Its card gives its data and terms.",
        features="musicnn",
        labels=list(MOODS),
        exclusive=False,
        threshold=THRESHOLD,
        scorer={"stages": [linear(*fit_calibrated(x, y, clips))]},
        gate={"stages": gate},
    )
