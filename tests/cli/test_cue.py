"""An album in one file is its tracks, in every verb. tests/unit/cue_test.cpp has the forms of sheets."""

import csv
import json
import shutil
import subprocess

import mutagen
import numpy as np
import pytest
from conftest import ffmpeg, tune, write_wav
from mutagen import id3

STYLES = ["dance", "piano", "fuzz"]
SECONDS = 8


def sheet(file="Album.flac", starts=(0, 8, 16), titles=("Dance", "Café", "Fuzz")):
    lines = ["REM GENRE Ska", 'PERFORMER "The Band"', 'TITLE "Live"', f'FILE "{file}" WAVE']
    for number, (start, title) in enumerate(zip(starts, titles, strict=False), 1):
        lines += [f"  TRACK {number:02} AUDIO", f'    TITLE "{title}"', f"    INDEX 01 00:{start:02}:00"]
    return "\r\n".join(lines) + "\r\n"


@pytest.fixture(scope="module")
def masters(tmp_path_factory):
    """Three songs as Album.flac, and apart in songs/."""
    folder = tmp_path_factory.mktemp("masters")
    songs = [tune(style, 50, SECONDS) for style in STYLES]
    for number, samples in enumerate(songs, 1):
        write_wav(folder / f"songs/{number}.wav", samples)
    ffmpeg("-i", write_wav(folder / "Album.wav", np.concatenate(songs)), folder / "Album.flac")
    return folder


@pytest.fixture
def album(earmark, masters):
    """The folder music/, with Album.flac and Album.cue."""
    folder = earmark.folder / "music"
    folder.mkdir()
    shutil.copy(masters / "Album.flac", folder)
    (folder / "Album.cue").write_text(sheet())
    return folder


def stretches(tracks):
    return [
        (track.get("track"), track.get("start"), pytest.approx(track["seconds"], abs=0.1)) for track in tracks
    ]


THREE = [(1, 0, 8), (2, 8, 8), (3, 16, 8)]
WHOLE = [(None, None, 24)]


def test_tracks_get_the_answers_of_the_same_songs_apart(earmark, album, masters):
    tracks = earmark.lines("scan", album)
    assert stretches(tracks) == THREE
    assert {track["path"] for track in tracks} == {str(album / "Album.flac")}
    for track, song in zip(tracks, earmark.lines("scan", masters / "songs"), strict=True):
        assert "track" not in song
        for answer in ("genre", "mood"):
            assert track[answer]["scores"] == pytest.approx(song[answer]["scores"], abs=0.02)


def test_the_sheet_the_image_or_one_track_may_be_named(earmark, album):
    assert stretches(earmark.lines("scan", "music/Album.flac#3")) == THREE[2:]
    assert stretches(earmark.lines("scan", "music/Album.cue")) == THREE
    assert stretches(earmark.lines("scan", "music/Album.flac")) == THREE
    assert stretches(earmark.lines("scan", "music/Album.cue", "music/Album.flac", "music")) == THREE
    [missing] = earmark.lines("scan", "music/Album.flac#4", status=1)
    assert missing["status"] == "error"


def test_a_file_with_that_very_name_comes_first(earmark, album, masters):
    shutil.copy(masters / "songs/1.wav", album / "Album.flac#3")
    assert stretches(earmark.lines("scan", "music/Album.flac#3")) == [(None, None, 8)]


def test_a_rescan_follows_the_sheet(earmark, album):
    cue = album / "Album.cue"
    assert stretches(earmark.lines("scan", album)) == THREE
    assert earmark.analysed(album) == 0
    cue.write_text(sheet(titles=("Uno", "Dos", "Tres")))
    assert earmark.analysed(album) == 0
    cue.write_text(sheet(starts=(0, 16)))
    assert stretches(earmark.lines("scan", album)) == [(1, 0, 16), (2, 16, 8)]
    cue.unlink()
    assert stretches(earmark.lines("scan", album)) == WHOLE
    cue.write_text(sheet(), encoding="utf-16")
    assert stretches(earmark.lines("scan", album)) == THREE


def test_an_album_that_moves_is_not_decoded_again(earmark, album):
    before = earmark.lines("scan", album)
    moved = album.rename(earmark.folder / "moved")
    assert earmark.analysed(moved) == 0
    assert [track["genre"] for track in earmark.lines("scan", moved)] == [track["genre"] for track in before]


@pytest.mark.parametrize("starts", [(0, 16, 8), (0, 8, 30), (0, 8, 61)])
def test_impossible_times_leave_the_file_whole_and_say_so(earmark, album, starts):
    (album / "Album.cue").write_text(sheet(starts=starts))
    for _ in ("first scan", "from the library"):
        [track] = earmark.lines("scan", album)
        assert stretches([track]) == WHOLE
        assert track["status"] == "ok"
        assert "cue sheet" in track["message"]
        assert "track 3" in track["message"]


