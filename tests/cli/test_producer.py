"""The measures, faults and findings of a mix. bench/mix.py measures them on real music."""

import json
import re
import shutil
import sqlite3
import subprocess

import numpy as np
import pytest
from conftest import ffmpeg, tune, write_wav

RATE = 44100
SECONDS = 24
CLIP = "aformat=s16,aformat=flt"


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    """A stereo mix with some width, and sound in every band."""
    folder = tmp_path_factory.mktemp("master")
    centre = write_wav(folder / "centre.wav", tune("dance", 7, SECONDS, RATE), RATE)
    wide = write_wav(folder / "wide.wav", tune("dance", 8, SECONDS, RATE), RATE)
    mix = "amerge,pan=stereo|c0=0.7*c0+0.25*c1|c1=0.7*c0-0.25*c1"
    ffmpeg("-i", centre, "-i", wide, "-filter_complex", mix, folder / "master.wav")
    return folder / "master.wav"


def explain(earmark, *args):
    return json.loads(earmark("explain", *args, "--mix", "--format", "json").stdout)


def version(earmark, master, filters, name="new.wav", *options):
    ffmpeg("-i", master, "-af", filters, *options, earmark.folder / name)
    return earmark.folder / name


def measures(findings):
    return [finding["measure"] for finding in findings]


