import os
import pickle
import signal
import threading
import wave

import earmark as module
import numpy as np
import pandas as pd
import pytest
from conftest import write_songs
from earmark.sklearn import EarmarkFeatures
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


@pytest.fixture(autouse=True)
def own_library(earmark, monkeypatch):
    monkeypatch.setenv("EARMARK_LIBRARY", str(earmark.library))


def test_a_scan_equals_the_commands_and_goes_into_pandas(earmark, crates):
    odd = earmark.folder / os.fsdecode(b"caf\xe9.mp3")
    odd.write_text("broken")
    table = pd.DataFrame(module.scan([crates, odd]))
    printed = earmark.lines("scan", crates, odd, "--rescan", status=1)
    assert list(map(str, table.path)) == [track["path"] for track in printed]
    assert list(table.status) == ["ok"] * 30 + ["error"]
    for row, track in zip(table[:30].itertuples(), printed, strict=False):
        assert row.mood_labels == track["mood"]["labels"]
        assert row.genre_scores == pytest.approx(track["genre"]["scores"], abs=1e-4)
    assert list(table.mood.dropna()) == [labels[0] for labels in table.mood_labels[:30] if labels]


def test_samples_in_memory_get_the_answer_of_their_file(song):
    with wave.open(str(song / "a.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)
    for whole in (False, True):
        [expected] = module.scan(song / "a.wav", whole=whole)
        for form in (samples, samples[:, 0] / 32768, np.asfortranarray(samples)):
            assert module.predict(form, 44100, whole=whole)["genre_scores"] == pytest.approx(
                expected["genre_scores"], abs=2e-3
            )
    assert module.predict(np.zeros(80_000), 16000)["status"] == "silent"
    assert module.predict([], 16000)["status"] == "too-short"


def test_features_are_arrays_that_keep_their_rows(earmark, crates):
    paths = [crates / "dance/0.wav", earmark.folder / "missing.wav", crates / "piano/0.wav"]
    values, names, row_paths, failures = module.features(paths)
    assert (values.shape, values.dtype, row_paths) == ((3, len(names)), np.float32, list(map(str, paths)))
    assert list(np.isnan(values).all(axis=1)) == [False, True, False]
    assert "missing.wav" in failures[0]
    assert module.features(crates / "dance", "surface").values.shape == (70, 18)


def test_training_evaluating_saving_and_loading(earmark, crates):
    model, evaluation = module.train(crates)
    assert model.labels == evaluation["labels"] == ["dance", "fuzz", "piano"]
    model.save(earmark.folder / "mine.model")
    earmark("train", crates, "-o", "theirs.model")
    assert (earmark.folder / "mine.model").read_bytes() == (earmark.folder / "theirs.model").read_bytes()
    [row] = module.scan(crates / "fuzz/3.wav", models=[earmark.folder / "mine.model", model.named("again")])
    assert row["mine"] == row["again"] == "fuzz"

    recipe = module.Recipe("mfcc", "knn", pca=3)
    assert module.evaluate(crates, recipe, folds=3) == {
        **earmark.evaluate(crates, "--features", "mfcc", "--learner", "knn", "--pca", 3, "--folds", 3),
        "failures": [],
    }
    labels = pd.Series({path: path.parent.name for path in crates.glob("*/*.wav")})
    table = pd.DataFrame(
        module.compare(labels, [recipe, module.Model.load(earmark.folder / "mine.model")], folds=3)
    )
    assert list(table.learner) == ["knn", "mine"] and table.accuracy.min() > 0.8


def test_similar_tracks(crates):
    module.scan(crates)
    neighbours = pd.DataFrame(module.similar(crates / "piano/0.wav", 3))
    assert neighbours.path.str.contains("/piano/").all() and neighbours.distance.is_monotonic_increasing


def test_similar_midi_files():
    tunes = module.scan("/usr/share/games/openttd/baseset/openmsx")
    first = tunes[0]
    assert first["composer_none"] == pytest.approx(1 - sum(first["composer_scores"].values()), abs=1e-4)
    neighbours = module.similar(first["path"], 100)
    assert {row["path"] for row in neighbours} == {row["path"] for row in tunes[1:]}
    assert module.Collection().nearest(first["path"], 3) == neighbours[:3]


def test_failures_are_ordinary_exceptions(crates):
    with pytest.raises(module.Error, match="gone.model") as caught:
        module.Model.load("gone.model")
    assert pickle.loads(pickle.dumps(caught.value)).args == caught.value.args
    with pytest.raises(module.Error, match="no learner"):
        module.train(crates, module.Recipe(learner="forest"))
    with pytest.raises(module.Error, match="channels"):
        module.predict(np.ones((2, 80_000)), 16000)
    with pytest.raises(module.Error, match="not finite"):
        module.predict(np.full(80_000, np.nan), 16000)
    with pytest.raises(TypeError):
        module.scan(crates, job=2)


def interrupted(work):
    """Another thread can send the signal only if the GIL is free."""
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        work()


def test_ctrl_c_stops_a_scan_and_keeps_its_work(earmark):
    write_songs(earmark.folder, 300)
    interrupted(lambda: module.scan(earmark.folder, jobs=1))
    assert 0 < earmark.analysed(".") < 300


def test_ctrl_c_stops_an_evaluation_that_would_take_hours(crates):
    module.features(crates, "surface")
    recipes = [module.Recipe("surface", "mlp", select=True)] * 1000
    interrupted(lambda: module.compare(crates, recipes, group="none"))


@pytest.mark.parametrize("name", ["musicnn", "surface13"])
def test_the_transformer_works_in_a_pipeline(crates, name):
    paths = pd.DataFrame({"path": sorted(crates.glob("*/*.wav"), reverse=True)})
    pipeline = make_pipeline(EarmarkFeatures(name), StandardScaler(), LogisticRegression())
    assert cross_val_score(pipeline, paths, [path.parent.name for path in paths.path], cv=3).mean() > 0.9
    table = (
        EarmarkFeatures(name)
        .set_output(transform="pandas")
        .fit_transform([paths.path[0], paths.path[1], paths.path[0]])
    )
    values, names, *_ = module.features(paths.path[0], name)
    assert list(table) == names
    assert (
        table.iloc[0].to_numpy() == pytest.approx(values.mean(axis=0), rel=1e-4) == table.iloc[2].to_numpy()
    )


def test_the_transformer_takes_a_generator(crates):
    step, paths = EarmarkFeatures("mfcc"), sorted(crates.glob("dance/*.wav"))
    assert np.array_equal(step.fit_transform(path for path in paths), step.transform(paths))


def test_keywords_with_a_mapping_are_obeyed_or_refused(crates):
    examples = {path: path.parent.name for path in crates.glob("*/*.wav")}
    assert module.evaluate(examples, exclude=["fuzz"])["labels"] == ["dance", "piano"]
    for keywords, words in [
        ({"label": "mood"}, "needs a CSV"),
        ({"group": "album"}, "needs a CSV"),
        ({"split": "side"}, "needs a CSV"),
        ({"from_tags": True}, "come with labels"),
        ({"folds": 3, "holdout": 0.3}, "only one of"),
        ({"folds": 3, "method": module.Model.built_in("genre")}, "without folds"),
    ]:
        with pytest.raises(module.Error, match=words):
            module.evaluate(examples, **keywords)


def test_tags_are_previewed_written_and_undone(earmark, crates):
    path = earmark.folder / "a.wav"
    path.write_bytes(before := (crates / "dance/0.wav").read_bytes())
    os.utime(path, (0, 0))
    earmark("correct", path, "--genre", "House", "--bpm", "126", "--key", "Am")
    options = {"also": ["bpm", "key"], "only": ["bpm", "key"], "key_style": "open"}
    expected = [{"path": str(path), "fields": {"BPM": ["126"], "INITIALKEY": ["1m"]}, "message": ""}]
    assert module.tag(path, **options) == expected and path.read_bytes() == before
    assert module.tag(path, write=True, **options) == expected and b"TBPM" in path.read_bytes()
    assert module.undo()[0]["fields"] == {"BPM": [], "INITIALKEY": []} and path.read_bytes() == before
    with pytest.raises(module.Error, match="not a range of tempo"):
        module.tag(path, also="bpm", bpm_range=(140, 70))
