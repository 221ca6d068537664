"""Repeats, paired tests, lists, learning curves, exports and the papers' tables."""

import csv
import html
import io
import re
import shutil
import subprocess
from collections import defaultdict
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import Earmark
from scipy import stats
from sklearn.metrics import f1_score
from test_midi import STEPS, melody, write_midi

STYLES = ("dance", "fuzz", "piano")
RECIPES = ("--features", "mfcc", "--learner", "bayes,centroid,knn")
ODD_LABELS = ["=1+1 R&B <b>|*x*_y_", r"[50%] \input{x} $#~^ --", '日本語 é ą `"★\uffff']
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def library(crates, tmp_path_factory):
    earmark = Earmark(tmp_path_factory.mktemp("library"))
    earmark("features", crates, "--features", "musicnn+mfcc")
    return earmark.library


@pytest.fixture
def student(earmark, library):
    """With the crates analysed already."""
    shutil.copy(library, earmark.library)
    return earmark


def write_examples(earmark, crates, labels=STYLES):
    """Artists of one, two and three tracks. A third of the labels are wrong, so that recipes differ."""
    with open(earmark.folder / "examples.csv", "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["path", "label", "artist", "side"])
        for place, style in enumerate(STYLES):
            for i, artist in enumerate("abbcccddef"):
                label = labels[(place + (artist in "ad")) % 3]
                side = "test" if artist in "abf" else "train"
                table.writerow([crates / f"{style}/{i}.wav", label, style + artist, side])
    return ["examples.csv", "--label", "label"]


def read_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def answers_of(earmark):
    return read_rows((earmark.folder / "answers.csv").read_text())


def holm(p_values):
    order = np.argsort(p_values)
    steps = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(steps), 1)[np.argsort(order)]


def pairs_of(results):
    for i, first in enumerate(results):
        for second in results[i + 1 :]:
            [comparison] = [c for c in first["comparisons"] if c["other"] == second["name"]]
            [mirror] = [c for c in second["comparisons"] if c["other"] == first["name"]]
            assert (mirror["difference"], mirror["p"]) == (-comparison["difference"], comparison["p"])
            yield first, second, comparison


def test_repeats_are_the_runs_of_their_seeds(student, crates):
    options = [*write_examples(student, crates), "--features", "mfcc", "--folds", 3]
    runs = [student.evaluate(*options, "--seed", seed) for seed in (4, 5, 6)]
    pooled = student.evaluate(*options, "--seed", 4, "--repeats", 3, "--answers", "answers.csv")
    assert pooled["n"] == 30 and len({str(run["folds"]) for run in runs}) == 3
    assert pooled["folds"] == [fold for run in runs for fold in run["folds"]]
    assert [repeat["accuracy"] for repeat in pooled["repeats"]] == [run["accuracy"] for run in runs]
    assert pooled["confusion"] == np.sum([run["confusion"] for run in runs], axis=0).tolist()
    assert np.ptp(pooled["interval"]) > 0.8 * min(np.ptp(run["interval"]) for run in runs)

    rows = answers_of(student)
    for fold in pooled["folds"]:
        own = [row for row in rows if (int(row["seed"]), int(row["fold"])) == (fold["seed"], fold["fold"])]
        truth, best = zip(*((row["truth"], row["best"]) for row in own), strict=True)
        assert fold["tested"] == len(own) and fold["accuracy"] == np.mean(np.equal(truth, best))
        assert fold["macro_f1"] == pytest.approx(
            f1_score(truth, best, labels=sorted({*truth}), average="macro")
        )


