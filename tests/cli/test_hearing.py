"""Decoding: the answer depends on the music alone, and a bad file costs one line."""

import csv
import http.server
import shutil
import struct
import subprocess
import threading

import numpy as np
import pytest
from conftest import ffmpeg, tune, write_wav


def gap(a, b):
    return max(
        abs(a[model]["scores"][label] - score)
        for model in ("genre", "mood")
        for label, score in b[model]["scores"].items()
    )


@pytest.fixture(scope="module")
def long_song(tmp_path_factory):
    """Long enough to be heard by seeking, and changing enough that a wrong place would show."""
    samples = np.concatenate([tune(style, 7, 16, 44100) for style in ("piano", "dance", "fuzz", "dance")])
    return write_wav(tmp_path_factory.mktemp("long") / "long.wav", samples, 44100)


LOSSLESS = {
    "a.flac": [],
    "a.aiff": [],
    "a.au": [],
    "a.wv": [],
    "a.tta": [],
    "alac.m4a": ["-c:a", "alac"],
    "float.wav": ["-c:a", "pcm_f32le"],
    "quiet.wav": ["-af", "volume=-40dB", "-c:a", "pcm_f32le"],
    "stereo.wav": ["-ac", 2],
    "left.wav": ["-af", "pan=stereo|c0=c0"],
    "inverted.wav": ["-af", "pan=stereo|c0=c0|c1=-1*c0"],
    "surround.flac": ["-ac", 6],
    "96k.flac": ["-ar", 96000, "-sample_fmt", "s32"],
    "48k.flac": ["-ar", 48000],
    "22k.flac": ["-ar", 22050],
    "16k.flac": ["-ar", 16000],
    "tagged.flac": ["-metadata", "genre=Polka", "-metadata", "artist=Bach"],
    "two-streams.mka": ["-map", 0, "-map", 0, "-c:a", "flac"],
}
LOSSY = {
    "a.mp3": ["-b:a", "192k"],
    "no-header.mp3": ["-q:a", 2, "-write_xing", 0],
    "a.m4a": ["-aac_coder", "fast", "-b:a", "192k"],
    "a.aac": ["-aac_coder", "fast", "-b:a", "192k"],
    "a.ogg": ["-q:a", 6],
    "a.opus": ["-b:a", "160k"],
    "a.wma": ["-b:a", "192k"],
    "a.ac3": ["-b:a", "192k"],
}


@pytest.mark.parametrize(("kinds", "allowed"), [(LOSSLESS, 0.03), (LOSSY, 0.15)], ids=["lossless", "lossy"])
def test_the_form_of_a_file_does_not_change_the_answer(earmark, long_song, kinds, allowed):
    ffmpeg(
        "-i",
        long_song,
        *[part for name, options in kinds.items() for part in (*options, name)],
        cwd=earmark.folder,
    )
    original, *copies = earmark.lines("scan", long_song, *kinds)
    assert {track["path"]: gap(track, original) for track in copies if gap(track, original) > allowed} == {}
    assert [track["seconds"] for track in copies] == pytest.approx([64] * len(kinds), abs=0.15)
    assert not any("message" in track for track in copies)


def test_a_wrong_name_or_header_does_not_change_the_answer(earmark, long_song):
    folder = earmark.folder
    ffmpeg("-i", long_song, "a.flac", "-q:a", 2, "a.mp3", cwd=folder)
    wav, flac, mp3 = long_song.read_bytes(), (folder / "a.flac").read_bytes(), (folder / "a.mp3").read_bytes()
    count_at = mp3.index(b"Xing") + 8
    wrong = {
        "wav": [wav[:40] + struct.pack("<I", size) + wav[44:] for size in (0, 100_000, 2**31, 2**32 - 1)],
        "flac": [flac[:22] + struct.pack(">I", samples) + flac[26:] for samples in (0, 441_000, 10**9)],
        "mp3": [mp3[:count_at] + struct.pack(">I", frames) + mp3[count_at + 4 :] for frames in (0, 10**6)],
    }
    for kind, contents in wrong.items():
        names = [f"{kind}{i}.{kind}" for i in range(len(contents))] + [f"{kind}-in-disguise.m4a"]
        right = long_song if kind == "wav" else folder / f"a.{kind}"
        for name, content in zip(names, [*contents, right.read_bytes()], strict=True):
            (folder / name).write_bytes(content)
        original, *copies = earmark.lines("scan", right, *names)
        for track in copies:
            assert (track["seconds"], gap(track, original)) == pytest.approx((64, 0), abs=0.06), track["path"]


