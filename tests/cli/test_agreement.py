"""Features, learners and figures, held against independent programs."""

import importlib.util
import io
import subprocess

import numpy as np
import pandas as pd
import pytest
from conftest import Earmark, tune, write_wav
from scipy.special import softmax
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.ensemble import VotingClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

WEKA = ["java", "-cp", "/usr/share/java/weka.jar"]


def features(earmark, source, name):
    return pd.read_csv(io.StringIO(earmark("features", source, "--features", name).stdout))


@pytest.mark.parametrize("clip", ["blues/blues.00003.mp3", "disco/disco.00040.mp3", "long"])
def test_the_papers_features_match_the_reference(earmark, shared, clip):
    spec = importlib.util.spec_from_file_location("reference", shared / "papers/reference.py")
    reference = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(reference)
    path = shared / "data/gtzan" / clip
    if clip == "long":
        path = write_wav(earmark.folder / "long.wav", tune("fuzz", 0, 71.3, 44100), 44100)

    expected = pd.DataFrame(reference.surface(reference.decode(path, 8000)), columns=reference.SURFACE)
    for name, columns in [("surface", reference.SURFACE), ("surface13", reference.SURFACE13)]:
        found = features(earmark, path, name).iloc[:, 2:]
        assert list(found) == columns
        assert np.isclose(found, expected[columns], rtol=1e-3, atol=1e-4).mean() > 0.995

    frames = reference.mfcc39(reference.decode(path, 16000))
    whole = pd.read_csv(io.StringIO(earmark("features", path, "--features", "mfcc", "--whole").stdout))
    assert whole.iloc[0, 2:].to_numpy(float) == pytest.approx(np.r_[frames.mean(0), frames.std(0)], abs=0.01)
    flat = np.array(
        earmark("features", path, "--features", "mfcc-flat").stdout.splitlines()[1].split(",")[2:], float
    )
    assert np.quantile(np.abs(flat - frames[2000 if clip == "long" else 0 :][:2998].ravel()), 0.999) < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("name", ["musicnn", "surface", "mfcc"])
def test_weka_loads_the_arff_and_learns_from_it(earmark, crates, name):
    odd = earmark.folder / "odd"
    odd.mkdir()
    for label, style in [("it's {a}, %b\\", "dance"), ("?", "piano")]:
        (odd / label).symlink_to(crates / style)
    (earmark.folder / "x.arff").write_text(
        earmark("features", odd, "--features", name, "--format", "arff").stdout
    )
    command = [*WEKA, "weka.classifiers.bayes.NaiveBayes", "-o", "-t", earmark.folder / "x.arff"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert float(printed.split("Correctly Classified Instances")[-1].split()[1]) > 80


class KernelClassifier(KernelRidge):
    def fit(self, x, y):
        self.classes_ = np.unique(y)
        return super().fit(x, (y[:, None] == self.classes_) - 1 / len(self.classes_))

    def predict(self, x):
        return self.classes_[super().predict(x).argmax(axis=1)]


def vote_of_networks():
    """A network's answers depend on its random start, so three of them vote."""
    options = {"solver": "lbfgs", "alpha": 0.1, "max_iter": 500}
    networks = [(str(seed), MLPClassifier((64,), random_state=seed, **options)) for seed in range(3)]
    return VotingClassifier(networks, voting="soft")


@pytest.fixture(scope="module")
def gtzan(shared, tmp_path_factory):
    """Five genres of equal size, so that weighting plays no part, and their scaled MFCC matrix."""
    earmark = Earmark(tmp_path_factory.mktemp("gtzan"))
    genres = ["blues", "country", "disco", "reggae", "rock"]
    rows = [
        (shared / f"data/gtzan/{genre}/{genre}.{i:05}.mp3", genre, "test" if i % 5 < 2 else "train")
        for genre in genres
        for i in range(100)
    ]
    examples = pd.DataFrame(rows, columns=["path", "label", "split"])
    examples.to_csv(earmark.folder / "examples.csv", index=False)
    x, train = (
        features(earmark, "examples.csv", "mfcc").iloc[:, 2:].to_numpy(),
        (examples.split == "train").to_numpy(),
    )
    x = StandardScaler().fit(x[train]).transform(x) / np.sqrt(x.shape[1])
    return earmark, x[train], examples.label[train].to_numpy(str), x[~train]


def evaluated(earmark, *options):
    result = earmark.evaluate(
        "examples.csv",
        "--features",
        "mfcc",
        "--split",
        "split",
        "--group",
        "none",
        "--answers",
        "a.csv",
        *options,
    )
    return result, pd.read_csv(earmark.folder / "a.csv")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "peer", "least"),
    [
        ("logistic --setting 10", LogisticRegression(C=10, max_iter=1000), 0.98),
        ("ridge --setting 0.2", RidgeClassifier(alpha=0.2), 1),
        ("ridge-rbf", KernelClassifier(alpha=0.3, kernel="rbf", gamma=0.3), 1),
        ("bayes", GaussianNB(), 0.99),
        ("svm-linear --setting 1", LinearSVC(C=1), 0.98),
        ("svm-poly --setting 1", OneVsRestClassifier(SVC(C=1, kernel="poly", gamma=1, coef0=1)), 0.99),
        ("svm-rbf --setting 3", OneVsRestClassifier(SVC(C=3, gamma=1)), 0.99),
        ("knn --setting 9", KNeighborsClassifier(9, weights="distance"), 1),
        ("knn --setting 9 --pca 3", make_pipeline(PCA(3), KNeighborsClassifier(9, weights="distance")), 0.99),
        (
            "tree --setting 0.01",
            DecisionTreeClassifier(ccp_alpha=0.01, random_state=0),
            0.9,
        ),  # ties fall differently
        ("mlp", vote_of_networks(), 0.85),
        ("centroid", NearestCentroid(), 1),
    ],
)
def test_a_learner_agrees_with_scikit_learn(gtzan, options, peer, least):
    earmark, x, y, tested = gtzan
    _, answers = evaluated(earmark, "--learner", *options.split())
    assert (answers.best == peer.fit(x, y).predict(tested)).mean() >= least


