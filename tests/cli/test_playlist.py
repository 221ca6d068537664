import itertools
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ffmpeg, tune, write_wav
from mutagen.id3 import TIT2, TPE1
from mutagen.wave import WAVE


@pytest.fixture
def tmp_path():
    """Unlike pytest's own, it is open to the user that VLC runs as."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder).resolve()


def entries(path):
    lines = os.fsdecode(path.read_bytes()).split("\n")
    assert lines[0] == "#EXTM3U" and lines[-1] == ""
    return [line for line in lines if line and not line.startswith("#")]


def tag(path, artist, title="Song"):
    file = WAVE(path)
    file.add_tags()
    file.tags.add(TPE1(text=artist))
    file.tags.add(TIT2(text=title))
    file.save()


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    """Ten of each style. Lengths differ, or the most alike of these plain tunes would pass for copies."""
    folder = tmp_path_factory.mktemp("pieces")
    for style in ("dance", "fuzz", "piano"):
        for seed in range(10):
            samples = np.resize(tune(style, seed), (7 + 6 * seed) * 22050)
            write_wav(folder / style / f"{seed}.wav", samples)
    return folder


@pytest.fixture
def music(earmark, pieces):
    """Each style has two artists, one of whom is spelt in two ways."""
    folder = shutil.copytree(pieces, earmark.folder / "music")
    for path in folder.glob("*/*.wav"):
        style = path.parent.name
        tag(
            path,
            [f"The {style}s", f"Solo {style}", f"{style.upper()}S feat. Guest", f"Solo {style}"][
                int(path.stem) % 4
            ],
        )
    earmark("scan", "music")
    return folder


def listed(earmark, *args):
    earmark("playlist", *args, "-o", "list.m3u8")
    return entries(earmark.folder / "list.m3u8")


def test_it_starts_from_the_seed_and_parts_artists(earmark, music):
    tracks = listed(earmark, "--like", "music/piano/3.wav", "--count", 6)
    assert tracks[0] == "music/piano/3.wav" and len(set(tracks)) == 6
    assert all("/piano/" in track for track in tracks)
    assert (earmark.folder / "list.m3u8").read_text().splitlines()[1] == "#EXTINF:25,Solo piano - Song"

    artists = [(Path(track).parent, int(Path(track).stem) % 2) for track in listed(earmark, "--count", 30)]
    assert len(artists) == 30 and all(a != b for a, b in itertools.pairwise(artists))
    assert sum(a[0] != b[0] for a, b in itertools.pairwise(artists)) < 13  # shuffled, about 20


def test_seeds_share_the_list(earmark, music):
    tracks = listed(earmark, "--like", "music/fuzz/0.wav", "--like", "music/piano/0.wav", "--count", 8)
    assert [Path(track).parent.name for track in tracks] == ["fuzz"] * 4 + ["piano"] * 4


def test_copies_and_files_that_have_gone_are_left_out(earmark, music):
    ffmpeg("-i", music / "piano/0.wav", "-af", "volume=0.5", music / "copy.flac")
    earmark("scan", "music")
    (music / "piano/1.wav").unlink()
    tracks = listed(earmark, "--like", "music/piano/0.wav", "--count", 99)
    assert len(tracks) == 29 and not {"music/copy.flac", "music/piano/1.wav"} & set(tracks)


def test_length_variety_and_exclusions(earmark, music):
    seconds = sum(WAVE(earmark.folder / track).info.length for track in listed(earmark, "--duration", "5m"))
    assert 265 < seconds <= 300
    assert len(listed(earmark, "--duration", "5m", "--count", 3)) == 3
    draws = [listed(earmark, "--count", 5, "--seed", seed) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    tracks = listed(earmark, "--exclude", "dance", "--exclude", music / "fuzz", "--not-artist", "pianos")
    assert sorted(tracks) == [f"music/piano/{i}.wav" for i in (1, 3, 5, 7, 9)]


@pytest.mark.parametrize("features", ["musicnn", "mfcc"])
def test_own_labels(earmark, music, features):
    earmark("train", "music", "--group", "none", "--features", features, "-o", "crates.model")
    scanned = earmark.scan("music", "--model", "crates.model")
    fuzz = {path for path, track in scanned.items() if track["crates"]["labels"] == ["fuzz"]}
    assert len(fuzz) > 5
    assert set(listed(earmark, "--model", "crates.model", "--label", "FUZZ")) == fuzz
    assert not fuzz & set(listed(earmark, "--model", "crates.model", "--not-label", "fuzz"))


def test_genres_hold_their_members_and_moods_narrow_them(earmark, shared):
    scanned = earmark.scan(
        *[shared / f"data/gtzan/{g}/{g}.000{i}0.mp3" for g in ("metal", "rock", "jazz") for i in range(10)]
    )

    def having(model, *labels):
        return {
            os.path.realpath(path)
            for path, track in scanned.items()
            if set(labels) & set(track[model]["labels"])
        }

    rock, metal = having("genre", "Rock", "Metal", "Punk"), having("genre", "Metal")
    assert rock > metal > set()
    assert set(listed(earmark, "--genre", "rock")) == rock
    assert set(listed(earmark, "--genre", "Metal", "--genre", "Jazz")) == metal | having("genre", "Jazz")
    assert set(listed(earmark, "--genre", "Rock", "--mood", "negative")) == rock & having("mood", "Negative")
    assert set(listed(earmark, "--genre", "Rock", "--not-genre", "Metal")) <= rock - metal
    assert set(listed(earmark, "--genre", "Metal", "--min-score", 0.05)) > metal


def test_mistakes_are_named_and_harm_no_file(earmark, crates):
    assert "run earmark scan" in earmark("playlist", "-o", "list.m3u8", status=2).stderr
    song = Path(shutil.copy(crates / "piano/0.wav", earmark.folder))
    earmark("scan", song)
    for args, words in [
        (("--genre", "Polka"), "there are Ambient, Blues"),
        (("--label", "peak"), "needs the model"),
        (("--duration", "soon"), "not a duration"),
        (("--duration", "2s"), "no track in the library matches"),
        (("--root", "nowhere"), "nowhere: not a folder"),
        (("--min-score", 0.3), "a minimum score needs a genre, mood or label"),
        (("--model", "mood", "--genre", "Jazz"), "the model mood needs a label"),
        (("--rescan",), "--rescan requires --like"),
    ]:
        assert words in earmark("playlist", *args, "-o", "list.m3u8", status=2).stderr
    assert not (earmark.folder / "list.m3u8").exists()
    assert "another kind of file" in earmark("playlist", "-o", song, status=2).stderr
    assert song.read_bytes() == (crates / "piano/0.wav").read_bytes()


def test_path_styles(earmark, music):
    (earmark.folder / "lists").mkdir()
    for args, entry in [
        ((), str(music / "piano/0.wav")),
        (("--paths", "relative"), "../music/piano/0.wav"),
        (("--root", "music/"), "piano/0.wav"),
    ]:
        earmark("playlist", "--like", "music/piano/0.wav", *args, "-o", "lists/a.m3u")
        assert entries(earmark.folder / "lists/a.m3u")[0] == entry
    assert sorted(listed(earmark, "--root", "music/fuzz")) == [f"{i}.wav" for i in range(10)]


def test_auto_replaces_only_its_own_unedited_lists(earmark, music):
    names = {"dance": "../up", "fuzz": "fuzz", "piano": "piano"}
    rows = [f"{path},{names[path.parent.name]}" for path in music.glob("*/*.wav")]
    (earmark.folder / "labels.csv").write_text("\n".join(["path,label", *rows]))
    earmark("train", "labels.csv", "--group", "none", "-o", "my.model")
    command = ("playlist", "--auto", "lists", "--model", "my.model", "--min-score", 0.5)
    earmark(*command)
    edited, theirs, ours = (
        earmark.folder / f"lists/my - {name}.m3u8" for name in ("..%2Fup", "fuzz", "piano")
    )
    assert sorted(entries(ours)) == sorted(map(str, music.glob("piano/*")))

    edited.write_text(edited.read_text() + "/more.mp3\n")
    theirs.write_text("#EXTM3U\nmine.mp3\n")
    before = edited.read_text(), theirs.read_text()
    assert earmark(*command, "--count", 4, status=1).stderr.count("left alone") == 2
    assert (edited.read_text(), theirs.read_text()) == before
    assert len(entries(ours)) == 4


@pytest.mark.parametrize("name", ["list.m3u8", "list.M3U", "list.xspf"])
def test_a_persons_playlist_is_kept_and_earmarks_own_is_not(earmark, crates, name):
    earmark("scan", crates / "piano/0.wav", crates / "fuzz/0.wav")
    path = earmark.folder / name
    for count in (1, 2):
        assert "kept" not in earmark("playlist", "--count", count, "-o", name).stderr
    assert list(earmark.folder.glob("list.*")) == [path]

    theirs = [
        path.read_bytes().replace(b"piano", b"organ"),
        path.read_bytes() + b"more.mp3\n",
        b"#EXTM3U\nmine.mp3\n",
        b"\xef\xbb\xbf#EXTM3U\r\nmine.mp3\r\n",
        b"mine.mp3",
        "mine.mp3\r\n".encode("utf-16"),
    ]
    for number, text in enumerate(theirs, 1):
        path.write_bytes(text)
        assert f"is kept as {name}.{number}" in earmark("playlist", "-o", name).stderr
    assert [copy.read_bytes() for copy in sorted(earmark.folder.glob(f"{name}.*"))] == theirs


def played_by_vlc(playlist):
    """The files that a real VLC opens for a playlist, and the 16-bit samples that it gets from them."""
    with tempfile.TemporaryDirectory() as home:
        os.chmod(home, 0o777)
        sound = Path(home, "sound")
        command = ["vlc", "--intf=dummy", "-vv", "--play-and-exit", "--no-auto-preparse"]
        command += ["--no-metadata-network-access", "--sout-mux-caching=0"]
        command += [f"--sout=#std{{access=file{{append}},mux=raw,dst={sound}}}", playlist]
        log = subprocess.run(
            command,
            user="nobody" if os.getuid() == 0 else None,  # it refuses root
            env={"PATH": os.environ["PATH"], "HOME": home},
            capture_output=True,
            errors="replace",
            timeout=120,
            check=True,
        ).stderr
        urls = re.findall(r"`file://([^#\n]*).*' successfully opened", log)
        return [Path(unquote(url, errors="surrogateescape")) for url in urls[1:]], np.fromfile(sound, "<i2")


@pytest.mark.slow
def test_vlc_plays_all_of_xspf_and_all_of_m3u_that_has_no_warning(earmark):
    music = earmark.folder / "music"
    plain = ["Live: 1975", "50% a%20b", " leading", "a [b] + & <c>", "日本語"]
    like_urls = ["What Is Love?", "No #5", "100%25", "latin\udce9"]
    paths = {
        name: write_wav(music / f"{name}.wav", tune(["piano", "dance", "fuzz"][i % 3], i, 4))
        for i, name in enumerate([*plain, *like_urls, "line\nbreak"])
    }
    tag(paths["No #5"], "A & <B>", "bell\a\uffff]]>")
    earmark("scan", "music")

    notes = earmark("playlist", "-o", "music/list.m3u8").stderr
    assert notes.count("it will from XSPF") == len(like_urls) and notes.count("XSPF can") == 1
    assert sorted(played_by_vlc(music / "list.m3u8")[0]) == sorted(paths[name] for name in plain)
    assert len(earmark("playlist", "-o", "music/list.xspf").stderr.splitlines()) == 1
    assert sorted(played_by_vlc(music / "list.xspf")[0]) == sorted(paths.values())
    earmark("playlist", "--like", paths["No #5"], "--count", 1, "--paths", "absolute", "-o", "one.xspf")
    assert played_by_vlc(earmark.folder / "one.xspf")[0] == [paths["No #5"]]
    assert [each.text for each in ElementTree.parse(music / "list.xspf").iterfind(".//{*}creator")] == [
        "A & <B>"
    ]


def test_auto_writes_xspf_and_replaces_it(earmark, music):
    for count in (12, 11):
        earmark("playlist", "--auto", "lists", "--extension", "xspf", "--min-score", 0, "--count", count)
    jazz = ElementTree.parse(earmark.folder / "lists/Jazz.xspf")
    assert (jazz.findtext("{*}title"), len(jazz.findall(".//{*}location"))) == ("Jazz", 11)
    assert {path.suffix for path in (earmark.folder / "lists").iterdir()} == {".xspf"}


@pytest.fixture
def mpd(tmp_path):
    """Sends a command to a real MPD, whose folders are music and lists, and gives the lines of the answer."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    for folder in ("music", "lists"):
        (tmp_path / folder).mkdir()
    (tmp_path / "mpd.conf").write_text(
        f'music_directory "{tmp_path}/music"\nplaylist_directory "{tmp_path}/lists"\n'
        f'db_file "{tmp_path}/mpd.db"\n'
        f'bind_to_address "127.0.0.1"\nport "{port}"\nzeroconf_enabled "no"\n'
        'audio_output {\ntype "null"\nname "null"\n}\n'
    )

    def ask(command):
        with socket.create_connection(("127.0.0.1", port), 30) as connection:
            connection.sendall(command.encode() + b"\n")
            lines = []
            for line in connection.makefile("rb"):
                assert not line.startswith(b"ACK"), line
                if line == b"OK\n":
                    return lines[1:]
                lines.append(os.fsdecode(line[:-1]))

    with subprocess.Popen(["mpd", "--no-daemon", "--stderr", tmp_path / "mpd.conf"]) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield ask
        finally:
            server.terminate()


