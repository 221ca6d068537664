"""Times features, evaluation and training beside Python's usual tools. Name parts to run just those."""

import io
import subprocess
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import inputs
import librosa
import numpy as np
import pandas as pd
import python_speech_features
from harness import DATA, EARMARK, WORK, cpu_seconds, heading, main, micro, remove_library, row, run
from pyAudioAnalysis import audioTrainTest
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

LIBRARY = WORK / "learn.db"
GTZAN = [DATA / "gtzan/labels.csv", "--label", "genre", "--library", WORK / "accuracy.db"]


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def at_best(work: Callable[[], object]) -> tuple[float, float]:
    """With one BLAS thread or with all, whichever is quicker."""
    with threadpool_limits(1):
        single = timed(work)
    return min(single, timed(work))


def stored(*args: object) -> pd.DataFrame:
    with subprocess.Popen(
        [str(part) for part in (EARMARK, "features", *args)], stdout=subprocess.PIPE
    ) as process:
        return pd.read_csv(process.stdout, index_col="path")


def mfcc() -> None:
    samples = np.random.default_rng(0).uniform(-1, 1, 30 * 16000).astype("f4")
    peers = {
        "librosa": lambda: librosa.feature.mfcc(
            y=samples, sr=16000, n_mfcc=13, n_fft=512, win_length=400, hop_length=160, n_mels=26
        ),
        "python_speech_features": lambda: python_speech_features.mfcc(samples, 16000),
    }
    ours = float(micro("mfcc"))
    heading("MFCCs of 30 s in memory", "CPU ms", "÷ Earmark")
    row("Earmark", ours, "")
    with threadpool_limits(1):
        for name, peer in peers.items():
            ms = 1000 * cpu_seconds(peer, repeats=21)
            row(name, ms, ms / ours)


def folder() -> None:
    """Four genres of 25 clips, as WAV, which pyAudioAnalysis reads fastest."""
    root = WORK / "four-genres"
    for clip in (
        clip
        for genre in ("classical", "country", "metal", "pop")
        for clip in sorted((DATA / "gtzan" / genre).iterdir())[::4]
    ):
        if not (wav := root / clip.parent.name / f"{clip.stem}.wav").exists():
            wav.parent.mkdir(parents=True, exist_ok=True)
            inputs.ffmpeg("-i", clip, wav)
    ours = run([EARMARK, "evaluate", root, "--library", LIBRARY], partial(remove_library, LIBRARY))
    folders = [str(path) for path in root.iterdir()]
    with redirect_stdout(io.StringIO()):  # its documented settings, with its quickest classifier
        peer = timed(
            lambda: audioTrainTest.extract_features_and_train(
                folders, 1, 1, 0.05, 0.05, "knn", str(WORK / "peer")
            )
        )
    heading("100 WAV clips to cross-validation", "seconds", "CPU seconds", "÷ Earmark's seconds")
    row("Earmark", ours.wall, ours.cpu, "")
    row("pyAudioAnalysis", *peer, peer[0] / ours.wall)


def nested_folds(x: Any, y: Any, groups: Any) -> None:
    """What the default does: scaling and kernel ridge, with a temperature from five inner folds."""
    targets = np.eye(y.max() + 1, dtype="f4")[y]
    model = make_pipeline(StandardScaler(), KernelRidge(alpha=0.3, kernel="rbf", gamma=0.3 / x.shape[1]))
    for train, test in StratifiedGroupKFold(10).split(x, y, groups):
        inner = StratifiedGroupKFold(5).split(x[train], y[train], groups[train])
        scores, truth = cross_val_predict(model, x[train], targets[train], cv=inner), targets[train]
        minimize_scalar(
            lambda t, s, y: -(log_softmax(t * s, axis=1) * y).sum(), bounds=(0.1, 100), args=(scores, truth)
        )
        model.fit(x[train], targets[train]).predict(x[test])


def gtzan() -> tuple[Any, Any, Any]:
    """Features, labels and artists."""
    features, clips = stored(*GTZAN), pd.read_csv(DATA / "gtzan/labels.csv")
    artists = clips.artist.fillna(clips.path)
    return features.iloc[:, 1:].to_numpy("f4"), pd.factorize(clips.genre)[0], pd.factorize(artists)[0]


def learners() -> None:
    """Five folds and a last fit, with one setting. Earmark's columns have variances that sum to 1."""
    x, y, artists = gtzan()
    columns = x.shape[1]
    peers = {
        "logistic": (10, LogisticRegression(C=10 / columns)),
        "ridge": (0.2, RidgeClassifier(0.2 * columns)),
        "bayes": (None, GaussianNB()),
        "svm-linear": (1, LinearSVC(C=1 / columns)),
        "svm-poly": (1, SVC(kernel="poly", gamma=1 / columns, coef0=1)),
        "svm-rbf": (3, SVC(C=3, gamma=1 / columns)),
        "knn": (9, KNeighborsClassifier(9)),
        "tree": (0.003, DecisionTreeClassifier(ccp_alpha=0.003)),
        "mlp": (10, MLPClassifier([64])),
        "centroid": (None, NearestCentroid()),
    }
    folds = list(StratifiedGroupKFold(5).split(x, y, artists))
    heading("GTZAN, stored features", "`earmark train`, s", "scikit-learn in memory, s", "÷ Earmark")
    for name, (setting, learner) in peers.items():
        recipe = ["--learner", name, *(["--setting", setting] if setting else [])]
        ours = run([EARMARK, "train", *GTZAN, *recipe, "-o", WORK / "l.model"])
        peer = make_pipeline(StandardScaler(), learner)
        seconds = (
            at_best(partial(cross_val_predict, peer, x, y, cv=folds))[0] + at_best(partial(peer.fit, x, y))[0]
        )
        row(name, ours.wall, seconds, seconds / ours.wall)


def folds() -> None:
    arrays = gtzan()
    ours, peer = (
        run([EARMARK, "evaluate", *GTZAN], repeats=5),
        min(at_best(lambda: nested_folds(*arrays)) for _ in range(3)),
    )
    heading("10 folds of GTZAN, stored features", "seconds", "CPU seconds", "÷ Earmark's seconds")
    row("Earmark, the whole command", ours.wall, ours.cpu, "")
    row("scikit-learn, in memory", *peer, peer[0] / ours.wall)


def large() -> None:
    heading(
        "Stored tracks", "`earmark train`, s", "peak MB", "scikit-learn's one fit, s", "its three folds, s"
    )
    for count in (10_000, 100_000):
        source = [inputs.collection(count), "--library", WORK / f"collection-{count}.db"]
        features = stored(*source)
        x, y = features.iloc[:, 1:].to_numpy("f4"), features.label.to_numpy(str)
        ours = run([EARMARK, "train", *source, "-o", WORK / "large.model"])
        peer = make_pipeline(StandardScaler(), RidgeClassifier(alpha=0.2 * x.shape[1]))
        fit, tested = at_best(partial(peer.fit, x, y)), at_best(partial(cross_val_predict, peer, x, y, cv=3))
        row(f"{count:,}", ours.wall, ours.megabytes, fit[0], tested[0])


if __name__ == "__main__":
    main(mfcc, folder, folds, learners, large)
