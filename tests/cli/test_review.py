"""yours and review: learning a person's genres, the questions, and the tags that look wrong."""

import csv
import os
import pty
import shutil
import signal
import sqlite3
import termios
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
from conftest import Earmark

STYLES = {"dance": "Club", "fuzz": "Garage", "piano": "Parlour"}


@pytest.fixture(scope="session")
def scanned(crates, tmp_path_factory):
    """A library of the crates, and the paths of those that are heard as music."""
    earmark = Earmark(tmp_path_factory.mktemp("scanned"))
    return earmark.library, sorted(
        path for path, track in earmark.scan(crates).items() if track.get("music", True)
    )


@pytest.fixture
def music(earmark, scanned):
    shutil.copy(scanned[0], earmark.library)
    return scanned[1]


def label_of(path):
    return STYLES[Path(path).parent.name]


def set_tags(earmark, tags):
    """The artist, album and genre by path, as if a scan had read them."""
    with closing(sqlite3.connect(earmark.library)) as library, library:
        for path, names in tags.items():
            query = "UPDATE tracks SET artist = ?, album = ?, genre = ? WHERE path = ?"
            assert library.execute(query, (*names, os.fsencode(path))).rowcount == 1


def yours(earmark, folder):
    return {path: track["yours"] for path, track in earmark.scan(folder).items()}


def questions(earmark, *options):
    return [track["path"] for track in earmark.lines("review", *options)]


def test_a_few_answers_sort_the_rest(earmark, crates, music):
    first = questions(earmark, "--count", 3)
    assert {label_of(path) for path in first} == set(STYLES.values())
    asked = []
    for _ in range(2):
        for path in questions(earmark, "--count", 3):
            assert path not in asked
            asked.append(path)
            earmark("correct", path, "--genre", label_of(path))
    found = yours(earmark, crates)
    for path in music:
        assert max(found[path]["scores"], key=found[path]["scores"].get) == label_of(path)
        assert found[path]["labels"] in ([], [label_of(path)])
        assert found[path].get("said", False) == (path in asked)
    assert sum(bool(found[path]["labels"]) for path in music) >= 0.8 * len(music)
    line = earmark.lines("review", "--count", 1)[0]
    assert line == earmark.lines("scan", line["path"])[0]
    assert "6 of 30 tracks answered" in earmark("review").stderr
    earmark.library.unlink()
    assert yours(earmark, crates) == found


def test_one_answer_does_not_spread_to_other_music(earmark, crates, music):
    piano = [path for path in music if label_of(path) == "Parlour"]
    set_tags(earmark, {path: ("Unknown Artist", "Unknown Album", "") for path in music})
    earmark("correct", piano[0], "--genre", "Parlour")
    sure = {path for path, answer in yours(earmark, crates).items() if answer["labels"]}
    assert {piano[0]} < sure <= set(piano)
    earmark("correct", piano[0], "--clear")
    assert "yours" not in earmark.scan(piano[1])[piano[1]]


def test_an_answer_reaches_its_album_and_artist_and_a_question_stands_for_an_album(earmark, crates, music):
    said, on_album, by_artist, stranger = music[0], music[-1], music[-2], music[-3]
    tags = {said: ("A", "One", ""), on_album: ("a", "ONE", ""), by_artist: ("A feat. B", "Two", "")}
    set_tags(earmark, {**tags, stranger: ("C", "One", "")})
    assert len({said, on_album} & set(questions(earmark, "--count", 100))) == 1
    assert len(questions(earmark, "--count", 100)) == len(music) - 1
    earmark("correct", said, "--genre", "Mine")
    found = yours(earmark, crates)
    assert found[on_album]["labels"] == ["Mine"] and found[stranger]["labels"] == []
    assert found[on_album]["scores"]["Mine"] > found[by_artist]["scores"]["Mine"] > 0.3
    assert found[stranger]["scores"]["Mine"] < 0.1


def test_a_list_alone_gives_the_built_in_answer_in_its_terms(earmark, crates, music):
    (earmark.folder / "list.csv").write_text("from,to\nJazz,Smoke\nClassical,Art\nBlues,Blues\n")
    earmark("genres", "--use", "list.csv")
    names = {"Smoke": "Jazz", "Art": "Classical", "Blues": "Blues"}
    for track in earmark.scan(crates).values():
        heard = np.array([track["genre"]["scores"][name] for name in names.values()])
        scores = np.array([track["yours"]["scores"][name] for name in names])
        assert heard.sum() - 1e-4 <= scores.sum() <= 1.0001
        assert scores == pytest.approx(heard * scores.sum() / max(heard.sum(), 1e-9), abs=1e-3)


