"""Feature sets joined with a plus."""

import csv
import io

import numpy as np
import pytest


def feature_rows(earmark, source, features):
    header, *rows = csv.reader(io.StringIO(earmark("features", source, "--features", features).stdout))
    return header[2:], np.array([row[2:] for row in rows], float)


def test_the_parts_lie_side_by_side_and_windows_are_averaged(earmark, crates):
    mfcc, surface, both = (
        feature_rows(earmark, crates / "dance", name) for name in ("mfcc", "surface", "mfcc+surface")
    )
    assert both[0] == [f"mfcc.{name}" for name in mfcc[0]] + [f"surface.{name}" for name in surface[0]]
    means = surface[1].reshape(10, -1, 18).mean(axis=1)
    assert both[1] == pytest.approx(np.hstack([mfcc[1], means]), rel=1e-5)


def test_a_scan_gives_the_scores_that_were_evaluated(earmark, crates):
    """The strangers among the tested get no label."""
    rows = [f"{crates}/{style}/{i}.wav,{style}" for style in ("dance", "fuzz") for i in range(7)]
    (earmark.folder / "train.csv").write_text("\n".join(["path,label", *rows]))
    tested = [f"{crates}/{style}/{i}.wav" for style in ("dance", "fuzz", "piano") for i in (7, 8, 9)]
    (earmark.folder / "test.csv").write_text("\n".join(["path,label", *(f"{path},dance" for path in tested)]))
    recipe = ["--features", "surface+musicnn"]
    earmark("evaluate", "train.csv", "--test", "test.csv", *recipe, "--answers", "answers.csv")
    earmark("train", "train.csv", *recipe, "-o", "m.model")
    scanned = [track["m"] for track in earmark.lines("scan", *tested, "--model", "m.model")]
    with open(earmark.folder / "answers.csv") as file:
        expected = [float(row["dance"]) for row in csv.DictReader(file)]
    assert [answer["scores"]["dance"] for answer in scanned] == pytest.approx(expected, abs=2e-3)
    assert any(answer["labels"] for answer in scanned[:6])
    assert not any(answer["labels"] for answer in scanned[6:])


@pytest.mark.parametrize(
    ("features", "words"),
    [
        ("mfcc+mfcc", "twice"),
        ("mfcc+melody", "cannot be joined"),
        ("mfcc+mfcc-flat", "would drown"),
        ("mfcc+", 'no feature set is named ""'),
    ],
)
def test_parts_that_do_not_go_together_are_refused(earmark, crates, features, words):
    assert words in earmark("evaluate", crates, "--features", features, status=2).stderr
