"""The manual: its commands run as they are written, and its links lead somewhere."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT, Earmark, ffmpeg
from mutagen.id3 import ID3, TCON

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
CRATES = {"warm-up": "jazz", "peak": "metal", "trance": "disco"}
SHEET = 'FILE "Album.flac" WAVE\n' + "".join(
    f"TRACK 0{track + 1} AUDIO\nINDEX 01 00:{track}0:00\n" for track in range(3)
)


def name_of(page):
    return str(page.relative_to(ROOT))


def commands_of(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [line for line in lines if line.startswith("earmark ")]


def copy_all(files, folder):
    folder.mkdir(parents=True)
    return [shutil.copyfile(file, folder / file.name) for file in files]


@pytest.fixture(scope="module")
def reader(shared, tmp_path_factory):
    """The home folder of someone who has the files that the manual names, and has scanned them."""
    reader = Earmark(tmp_path_factory.mktemp("reader"))
    home = reader.folder
    for crate, genre in CRATES.items():
        clips = sorted((shared / "data/gtzan" / genre).glob("*.mp3"))
        copy_all(clips[::10], home / "Crates" / crate)
        music = copy_all(clips[1::4], home / "Music" / genre)
        for clip in music[::2]:  # tagged as most collections are: partly, and in several spellings
            tags = ID3()
            tags.add(TCON(text=genre if clip.stem.endswith("1") else genre.title()))
            tags.save(clip)
    shutil.copyfile(clips[2], home / "Music/song.mp3")
    ffmpeg("-i", clips[1], "song.flac", "demo.wav", cwd=home)
    (home / "crate.m3u8").write_text("".join(f"{clip.relative_to(home)}\n" for clip in music[:8]))

    (home / "Album").mkdir()
    ffmpeg("-i", clips[3], home / "Album/Album.flac")
    (home / "Album/Album.cue").write_text(SHEET)

    scores = copy_all(sorted((shared / "data/midi-asap-scores").rglob("*.mid"))[:4], home / "MIDI")
    scores[0].rename(home / "MIDI/nocturne.mid")
    for composer in ("bach", "chopin", "liszt"):
        pieces = sorted((shared / "data/midi-asap-scores" / composer).glob("*.mid"))
        copy_all(pieces[:6], home / "Composers" / composer)

    reader("scan", "Music")
    reader("train", "Crates", "-o", "crates.model")
    return reader


@pytest.fixture
def home(reader, tmp_path):
    """The reader's folder, restored after each page. It cannot move, as the library holds its paths."""
    saved = shutil.copytree(reader.folder, tmp_path / "saved", symlinks=True)
    yield reader.folder
    shutil.rmtree(reader.folder)
    shutil.copytree(saved, reader.folder, symlinks=True)


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(commands_of, PAGES)), ids=name_of)
def test_the_commands_of_the_manual_run(page, reader, home):
    env = reader.env | {"HOME": str(home), "PATH": f"{BUILD}:{os.environ['PATH']}"}
    options = {"cwd": home, "env": env, "text": True, "stdin": subprocess.DEVNULL}
    for command in commands_of(page):
        if command.startswith("earmark app"):
            serve = "exec " + command.replace("earmark app", "earmark app --no-open --port 0")
            with subprocess.Popen(["bash", "-c", serve], stdout=subprocess.PIPE, **options) as app:
                address = app.stdout.readline()
                app.terminate()
            assert address.startswith("http://127.0.0.1:"), command
        else:
            done = subprocess.run(["bash", "-c", command], capture_output=True, **options)
            assert done.returncode == 0, (command, done.stderr)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_of_the_manual_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), (path, anchor)
