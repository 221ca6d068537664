"""Measures the accuracy figures in docs/. Name parts to run just those."""

import itertools
import json
import subprocess
from pathlib import Path
from typing import Any

import inputs
import numpy as np
import pandas as pd
from harness import DATA, EARMARK, WORK, heading, main, row

GTZAN = [DATA / "gtzan/labels.csv", "--label", "genre"]
FOUR = [*GTZAN, "--only", "classical,metal,country,pop", "--holdout", 0.3]
MAESTRO = [DATA / "midi-maestro/labels.csv", "--label", "composer"]
FOURTEEN = (
    "bach,beethoven,brahms,chopin,debussy,haydn,liszt,mendelssohn,mozart,rachmaninoff,"
    "scarlatti,schubert,schumann,scriabin"
)


def earmark(*args: object) -> str:
    command = [EARMARK, *args, "--library", WORK / "accuracy.db"]
    return subprocess.run([str(part) for part in command], capture_output=True, text=True, check=True).stdout


def evaluate(*args: object) -> Any:
    return json.loads(earmark("evaluate", *args, "--format", "json"))


def mean_of_ten(figure: str, *args: object) -> float:
    return float(np.mean([evaluate(*args, "--seed", seed)[figure] for seed in range(10)]))


def five_examples() -> float:
    clips = pd.read_csv(DATA / "gtzan/labels.csv")
    clips["path"] = f"{DATA}/gtzan/" + clips.path
    found = []
    for seed in range(10):
        drawn = clips[clips.split.isin(["train", "valid"])].groupby("genre").sample(5, random_state=seed)
        pd.concat([drawn, clips[clips.split == "test"]]).to_csv(WORK / "five.csv", index=False)
        found.append(evaluate(WORK / "five.csv", "--label", "genre", "--split", "split")["accuracy"])
    return float(np.mean(found))


def defaults() -> None:
    heading("Defaults on GTZAN", "Figure")
    row("`--split split`", evaluate(*GTZAN, "--split", "split")["accuracy"])
    row("10 folds, `--group none`", evaluate(*GTZAN, "--group", "none")["accuracy"])
    row("10 folds by artist", evaluate(*GTZAN)["accuracy"])
    row("10 folds, no artist known", evaluate(DATA / "gtzan")["accuracy"])
    row("five examples a genre", five_examples())
    row("four genres, by artist, macro F1", mean_of_ten("macro_f1", *FOUR))
    row("four genres, `--group none`, macro F1", mean_of_ten("macro_f1", *FOUR, "--group", "none"))


def write_examples(paths: "pd.Series[str]", labels: "pd.Series[Any]") -> Path:
    pd.DataFrame({"path": f"{DATA}/gtzan/" + paths, "label": labels}).to_csv(WORK / "some.csv", index=False)
    return WORK / "some.csv"


def chance() -> None:
    """Each artist with eight clips or more gets one of two labels at random, and is not named."""
    clips = pd.read_csv(DATA / "gtzan/labels.csv").groupby("artist").filter(lambda own: len(own) >= 8)
    artists, names = pd.factorize(clips.artist)
    found = []
    for seed in range(10):
        labels = np.random.default_rng(seed).permutation(len(names)) % 2
        table = write_examples(clips.path, pd.Series(labels[artists], clips.index))
        found.append([evaluate(table, *options)["accuracy"] for options in ([], ["--group", "none"])])
    heading("Meaningless labels", "Accuracy", "`--group none`")
    row("untagged artists", *map(float, np.mean(found, axis=0)))


def strangers() -> None:
    """A model for each pair of genres, from seven tenths of the artists. Metal is of rock's family."""
    clips = pd.read_csv(DATA / "gtzan/labels.csv").fillna("")
    held = clips.artist.isin(clips.artist.drop_duplicates().sample(frac=0.3, random_state=0))
    families = clips.genre.replace("metal", "rock")
    found = []
    for pair in itertools.combinations(sorted(set(clips.genre)), 2):
        own = clips.genre.isin(pair)
        earmark(
            "train", write_examples(clips.path[own & ~held], clips.genre[own & ~held]), "-o", WORK / "m.model"
        )
        lines = earmark("scan", DATA / "gtzan", "--model", WORK / "m.model", "--format", "jsonl").splitlines()
        named = {track["path"] for track in map(json.loads, lines) if track["m"]["labels"]}
        labelled = (f"{DATA}/gtzan/" + clips.path).isin(named)
        found.append([labelled[own & held].mean(), labelled[~families.isin(families[own])].mean()])
    heading("Gets a label", "Mean", "Most")
    for name, shares in zip(["its own genres", "other families"], np.transpose(found), strict=True):
        row(name, float(shares.mean()), float(shares.max()))


