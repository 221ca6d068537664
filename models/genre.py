"""The genre model: the network's own tags, grouped into our labels, with a learnt linear correction."""

import re
from dataclasses import dataclass, replace

import gate
import numpy as np
import pandas as pd
from common import SURE, Array, linear, write_model
from musav import PROFILE_TAGS, TAGS, Basis, MusAV
from names import DISCOGS_PATTERNS, FAMILY_WORDS, GENRE_PATTERNS, MEANINGS, label_of
from scipy.optimize import brentq, minimize
from scipy.special import log_softmax, softmax
from sources import Heard

# For each label: its prior weight, and the tags that speak for it. The weights are an assumption about
# people's collections, in which rock, pop and electronic music are the largest families.
GENRES: dict[str, tuple[float, dict[str, float]]] = {
    "Ambient": (2.5, {"ambient": 1, "chillout": 0.3}),
    "Blues": (6.5, {"blues": 1}),
    "Classical": (7, {"instrumental": 1, "ambient": 0.3, "beautiful": 0.3}),
    "Country": (3.3, {"country": 1}),
    "Dance": (3.5, {"dance": 1, "House": 1}),
    "Disco": (2, {"dance": 0.5, "funk": 0.5, "70s": 0.5, "soul": 0.3}),
    "Electronic": (8, {"electronic": 1, "electronica": 1, "electro": 1, "chillout": 0.5}),
    "Folk": (4, {"folk": 1, "acoustic": 0.3}),
    "Funk": (2.2, {"funk": 1}),
    "Hip-Hop": (10, {"Hip-Hop": 1}),
    "Jazz": (13, {"jazz": 1}),
    "Latin": (3.5, {"jazz": 0.3, "pop": 0.3, "dance": 0.3}),
    "Metal": (3.5, {"metal": 1, "heavy_metal": 1}),
    "Pop": (13, {"pop": 1, "indie_pop": 1, "catchy": 1, "female_vocalists": 0.3, "Mellow": 0.5}),
    "Punk": (2.5, {"punk": 1}),
    "Reggae": (3.6, {"Hip-Hop": 0.3, "soul": 0.3, "funk": 0.3, "chill": 0.3}),
    "Rock": (
        13,
        {"rock": 1, "alternative": 0.5}
        | dict.fromkeys(
            ["alternative_rock", "classic_rock", "indie_rock", "hard_rock", "Progressive_rock"], 1
        ),
    ),
    "Soul": (2, {"soul": 1, "rnb": 1}),
}
LABELS = list(GENRES)
HEADS = {
    "Metal": "Rock",
    "Punk": "Rock",
    "Ambient": "Electronic",
    "Dance": "Electronic",
    "Funk": "Soul",
    "Disco": "Soul",
}
FAMILIES = [LABELS.index(HEADS.get(label, label)) for label in LABELS]
TO_FAMILY = np.eye(len(LABELS))[FAMILIES]
PRIOR = np.array([share for share, _ in GENRES.values()])

FLOOR = 0.002  # added to a sum of tags before its logarithm
PENALTY = 1.1
TEACHER_WEIGHT = 2  # of a clip's Discogs scores, against 1 for a name
TEACHER_POWER = 2  # so that a clip's few high scores outweigh its many low ones
# Today's music, on which the model errs most, counts as much as the two older sources together.
CALIBRATION_SHARES = {"MusAV": 0.5, "4Q": 0.25, "GTZAN": 0.25}
ALBUM_CORRELATION = 0.55  # as in src/tagging/album.cpp
LEAST_ALBUM = 3  # clips of one artist that stand in for an album


@dataclass
class Source:
    profiles: Array
    targets: Array  # for each clip, the labels that would be right or, from a teacher, the share of each
    weights: Array
    groups: Array
    is_teacher: bool = False

    @classmethod
    def of(cls, *sources: Heard) -> "Source":
        clips = pd.concat([source.clips for source in sources])
        names = [genres.lower().split("; ") for genres in clips.genre]
        meant = [{label for name in row for label in MEANINGS.get(name, [name.title()])} for row in names]
        allowed = np.array([[label in row for label in LABELS] for row in meant])
        profiles = np.vstack([source.profiles for source in sources])
        return cls(profiles, allowed, np.ones(len(clips)), clips.group.to_numpy()).labelled()

    @classmethod
    def named(cls, musav: MusAV) -> "Source":
        """A name that holds two families, such as "country pop", stands for either."""
        allowed = np.zeros((len(musav.names), len(LABELS)), dtype=bool)
        for i, name in enumerate(musav.names):
            if head := label_of(name, GENRE_PATTERNS):
                others = [label for label, word in FAMILY_WORDS.items() if re.search(word, name)]
                others = [label for label in others if label != HEADS.get(head, head)]
                allowed[i] = np.isin(LABELS, [head, *others])
        return cls(musav.profiles, allowed, np.ones(len(allowed)), musav.names.to_numpy())

    @classmethod
    def taught(cls, musav: MusAV) -> "Source":
        """A clip counts as far as its Discogs styles have a label."""
        meant = [label_of(name, DISCOGS_PATTERNS) for name in musav.discogs.columns]
        meanings = np.array([np.isin(LABELS, labels.split("/")) / len(labels.split("/")) for labels in meant])
        scores = musav.discogs.to_numpy() ** TEACHER_POWER
        shares = scores @ meanings
        weights = TEACHER_WEIGHT * shares.sum(axis=1) / scores.sum(axis=1)
        shares /= shares.sum(axis=1, keepdims=True)
        return cls(musav.profiles, shares, weights, musav.names.to_numpy(), is_teacher=True)

    def rows(self, rows: Array) -> "Source":
        arrays = ("profiles", "targets", "weights", "groups")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def labelled(self) -> "Source":
        return self.rows(self.targets.sum(axis=1) > 0)

    def log_shares(self) -> Array:
        """With a tenth of the prior mixed in, so that a label which the source lacks must still be beaten."""
        shares = self.targets if self.is_teacher else self.targets * PRIOR
        own = (shares / shares.sum(axis=1, keepdims=True)).mean(axis=0)
        return np.asarray(np.log(0.9 * own + 0.1 * PRIOR / PRIOR.sum()))


