"""What tag makes of corrections and the list: --clean, --refresh, --min-score, and typing into a plan."""

import mutagen
import pytest
from tagging import fields, probed, set_tags, write_model
from tagging import shelf as shelf
from test_word import answers, exported, fill
from test_word import pieces as pieces


def genres(*files):
    return ["; ".join(fields(file).get("GENRE", [])) for file in files]


def use_list(shelf, rows):
    (shelf.folder / "list.csv").write_text("from,to\n" + rows)
    shelf("genres", "--use", "list.csv")


def test_a_correction_replaces_the_tag_that_it_corrected_and_no_later_one(shelf, pieces):
    files = a, b, c, d, e = fill(shelf, pieces, "", "Pop", "Pop", "Pop", "Pop; Ska")
    shelf("correct", a, b, c, "--genre", "Doom", "--mood", "Positive")
    shelf("correct", d, "--genre", "none", "--mood", "none")
    shelf("correct", e, "--genre", "not Pop")
    set_tags(c, GENRE="Sludge")
    before = shelf.contents()
    assert "c.flac: your correction of its GENRE is not written" in shelf.tag("--write").stderr
    assert genres(*files) == ["Doom", "Doom", "Sludge", "", "Ska"]
    assert fields(a)["MOOD"] == ["Positive"] and "MOOD" not in fields(d) and "EARMARK_GENRE" not in fields(a)
    assert "Changed 0" in shelf.tag("--write").stderr
    shelf("undo")
    assert shelf.contents() == before


def test_a_correction_outranks_an_album_and_an_own_model(shelf, pieces):
    files = [set_tags(file, ALBUM="One", ARTIST="Sleep") for file in fill(shelf, pieces, "", "", "", "", "")]
    shelf("correct", *files[:3], "--genre", "Doom")
    shelf("correct", files[3], "--genre", "Drone")
    shelf("correct", files[4], "--genre", "not Doom")
    crates = write_model(shelf.folder / "crates.model", ["Peak", "Calm"], [5, 0])
    shelf.tag("--by-album", "--min-score", 0.3, "--write")
    assert genres(*files) == ["Doom", "Doom", "Doom", "Drone", ""]
    shelf("tag", shelf.music, "--replace", "--model", crates, "--field", "genre", "--write")
    assert genres(*files) == ["Doom", "Doom", "Doom", "Drone", "Peak"]


def test_a_corrected_tempo_and_key_replace_those_of_another_program(shelf, pieces):
    (a,) = fill(shelf, pieces, "")
    set_tags(a, BPM="175", KEY="C")
    shelf("correct", a, "--bpm", "87.5", "--key", "F# minor")
    track = answers(shelf, a)
    assert (track["tempo"]["bpm"], track["tempo"]["sure"], track["tempo"]["said"]) == (87.5, True, True)
    assert (track["key"]["labels"], track["key"]["camelot"], track["key"]["said"]) == (["F#m"], "11A", True)
    shelf.tag("--also", "bpm,key", "--key-style", "camelot", "--bpm-range", "100-200", "--write")
    assert [mutagen.File(a)[name] for name in ("BPM", "KEY", "INITIALKEY")] == [["87.5"], ["11A"], ["11A"]]

    shelf("correct", a, "--bpm", "none", "--key", "none")
    track = answers(shelf, a)
    assert (track["tempo"]["bpm"], track["key"]["labels"]) == (None, [])
    shelf.tag("--also", "bpm,key", "--write")
    assert not {"bpm", "key", "initialkey"} & set(mutagen.File(a))


def test_refresh_changes_only_what_earmark_wrote(shelf, pieces):
    files = a, b, c, d, e = fill(shelf, pieces, "", "Jazz", "Pop", "", "Pop")
    shelf("tag", c, *shelf.models, "--append", "--write")
    shelf.tag("--write")
    set_tags(d, GENRE="Bebop")
    write_model(shelf.genre, ["Jazz", "Rock"], [0, 5])
    write_model(shelf.mood, ["Happy", "Relaxing", "Sad"], [0, 0, 0], exclusive=False)
    assert "Would change 0" in shelf.tag().stderr
    shelf.tag("--refresh", "--write")
    assert genres(*files) == ["Rock", "Jazz", "Pop; Rock", "Bebop", "Pop"]
    assert fields(a)["EARMARK_GENRE"] == ["Rock"] and not {"MOOD", "EARMARK_MOOD"} & set(fields(a))
    assert "Would change 0" in shelf.tag("--refresh").stderr

    # What was written for a correction is Earmark's to change too, and is no tag to start from.
    for genre in ("Doom", "Sludge"):
        shelf("correct", a, e, "--genre", genre)
        shelf.tag("--refresh", "--write")
        assert genres(a, e) == [genre, "Pop"]
    shelf("correct", a, e, "--clear")
    shelf.tag("--refresh", "--write")
    assert genres(a, b) == ["Rock", "Jazz"]
    shelf("correct", "--from-tags")
    tags = {name: said["tag"] for name, said in exported(shelf).items()}
    assert tags == {"b.flac": "Jazz", "c.flac": "Pop", "d.flac": "Bebop", "e.flac": "Pop"}


