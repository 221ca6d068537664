"""Sets for a DJ. The files' tags give the tempi and keys, so the right answers are known."""

import itertools
import os
import shutil
import sqlite3
import unicodedata
from contextlib import closing
from urllib.parse import quote

import numpy as np
import pytest
from conftest import Earmark, ffmpeg, tune, write_wav
from mutagen.id3 import TBPM, TIT2, TKEY
from mutagen.wave import WAVE
from pyrekordbox.rbxml import RekordboxXml

# Each mixes into the next, and into few others. The files' order is another.
CHAIN = [
    ("118", "5A"),
    ("123,5", "Gm"),
    ("64.5", "12m"),
    ("13450", "A minor"),
    ("140 BPM", "8B"),
    ("146", "G"),
]
BPMS = [118, 123.5, 64.5, 134.5, 140, 146]
NAMES = ["d.wav", "x + y & #1 100%?.wav", "Café.wav", "a.wav", "sub/e f.wav", "b.wav"]
STRANGER = "c.wav"


def set_frames(path, *frames):
    file = WAVE(path)
    if file.tags is None:
        file.add_tags()
    for frame in frames:
        file.tags.add(frame)
    file.save()


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    earmark = Earmark(tmp_path_factory.mktemp("sets").resolve())
    for i, (name, (bpm, key)) in enumerate(zip([*NAMES, STRANGER], [*CHAIN, ("100", "2B")], strict=True)):
        samples = np.resize(
            tune("dance", i), (7 + 6 * i) * 22050
        )  # of one length, they might pass for copies
        path = write_wav(earmark.folder / "music" / name, samples)
        set_frames(path, TBPM(text=bpm), TKEY(text=key), TIT2(text=f'<"{i}"> \x01&'))
    earmark("scan", "music")
    return earmark


@pytest.fixture
def dj(scanned, earmark):
    """A copy of the library, in a folder of its own. Tests must not change the music."""
    shutil.copy(scanned.library, earmark.library)
    earmark.music = scanned.folder / "music"
    return earmark


def listed(dj, *args, status=0):
    lines = dj("playlist", *args, "-o", "-", status=status).stdout.splitlines()
    return [line.removeprefix(f"{dj.music}/") for line in lines if not line.startswith("#")]


def test_filters_go_by_the_tags_in_any_form(dj):
    assert sorted(listed(dj, "--bpm", "120-140")) == sorted([NAMES[1], NAMES[3], NAMES[4]])
    assert listed(dj, "--bpm", "118") == [NAMES[0]]
    assert sorted(listed(dj, "--key", "8A,Dm")) == sorted(NAMES[2:4])
    assert listed(dj, "--key", "1d", "--key", "6A", "--bpm", "130-") == [NAMES[4]]
    assert "no track in the library matches" in dj("playlist", "--bpm", "190-200", status=2).stderr


def test_a_mix_finds_the_one_smooth_set(dj):
    assert listed(dj, "--mix", "--count", 6) == NAMES
    assert listed(dj, "--mix", "--count", 3, "--like", dj.music / NAMES[5]) == NAMES[:2:-1]


def test_a_correction_wins_over_a_tag(dj):
    dj("correct", dj.music / STRANGER, "--bpm", "150", "--key", "10B")
    assert listed(dj, "--from", dj.music, "--mix") == [*NAMES, STRANGER]


def test_energy_filters_and_shapes(dj):
    tracks = dj.scan(dj.music).items()
    energy = {path.removeprefix(f"{dj.music}/"): track["energy"]["value"] for path, track in tracks}
    levels = sorted(energy.values())
    middle = max(itertools.pairwise(levels), key=lambda pair: pair[1] - pair[0])
    found = listed(dj, "--energy", f"{sum(middle) / 2:.3f}-1")
    assert sorted(found) == sorted(name for name in energy if energy[name] >= middle[1])
    for arc, wanted in [("rise", levels), ("fall", levels[::-1])]:
        assert [energy[name] for name in listed(dj, "--from", dj.music, "--arc", arc)] == wanted