def test_a_hidden_track_is_heard(earmark, album):
    (album / "Album.cue").write_text(sheet(starts=(10, 17)))
    assert sorted(stretches(earmark.lines("scan", album))) == [(1, 10, 7), (2, 17, 7), (3, 0, 10)]
    assert stretches(earmark.lines("scan", "music/Album.flac#3")) == [(3, 0, 10)]


def test_sheets_are_found_within_files(earmark, masters):
    music = earmark.folder / "music"
    music.mkdir()
    names = ["a.flac", "b.wv", "c.ogg", "d.opus", "e.mp3", "f.flac"]
    ffmpeg("-i", masters / "Album.flac", *names, cwd=music)
    for name in names[:4]:
        file = mutagen.File(music / name)
        if file.tags is None:
            file.add_tags()
        file["Cuesheet"] = sheet("CDImage.wav")
        file.save()
    tag = id3.ID3()
    tag.add(id3.TXXX(encoding=id3.Encoding.UTF16, desc="CUESHEET", text=sheet()))
    tag.save(music / "e.mp3", v2_version=3)
    subprocess.run(
        ["metaflac", "--import-cuesheet-from=-", music / "f.flac"], input=sheet(), text=True, check=True
    )
    assert stretches(earmark.lines("scan", music)) == THREE * len(names)
    assert earmark.analysed(music) == 0

    (music / "a.cue").write_text(sheet("a.flac", starts=(0, 16)))
    assert stretches(earmark.lines("scan", music / "a.flac")) == [(1, 0, 16), (2, 16, 8)]
    (music / "a.cue").unlink()
    assert stretches(earmark.lines("scan", music / "a.flac")) == THREE


def test_the_image_is_not_tagged(earmark, album, masters):
    for name in ("music", "music/Album.flac", "music/Album.flac#1", "music/Album.cue"):
        assert "cue sheet" in earmark("tag", name, "--write").stderr
    assert (album / "Album.flac").read_bytes() == (masters / "Album.flac").read_bytes()


def test_similar_and_explain_take_one_track(earmark, album, masters):
    earmark("scan", album, masters / "songs")
    [nearest] = earmark.lines("similar", masters / "songs/2.wav", "--count", 1)
    assert (nearest["track"], nearest["artist"], nearest["title"]) == (2, "The Band", "Café")
    [nearest] = earmark.lines("similar", "music/Album.flac#3", "--count", 1)
    assert nearest["path"] == str(masters / "songs/3.wav")

    entry, song = (
        json.loads(earmark("explain", name, "--format", "json").stdout)
        for name in ("music/Album.flac#2", masters / "songs/2.wav")
    )
    assert entry["seconds"] == pytest.approx(SECONDS)
    assert entry["models"]["genre"]["scores"] == pytest.approx(song["models"]["genre"]["scores"], abs=0.02)


def test_each_track_is_an_example(earmark, album, masters):
    rows = [
        f"music/Album.flac#{n},{style}\n{masters}/songs/{n}.wav,{style}\n"
        for n, style in enumerate(STYLES, 1)
    ]
    (earmark.folder / "table.csv").write_text("path,label\n" + "".join(rows))
    table = list(csv.reader(earmark("features", "table.csv").stdout.splitlines()))[1:]
    values = {row[0]: np.array(row[2:], float) for row in table}
    for n in (1, 2, 3):
        assert values[f"music/Album.flac#{n}"] == pytest.approx(values[f"{masters}/songs/{n}.wav"], abs=0.1)


def test_a_model_learns_from_the_tracks_of_an_image(earmark, album, crates):
    subprocess.run(["metaflac", "--set-tag=GENRE=Ska", album / "Album.flac"], check=True)
    for number in range(3):
        path = album / f"{number}.flac"
        ffmpeg("-i", crates / f"piano/{number}.wav", "-metadata", "genre=Piano", path)
    done = earmark("train", album, "--from-tags", "--group", "none", "-o", "own.model")
    assert "6 examples" in done.stdout + done.stderr
    [track] = earmark.lines("scan", "music/Album.flac#1", "--model", "own.model")
    assert set(track["own"]["scores"]) == {"Piano", "Ska"}


def test_the_report_lists_tracks_by_their_titles(earmark, album):
    earmark("scan", album)
    page = earmark("report", "-o", "-").stdout
    assert all(f'"{title}"' in page for title in ("Dance", "Café", "Fuzz"))


def test_one_track_or_a_whole_sheet_may_be_forgotten(earmark, album):
    earmark("scan", "music")
    assert "Forgot 1 track." in earmark("forget", "music/Album.flac#2").stderr
    assert "Forgot 2 tracks." in earmark("forget", "music/Album.cue").stderr
    assert earmark.analysed("music") == 0
    assert "Forgot 3 tracks." in earmark("forget", "music").stderr


def test_the_genre_of_a_sheet_is_learnt_from(earmark, album):
    rows = csv.DictReader(earmark("features", "music", "--from-tags").stdout.splitlines())
    assert [row["label"] for row in rows] == ["Ska"] * 3
