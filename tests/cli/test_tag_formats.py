"""Each container gets its usual fields, and keeps everything else."""

import csv
import struct

import mutagen.apev2
import mutagen.id3
import pytest
from conftest import SHARED, ffmpeg
from tagging import audio_checksums, fields, others, probed
from tagging import shelf as shelf

FORMATS = SHARED / "data/formats/audio"
KINDS = {
    "v24.mp3": [],
    "v23.mp3": ["-id3v2_version", "3"],
    "bare.mp3": ["-id3v2_version", "0"],
    "a.flac": [],
    "a.ogg": [],
    "a.opus": [],
    "opus.ogg": ["-c:a", "libopus"],
    "flac.oga": ["-c:a", "flac"],
    "a.m4a": [],
    "index first.m4a": ["-movflags", "faststart"],
    "fragments.m4a": ["-movflags", "empty_moov", "-frag_duration", "1000000"],
    "mp4.mp3": ["-f", "ipod", "-c:a", "aac"],
    "bare.wav": ["-bitexact", "-map_metadata", "-1"],
    "a.aiff": ["-write_id3v2", "1"],
    "a.wv": [],
    "a.wma": [],
}


@pytest.mark.parametrize("name", KINDS)
def test_other_readers_find_the_labels(shelf, name):
    path = shelf.add(name, *KINDS[name], *([] if "bare" in name else ["-metadata", "title=Söng"]))
    original, audio = path.read_bytes(), audio_checksums([path])
    readable = path
    if name == "mp4.mp3":  # mutagen goes by the name
        readable = shelf.folder / "link.m4a"
        readable.symlink_to(path)
    before = fields(readable)

    shelf.write_plan([(path, "GENRE", "", "Jazz"), (path, "MOOD", "", "Радость")])
    shelf.apply()
    found = fields(readable)
    assert (found["GENRE"], found["MOOD"], others(found)) == (["Jazz"], ["Радость"], before)
    assert probed(path).items() >= {"GENRE": "Jazz", "MOOD": "Радость"}.items()
    assert audio_checksums([path]) == audio

    shelf.write_plan(
        [(path, field, "", "One; Two") for field in ("STYLE", "GROUPING", "COMPOSER", "COMMENT")]
    )
    shelf.apply()
    values = [value for name, value in fields(readable).items() if not name.startswith("EARMARK")]
    assert sum("One" in value and "Two" in value for value in values) == 4
    shelf("undo")
    shelf("undo")
    assert path.read_bytes() == original


@pytest.mark.parametrize(("version", "frame"), [(3, "TXXX:MOOD"), (4, "TMOO")])
def test_id3_keeps_its_version_and_its_cover(shelf, version, frame):
    ffmpeg("-f", "lavfi", "-i", "color=s=64x64", "-frames:v", "1", cover := shelf.folder / "c.jpg")
    path = shelf.add(
        "a.mp3", "-i", cover, "-map", "0", "-map", "1", "-c:v", "copy", "-id3v2_version", version
    )
    shelf.tag("--write")
    tag = mutagen.id3.ID3(path, translate=False)
    assert tag.version == (2, version, 0)
    assert tag[frame].text == (["Happy; Relaxing"] if version == 3 else ["Happy", "Relaxing"])
    assert tag.getall("APIC")[0].data == cover.read_bytes()


def test_a_new_id3v2_tag_hides_nothing_of_the_older_tags(shelf):
    path = shelf.add("a.mp3", "-id3v2_version", "0")
    ape = mutagen.apev2.APEv2()
    ape.update({"MP3GAIN_MINMAX": "1,2", "Album": "Album"})
    ape.save(path)
    original = path.read_bytes() + struct.pack("3s30s30s64xB", b"TAG", b"Song", b"Singer", 255)
    path.write_bytes(original)
    shelf.tag("--write")
    assert path.read_bytes().endswith(original)
    assert (
        probed(path).items()
        >= {"TITLE": "Song", "ARTIST": "Singer", "ALBUM": "Album", "GENRE": "Jazz"}.items()
    )
    shelf("undo")
    assert path.read_bytes() == original


