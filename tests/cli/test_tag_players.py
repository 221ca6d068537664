"""What a player showed before a write, it shows after, and it shows the new value."""

import os
import random
import re
import socket
import struct
import subprocess
import time

import mutagen
import mutagen.asf
import mutagen.id3
import pytest
import taglib
from arrangements import SONG, ape, arrangements, comments, flac, id3v1, id3v2, iff, info
from conftest import ffmpeg
from tagging import audio_checksums, fields, probed
from tagging import shelf as shelf


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A second of sound with no tags, by extension. For DSF, only the audio."""
    folder = tmp_path_factory.mktemp("bare")
    options = {"mp3": ["-id3v2_version", 0], "aac": ["-f", "adts"]}
    extensions = ["mp3", "aac", "tta", "wv", "flac", "wav", "aiff", "ogg", "opus", "m4a", "wma"]
    outputs = [
        word for end in extensions for word in (*options.get(end, []), "-bitexact", folder / f"bare.{end}")
    ]
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=1:r=22050:seed=1", *outputs)
    files = {end: (folder / f"bare.{end}").read_bytes() for end in extensions}
    return files | {"dsf": random.Random(0).randbytes(8 * 4096)}


def split(texts):
    """Without repeats: FFmpeg and MPD add up the blocks of a FLAC file, copies and all."""
    parts = (part.strip() for text in texts for part in re.split("[;\0]", str(text)))
    return list(dict.fromkeys(filter(None, parts)))


def ask_ffmpeg(paths):
    """As ffprobe would print them, but with one process for many files."""
    shown = {}
    for start in range(0, len(paths), 50):
        some = paths[start : start + 50]
        dumps = [path.parent.parent / f"{i}.txt" for i, path in enumerate(some)]
        words = [word for path in some for word in ("-i", path)]
        for i, path in enumerate(some):
            source = f"{i}:s:0" if path.suffix in (".ogg", ".opus") else i
            words += ["-map_metadata", source, "-fflags", "+bitexact", "-f", "ffmetadata", dumps[i]]
        ffmpeg(*words)
        for path, dump in zip(some, dumps, strict=True):
            lines = dump.read_bytes().replace(b"\xe9", "é".encode()).decode().replace("\\", "").splitlines()
            pairs = [line.split("=", 1) for line in lines if "=" in line]
            shown[path] = {name.upper(): split([text]) for name, text in pairs}
    return shown


def ask_taglib(paths):
    shown = {}
    for path in paths:
        with taglib.File(path) as file:
            shown[path] = {name: split(texts) for name, texts in file.tags.items()}
    return shown


def ask_mutagen(paths):
    shown = {}
    for path in paths:
        # It reads no tags in a bare AAC stream unless it is told which.
        tags = mutagen.id3.ID3(path) if path.suffix == ".aac" else mutagen.File(path).tags
        shown[path] = {}
        for name, value in (tags or {}).items():
            name = re.sub("^(TCON|©GEN|WM/GENRE)$", "GENRE", name.upper())
            shown[path][name] = split(value if isinstance(value, list) else [value])
    return shown


@pytest.fixture
def ask_mpd(shelf):
    address, settings = shelf.folder / "socket", shelf.folder / "mpd.conf"
    settings.write_text(
        f'music_directory "{shelf.music}"\ndb_file "{shelf.folder}/mpd.db"\nbind_to_address "{address}"\n'
        'zeroconf_enabled "no"\naudio_output {\ntype "null"\nname "null"\n}\n'
    )

    def send(command):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(address))
            connection.sendall(f"{command}\n".encode())
            lines = []
            for line in connection.makefile(errors="replace"):
                assert not line.startswith("ACK"), line
                if line == "OK\n":
                    return [text.rstrip("\n").split(": ", 1) for text in lines[1:]]
                lines.append(line)

    def ask(paths):
        send("rescan")
        while "updating_db" in dict(send("status")):
            time.sleep(0.05)
        shown = {}
        for name, text in send("listallinfo"):
            if name == "file":
                song = shown[shelf.music / text] = {}
            elif name not in ("Last-Modified", "Added", "Format", "Time", "duration"):
                song[name.upper()] = split([*song.get(name.upper(), []), text])
        return {path: shown[path] for path in paths}

    with subprocess.Popen(["mpd", "--no-daemon", "--stderr", settings], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not address.exists():
                time.sleep(0.05)
            yield ask
        finally:
            server.terminate()


def has_no_place_for_a_genre(player, path):
    """MPD 0.23 reads an AIFF file through libsndfile, and goes on to ID3 only if that finds no NAME chunk."""
    return player == "MPD" and path.suffix == ".aiff" and path.name.startswith("name")


def cannot_serve_both(path):
    """FFmpeg needs a broadcast WAV's genre in INFO. MPD then reads only that, with no album artist."""
    parts = path.stem.split("+")
    has_album_artist = "v23-album" in parts or "doubled" in parts
    has_titled_list = any(part in parts for part in ("info-song", "info-blues", "late-song"))
    return "bext" in parts and has_album_artist and not has_titled_list


