"""Which labels go where: modes, models, mappings, albums and plans."""

import json
import math
import os
import shutil
import struct

import mutagen.flac
import mutagen.id3
import pytest
from conftest import SHARED, ffmpeg
from tagging import NOISE, fields, set_tags, swap, write_model
from tagging import shelf as shelf

GTZAN = SHARED / "data/gtzan"


def test_a_preview_shows_the_changes_and_touches_nothing(shelf):
    path = shelf.add("a.flac")
    before = shelf.contents(), path.stat().st_ctime_ns
    assert shelf.tag().stdout == f"{path}\n  GENRE: (none) -> Jazz\n  MOOD: (none) -> Happy; Relaxing\n"
    assert (shelf.contents(), path.stat().st_ctime_ns) == before
    assert "nothing to undo" in shelf("undo").stderr


@pytest.mark.parametrize(
    ("options", "genres"),
    [
        ([], ["Baroque", "Folk, World, & Country"]),
        (["--append"], ["Baroque", "Folk, World, & Country", "Jazz"]),
        (["--replace"], ["Jazz"]),
    ],
)
def test_present_values_give_way_only_when_asked(shelf, options, genres):
    path = set_tags(shelf.add("a.flac"), genre=["Baroque", "Folk, World, & Country"])
    before = shelf.contents()
    shelf.tag("--write", *options)
    assert (fields(path)["GENRE"], fields(path)["MOOD"]) == (genres, ["Happy", "Relaxing"])
    assert fields(path).get("EARMARK_GENRE") == (["Jazz"] if options else None)
    shelf("undo")
    assert shelf.contents() == before


def test_append_adds_no_second_spelling(shelf):
    set_tags(shelf.add("a.flac"), genre="JAZZ")
    assert shelf.tag("--append", "--only", "genre").stdout == ""


def test_a_number_that_names_no_genre_is_a_present_value(shelf):
    set_tags(shelf.add("a.flac"), genre="212")
    assert shelf.tag("--only", "genre").stdout == ""


def test_no_label_means_no_write(shelf):
    write_model(shelf.genre, ["Jazz", "Rock"], [0, 0])
    set_tags(shelf.add("a.flac"), genre="Baroque", mood=["Happy", "Relaxing"])
    shelf.add("silent.flac", "-t", "8", sound="anullsrc")
    before = shelf.contents()
    shelf.tag("--write", "--replace")
    assert shelf.contents() == before


def test_a_bad_file_does_not_stop_the_rest(shelf):
    (shelf.music / "a.mp3").write_text("not music")
    path = shelf.add("b.mp3")
    assert "a.mp3" in shelf.tag("--write", status=1).stderr
    assert fields(path)["GENRE"] == ["Jazz"]


def test_the_analysis_outlives_tagging_and_undo(shelf):
    shelf.add("a.mp3")
    shelf.tag("--write")
    assert "0 analysed" in shelf("scan", shelf.music, *shelf.models).stderr
    shelf("undo")
    assert "0 analysed" in shelf("scan", shelf.music, *shelf.models).stderr


def test_an_album_in_one_file_gets_no_label(shelf):
    sheet = 'FILE "a.wav" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 01 00:04:00\n'
    (shelf.music / "a.cue").write_text(sheet)
    image = shelf.add("a.flac")
    set_tags(shelf.copy(image, "in a tag.flac"), cuesheet=sheet)
    file = mutagen.flac.FLAC(shelf.copy(image, "in a block.flac"))
    tracks = b"".join(struct.pack(">QB26xB12x", 44100 * i, i + 1, 1) for i in range(2)) + struct.pack(
        ">QB27x", 176400, 255
    )
    file.metadata_blocks.append(mutagen.flac.CueSheet(bytes(395) + b"\3" + tracks))
    file.save()
    before = shelf.contents()
    assert shelf.tag("--write").stderr.count("cue sheet") == 3
    assert shelf.contents() == before


