"""The benchmarks' audio, made once from Debian's game music."""

import shutil
import struct
import subprocess
import wave
from itertools import chain
from pathlib import Path

import numpy as np
from harness import WORK

GAMES = Path("/usr/share/games")
WESNOTH = GAMES / "wesnoth/1.16/data/core/music"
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
# Three tracks by another composer, which nothing was tuned on.
OTHER_TRACKS = [
    GAMES / f"singularity/music/{name}.ogg" for name in ("Inevitable", "Deprecation", "Through Space")
]
ALBUM_TRACK_SECONDS = 220
ALBUM_CODECS = {
    "MP3 192k": CODECS["MP3 192k"],
    "MP3 VBR": ("mp3", "-q:a 2"),
    "FLAC": CODECS["FLAC"],
    "AAC 256k": CODECS["AAC 256k"],
    "Opus 128k": CODECS["Opus 128k"],
}
COVER = "-f lavfi -i nullsrc=s=2000x2000:d=0.04,noise=alls=99 -c:v png -disposition:v attached_pic"
RARER_CODECS = {
    "Vorbis": ("ogg", "-q:a 6"),
    "WAV": ("wav", ""),
    "AIFF": ("aiff", ""),
    "ALAC": ("m4a", "-c:a alac -sample_fmt s16p"),
    "WavPack": ("wv", "-sample_fmt s16p"),
    "WMA": ("wma", "-b:a 192k"),
    "MP3 VBR without a header": ("mp3", "-q:a 2 -write_xing 0"),
    "AAC without a container": ("aac", "-b:a 192k -aac_coder fast"),
    "FLAC 96 kHz 24-bit": ("flac", "-ar 96000 -sample_fmt s32"),
    "FLAC 5.1": ("flac", "-ar 48000 -ac 6 -sample_fmt s16"),
    "AC-3 5.1": ("ac3", "-ac 6"),
    "DSD64": ("dsf", ""),
    "MP3 with a cover of 5 MB": ("mp3", f"{COVER} -b:a 192k"),
    "FLAC with a cover of 5 MB": ("flac", f"{COVER} -sample_fmt s16"),
    "AAC in a video": ("mp4", "-f lavfi -i testsrc=r=10 -shortest -preset ultrafast -aac_coder fast"),
}


def ffmpeg(*args: object) -> bytes:
    return subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, args)], check=True, stdout=subprocess.PIPE
    ).stdout


def write_dsf(source: Path, path: Path) -> None:
    """FFmpeg has no encoder for DSD. This is a first-order modulator, the same for both channels."""
    rate, block = 2_822_400, 4096
    samples = np.frombuffer(ffmpeg("-i", source, "-ac", 1, "-ar", rate // 8, "-f", "f32le", "-"), "f4")
    ones = np.diff(np.floor(np.cumsum(4 + 2 * samples, dtype="f8"))).astype(int)  # in each byte
    blocks = ((1 << ones) - 1).astype(np.uint8)[: len(ones) // block * block].reshape(-1, block)
    data = blocks.repeat(2, axis=0).tobytes()
    path.write_bytes(
        struct.pack("<4s3Q", b"DSD ", 28, 92 + len(data), 0)
        + struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 2, 2, rate, 1, 8 * blocks.size, block, 0)
        + struct.pack("<4sQ", b"data", 12 + len(data))
        + data
    )


def tracks(codec: str, copies: int = 4) -> list[Path]:
    """44.1 kHz stereo unless the codec says otherwise, each in several copies."""
    extension, options = (CODECS | RARER_CODECS)[codec]
    sources = [WESNOTH / f"{name}.ogg" for name in TRACKS] if codec in CODECS else OTHER_TRACKS
    folder = WORK / "tracks" / codec
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{source.stem}-{copy}.{extension}" for copy in range(copies) for source in sources]
    for i, path in enumerate(paths):
        if path.exists():
            continue
        if i >= len(sources):
            shutil.copy(paths[i % len(sources)], path)
        elif extension == "dsf":
            write_dsf(sources[i], path)
        else:
            ffmpeg("-i", sources[i], *options.split(), *([] if "-ar" in options else ["-ar", 44100]), path)
    return paths


def different_mp3s(cuts: int) -> list[Path]:
    """Each track cut at several places, so that no two files are one recording."""
    folder = WORK / f"tracks/{cuts} cuts"
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for source in tracks("MP3 192k", copies=1):
        for cut in range(cuts):
            paths.append(folder / f"{source.stem}-{cut}.mp3")
            if not paths[-1].exists():
                ffmpeg("-ss", cut / 20, "-i", source, "-c", "copy", paths[-1])
    return paths


def albums(codec: str) -> Path:
    """Ten artists with two albums of twelve tracks and a cover each. No two files are one recording."""
    extension, options = ALBUM_CODECS[codec]
    folder = WORK / "albums" / codec
    if (folder / "finished.txt").exists():
        return folder
    homes = [folder / f"Artist {i // 2}/Album {i % 2}" for i in range(20)]
    for home in homes:
        home.mkdir(parents=True, exist_ok=True)
        (home / "cover.jpg").touch()
    paths = [home / f"{number:02}.{extension}" for home in homes for number in range(1, 13)]
    sources = [*OTHER_TRACKS, WESNOTH / "knolls.ogg"]
    for i, source in enumerate(sources):
        first, *copies = paths[i :: len(sources)]
        rate = [] if "-ar" in options else ["-ar", 44100]
        ffmpeg("-t", ALBUM_TRACK_SECONDS, "-i", source, *options.split(), *rate, first)
        write_variants(first, copies)
    (folder / "finished.txt").touch()
    return folder


def write_variants(source: Path, paths: list[Path]) -> None:
    """Copies that count as other recordings: each is shorter, or for FLAC states another checksum."""
    if source.suffix == ".flac":
        data, checksum_at = bytearray(source.read_bytes()), 26
        for path in paths:
            data[checksum_at] = (data[checksum_at] + 1) % 256
            path.write_bytes(data)
        return
    outputs = [("-t", ALBUM_TRACK_SECONDS - (i + 1) / 20, "-c", "copy", path) for i, path in enumerate(paths)]
    ffmpeg("-i", source, *chain.from_iterable(outputs))


def mix(codec: str, hours: int) -> Path:
    """One track again and again. More than an hour is copied, since encoding it would take minutes."""
    source, options = tracks(codec)[0], CODECS[codec][1] if hours == 1 else "-c copy"
    path = WORK / f"{hours} hours{source.suffix}"
    if not path.exists():
        ffmpeg("-stream_loop", -1, "-i", source, "-t", hours * 3600, *options.split(), path)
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
        clip = sum(gain * part / (part.std() + 1e-6) for gain, part in zip((24, 12, 12), parts, strict=True))
        path = folder / f"label {label}/album {i // 100}/{i}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 1, rate, 0, "NONE", ""))
            file.writeframes(np.clip(clip + 128, 0, 255).astype(np.uint8).tobytes())
    (folder / "finished.txt").touch()
    return folder
