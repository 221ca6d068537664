"""The style model: a linear score for each style, from Discogs' styles, MusAV's names and known artists."""

import re
from dataclasses import dataclass

import gate
import numpy as np
import pandas as pd
from common import MODELS, SURE, Array, linear, logistic_regression, platt_scaling, write_model
from musav import Basis, MusAV
from names import VAGUE
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold
from sources import Heard, artists_by_label

NAME_SHARE = 0.15  # of what is learnt from MusAV; the rest comes from the teacher
FLOOR = 0.003  # added to a target before its logarithm
RIDGE_PENALTY, LOGISTIC_PENALTY = 0.3, 0.1
LOGISTIC_SHARE = 0.5  # for a style with enough examples beside MusAV, whose names are often wrong
# Church and gospel choirs sound unlike, and regression on the logarithm finds only what lies between them.
OF_TWO_SOUNDS = ["Choral"]
INTERCEPT = 10  # a column so large that the penalty does not hold it back
MOST_PER_ARTIST = 4  # clips' worth of weight
TECHNO_WEIGHT = 0.25  # of a hard techno track, lest a twentieth of all music seem to be that
FOLDS = 5
LEAST_FILTERED = 0.015
# What a style needs to be named.
LEAST_TRACKS, LEAST_NAMED, LEAST_RIGHT = 15, 5, 0.7


@dataclass
class Style:
    """A row of styles.csv, which is model-labelled."""

    genres: list[str]  # those that it goes with, its own first
    tempo: list[int]  # its usual range in BPM, where it has a narrow one
    names: str  # a pattern for the sources' own names
    discogs: str  # a pattern for Discogs' styles, as "Genre---Style"


STYLES = {
    row.label: Style(
        row.genres.split(), list(map(int, re.findall(r"\d+", row.tempo))), row.names, row.discogs
    )
    for row in pd.read_csv(MODELS / "styles.csv", keep_default_na=False).itertuples()
}


def gathered(musav: MusAV, heard: dict[str, Heard], genres: dict[str, Array]) -> Heard:
    """All clips, MusAV's first. Those of 4Q, GTZAN, MIREX and the games have an artist, and no `name`."""
    tables = {"MusAV": pd.DataFrame({"name": musav.names, "group": musav.names, "weight": 1.0})}
    for source in ("4Q", "GTZAN", "MIREX", "extra"):
        artists = heard[source].clips.group
        weights = (MOST_PER_ARTIST / artists.map(artists.value_counts())).clip(upper=1)
        tables[source] = pd.DataFrame({"name": "", "group": artists, "weight": weights})
    techno = heard["techno"].clips
    names = techno.subgenre.where(techno.subgenre.str.contains("hardstyle|psytech"), "techno")
    tables["techno"] = pd.DataFrame({"name": names, "group": techno.group, "weight": TECHNO_WEIGHT})
    dance = heard["dance"].clips
    tables["dance"] = pd.DataFrame({"name": dance.genre.str.lower(), "group": dance.group, "weight": 1.0})
    clips = pd.concat(table.assign(source=source, genre=genres[source]) for source, table in tables.items())
    profiles = np.vstack([musav.profiles, *(heard[source].profiles for source in list(tables)[1:])])
    # Psytech lies between two styles, and a score played by a synthesiser has none.
    return Heard(clips, profiles).where((clips.name != "psytech") & ~clips.group.str.startswith("program "))


def matches(names: pd.Series, pattern: str) -> Array:
    return np.array([bool(re.search(pattern, name)) for name in names], dtype=bool)


def truth_of(label: str, clips: pd.DataFrame) -> Array:
    """1 or 0 for each clip, or NaN if its name gives only the style's genre."""
    style = STYLES[label]
    has_style = matches(clips.name, style.names) | clips.group.isin(artists_by_label().get(label, []))
    is_vague = matches(clips.name, VAGUE.get(style.genres[0], "(?!)"))
    is_vague[is_vague] = ~matches(clips.name[is_vague], "|".join(other.names for other in STYLES.values()))
    return np.where(is_vague, np.nan, has_style)


def target_of(style: Style, musav: MusAV, truth: Array) -> Array:
    scores = musav.discogs.filter(regex=style.discogs)
    taught = (scores.max(axis=1) + scores.sum(axis=1).clip(upper=1)) / 2
    named, others = np.split(np.nan_to_num(truth), [len(taught)])
    return np.concatenate([(1 - NAME_SHARE) * taught + NAME_SHARE * named, others])