def test_the_test_on_folds_is_the_corrected_resampled_t_test(student, crates):
    options = [*write_examples(student, crates), *RECIPES, "--group", "none"]
    results = student.evaluate(*options, "--folds", 10, "--repeats", 2)
    assert {fold["tested"] for fold in results[0]["folds"]} == {3}
    expected = []
    for first, second, comparison in pairs_of(results):
        a, b = ([fold["accuracy"] for fold in result["folds"]] for result in (first, second))
        inflation = np.sqrt(20 * (1 / 10 + 3 / 27))
        t = stats.ttest_rel(a, b).statistic / inflation
        error = stats.sem(np.subtract(a, b)) * inflation
        expected.append(2 * stats.t.sf(abs(t), 9))
        assert (comparison["t"], comparison["df"], comparison["p"]) == pytest.approx((t, 9, expected[-1]))
        assert comparison["interval"] == pytest.approx(
            stats.t.interval(0.95, 9, np.mean(a) - np.mean(b), error)
        )
    assert [comparison["p_holm"] for *_, comparison in pairs_of(results)] == pytest.approx(holm(expected))
    assert "Nadeau and Bengio" in student("evaluate", *options).stdout


def test_the_test_on_a_split_counts_artists_and_not_tracks(student, crates):
    examples = write_examples(student, crates)
    artists = {row["path"]: row["artist"] for row in read_rows((student.folder / examples[0]).read_text())}
    results = student.evaluate(*examples, *RECIPES, "--split", "side", "--answers", "answers.csv")
    right = defaultdict(lambda: defaultdict(list))
    for row in answers_of(student):
        right[row["learner"]][artists[row["path"]]].append(row["truth"] == row["best"])
    tested = 0
    for first, second, comparison in pairs_of(results):
        a, b = (
            np.array([sum(own) for own in right[result["learner"]].values()]) for result in (first, second)
        )
        sizes = np.array([len(own) for own in right["knn"].values()])
        difference = (a - b).sum() / sizes.sum()
        assert (comparison["difference"], comparison["df"]) == pytest.approx((difference, 8))
        if any(a != b):
            tested += 1
            scores = difference + (a - b - difference * sizes) / sizes.mean()
            t = stats.ttest_1samp(scores, 0).statistic / np.sqrt(1 + 12 / 18)
            assert comparison["p"] == pytest.approx(2 * stats.t.sf(abs(t), 8))
    assert tested > 0


def test_equal_recipes_do_not_differ(student, crates):
    first, second = student.evaluate(crates, "--features", "mfcc", "--learner", "centroid", "--pca", "0,78")
    assert (first["comparisons"][0]["difference"], second["comparisons"][0]["p_holm"]) == (0, 1)


def test_lists_make_each_recipe_once(student, crates):
    options = [*write_examples(student, crates), "--features", "mfcc", "--folds", 3]
    results = student.evaluate(*options, "--learner", "bayes,knn", "--setting", "1,5", "--pca", "2,0,2")
    assert [result["name"].removeprefix("mfcc, ") for result in results] == [
        *("bayes, PCA 2", "bayes"),
        *("knn, k 1, PCA 2", "knn, k 1", "knn, k 5, PCA 2", "knn, k 5"),
    ]
    alone = student.evaluate(*options, "--learner", "knn", "--setting", 5, "--pca", 2)
    assert alone == {key: results[4][key] for key in alone}


def test_a_note_names_its_recipe_unless_it_holds_for_all(student, crates):
    options = [*write_examples(student, crates), "--features", "mfcc,musicnn", "--train-sizes", 0.01]
    notes = student("evaluate", *options, "--learner", "bayes,knn", "--folds", 3).stderr.splitlines()
    assert sum(note.startswith("The learning curve leaves out 1%") for note in notes) == 1
    assert {note[0] for note in notes if "Seldom" in note} == {"["}


def test_a_learning_curve_ends_at_the_accuracy_and_takes_whole_artists(student, crates):
    options = [*write_examples(student, crates), "--features", "mfcc", "--learner", "knn", "--setting", 1]
    result = student.evaluate(*options, "--folds", 3, "--train-sizes", "1,0.01,0.5")
    half, whole = result["learning_curve"]
    assert (whole["accuracy"], whole["interval"], whole["trained"]) == (
        result["accuracy"],
        result["interval"],
        20,
    )
    assert 8 <= half["trained"] <= 12 and half["training_accuracy"] > half["accuracy"]
    assert any("leaves out 1%" in note for note in result["notes"])