def test_an_mp3_that_claims_to_be_shorter_is_heard_to_its_end(earmark, long_song):
    ffmpeg("-i", long_song, "-q:a", 2, "a.mp3", cwd=earmark.folder)
    mp3 = (earmark.folder / "a.mp3").read_bytes()
    at = mp3.index(b"Xing") + 8
    (earmark.folder / "short.mp3").write_bytes(mp3[:at] + struct.pack(">I", 300) + mp3[at + 4 :])
    for options in ([], ["--whole"]):
        original, copy = earmark.lines("scan", "a.mp3", "short.mp3", *options)
        assert (copy["seconds"], gap(copy, original)) == pytest.approx((64, 0), abs=0.06)


@pytest.mark.parametrize("kind", ["mp3", "ogg", "opus", "flac"])
def test_joined_files_are_read_to_the_real_end(earmark, song, kind):
    ffmpeg("-i", song / "a.wav", f"a.{kind}", cwd=earmark.folder)
    (earmark.folder / f"joined.{kind}").write_bytes(2 * (earmark.folder / f"a.{kind}").read_bytes())
    for options in ([], ["--whole"]):
        [track] = earmark.lines("scan", f"joined.{kind}", *options)
        assert track["seconds"] == pytest.approx(40, abs=0.2)
        assert "message" not in track


def test_covers_and_video_are_passed_over(earmark, song):
    ffmpeg("-f", "lavfi", "-i", "color=s=64x64", "-frames:v", 1, "c.jpg", cwd=earmark.folder)
    ffmpeg(
        "-i", song / "a.mp3", "-i", "c.jpg", "-map", 0, "-map", 1, "-c", "copy", "art.mp3", cwd=earmark.folder
    )
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "color=s=64x64:d=20:r=2",
        "-i",
        song / "a.m4a",
        "-c:a",
        "copy",
        "video.mp4",
        cwd=earmark.folder,
    )
    mp3, art, m4a, video = earmark.lines("scan", song / "a.mp3", "art.mp3", song / "a.m4a", "video.mp4")
    assert gap(art, mp3) < 0.02
    assert gap(video, m4a) < 0.02


def test_the_default_audio_stream_is_heard(earmark, song):
    silence = ["-f", "lavfi", "-t", 20, "-i", "anullsrc"]
    streams = ["-map", 0, "-map", 1, "-c:a", "flac", "-disposition:0", 0, "-disposition:1", "default"]
    ffmpeg(*silence, "-i", song / "a.wav", *streams, "two.mka", cwd=earmark.folder)
    assert gap(*earmark.lines("scan", "two.mka", song / "a.wav")) < 0.02


def test_silent_short_and_senseless_files_get_a_status_once(earmark, song):
    folder = earmark.folder
    ffmpeg("-f", "lavfi", "-i", "anullsrc", "-t", 20, "silent.flac", "-t", 5, "gap.mp3", cwd=folder)
    ffmpeg(
        "-i",
        song / "a.wav",
        "-t",
        0.01,
        "tiny.wav",
        "-t",
        2.9,
        "short.wav",
        "-t",
        3,
        "enough.wav",
        cwd=folder,
    )
    ffmpeg("-f", "lavfi", "-i", "aevalsrc=0.5:d=20", "dc.wav", cwd=folder)
    ffmpeg("-f", "lavfi", "-i", "aevalsrc=0/0:d=20", "-c:a", "pcm_f32le", "nan.wav", cwd=folder)
    (folder / "empty.mp3").touch()
    (folder / "text.mp3").write_text("This is no music.\n" * 100)
    tracks = earmark.scan(".", status=1)
    assert {path[2:]: track["status"] for path, track in tracks.items()} == {
        **dict.fromkeys(["silent.flac", "gap.mp3", "dc.wav"], "silent"),
        **dict.fromkeys(["tiny.wav", "short.wav", "empty.mp3"], "too-short"),
        **dict.fromkeys(["nan.wav", "text.mp3"], "error"),
        "enough.wav": "ok",
    }
    assert [path for path, track in tracks.items() if "genre" in track] == ["./enough.wav"]
    assert earmark.analysed(".", status=1) == 0
    assert "earmark: ./text.mp3: not audio" in earmark("scan", ".", status=1).stderr