def update(mpd):
    mpd("update")
    while any(line.startswith("updating_db") for line in mpd("status")):
        time.sleep(0.05)


def test_mpd_loads_every_entry(earmark, mpd):
    music = earmark.folder / "music"
    names = [
        "#1 hit",
        " leading",
        "\ttab",
        "a, b",
        "50% #2?",
        "e\u0301",
        "\u00e9",
        "日本語 🎵",
        'say "it\'s"',
        "back\\slash",
    ]
    names += ["http:", "Live: 1975", "-dash", "sub /#in", "#folder/x", "a%20b", "latin\udce9"]
    names = [name + ".wav" for name in names]
    spaced = {" leading.wav", "\ttab.wav", "sub /#in.wav"}  # MPD 0.23 trims each part, even in its own lists
    for i, name in enumerate([*names, "line\nbreak.wav"]):
        write_wav(music / name, tune(["piano", "dance", "fuzz"][i % 3], i, 4))
    tag(music / "a, b.wav", "Evil\n/etc/passwd", "x\r\n#EXTINF:1,y")
    earmark("scan", "music")
    update(mpd)

    for output, args, name in [
        ("music/here.m3u8", (), "here.m3u8"),
        ("lists/rooted.m3u", ("--root", "music"), "rooted"),
        ("lists/plain.m3u", (), "plain"),
        ("music/#folder/up.m3u8", (), '"#folder/up.m3u8"'),
    ]:
        notes = earmark("playlist", *args, "-o", output).stderr
        assert "break.wav: left out" in notes and "not UTF-8" in notes
        assert notes.count("MPD will skip it") == len(spaced)
        assert len(entries(earmark.folder / output)) == len(names)
        mpd("clear")
        mpd(f"load {name}")
        loaded = [line.removeprefix("file: ") for line in mpd("playlistinfo") if line.startswith("file: ")]
        assert set(names) - spaced <= set(loaded) <= set(names), output