def test_an_own_model_writes_to_a_field_of_choice(shelf):
    path = shelf.add("a.flac")
    own = ["--model", write_model(shelf.folder / "energy.model", ["High", "Low"], [5, 0])]
    assert "  ENERGY: (none) -> High\n" in shelf.tag(*own).stdout
    assert (
        "  GENRE: (none) -> High\n"
        in shelf.tag(*own, "--field", "genre=style", "--field", "energy=genre").stdout
    )
    assert "not one for labels" in shelf.tag(*own, "--field", "energy=Title", status=2).stderr
    assert "no model is named" in shelf.tag(*own, "--field", "enrgy=style", status=2).stderr
    assert "two models" in shelf.tag(*own, "--field", "energy=mood", status=2).stderr
    shelf.tag(*own, "--field", "energy=Grouping", "--only", "grouping", "--write")
    assert mutagen.File(path)["grouping"] == ["High"]
    assert "GENRE" not in fields(path)


def test_a_mapping_renames_and_drops(shelf):
    path, mapping = shelf.add("a.flac"), shelf.folder / "map.csv"
    mapping.write_text("from,to\njaz,Swing\n")
    assert 'row 2: no model has the label "jaz"' in shelf.tag("--map", mapping, status=2).stderr
    mapping.write_text('From;To\r\njazz;"Джаз; Swing"\r\nHappy;\r\n')
    shelf.tag("--map", mapping, "--write")
    assert (fields(path)["GENRE"], fields(path)["MOOD"]) == (["Джаз", "Swing"], ["Relaxing"])


def test_an_album_gets_its_genre_but_a_compilation_does_not(shelf):
    tone, noise = shelf.add("tone.flac"), shelf.add("noise.flac", sound=NOISE)
    # Find where a faint slope puts the two sounds, then make a model that tells them apart.
    write_model(shelf.genre, ["Jazz", "Rock"], [0, 0], [0.01, 0])
    lines = shelf("scan", tone, noise, *shelf.models, "--format", "jsonl").stdout.splitlines()
    a, b = (100 * math.log(s["Jazz"] / s["Rock"]) for s in (json.loads(x)["genre"]["scores"] for x in lines))
    write_model(shelf.genre, ["Jazz", "Rock"], [-5 * (a + b) / (a - b), 0], [10 / (a - b), 0])

    for folder, extra in (("album", {}), ("hits", {"compilation": "1"})):
        for number, source in enumerate((tone, tone, noise)):
            set_tags(shelf.copy(source, f"{folder}/{number}.flac"), album=folder, artist="A", **extra)
    shelf.tag("--by-album", "--write")
    genres = {
        name: [fields(p)["GENRE"][0] for p in sorted(shelf.music.glob(f"{name}/*"))]
        for name in ("album", "hits")
    }
    assert genres == {"album": ["Jazz", "Jazz", "Jazz"], "hits": ["Jazz", "Jazz", "Rock"]}


@pytest.mark.parametrize("with_paths", [False, True])
def test_an_edited_plan_is_followed(shelf, with_paths):
    first = shelf.add("a.flac")
    paths = [first, *(shelf.copy(first, name) for name in ("b.flac", "c.flac", "d.flac"))]
    shelf.tag("--plan", shelf.plan, "--only", "genre")
    assert shelf.read_plan() == [[str(path), "GENRE", "", "Jazz"] for path in paths]

    shelf.write_plan(
        [
            ("music/a.flac", "Genre", "", "Bop; Swing"),
            (paths[1], "GENRE", "", ""),
            (paths[2], "GENRE", "", "Jazz"),
        ]
    )
    set_tags(paths[2], genre="Mine")
    assert shelf("tag", "--plan", shelf.plan).stdout == f"{first}\n  GENRE: (none) -> Bop; Swing\n"
    result = shelf.tag("--plan", shelf.plan, "--write") if with_paths else shelf.apply()
    assert "c.flac: left alone" in result.stderr
    assert [fields(path).get("GENRE") for path in paths] == [["Bop", "Swing"], None, ["Mine"], None]
    assert shelf.apply().stdout == ""


