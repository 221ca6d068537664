"""Each container gets its usual fields, and keeps everything else."""

import csv
import re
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
    values = [value for name, value in fields(readable).items() if not name.startswith(("EARMARK", "TIT1"))]
    assert sum("One" in value and "Two" in value for value in values) == 4  # TIT1 repeats GRP1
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
    path = shelf.add("binary.wv")  # its genre is flagged as not being text
    file = mutagen.File(path)
    file["Genre"] = mutagen.apev2.APEBinaryValue(b"Pop")
    file.save()
    before = shelf.contents()
    preview = shelf.tag().stderr
    assert preview.count("cannot be written") == 3 and "Would change 0 of 3" in preview
    errors = shelf.tag("--write", status=1).stderr
    assert all(cause in errors for cause in ("this kind of file", "length of its audio", "cannot be read"))
    assert shelf.contents() == before


def test_listening_to_a_copy_protected_file_gives_that_as_the_cause(shelf):
    keys = ["-encryption_key", "ab" * 16, "-encryption_kid", "cd" * 16]
    shelf.add("common.m4a", "-encryption_scheme", "cenc-aes-ctr", *keys)
    path = shelf.add("fairplay.m4a")
    path.write_bytes(path.read_bytes().replace(b"mp4a", b"drms"))
    assert shelf.tag("--write", status=1).stderr.count("m4a: it is copy-protected") == 2


def test_a_genre_in_latin_1_is_read_and_kept(shelf):
    file = mutagen.File(path := shelf.add("a.flac"))
    file["genre"] = ["Pop", "Variete"]
    file.save()
    path.write_bytes(original := path.read_bytes().replace(b"Variete", b"Vari\xe9t\xe9"))
    shelf.tag("--write", "--append")
    assert fields(path)["GENRE"] == ["Pop", "Variété", "Jazz"]
    shelf("undo")
    assert path.read_bytes() == original


def readable_fields(paths):
    found = {}
    for path in paths:
        try:
            found[path] = fields(path)
        except Exception:  # mutagen fails on damaged files in many ways
            continue
    return found


# The sample files that FFmpeg plays and that are not written, by the cause that is given.
REFUSED = {
    "this kind of file": [
        "scipy/test-44100Hz-le-1ch-4bytes-rf64.wav",
        "scipy/test-8000Hz-le-3ch-5S-24bit-rf64.wav",
        "taglib/rf64.wav",
        "scipy/test-8000Hz-be-3ch-5S-24bit.wav",
        "tinytag/multi_stream.ogv",
        "mutagen/sample_length.oggtheora",
        "taglib/multiplex.ogg",
        "mutagen/empty.aac",
        "taglib/empty1s.aac",
        "mutagen/silence-44-s.ac3",
        "mutagen/silence-44-s.eac3",
        "mutagen/5644800-2ch-s01-silence.dff",
        "taglib/empty10ms.dff",
        "taglib/no-tags.mka",
        "taglib/2sec-silence.shn",
    ],
    "interleaves several Ogg streams": ["mutagen/multiplexed.spx"],
    "damaged": ["mutagen/52-too-short-block-size.flac"],
    "it is cut short": [
        "mediafile/emptylist.mp3",
        "mutagen/bad-xing.mp3",
        "mutagen/issue_29.wma",
        "mutagen/xing.mp3",
        "taglib/empty-seektable.flac",
        "taglib/id3v22-tda.mp3",
        "taglib/invalid-frames3.mp3",
        "taglib/lame_cbr.mp3",
        "taglib/lame_vbr.mp3",
        "taglib/mpeg2.mp3",
        "tinytag/id3_xxx_lang.mp3",
        "tinytag/id3v22-test.mp3",
        "tinytag/lossless.wma",
        "tinytag/test.opus",
        "tinytag/variable-block.flac",
        "tinytag/vbr_xing_header_2channel.mp3",
        "tinytag/vbri.mp3",
    ],
    "does not state the length of its audio": ["taglib/zero-size-chunk.wav"],
}
# Earmark finds another genre than mutagen: none in a damaged file, and one in an appended or second tag.
OTHER_GENRES = {
    "mutagen/52-too-short-block-size.flac": "",
    "mutagen/audacious-trailing-id32-apev2.mp3": "blub",
    "mutagen/audacious-trailing-id32-id31.mp3": "Silence",
    "taglib/duplicate_id3v2.mp3": "Punk",
}
# FFmpeg's last packet of these runs on into their APE tag, which gets the genre too.
ENDING_IN_APE = {"taglib/ape.mp3", "taglib/ape-id3v2.mp3", "mutagen/audacious-trailing-id32-apev2.mp3"}
# mutagen cannot parse their meta atoms, which lack a version.
UNREAD_BY_MUTAGEN = {"taglib/non-full-meta.m4a", "taglib/nonprintable-atom-type.m4a"}
# Undo gives these back with a fault put right.
MENDED = {
    "tinytag/id3_header_with_a_zero_byte.wav",  # the length of the whole
    "scipy/test-44100Hz-le-1ch-4bytes.wav",  # likewise
    "taglib/noise.aif",  # likewise
    "taglib/noise_odd.aif",  # the byte that pads the last chunk
    "scipy/test-8000Hz-le-5ch-9S-5bit.wav",  # likewise
    "taglib/lowercase-fields.ogg",  # the checksum of the comments' page
}