def mfcc() -> None:
    heading("Macro F1", "`mfcc`", "`mfcc`, by artist", "`mfcc-flat`")
    for learner in ("mlp", "svm-linear", "svm-poly", "knn --pca 3", "tree"):
        options = [*FOUR, "--learner", *learner.split(), "--features"]
        variants = [["mfcc", "--group", "none"], ["mfcc"], ["mfcc-flat", "--group", "none"]]
        row(f"`{learner}`", *(mean_of_ten("macro_f1", *options, *variant) for variant in variants))


def surface() -> None:
    heading("Recipe", "Ten genres", "By artist", "Five genres", "One against the rest")
    five = ["--only", "classical,pop,metal,hiphop,rock", "--group", "none"]
    for recipe in (
        "surface --learner bayes",
        "surface13 --learner bayes",
        "surface --learner bayes --select",
        "surface --learner nbtree",
    ):
        options = [*GTZAN, "--features", *recipe.split()]
        few = evaluate(*options, *five)
        against = float(np.mean([figures["accuracy"] for figures in few["per_label"].values()]))
        row(
            f"`{recipe}`",
            evaluate(*options, "--group", "none")["accuracy"],
            evaluate(*options)["accuracy"],
            few["accuracy"],
            against,
        )


def composers() -> None:
    paper = ["--features", "melody", "--learner", "centroid"]
    heading("10 folds by work", "Accuracy", "Weighted F1", "The paper's method")
    pianists = [DATA / "midi-pianist8/labels.csv", "--label", "composer"]
    for name, source in {
        "MAESTRO, 14 composers": [*MAESTRO, "--only", FOURTEEN],
        "Pianist8": pianists,
    }.items():
        for folds in (10, 5):
            ours = evaluate(*source, "--folds", folds)
            row(
                f"{name}, {folds} folds",
                ours["accuracy"],
                ours["weighted_f1"],
                evaluate(*source, *paper, "--folds", folds)["accuracy"],
            )
    heading("Pair", "Depths chosen", "Precision", "Recall", "Macro F1", "Defaults, macro F1")
    for pair in ("beethoven,liszt", "beethoven,mozart", "liszt,mozart"):
        found = evaluate(*MAESTRO, "--only", pair, *paper)
        means = [
            float(np.mean([f[name] for f in found["per_label"].values()])) for name in ("precision", "recall")
        ]
        depths = found["recipe"].split("depth ")[1].split(",")[0]
        row(pair, depths, *means, found["macro_f1"], evaluate(*MAESTRO, "--only", pair)["macro_f1"])


def stability() -> None:
    """Every tenth clip of GTZAN, in three forms."""
    clips = sorted(DATA.glob("gtzan/*/*5.mp3"))
    forms = {"flac": "-sample_fmt s16", "mp3": "-b:a 128k", "quiet.flac": "-sample_fmt s16 -af volume=-12dB"}
    (WORK / "stability").mkdir(parents=True, exist_ok=True)
    genres, energies = [], []
    for form, options in forms.items():
        paths = [WORK / f"stability/{clip.stem}.{form}" for clip in clips]
        for clip, path in zip(clips, paths, strict=True):
            if not path.exists():
                inputs.ffmpeg("-i", clip, "-ar", 44100, *options.split(), path)
        tracks = [json.loads(line) for line in earmark("scan", *paths, "--format", "jsonl").splitlines()]
        genres.append(np.array([np.argmax(list(track["genre"]["scores"].values())) for track in tracks]))
        energies.append(np.array([track["energy"]["value"] for track in tracks], dtype=float))
    heading(f"{len(clips)} clips", "Keeps its best genre", "Mean change of energy")
    for i, name in ((1, "as MP3 at 128k"), (2, "12 dB quieter")):
        row(name, float((genres[0] == genres[i]).mean()), float(np.nanmean(abs(energies[0] - energies[i]))))


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    main(defaults, chance, strangers, mfcc, surface, composers, stability)