def grouping_of(columns: list[str]) -> Array:
    return np.array(
        [[tags.get(name.removeprefix("tag_"), 0) for _, tags in GENRES.values()] for name in columns]
    )


def log_tags(basis: Basis, profiles: Array) -> Array:
    return np.asarray(np.log(profiles[:, PROFILE_TAGS] @ grouping_of(basis.columns[TAGS]) + FLOOR))


@dataclass
class Model:
    basis: Basis
    power: float
    weights: Array
    bias: Array

    def odds(self, profiles: Array) -> Array:
        tags = self.power * log_tags(self.basis, profiles)
        return np.asarray(tags + self.basis(profiles) @ self.weights + self.bias)


def fit(basis: Basis, sources: list[Source]) -> Model:
    """Logistic regression. Each source's shares of the labels are an offset, so they are not learnt."""
    sources = [source.labelled() for source in sources]
    profiles = np.vstack([source.profiles for source in sources])
    targets = np.vstack([source.targets for source in sources])
    counts = [len(source.profiles) for source in sources]
    offsets = np.repeat([source.log_shares() for source in sources], counts, axis=0)
    is_taught = np.repeat([source.is_teacher for source in sources], counts)[:, None]
    clip_weights = np.concatenate([source.weights for source in sources])[:, None]
    x, tags = basis(profiles), log_tags(basis, profiles)
    usual = np.log(np.exp(tags).mean(axis=0))
    tags -= usual
    power_unit, bias_unit = 0.05, 0.3  # a preconditioner, which gives the parameters one scale

    def unpack(p: Array) -> tuple[float, Array, Array]:
        bias, weights = np.split(p[1:], [len(LABELS)])
        return p[0] * power_unit, bias * bias_unit, weights.reshape(-1, len(LABELS))

    def loss(p: Array) -> tuple[float, Array]:
        power, bias, weights = unpack(p)
        logs = log_softmax(power * tags + x @ weights + bias + offsets, axis=1)
        predicted = np.exp(logs)
        right = (predicted * targets).sum(axis=1, keepdims=True) + 1e-30
        fits = np.where(is_taught, (targets * logs).sum(axis=1, keepdims=True), np.log(right))
        error = clip_weights * (predicted - np.where(is_taught, targets, predicted * targets / right))
        value = -(clip_weights * fits).sum() + (PENALTY * (weights**2).sum() + bias @ bias) / 2
        gradients = (
            [power_unit * (error * tags).sum()],
            bias_unit * (error.sum(axis=0) + bias),
            x.T @ error + PENALTY * weights,
        )
        return value, np.concatenate([np.ravel(part) for part in gradients])

    start = np.r_[1 / power_unit, np.zeros((1 + x.shape[1]) * len(LABELS))]
    power, bias, weights = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6).x)
    return Model(basis, power, weights, bias - power * usual + np.log(PRIOR))


def verdicts(scores: Array, allowed: Array) -> tuple[Array, Array]:
    """For each clip, the score of its best family, and whether that is right."""
    families = scores @ TO_FAMILY
    return families.max(axis=1), (allowed @ TO_FAMILY)[np.arange(len(scores)), families.argmax(axis=1)] > 0


def best_labels(scores: Array) -> Array:
    """As src/model/predict.cpp chooses: a member that is sure by itself, and else the best family."""
    best = np.where(scores.max(axis=1) >= SURE, scores.argmax(axis=1), (scores @ TO_FAMILY).argmax(axis=1))
    return np.asarray(np.array(LABELS)[best])


