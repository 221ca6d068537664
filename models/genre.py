"""The genre model: the network's own tags, grouped into our labels, with a small learnt correction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from common import Array, Scaling, Stage, linear, with_features, write_model
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax

# For each label: its prior weight, and the tags that speak for it. The weights are an assumption: the broad
# families (rock, pop, electronic, jazz) are about equally likely, and narrower ones less so.
GENRES: dict[str, tuple[float, dict[str, float]]] = {
    "Ambient": (3, {"ambient": 1, "chillout": 0.3}),
    "Blues": (8, {"blues": 1}),
    "Classical": (7, {"instrumental": 1, "ambient": 0.3, "beautiful": 0.3}),
    "Country": (2.5, {"country": 1}),
    "Dance": (3, {"dance": 1, "House": 1}),
    "Disco": (1, {"dance": 0.5, "funk": 0.5, "70s": 0.5, "soul": 0.3}),
    "Electronic": (9, {"electronic": 1, "electronica": 1, "electro": 1, "chillout": 0.5}),
    "Folk": (2, {"folk": 1}),
    "Funk": (1, {"funk": 1}),
    "Hip-Hop": (4, {"Hip-Hop": 1}),
    "Jazz": (15, {"jazz": 1}),
    "Latin": (1, {"jazz": 0.3, "pop": 0.3, "dance": 0.3}),
    "Metal": (3, {"metal": 1, "heavy_metal": 1}),
    "Pop": (14, {"pop": 1, "indie_pop": 1, "catchy": 1, "female_vocalists": 0.3, "Mellow": 0.5}),
    "Punk": (2, {"punk": 1}),
    "Reggae": (1.5, {"Hip-Hop": 0.3, "soul": 0.3, "funk": 0.3, "chill": 0.3}),
    "Rock": (
        11,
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

# The labels that a source's own name for a genre may stand for.
MEANINGS = {
    "hiphop": ["Hip-Hop"],
    "rap": ["Hip-Hop"],
    "rock": ["Rock", "Punk"],
    "pop/rock": ["Pop", "Rock", "Metal", "Punk"],
    "electronic": ["Electronic", "Ambient", "Dance"],
    "r&b": ["Soul", "Funk", "Disco"],
    "new age": ["Ambient"],
}

# The network's tags come from far more music than these sources, and what is learnt here travels badly.
# So only the labels without a tag get more than a slight correction, or learn their own level.
UNTAGGED = np.isin(LABELS, ["Classical", "Disco", "Latin", "Reggae"])
WEIGHT_PENALTY = np.where(UNTAGGED, 200.0, 2000.0)
BIAS_PENALTY = np.where(UNTAGGED, 0.05, 1000.0)
FLOOR = 0.002  # added to a sum of tags before its logarithm
THRESHOLD = 0.6


@dataclass
class Source:
    x: Array
    allowed: Array  # for each clip, the labels that would be right

    @classmethod
    def of(cls, clips: pd.DataFrame) -> "Source":
        clips, features = with_features(clips)
        names = [[name.lower() for name in genres.split("; ")] for genres in clips.genre]
        meant = [{label for name in row for label in MEANINGS.get(name, [name.title()])} for row in names]
        allowed = np.array([[label in row for label in LABELS] for row in meant])
        return cls(features.to_numpy()[allowed.any(axis=1)], allowed[allowed.any(axis=1)])

    def log_shares(self) -> Array:
        """With a tenth of the prior mixed in, so that a label which the source lacks must still be beaten."""
        shares = self.allowed * PRIOR
        own = (shares / shares.sum(axis=1, keepdims=True)).mean(axis=0)
        return np.asarray(np.log(0.9 * own + 0.1 * PRIOR / PRIOR.sum()))


@dataclass
class Model:
    """Log odds = power × log(x grouping + FLOOR) + x weights + bias, before any prior."""

    grouping: Array
    power: float
    weights: Array
    bias: Array

    def odds(self, x: Array) -> Array:
        return np.asarray(self.power * np.log(x @ self.grouping + FLOOR) + x @ self.weights + self.bias)


def fit(grouping: Array, sources: list[Source]) -> Model:
    """Each source's own shares of the labels are an offset, so that the model does not learn them."""
    x = np.vstack([source.x for source in sources])
    allowed = np.vstack([source.allowed for source in sources])
    offsets = np.vstack([np.tile(source.log_shares(), (len(source.x), 1)) for source in sources])
    scaling = Scaling.of(x)
    usual = np.log((x @ grouping).mean(axis=0))
    z, tags = scaling(x), np.log(x @ grouping + FLOOR) - usual
    unit, power_unit = WEIGHT_PENALTY**-0.5, 0.05  # units in which the parameters are alike to the optimiser

    def unpack(p: Array) -> tuple[float, Array, Array]:
        return p[0] * power_unit, p[1 : len(LABELS) + 1], p[len(LABELS) + 1 :].reshape(-1, len(LABELS))

    def loss(p: Array) -> tuple[float, Array]:
        power, bias, weights = unpack(p)
        predicted = softmax(power * tags + z @ (weights * unit) + bias + offsets, axis=1)
        right = (predicted * allowed).sum(axis=1, keepdims=True) + 1e-30
        error = predicted - predicted * allowed / right
        value = -np.log(right).sum() + ((weights**2).sum() + (BIAS_PENALTY * bias**2).sum()) / 2
        gradients = (
            [power_unit * (error * tags).sum()],
            error.sum(axis=0) + BIAS_PENALTY * bias,
            z.T @ error * unit + weights,
        )
        return value, np.concatenate([np.ravel(part) for part in gradients])

    start = np.r_[2 / power_unit, np.zeros((1 + x.shape[1]) * len(LABELS))]
    power, bias, weights = unpack(minimize(loss, start, jac=True, method="L-BFGS-B").x)
    return Model(grouping, power, *scaling.unscaled(weights * unit, bias - power * usual))


