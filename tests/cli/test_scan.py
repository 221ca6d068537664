"""What a scan prints, and how good the built-in audio models are."""

import csv
import io
import json
import os
import shutil
import subprocess
import unicodedata

import numpy as np
import pytest
from conftest import AUDIO_ANSWERS, EARMARK, ffmpeg, write_number_model, write_wav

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
    assert list(track) == ["path", "status", "seconds", *AUDIO_ANSWERS]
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
    shown = earmark.on_terminal("scan", ".", "--rescan", "--jobs", 1, streams=["stderr"])
    assert "Listening [" in shown and "40 files in" in shown and "0.mp3" not in shown


@pytest.mark.parametrize("width", [40, 80, 132])
def test_the_table_fits_the_terminal_and_groups_tracks_by_folder(earmark, crates, width):
    long = "日本語のとても長いフォルダの名前 " * 4
    for path in ("music/a/one.wav", "music/a/two.wav", f"music/{long}/{'a long name ' * 9}.wav"):
        (earmark.folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(crates / "piano/0.wav", earmark.folder / path)
    models = []
    for name in ("brightness", "pulse", "attack"):
        models += ["--model", write_number_model(earmark.folder / f"{name}.model", 0)]
    earmark.env["COLUMNS"] = str(width)
    shown = earmark.on_terminal("scan", "music", *models, streams=["stdout"])
    lines = shown.splitlines()
    assert max(sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines) <= width
    assert lines.count("music/a/") == 1 and shown.index("music/a/") < shown.index("  one.wav")
    assert long.replace(" ", "") in "".join(shown.split()) and "  a long name" in shown
    assert all(name in shown for name in ("genre", "mood", "brightness", "pulse", "attack"))


def test_what_is_not_music_says_so_and_stays_out_of_playlists(earmark, crates):
    hiss = np.random.default_rng(0).uniform(-0.5, 0.5, 22050 * 8)
    write_wav(earmark.folder / "hiss.wav", hiss)
    earmark("train", crates, "-o", "genre.model")
    for models in ([], ["--model", "genre.model"]):
        tracks = earmark.lines("scan", "hiss.wav", crates / "piano/0.wav", *models)
        assert [track.get("music") for track in tracks] == [False, None]
    table = earmark("scan", "hiss.wav", crates / "piano/0.wav", "--format", "csv").stdout
    assert [row["music"] for row in csv.DictReader(io.StringIO(table))] == ["false", "true"]
    assert "not music" in earmark("scan", "hiss.wav").stdout
    playlist = earmark("playlist", "-o", "-").stdout
    assert "0.wav" in playlist and "hiss" not in playlist


def test_a_model_that_gives_a_number_appears_in_every_verb(earmark, crates):
    one, other = crates / "piano/0.wav", crates / "fuzz/0.wav"
    header, row = csv.reader(io.StringIO(earmark("features", one).stdout))
    column = header.index("brightness_hz")
    expected = f"{float(row[column]):.1f}"
    model = ["--model", write_number_model(earmark.folder / "bright.model", column - 2)]

    assert earmark.lines("scan", one, *model)[0]["bright"] == {"value": float(expected)}
    assert expected in earmark("scan", one, *model).stdout
    for command in (["scan", one], ["similar", other]):
        [row] = csv.DictReader(io.StringIO(earmark(*command, *model, "--format", "csv").stdout))
        assert row["bright"] == expected
    assert earmark.lines("similar", other, *model)[0]["bright"] == {"value": float(expected)}
    assert f"bright, as a whole: {expected}" in earmark("explain", one, *model).stdout
    explained = json.loads(earmark("explain", one, *model, "--format", "json").stdout)
    assert explained["models"]["bright"]["value"] == float(expected)


def test_a_model_may_have_the_name_of_a_newer_key(earmark, song):
    model = ["--model", write_number_model(earmark.folder / "music.model", 0)]
    assert list(earmark.lines("scan", song / "a.mp3", *model)[0]["music"]) == ["value"]
    header = earmark("scan", song / "a.mp3", *model, "--format", "csv").stdout.splitlines()[0]
    assert header.split(",").count("music") == 1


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
