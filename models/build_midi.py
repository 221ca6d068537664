"""Rebuilds the composer and era models, and prints the figures of their card."""

import argparse
import struct
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import symusic
from common import WORK, Array, earmark, linear, write_model
from scipy import linalg, sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.model_selection import StratifiedGroupKFold

ERAS = {
    "Baroque": ["Bach", "Scarlatti"],
    "Classical": ["Haydn", "Mozart", "Beethoven"],
    "Romantic": ["Schubert", "Mendelssohn", "Schumann", "Chopin", "Liszt", "Brahms", "Rachmaninoff"],
    "Modern": ["Debussy", "Scriabin"],
}
COMPOSERS = sorted(name for names in ERAS.values() for name in names)
OUTPUTS = [*COMPOSERS, "another composer", "a game"]  # the last two mean "none of these"

COLUMNS = 77824
WRITTEN_COLUMNS = 49152  # the rest tell how a piece was played, which sequenced files do not share
LAMBDA, CROP_WEIGHT, THRESHOLD = 0.1, 0.3, 0.85
GAMES = Path("/usr/share/games")


def corpus(folder: Path) -> pd.DataFrame:
    pieces = pd.read_csv(folder / "labels.csv")
    labels = [name.title() if name.title() in COMPOSERS else "another composer" for name in pieces.composer]
    return pd.DataFrame(
        {"path": str(folder) + "/" + pieces.path, "label": labels, "work": pieces.work, "source": folder.name}
    )


def game_tunes() -> pd.DataFrame:
    """Simutrans's, and those inside Freedoom's archives."""
    paths = sorted((GAMES / "simutrans").rglob("*.mid"))
    tunes = set()
    for archive in sorted((GAMES / "doom").glob("freedoom*.wad")):
        data = archive.read_bytes()
        count, at = struct.unpack("<ii", data[4:12])
        lumps = (
            data[start : start + size]
            for start, size, _ in struct.iter_unpack("<ii8s", data[at : at + 16 * count])
        )
        tunes |= {lump for lump in lumps if lump.startswith(b"MThd")}
    for i, tune in enumerate(sorted(tunes)):
        paths.append(WORK / f"midi/freedoom{i}.mid")
        paths[-1].write_bytes(tune)
    return pd.DataFrame(
        {"path": str(path), "label": "a game", "work": str(path), "source": "games"} for path in paths
    )


def pitched_notes(path: str) -> list[symusic.core.NoteSecond]:
    tracks = symusic.Score(path, ttype="second", sanitize_data=True).tracks
    return sorted(
        (note for track in tracks if not track.is_drum for note in track.notes), key=lambda note: note.time
    )