def test_paths_narrow_a_plan(shelf):
    paths = [shelf.add("a/cd/1.flac"), shelf.add("ab/1.flac"), shelf.add("ab/2.flac")]
    shelf.write_plan([(path, "GENRE", "", "Jazz") for path in paths])
    shelf.apply("music/a/", paths[2])
    assert [fields(path).get("GENRE") for path in paths] == [["Jazz"], None, ["Jazz"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_plan_may_be_in_any_encoding_that_its_mark_names(shelf, encoding):
    path = shelf.add("é.flac")
    shelf.plan.write_bytes(
        "\ufeffpath\tfield\told\tnew\r\nmusic/é.flac\tGENRE\t\t演歌 🎷\r\n".encode(encoding)
    )
    assert shelf("tag", "--plan", shelf.plan).stdout == f"{path}\n  GENRE: (none) -> 演歌 🎷\n"


@pytest.mark.parametrize(("encoding", "cut"), [("utf-16-le", None), ("utf-16", -1), ("utf-32", None)])
def test_a_plan_in_an_unclear_encoding_is_refused(shelf, encoding, cut):
    shelf.plan.write_bytes("path,field,old,new\na.flac,GENRE,,Jazz".encode(encoding)[:cut])
    assert "plan.csv: not UTF-8" in shelf.apply(status=2).stderr


def test_a_new_plan_does_not_destroy_an_edited_one(shelf):
    shelf.write_plan([(shelf.add("a.flac"), "GENRE", "", "Hours of work")])
    shelf.tag("--plan", shelf.plan)
    shelf.tag("--plan", shelf.plan)
    assert [path.name for path in shelf.folder.glob("plan.csv.*")] == ["plan.csv.1"]
    assert "Hours of work" in (shelf.folder / "plan.csv.1").read_text()


def test_a_plan_is_not_saved_over_a_song(shelf):
    path = shelf.add("a.flac")
    before = shelf.contents()
    assert "another kind of file" in shelf.tag("--plan", path, status=2).stderr
    assert shelf.contents() == before


def test_the_built_in_models_fill_the_fields_and_do_not_learn_from_them(shelf):
    clips = {genre: sorted(GTZAN.glob(f"{genre}/*.mp3"))[:8] for genre in ("classical", "metal")}
    if not all(clips.values()):
        pytest.skip(f"needs {GTZAN}")
    for genre, paths in clips.items():
        for number, clip in enumerate(paths):
            shelf.add(f"{genre}{number}.mp3", "-i", clip, "-map", "1:a", "-map_metadata", "-1", "-c", "copy")
    lines = shelf("scan", shelf.music, "--format", "jsonl").stdout.splitlines()
    sure = {track["path"]: track["genre"]["labels"] for track in map(json.loads, lines)}
    shelf("tag", shelf.music, "--write")
    assert any(sure.values()) and {path: fields(path).get("GENRE", []) for path in sure} == sure

    train = ["train", shelf.music, "--from-tags", "-o", shelf.folder / "own.model"]
    shelf(*train, status=2)
    for path in sure:
        tag = mutagen.id3.ID3(path)
        tag.delall("TXXX:EARMARK_GENRE")
        tag.save()
    shelf(*train)


def test_odd_names_and_values_pass_through_a_plan_as_text(shelf):
    first = set_tags(shelf.add("a.flac"), genre="=1+1\x1b[2J")
    paths = [first, *(shelf.copy(first, name) for name in ('b,"c";\n.flac', os.fsdecode(b"\xe9.flac")))]
    assert "\x1b" not in shelf.tag("--plan", shelf.plan, "--append").stdout
    assert shelf.read_plan()[0][2].startswith("'=")
    shelf.apply()
    assert [fields(path)["GENRE"] for path in paths] == [["=1+1\x1b[2J", "Jazz"]] * 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (("music/a.flac", "GENRE", "", "Rock"), "row 3 gives a second GENRE"),
        (("music/a.flac", "TITLE", "", "x"), "row 3: the field TITLE"),
        (("", "MOOD", "", "Sad"), "row 3 has no path"),
        (("music/a.flac", "MOOD", "", "Two\nlines"), "is not one line"),
    ],
)
def test_a_faulty_plan_changes_nothing(shelf, row, cause):
    shelf.write_plan([(shelf.add("a.flac"), "GENRE", "", "Jazz"), row])
    before = shelf.contents()
    assert cause in shelf.apply(status=2).stderr
    assert shelf.contents() == before


