import csv
import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import tune, write_wav


@pytest.fixture
def music(earmark, crates):
    shutil.copytree(crates, earmark.folder / "music")
    earmark("scan", "music")
    return earmark.folder / "music"


def test_neighbours_are_those_of_a_plain_search(earmark, music):
    table = list(csv.DictReader(io.StringIO(earmark("features", music, "--features", "musicnn").stdout)))
    units = np.array([[float(row[f"unit{i}"]) for i in range(200)] for row in table])
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    distances = 1 - units @ units[0]
    nearest = np.argsort(distances)[1:8]

    lines = earmark.lines("similar", table[0]["path"], "--count", 7)
    assert [line["path"] for line in lines] == [table[i]["path"] for i in nearest]
    assert [line["distance"] for line in lines] == pytest.approx(distances[nearest], abs=1e-4)
    scanned = earmark.scan(lines[0]["path"])[lines[0]["path"]]
    assert scanned.items() <= lines[0].items()


def test_a_query_may_be_new_or_a_link_and_is_never_listed(earmark, music):
    write_wav(earmark.folder / "new.wav", tune("fuzz", 50))
    (earmark.folder / "link.wav").symlink_to(music / "piano/0.wav")
    lines = earmark.lines("similar", "new.wav", "link.wav", "--count", 100)
    paths = {Path(line["path"]) for line in lines}
    assert paths == set(music.glob("*/*.wav")) - {music / "piano/0.wav"}
    likes = {(Path(line["path"]).parent.name, line["like"]) for line in lines if "dance" not in line["path"]}
    assert likes == {("fuzz", "new.wav"), ("piano", "link.wav")}


def test_files_that_have_gone_or_are_excluded_give_way_to_others(earmark, music):
    first = earmark.lines("similar", "music/piano/0.wav", "--count", 4)
    Path(first[0]["path"]).unlink()
    assert earmark.lines("similar", "music/piano/0.wav", "--count", 3) == first[1:]
    for pattern in ("PIANO", "./music/piano/", "pia*/*.wav"):
        lines = earmark.lines("similar", "music/piano/0.wav", "--exclude", pattern)
        assert len(lines) == 10 and not any("/piano/" in line["path"] for line in lines)


def test_a_bad_query_is_named_and_the_others_are_used(earmark, music):
    write_wav(earmark.folder / "quiet.wav", np.zeros(99999))
    done = earmark("similar", "quiet.wav", "music/piano/0.wav", "--format", "csv", status=1)
    assert "quiet.wav: it is silent" in done.stderr
    assert len(list(csv.DictReader(io.StringIO(done.stdout)))) == 10
    assert "music: a folder, not a file" in earmark("similar", "music", status=2).stderr
    assert "nowhere.mp3: No such file" in earmark("similar", "nowhere.mp3", status=2).stderr


def test_names_stay_text(earmark, crates):
    name = "\x1b[31m\udcff\n.wav"
    shutil.copy(crates / "piano/1.wav", earmark.folder / name)
    earmark("scan", name)
    assert "no other tracks" in earmark("similar", name).stderr
    table = earmark("similar", crates / "piano/0.wav").stdout
    assert "\x1b" not in table and len(table.splitlines()) == 2
    assert earmark.lines("similar", crates / "piano/0.wav")[0]["path"] == str(earmark.folder / name)


def test_a_long_genre_keeps_the_columns_straight_and_a_terminal_gets_short_paths(earmark, music):
    earmark("correct", "music/piano/1.wav", "--genre", "Late Romantic Parlour Music")
    header, *rows = earmark.on_terminal("similar", "music/piano/0.wav", "--count", 29).splitlines()
    assert any("Late Romantic Parlour Music" in row for row in rows)
    assert {row.index("music/") for row in rows} == {header.index("path")}