@pytest.mark.parametrize(
    "filters",
    [
        "anull",
        "aresample=48000,volume=-20dB:enable='gt(t,12)'",
        "pan=mono|c0=c0",
        "pan=5.1|FL=c0|FC=c1|LFE=c0|BR=c1",
    ],
)
def test_the_meters_agree_with_ffmpeg(earmark, master, filters):
    path = version(earmark, master, filters)
    command = ["ffmpeg", "-nostdin", "-i", path, "-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    mix = explain(earmark, path)["mix"]
    for measure, name, tolerance in [
        ("loudness", "I", 0.1),
        ("loudness_range", "LRA", 0.2),
        ("true_peak", "Peak", 0.3),
    ]:
        assert mix[measure] == pytest.approx(
            float(re.findall(rf"{name}: +(\S+)", summary)[-1]), abs=tolerance
        )


def test_a_peak_between_samples_is_found(earmark):
    samples = 0.3 * tune("piano", 1, 5, RATE)
    burst = np.arange(400)
    samples[RATE - 200 : RATE + 200] = 0.9 * np.hanning(400) * np.sin(np.pi * (burst / 2 + 0.25))
    mix = explain(earmark, write_wav(earmark.folder / "a.wav", samples, RATE))["mix"]
    assert mix["true_peak"] == pytest.approx(20 * np.log10(0.9), abs=0.15)


@pytest.mark.parametrize(
    ("filters", "measure", "name"),
    [
        (f"volume=12dB,{CLIP},volume=-9dB", "clipping", "new.wav"),
        (f"volume=15dB,{CLIP},volume=-3dB", "clipping", "new.mp3"),
        ("volume=-18dB", "loudness", "new.wav"),
        ("pan=stereo|c0=.5*c0+.5*c1|c1=.5*c0+.5*c1", "width", "new.wav"),
        ("pan=mono|c0=.5*c0+.5*c1", "width", "new.wav"),
        ("pan=stereo|c0=c0|c1=-1*c1", "phase", "new.wav"),
        ("pan=stereo|c0=c0|c1=0*c1", "pan", "new.wav"),
        ("aresample=16000,aresample=44100", "bandwidth", "new.wav"),
    ],
)
def test_a_gross_spoiling_is_a_fault_and_the_first_finding(earmark, master, filters, measure, name):
    path = version(earmark, master, filters, name, "-b:a", "256k")
    alone, compared = explain(earmark, path), explain(earmark, path, "--like", master)
    assert measures(alone["faults"]) == [measure] and "findings" not in alone
    assert compared["faults"] == alone["faults"] and measures(compared["findings"])[0] == measure


@pytest.mark.parametrize(
    ("filters", "name"), [("anull", "a.flac"), ("aresample=48000", "a.wav"), ("adelay=1450:all=1", "a.wav")]
)
def test_a_copy_differs_in_nothing(earmark, master, filters, name):
    found = explain(earmark, version(earmark, master, filters, name), "--like", master)
    assert (found["faults"], found["findings"], found["reference"]["is_version"]) == ([], [], True)


def test_a_low_note_is_in_the_same_band_at_any_rate(earmark):
    levels = []
    for rate in (44100, 48000):
        note = 0.5 * np.sin(2 * np.pi * 70 * np.arange(4 * rate) / rate)
        levels.append(
            explain(earmark, write_wav(earmark.folder / f"{rate}.wav", note, rate))["mix"]["balance"][0]
        )
    assert levels[0] == pytest.approx(levels[1], abs=1)


def test_mending_a_flipped_channel_is_not_called_out_of_phase(earmark, master):
    flipped = version(earmark, master, "pan=stereo|c0=c0|c1=-1*c1")
    [finding] = explain(earmark, master, "--like", flipped)["findings"]
    assert finding["measure"] == "phase" and "keep it" in finding["advice"]


def test_the_balance_is_compared_at_matched_loudness(earmark, master):
    path = version(
        earmark, master, "firequalizer=gain='if(between(f,2000,4000),-6,0)':zero_phase=on,volume=-5dB"
    )
    found = explain(earmark, path, "--like", master)
    balance, loudness = found["findings"]
    assert balance["advice"].startswith("6 dB less from 2 kHz to 4 kHz than the reference, throughout: add ")
    assert loudness["value"] - loudness["reference"] == pytest.approx(-5, abs=0.3)
    assert found["reference"]["tracks"][0]["gain"] == pytest.approx(-5, abs=0.3)
    lines = earmark("explain", path.name, "--like", version(earmark, master, "anull", "old.wav").name).stdout
    assert "Differences from old.wav, another version" in lines and max(map(len, lines.splitlines())) <= 80


def test_a_finding_says_where(earmark, master):
    path = version(earmark, master, "volume=-6dB:enable='between(t,8,15)'")
    [finding] = explain(earmark, path, "--like", master)["findings"]
    assert (finding["start"], finding["end"]) == (8, 15)
    assert finding["advice"] == "6 LU quieter than the reference, from 0:08 to 0:15: turn it up by 6 dB."


def test_a_flac_made_from_an_mp3_is_exposed_and_the_mp3_is_not_blamed(earmark, master):
    mp3 = version(earmark, master, "anull", "a.mp3", "-b:a", "128k")
    assert explain(earmark, mp3)["faults"] == []
    [fault] = explain(earmark, version(earmark, mp3, "anull", "a.flac"))["faults"]
    assert fault["measure"] == "bandwidth" and 15500 < fault["value"] < 17500 and "MP3" in fault["advice"]


def test_a_limited_master_has_no_fault(earmark, master):
    loud = version(earmark, master, "volume=9dB,alimiter=limit=0.9:level=0,lowpass=20000")
    found = explain(earmark, loud, "--like", master)
    assert found["faults"] == [] and {"dynamics", "loudness"} <= set(measures(found["findings"]))


def test_a_touch_up_between_the_samples_of_the_fingerprint_is_heard(earmark, master):
    before = explain(earmark, shutil.copy(master, earmark.folder / "a.wav"))["mix"]["true_peak"]
    with open(earmark.folder / "a.wav", "r+b") as file:
        file.seek(master.stat().st_size - 20_000)
        file.write(b"\xff\x7f" * 2)
    assert explain(earmark, "a.wav")["mix"]["true_peak"] > before + 1


def test_an_entry_of_a_cue_sheet_is_metered_alone(earmark, master):
    album = version(earmark, master, "volume=-10dB:enable='lt(t,11)'", "album.flac")
    sheet = 'FILE "album.flac" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 01 00:12:00\n'
    album.with_suffix(".cue").write_text(sheet)
    found = explain(earmark, version(earmark, master, "atrim=12"), "--like", "album.flac#2")
    assert found["findings"] == [] and found["reference"]["tracks"][0]["start"] == 12
    assert found["reference"]["loudness"][1] == pytest.approx(found["mix"]["loudness"], abs=0.001)


def test_a_folder_is_heard_once_and_joins_no_library(earmark, crates):
    album = shutil.copytree(crates / "dance", earmark.folder / "album")
    (album / "broken.mp3").write_text("no audio")
    dull = version(earmark, album / "0.wav", "volume=-20dB")
    assert "broken.mp3" in earmark("explain", dull, "--mix", "--like", "album").stderr
    assert measures(explain(earmark, dull, "--like", "album")["findings"]) == ["loudness"]
    own = explain(earmark, "album/0.wav", "--like", "album")
    assert len(own["reference"]["tracks"]) == 9 and own["findings"] == []
    with sqlite3.connect(earmark.library) as library:
        assert library.execute("SELECT count(*) FROM tracks WHERE unlisted_at IS NULL").fetchone() == (0,)
        kept = "SELECT count(*) FROM analyses WHERE features GLOB 'mix/*' AND status = 0"
        assert library.execute(kept).fetchone() == (11,)


def test_a_label_wins_over_a_folder_and_outlives_its_files(earmark, crates):
    shutil.copytree(crates / "piano", earmark.folder / "keys")
    earmark("scan", "keys")
    with sqlite3.connect(earmark.library) as library:
        assert not library.execute("SELECT 1 FROM analyses WHERE features GLOB 'mix/*'").fetchall()
        library.execute("UPDATE tracks SET genre = 'Keys'")
    track = crates / "fuzz/0.wav"
    by_label = explain(earmark, track, "--like", "keys")
    assert by_label["reference"]["kind"] == "label" and "balance" in measures(by_label["findings"])
    assert explain(earmark, track, "--like", "./keys")["reference"]["kind"] == "folder"
    shutil.rmtree(earmark.folder / "keys")
    unplugged = explain(earmark, track, "--like", "keys")
    assert unplugged["traits"] == by_label["traits"] and "findings" not in unplugged


def test_a_reference_that_cannot_be_heard_is_named(earmark, master):
    (earmark.folder / "empty").mkdir()
    write_wav(earmark.folder / "silence.wav", np.zeros(5 * 22050))
    for like in ("empty", "silence.wav", "gone.wav", "./gone.wav"):
        assert like in earmark("explain", master, "--mix", "--like", like, status=2).stderr