def crops(pieces: pd.DataFrame) -> pd.DataFrame:
    """Runs of 300 to 1,950 notes, more from longer works, so that short pieces are known too."""
    random = np.random.default_rng(0)
    made: list[dict[str, str]] = []
    for _, versions in pieces.groupby("work"):
        notes = [pitched_notes(path) for path in versions.path]
        for _ in range(np.clip(max(map(len, notes)) // 700, 4, 30)):
            version, length = random.integers(len(notes)), int(300 * 6.5 ** random.random())
            if len(notes[version]) <= length:
                continue
            first = random.integers(len(notes[version]) - length)
            score = symusic.Score(960, ttype="second")
            score.tracks.append(symusic.Track(notes=notes[version][first : first + length], ttype="second"))
            made.append(
                {**versions.iloc[version], "path": str(WORK / f"midi/crop{len(made)}.mid"), "source": "crop"}
            )
            score.dump_midi(made[-1]["path"])
    return pd.DataFrame(made)


def with_rows(pieces: pd.DataFrame) -> tuple[pd.DataFrame, sparse.csr_array]:
    """The pieces that have enough notes, and their features."""
    printed = earmark("features", list(pieces.path), "--features", "score", "--format", "arff")
    lines = printed.partition(b"@data\n")[2].splitlines()
    pairs = [
        np.fromstring(line[1 : line.rindex(b",")].replace(b",", b" "), np.float32, sep=" ")
        for line in lines[1::2]
    ]
    entries, ends = np.concatenate(pairs), np.cumsum([0] + [len(row) // 2 for row in pairs])
    rows = sparse.csr_array((entries[1::2], entries[::2].astype(int), ends), (len(pairs), COLUMNS))
    return pieces.set_index("path").loc[[line[2:].decode() for line in lines[::2]]], rows[:, :WRITTEN_COLUMNS]


def balanced(pieces: pd.DataFrame) -> Array:
    """Labels weigh the same, and works the same within a label. The weights sum to 1."""
    weights = 1 / (
        pieces.groupby(["label", "work"]).label.transform("size")
        * pieces.groupby("label").work.transform("nunique")
    )
    return np.asarray(weights / weights.sum())


def fit(pieces: pd.DataFrame, x: sparse.csr_array, gram: Array, rows: Array) -> tuple[Array, Array]:
    """Ridge regression. Gives weights of one byte each, and a scale for each output."""
    pieces = pieces.iloc[rows]
    is_crop, weights = (pieces.source == "crop").to_numpy(), np.zeros(len(rows))
    weights[~is_crop], weights[is_crop] = balanced(pieces[~is_crop]), CROP_WEIGHT * balanced(pieces[is_crop])
    targets = (pieces.label.to_numpy()[:, None] == np.array(OUTPUTS)) - 1 / len(OUTPUTS)
    system = gram[np.ix_(rows, rows)] + np.diag(LAMBDA / (weights * (~is_crop).sum()))
    exact = x[rows].T @ linalg.solve(system, targets, assume_a="pos")
    scales = np.abs(exact).max(axis=0) / 127
    return np.round(exact / scales).astype(np.int8), scales


def shares(groups: list[list[str]]) -> Array:
    """From outputs to labels. The chance of "none of these" is spread evenly, so that it is unsure."""
    return np.array(
        [[name in group if name in COMPOSERS else 1 / len(groups) for group in groups] for name in OUTPUTS]
    )


TO_COMPOSER, TO_ERA = shares([[name] for name in COMPOSERS]), shares(list(ERAS.values()))


def judge(name: str, odds: Array, labels: "pd.Series[str] | None" = None) -> None:
    composers, eras = softmax(odds, axis=1) @ TO_COMPOSER, softmax(odds, axis=1) @ TO_ERA
    named, dated = composers.max(axis=1) >= THRESHOLD, eras.max(axis=1) >= THRESHOLD
    line = f"{name}: n {len(odds)}, a composer {named.mean():.3f}"
    line += f", a composer or an era {(named | dated).mean():.3f}"
    if labels is not None:
        truth = np.array([COMPOSERS.index(label) for label in labels])
        ranks = (composers > composers[np.arange(len(truth)), truth, None]).sum(axis=1)
        right_era = eras.argmax(axis=1) == TO_ERA[truth].argmax(axis=1)
        line += f"; top 1 {(ranks == 0).mean():.3f}, top 3 {(ranks < 3).mean():.3f}"
        line += f", named rightly {(ranks == 0)[named].mean():.3f}"
        line += f"; era {right_era.mean():.3f}, where given {right_era[dated].mean():.3f}"
    print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder of midi-maestro, midi-asap-scores and midi-pianist8"
    )
    data = parser.parse_args().data.resolve()
    (WORK / "midi").mkdir(parents=True, exist_ok=True)

    whole = pd.concat([corpus(data / "midi-maestro"), corpus(data / "midi-asap-scores"), game_tunes()])
    pieces, x = with_rows(pd.concat([whole, crops(whole)]))
    gram: Any = sum(
        block @ block.T
        for first in range(0, WRITTEN_COLUMNS, 4096)
        for block in [x[:, first : first + 4096].toarray()]
    )

    scores = np.zeros((len(pieces), len(OUTPUTS)))
    for train, test in StratifiedGroupKFold(5, shuffle=True, random_state=0).split(
        x, pieces.label, pieces.work
    ):
        weights, scales = fit(pieces, x, gram, train)
        scores[test] = x[test] @ (weights * scales)
    is_file, is_known = (pieces.source != "crop").to_numpy(), pieces.label.isin(COMPOSERS).to_numpy()
    truth = pieces.label.to_numpy()[is_file, None] == np.array(OUTPUTS)
    sharpness = minimize_scalar(
        lambda s: -log_softmax(s * scores[is_file], axis=1)[truth].mean(), bounds=(1, 100)
    ).x
    for source in ("midi-maestro", "midi-asap-scores", "crop"):
        chosen = is_known & (pieces.source == source).to_numpy()
        judge(f"{source}, 5 folds by work", sharpness * scores[chosen], pieces.label[chosen])
    judge(
        "other composers, in those folds",
        sharpness * scores[is_file & (pieces.label == "another composer").to_numpy()],
    )

    weights, scales = fit(pieces, x, gram, np.arange(len(pieces)))
    openmsx = pd.DataFrame({"path": map(str, sorted((GAMES / "openttd/baseset/openmsx").glob("*.mid")))})
    for name, outside in {"Pianist8": corpus(data / "midi-pianist8"), "OpenMSX": openmsx}.items():
        judge(f"{name}, never fitted on", sharpness * (with_rows(outside)[1] @ (weights * scales)))

    for name, labels, to_labels in [("composer", COMPOSERS, TO_COMPOSER), ("era", list(ERAS), TO_ERA)]:
        stages = [
            {"scale": {"scale": sharpness * scales, "shift": np.zeros(len(OUTPUTS))}},
            {"softmax": {}},
            linear(to_labels, np.zeros(len(labels))),
            {"logarithm": {"count": len(labels)}},
        ]
        write_model(
            name,
            about=f"Earmark's built-in {name} model, under CC BY-NC-SA 4.0. Its card gives its data.",
            features="score",
            labels=labels,
            threshold=THRESHOLD,
            scorer={"weights": np.pad(weights, [(0, COLUMNS - WRITTEN_COLUMNS), (0, 0)]), "stages": stages},
        )


if __name__ == "__main__":
    main()
