"""Rebuilds the genre and mood models, and prints the figures of their cards."""

import argparse
from pathlib import Path

import gate
import genre
import mood
import pandas as pd
import sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of gtzan and midi-asap-scores")
    parser.add_argument("four_q", type=Path, help="4Q's MER_audio_taffc_dataset")
    parser.add_argument("snippets", type=Path, help="the folder of speech_music and musical_genres_8k")
    data, four_q_folder, snippets = (path.resolve() for path in vars(parser.parse_args()).values())

    gtzan, four_q = sources.gtzan(data), sources.four_q(four_q_folder)
    sung = four_q[~four_q.GenresStr.str.contains("Spoken")].assign(genre=four_q.GenresStr)
    extra = pd.concat([sources.game_music(), sources.rendered_scores(data)])
    dull = [
        sources.dulled(clips, f"dull-{name}")[::2]
        for name, clips in {"gtzan": gtzan, "4q": sung, "extra": extra}.items()
    ]
    music_gate = gate.build(pd.concat([gtzan, sung, extra, *dull]), snippets)
    genre.build(gtzan, sung, extra, sources.homburg(snippets), music_gate)
    mood.build(four_q, music_gate)


if __name__ == "__main__":
    main()
