import csv
import io
import json
import sqlite3

import numpy as np
import pytest
from conftest import tune, write_wav


def test_explain_follows_a_track_and_leaves_gaps_for_silence(earmark, crates):
    earmark("train", crates, "-o", "crates.model")
    parts = [tune("piano", 60, 12), np.zeros(12 * 22050), tune("fuzz", 60, 12)]
    write_wav(earmark.folder / "mix.wav", np.concatenate(parts))
    found = json.loads(earmark("explain", "mix.wav", "--model", "crates.model", "--format", "json").stdout)

    def best_at(second):
        inside = [
            s["models"]["crates"]["scores"] for s in found["stretches"] if s["start"] < second < s["end"]
        ]
        return [max(scores, key=scores.get) for scores in inside]

    assert (best_at(3), best_at(20), best_at(33)) == (["piano"], [], ["fuzz"])
    assert found["stretches"][-1]["end"] == pytest.approx(36, abs=0.1)
    scores = earmark.scan("mix.wav")["mix.wav"]["genre"]["scores"]
    assert found["models"]["genre"]["scores"] == pytest.approx(scores, abs=1e-4)
    rows = earmark("explain", "mix.wav", "--model", "crates.model").stdout.splitlines()
    [bars] = [row[15:59] for row in rows if row.startswith("  fuzz")]
    assert bars[3] < bars[-3] and bars[22] == " " and max(map(len, rows)) <= 80


def test_explain_backs_each_statement_with_the_range_of_the_label(earmark, crates):
    earmark("scan", crates)
    with sqlite3.connect(earmark.library) as library:
        library.execute(
            "UPDATE tracks SET genre = 'Soft Keys; Live' WHERE instr(path, CAST('/piano/' AS BLOB))"
        )
    table = list(csv.DictReader(io.StringIO(earmark("features", crates, "--features", "musicnn").stdout)))
    command = ("explain", crates / "fuzz/0.wav", "--like", "soft-keys")
    traits = {t["feature"]: t for t in json.loads(earmark(*command, "--format", "json").stdout)["traits"]}
    for feature in ("brightness_hz", "noisiness", "dynamics_db", "attack", "pulse"):
        usual = np.percentile(
            [float(row[feature]) for row in table if "/piano/" in row["path"]], [10, 50, 90]
        )
        assert traits[feature]["usual"] == pytest.approx(usual, rel=1e-3, abs=1e-4)
    assert traits["brightness_hz"]["difference"] == "brighter"
    assert traits["noisiness"]["difference"] == "noisier"
    assert "Beside the 10 other tracks" in earmark(*command).stdout

    assert (
        "the library has 9" in earmark("explain", crates / "piano/0.wav", "--like", "live", status=2).stderr
    )
    assert "Hip-Hop" in earmark("explain", crates / "piano/0.wav", "--like", "polka", status=2).stderr


def test_explain_names_a_file_that_it_cannot_hear(earmark):
    write_wav(earmark.folder / "short.wav", tune("piano", 0, 1))
    assert "short.wav: it is shorter than 3 seconds" in earmark("explain", "short.wav", status=2).stderr