def test_named_columns_are_all_that_a_model_reads(student, crates):
    names = student("features", crates, "--features", "mfcc").stdout.splitlines()[0].split(",")[2:]
    options = [*write_examples(student, crates), "--features", "mfcc", "--learner", "bayes"]
    every, usual, one = (
        student.evaluate(*options, *more)["per_label"]
        for more in (["--columns", ",".join(names)], [], ["--columns", names[-1]])
    )
    assert every == usual != one


def export_odd_labels(earmark, crates):
    options = [*write_examples(earmark, crates, ODD_LABELS), "--features", "mfcc", "--learner", "bayes,knn"]
    options += ["--pca", "2,0", "--folds", 3, "--repeats", 13, "--train-sizes", "0.5,1", "--export", "out"]
    return earmark.evaluate(*options), earmark.folder / "out"


def test_every_format_has_the_same_cells_and_labels_stay_text(student, crates):
    results, out = export_odd_labels(student, crates)
    rows = read_rows((out / "summary.csv").read_text())
    assert [float(row["accuracy"]) for row in rows] == pytest.approx(
        [r["accuracy"] for r in results], abs=6e-4
    )
    for table in out.glob("*.csv"):
        cells = list(csv.reader(io.StringIO(table.read_text("utf-8-sig"))))
        assert not any(cell.startswith("=") for row in cells for cell in row)
        header, _, *lines = table.with_suffix(".md").read_text().splitlines()[2:]
        assert not re.search(r"<|(?<!\\)[*_`\[]", header + "".join(lines))
        shown = [
            [html.unescape(re.sub(r"\\(.)", r"\1", cell)) for cell in line[2:-2].split(" | ")]
            for line in [header, *lines]
        ]
        assert shown == [[cell.removeprefix("'") for cell in row] for row in cells], table.name

    charts = {chart.stem: ElementTree.parse(chart) for chart in out.glob("*.svg")}
    assert {"summary", "pca", "learning-curve", "mfcc-space", "mfcc-spread-01"} <= set(charts)
    assert not any(
        "nan" in value or "inf" in value
        for c in charts.values()
        for e in c.iter()
        for value in e.attrib.values()
    )
    words = {text.text for text in charts["2-mfcc-bayes-confusion"].iter(SVG + "text")}
    assert {label.replace("\uffff", "\ufffd") for label in ODD_LABELS} <= words


def test_a_chart_puts_a_value_where_its_axis_says(student, crates):
    result = student.evaluate(*write_examples(student, crates), "--features", "mfcc", "--export", "out")
    chart = ElementTree.parse(student.folder / "out/summary.svg")
    ticks = [(float(t.get("x")), float(t.text)) for t in chart.iter(SVG + "text") if t.text[0].isdigit()]
    *folds, mean = np.interp(
        [float(dot.get("cx")) for dot in chart.iter(SVG + "circle")], *np.transpose(ticks)
    )
    assert mean == pytest.approx(result["accuracy"], abs=1e-3)
    assert folds == pytest.approx([fold["accuracy"] for fold in result["folds"]], abs=1e-3)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_with_no_package(student, crates):
    _, out = export_odd_labels(student, crates)
    tables = "".join(f"\\input{{{table.name}}}\\clearpage\n" for table in sorted(out.glob("*.tex")))
    (out / "main.latex").write_text(f"\\documentclass{{article}}\\begin{{document}}{tables}\\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "main.latex"], cwd=out, capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0 and b"too large" not in done.stdout, done.stdout[-2000:]


def test_an_export_replaces_its_own_files_and_keeps_those_that_were_edited(student, crates):
    options = [*write_examples(student, crates), "--features", "mfcc", "--folds", 3, "--export", "a/out"]
    out = student.folder / "a/out"
    student("evaluate", *options)
    before = (out / "folds.csv").read_text()
    (out / "labels.tex").write_text("my own table")
    done = student("evaluate", *options, "--seed", 1, "--format", "csv", "--table", "folds")
    assert done.stdout == (out / "folds.csv").read_text() != before
    assert [(copy.name, copy.read_text()) for copy in out.glob("*.1")] == [("labels.tex.1", "my own table")]
    assert "labels.tex.1" in done.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--export examples.csv", "a file is in the way"),
        ("--format json --table folds", "another --format"),
        ("--table pairs", "no table of pairs"),
        ("--model genre --repeats 2", "excludes"),
        ("--paper mfcc --folds 3", "excludes"),
        ("--paper composer", "MIDI"),
        ("--columns a0", 'no column "a0"'),
    ],
)
def test_what_cannot_be_done_is_refused(student, crates, options, words):
    assert words in student("evaluate", *write_examples(student, crates), *options.split(), status=2).stderr


