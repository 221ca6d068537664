"""`tag --also`: tempo, key, energy and style, as other programs read them."""

import json
import struct

import mutagen
import pytest
import taglib
import xxhash
from mutagen.id3 import GEOB, ID3, PRIV, TBPM, TKEY, TXXX
from mutagen.mp4 import MP4FreeForm
from tagging import set_tags, settled, write_model
from tagging import shelf as shelf

ITUNES = "----:com.apple.iTunes:"
ID3_FIELDS = {"TBPM": "128", "TKEY": "F#m", "TXXX:EnergyLevel": "8", "TXXX:STYLE": "House"}
TEXT_FIELDS = {"BPM": "127.98", "INITIALKEY": "F#m", "ENERGYLEVEL": "8", "STYLE": "House"}
EXPECTED = {
    **dict.fromkeys(["mp3", "wav", "aiff"], ID3_FIELDS),
    **dict.fromkeys(["flac", "ogg", "opus", "wv"], TEXT_FIELDS),
    "m4a": {
        "tmpo": "128",
        ITUNES + "initialkey": "F#m",
        ITUNES + "energylevel": "8",
        ITUNES + "STYLE": "House",
    },
    "wma": {"WM/BeatsPerMinute": "128", "WM/InitialKey": "F#m", "ENERGYLEVEL": "8", "STYLE": "House"},
}


def write_constant_model(path, name, value):
    """A model that gives every track the same number."""
    linear = {
        "weights": {"type": "float32", "rows": 1, "columns": 1, "offset": 0},
        "bias": {"type": "float32", "rows": 1, "columns": 1, "offset": 4},
    }
    scorer = {"stages": [{"pick": {"columns": [0]}}, {"linear": linear}]}
    description = {
        "features": "musicnn",
        "features_version": 1,
        "number": name,
        "digits": 2,
        "scorer": scorer,
    }
    body = json.dumps(description).encode() + b"\n" + struct.pack("<2f", 0, value)
    path.write_bytes(f"earmark model 1 {xxhash.xxh64_hexdigest(body)}\n".encode() + body)
    return path


def give_models(shelf, bpm=127.98, key_odds=5):
    models = [
        write_constant_model(shelf.folder / "tempo.model", "bpm", bpm),
        write_constant_model(shelf.folder / "energy.model", "value", 0.75),
        write_model(shelf.folder / "key.model", ["F#m", "C"], [key_odds, 0]),
        write_model(shelf.folder / "style.model", ["House", "Trance"], [5, -5], exclusive=False),
    ]
    shelf.models += [word for model in models for word in ("--model", model)]


def text_in(path, name):
    values = mutagen.File(path).get(name, [])
    return "; ".join(value.decode() if isinstance(value, bytes) else str(value) for value in values)


def test_each_format_gets_its_own_fields_and_undo_takes_them_out(shelf):
    give_models(shelf)
    files = {kind: shelf.add(f"a.{kind}") for kind in EXPECTED}
    before = shelf.contents()
    preview = shelf.tag("--also", "bpm,key,energy,style").stdout
    assert preview.count("BPM: (none) -> 128\n") == 5 and preview.count("BPM: (none) -> 127.98\n") == 4
    assert shelf.contents() == before
    assert shelf.tag("--also", "bpm,key,energy,style", "--write").stdout == preview
    for kind, path in files.items():
        assert {name: text_in(path, name) for name in EXPECTED[kind]} == EXPECTED[kind]
        with taglib.File(path) as file:
            assert file.tags["BPM"] in (["128"], ["127.98"])
    assert b"tmpo\0\0\0\x12data\0\0\0\x15\0\0\0\0\0\x80" in files["m4a"].read_bytes()
    assert "Changed 0 of" in shelf.tag("--also", "bpm,key,energy,style", "--write").stderr
    shelf("undo")
    assert shelf.contents() == before


