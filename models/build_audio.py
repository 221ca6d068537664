"""Rebuilds the genre, style, energy, valence and mood models, and prints the figures of their cards."""

import argparse
from pathlib import Path

import energy
import genre
import mood
import numpy as np
import pandas as pd
import sources
import style
from common import with_features
from musav import Basis, MusAV, profiles_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of gtzan, musav, midi-asap-scores and listed")
    parser.add_argument("clips", type=Path, help="the folder of the other audio: see docs/models/README.md")
    folders = parser.parse_args()
    data, clips = folders.data.resolve(), folders.clips.resolve()

    tables = {
        "4Q": sources.four_q(clips),
        "GTZAN": sources.gtzan(data),
        "MIREX": sources.mirex(data, clips),
        "techno": sources.hard_techno(data, clips),
        "dance": sources.dance_songs(data, clips),
        "extra": pd.concat([sources.game_music(), sources.rendered_scores(data)]),
        "Homburg": sources.homburg(clips),
    }
    heard = {}
    for name, table in tables.items():
        table, features = with_features(table)
        heard[name] = sources.Heard(table, profiles_of(features))

    examples = np.vstack([source.profiles for name, source in heard.items() if name != "Homburg"])
    musav = MusAV.load(data / "musav", list(tables["4Q"].path), examples)
    usual_music = np.vstack([musav.profiles, heard["4Q"].profiles, heard["GTZAN"].profiles])
    basis = Basis.of(usual_music, list(features.columns))

    genres = genre.build(basis, musav, heard)
    style.build(basis, musav, heard, genres)
    scales = energy.build(basis, musav, heard, usual_music)
    mood.build(basis, musav, heard, scales)


if __name__ == "__main__":
    main()