def test_a_mix_keeps_to_the_genre_asked_for(dj):
    dj("correct", dj.music, "--genre", "Polka")
    dj("correct", *(dj.music / name for name in NAMES[1:4]), "--genre", "Gabber")
    assert listed(dj, "--mix", "--genre", "Gabber") == NAMES[1:4]


def test_the_set_is_printed_with_its_rough_steps(dj):
    done = dj("playlist", "--from", dj.music, "--mix")
    lines = done.stdout.splitlines()
    assert lines[0].split() == ["#", "Start", "BPM", "Key", "Energy", "Track"]
    assert [line.split()[2:5] for line in lines if "123.50" in line] == [["123.50", "6A", "Gm"]]
    rough = [line for line in lines if "rough" in line]
    assert len(lines) == 9 and len(rough) == 1 and "tempo" in rough[0] and "key" in rough[0]
    assert "6 steps: 5 within 6% in tempo, 5 between neighbouring keys" in done.stderr


@pytest.mark.parametrize(
    ("spell", "newline", "encoding"),
    [
        (lambda path, base: os.path.relpath(path, base).replace("/", "\\"), "\r\n", "cp1252"),
        (lambda path, base: quote(os.path.relpath(path, base)), "\n", "utf-8"),
        (lambda path, _: path.as_uri(), "\r\n", "utf-8-sig"),
        (lambda path, _: unicodedata.normalize("NFD", str(path)), "\r", "utf-8"),
        (
            lambda path, _: "d:\\MUSIC\\" + str(path).split("/music/")[1].replace("a.wav", "A.WAV"),
            "\r\n",
            "utf-16",
        ),
    ],
    ids=["winamp", "vlc", "urls", "itunes", "mapped"],
)
def test_a_crate_is_read_as_players_save_it(dj, spell, newline, encoding):
    lines = ["#EXTM3U"]
    for name in sorted(NAMES):
        lines += [f"#EXTINF:7,{name}", spell(dj.music / name, dj.folder), ""]
    (dj.folder / "crate.m3u").write_bytes(newline.join(lines).encode(encoding))
    found = listed(dj, "--from", "crate.m3u", "--mix", "--map-path", f"{dj.music}=D:\\Music")
    assert found == ["D:\\Music\\" + name.replace("/", "\\") for name in NAMES]


def test_a_crate_loses_nothing_unasked(dj, crates):
    write_wav(dj.folder / "silent.wav", np.zeros(80000))
    write_wav(dj.folder / "noise.wav", np.random.default_rng(0).uniform(-0.5, 0.5, 120000))
    shutil.copy(dj.music / "a.wav", dj.folder / "copy.wav")
    shutil.copy(crates / "piano/0.wav", dj.folder / "new.wav")
    heard = [
        f"{dj.music}/a.wav",
        f"{dj.music}/a.wav",
        f"{dj.music}/b.wav",
        "copy.wav",
        "new.wav",
        "noise.wav",
    ]
    unheard = ["gone.mp3", "silent.wav", "http://radio.invalid/stream", "E:\\Other\\a.mp3"]
    crate = dj.folder / "crate.m3u8"
    crate.write_text("\n".join(unheard + heard))
    for options in (["--mix"], []):
        errors = dj("playlist", "--from", crate, *options, "-o", crate, status=1).stderr
        lines = [line for line in crate.read_text().splitlines() if not line.startswith("#")]
        assert sorted(lines[:6]) == sorted(heard) and lines[6:] == unheard
        assert "gone.mp3: there is no such file" in errors and "a path on Windows" in errors
    assert listed(dj, "--from", crate, "--key", "G", "--bpm", "146", status=1) == ["b.wav"]
    assert len(listed(dj, "--from", dj.music, "--mix", "--count", 4)) == 4
    assert len(listed(dj, "--count", 100)) == 7  # the crate's other files have not joined the library


def test_tracks_of_a_cue_sheet_go_out_and_come_back(dj):
    ffmpeg("-i", dj.music / STRANGER, "album.flac", cwd=dj.folder)
    tracks = "".join(f"TRACK 0{i + 1} AUDIO\nINDEX 01 00:{14 * i:02}:00\n" for i in range(3))
    (dj.folder / "album.cue").write_text(f'FILE "album.flac" WAVE\n{tracks}')
    (dj.folder / "crate.m3u").write_text("album.cue/track0003\nalbum.flac#2\n")
    dj("playlist", "--from", "crate.m3u", "-o", "again.m3u")
    dj("playlist", "--from", "again.m3u", "-o", "set.xml")
    (track,) = RekordboxXml(dj.folder / "set.xml").get_tracks()
    assert [mark.Start for mark in track.marks] == [28, 14]


