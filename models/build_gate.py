"""Rebuilds gate.npz, which tells music from speech, noise and tones. build_audio.py puts it in the models."""

import argparse
from pathlib import Path

import gate
import pandas as pd
import sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of gtzan and midi-asap-scores")
    parser.add_argument("clips", type=Path, help="the folder of MER_audio_taffc_dataset and snippets")
    folders = parser.parse_args()
    data, clips = folders.data.resolve(), folders.clips.resolve()

    four_q = sources.four_q(clips)
    music = {
        "gtzan": sources.gtzan(data),
        "4q": four_q[~four_q.spoken],
        "extra": pd.concat([sources.game_music(), sources.rendered_scores(data)]),
    }
    dull = [sources.dulled(source, f"dull-{name}")[::2] for name, source in music.items()]
    gate.build(pd.concat([*music.values(), *dull]), clips / "snippets")


if __name__ == "__main__":
    main()