def test_a_wav_gets_the_genre_in_its_info_list_too(shelf):
    path = shelf.add("a.wav", "-metadata", "title=Song")
    original = path.read_bytes()
    shelf.tag("--write")
    assert probed(path).items() >= {"TITLE": "Song", "GENRE": "Jazz"}.items()
    assert (fields(path)["GENRE"], fields(path)["MOOD"]) == (["Jazz"], ["Happy", "Relaxing"])
    shelf("undo")
    assert path.read_bytes() == original


def test_files_that_cannot_be_tagged_safely_are_refused(shelf):
    shelf.add("matroska.mp3", "-f", "matroska", "-c:a", "mp3")
    shelf.add("piped.wav", "-seekable", "0")
    shelf.add("latin.flac", "-metadata", "genre=Vari\udce9t\udce9")
    before = shelf.contents()
    preview = shelf.tag().stderr
    assert preview.count("cannot be written") == 3 and "Would change 0 of 3" in preview
    errors = shelf.tag("--write", status=1).stderr
    assert all(cause in errors for cause in ("this kind of file", "length of its audio", "cannot be read"))
    assert shelf.contents() == before


def test_a_value_that_cannot_be_read_is_not_lost_beside_one_that_can(shelf):
    file = mutagen.File(path := shelf.add("a.flac"))
    file["genre"] = ["Pop", "Variete"]
    file.save()
    path.write_bytes(original := path.read_bytes().replace(b"Variete", b"Vari\xe9t\xe9"))
    assert "cannot be read" in shelf.tag("--write", "--append", status=1).stderr
    assert path.read_bytes() == original


def readable_fields(paths):
    found = {}
    for path in paths:
        try:
            found[path] = fields(path)
        except Exception:  # mutagen fails on damaged files in many ways
            continue
    return found


@pytest.mark.skipif(not FORMATS.exists(), reason=f"needs {FORMATS}")
def test_every_sample_file_is_tagged_unharmed_or_refused(shelf):
    with (FORMATS / "manifest.csv").open(encoding="utf-8") as file:
        manifest = {shelf.copy(FORMATS / row["path"], row["path"]): row for row in csv.DictReader(file)}
    playable = [path for path, row in manifest.items() if row["ffmpeg_decodes"] == "yes"]
    original, before, audio = shelf.contents(), readable_fields(manifest), audio_checksums(playable)

    def rows(path):
        present = before.get(path, {})
        if path in playable and b"IGNR" in original[path]:  # mutagen does not read a WAV's INFO list
            present = {"GENRE": [probed(path).get("GENRE", "")]} | present
        return [(path, name, "; ".join(present.get(name, [])), new) for name, new in labels.items()]

    labels = {"GENRE": "Hip-Hop; Jazz", "MOOD": "Happy; Радость"}
    shelf.write_plan([row for path in manifest for row in rows(path)])
    messages = shelf.apply(status=1).stderr
    tagged = {path for path, content in shelf.contents().items() if content != original[path]}
    assert all((path in tagged) != (f"{path}: " in messages) for path in manifest)
    whole = [path for path in playable if f"{path}: it is cut short" not in messages]
    assert len(tagged.intersection(playable)) > 0.9 * len(whole)
    assert audio_checksums(playable) == audio

    after = readable_fields(before)
    for path in tagged.intersection(before):
        assert others(after[path]).items() >= others(before[path]).items(), path
        if "GENRE" in after[path] or len(before[path]) > 1:
            assert {name: "; ".join(after[path][name]) for name in labels} == labels, path
        else:  # mutagen sees no tags in a QuickTime-style meta atom
            assert probed(path)["GENRE"] == "Hip-Hop", path

    shelf("undo")
    # A file comes back byte for byte, unless a faulty length or checksum had to be put right.
    mended = [path for path, content in shelf.contents().items() if content != original[path]]
    for path, found in readable_fields(before.keys() & mended).items():
        assert found.items() >= before[path].items() and found.get("GENRE") == before[path].get("GENRE")
    assert len(mended) <= 7
    assert audio_checksums(playable) == audio
