"""Comparisons, tables and charts, which must be the command's."""

import earmark as module
import pytest


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_study_gives_what_the_command_does(earmark, crates):
    recipes = module.recipes("mfcc,mfcc+groove", ["bayes", "knn"], setting=[1, 3], pca=4)
    results = module.study(crates, recipes, folds=3, repeats=2, train_sizes=[0.5, 1], library=earmark.library)
    options = ["--features", "mfcc,mfcc+groove", "--learner", "bayes,knn", "--setting", "1,3", "--pca", 4]
    options += ["--folds", 3, "--repeats", 2, "--train-sizes", "0.5,1"]
    printed = earmark.evaluate(crates, *options, "--export", "theirs", "--report", "theirs.html")
    assert len(printed) == 6 and results.evaluations == [{**row, "failures": []} for row in printed]

    results.export(earmark.folder / "mine")
    results.report(earmark.folder / "mine.html")
    theirs = files_in(earmark.folder / "theirs")
    assert files_in(earmark.folder / "mine") == theirs
    assert (earmark.folder / "mine.html").read_text() == (earmark.folder / "theirs.html").read_text()
    assert results.tables["pairs"].to_latex().encode() == theirs["pairs.tex"]
    assert results.charts["setting"].encode() == theirs["setting.svg"]

    model = module.train(crates, recipes[0], library=earmark.library).model
    mixed = module.study(crates, [model, *recipes[:2]], folds=3, library=earmark.library).tables
    assert (len(mixed["summary"].rows), len(mixed["pairs"].rows), len(mixed["folds"].columns)) == (3, 1, 6)


def test_a_paper_is_rerun(earmark, crates):
    options = {"only": "dance,piano", "library": earmark.library}
    table = module.rerun_paper(crates, "mfcc", **options).tables["mfcc-scores"]
    assert table.columns[2:4] == ["dance", "piano"] and len(table.rows) == 10
    with pytest.raises(module.Error, match="no paper is named"):
        module.rerun_paper(crates, "third", **options)
