"""correct and genres: what a person says outranks the models in every verb, and lasts."""

import csv
import json
import shutil
import sqlite3
import subprocess
import unicodedata
from contextlib import closing

import pytest
from conftest import ffmpeg, tune, write_wav
from killing import killer as killer
from killing import kills
from tagging import set_tags
from tagging import shelf as shelf


@pytest.fixture(scope="session")
def pieces(tmp_path_factory):
    """Six different recordings."""
    folder = tmp_path_factory.mktemp("pieces")
    wavs = [write_wav(folder / f"{i}.wav", tune("dance", i, 4)) for i in range(6)]
    outputs = [word for i in range(6) for word in ("-map", i, f"{i}.flac")]
    ffmpeg(*[word for wav in wavs for word in ("-i", wav)], *outputs, cwd=folder)
    return sorted(folder.glob("*.flac"))


def fill(shelf, pieces, *genres):
    """Puts a.flac, b.flac and so on in the music folder, with these genre tags."""
    files = [shelf.copy(pieces[i], f"{'abcdef'[i]}.flac") for i in range(len(genres))]
    return [set_tags(file, GENRE=genre) if genre else file for file, genre in zip(files, genres, strict=True)]


def answers(shelf, path):
    """By the shelf's models, which say Jazz, Happy and Relaxing."""
    return shelf.lines("scan", path, *shelf.models)[0]


def exported(shelf):
    rows = csv.DictReader(shelf("correct", "--export", "-").stdout.lstrip("\ufeff").splitlines())
    return {
        row.pop("path").split("/")[-1]: {
            part: text for part, text in row.items() if text and part != "recording"
        }
        for row in rows
    }


def test_a_correction_outranks_the_models_in_every_verb(shelf, pieces):
    a, b = fill(shelf, pieces, "", "")
    before = shelf.contents()
    assert "yours" not in answers(shelf, a)
    shelf("scan", b)
    assert not shelf.library.with_suffix(".db.word").exists()

    shelf("correct", a, "--genre", "Doom <b>", "--mood", "Gloomy", "--mood", "sad")
    track = answers(shelf, a)
    assert track["yours"] == {"labels": ["Doom <b>"], "scores": {"Doom <b>": 1}, "said": True}
    assert track["genre"]["labels"] == ["Jazz"]
    assert (track["mood"]["labels"], track["mood"]["said"]) == (["Gloomy", "Sad"], True)
    assert track["mood"]["scores"] == {"Happy": 0, "Relaxing": 0, "Sad": 1, "Gloomy": 1}
    assert "said" not in answers(shelf, b)["yours"]

    assert shelf.lines("similar", b)[0]["yours"]["labels"] == ["Doom <b>"]
    assert "Doom <b>" in shelf("similar", b).stdout
    assert "Doom <b>" in shelf("explain", a).stdout
    for option in (["--genre", "doom <B>"], ["--mood", "Gloomy"]):
        shelf("playlist", *option, "-o", "list.m3u8")
        assert "a.flac" in (shelf.folder / "list.m3u8").read_text()
    shelf("correct", b, "--genre", "Polka")
    others = shelf("playlist", "--not-genre", "Doom <b>", "-o", "-").stdout
    assert [line for line in others.splitlines() if line[0] != "#"] == [str(b)]
    shelf("report", "-o", "page.html")
    assert "Doom" in (shelf.folder / "page.html").read_text()
    assert shelf.contents() == before


def test_an_own_model_named_yours_keeps_its_place_and_is_corrected(shelf, pieces):
    a, b = fill(shelf, pieces, "", "")
    shelf("correct", a, "--genre", "Doom")
    tracks = shelf.lines("scan", a, b, "--model", shelf.genre.rename(shelf.folder / "yours.model"))
    assert [track["yours"]["labels"] for track in tracks] == [["Doom"], ["Jazz"]]


