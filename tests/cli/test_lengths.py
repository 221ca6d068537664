"""A file has its true length, whatever is around or inside its audio. Only a damaged one is called so."""

import random
import re
import struct

import pytest
from conftest import ffmpeg, tune, write_wav

SECONDS = 8
KINDS = {
    "a.mp3": [],
    "vbr.mp3": ["-q:a", 5],
    "bare.mp3": ["-write_xing", 0, "-id3v2_version", 0],
    "a.aac": ["-aac_coder", "fast"],
    "a.m4a": ["-aac_coder", "fast", "-movflags", "faststart"],
    "a.ac3": [],
    "a.flac": [],
    "a.wv": [],
    "a.tta": [],
    "a.wav": [],
    "a.aiff": [],
    "a.wma": [],
    "a.mka": ["-c:a", "flac"],
    "a.ogg": [],
    "a.opus": ["-compression_level", 0],
    "flac.oga": ["-c:a", "flac"],
    "a.spx": ["-ar", 16000],
}
OGG = ["a.ogg", "a.opus", "flac.oga", "a.spx"]
# FFmpeg takes a tag that is not at an end, or has no footer there, as part of the AC-3 frame before it.
SWALLOWS_TAGS = ["a.ac3"]
COVER = random.Random(0).randbytes(300_000)
ID3V1 = b"TAG" + b"One".ljust(124, b"\0") + b"\xff"


def encoded(folder, samples, rate, *options):
    source = write_wav(folder / "source.wav", samples, rate)
    ffmpeg("-i", source, *[x for name, own in KINDS.items() for x in (*options, *own, name)], cwd=folder)
    return {name: (folder / name).read_bytes() for name in KINDS}


@pytest.fixture(scope="module")
def mono(tmp_path_factory):
    """The bytes of a piece in each of KINDS."""
    return encoded(tmp_path_factory.mktemp("mono"), tune("dance", 1, SECONDS, 32000), 32000)


@pytest.fixture(scope="module")
def stereo(tmp_path_factory):
    """Another piece, at another rate."""
    return encoded(tmp_path_factory.mktemp("stereo"), tune("piano", 2, SECONDS, 48000), 48000, "-ac", 2)


def ape_tag(cover):
    value = b"cover.jpg\0" + cover
    item = struct.pack("<II", len(value), 2) + b"Cover Art (Front)\0" + value
    start = b"APETAGEX" + struct.pack("<III", 2000, len(item) + 32, 1)
    return start + struct.pack("<I8x", 0xA0000000) + item + start + struct.pack("<I8x", 0x80000000)


def id3v2_tag(cover, footer=False):
    def synchsafe(size):
        return bytes(size >> shift & 127 for shift in (21, 14, 7, 0))

    picture = b"\0image/jpeg\0\3\0" + cover
    frame = b"APIC" + synchsafe(len(picture)) + b"\0\0" + picture
    fields = bytes([4, 0, 0x10 * footer]) + synchsafe(len(frame))
    return b"ID3" + fields + frame + (b"3DI" + fields) * footer


def lyrics_tag():
    body = b"LYRICSBEGIN" + b"LYR50000" + b"la la" * 10_000
    return body + b"%06dLYRICS200" % len(body)


def scanned(earmark, files, *options):
    for name, content in files.items():
        (earmark.folder / name).write_bytes(content)
    return earmark.scan(*files, "--rescan", *options, status=(0, 1))


def misread(earmark, files, seconds):
    """The files that do not have this length, or that get a message, by excerpts or whole."""
    return {
        (name, *options): (track.get("seconds"), track.get("message"))
        for options in ([], ["--whole"])
        for name, track in scanned(earmark, files, *options).items()
        if "message" in track or abs(track["seconds"] - seconds) > 0.025 * seconds
    }


AROUND = {
    "ape": (b"", ape_tag(COVER)),
    "ape-lyrics-id3v1": (b"", ape_tag(COVER) + lyrics_tag() + ID3V1),
    "id3v2-behind": (b"", id3v2_tag(COVER, footer=True)),
    "id3v2-twice-before": (id3v2_tag(4 * COVER) + id3v2_tag(COVER), b""),
    "ape-before": (ape_tag(COVER), b""),
}


@pytest.mark.parametrize("tags", AROUND)
def test_large_tags_are_no_part_of_the_sound(earmark, mono, tags):
    before, behind = AROUND[tags]
    plain = scanned(earmark, mono)
    tagged = scanned(earmark, {f"tagged-{name}": before + data + behind for name, data in mono.items()})
    assert not any("message" in track for track in plain.values())
    assert [{**track, "path": path.removeprefix("tagged-")} for path, track in tagged.items()] == list(
        plain.values()
    )


def test_an_id3v2_tag_behind_needs_no_footer(earmark, mono):
    files = {name: mono[name] + id3v2_tag(COVER) for name in KINDS if name not in SWALLOWS_TAGS}
    assert misread(earmark, files, SECONDS) == {}