@pytest.mark.slow
def test_mpd_and_vlc_play_just_a_track_of_a_cue_sheet(earmark, mpd):
    music, rate = earmark.folder / "music", 22050
    for seed, side in enumerate(["Side A", "Side B", "Renamed"]):
        write_wav(music / f"{side}.wav", np.concatenate([tune("piano", seed, 6), tune("fuzz", seed, 8)]))
    tracks = "TRACK {} AUDIO\nINDEX 01 00:00:00\nTRACK {} AUDIO\nINDEX 01 00:06:00\n"
    (music / "Disc 2.cue").write_text(
        f'FILE "Side A.wav" WAVE\n{tracks.format(11, 12)}FILE "Side B.wav" WAVE\n{tracks.format(13, 14)}'
    )
    (music / "Renamed.cue").write_text(f'FILE "Renamed.ape" WAVE\n{tracks.format(1, 2)}')
    earmark("scan", "music")
    update(mpd)

    def write(name, output, *args):
        return earmark("playlist", "--like", f"music/{name}", "--count", 1, *args, "-o", output).stderr

    def in_mpd(playlist):
        mpd("clear")
        mpd(f"load {playlist}")
        return [line for line in mpd("playlistinfo") if line.startswith(("file: ", "Range: "))]

    def in_vlc(playlist):
        paths, samples = played_by_vlc(music / playlist)
        return [path.name for path in paths], pytest.approx(len(samples) / rate, abs=0.2)

    write("Side B.wav#1", "music/first.m3u8")
    write("Side B.wav#1", "lists/rooted.m3u", "--root", "music")
    assert in_mpd("first.m3u8") == in_mpd("rooted") == ["file: Disc 2.cue/track0003", "Range: 0.000-6.000"]
    assert entries(earmark.folder / "lists/rooted.m3u") == ["Disc 2.cue/track0003"]
    assert in_vlc("first.m3u8") == (["Side B.wav"], 6)

    assert "Renamed.wav#2: MPD will skip it" in write("Renamed.wav#2", "music/second.m3u8")
    write("Renamed.wav#2", "music/second.xspf")
    for playlist in ("second.m3u8", "second.xspf"):
        assert in_mpd(playlist) == []
        assert in_vlc(playlist) == (["Renamed.wav"], 8)
