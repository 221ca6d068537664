"""Rebuilds the tempo and key models, and prints the figures of their cards."""

import argparse
from pathlib import Path

import groove_clips
import key
import tempo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of gtzan, midi-maestro and listed")
    parser.add_argument("clips", type=Path, help="the folder of dance and snippets")
    folders = parser.parse_args()
    data, folder = folders.data.resolve(), folders.clips.resolve()
    clips, features = groove_clips.load(data, folder / "dance", folder / "snippets")
    tempo.build(clips, features)
    key.build(clips, features)


if __name__ == "__main__":
    main()