@pytest.mark.slow
@pytest.mark.skipif(not FORMATS.exists(), reason=f"needs {FORMATS}")
def test_every_sample_file_is_tagged_unharmed_or_refused(shelf):
    with (FORMATS / "manifest.csv").open(encoding="utf-8") as file:
        manifest = {shelf.copy(FORMATS / row["path"], row["path"]): row for row in csv.DictReader(file)}
    playable = [path for path, row in manifest.items() if row["ffmpeg_decodes"] == "yes"]
    original, before, audio = shelf.contents(), readable_fields(manifest), audio_checksums(playable)

    def names(paths):
        return {manifest[path]["path"] for path in paths}

    def rows(path):
        present = before.get(path, {})
        if path in playable and b"IGNR" in original[path]:  # mutagen does not read a WAV's INFO list
            present = {"GENRE": [probed(path).get("GENRE", "")]} | present
        if (genre := OTHER_GENRES.get(manifest[path]["path"])) is not None:
            present = present | {"GENRE": [genre]}
        return [(path, name, "; ".join(present.get(name, [])), new) for name, new in labels.items()]

    labels = {"GENRE": "Hip-Hop; Jazz", "MOOD": "Happy; Радость"}
    shelf.write_plan([row for path in manifest for row in rows(path)])
    messages = shelf.apply(status=1).stderr
    tagged = {path for path, content in shelf.contents().items() if content != original[path]}
    assert all((path in tagged) != (f"{path}: " in messages) for path in manifest)
    refused = {name: cause for cause, some in REFUSED.items() for name in some}
    assert names(set(playable) - tagged) == set(refused)
    for name, cause in refused.items():
        assert re.search(f"{re.escape(name)}: .*{cause}", messages), name
    for path, checksum in audio_checksums(playable).items():
        if manifest[path]["path"] in ENDING_IN_APE:
            assert original[path].partition(b"APETAGEX")[0][-4000:] + b"APETAGEX" in path.read_bytes()
        else:
            assert checksum == audio[path], path

    after = readable_fields(before)
    for path in tagged.intersection(before):
        assert others(after[path]).items() >= others(before[path]).items(), path
        if manifest[path]["path"] in UNREAD_BY_MUTAGEN:
            assert probed(path)["GENRE"] == "Hip-Hop"
        else:
            assert {name: "; ".join(after[path][name]) for name in labels} == labels, path

    shelf("undo")
    mended = [path for path, content in shelf.contents().items() if content != original[path]]
    assert names(mended) == MENDED
    for path, found in readable_fields(before.keys() & mended).items():
        assert found.items() >= before[path].items() and found.get("GENRE") == before[path].get("GENRE")
    assert audio_checksums(playable) == audio
