import earmark as module
from conftest import tune, write_wav


def test_explain_compares_two_versions(tmp_path):
    samples = tune("dance", 0, 10)
    old = write_wav(tmp_path / "old.wav", samples)
    new = write_wav(tmp_path / "new.wav", samples / 2)
    found = module.explain(new, like=old, library=tmp_path / "library.db")
    [finding] = found["findings"]
    assert (finding["measure"], round(finding["value"] - finding["reference"])) == ("loudness", -6)
    assert (
        found["stretches"] and not module.explain(new, mix=True, library=tmp_path / "library.db")["stretches"]
    )