def test_only_empty_fields_are_filled_whatever_their_name_and_form(shelf):
    give_models(shelf)
    source = shelf.add("empty.flac")
    filled = [
        {"BPM": "113.145", "KEY": "8A"},
        {"BPM": "128,5", "INITIAL_KEY": "1m"},
        {"TEMPO": "14525", "INITIALKEY": "o"},
    ]
    empty = [{"BPM": "0"}, {"BPM": "0 Bpm", "KEY": " "}, {"BPM": "0.00", "TEMPO": "Fast"}]
    files = [set_tags(shelf.copy(source, f"{i}.flac"), **tags) for i, tags in enumerate(filled + empty)]
    exact = set_tags(shelf.add("exact.m4a"), **{"tmpo": [0], ITUNES + "BPM": [MP4FreeForm(b"99.5")]})
    zero = set_tags(shelf.add("zero.m4a"), tmpo=[0])
    before = shelf.contents()
    shelf.tag("--also", "bpm,key", "--only", "bpm,key", "--append", "--write")
    assert [path.read_bytes() == before[path] for path in files] == [True] * 3 + [False] * 3
    assert {(text_in(path, "BPM"), text_in(path, "INITIALKEY")) for path in files[3:]} == {("127.98", "F#m")}
    assert (text_in(exact, "tmpo"), text_in(exact, ITUNES + "BPM"), text_in(zero, "tmpo")) == (
        "0",
        "99.5",
        "128",
    )

    shelf.tag("--also", "key", "--only", "key", "--replace", "--key-style", "camelot", "--write")
    assert (text_in(files[0], "KEY"), text_in(files[0], "INITIALKEY")) == ("11A", "11A")
    shelf("undo")
    shelf("undo")
    assert shelf.contents() == before


def test_the_frames_of_dj_programs_stay(shelf):
    give_models(shelf)
    path = shelf.add("a.mp3")
    theirs = [GEOB(desc="Serato BeatGrid", data=b"\1\0\xff"), PRIV(owner="TRAKTOR4", data=b"DMRT\0\1")]
    theirs += [TKEY(text="12B"), TXXX(desc="EnergyLevel", text="3")]
    tags = ID3(path)
    for frame in [*theirs, TBPM(text="0")]:
        tags.add(frame)
    tags.save()
    settled(path)
    shelf.tag("--also", "bpm,key,energy", "--write")
    assert [ID3(path)[frame.HashKey] for frame in theirs] == theirs
    assert text_in(path, "TBPM") == "128"


def test_a_tempo_is_doubled_before_it_is_rounded_and_an_unsure_key_is_not_written(shelf):
    give_models(shelf, bpm=87.5, key_odds=0.2)
    shelf.add("a.mp3")
    for bpm_range, written in [("90-180", "175"), ("70-140", "88"), ("120-130", "88")]:
        shown = shelf.tag("--also", "bpm,key", "--only", "bpm,key", "--bpm-range", bpm_range).stdout
        assert shown.splitlines()[1:] == [f"  BPM: (none) -> {written}"]


def test_a_plan_carries_them_and_checks_what_is_typed(shelf):
    give_models(shelf)
    files = [shelf.add(name) for name in ("a.flac", "b.m4a", "c.mp3", "d.ogg")]
    shelf.tag("--also", "bpm,key", "--only", "bpm,key", "--key-style", "open", "--plan", shelf.plan)
    typed = {
        ("a.flac", "BPM"): "87,50",
        ("b.m4a", "BPM"): "87,5",
        ("c.mp3", "BPM"): "fast",
        ("d.ogg", "INITIALKEY"): "X",
    }
    shelf.edit_plan(lambda row: {"new": typed.get((row["path"].split("/")[-1], row["field"]), row["new"])})
    assert "made without the option" in shelf.apply("--also", "energy", status=2).stderr
    errors = shelf.apply(status=1).stderr
    assert 'c.mp3: "fast" is not a tempo' in errors and 'd.ogg: "X" is not a key' in errors
    assert [text_in(files[0], "BPM"), text_in(files[0], "INITIALKEY"), text_in(files[1], "tmpo")] == [
        "87.5",
        "4m",
        "88",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--also", "colour"], 'not "colour"'),
        (["--key-style", "camelot"], "no key is to be written"),
        (["--bpm-range", "70-140"], "no BPM is to be written"),
        (["--also", "bpm", "--bpm-range", "140-70"], "not a range of tempo"),
        (["--field", "genre=bpm"], "not one for labels"),
    ],
)
def test_options_that_make_no_sense_are_refused(shelf, options, message):
    assert message in shelf.tag(*options, status=2).stderr


def test_the_library_follows_a_retag_and_keeps_the_digits_that_a_tag_cannot_hold(shelf, crates):
    give_models(shelf, bpm=87.51)
    path = shelf.copy(crates / "dance/0.wav", "a.wav")
    shelf.tag("--also", "bpm", "--only", "bpm", "--bpm-range", "90-180", "--write")
    assert text_in(path, "TBPM") == "175"
    listing = ["playlist", "--bpm", "1-", "--model", shelf.folder / "tempo.model"]
    assert " 175.02 " in shelf(*listing).stdout
    shelf("undo")
    assert " 87.51 " in shelf(*listing).stdout