def test_the_accuracy_is_not_flattered_by_labels_that_mean_nothing(earmark, music):
    def accuracy(label):
        rows = "".join(f"{path},{label(i, path)}\n" for i, path in enumerate(music))
        (earmark.folder / "said.csv").write_text(f"path,genre\n{rows}")
        earmark("correct", "--import", "said.csv")
        return int(earmark("review").stderr.split("about ")[1].split("%")[0])

    set_tags(earmark, {path: (f"Artist {i // 2}", "", "") for i, path in enumerate(music)})
    assert accuracy(lambda i, path: label_of(path)) > 90
    assert accuracy(lambda i, path: f"Shelf {i // 2 % 3}") < 50


def test_it_finds_a_swapped_tag_among_made_up_genres_until_that_is_corrected(earmark, music):
    set_tags(earmark, {path: (f"Artist {i}", "", label_of(path)) for i, path in enumerate(music)})
    assert earmark.lines("review", "--doubts") == []
    set_tags(earmark, {music[-1]: ("Last", "Wrong", "Club")})
    [doubt] = earmark.lines("review", "--doubts")
    assert (doubt["paths"], doubt["tag"], doubt["guess"]) == ([music[-1]], "Club", "Parlour")
    assert music[-1] in earmark("review", "--count", 1).stdout.split("probably wrong")[1]
    (earmark.folder / "doubts.csv").write_text(earmark("review", "--doubts", "--format", "csv").stdout)
    earmark("correct", "--import", "doubts.csv")
    assert earmark.scan(music[-1])[music[-1]]["yours"]["labels"] == ["Parlour"]
    assert earmark.lines("review", "--doubts") == []


def test_an_album_like_none_of_the_listed_genres_is_offered_a_built_in_one(earmark, music):
    set_tags(earmark, {music[0]: ("First", "Wrong", "Metal")})
    (earmark.folder / "list.csv").write_text("genre\nMetal\nJazz\n")
    earmark("genres", "--use", "list.csv")
    [doubt] = earmark.lines("review", "--doubts")
    scores = earmark.scan(music[0])[music[0]]["genre"]["scores"]
    assert (doubt["paths"], doubt["guess"]) == ([music[0]], max(scores, key=scores.get))


def test_it_asks_nothing_of_files_that_are_gone_or_excluded(earmark, crates):
    assert "no audio yet" in earmark("review", status=2).stderr
    copies = [Path(shutil.copy(crates / f"dance/{i}.wav", earmark.folder)) for i in range(3)]
    (earmark.folder / "broken.mp3").write_text("no music")
    earmark("scan", ".", status=1)
    copies[0].unlink()
    assert questions(earmark, "--exclude", "1.wav") == [str(copies[2].resolve())]
    assert "Left out: 1 track whose file has gone" in earmark("report", "-o", "all.html").stderr
    assert "not there" in earmark("review", "--exclude", "*.wav").stderr


def test_many_tags_are_fitted_once_and_a_damaged_cache_does_no_harm(earmark, crates, music):
    """Each style gets 400 more tracks, whose features are blends of its own."""
    random = np.random.default_rng(0)
    with (
        closing(sqlite3.connect(earmark.library)) as library,
        library,
        open(earmark.folder / "tags.csv", "w") as file,
    ):
        query = "SELECT path, data FROM tracks JOIN analyses USING (recording) WHERE features = 'musicnn/1'"
        heard = [
            (label_of(os.fsdecode(path)), np.frombuffer(data, "f4")) for path, data in library.execute(query)
        ]
        csv.writer(file).writerow(["path", "tag", "recording"])
        for i in range(1000, 2200):
            label = list(STYLES.values())[i % 3]
            sound = random.dirichlet([0.2] * 10) @ [values for own, values in heard if own == label]
            library.execute("INSERT INTO recordings VALUES (?, ?)", (i, i))
            library.execute(
                "INSERT INTO tracks (recording, path, size, modified, changed, inode, device, audio, midi,"
                " artist, title, album, genre) VALUES (?, ?, 0, 0, 0, 0, 0, ?, 0, '', '', '', '')",
                (i, b"/elsewhere/%d" % i, i),
            )
            library.execute(
                "INSERT INTO analyses VALUES (?, 'musicnn/1', 0, '', 9, ?)", (i, sound.astype("f4").tobytes())
            )
            csv.writer(file).writerow([f"/elsewhere/{i}", label, f"r{i:016x}"])
    earmark("correct", "--import", "tags.csv")
    first = yours(earmark, crates)
    assert [first[path]["labels"] for path in music] == [[label_of(path)] for path in music]

    cache = earmark.folder / "library.db.yours-cache"
    made = cache.stat().st_mtime_ns
    earmark("correct", music[0], "--genre", "New")
    assert yours(earmark, crates)[music[1]]["scores"]["New"] > 0.02
    earmark("correct", music[0], "--clear")
    assert yours(earmark, crates) == first and cache.stat().st_mtime_ns == made
    cache.write_bytes(cache.read_bytes()[:-9])
    assert yours(earmark, crates) == first


