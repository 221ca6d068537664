"""Synthetic music whose tempo and key are known, or known to be missing. The real recordings have too little
of either kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import mido
import numpy as np
from common import NONE, Array, Random, save
from scipy import signal
from synthesiser import ALL_SOUND_OFF, Synthesiser, events_in

RATE = 16000
SECONDS = 31
SYNTHESISER = Synthesiser(RATE, SECONDS, ALL_SOUND_OFF, ["-C0", "-o", "synth.dynamic-sample-loading=1"])
DRUM_CHANNEL = 9

MAJOR = [0, 2, 4, 5, 7, 9, 11]
MINOR = [0, 2, 3, 5, 7, 8, 10]
HARMONIC_MINOR = [0, 2, 3, 5, 7, 8, 11]
# The degree of each bar's chord, from 0.
PROGRESSIONS = {
    False: ["0340", "0044", "0534", "0453", "0140", "0303", "0343", "03405140"],
    True: ["0340", "0056", "0526", "0656", "0303", "0534", "0654", "00035640"],
}

# A range of tempos, and the sixteenths of a bar on which the kick, the snare and the hi-hat fall.
GROOVES = {
    "house": ((116, 152), [0, 4, 8, 12], [4, 12], [2, 6, 10, 14]),
    "trance": ((126, 180), [0, 4, 8, 12], [4, 12], range(16)),
    "drum and bass": ((160, 180), [0, 10], [4, 12], range(0, 16, 2)),
    "breaks": ((100, 140), [0, 2, 10, 11], [4, 7, 12], range(0, 16, 2)),
    "rock": ((72, 160), [0, 8, 10], [4, 12], range(0, 16, 2)),
    "hip-hop": ((76, 104), [0, 7, 10], [4, 12], range(0, 16, 2)),
}
KICK, SNARE, HAT = 36, 38, 42
DRUM_KITS = [0, 8, 16, 24, 25, 32]
PERCUSSION = [37, 39, 41, 45, 46, 48, 49, 51, 54, 62, 63, 64, 69, 70]
# General MIDI programs.
BASSES = [32, 33, 34, 38, 39, 42]
CHORDS = [0, 4, 16, 24, 27, 29, 48, 50, 62, 81, 90]
LEADS = [0, 11, 40, 53, 65, 71, 73, 80, 81]
PADS = [19, 48, 49, 52, 88, 89, 91, 94, 95]


@dataclass
class Note:
    beat: float
    beats: float
    pitch: int
    channel: int


@dataclass
class Truth:
    """NaN stands for unknown, and NONE for missing. Keys count from C major, and from C minor at 12."""

    tempo: float
    key: float


def drums(random: Random, groove: str, bars: int) -> Iterator[Note]:
    _, kicks, snares, hats = GROOVES[groove]
    pattern = [(step, KICK) for step in kicks] + [(step, SNARE) for step in snares]
    pattern += [(step, HAT) for step in hats]
    for drum in random.choice(PERCUSSION, random.integers(3)):
        pattern += [(step, drum) for step in random.choice(16, random.integers(1, 5))]
    for bar in range(bars):
        for step, drum in pattern:
            yield Note(4 * bar + step / 4, 0.2, drum, DRUM_CHANNEL)


def harmony(random: Random, key: int, bars: int, held: bool = False) -> Iterator[Note]:
    """A bass on channel 0, chords on 1 and, unless they are held, a tune on 2."""
    minor = key >= 12
    scale = [MINOR, MINOR, HARMONIC_MINOR][random.integers(3)] if minor else MAJOR
    progression = random.choice(PROGRESSIONS[minor])
    bass_beats, chord_beats = (4, 4) if held else (random.choice([0.5, 1, 2]), random.choice([1, 2, 4]))

    def pitch(degree: int, octave: int) -> int:
        return 12 * (octave + degree // 7) + key % 12 + scale[degree % 7]

    for bar in range(bars):
        root = int(progression[bar % len(progression)])
        for beat in np.arange(4 * bar, 4 * bar + 4, bass_beats):
            yield Note(beat, bass_beats, 33 + (pitch(root, 0) + 3) % 12, 0)
        for beat in np.arange(4 * bar, 4 * bar + 4, chord_beats):
            yield from (Note(beat, chord_beats, pitch((root + step) % 7, 5), 1) for step in (0, 2, 4))
        for half in np.flatnonzero(random.random(8) < (0 if held else 0.6)):
            degree = random.choice([root, root + 2, root + 4, 0, int(random.integers(7))])
            yield Note(4 * bar + half / 2, 0.5, pitch(degree % 7, 6), 2)


def play(random: Random, notes: list[Note], times: Array, programs: dict[int, int], wav: Path) -> None:
    """`times` has the second at which each beat falls."""
    events = [(0.0, mido.Message("program_change", channel=c, program=p)) for c, p in programs.items()]
    for note in notes:
        start, end = np.interp([note.beat, note.beat + 0.95 * note.beats], np.arange(len(times)), times)
        struck = mido.Message(
            "note_on", channel=note.channel, note=note.pitch, velocity=random.integers(75, 110)
        )
        events += [(start, struck), (end, struck.copy(velocity=0))]
    SYNTHESISER.render(events, wav)


def drift(random: Random) -> float:
    """The natural logarithm of the factor by which a beat's length changes over a clip."""
    return float(random.choice([-1, 1]) * random.uniform(0.25, 0.6))


