"""MIDI files through the same verbs as audio."""

import csv
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import AUDIO_ANSWERS

OPENMSX = Path("/usr/share/games/openttd/baseset/openmsx")
STEPS = {"steps": [-2, -1, 1, 2], "leaps": [-7, -5, 5, 7]}


def write_midi(path, pitches, channel=0, opening=b"", doubled=()):
    """`opening` is events before the notes. The notes at the indices `doubled` get a second note-on."""
    events = opening
    for index, pitch in enumerate(pitches):
        events += bytes([0, 0x90 | channel, pitch, 64]) * (2 if index in doubled else 1)
        events += bytes([48, 0x80 | channel, pitch, 0])
    events += b"\0\xff\x2f\0"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        b"MThd" + struct.pack(">IHHH", 6, 0, 1, 96) + b"MTrk" + struct.pack(">I", len(events)) + events
    )


def melody(style, seed):
    return 48 + np.cumsum(np.random.default_rng(seed).choice(STEPS[style], 200)) % 36


@pytest.fixture
def pieces(earmark):
    for style in STEPS:
        for seed in range(10):
            write_midi(earmark.folder / f"pieces/{style}/{seed}.mid", melody(style, seed))
    return "pieces"


def test_a_folder_may_mix_midi_and_audio(earmark, song):
    write_midi(earmark.folder / "TUNE.MID", melody("steps", 0))
    write_midi(earmark.folder / "drums.mid", [36, 38] * 200, channel=9)
    write_midi(earmark.folder / "few.mid", [60, 62, 64])
    (earmark.folder / "bad.mid").write_text("This is not MIDI.")
    shutil.copy(song / "a.mp3", earmark.folder)
    tracks = earmark.scan(".", status=1)
    assert {path[2:]: (track["status"], list(track)[3:]) for path, track in tracks.items()} == {
        "TUNE.MID": ("ok", ["composer", "era"]),
        "a.mp3": ("ok", AUDIO_ANSWERS),
        "bad.mid": ("error", ["message"]),
        "drums.mid": ("too-short", []),
        "few.mid": ("too-short", []),
    }
    tune = tracks["./TUNE.MID"]
    assert tune["seconds"] == 50
    assert list(tune["era"]["scores"]) == ["Renaissance", "Baroque", "Classical", "Romantic", "Modern"]
    composer = tune["composer"]
    assert len(composer["scores"]) >= 40
    assert {"Handel", "Vivaldi", "Tchaikovsky", "Grieg"} <= set(composer["scores"])
    assert sum(composer["scores"].values()) + composer["none"] == pytest.approx(1, abs=1e-3)
    assert earmark.analysed(".", status=1) == 0


@pytest.mark.parametrize("features", ["score", "composition", "melody"])
def test_files_that_sound_alike_have_the_same_features(earmark, features):
    xg_piano_on_10 = bytes.fromhex("00f008 43104c00007e00f7 00b90000 00c900")
    overlong_text = b"\0\xff\1\6Piano"
    notes = melody("steps", 0)
    write_midi(earmark.folder / "plain.mid", notes)
    write_midi(earmark.folder / "doubled.mid", notes, doubled=range(0, 200, 50))
    write_midi(earmark.folder / "xg.mid", notes, channel=9, opening=xg_piano_on_10)
    write_midi(earmark.folder / "text.mid", notes, opening=overlong_text)
    table = earmark("features", ".", "--features", features).stdout
    rows = [row[1:] for row in csv.reader(table.splitlines()[1:])]
    assert rows == 4 * rows[:1]


@pytest.mark.parametrize(
    "recipe",
    [
        "",
        "--features melody --learner centroid",
        "--features melody --depth 2 --learner svm-rbf",
        "--learner tree",
    ],
)
def test_a_model_is_trained_and_used(earmark, pieces, recipe):
    for style in STEPS:
        for seed in range(20, 25):
            write_midi(earmark.folder / f"new/{style}/{seed}.mid", melody(style, seed))
    assert (
        "accuracy: 1.000"
        in earmark("train", pieces, "-o", "m.model", "--group", "none", *recipe.split()).stdout
    )
    assert earmark.evaluate("new", "--model", "m.model")["accuracy"] == 1


