"""MIDI files through the same verbs as audio."""

import csv
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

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
        "a.mp3": ("ok", ["genre", "mood"]),
        "bad.mid": ("error", ["message"]),
        "drums.mid": ("too-short", []),
        "few.mid": ("too-short", []),
    }
    tune = tracks["./TUNE.MID"]
    assert tune["seconds"] == 50
    assert list(tune["era"]["scores"]) == ["Baroque", "Classical", "Romantic", "Modern"]
    assert len(tune["composer"]["scores"]) == 14 and sum(
        tune["composer"]["scores"].values()
    ) == pytest.approx(1, abs=1e-3)
    assert earmark.analysed(".", status=1) == 0


@pytest.mark.parametrize("features", ["score", "melody"])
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


def named_share(tracks):
    return np.mean(
        [
            bool(track["composer"]["labels"] or track["era"]["labels"])
            for track in tracks
            if track["status"] == "ok"
        ]
    )


def test_game_tunes_get_no_composer(earmark):
    assert named_share(earmark.lines("scan", Path("/usr/share/games/openttd/baseset/openmsx"))) <= 0.05


@pytest.mark.slow
def test_the_composers_are_told_apart_and_strangers_turned_away(earmark, shared):
    assert named_share(earmark.lines("scan", shared / "data/midi-pianist8")) <= 0.05
    assert all(
        track["composer"]["labels"] == ["Bach"]
        for track in earmark.lines("scan", shared / "data/midi-maestro/bach")[:5]
    )
    result = earmark.evaluate(shared / "data/midi-pianist8/labels.csv", "--label", "composer")
    assert "work" in result["protocol"] and result["accuracy"] >= 0.88


def test_no_test_file_troubles_a_scan(earmark, shared):
    failures = {
        Path(path).name
        for path, track in earmark.scan(shared / "data/formats/midi", status=1).items()
        if track["status"] == "error"
    }
    assert failures == {"test-empty-file.mid", "test-not-a-midi-file.mid"}
