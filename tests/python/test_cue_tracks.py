import earmark as module
import numpy as np
from conftest import tune, write_wav


def test_an_album_in_one_file_is_its_tracks(earmark, monkeypatch):
    monkeypatch.setenv("EARMARK_LIBRARY", str(earmark.library))
    image = write_wav(earmark.folder / "a.wav", np.concatenate([tune("dance", 1), tune("piano", 1)]))
    sheet = "FILE a.wav WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 01 00:07:00\n"
    image.with_suffix(".cue").write_text(sheet)

    tracks = module.scan(image)
    assert [(track["track"], track["start"], track["seconds"]) for track in tracks] == [(1, 0, 7), (2, 7, 7)]
    [second] = module.scan(f"{image}#2")
    assert second["genre_scores"] == tracks[1]["genre_scores"] != tracks[0]["genre_scores"]
    assert module.features([f"{image}#1", f"{image}#2"]).paths == [f"{image}#1", f"{image}#2"]