def test_timestamps_may_start_late(earmark, mono):
    copies = {name: name for name in (*OGG, "a.mka", "a.m4a", "a.wma")}
    copies |= {"a.webm": "a.opus", "a.ts": "a.aac", "a.flv": "a.aac", "a.nut": "a.flac"}
    for name in set(copies.values()):
        (earmark.folder / name).write_bytes(mono[name])
    inputs, outputs, names = [], [], []
    for index, (name, source) in enumerate(copies.items()):
        inputs += ["-i", source]
        for offset in (3, 1000):
            names.append(f"late-{offset}-{name}")
            outputs += ["-map", index, "-c", "copy", "-output_ts_offset", offset, names[-1]]
    ffmpeg(*inputs, *outputs, cwd=earmark.folder)
    assert misread(earmark, {name: (earmark.folder / name).read_bytes() for name in names}, SECONDS) == {}


def test_a_video_may_outlast_its_sound(earmark, song):
    video = ["-f", "lavfi", "-i", "color=s=64x64:d=30:r=2", "-i", song / "a.m4a"]
    ffmpeg(*video, "-c:a", "copy", "a.mkv", "-c:a", "copy", "a.mp4", cwd=earmark.folder)
    files = {name: (earmark.folder / name).read_bytes() for name in ("a.mkv", "a.mp4")}
    assert misread(earmark, files, 20) == {}


@pytest.mark.parametrize("between", [b"", ape_tag(COVER) + ID3V1 + id3v2_tag(COVER)], ids=["bare", "tagged"])
def test_joined_files_may_differ_in_rate_and_channels(earmark, mono, stereo, between):
    files = {
        name: mono[name] + between + stereo[name]
        for name in KINDS
        if not between or name not in SWALLOWS_TAGS
    }
    assert misread(earmark, files, 2 * SECONDS) == {}


def test_each_link_of_a_chained_ogg_file_is_heard(earmark, mono, stereo):
    files = {f"{a}-{b}.ogg": mono[a] + stereo[b] + mono[a] for a in OGG[:3] for b in OGG}
    assert misread(earmark, files, 3 * SECONDS) == {}

    # The same sound as one stream.
    (earmark.folder / "a.flac").write_bytes(mono["a.flac"])
    (earmark.folder / "b.flac").write_bytes(stereo["a.flac"])
    inputs = ["-i", "a.flac", "-i", "b.flac", "-i", "a.flac"]
    ffmpeg(*inputs, "-filter_complex", "concat=n=3:v=0:a=1", "one.flac", cwd=earmark.folder)
    chained, one = earmark.lines("scan", "flac.oga-flac.oga.ogg", "one.flac")
    assert chained["genre"]["scores"] == pytest.approx(one["genre"]["scores"], abs=0.02)


def test_a_link_that_cannot_be_read_is_reported_and_the_rest_are_heard(earmark, mono, stereo):
    unknown = mono["a.opus"].replace(b"OpusHead", b"NoneHead")
    [track] = scanned(earmark, {"a.ogg": mono["a.ogg"] + unknown + stereo["a.opus"]}).values()
    assert track["seconds"] == pytest.approx(2 * SECONDS, abs=0.1)
    assert track["message"] == "partly readable: skipped 1 Ogg stream"


def test_monkeys_audio_is_timed_to_its_last_sample(earmark):
    # FFmpeg cannot encode it, but a frame may just say that it is silent.
    frames, samples, last_samples, rate = 3, 294_912, 200_000, 44100
    frame = struct.pack("<II24x", 1 << 31, 3)
    header = struct.pack("<HHIIIHHI", 2000, 0, samples, last_samples, frames, 16, 2, rate)
    sizes = struct.pack("<H2x7I16x", 3990, 52, len(header), 4 * frames, 0, frames * len(frame), 0, 0)
    starts = [52 + len(header) + 4 * frames + i * len(frame) for i in range(frames)]
    file = b"MAC " + sizes + header + struct.pack(f"<{frames}I", *starts) + frames * frame
    (earmark.folder / "a.ape").write_bytes(file)
    [track] = earmark.lines("scan", "a.ape")
    assert track["seconds"] == pytest.approx((2 * samples + last_samples) / rate, abs=0.01)
    assert (track["status"], track.get("message")) == ("silent", None)


@pytest.mark.parametrize("options", [[], ["--whole"]])
def test_a_file_that_is_cut_short_says_so(earmark, mono, options):
    # These are bare runs of frames, with no length anywhere.
    cannot_tell = {"bare.mp3", "a.aac", "a.ac3"}
    cut = {name: data[: len(data) * 2 // 3] for name, data in mono.items() if name not in cannot_tell}
    heard = {}
    for name, track in scanned(earmark, cut, *options).items():
        said = re.match(r"partly readable: it ends after ([\d.]+) ", track.get("message", ""))
        heard[name] = said and float(said[1])
    assert heard == dict.fromkeys(cut, pytest.approx(SECONDS * 2 / 3, abs=1.4))