@pytest.mark.slow
def test_the_audio_papers_are_rerun_with_their_own_recipes(student, crates):
    examples = write_examples(student, crates)
    student("evaluate", *examples, "--paper", "all", "--export", "out")
    tables = {table.stem: read_rows(table.read_text()) for table in (student.folder / "out").glob("*.csv")}
    bayes = student.evaluate(*examples, "--features", "surface13", "--learner", "bayes")
    assert tables["surface-learners-summary"][0]["accuracy"] == f"{bayes['accuracy']:.3f}"
    assert [[int(row[style]) for style in STYLES] for row in tables["surface-bayes-confusion"]] == bayes[
        "confusion"
    ]
    assert [row["label"] for row in tables["surface-against-rest"]] == [*STYLES, "(mean)"]
    assert [row["in the paper's 13"] for row in tables["surface-features"]].count("yes") == 13
    knn = student.evaluate(
        *examples, "--features", "mfcc-flat", "--learner", "knn", "--pca", 3, "--holdout", 0.3
    )
    [row] = [row for row in tables["mfcc-scores"] if (row["learner"], row["figure"]) == ("knn", "recall")]
    assert (row["dance"], row["F1"]) == (
        f"{knn['per_label']['dance']['recall']:.3f}",
        f"{knn['macro_f1']:.3f}",
    )


@pytest.fixture
def pieces(earmark):
    for style in STEPS:
        for seed in range(6):
            write_midi(earmark.folder / f"pieces/{style}/{seed}.mid", melody(style, seed))
    return ["pieces", "--group", "none"]


def test_the_composer_paper_has_a_row_for_each_pair(earmark, pieces):
    printed = earmark(
        "evaluate", *pieces, "--paper", "all", "--format", "csv", "--table", "label-pairs"
    ).stdout
    rows = read_rows(printed)
    assert len(rows) == len(STEPS) * (len(STEPS) - 1) // 2
    pair = f"{rows[0]['first']},{rows[0]['second']}"
    alone = earmark.evaluate(*pieces, "--only", pair, "--features", "melody", "--learner", "centroid")
    assert (rows[0]["n"], rows[0]["F1"]) == ("12", f"{alone['macro_f1']:.3f}")


@pytest.mark.parametrize(
    ("features", "words"),
    [
        ("score", "melodic leaps: up 5th, down 5th"),
        ("composition", "melody: up 5th, down 5th, up 5th"),
        ("melody+composition", "melody: like C G C"),
    ],
)
def test_midi_features_are_told_in_musical_words(earmark, features, words):
    for seed in range(4):
        roots = np.random.default_rng(seed).integers(48, 72, 40)
        for label, leap in {"fifths": 7, "thirds": 4}.items():
            write_midi(
                earmark.folder / f"{label}/{seed}.mid", np.add.outer(roots, [0, leap, 0, leap]).ravel()
            )
    options = [
        "--features",
        features,
        "--group",
        "none",
        "--folds",
        2,
        "--format",
        "csv",
        "--table",
        "features",
    ]
    names = [row["feature"] for row in read_rows(earmark("evaluate", ".", *options).stdout)]
    assert words in names and all(": " in name for name in names)