def test_not_this_and_none(shelf, pieces):
    a, b = fill(shelf, pieces, "", "")
    shelf("correct", a, "--genre", "Not Jazz", "--mood", "not happy")
    track = answers(shelf, a)
    assert (track["yours"]["labels"], track["yours"]["said"]) == ([], True)
    assert track["mood"]["labels"] == ["Relaxing"]
    shelf("playlist", *shelf.models, "--genre", "Jazz", "-o", "jazz.m3u8", status=2)

    shelf("correct", b, "--genre", '"Not Waving"', "--mood", "none")
    track = answers(shelf, b)
    assert (track["yours"]["labels"], track["mood"]["labels"]) == (["Not Waving"], [])
    shelf("correct", b, "--genre", "not this")
    shelf("correct", b, "--genre", "not Pop")
    assert exported(shelf)["b.flac"] == {"genre": 'not "Not Waving"; not Pop', "mood": "none"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--bpm", "fast"], "not a tempo"),
        (["--bpm", "0"], "not a tempo"),
        (["--key", "X#"], "not a key"),
        (["--genre", "Rock; not rock"], "contradicts itself"),
        (["--genre", "two\nlines"], "not one line"),
        (["--genre", "x" * 1001], "limit of 1000 bytes"),
        (["--genre", ";".join(f"g{i}" for i in range(1001))], "the limit is 1000"),
        (["--genre", " "], "gives no genre"),
        (["--clear", "--only", "colour"], "is not genre, mood"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_understood_records_nothing(shelf, pieces, options, cause):
    (a,) = fill(shelf, pieces, "")
    assert cause in shelf("correct", a, *options, status=2).stderr
    assert exported(shelf) == {}


def test_a_bad_file_does_not_stop_the_others(shelf, pieces):
    fill(shelf, pieces, "")
    (shelf.music / "bad.mp3").write_text("no sound" * 100)
    said = shelf("correct", shelf.music, "missing.mp3", "--bpm", "127,5", "--key", "8a", status=1).stderr
    assert "bad.mp3" in said and "missing.mp3" in said
    assert exported(shelf) == {"a.flac": {"bpm": "127.5", "key": "Am"}}


def test_it_follows_the_recording_and_outlives_the_library(shelf, pieces):
    a, b = fill(shelf, pieces, "", "")
    shelf("correct", a, "--genre", "Doom", "--mood", "Calm")
    moved = set_tags(a.rename(shelf.music / "moved.flac"), TITLE="x" * 20000)
    b.rename(a)
    shelf.library.unlink()
    assert answers(shelf, moved)["yours"]["said"] and "said" not in answers(shelf, a)["yours"]

    shelf("correct", moved, "--clear", "--only", "genre")
    assert exported(shelf) == {"moved.flac": {"mood": "Calm"}}
    moved.unlink()
    shelf("correct", moved, "--clear")
    assert exported(shelf) == {} and "yours" not in answers(shelf, a)


def test_the_first_scan_into_a_new_library_answers_as_the_old_one_did(earmark, crates):
    files = [crates / f"{style}/{i}.wav" for style in ("fuzz", "piano") for i in range(3)]
    earmark("correct", *files[:2], "--genre", "Loud")
    earmark("correct", *files[3:5], "--genre", "Soft")
    earmark("scan", *files)
    before = earmark.lines("scan", *files)
    earmark.library.unlink()
    done = earmark("scan", *files, "--format", "jsonl")
    assert "6 analysed" in done.stderr
    for old, line in zip(before, done.stdout.splitlines(), strict=True):
        assert json.loads(line)["yours"]["scores"] == pytest.approx(old["yours"]["scores"], abs=0.01)


def test_cue_tracks_and_albums(shelf, pieces):
    write_wav(shelf.music / "image.wav", tune("piano", 0, 9))
    entries = "".join(f"TRACK 0{i + 1} AUDIO\nINDEX 01 00:0{4 * i}:00\n" for i in range(2))
    (shelf.music / "image.cue").write_text(f'FILE "image.wav" WAVE\n{entries}')
    shelf("correct", "music/image.wav#2", "--genre", "Doom")
    moved = shelf.music.rename(shelf.folder / "moved")
    shelf.library.unlink()
    assert ["said" in track["yours"] for track in shelf.lines("scan", moved)] == [False, True]

    for piece, name, album in zip(pieces, ("CD1/a", "CD2/b", "CD2/c"), ("One", "One", "Two"), strict=False):
        set_tags(shelf.copy(piece, f"{name}.flac"), ALBUM=album, ARTIST="Sleep")
    shelf("scan", shelf.music)
    shelf("correct", "music/CD1/a.flac", "--album", "--genre", "Sludge")
    sludge = {"genre": "Sludge"}
    assert exported(shelf) == {"image.wav#2": {"genre": "Doom"}, "a.flac": sludge, "b.flac": sludge}


@pytest.mark.slow
@pytest.mark.slow
@pytest.mark.parametrize("is_first", [True, False])
def test_a_kill_at_any_write_leaves_a_correction_whole_or_not_made(shelf, pieces, killer, is_first):
    files = fill(shelf, pieces, "", "", "")
    shelf("scan", shelf.music)
    if not is_first:
        shelf("correct", files[0], "--genre", "Polka", "--bpm", 100)
    before = exported(shelf)
    after = {file.name: before.get(file.name, {}) | {"genre": "Doom", "key": "Am"} for file in files}
    outcomes = []
    for _ in kills(shelf, killer, "correct", shelf.music, "--genre", "Doom", "--key", "8A"):
        outcomes.append(exported(shelf))
        assert outcomes[-1] in (before, after)
    assert before in outcomes and after in outcomes and exported(shelf) == after


def test_a_copy_of_the_one_file_is_a_whole_backup_while_another_program_has_it_open(shelf, pieces):
    a, b = fill(shelf, pieces, "", "")
    shelf("correct", a, "--genre", "Doom")
    word = shelf.folder / "library.db.word"
    with closing(sqlite3.connect(word)) as other:
        other.execute("SELECT * FROM log").fetchall()
        shelf("correct", b, "--genre", "Polka")
        subprocess.run(["cp", word, shelf.folder / "backup.db.word"], check=True)
    assert "Polka" in shelf("correct", "--export", "-", "--library", "backup.db").stdout


@pytest.mark.parametrize(("encoding", "form"), [("cp1252", "NFC"), ("utf-8", "NFD")])
def test_a_csv_from_windows_or_a_mac_means_the_same(shelf, pieces, encoding, form):
    set_tags(shelf.copy(pieces[0], "Été.flac"), GENRE="Variété")
    for name, text in {
        "list.csv": "from;to\r\nVariété;Chanson française\r\n",
        "said.csv": "path;mood;bpm\r\nmusic\\Été.flac;Léger;1,275E+02\r\n",
        "plan.csv": "path;field;old;new\r\nmusic\\Été.flac;STYLE;;Yéyé\r\n",
    }.items():
        (shelf.folder / name).write_text(unicodedata.normalize(form, text), encoding)
    shelf("genres", "--use", "list.csv")
    shelf("correct", "--import", "said.csv")
    shown = shelf.tag("--clean", "--also", "bpm").stdout + shelf("tag", "--plan", "plan.csv").stdout
    for change in ("Variété -> Chanson française", "(none) -> Léger", "(none) -> 127.5", "(none) -> Yéyé"):
        assert change in shown


def test_a_file_of_a_newer_format_or_a_damaged_one_is_named_and_kept(shelf, pieces):
    (a,) = fill(shelf, pieces, "")
    shelf("correct", a, "--genre", "Doom")
    file = shelf.library.with_suffix(".db.word")
    assert file.stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 99")
    assert "needs a newer Earmark" in shelf("scan", a, status=2).stderr
    file.write_bytes(b"damage" * 1000)
    assert "library.db.word" in shelf("tag", a, "--write", status=2).stderr
    assert file.read_bytes() == b"damage" * 1000


def test_to_and_from_a_csv(shelf, pieces):
    a, _, _ = fill(shelf, pieces, "Stoner", "", "")
    (shelf.folder / "typed.csv").write_text(
        'My notes\n\nPath;BPM;Genre\nmusic;;Doom\nmusic/b.flac;87,5;"=Forró; Dub"\n'
        "music/c.flac;slow;Pop\ngone.mp3;;Pop\n"
    )
    said = shelf("correct", "--import", "typed.csv", status=1).stderr
    assert 'row 6: "slow" is not a tempo' in said and "gone.mp3" in said
    shelf("correct", "--from-tags")
    expected = {
        "a.flac": {"genre": "Doom", "tag": "Stoner"},
        "b.flac": {"genre": "'=Forró; Dub", "bpm": "87.5"},
        "c.flac": {"genre": "Doom"},
    }
    assert exported(shelf) == expected

    shelf("correct", "--export", "all.csv")
    assert "another kind of file" in shelf("correct", "--export", "typed.csv", status=2).stderr
    moved = shutil.move(shelf.music, shelf.folder / "moved")
    shelf.env["EARMARK_LIBRARY"] = str(shelf.folder / "other.db")
    shelf("correct", "--import", "all.csv")
    assert exported(shelf) == expected
    assert answers(shelf, moved / "b.flac")["yours"]["labels"] == ["=Forró", "Dub"]


def test_genres_proposes_merges_and_placeholders(shelf, pieces):
    common = ["Alternative Rock", "Electronic", "Hip-Hop", "Pop", "Rock", "Punk Rock", "Drum & Bass", "Trip"]
    merged = {
        "Alt. Rock": "Alternative Rock",
        "alternative rock": "Alternative Rock",
        "Rock, Alternative": "Alternative Rock",
        "hip hop": "Hip-Hop",
        "Rap/Hip Hop": "Hip-Hop",
        "Electornic": "Electronic",
        "DnB": "Drum & Bass",
        "Pop Music": "Pop",
        "Rock/Pop": "Rock; Pop",
        "Punk/Rock": "Punk Rock",
        "Unknown": "",
        "www.example.org": "",
    }
    apart = ["Funk Rock", "Trap", "Singer/Songwriter", "1980s", "1990s", "演歌"]
    fill(shelf, pieces, common, common, common, [*merged, *apart], "(17)")
    shelf("genres", shelf.music, "-o", "genres.csv")
    with (shelf.folder / "genres.csv").open(encoding="utf-8-sig") as file:
        rows = {row["from"]: row for row in csv.DictReader(file)}
    assert {tag: row["to"] for tag, row in rows.items()} == merged | {tag: tag for tag in common + apart}
    assert (rows["Rock"]["tracks"], rows["DnB"]["tracks"]) == ("4", "1")
    assert "Alt. Rock" in shelf("genres", shelf.music).stdout


def test_a_list_limits_and_renames_the_answers_the_tags_and_the_corrections(shelf, pieces):
    a, b, c, d = fill(shelf, pieces, "", "alt rock", "Polka", "")
    shelf("correct", shelf.music, "--from-tags")
    shelf("correct", d, "--genre", "Alt Rock")
    assert "said" not in answers(shelf, b)["yours"]
    list_file = shelf.folder / "genres.csv"
    list_file.write_text("from,to\nJazz,Swing\nalt rock,Alternative\nAlternative,Guitars\n")
    shelf("genres", "--use", list_file)
    assert list(answers(shelf, c)["yours"]["scores"]) == ["Swing", "Guitars"]
    assert answers(shelf, d)["yours"]["labels"] == ["Guitars"]
    shelf("correct", d, "--genre", "not this")
    assert exported(shelf)["d.flac"] == {"genre": "not Guitars"}

    shelf("correct", shelf.music, "--clear")
    assert answers(shelf, a)["yours"]["labels"] == ["Swing"]
    assert answers(shelf, a)["genre"]["labels"] == ["Jazz"]
    for text, cause in [("A,B\nB,A", "circle"), ("A,B\nA,C", "two meanings"), ("A,", "names no genre")]:
        list_file.write_text(f"from,to\n{text}\n")
        assert cause in shelf("genres", "--use", list_file, status=2).stderr
    shelf("genres", "--clear")
    assert "yours" not in answers(shelf, a)
