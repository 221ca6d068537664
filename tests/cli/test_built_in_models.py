"""The built-in audio models, as the command applies them. They were fitted on these clips, so their accuracy
is for the cards to measure; this shows that the files and the rules between their answers work."""

import re

import numpy as np
import pytest


@pytest.mark.slow
def test_answers_on_real_music_are_right_and_agree(earmark, shared):
    tracks = earmark.lines("scan", *sorted(shared.glob("data/gtzan/*/*.000[1357]3.mp3")))

    def mean(folder, name):
        return np.mean([track[name]["value"] for track in tracks if f"/{folder}/" in track["path"]])

    assert mean("classical", "energy") < 0.35 and mean("metal", "energy") > 0.7
    assert mean("metal", "valence") < 0.4 and mean("disco", "valence") > 0.6
    for folder, style in {"reggae": "Roots Reggae", "metal": "Heavy Metal", "hiphop": "Boom Bap"}.items():
        assert f"/{folder}/" in max(tracks, key=lambda track: track["style"]["scores"][style])["path"]

    moods = set()
    for track in tracks:
        energy, valence = track["energy"]["value"], track["valence"]["value"]
        assert 0 <= energy <= 1 and 0 <= valence <= 1
        for name in ("mood", "style"):
            sure = {label for label, score in track[name]["scores"].items() if score >= 0.6}
            assert set(track[name]["labels"]) == sure
        own = set(track["mood"]["labels"])
        assert not own & ({"Relaxing", "Sad"} if energy > 0.5 else set())
        assert not own & ({"Driving", "Aggressive"} if energy < 0.5 else set())
        assert not own & ({"Negative", "Sad", "Horror"} if valence > 0.5 else set())
        assert not own & ({"Positive", "Happy"} if valence < 0.5 else set())
        moods |= own
    assert moods >= {"Happy", "Relaxing", "Driving", "Aggressive"}

    # A style that is a score alone is never a label, and still fills a playlist.
    assert not any("Roots Reggae" in track["style"]["labels"] for track in tracks)
    songs = [
        line
        for line in earmark("playlist", "--style", "roots reggae", "-o", "-").stdout.split()
        if ".mp3" in line
    ]
    assert "/reggae/" in songs[0] and len(songs) <= 5


@pytest.mark.parametrize("width", [80, 100])
def test_a_narrow_table_has_every_answer_whole_on_one_line(earmark, crates, width):
    earmark.env["COLUMNS"] = str(width)
    lines = earmark.on_terminal("scan", crates / "dance/0.wav", streams=["stdout"]).splitlines()
    assert set(lines[0].split()) >= {"track", "genre", "style", "mood", "energy", "tempo", "key"}
    assert lines[-1].startswith("  0.wav") and "…" not in lines[-1]
    assert len(re.split("  +", lines[-1].strip())) == len(lines[0].split())
    assert max(map(len, lines)) <= width