@pytest.mark.slow
@pytest.mark.parametrize("adding", [False, True], ids=["replace", "append"])
def test_every_player_keeps_what_it_showed_and_shows_the_new_genre(shelf, bare, ask_mpd, adding):
    most = int(os.environ.get("EARMARK_ARRANGEMENTS", 30))  # 1000 tries them all
    for name, content in arrangements(bare, seed=int(adding), most=most):
        (shelf.music / name).write_bytes(content)
    original = shelf.contents()
    paths = sorted(original)
    players = {"FFmpeg": ask_ffmpeg, "TagLib": ask_taglib, "mutagen": ask_mutagen, "MPD": ask_mpd}
    before = {player: ask(paths) for player, ask in players.items()}

    def genres(path):
        """A write is left out unless Earmark finds the old genre too."""
        old = (
            ["Blues"]
            if "blues" in path.name or "doubled" in path.name and path.suffix in (".wav", ".aiff")
            else []
        )
        return old, ["Jazz", *old * adding]

    rows = [(path, "GENRE", *map("; ".join, genres(path))) for path in paths]
    shelf.write_plan(rows + [(path, "MOOD", "", "Happy") for path in paths])
    refused = [path for path in paths if cannot_serve_both(path)]
    preview, done = shelf("tag", "--plan", shelf.plan), shelf.apply(status=int(bool(refused)))
    for messages in (preview.stderr, done.stderr):
        causes = dict(re.findall(r"music/(\S+): (?:cannot be written: )?(.*)", messages))
        cause = "MPD would no longer show the ALBUMARTIST of its id3v2.3 tag"
        assert causes == {path.name: cause for path in refused}

    faults = []
    for player, ask in players.items():
        for path, shown in ask([path for path in paths if path not in refused]).items():
            was = before[player][path]
            old, new = genres(path)
            assert was.pop("GENRE", [])[:1] in ([], old), (player, path.name)
            lost = {name: values for name, values in was.items() if values and shown.get(name) != values}
            # FFmpeg shows only the first of a list, and ID3v1 holds only one.
            genre = shown.get("GENRE", [])
            if lost or (genre not in (new, new[:1]) and not has_no_place_for_a_genre(player, path)):
                faults.append(f"{player}, {path.name}: lost {lost}, and shows the genre {genre}")
    assert not faults, "\n".join(faults)

    shelf("undo")
    assert [path.name for path, content in shelf.contents().items() if content != original[path]] == []


def write(shelf, name, content, field="GENRE", old="", new="Jazz"):

    path = shelf.music / name
    path.write_bytes(content)
    shelf.write_plan([(path, field, old, new)])
    shelf.apply()
    assert path.read_bytes() != content
    return path


def assert_undone(shelf, path, content):
    shelf("undo")
    assert path.read_bytes() == content


@pytest.mark.parametrize("case", ["zeros first", "extended header", "tag after junk", "Latin-1 in INFO"])
def test_an_odd_file_is_written_and_keeps_its_title(shelf, bare, case):
    name, content = {
        "zeros first": ("a.mp3", bytes(20000) + bare["mp3"] + id3v1(SONG)),
        "extended header": ("a.mp3", id3v2(SONG, padding=20, extended=True) + bare["mp3"]),
        "tag after junk": ("a.mp3", b"dirt" * 20 + id3v2(SONG) + bare["mp3"]),
        "Latin-1 in INFO": ("a.wav", iff(bare["wav"], info(SONG, "latin-1"))),
    }[case]
    path = write(shelf, name, content)
    for ask in (ask_ffmpeg, ask_taglib):
        assert ask([path])[path].items() >= {"TITLE": ["Café"], "GENRE": ["Jazz"]}.items()
    assert mutagen.File(path)["TIT2"].text == ["Café"]
    assert_undone(shelf, path, content)


def test_appending_keeps_a_genre_that_only_another_tag_had(shelf, bare, ask_mpd):
    content = id3v2({"GENRE": "Blues"}) + bare["mp3"] + ape({"GENRE": "Soul"})
    path = write(shelf, "a.mp3", content, old="Blues", new="Blues; Jazz")
    assert ask_mpd([path])[path]["GENRE"] == ["Soul", "Blues", "Jazz"]
    assert_undone(shelf, path, content)


def test_a_placeholder_does_not_hide_a_genre_in_another_tag(shelf, bare):
    content = id3v2({"GENRE": "Unknown"}) + bare["mp3"] + ape({"GENRE": "Soul"})
    assert_undone(shelf, write(shelf, "a.mp3", content, old="Soul"), content)


