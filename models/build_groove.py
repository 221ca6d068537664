"""Rebuilds the tempo and key models, and prints the figures of their cards."""

import argparse
from pathlib import Path

import groove_clips
import key
import tempo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of gtzan, midi-maestro and listed")
    parser.add_argument(
        "dance", type=Path, help="the songs of listed/dance-tempo.csv, as OWNER/REPOSITORY/FILE"
    )
    parser.add_argument("snippets", type=Path, help="the folder of speech_music")
    clips, features = groove_clips.load(*(path.resolve() for path in vars(parser.parse_args()).values()))
    tempo.build(clips, features)
    key.build(clips, features)


if __name__ == "__main__":
    main()
