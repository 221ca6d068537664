"""The scripts in models/ measure the answers that the command gives."""

import importlib
import io

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT


def test_the_tempo_builder_picks_the_candidate_that_the_command_picks(earmark, crates, monkeypatch):
    """The scores are random, so that the choice is close and multiples decide it."""
    monkeypatch.syspath_prepend(ROOT / "models")
    common, tempo = map(importlib.import_module, ["common", "tempo"])
    monkeypatch.setattr(common, "MODELS", earmark.folder)
    features = pd.read_csv(io.StringIO(earmark("features", crates, "--features", "groove").stdout))
    parts = features.filter(regex=r"^tempo\d_").to_numpy().reshape(len(features), tempo.CANDIDATES, -1)
    scaling = common.Scaling.of(np.vstack(list(parts)))
    weights, bias = scaling.unscaled(np.random.default_rng(0).normal(0, 0.02, (parts.shape[-1], 1)), -3)
    common.write_model(
        "trial",
        features="groove",
        number="bpm",
        digits=2,
        candidates={
            "count": tempo.CANDIDATES,
            "columns": parts.shape[-1],
            "summary": {"stages": [{"pick": {"columns": [0]}}]},
            "least_chance": tempo.LEAST_CHANCE,
        },
        scorer={"stages": [common.linear(np.vstack([weights, 0]), bias)]},
    )

    odds = (parts @ weights + bias)[..., 0]
    expected = tempo.answers(odds, parts[..., 0])
    scanned = earmark.scan(crates, "--model", "trial.model")
    found = pd.DataFrame(scanned[path]["trial"] for path in features.path)
    assert list(found.bpm) == pytest.approx(list(expected.bpm), abs=0.01, nan_ok=True)
    assert list(found.confidence) == pytest.approx(list(expected.confidence), abs=0.002)
    likeliest = parts[np.arange(len(parts)), odds.argmax(axis=1), 0]
    assert (abs(expected.bpm - likeliest) > 1).any()