def test_copies_stay_if_the_tag_has_been_edited_since(shelf, bare):
    path = write(shelf, "a.flac", id3v2(SONG) + flac(bare["flac"], (4, comments({}))))
    file = mutagen.File(path)
    file["TRACKNUMBER"] = "3"
    file.save()
    shelf("undo")
    assert dict(mutagen.File(path)) == {"title": ["Café"], "artist": ["Someone"], "tracknumber": ["3"]}


def test_a_wma_shows_all_its_genres_to_each_player(shelf, bare):
    path = write(shelf, "a.wma", bare["wma"], new="Jazz; Soul")
    assert probed(path)["GENRE"] == "Jazz; Soul"
    assert [str(value) for value in mutagen.asf.ASF(path)["WM/Genre"]] == ["Jazz; Soul"]


def test_a_wav_shows_its_mood_to_ffmpeg(shelf, bare):
    path = write(shelf, "a.wav", iff(bare["wav"], info(SONG)), field="MOOD", new="Happy")
    assert probed(path)["MOOD"] == "Happy"


def test_a_grouping_goes_where_each_player_looks(shelf, bare, ask_mpd):
    path = write(shelf, "a.mp3", bare["mp3"], field="GROUPING")
    for ask in (ask_ffmpeg, ask_taglib, ask_mpd):
        assert ask([path])[path]["GROUPING"] == ["Jazz"]
    assert_undone(shelf, path, bare["mp3"])


def test_a_grouping_spares_the_name_of_a_work(shelf, bare):
    content = id3v2({"WORK": "Symphony", "GROUPING": "Old"}) + bare["mp3"]
    path = write(shelf, "a.mp3", content, field="GROUPING", old="Old")
    assert ask_taglib([path])[path].items() >= {"WORK": ["Symphony"], "GROUPING": ["Jazz"]}.items()
    assert_undone(shelf, path, content)


def test_a_mood_in_id3v23_is_in_both_frames(shelf, bare):
    tag = mutagen.id3.ID3(write(shelf, "a.mp3", bare["mp3"], field="MOOD", new="Happy"), translate=False)
    assert (tag.version, tag["TXXX:MOOD"].text, tag["TMOO"].text) == ((2, 3, 0), ["Happy"], ["Happy"])


def with_junk(ogg):
    at = ogg.rindex(b"OggS")
    return ogg[:at] + b"junk" * 50 + ogg[at:]


def test_junk_between_ogg_pages_is_no_hindrance_while_their_count_stays(shelf, bare):
    path = write(shelf, "a.opus", content := with_junk(bare["opus"]))
    assert fields(path)["GENRE"] == ["Jazz"]
    audio = audio_checksums([path])
    assert_undone(shelf, path, content)
    assert audio_checksums([path]) == audio


def understated(content, name, order):
    at = content.index(name) + 4
    return content[:at] + struct.pack(order + "I", 20000) + content[at + 4 :]


def test_the_preview_and_the_write_refuse_with_the_true_cause(shelf, bare):
    unsynchsafe = b"ID3\3\0\0\0\0\0\xc8" + id3v2(SONG, padding=200)[10:210]
    # Its comments all but fill their page.
    note = f"NOTE={'x' * 64962}"
    ffmpeg("-f", "lavfi", "-i", "sine=d=2", "-bitexact", "-metadata", note, shelf.folder / "full.opus")
    full_page = (shelf.folder / "full.opus").read_bytes()
    cases = {
        "cut.wav": (understated(bare["wav"], b"data", "<"), "misstates the length of its audio"),
        "cut.aiff": (understated(bare["aiff"], b"SSND", ">"), "misstates the length of its audio"),
        "chain.ogg": (bare["ogg"] * 2, "chain of several Ogg streams"),
        "junk in chain.ogg": (bare["ogg"] + b"junk" + bare["opus"], "chain of several Ogg streams"),
        "junk.opus": (with_junk(full_page), "junk between its Ogg pages"),
        "size.mp3": (unsynchsafe + bare["mp3"], "not synchsafe"),
        "late.mp3": (b"dirt" * 5000 + bare["mp3"], "only after 20000 bytes"),
        "bought.m4a": (bare["m4a"].replace(b"mp4a", b"drms"), "copy-protected"),
        "old.wv": (bare["wv"] + id3v1(SONG), "reads only its ID3v1 tag"),
        "differ.mp3": (bare["mp3"] + ape({"TITLE": "Other"}) + id3v1(SONG), "no longer show the TITLE"),
    }
    for name, (content, _) in cases.items():
        (shelf.music / name).write_bytes(content)
    before = shelf.contents()
    shelf.write_plan([(path, "GENRE", "", "Doom") for path in before])
    for messages in (shelf("tag", "--plan", shelf.plan).stderr, shelf.apply(status=1).stderr):
        for name, (_, cause) in cases.items():
            assert re.search(f"{name}: .*{cause}", messages), name
    assert shelf.contents() == before