def test_the_depth_is_given_or_chosen_in_the_folds(earmark, pieces):
    # Both styles have 100 whole tones and 100 fourths, so only the order of their intervals tells them apart.
    for style, run in {"short-runs": 1, "long-runs": 5}.items():
        for seed in range(10):
            runs = np.random.default_rng(seed).permutation([2, 5] * (100 // run))
            intervals = np.append(0, np.repeat(runs, run))
            write_midi(earmark.folder / f"order/{style}/{seed}.mid", 48 + np.cumsum(intervals) % 36)
    options = ["order", "--features", "melody", "--learner", "centroid", "--group", "none"]
    given, chosen = earmark.evaluate(*options, "--depth", 1), earmark.evaluate(*options)
    assert "of depth 1," in given["recipe"] and given["accuracy"] <= 0.5
    assert "of depth 1" not in chosen["recipe"] and chosen["accuracy"] == 1
    assert "only melody has" in earmark("evaluate", pieces, "--depth", 2, status=2).stderr
    assert "not for MIDI" in earmark("evaluate", pieces, "--features", "mfcc", status=2).stderr


def test_features_are_exported_for_spreadsheets_and_weka(earmark, pieces):
    rows = list(csv.DictReader(earmark("features", pieces, "--features", "melody").stdout.splitlines()))
    assert float(rows[0]["intervals_5"]) + float(rows[0]["intervals_7"]) == pytest.approx(1)
    (earmark.folder / "x.arff").write_text(
        earmark("features", pieces, "--features", "melody", "--format", "arff").stdout
    )
    command = [
        "java",
        "-cp",
        "/usr/share/java/weka.jar",
        "weka.classifiers.bayes.NaiveBayesMultinomial",
        "-o",
        "-t",
        "x.arff",
    ]
    printed = subprocess.run(command, capture_output=True, text=True, check=True, cwd=earmark.folder).stdout
    assert printed.split("Correctly Classified Instances")[-1].split()[0] == "20"


def likeliest(answer):
    return sorted(answer["scores"], key=answer["scores"].get, reverse=True)[:3]


def test_game_tunes_are_by_none_that_it_knows(earmark):
    tracks = earmark.lines("scan", OPENMSX)
    assert not any(track["composer"]["labels"] for track in tracks)
    assert np.mean([track["composer"]["none"] >= 0.8 for track in tracks]) >= 0.8
    assert np.mean([track["era"]["labels"] in ([], ["Modern"]) for track in tracks]) >= 0.95


def test_every_format_has_the_runners_up_and_none(earmark):
    tune = OPENMSX / "tttheme2.mid"
    answer = earmark.lines("scan", tune)[0]["composer"]
    table = earmark("scan", tune)
    assert f"none that I know (like {', '.join(likeliest(answer))})" in table.stdout
    assert "composer: 1 none that I know" in table.stderr
    (row,) = csv.DictReader(earmark("scan", tune, "--format", "csv").stdout.splitlines())
    assert (row["composer"], row["composer_likeliest"]) == ("", "; ".join(likeliest(answer)))
    assert float(row["composer_none"]) == pytest.approx(answer["none"], abs=1e-3)


def test_similar_finds_another_version_and_then_the_same_style(earmark, pieces, song):
    earmark("scan", pieces, song / "a.mp3")
    write_midi(earmark.folder / "excerpt.mid", melody("leaps", 3)[30:] + 2)
    lines = earmark.lines("similar", "excerpt.mid", "--count", 30)
    paths = [Path(line["path"]) for line in lines]
    assert [path.parent.name for path in paths] == 10 * ["leaps"] + 10 * ["steps"]
    assert paths[0].name == "3.mid"
    assert earmark.scan(paths[0])[str(paths[0])].items() <= lines[0].items()
    assert earmark("similar", "excerpt.mid").stdout.split()[:2] == ["distance", "composer"]

    shutil.copy(paths[5], earmark.folder / "copy.mid")
    first = earmark.lines("similar", "excerpt.mid", "copy.mid")[0]
    assert (first["path"], first["like"], first["distance"]) == (
        str(paths[5]),
        "copy.mid",
        pytest.approx(0, abs=1e-4),
    )
    assert str(paths[5]) not in [line["path"] for line in earmark.lines("similar", paths[5], "--count", 30)]


def test_similar_names_the_midi_files_that_it_cannot_use(earmark, pieces, song):
    earmark("scan", pieces, song / "a.mp3")
    write_midi(earmark.folder / "few.mid", [60, 62, 64])
    done = earmark("similar", "few.mid", "gone.mid", "pieces/steps/0.mid", "--format", "jsonl", status=1)
    assert "few.mid: it has too few notes" in done.stderr and "gone.mid: No such file" in done.stderr
    assert len(done.stdout.splitlines()) == 10
    mixed = earmark("similar", "pieces/steps/0.mid", song / "a.flac", status=1)
    assert "0.mid: MIDI cannot be compared with audio" in mixed.stderr and "a.mp3" in mixed.stdout


def test_similar_works_beside_models_that_replace_the_built_in_ones(earmark, pieces):
    earmark("scan", pieces)
    plain = earmark.lines("similar", "pieces/steps/0.mid")
    earmark("train", pieces, "-o", "composer.model", "--group", "none")
    shutil.copy(earmark.folder / "composer.model", earmark.folder / "era.model")
    own = earmark.lines("similar", "pieces/steps/0.mid", "--model", "composer.model", "--model", "era.model")
    assert [line["distance"] for line in own] == [line["distance"] for line in plain]
    assert list(own[0]["composer"]["scores"]) == ["leaps", "steps"]


@pytest.mark.slow
def test_the_composers_are_told_apart_and_strangers_turned_away(earmark, shared):
    assert not any(
        track["composer"]["labels"] for track in earmark.lines("scan", shared / "data/midi-pianist8/yiruma")
    )
    fugues = sorted((shared / "data/midi-asap-scores/bach").glob("Fugue*"))[:5]
    for track in earmark.lines("scan", *fugues):
        assert (track["composer"]["labels"], track["era"]["labels"]) == (["Bach"], ["Baroque"])
    _, second, third = likeliest(earmark.lines("scan", fugues[0])[0]["composer"])
    assert f"% (or {second}, {third})" in earmark("scan", fugues[0]).stdout
    result = earmark.evaluate(shared / "data/midi-pianist8/labels.csv", "--label", "composer")
    assert "work" in result["protocol"] and result["accuracy"] >= 0.88


def test_no_test_file_troubles_a_scan(earmark, shared):
    failures = {
        Path(path).name
        for path, track in earmark.scan(shared / "data/formats/midi", status=1).items()
        if track["status"] == "error"
    }
    assert failures == {"test-empty-file.mid", "test-not-a-midi-file.mid"}