@contextmanager
def dialogue(earmark):
    """Gives the process, its terminal, and a function that types keys and reads up to the next prompt."""
    screen, terminal = pty.openpty()

    def type_keys(keys, until="> "):
        os.write(screen, keys.encode())
        shown = b""
        while not shown.endswith(until.encode()):
            shown += os.read(screen, 1)
        return shown.decode()

    with earmark.start("review", stdin=terminal, stdout=terminal) as process:
        try:
            yield process, terminal, type_keys
        finally:
            process.kill()
    os.close(screen)
    os.close(terminal)


def said(earmark):
    rows = csv.DictReader(earmark("correct", "--export", "-").stdout.lstrip("\ufeff").splitlines())
    return {row["path"]: row["genre"] for row in rows}


def test_on_a_terminal_one_key_answers(earmark, music):
    set_tags(earmark, {path: (label_of(path), f"\x1b[31m{label_of(path)}", "") for path in music})

    player = earmark.folder / "xdg-open"
    player.write_text('#!/bin/sh\nprintf %s "$1" > played\n')
    player.chmod(0o755)
    os.mkfifo(earmark.folder / "played")
    earmark.env["PATH"] = f"{earmark.folder}:{os.environ['PATH']}"

    def album_in(shown):
        assert "\x1b" not in shown
        asked = next(path for path in music if path in shown)
        return [path for path in music if label_of(path) == label_of(asked)]

    with dialogue(earmark) as (process, terminal, type_keys):
        first = album_in(type_keys(""))
        assert "take back" in type_keys("\x1b[1;5A") and said(earmark) == {}
        assert "playing" in type_keys("p") and (earmark.folder / "played").read_text() in first
        type_keys("t", until="genre: ")
        second = album_in(type_keys("Doom\n"))
        assert said(earmark) == dict.fromkeys(first, "Doom") and second != first
        assert album_in(type_keys("u")) == first and said(earmark) == {}
        shown = type_keys("s")
        assert album_in(shown) != first
        type_keys("a", until="this track> ")
        type_keys("1")
        [(path, genre)] = said(earmark).items()
        assert path in shown and f"1 {genre} " in shown
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
        assert termios.tcgetattr(terminal)[3] & termios.ECHO


def test_a_narrow_terminal_shows_your_genre_in_place_of_the_built_in_one(earmark, music):
    earmark("correct", music[0], "--genre", "Mine")
    earmark.env["COLUMNS"] = "80"
    header, *_, row = earmark.on_terminal("scan", music[0], streams=["stdout"]).splitlines()
    assert row.split()[0] == Path(music[0]).name and row.index("Mine") == header.index("genre")


def test_one_key_keeps_the_tag_whatever_it_says(earmark, music):
    set_tags(earmark, {path: ("", "", "Not Jazz; Dub") for path in music})
    with dialogue(earmark) as (_, _, type_keys):
        asked = type_keys("")
        type_keys("K")
    [path] = said(earmark)
    assert path in asked
    assert sorted(earmark.scan(path)[path]["yours"]["labels"]) == ["Dub", "Not Jazz"]


@pytest.mark.slow
def test_fifty_chosen_answers_sort_gtzan(earmark, shared):
    """A fifth of it, under names that the built-in model does not know."""
    clips = [path.resolve() for path in sorted((shared / "data/gtzan").glob("*/*.000?[05].mp3"))]
    truth = {str(path): path.parent.name[::-1] for path in clips}
    earmark("scan", *clips)
    for _ in range(10):
        rows = "".join(f"{path},{truth.pop(path)}\n" for path in questions(earmark, "--count", 5))
        (earmark.folder / "said.csv").write_text(f"path,genre\n{rows}")
        earmark("correct", "--import", "said.csv")
    scores = {path: track["yours"]["scores"] for path, track in earmark.scan(*truth).items()}
    assert np.mean([max(scores[path], key=scores[path].get) == truth[path] for path in truth]) > 0.75