PLACEHOLDERS = ["Unknown", "other", "Music", "<unknown>", "(12)", "Genre inconnu", "-"]


def test_a_placeholder_counts_as_empty_and_undo_brings_it_back(shelf):
    first = shelf.add("real.flac", "-metadata", "genre=Music Hall")
    paths = [set_tags(shelf.copy(first, f"{i}.flac"), genre=text) for i, text in enumerate(PLACEHOLDERS)]
    paths.append(shelf.add("shop.m4a", "-metadata", "genre=Music"))
    mixed = set_tags(shelf.copy(first, "mixed.flac"), genre=["Other", "Polka"])
    before = shelf.contents()
    learnt = {name: label for name, label in shelf.learnt().items() if label}
    assert learnt == {"real.flac": "Music Hall", "mixed.flac": "Polka"}
    shelf.tag("--write", "--only", "genre")
    assert [fields(path)["GENRE"] for path in paths] == [["Jazz"]] * len(paths)
    assert (first.read_bytes(), mixed.read_bytes()) == (before[first], before[mixed])
    shelf("undo")
    assert shelf.contents() == before


def test_positive_and_negative_are_written_only_when_asked_for(shelf, crates):
    heard = shelf.scan(crates)
    path, moods = next(
        (path, track["mood"]["labels"])
        for path, track in heard.items()
        if {"Positive", "Negative"} & set(track["mood"]["labels"])
    )
    song = shelf.copy(path, "a.wav")

    def written(*options):
        shelf("tag", song, "--plan", shelf.plan, *options)
        return [mood for row in shelf.read_plan() if row[1] == "MOOD" for mood in row[3].split("; ")]

    plain = sorted(set(moods) - {"Positive", "Negative"})
    assert written() == written("--model", "mood") == plain
    assert written("--all-moods") == sorted(moods)
    (mapping := shelf.folder / "map.csv").write_text("from,to\nPositive,Zest\nNegative,Zest\n")
    assert written("--map", mapping) == [*plain, "Zest"]
    write_model(shelf.mood, ["Positive", "Negative"], [5, -5], exclusive=False)
    assert written("--model", shelf.mood) == ["Positive"]


@pytest.mark.parametrize("bias", [[5, 4], [4, 5]])
def test_moods_have_one_order(shelf, bias):
    write_model(shelf.mood, ["Sad", "Happy"], bias, exclusive=False)
    paths = [shelf.add("a.flac"), shelf.add("b.flac", "-metadata", "mood=Sad")]
    shelf.tag("--write", "--append")
    assert [fields(path)["MOOD"] for path in paths] == [["Happy", "Sad"]] * 2


def test_a_label_typed_into_a_plan_is_learnt_from(shelf):
    first = shelf.add("kept.flac")
    for name in ("typed.flac", "added.flac"):
        shelf.copy(first, name)
    shelf.tag("--plan", shelf.plan, "--only", "genre")
    typed = {"kept.flac": "Jazz", "typed.flac": "Rock", "added.flac": "Jazz; Bop"}
    shelf.edit_plan(lambda row: {"new": typed[os.path.basename(row["path"])]})
    before = shelf.contents()
    shelf.apply()
    assert shelf.learnt() == {"kept.flac": "", "typed.flac": "Rock", "added.flac": "Bop"}
    shelf("undo")
    assert shelf.contents() == before


def test_only_and_exclude_narrow_a_plan(shelf):
    paths = [shelf.add("a.flac"), shelf.add("Podcasts/b.flac")]
    shelf.tag("--plan", shelf.plan)
    shelf.apply("--only", "mood", "--exclude", "podcasts")
    assert [sorted(fields(path).keys() & {"GENRE", "MOOD"}) for path in paths] == [["MOOD"], []]


