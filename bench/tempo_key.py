"""Tempo and key beside Essentia's. `accuracy` and `codecs` need `./dev models groove` to have run."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any

import essentia.standard as essentia
import inputs
import numpy as np
import pandas as pd
from harness import BUILD, DATA, EARMARK, WORK, heading, main, row
from numpy.typing import NDArray
from scan import bliss_ms, scan

HELD_OUT = BUILD / "model-data"  # what the models said of each clip when they had not met its artist
TONICS = {
    "C": 0,
    "C#": 1,
    "Db": 1,
    "D": 2,
    "Eb": 3,
    "E": 4,
    "F": 5,
    "F#": 6,
    "G": 7,
    "G#": 8,
    "Ab": 8,
    "A": 9,
    "Bb": 10,
    "B": 11,
}
CODECS = {
    **inputs.CODECS,
    "MP3 VBR": ("mp3", "-q:a 2"),
    "MP3 VBR without a header": ("mp3", "-q:a 2 -write_xing 0"),
}


def by_essentia(path: str | Path) -> tuple[float, int]:
    """The tempo, and the key: from C major at 0, and from C minor at 12."""
    samples = essentia.MonoLoader(filename=str(path))()
    bpm = essentia.RhythmExtractor2013(method="degara")(samples)[0]
    tonic, scale, _ = essentia.KeyExtractor()(samples)
    return bpm, TONICS[tonic] + 12 * (scale == "minor")


def by_earmark(paths: list[Path]) -> list[dict[str, Any]]:
    command = [EARMARK, "scan", *paths, "--library", WORK / "tempo-key.db", "--format", "jsonl"]
    printed = subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def tempo_figures(bpm: NDArray[Any], truth: NDArray[Any]) -> list[float]:
    errors = np.array([abs(bpm / (multiple * truth) - 1) for multiple in (1, 2, 3, 1 / 2, 1 / 3)])
    return [
        float(hits.mean())
        for hits in (errors[0] < 0.04, errors.min(axis=0) < 0.04, errors.min(axis=0) < 0.001)
    ]


def speed() -> None:
    heading(
        "CPU ms a track",
        "scan",
        "`--whole`",
        "bliss-audio",
        "Essentia",
        "bliss ÷ scan",
        "bliss ÷ `--whole`",
        "Essentia ÷ scan",
    )
    paths = inputs.tracks("MP3 192k")
    distinct = paths[: len(inputs.TRACKS)]
    quick = 1000 * scan(paths).cpu / len(paths)
    whole = 1000 * scan(distinct, "--whole").cpu / len(distinct)
    bliss = bliss_ms(distinct)
    start = time.process_time()
    for path in distinct:
        by_essentia(path)
    peer = 1000 * (time.process_time() - start) / len(distinct)
    row("MP3 192k", quick, whole, bliss, peer, bliss / quick, bliss / whole, peer / quick)


def accuracy() -> None:
    """On every third clip of GTZAN and every second dance song, since Essentia is slow."""
    tempos = pd.read_csv(HELD_OUT / "held-out-tempo.csv")
    keys = pd.read_csv(HELD_OUT / "held-out-key.csv", index_col="path")
    heading("Files", "by", "tempo within 4%", "or a multiple", "within 0.1% of that", "key")
    for kind, step in {"GTZAN": 3, "dance": 2}.items():
        clips = tempos[tempos.kind == kind][::step]
        truth, our_keys = keys.key[clips.path].to_numpy(), keys.guess[clips.path].to_numpy()
        their_bpm, their_keys = np.transpose([by_essentia(path) for path in clips.path])
        for name, bpm, key in [
            ("Earmark", clips.bpm.to_numpy(), our_keys),
            ("Essentia", their_bpm, their_keys),
        ]:
            exact = float((key == truth)[truth >= 0].mean()) if kind == "GTZAN" else ""
            row(f"{len(clips)} {kind}", name, *tempo_figures(bpm, clips.tempo.to_numpy()), exact)


def codecs() -> None:
    """Each twelfth dance song, converted. The model has met them, but it does not learn precision."""
    songs = pd.read_csv(HELD_OUT / "held-out-tempo.csv").query("kind == 'dance'")[::12]
    heading(f"{len(songs)} dance songs", "within 0.1%", "largest difference from the original, BPM")
    original = np.array([track["tempo"]["bpm"] for track in by_earmark(list(songs.path))])
    for codec, (extension, options) in CODECS.items():
        paths = [WORK / f"dance {i} {codec}.{extension}" for i in range(len(songs))]
        for source, path in zip(songs.path, paths, strict=True):
            if not path.exists():
                inputs.ffmpeg("-i", source, "-vn", *options.split(), path)
        bpm = np.array([track["tempo"]["bpm"] for track in by_earmark(paths)])
        row(codec, tempo_figures(bpm, songs.tempo.to_numpy())[2], float(abs(bpm - original).max()))


def pitch() -> None:
    """Every fifth clip of GTZAN that has a sure key, played faster or slower."""
    clips = sorted((DATA / "gtzan").glob("*/*.mp3"))[::5]
    sure = {track["path"]: track["key"]["labels"][0] for track in by_earmark(clips) if track["key"]["labels"]}
    heading(f"{len(sure)} sure keys", "the best key follows")
    for name, (semitones, speed) in {
        "2 semitones up": (2, 2 ** (2 / 12)),
        "3 down": (-3, 2 ** (-3 / 12)),
        "A = 432 Hz": (0, 432 / 440),
    }.items():
        paths = [WORK / f"{Path(path).stem} {name}.wav" for path in sure]
        for source, path in zip(sure, paths, strict=True):
            if not path.exists():
                inputs.ffmpeg("-i", source, "-af", f"asetrate={round(22050 * speed)}", path)
        followed = 0
        for before, track in zip(sure.values(), by_earmark(paths), strict=True):
            after = max(track["key"]["scores"], key=track["key"]["scores"].get)
            rise = TONICS[after.removesuffix("m")] - TONICS[before.removesuffix("m")]
            followed += rise % 12 == semitones % 12 and after.endswith("m") == before.endswith("m")
        row(name, followed / len(sure))


if __name__ == "__main__":
    main(speed, accuracy, codecs, pitch)
