"""Tempo and key, on sounds that are made with known ones."""

import json
import subprocess

import numpy as np
import pytest
from conftest import ffmpeg, write_wav

RATE = 22050
KEYS = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]
KEYS += ["Cm", "C#m", "Dm", "Ebm", "Em", "Fm", "F#m", "Gm", "G#m", "Am", "Bbm", "Bm"]


def drums(beats):
    """A kick on each of these times in seconds, and a hi-hat between them."""
    t = np.arange(RATE // 5) / RATE
    kick = np.sin(2 * np.pi * (55 * t - 3 * np.exp(-40 * t))) * np.exp(-18 * t)
    hat = np.diff(np.random.default_rng(0).normal(size=len(t) + 1)) * np.exp(-90 * t) / 10
    out = np.zeros(int((beats[-1] + 1) * RATE))
    for times, sound in [(beats, kick), ((beats[1:] + beats[:-1]) / 2, hat)]:
        for start in np.round(times * RATE).astype(int):
            out[start : start + len(t)] += sound
    return out / 2


def steady(bpm, seconds):
    return drums(np.arange(0, seconds, 60 / bpm))


def cadence(key, rounds=3, concert_a=440, seconds=1):
    """Tonic, subdominant, dominant and tonic, over their roots."""
    tonic, third = KEYS.index(key) % 12, 3 if key.endswith("m") else 4
    t = np.arange(round(seconds * RATE)) / RATE
    bars = []
    for chord in [(0, third, 7), (5, 5 + third, 12), (7, 11, 14), (0, third, 7)]:
        notes = [36 + tonic + chord[0], *(60 + tonic + step for step in chord)]
        pitches = concert_a * 2 ** ((np.array(notes) - 69) / 12)
        partials = [np.sin(2 * np.pi * hz * k * t) / k**1.5 for hz in pitches for k in range(1, 5)]
        bars.append(sum(partials) * np.exp(-2 * t) / 10)
    return np.tile(np.concatenate(bars), rounds)


def scan_all(earmark, sounds, *options):
    for name, samples in sounds.items():
        write_wav(earmark.folder / f"sounds/{name}.wav", samples)
    tracks = earmark.scan("sounds", *options)
    return {name: tracks[f"sounds/{name}.wav"] for name in sounds}


def test_any_dance_tempo_is_found_to_a_hundredth(earmark):
    tempos = np.random.default_rng(1).uniform(100, 160, 8)
    for bpm, track in scan_all(earmark, {bpm: steady(bpm, 100) for bpm in tempos}).items():
        assert track["tempo"]["bpm"] == pytest.approx(bpm, abs=0.011)
        assert track["tempo"]["sure"]
        assert track["key"]["labels"] == []


@pytest.mark.slow
def test_every_codec_gives_the_exact_tempo(earmark):
    wav = write_wav(earmark.folder / "a.wav", steady(127.98, 90))
    codecs = {
        "constant.mp3": "-b:a 64k",
        "variable.mp3": "-q:a 6",
        "headless.mp3": "-q:a 6 -write_xing 0",
        "a.m4a": "-aac_coder fast",
        "a.ogg": "",
        "a.opus": "-compression_level 0",
        "a.flac": "",
    }
    ffmpeg(
        "-i", wav, *(part for name, how in codecs.items() for part in [*how.split(), earmark.folder / name])
    )
    tempos = {name: track["tempo"]["bpm"] for name, track in earmark.scan(*codecs).items()}
    assert tempos == pytest.approx(dict.fromkeys(codecs, 127.98), abs=0.011)


def test_the_key_follows_a_transposition_and_survives_another_tuning(earmark):
    keys = np.random.default_rng(2).choice(KEYS, 8, replace=False)
    sounds = {f"{key} {a}": cadence(key, concert_a=a) for key in keys for a in (440, 432)}
    for name, track in scan_all(earmark, sounds).items():
        assert track["key"]["labels"] == [name.split()[0]]
        assert list(track["key"]["scores"]) == KEYS
        assert sum(track["key"]["scores"].values()) == pytest.approx(1, abs=1e-3)


def test_a_key_has_its_camelot_code(earmark):
    tracks = scan_all(earmark, {key: cadence(key) for key in ("Am", "F#m", "B")})
    assert [track["key"]["camelot"] for track in tracks.values()] == ["8A", "11A", "1B"]


def test_what_has_no_beat_or_no_key_gets_none(earmark):
    words = (
        "A letter came on Monday, and nobody in the house could say who had sent it, or why it was so late. "
    )
    speech = earmark.folder / "sounds/speech.wav"
    speech.parent.mkdir()
    subprocess.run(
        ["espeak-ng", "-w", speech, words + "We read it twice, then put it in the drawer."], check=True
    )
    sounds = {
        "noise": np.random.default_rng(3).normal(size=20 * RATE) / 8,
        "tone": np.sin(2 * np.pi * 440 * np.arange(20 * RATE) / RATE) / 2,
        "speeding": drums(np.cumsum(60 / np.linspace(95, 150, 120))),
    }
    for track in [*scan_all(earmark, sounds).values(), *earmark.scan(speech).values()]:
        assert track["tempo"] == {"bpm": None, "confidence": 0, "sure": False}, track["path"]
        assert (track["key"]["labels"], track["key"]["camelot"]) == ([], None), track["path"]


def test_whole_hears_what_lies_between_the_excerpts(earmark):
    """The middle of each tenth is in C, and all the rest in F#."""
    tenth = np.concatenate([cadence("F#", 2), cadence("C", 1), cadence("F#", 2)])
    sounds = {"a": np.tile(tenth, 10)}
    excerpts, whole = (scan_all(earmark, sounds, *how)["a"]["key"]["scores"] for how in ([], ["--whole"]))
    assert excerpts["C"] > 10 * excerpts["F#"]
    assert max(whole, key=whole.get) == "F#"


def test_explain_follows_both_through_a_track(earmark):
    halves = [
        steady(bpm, 48)[: 48 * RATE] + cadence(key, 7, seconds=240 / bpm)[: 48 * RATE] / 2
        for bpm, key in [(120, "G"), (140, "Fm")]
    ]
    write_wav(earmark.folder / "a.wav", np.concatenate(halves))
    stretches = json.loads(earmark("explain", "a.wav", "--format", "json").stdout)["stretches"]
    first, last = stretches[0]["models"], stretches[-1]["models"]
    assert [first["tempo"]["bpm"], last["tempo"]["bpm"]] == pytest.approx([120, 140], abs=0.1)
    assert [first["key"]["labels"], last["key"]["labels"]] == [["G"], ["Fm"]]
    assert "tempo, as a whole" in earmark("explain", "a.wav").stdout