def band(
    random: Random, wav: Path, with_drums: bool = True, with_notes: bool = True, drifts: bool = False
) -> Truth:
    groove = str(random.choice(list(GROOVES)))
    tempo = random.uniform(*GROOVES[groove][0])
    key = int(random.integers(24))
    bars = int(SECONDS * tempo / 240 * (1.5 if drifts else 1)) + 1
    change = drift(random) if drifts else 0
    times = np.cumsum(60 / tempo * np.exp(np.linspace(0, change, 4 * bars + 1)))
    notes = list(drums(random, groove, bars)) if with_drums else []
    notes += harmony(random, key, bars) if with_notes else []
    choices = {0: BASSES, 1: CHORDS, 2: LEADS, DRUM_CHANNEL: DRUM_KITS}
    play(random, notes, times - times[0], {c: random.choice(some) for c, some in choices.items()}, wav)
    beat = tempo if with_drums else np.nan
    return Truth(NONE if drifts else beat, key if with_notes else NONE)


def pads(random: Random, wav: Path) -> Truth:
    """Long chords that change at irregular times."""
    key = int(random.integers(24))
    times = np.cumsum(np.repeat(random.uniform(0.6, 2, 14), 4))
    programs = {0: random.choice(PADS), 1: random.choice(PADS)}
    play(random, list(harmony(random, key, 13, held=True)), times - times[0], programs, wav)
    return Truth(NONE, key)


def oscillators(random: Random, wav: Path) -> Truth:
    """Chords of plain waves, with no reverberation."""
    key = int(random.integers(24))
    beat = round(RATE * 60 / random.uniform(80, 200))
    bars = SECONDS * RATE // (4 * beat)
    wave = [np.sin, np.sin, signal.sawtooth, signal.square][random.integers(4)]
    decay = random.choice([0, 1, 4])
    samples = np.zeros(4 * bars * beat + 1)
    for note in harmony(random, key, bars, held=random.random() < 0.5):
        t = np.arange(int(note.beats * beat)) / RATE
        hz = 440 * 2 ** ((note.pitch - 69) / 12)
        samples[int(note.beat * beat) :][: len(t)] += wave(2 * np.pi * hz * t) * np.exp(-decay * t)
    save(wav, samples, RATE)
    return Truth(np.nan, key)


def drone(random: Random, wav: Path) -> Truth:
    """Waves that never change. They ripple from frame to frame, which must not pass for a beat."""
    t = np.arange(random.integers(6, 20) * RATE) / RATE
    wave = [np.sin, np.sin, np.sin, signal.sawtooth, signal.square][random.integers(5)]
    lowest = random.choice([50, 100, 220, 440, 1000, *np.exp(random.uniform(3.7, 8, 10))])
    semitones = [[0], [0], [0, 7], [0, 4, 7], [0, 3, 7, 12]][random.integers(5)]
    save(wav, np.sum([wave(2 * np.pi * lowest * 2 ** (step / 12) * t) for step in semitones], axis=0), RATE)
    return Truth(NONE, NONE if len(semitones) == 1 else np.nan)


def machine(random: Random, wav: Path, drifts: bool = False) -> Truth:
    """A metronome, or a drum machine of sines and noise."""
    t = np.arange(RATE // 4) / RATE
    hiss = random.normal(size=len(t))
    click = [hiss, np.sin(2 * np.pi * random.uniform(400, 3000) * t)][random.integers(2)]
    click = click * np.exp(-t * random.uniform(40, 400))
    kick = np.sin(2 * np.pi * (random.uniform(45, 70) * t - random.uniform(0, 4) * np.exp(-30 * t)))
    kick = kick * np.exp(-t * random.uniform(10, 30))
    hat = np.diff(hiss, prepend=0) * np.exp(-t * 120) * random.uniform(0.03, 0.3)
    snare = hiss * np.exp(-t * 30) * random.uniform(0.1, 0.5)
    if random.random() < 0.5:
        tempo = random.uniform(60, 185)
        accent = random.choice([1, 2])
        parts = [([0], accent * click), ([4, 8, 12], click)]
    elif random.random() < 0.5:
        tempo = random.uniform(80, 180)
        parts = [([0, 4, 8, 12], kick), ([2, 6, 10, 14], hat * random.integers(2))]
    else:
        tempos, *steps = GROOVES[str(random.choice(list(GROOVES)))]
        tempo = random.uniform(*tempos)
        parts = list(zip(map(list, steps), [kick, snare, hat], strict=True))

    change = drift(random) if drifts else 0
    lengths = 15 / tempo * np.exp(np.linspace(0, change, int(SECONDS * tempo / 15)))
    starts = np.round(np.cumsum(lengths) * RATE).astype(int)
    samples = random.normal(size=starts[-1] + len(t)) * random.choice([0, 0, 1e-3, 1e-2])
    for sixteenths, sound in parts:
        for start in starts[np.isin(np.arange(len(starts)) % 16, sixteenths)]:
            samples[start : start + len(t)] += sound
    save(wav, samples, RATE)
    return Truth(NONE if drifts else tempo, NONE)


def opening(score: Path, wav: Path) -> None:
    """The first half minute of a piano piece."""
    SYNTHESISER.render(events_in(score, ("note_on", "note_off", "control_change")), wav)
