"""The benchmarks' audio, made once from Debian's game music."""

import shutil
import subprocess
import wave
from pathlib import Path

import numpy as np
from harness import WORK

WESNOTH = Path("/usr/share/games/wesnoth/1.16/data/core/music")
# Its tracks of 3 to 4 minutes.
TRACKS = [
    *(
        "breaking_the_chains",
        "elvish-theme",
        "heroes_rite",
        "into_the_shadows",
        "journeys_end",
        "legends_of_the_north",
    ),
    *(
        "northern_mountains",
        "nunc_dimittis",
        "return_to_wesnoth",
        "silvan_sanctuary",
        "the_deep_path",
        "the_king_is_dead",
    ),
]
CODECS = {
    "MP3 192k": ("mp3", "-b:a 192k"),
    "MP3 320k": ("mp3", "-b:a 320k"),
    "FLAC": ("flac", "-sample_fmt s16"),
    "AAC 256k": ("m4a", "-b:a 256k -aac_coder fast"),
    "Opus 128k": ("opus", "-b:a 128k -ar 48000 -compression_level 3"),
}
RARER_CODECS = {
    "Vorbis": ("ogg", "-q:a 6"),
    "WAV": ("wav", ""),
    "ALAC": ("m4a", "-c:a alac -sample_fmt s16p"),
    "WavPack": ("wv", "-sample_fmt s16p"),
    "WMA": ("wma", "-b:a 192k"),
    "FLAC 96 kHz 24-bit": ("flac", "-ar 96000 -sample_fmt s32"),
    "AC-3 5.1": ("ac3", "-ac 6"),
}


def ffmpeg(*args: object) -> bytes:
    return subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, args)], check=True, stdout=subprocess.PIPE
    ).stdout


def tracks(codec: str, count: int = len(TRACKS), copies: int = 4) -> list[Path]:
    """44.1 kHz stereo unless the codec says otherwise, each in several copies."""
    extension, options = (CODECS | RARER_CODECS)[codec]
    folder = WORK / "tracks" / codec
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}-{copy}.{extension}" for copy in range(copies) for name in TRACKS[:count]]
    for i, path in enumerate(paths):
        if not path.exists() and i < count:
            ffmpeg("-i", WESNOTH / f"{TRACKS[i]}.ogg", "-ar", 44100, "-ac", 2, *options.split(), path)
        elif not path.exists():
            shutil.copy(paths[i % count], path)
    return paths


def six_hours() -> Path:
    path = WORK / "six-hours.mp3"
    if not path.exists():
        ffmpeg("-stream_loop", -1, "-i", tracks("MP3 192k")[0], "-t", 6 * 3600, "-c", "copy", path)
    return path


def collection(count: int) -> Path:
    """Clips of 3 s in albums of ten, under ten labels. Each mixes its label's track with two others."""
    folder, rate = WORK / f"collection-{count}", 4000
    if (folder / "finished.txt").exists():
        return folder
    sources = [
        np.frombuffer(ffmpeg("-i", WESNOTH / f"{name}.ogg", "-ac", 1, "-ar", rate, "-f", "f32le", "-"), "f4")
        for name in TRACKS
    ]
    random = np.random.default_rng(0)
    for i in range(count):
        label = i // 10 % 10
        parts = [
            sources[track][random.integers(170 * rate) :][: 3 * rate]
            for track in (label, *random.integers(len(TRACKS), size=2))
        ]
        mix = sum(gain * part / (part.std() + 1e-6) for gain, part in zip((24, 12, 12), parts, strict=True))
        path = folder / f"label {label}/album {i // 100}/{i}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 1, rate, 0, "NONE", ""))
            file.writeframes(np.clip(mix + 128, 0, 255).astype(np.uint8).tobytes())
    (folder / "finished.txt").touch()
    return folder
