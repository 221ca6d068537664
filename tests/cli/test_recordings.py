"""A file is known again by its audio: through other programs' retags, and never as another song."""

import base64
import os
import shutil
import subprocess

import mutagen
import numpy as np
import pytest
from conftest import ffmpeg, tune, write_wav
from mutagen import apev2, flac, id3, mp4

EXTENSIONS = ["mp3", "aac", "flac", "ogg", "opus", "oga", "m4a", "wav", "aiff", "wma", "wv", "tta", "mka"]
LONG_TEXT = "la " * 9000
COVER = np.random.default_rng(0).bytes(200_000)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """One song in each format."""
    folder = tmp_path_factory.mktemp("originals")
    source = write_wav(tmp_path_factory.mktemp("source") / "a.wav", tune("fuzz", 1, 7, 44100), 44100)
    outputs = [["-metadata", "title=Old", f"a.{extension}"] for extension in EXTENSIONS]
    ffmpeg("-i", source, *(word for output in outputs for word in output), cwd=folder)
    return folder


def remux(path, *options):
    copy = path.with_stem("copy")
    ffmpeg("-i", path, *options, "-c", "copy", copy)
    copy.replace(path)


def retag_with_ffmpeg(path):
    options = {
        ".aac": ["-write_id3v2", 1],
        ".ogg": ["-page_duration", 50_000],
        ".opus": ["-page_duration", 50_000],
        ".m4a": ["-movflags", "faststart"],
    }
    remux(path, "-metadata", f"comment={LONG_TEXT}", *options.get(path.suffix, []))


def add_cover_with_mutagen(path):
    picture = flac.Picture()
    picture.data = COVER
    if path.suffix == ".aac":
        file = id3.ID3()
        file.add(id3.APIC(data=COVER))
        file.save(path)
        return
    file = mutagen.File(path)
    if path.suffix in (".mp3", ".wav", ".aiff", ".tta"):
        if file.tags is None:
            file.add_tags()
        file.tags.add(id3.APIC(data=COVER))
    elif path.suffix == ".flac":
        file.add_picture(picture)
    elif path.suffix == ".m4a":
        file["covr"] = [mp4.MP4Cover(COVER)]
    elif path.suffix in (".wv", ".wma"):
        file["Cover"] = COVER
    else:
        file["metadata_block_picture"] = base64.b64encode(picture.write()).decode()
    file.save()


def strip_with_mutagen(path):
    mutagen.File(path).delete()


def add_foreign_tags(path):
    ape = apev2.APEv2()
    ape["Lyrics"] = LONG_TEXT
    ape.save(path)
    before = id3.ID3()
    before.add(id3.TIT2(text="New"))
    before.save(path, v1=id3.ID3v1SaveOptions.CREATE)


def retag_with_metaflac(path):
    for option in ("--add-seekpoint=1s", "--add-padding=5000", "--add-replay-gain", "--set-tag=GENRE=Ska"):
        subprocess.run(["metaflac", option, path], check=True)


def add_chapters(path):
    chapters = path.parent.parent / "chapters.txt"
    chapters.write_text(";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=3\ntitle=One\n")
    remux(path, "-i", chapters, "-map_chapters", 1)


@pytest.mark.parametrize(
    ("retag", "extensions"),
    [
        (retag_with_ffmpeg, EXTENSIONS),
        (add_cover_with_mutagen, [e for e in EXTENSIONS if e != "mka"]),  # which mutagen does not know
        (strip_with_mutagen, ["mp3", "flac", "ogg", "opus", "oga", "m4a", "wma", "wv"]),
        (add_foreign_tags, ["mp3", "aac", "flac", "tta"]),
        (retag_with_metaflac, ["flac"]),
        (add_chapters, ["m4a", "mp3", "opus"]),
    ],
)
def test_a_file_that_is_retagged_and_renamed_is_not_decoded_again(earmark, originals, retag, extensions):
    music = earmark.folder / "music"
    music.mkdir()
    paths = [shutil.copyfile(originals / f"a.{e}", music / f"a.{e}") for e in extensions]
    before = [track["genre"] for track in earmark.lines("scan", music)]
    for path in paths:
        retag(path)
        assert path.read_bytes() != (originals / path.name).read_bytes()
        path.rename(path.with_stem("b"))
    assert earmark.analysed(music) == 0
    assert [track["genre"] for track in earmark.lines("scan", music)] == before


@pytest.mark.parametrize(
    "output", [["wav"], ["mp3"], ["wma"], ["mp2"], ["-vbr", "off", "opus"]], ids=lambda output: output[-1]
)
def test_songs_of_one_size_that_are_mostly_silence_keep_their_own_answers(earmark, output):
    *options, extension = output
    music = earmark.folder / "music"
    music.mkdir()
    paths = [music / f"{name}.{extension}" for name in "ab"]
    for path, style in zip(paths, ("fuzz", "piano"), strict=True):
        sound = np.pad(tune(style, 2, 6), (11 * 22050, 23 * 22050))
        ffmpeg("-i", write_wav(earmark.folder / "source.wav", sound), *options, "-bitexact", path)
        os.utime(path, (1e9, 1e9))
    assert paths[0].stat().st_size == paths[1].stat().st_size

    first, second = (track["genre"] for track in earmark.lines("scan", music))
    assert first != second
    for path, name in zip(paths, "zy", strict=True):
        path.rename(path.with_stem(name))
    assert [track["genre"] for track in earmark.lines("scan", music)] == [second, first]


@pytest.mark.parametrize("extension", ["wav", "mp3", "flac", "ogg"])
def test_an_edit_that_keeps_the_length_is_heard_anew(earmark, extension):
    path = earmark.folder / f"a.{extension}"
    sound = tune("piano", 3, 12)
    for _ in range(2):
        ffmpeg("-i", write_wav(earmark.folder / "source.wav", sound), "-bitexact", path)
        assert earmark.analysed(path) == 1
        sound[5 * 22050 : 6 * 22050] *= 0.5