def judge(name: str, scores: Array, allowed: Array) -> None:
    confidence, right = verdicts(scores, allowed)
    sure = confidence >= SURE
    surest = confidence >= np.quantile(confidence, 0.55)
    print(
        f"genre, {name}: n {len(right)}, top 1 by family {right.mean():.3f} at a mean confidence of "
        f"{confidence.mean():.3f}; labels {sure.mean():.3f}, right {right[sure].mean():.3f}; "
        f"of the surest 45%, right {right[surest].mean():.3f}"
    )


def judge_albums(name: str, scores: Array, source: Source) -> None:
    """Each clip is judged by its own genre and its group's answer."""
    groups = pd.DataFrame(scores).groupby(source.groups)
    counts = groups.transform("size").to_numpy()
    large = counts >= LEAST_ALBUM
    powers = counts / (1 + ALBUM_CORRELATION * (counts - 1))
    pooled = (groups.transform("mean").to_numpy() @ TO_FAMILY) ** powers[:, None]
    pooled /= pooled.sum(axis=1, keepdims=True)
    judge(
        f"{name}, {len(set(source.groups[large]))} groups, clip by clip", scores[large], source.targets[large]
    )
    judge(f"{name}, pooled", pooled[large], source.targets[large])


def write(model: Model, sharpness: float) -> None:
    weights, bias = model.basis.stored(model.weights, model.bias)
    count = len(LABELS)
    stages = [
        linear(np.hstack([grouping_of(model.basis.columns), weights]), np.r_[np.full(count, FLOOR), bias]),
        {"logarithm": {"count": count}},
        linear(sharpness * np.vstack([model.power * np.eye(count), np.eye(count)]), np.zeros(count)),
    ]
    write_model(
        "genre",
        about="Earmark's built-in genre model. Its card gives its data and terms.",
        features="musicnn",
        labels=LABELS,
        families=FAMILIES,
        threshold=SURE,
        scorer={"stages": stages},
        gate=gate.scorer(),
    )


def build(basis: Basis, musav: MusAV, heard: dict[str, Heard]) -> dict[str, Array]:
    """Returns the best genre of each clip of each source, from a model that was not fitted on it."""
    sung = heard["4Q"].where(~heard["4Q"].clips.spoken)
    named, taught, gtzan = Source.named(musav), Source.taught(musav), Source.of(heard["GTZAN"])
    # Alone, the other clips would be of so few labels as to teach nothing, so they join 4Q.
    widened = Source.of(sung, heard["extra"], heard["MIREX"])
    model = fit(basis, [named, taught, widened, gtzan])

    in_folds = np.zeros(named.targets.shape)
    for train, test in musav.folds():
        in_folds[test] = fit(basis, [named.rows(train), taught.rows(train), widened, gtzan]).odds(
            named.profiles[test]
        )
    without_4q = fit(basis, [named, taught, gtzan])
    without_gtzan = fit(basis, [named, taught, widened])
    tests = {"MusAV": named.labelled(), "4Q": Source.of(sung), "GTZAN": gtzan}
    odds = {
        "MusAV": in_folds[named.targets.any(axis=1)],
        "4Q": without_4q.odds(tests["4Q"].profiles),
        "GTZAN": without_gtzan.odds(gtzan.profiles),
    }

    def overconfidence(sharpness: float) -> float:
        found = [verdicts(softmax(sharpness * odds[name], axis=1), tests[name].targets) for name in odds]
        excess = [(confidence - right).mean() for confidence, right in found]
        return float(np.average(excess, weights=[CALIBRATION_SHARES[name] for name in odds]))

    sharpness = brentq(overconfidence, 0.3, 3)
    write(model, sharpness)

    for name, source, judged in [
        ("Homburg", Source.of(heard["Homburg"]), model),
        ("hard techno", Source.of(heard["techno"]), model),
        ("games and scores", Source.of(heard["extra"]), without_4q),
    ]:
        tests[name], odds[name] = source, judged.odds(source.profiles)
    scores = {name: softmax(sharpness * odds[name], axis=1) for name in odds}
    for name, source in tests.items():
        judge(name, scores[name], source.targets)
    for name in ("MusAV", "4Q", "GTZAN", "games and scores"):
        judge_albums(name, scores[name], tests[name])

    held_out = np.vstack([scores[name] for name in ("MusAV", "4Q", "GTZAN")])
    confidence, right = verdicts(
        held_out, np.vstack([tests[name].targets for name in ("MusAV", "4Q", "GTZAN")])
    )
    sure = pd.DataFrame({"label": best_labels(held_out), "right": right})[confidence >= SURE]
    print(sure.groupby("label").right.agg(["size", "mean"]).round(2).T.to_string())

    judges = {
        "4Q": without_4q,
        "MIREX": without_4q,
        "extra": without_4q,
        "GTZAN": without_gtzan,
        "techno": model,
        "dance": model,
    }
    all_odds = {name: judged.odds(heard[name].profiles) for name, judged in judges.items()} | {
        "MusAV": in_folds
    }
    return {name: best_labels(softmax(sharpness * some, axis=1)) for name, some in all_odds.items()}