def fit(x: Array, targets: Array, clips: pd.DataFrame) -> Array:
    """A column for each style. Regression on the logarithm learns from every score of the teacher's, and
    logistic regression from the clips that have the style."""
    taught = (clips.source == "MusAV").to_numpy()
    gram = x[taught].T @ x[taught] + RIDGE_PENALTY * np.eye(x.shape[1])
    ridge = np.linalg.solve(gram, x[taught].T @ np.log(targets[taught] + FLOOR))
    logistic = [logistic_regression(x, y, LOGISTIC_PENALTY, clips.weight.to_numpy()) for y in targets.T]
    has_examples = targets[~taught].sum(axis=0) >= LEAST_TRACKS
    share = np.where(has_examples | np.isin(list(STYLES), OF_TWO_SOUNDS), LOGISTIC_SHARE, 0)
    return np.asarray((1 - share) * ridge + share * np.transpose(logistic))


def judge(label: str, scores: Array, truth: Array, clips: pd.DataFrame, least: float) -> bool:
    """Prints the style's row of the card, and says whether it may be named."""
    weights = clips.weight.to_numpy()
    sure = (scores >= SURE) & clips.genre.isin(STYLES[label].genres).to_numpy()
    right = np.average(truth[sure], weights=weights[sure]) if sure.any() else 0
    is_named = truth.sum() >= LEAST_TRACKS and sure.sum() >= LEAST_NAMED and right >= LEAST_RIGHT
    recent = (clips.source == "MusAV").to_numpy()
    taken = scores >= least
    print(
        f"| {label} | {truth.sum():.0f} | {roc_auc_score(truth, scores, sample_weight=weights):.2f} "
        f"| {truth[recent].sum():.0f} | {roc_auc_score(truth[recent], scores[recent]):.2f} "
        f"| {np.average(truth[taken], weights=weights[taken]):.0%} | {taken[truth == 1].mean():.0%} "
        f"| {sure.sum()} | {right:.0%} | {'yes' if is_named else ''} |"
    )
    return bool(is_named)


def least_for_filters(scores: Array, truth: Array, clips: pd.DataFrame) -> float:
    """The score that a few in a hundred of MusAV's clips reach: twice as many as have the style, or more."""
    recent = (clips.source == "MusAV").to_numpy()
    return float(np.quantile(scores[recent], 1 - max(2 * truth[recent].mean(), LEAST_FILTERED)))


def build(basis: Basis, musav: MusAV, heard: dict[str, Heard], genres: dict[str, Array]) -> None:
    everything = gathered(musav, heard, genres)
    clips = everything.clips
    x = np.c_[basis(everything.profiles), np.full(len(clips), INTERCEPT)]
    truths = {label: truth_of(label, clips) for label in STYLES}
    targets = np.transpose([target_of(STYLES[label], musav, truth) for label, truth in truths.items()])

    odds = np.zeros(targets.shape)
    for train, test in GroupKFold(FOLDS, shuffle=True, random_state=0).split(x, groups=clips.group):
        odds[test] = x[test] @ fit(x[train], targets[train], clips.iloc[train])
    matrix = fit(x, targets, clips)

    limits = []
    print("style, tracks, AUC, the same of MusAV, a filter's precision and recall, sure, right, is named")
    for i, (label, style) in enumerate(STYLES.items()):
        known = ~np.isnan(truths[label])
        held_out, truth = odds[known, i], truths[label][known]
        slope, shift = platt_scaling(held_out, truth, clips.weight.to_numpy()[known])
        shift -= logit(LEAST_RIGHT) - logit(SURE)  # so that even a barely sure style is right often enough
        matrix[:, i] *= slope
        matrix[-1, i] += shift / INTERCEPT
        scores = expit(slope * held_out + shift)
        least = least_for_filters(scores, truth, clips[known])
        is_named = judge(label, scores, truth, clips[known], least)
        limits.append({"named": is_named, "ranked_from": least, "genres": style.genres, "tempo": style.tempo})

    write_model(
        "style",
        about="Earmark's built-in style model. Its card gives its data and terms.",
        features="musicnn",
        labels=list(STYLES),
        exclusive=False,
        threshold=SURE,
        limits=limits,
        scorer={"stages": [linear(*basis.stored(matrix[:-1], INTERCEPT * matrix[-1]))]},
        gate=gate.scorer(),
    )
