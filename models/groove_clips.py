"""The clips that the tempo and key models learn from, with `tempo` and `key` as in band.Truth."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import band
import gate
import numpy as np
import pandas as pd
import sources
from common import NONE, WORK, save, with_features

NATURALS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
SHIFTS = {"": 0, "#": 1, "sharp": 1, "b": -1, "flat": -1}
KEY_IN_WORDS = r"\b([A-G])[- ]?(#|b|[Ss]harp|[Ff]lat|) ([Mm]ajor|[Mm]inor)"

# How many clips of each kind to make up.
MADE_UP: dict[str, tuple[int, Any]] = {
    "band": (60, band.band),
    "band, no drums": (20, partial(band.band, with_drums=False)),
    "drums": (70, partial(band.band, with_notes=False)),
    "drifting band": (40, partial(band.band, drifts=True)),
    "pads": (30, band.pads),
    "oscillators": (40, band.oscillators),
    "machine": (120, band.machine),
    "drifting machine": (40, partial(band.machine, drifts=True)),
    "drone": (80, band.drone),
}


def keys_in(words: "pd.Series[str]") -> "pd.Series[float]":
    parts = words.str.extract(KEY_IN_WORDS)
    tonic = parts[0].map(NATURALS) + parts[1].str.lower().map(SHIFTS)
    return tonic % 12 + 12 * (parts[2].str.lower() == "minor")


def gtzan(data: Path) -> pd.DataFrame:
    truths = pd.read_csv(data / "gtzan/tempo-key.csv")
    truths["path"] = [str(data / "gtzan" / path) for path in truths.path]
    clips = sources.gtzan(data).merge(truths, how="left")
    return clips.assign(kind="GTZAN", key=keys_in(clips.key))


def dance(data: Path, folder: Path) -> pd.DataFrame:
    songs = pd.read_csv(data / "listed/dance-tempo.csv")
    songs["path"] = str(folder) + "/" + songs.repository + "/" + songs.file
    return songs.assign(kind="dance", group=songs.artist.fillna(songs.path))


def piano(data: Path) -> pd.DataFrame:
    """The opening of one performance of each work whose title gives a key, and names no later movement."""
    pieces = pd.read_csv(data / "midi-maestro/labels.csv")
    pieces["key"] = keys_in(pieces.title)
    is_movement = pieces.title.str.contains(r"(?i)mov|2nd|3rd|4th|\b(?:II|III|IV)\.")
    pieces = pieces[pieces.key.notna() & ~is_movement].sort_values("notes").drop_duplicates("work")
    wavs = [WORK / "groove" / f"piano {work}.wav" for work in pieces.work]
    for score, wav in zip(pieces.path, wavs, strict=True):
        if not wav.exists():
            band.opening(data / "midi-maestro" / score, wav)
    return pieces.assign(path=list(map(str, wavs)), kind="piano", group=pieces.work)


def made_up() -> pd.DataFrame:
    rows = []
    for number, (kind, (count, make)) in enumerate(MADE_UP.items()):
        for i in range(count):
            wav = WORK / "groove" / f"{kind} {i}.wav"
            truth = wav.with_suffix(".json")
            if not truth.exists():
                truth.write_text(json.dumps(asdict(make(np.random.default_rng([number, i]), wav))))
            rows.append({"path": str(wav), "kind": kind, "group": wav.stem, **json.loads(truth.read_text())})
    return pd.DataFrame(rows)


def not_music(snippets: Path) -> pd.DataFrame:
    """Some tones are beeps, which do have a beat."""
    rows = []
    for i, (kind, group, make) in list(enumerate(gate.recipes(snippets)))[::3]:
        wav = WORK / "groove" / f"{kind} {i}.wav"
        if not wav.exists():
            save(wav, make(np.random.default_rng(i)), gate.RATE)
        rows.append(
            {"path": str(wav), "kind": kind, "group": group, "tempo": np.nan if kind == "tone" else NONE}
        )
    return pd.DataFrame(rows).assign(key=NONE)


def load(data: Path, dance_folder: Path, snippets: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The clips, and for each the row that the models take: its groove features and then its musicnn ones."""
    (WORK / "groove").mkdir(parents=True, exist_ok=True)
    parts = [gtzan(data), dance(data, dance_folder), piano(data), made_up(), not_music(snippets)]
    clips = pd.concat(parts)[["path", "kind", "group", "tempo", "key"]]
    return with_features(clips, ["groove", "musicnn"])
