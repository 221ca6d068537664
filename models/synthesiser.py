"""Plays MIDI messages into a WAV file, with FluidSynth."""

import subprocess
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

import mido

SOUND_FONT = "/usr/share/sounds/sf2/FluidR3_GM.sf2"
TICKS = 960  # a second, at MIDI's default tempo
ALL_SOUND_OFF, ALL_NOTES_OFF = 120, 123  # controllers; after the second, the notes ring out

Events = list[tuple[float, mido.Message]]  # each with its time in seconds


def events_in(score: Path, types: Container[str], slowness: float = 1) -> Events:
    events = []
    seconds = 0.0
    for message in mido.MidiFile(score):
        seconds += message.time * slowness
        if message.type in types:
            events.append((seconds, message))
    return events


@dataclass
class Synthesiser:
    """The built-in models were fitted on its clips, so other settings would give other models."""

    rate: int
    seconds: float  # after which it plays no more
    last_controller: int  # which stops every channel
    options: Sequence[str] = ()  # FluidSynth's

    def render(self, events: Events, wav: Path) -> None:
        track = mido.MidiTrack()
        ticks = 0
        for seconds, message in sorted(events, key=lambda event: event[0]):
            if seconds < self.seconds:
                track.append(message.copy(time=round(seconds * TICKS) - ticks))
                ticks += track[-1].time
        for channel in range(16):
            track.append(mido.Message("control_change", channel=channel, control=self.last_controller))
        score = wav.with_suffix(".mid")
        mido.MidiFile(tracks=[track]).save(score)
        options = ["-qni", *self.options, "-r", str(self.rate), "-F", str(wav)]
        subprocess.run(
            ["fluidsynth", *options, SOUND_FONT, str(score)], check=True, stderr=subprocess.DEVNULL
        )