def test_a_plan_is_followed_only_with_options_that_it_was_made_with(shelf):
    path = shelf.add("a.flac", "-metadata", "genre=Mine")
    (mapping := shelf.folder / "map.csv").write_text("from,to\nJazz,Swing\n")
    made_with = ["--append", "--map", mapping, "--plan", shelf.plan]
    shelf.tag(*made_with)
    before = shelf.contents()
    for late in ("--replace", "--by-album", "--all-moods", "--whole", "--rescan", "--field=mood=style"):
        assert "this plan was made without the option" in shelf.apply(late, status=2).stderr
    mapping.write_text("from,to\nJazz,Bop\n")
    assert 'without the option "map' in shelf.tag(*made_with, "--write", status=2).stderr
    assert shelf.contents() == before
    mapping.write_text("from,to\nJazz,Swing\n")
    shelf.tag(*made_with, "--write")
    assert fields(path)["GENRE"] == ["Mine", "Swing"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("tag music --by-album --only mood", "no genre is to be written"),
        ("tag music --all-moods --only genre", "the built-in moods are not to be written"),
        ("tag music --model composer", "is for MIDI files"),
        ("tag music --field mood=style --field mood=vibe", "given twice"),
        ("undo --list --keep-time", "--keep-time"),
    ],
)
def test_an_option_that_could_do_nothing_is_refused(shelf, options, cause):
    shelf.add("a.flac")
    assert cause in shelf(*options.split(), status=2).stderr


def test_a_default_that_could_do_nothing_gives_way(shelf):
    shelf.write_plan([(path := shelf.add("a.flac"), "GENRE", "", "Mine")])
    (config := shelf.folder / "config.toml").write_text("whole = true\n[tag]\nby-album = true\n")
    shelf.apply("--config", config)
    shelf.tag("--config", config, "--only", "mood", "--write")
    assert (fields(path)["GENRE"], fields(path)["MOOD"]) == (["Mine"], ["Happy", "Relaxing"])


def test_noise_on_an_album_does_not_get_its_genre(shelf, crates):
    heard = shelf.scan(crates / "dance")
    source = next(path for path, track in heard.items() if track["genre"]["labels"])
    names = ["-metadata", "album=One", "-metadata", "artist=A"]
    for number in range(3):
        ffmpeg("-i", source, *names, song := shelf.music / f"{number}.flac")
    noise = shelf.add("noise.flac", *names, sound="anoisesrc=d=8:c=pink:seed=1")
    shelf("tag", shelf.music, "--by-album", "--plan", shelf.plan)
    planned = {row[0] for row in shelf.read_plan()}
    assert (str(song) in planned, str(noise) in planned) == (True, False)


def two_songs_with_a_plan(shelf):
    paths = shelf.add("old/tone.flac"), shelf.add("old/noise.flac", sound=NOISE)
    shelf.tag("--plan", shelf.plan, "--only", "genre")
    shelf.edit_plan(lambda row: {"new": os.path.basename(row["path"]).removesuffix(".flac")})
    return paths


def test_a_plan_follows_files_that_swapped_names(shelf):
    tone, noise = two_songs_with_a_plan(shelf)
    swap(tone, noise)
    set_tags(tone, tracknumber="1")
    assert f"{noise}\n  GENRE: (none) -> tone\n" in shelf("tag", "--plan", shelf.plan).stdout
    shelf.apply()
    assert (fields(tone)["GENRE"], fields(noise)["GENRE"]) == (["noise"], ["tone"])


def test_a_plan_follows_a_copy_to_a_new_disk_and_never_labels_a_stranger(shelf):
    tone, noise = two_songs_with_a_plan(shelf)
    new = shutil.copytree(tone.parent, shelf.music / "new")
    noise.unlink()
    stranger = shelf.add("old/tone.flac", sound="sine=f=500:d=8:r=22050").read_bytes()
    for result in (shelf("tag", "--plan", shelf.plan, status=1), shelf.apply(status=1)):
        assert "tone.flac: " in result.stderr and "no longer holds the audio" in result.stderr
        assert "noise.flac: it is no longer there" in result.stderr
    shelf("scan", shelf.music)
    shelf.apply()
    assert [fields(new / path.name)["GENRE"] for path in (tone, noise)] == [["tone"], ["noise"]]
    assert tone.read_bytes() == stranger