@pytest.mark.slow
def test_logistic_odds_are_scikit_learns_up_to_the_temperature(gtzan):
    earmark, x, y, tested = gtzan
    _, answers = evaluated(earmark, "--learner", "logistic", "--setting", 10)
    odds = LogisticRegression(C=10, max_iter=1000).fit(x, y).decision_function(tested)
    assert (
        min(
            np.abs(softmax(odds * t, axis=1) - answers[np.unique(y)]).to_numpy().max()
            for t in np.arange(0.5, 2, 0.01)
        )
        < 0.03
    )


@pytest.mark.slow
def test_nbtree_is_as_accurate_as_wekas(gtzan):
    earmark = gtzan[0]
    examples = pd.read_csv(earmark.folder / "examples.csv")
    for side, rows in examples.groupby("split"):
        rows.to_csv(earmark.folder / "side.csv", index=False)
        (earmark.folder / f"{side}.arff").write_text(
            earmark("features", "side.csv", "--features", "mfcc", "--format", "arff").stdout
        )
    command = [*WEKA, "weka.classifiers.trees.NBTree", "-o", "-t", "train.arff", "-T", "test.arff"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, cwd=earmark.folder).stdout
    wekas = float(printed.split("Correctly Classified Instances")[-1].split()[1]) / 100
    assert evaluated(earmark, "--learner", "nbtree")[0]["accuracy"] > wekas - 0.03


@pytest.mark.slow
def test_the_figures_are_scikit_learns(gtzan):
    result, answers = evaluated(gtzan[0], "--learner", "bayes")
    truth, best = answers.truth, answers.best
    assert result["confusion"] == metrics.confusion_matrix(truth, best).tolist()
    assert result["accuracy"] == pytest.approx(metrics.accuracy_score(truth, best))
    assert result["macro_f1"] == pytest.approx(metrics.f1_score(truth, best, average="macro"))
    assert result["interval"][0] < result["accuracy"] < result["interval"][1] < result["interval"][0] + 0.15
    for label, figures in result["per_label"].items():
        has, given = truth == label, best == label
        assert figures["precision"] == pytest.approx(metrics.precision_score(has, given))
        assert figures["missed"] == pytest.approx(1 - metrics.recall_score(has, given))
        assert figures["false_alarms"] == pytest.approx(1 - metrics.recall_score(~has, ~given))
        assert figures["auc"] == pytest.approx(metrics.roc_auc_score(has, answers[label]), abs=0.005)


@pytest.mark.slow
def test_the_defaults_reach_their_accuracy_on_gtzan(earmark, shared):
    result = earmark.evaluate(shared / "data/gtzan/labels.csv", "--label", "genre")
    assert result["accuracy"] > 0.835 and result["calibration_error"] < 0.06