def test_clean_rewrites_tags_by_the_list_and_they_stay_whose_they_were(shelf, pieces):
    files = a, *_ = fill(shelf, pieces, "", "jazz", "Alt. Rock; alt rock; junk", "Rock/Pop", "Polka", "junk")
    silent = shelf.add("silent.mp3", "-metadata", "genre=junk", sound="anullsrc=d=4")
    assert "you have none yet" in shelf.tag("--clean", status=2).stderr
    shelf("tag", a, *shelf.models, "--only", "genre", "--write")
    use_list(shelf, "Jazz,Swing\nAlt. Rock,Alternative\nRock/Pop,Rock; Pop\njunk,\n")
    before = shelf.contents()
    shelf.tag("--clean", "--only", "genre", "--plan", shelf.plan)
    assert shelf.contents() == before
    shelf.apply()
    assert genres(*files, silent) == ["Swing", "Swing", "Alternative", "Rock; Pop", "Polka", "Swing", ""]
    assert ["EARMARK_GENRE" in fields(file) for file in files] == [True, False, False, False, False, True]
    assert exported(shelf) == {}
    assert "Would change 0" in shelf.tag("--clean", "--only", "genre").stderr
    shelf("undo")
    assert shelf.contents() == before


@pytest.mark.parametrize("suffix", ["mp3", "m4a", "opus", "wma", "wav"])
def test_a_genre_that_is_dropped_goes_from_every_tag_of_the_file(shelf, suffix):
    also_id3v1 = ["-write_id3v1", 1] if suffix == "mp3" else []
    file = shelf.add(f"a.{suffix}", "-metadata", "genre=Other", "-metadata", "title=One", *also_id3v1)
    before = shelf.contents()
    use_list(shelf, "Other,\nJazz,Jazz\nRock,Rock\n")
    shelf("tag", file, "--clean", "--only", "genre", "--write")
    assert "GENRE" not in fields(file) and "GENRE" not in probed(file)
    shelf("undo")
    assert shelf.contents() == before


@pytest.mark.parametrize(
    ("options", "genre", "moods"),
    [([], [], ["Happy"]), (["0.55"], ["Jazz"], ["Happy", "Relaxing"]), (["0.9"], [], [])],
)
def test_min_score_says_how_sure_a_label_must_be(shelf, pieces, options, genre, moods):
    (a,) = fill(shelf, pieces, "")
    write_model(shelf.genre, ["Jazz", "Rock"], [0.5, 0])  # 0.62
    write_model(
        shelf.mood, ["Happy", "Relaxing", "Sad"], [2, 0.5, -2], exclusive=False
    )  # 0.88, 0.62 and 0.12
    shelf.tag(*[f"--min-score={score}" for score in options], "--write")
    assert (fields(a).get("GENRE", []), fields(a).get("MOOD", [])) == (genre, moods)


def test_a_row_typed_into_a_plan_is_a_correction_once_it_is_written(shelf, pieces):
    files = fill(shelf, pieces, "", "", "", "", "")
    shelf.tag("--plan", shelf.plan, "--only", "genre")
    typed = {"a.flac": "Doom", "b.flac": "none", "c.flac": "Not this", "d.flac": ""}
    shelf.edit_plan(lambda row: {"new": typed.get(row["path"].split("/")[-1], row["new"])})
    shelf("tag", "--plan", shelf.plan)
    assert exported(shelf) == {}
    shelf.apply()
    assert genres(*files) == ["Doom", "", "", "", "Jazz"]
    said = {"a.flac": {"genre": "Doom"}, "b.flac": {"genre": "none"}, "c.flac": {"genre": "not Jazz"}}
    assert exported(shelf) == said

    shelf.write_plan([(files[3], "mood", "", "Gloomy"), (files[3], "grouping", "", "Peak")])
    shelf.apply()
    assert exported(shelf) == said | {"d.flac": {"mood": "Gloomy"}}

    # To type the old value back says that it is right.
    write_model(shelf.genre, ["Jazz", "Rock"], [0, 5])
    shelf("tag", files[4], *shelf.models, "--replace", "--only", "genre", "--plan", shelf.plan)
    shelf.edit_plan(lambda row: {"new": row["old"]})
    shelf.apply()
    assert (genres(files[4]), exported(shelf)["e.flac"]) == (["Jazz"], {"genre": "Jazz"})


def test_a_very_fast_tempo_is_written_as_it_was_said(shelf, pieces):
    (file,) = fill(shelf, pieces, "")
    shelf("correct", file, "--bpm", 600)
    assert "BPM: (none) -> 600\n" in shelf.tag("--also", "bpm").stdout