def test_music_between_long_silences_is_heard_as_it_is_alone(earmark):
    patch = 47872  # samples at 16 kHz
    music = tune("dance", 1, 7, 16000)[: 2 * patch]
    write_wav(earmark.folder / "alone.wav", music, 16000)
    write_wav(earmark.folder / "stem.wav", np.pad(music, (7 * patch, 64 * patch)), 16000)
    [stem] = earmark.lines("scan", "stem.wav")
    [alone] = earmark.lines("scan", "alone.wav", "--whole")
    assert stem["seconds"] == pytest.approx(73 * patch / 16000, abs=0.01)
    assert gap(stem, alone) < 1e-4


def test_damaged_files_are_heard_and_flagged(earmark, song):
    flac = bytearray((song / "a.flac").read_bytes())
    (earmark.folder / "cut.flac").write_bytes(flac[: len(flac) // 2])
    mp3 = bytearray((song / "a.mp3").read_bytes())
    mp3[100_000:108_000] = np.random.default_rng(0).bytes(8000)
    (earmark.folder / "bad.mp3").write_bytes(mp3)
    cut, bad = earmark.lines("scan", "cut.flac", "bad.mp3")
    assert cut["status"] == bad["status"] == "ok"
    assert "of the 20.0 s in its header" in cut["message"]
    assert "damaged packet" in bad["message"]


def test_speech_noise_and_tones_get_no_labels(earmark):
    sources = [f"anoisesrc=c={colour}:seed=1" for colour in ("white", "pink", "brown")]
    sources += [
        "sine=440",
        "sine=1000:b=2",
        "aevalsrc=sin(2*PI*(50*t+200*t*t))",
        "aevalsrc=sgn(sin(2*PI*110*t))/2",
    ]
    for i, source in enumerate(sources):
        ffmpeg("-f", "lavfi", "-i", source, "-t", 15, f"{i}.wav", cwd=earmark.folder)
    words = (
        "The morning train was late again, so we walked along the river and talked about the price of bread. "
        * 3
    )
    subprocess.run(
        ["espeak-ng", "-v", "en-gb-scotland", "-w", earmark.folder / "speech.wav", words], check=True
    )
    tracks = earmark.scan(".")
    assert len(tracks) == 8
    assert {
        path: track for path, track in tracks.items() if track["genre"]["labels"] or track["mood"]["labels"]
    } == {}


def test_a_file_cannot_make_it_open_another_or_a_host(earmark, song):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.mp3"
        shutil.copy(song / "a.mp3", earmark.folder)
        (earmark.folder / "list.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{url}\n#EXT-X-ENDLIST\n"
        )
        (earmark.folder / "concat.mp3").write_text("ffconcat version 1.0\nfile a.mp3\n")
        tracks = earmark.lines("scan", "list.m3u8", "concat.mp3", url, "concat:a.mp3|a.mp3", status=1)
        server.shutdown()
    assert [track["status"] for track in tracks] == ["error"] * 4
    assert requests == []


@pytest.mark.parametrize("options", [[], ["--whole"]])
def test_every_file_that_ffmpeg_decodes_is_read(earmark, shared, options):
    folder = shared / "data/formats/audio"
    tracks = earmark.scan(folder, *options, status=1)
    with open(folder / "manifest.csv", encoding="utf-8") as manifest:
        decodable = [row for row in csv.DictReader(manifest) if row["ffmpeg_decodes"] == "yes"]
    found = {
        row["path"]: tracks.get(str(folder / row["path"]), {"status": "error", "message": "missed"})
        for row in decodable
    }
    assert {path: track["message"] for path, track in found.items() if track["status"] == "error"} == {}
    ends = {
        path: track.get("start", 0) + track["seconds"] for path, track in found.items()
    }  # of the last entry
    lengths = {row["path"]: (ends[row["path"]], float(row["seconds"])) for row in decodable}
    assert {path: pair for path, pair in lengths.items() if abs(pair[0] - pair[1]) > 0.15} == {}
    assert not any(
        "crashed" in track.get("message", "") or "hung" in track.get("message", "")
        for track in tracks.values()
    )