def test_a_track_that_a_cue_sheet_lacks_is_missing_and_not_the_whole_album(dj):
    ffmpeg("-i", dj.music / STRANGER, "album.flac", cwd=dj.folder)
    tracks = "".join(f"TRACK 0{i + 1} AUDIO\nINDEX 01 00:{14 * i:02}:00\n" for i in range(2))
    (dj.folder / "album.cue").write_text(f'FILE "album.flac" WAVE\n{tracks}')
    lines = [f"{dj.folder}/album.cue/track{place}" for place in ("0003", "0000")]
    (dj.folder / "crate.m3u").write_text("\n".join(lines) + "\n\x1a")
    assert listed(dj, "--from", "crate.m3u", status=1) == lines


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n" * 20 + '<playlist version="1">\n<trackList/>\n</playlist>', "nor an M3U playlist"),
        ("a/" * 10_000, "longer than any file's name"),
        ("\n" * (1 << 20), "it holds no tracks"),
    ],
    ids=["xml", "long", "blank"],
)
def test_what_is_no_crate_is_refused(dj, text, message):
    (dj.folder / "crate.m3u").write_text(text)
    assert message in dj("playlist", "--from", "crate.m3u", status=2).stderr


def test_rekordbox_gets_its_own_names_for_keys(dj):
    for name, key in (("a.wav", "1A"), ("b.wav", "12A")):
        dj("correct", dj.music / name, "--key", key)
    dj("playlist", "--key", "1A,12A", "-o", "set.xml")
    assert {track.Tonality for track in RekordboxXml(dj.folder / "set.xml").get_tracks()} == {"Abm", "Dbm"}


def test_pyrekordbox_reads_the_set(dj):
    for to, start in [("/Volumes/My Music/", "Volumes/My Music/"), ("D:\\Music", "D:/Music/")]:
        dj("playlist", "--mix", "--count", 6, "--map-path", f"{dj.music}={to}", "-o", "Friday & co.xml")
        xml = RekordboxXml(dj.folder / "Friday & co.xml")
        tracks = [xml.get_track(TrackID=key) for key in xml.get_playlist("Friday & co").get_tracks()]
        assert [track.Location for track in tracks] == [start + name for name in NAMES]
        assert [track.AverageBpm for track in tracks] == BPMS
        assert [track.Tonality for track in tracks] == ["Cm", "Gm", "Dm", "Am", "C", "G"]
        assert (tracks[1].Name, tracks[1].TotalTime) == ('<"1"> \\x01&', 13)
    assert [path.name for path in dj.folder.glob("*.xml*")] == ["Friday & co.xml"]


def test_an_older_library_gets_the_tags_at_its_next_scan(dj):
    with closing(sqlite3.connect(dj.library)) as library, library:
        library.execute("UPDATE tracks SET bpm_tag = NULL, key_tag = NULL")
    assert dj.analysed(dj.music) == 0
    assert listed(dj, "--bpm", "64.5") == [NAMES[2]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--key", "H#"], "not a key"),
        (["--bpm", "fast"], "not a range of tempo"),
        (["--energy", "6-8"], "from 0 to 1"),
        (["--mix", "--map-path", "/music"], "not two folders"),
        (["--mix", "--map-path", "/music=music"], "not a whole path"),
        (["--paths", "relative", "-o", "set.xml"], "cannot hold relative paths"),
        (["-o", "other.xml"], "another kind of file"),
        (["--from", "other.xml"], "neither a folder nor an M3U playlist"),
        (["--from", "none.m3u"], "none.m3u: No such file"),
    ],
)
def test_what_makes_no_sense_is_refused(dj, options, message):
    (dj.folder / "other.xml").write_text('<?xml version="1.0"?><plist/>')
    assert message in dj("playlist", *options, status=2).stderr