def judge(name: str, odds: Array, allowed: Array) -> None:
    families = softmax(odds, axis=1) @ TO_FAMILY
    right = (allowed @ TO_FAMILY)[np.arange(len(odds)), families.argmax(axis=1)] > 0
    sure = families.max(axis=1) >= THRESHOLD
    print(
        f"genre, {name}: n {len(right)}, top 1 by family {right.mean():.3f} at a mean confidence of "
        f"{families.max(axis=1).mean():.3f}; labels {sure.mean():.3f}, right {right[sure].mean():.3f}"
    )


def build(
    gtzan: pd.DataFrame, four_q: pd.DataFrame, extra: pd.DataFrame, check: pd.DataFrame, gate: list[Stage]
) -> None:
    columns = with_features(gtzan[:1])[1].columns
    grouping = np.array(
        [[tags.get(name.removeprefix("tag_"), 0) for _, tags in GENRES.values()] for name in columns]
    )
    first, second, others = Source.of(gtzan), Source.of(four_q), Source.of(extra)
    # Alone, the extra clips would be nearly all of one label and teach nothing, so they join 4Q.
    widened = Source(np.vstack([second.x, others.x]), np.vstack([second.allowed, others.allowed]))

    # The temperature comes from each source as judged by a model that never saw it.
    outside = {"4Q, fitted on GTZAN": (first, second), "GTZAN, fitted on the others": (widened, first)}
    odds = [fit(grouping, [train]).odds(test.x) + np.log(PRIOR) for train, test in outside.values()]
    allowed = [test.allowed for _, test in outside.values()]

    def family_loss(sharpness: float) -> float:
        families = softmax(sharpness * np.vstack(odds), axis=1) @ TO_FAMILY
        right = (np.vstack(allowed) @ TO_FAMILY)[np.arange(len(families)), families.argmax(axis=1)] > 0
        return float(((families.max(axis=1) - right) ** 2).mean())

    sharpness = minimize_scalar(family_loss, bounds=(0.3, 2)).x
    for name, source_odds, source_allowed in zip(outside, odds, allowed, strict=True):
        judge(name, sharpness * source_odds, source_allowed)

    model = fit(grouping, [first, widened])
    unseen = Source.of(check)
    judge("Homburg", sharpness * (model.odds(unseen.x) + np.log(PRIOR)), unseen.allowed)

    identity = np.eye(len(LABELS))
    stages = [
        linear(np.hstack([grouping, model.weights]), np.r_[np.full(len(LABELS), FLOOR), model.bias]),
        {"logarithm": {"count": len(LABELS)}},
        linear(sharpness * np.vstack([model.power * identity, identity]), sharpness * np.log(PRIOR)),
    ]
    write_model(
        "genre",
        about="Earmark's built-in genre model. Its card gives its data and terms.",
        features="musicnn",
        labels=LABELS,
        families=FAMILIES,
        threshold=THRESHOLD,
        scorer={"stages": stages},
        gate={"stages": gate},
    )
