"""What a scan prints, and how good the built-in audio models are."""

import csv
import io
import os
import shutil
import subprocess

import pytest
from conftest import EARMARK, ffmpeg

GENRES = """Ambient Blues Classical Country Dance Disco Electronic Folk Funk Hip-Hop Jazz Latin Metal Pop Punk
Reggae Rock Soul"""
MOODS = "Positive Negative Happy Sad Aggressive Relaxing Driving Horror"
FAMILIES = {"Rock": ["Metal", "Punk"], "Electronic": ["Ambient", "Dance"], "Soul": ["Funk", "Disco"]}
ODD_NAMES = [
    "=1+1.mp3",
    "<b>&amp;.mp3",
    "a\nb.mp3",
    "\x1b[2J.mp3",
    'q"u,o;te.mp3',
    os.fsdecode(b"caf\xe9.mp3"),
    "日本.mp3",
]


def best(track):
    return max(track["genre"]["scores"], key=track["genre"]["scores"].get)


def test_a_line_has_the_promised_shape(earmark, song):
    [track] = earmark.lines("scan", song / "a.flac")
    assert list(track) == ["path", "status", "seconds", "genre", "mood"]
    assert (track["path"], track["status"], track["seconds"]) == (str(song / "a.flac"), "ok", 20)
    assert list(track["genre"]["scores"]) == GENRES.split()
    assert list(track["mood"]["scores"]) == MOODS.split()
    assert sum(track["genre"]["scores"].values()) == pytest.approx(1, abs=1e-3)


def test_names_stay_text_in_every_format(earmark, song):
    for name in ODD_NAMES:
        shutil.copy(song / "a.mp3", earmark.folder / name)
    assert list(earmark.scan(*ODD_NAMES)) == ODD_NAMES
    rows = csv.DictReader(io.StringIO(earmark("scan", *ODD_NAMES, "--format", "csv").stdout))
    assert [row["path"] for row in rows] == ["'=1+1.mp3", *ODD_NAMES[1:]]
    done = earmark("scan", *ODD_NAMES, "\x1b[2Jmissing", status=1)
    assert len(done.stdout.splitlines()) == 1 + len(ODD_NAMES)
    assert all(line.isprintable() for line in (done.stdout + done.stderr).split("\n"))


def test_a_terminal_gets_a_progress_bar_and_a_summary(earmark, song):
    for i in range(40):
        shutil.copy(song / "a.mp3", earmark.folder / f"{i}.mp3")
    shown = earmark.on_terminal("scan", ".", "--jobs", 1, streams=["stderr"])
    assert "Listening [" in shown and "40 files in" in shown and "0.mp3" not in shown


def test_output_that_cannot_be_written_is_an_error(earmark, song):
    for redirect in (">&-", ">/dev/full"):
        command = ["sh", "-c", f'"$0" scan "$1" {redirect}', EARMARK, song / "a.mp3"]
        done = subprocess.run(command, env=earmark.env, capture_output=True, text=True, check=False)
        assert done.returncode == 2 and "cannot write the results" in done.stderr


@pytest.mark.slow
def test_real_music_gets_fitting_labels(earmark, shared):
    """These clips were among those fitted on, so this guards the wiring and does not measure accuracy."""
    tracks = {
        name: earmark.lines("scan", shared / "data/gtzan" / name) for name in ("metal", "classical", "hiphop")
    }
    assert sum(track["genre"]["labels"] in (["Metal"], ["Rock"]) for track in tracks["metal"]) > 90
    assert sum(track["genre"]["labels"] == ["Classical"] for track in tracks["classical"]) > 80
    assert sum("Aggressive" in track["mood"]["labels"] for track in tracks["metal"]) > 30
    assert not any("Aggressive" in track["mood"]["labels"] for track in tracks["classical"])
    for genre in (track["genre"] for some in tracks.values() for track in some):
        for label in genre["labels"]:
            assert sum(genre["scores"][member] for member in [label, *FAMILIES.get(label, [])]) > 0.599


@pytest.mark.slow
def test_real_music_keeps_its_genre_when_quieter_or_compressed(earmark, shared):
    clips = sorted((shared / "data/gtzan").glob("*/*[05]0.mp3"))
    for i, clip in enumerate(clips):
        ffmpeg(
            "-i",
            clip,
            "-ar",
            44100,
            "-b:a",
            "128k",
            f"{i}.mp3",
            "-af",
            "volume=-12dB",
            f"{i}.flac",
            cwd=earmark.folder,
        )
    expected = [best(track) for track in earmark.lines("scan", *clips)]
    for kind in ("mp3", "flac"):
        found = [best(track) for track in earmark.lines("scan", *[f"{i}.{kind}" for i in range(len(clips))])]
        assert sum(a == b for a, b in zip(found, expected, strict=True)) >= 0.95 * len(clips)
