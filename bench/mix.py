"""Measures `earmark explain` on whole real tracks, for docs/producer.md and docs/speed.md.

The limits in src/mix were set on the album "singularity". MIX_ALBUMS names the albums to measure, and
MIX_TRACKS how many tracks of each are spoilt. Spoilt files stay in build/bench/mix, and take 1 GB a track.
"""

import json
import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import EARMARK, WORK, heading, main, remove_library, row, run

GAMES = Path("/usr/share/games")
ALBUMS = {
    "singularity": GAMES / "singularity/music",
    "wesnoth": GAMES / "wesnoth/1.16/data/core/music",
    "aftermath": GAMES / "warzone2100/music/albums/aftermath_soundtrack",
    "legacy": GAMES / "warzone2100/music/albums/legacy_soundtrack",
}
CHOSEN = os.environ.get("MIX_ALBUMS", "wesnoth,aftermath,legacy").split(",")
SPOILT_TRACKS = int(os.environ.get("MIX_TRACKS", "7"))
FOLDER = WORK / "mix"
SHORTEST_BYTES = 900_000  # about a minute; less is a jingle
PASSAGE = (20, 40)  # seconds
DURING = "enable='between(t,{},{})'".format(*PASSAGE)
CLIP = "aformat=s16,aformat=flt"

Explained = dict[str, Any]


@dataclass
class Spoiling:
    name: str
    measure: str  # that names it rightly
    filters: Sequence[str]  # FFmpeg's, at several strengths, for a track that peaks at -1 dBTP
    sign: int = 0  # of the value less the reference
    hertz: float = 0  # that the finding must cover
    is_local: bool = False

    def is_named_by(self, finding: Explained) -> bool:
        times = (finding["start"], finding["end"])
        return (
            finding["measure"] == self.measure
            and (finding["value"] - finding["reference"]) * self.sign >= 0
            and (not self.hertz or finding["low"] <= self.hertz <= finding["high"])
            and (not self.is_local or all(abs(a - b) <= 5 for a, b in zip(times, PASSAGE, strict=True)))
        )


def equalised(shape: str, gains: Sequence[int]) -> list[str]:
    return [f"volume=-{max(gain, 0)}dB,{shape}:g={gain},volume=-1dB" for gain in gains]


def low_pass(hertz: int, sections: int) -> str:
    return ",".join([f"lowpass={hertz}"] * sections)


SPOILINGS = [
    Spoiling("clipped by 8 to 18 dB", "clipping", [f"volume={g}dB,{CLIP},volume=-2dB" for g in (9, 13, 19)]),
    Spoiling("3 to 18 dB too quiet", "loudness", [f"volume=-{g}dB" for g in (18, 3, 9)], sign=-1),
    Spoiling(
        "mono", "width", ["pan=stereo|c0=.5*c0+.5*c1|c1=.5*c0+.5*c1", "pan=mono|c0=.5*c0+.5*c1"], sign=-1
    ),
    Spoiling("side 4 to 12 dB down", "width", [f"extrastereo={m}" for m in (0.63, 0.25, 0.5)], sign=-1),
    Spoiling("one channel inverted", "phase", ["pan=stereo|c0=c0|c1=-1*c1"]),
    Spoiling(
        "one channel 3 to 9 dB down", "pan", [f"pan=stereo|c0=c0|c1={g}*c1" for g in (0.7, 0.35)], sign=-1
    ),
    Spoiling(
        "cut off at 5 to 11 kHz",
        "bandwidth",
        ["aresample=16000", low_pass(8000, 1), "aresample=22050", low_pass(5000, 4), low_pass(8000, 4)],
        sign=-1,
    ),
    Spoiling("bass 4 to 9 dB down", "balance", equalised("bass=f=150", (-6, -4, -9)), sign=-1, hertz=90),
    Spoiling("bass 4 to 9 dB up", "balance", equalised("bass=f=150", (9, 6, 4)), sign=1, hertz=90),
    Spoiling(
        "mids 4 to 9 dB up", "balance", equalised("equalizer=f=350:t=o:w=1", (4, 9, 6)), sign=1, hertz=350
    ),
    Spoiling(
        "treble 4 to 9 dB down", "balance", equalised("treble=f=3000", (-9, -6, -4)), sign=-1, hertz=6000
    ),
    Spoiling("treble 4 to 9 dB up", "balance", equalised("treble=f=3000", (6, 4, 9)), sign=1, hertz=6000),
    Spoiling(
        "limited or compressed",
        "dynamics",
        [
            "volume=12dB,alimiter=limit=0.8:level=0",
            "acompressor=threshold=0.02:ratio=8:attack=1:release=60:makeup=2",
            "volume=18dB,alimiter=limit=0.8:level=0",
        ],
        sign=-1,
    ),
    Spoiling("6 dB down for 20 s", "loudness", [f"volume=-6dB:{DURING}"], sign=-1, is_local=True),
    Spoiling("bass 9 dB down for 20 s", "balance", [f"bass=f=150:g=-9:{DURING}"], -1, 90, is_local=True),
]

# Each spoilt file is saved in the next of these ways.
EXPORTS = [
    ("wav", "-ar 44100"),
    ("wav", "-ar 48000 -c:a pcm_s24le"),
    ("wav", "-ar 44100 -c:a pcm_f32le"),
    ("mp3", "-ar 44100 -b:a 256k -compression_level 9"),
    ("flac", "-ar 48000 -sample_fmt s16 -compression_level 0"),
    ("wav", "-ar 96000"),
    ("wav", "-ar 48000"),
]

COPIES = {
    "FLAC": ("flac", "anull", "-compression_level 0"),
    "48 kHz, 16 bits, dithered": ("wav", "aresample=48000:osf=s16:dither_method=triangular", ""),
    "after 2.35 s of silence": ("wav", "adelay=2350:all=1", ""),
    "MP3 at 256 kbit/s": ("mp3", "anull", "-b:a 256k -compression_level 9"),
}


def explain(track: Path, *options: object) -> Explained:
    command = [EARMARK, "explain", track, "--mix", "--format", "json", "--library", FOLDER / "library.db"]
    explained: Explained = json.loads(subprocess.check_output(list(map(str, [*command, *options]))))
    return explained


def made(source: Path, name: str, filters: str, options: str = "") -> Path:
    path = FOLDER / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_stem("partial")
        command = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", str(source), "-af", filters]
        subprocess.run([*command, *options.split(), str(partial)], check=True)
        partial.rename(path)
    return path


def tracks_of(album: str) -> list[Path]:
    files = [path for path in ALBUMS[album].iterdir() if path.suffix in (".ogg", ".opus")]
    return sorted(path for path in files if path.stat().st_size > SHORTEST_BYTES)


def folder_of(album: str) -> Path:
    folder = FOLDER / "albums" / album
    if not folder.exists():
        folder.mkdir(parents=True)
        for track in tracks_of(album):
            (folder / track.name).symlink_to(track)
    return folder


def masters() -> Iterator[tuple[str, Path, Path]]:
    """The shortest tracks of each album: its name, the track, and a WAV copy that peaks at -1 dBTP."""
    for album in CHOSEN:
        folder_of(album)
        for track in sorted(tracks_of(album), key=lambda path: path.stat().st_size)[:SPOILT_TRACKS]:
            gain = -1 - explain(track)["mix"]["true_peak"]
            name = f"{album}/{track.stem}/master.wav"
            yield album, track, made(track, name, f"volume={gain}dB", "-c:a pcm_f32le")


def sibling(master: Path, name: str, filters: str, options: str = "") -> Path:
    return made(master, str(master.with_name(name).relative_to(FOLDER)), filters, options)


def tell(track: Path, findings: Sequence[Explained]) -> None:
    if os.environ.get("MIX_VERBOSE"):
        print(track, *(finding["advice"].split(": ")[0] for finding in findings), sep="\n    ", flush=True)


def spoilt() -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for number, (album, _, master) in enumerate(masters()):
        for kind, spoiling in enumerate(SPOILINGS):
            suffix, options = EXPORTS[(number + kind) % len(EXPORTS)]
            filters = spoiling.filters[number % len(spoiling.filters)]
            path = sibling(master, f"{kind}-{number}.{suffix}", filters, options)
            explained = explain(path, "--like", master)
            findings, faults = explained["findings"], explained["faults"]
            is_found = any(map(spoiling.is_named_by, findings))
            is_first = is_found and spoiling.is_named_by(findings[0])
            count = counts[spoiling.name]
            count["files"] += 1
            count["found"] += is_found
            count["first"] += is_first
            count["fault"] += any(fault["measure"] == spoiling.measure for fault in faults)
            beside_album = explain(path, "--like", folder_of(album))["findings"] + faults
            count["album"] += any(finding["measure"] == spoiling.measure for finding in beside_album)
            if not is_first:
                tell(path, findings)
    heading("Spoiling", "Files", "Named beside the original", "and first", "Beside the album", "As a fault")
    for name, count in counts.items():
        row(name, *(count[column] for column in ("files", "found", "first", "album", "fault")))


def copies() -> None:
    counts: dict[str, list[bool]] = defaultdict(list)
    for _, _, master in masters():
        for number, (name, (suffix, filters, options)) in enumerate(COPIES.items()):
            path = sibling(master, f"copy-{number}.{suffix}", filters, options)
            findings = explain(path, "--like", master)["findings"]
            counts[name].append(bool(findings))
            if findings:
                tell(path, findings)
    heading("Unspoilt copy", "Files", "With a finding")
    for name, flags in counts.items():
        row(name, len(flags), sum(flags))


def albums() -> None:
    heading("Album", "Tracks", "With a finding beside the rest", "With a fault")
    for album in CHOSEN:
        explained = [explain(track, "--like", folder_of(album)) for track in tracks_of(album)]
        for one in explained:
            if one["findings"] or one["faults"]:
                tell(one["path"], one["findings"] + one["faults"])
        row(
            album,
            len(explained),
            *(sum(bool(one[key]) for one in explained) for key in ("findings", "faults")),
        )


def releases() -> None:
    """Loud masters and MP3s should have no fault, and a FLAC file that was made from an MP3 should."""
    counts: dict[str, list[bool]] = defaultdict(list)
    for _, _, master in masters():
        gain = -8 - explain(master)["mix"]["loudness"]
        loud = sibling(master, "loud.wav", f"volume={gain}dB,alimiter=limit=0.98:level=0", "-ar 44100")
        mp3 = sibling(loud, "loud.mp3", "anull", "-b:a 128k -compression_level 9")
        flac = sibling(mp3, "from-mp3.flac", "volume=-3dB", "-sample_fmt s16 -compression_level 0")
        for name, path in {"driven to -8 LUFS": loud, "that as an MP3 of 128 kbit/s": mp3}.items():
            # The albums are lossy, so their WAV files are rightly exposed.
            faults = [fault for fault in explain(path)["faults"] if "made from an MP3" not in fault["advice"]]
            counts[name].append(bool(faults))
            if faults:
                tell(path, faults)
        counts["that MP3 as FLAC"].append(any(f["measure"] == "bandwidth" for f in explain(flac)["faults"]))
    heading("Release", "Files", "With a fault")
    for name, flags in counts.items():
        row(name, len(flags), sum(flags))


def ffmpeg_meter(path: Path) -> list[str]:
    return ["ffmpeg", "-nostdin", "-i", str(path), "-af", "ebur128=peak=true", "-f", "null", "-"]


def meters() -> None:
    errors = defaultdict(list)
    patterns = {"loudness": r"I: +(\S+)", "loudness_range": r"LRA: +(\S+)", "true_peak": r"Peak: +(\S+)"}
    for _, track, _ in masters():
        summary = subprocess.run(ffmpeg_meter(track), capture_output=True, text=True, check=True).stderr
        for measure, pattern in patterns.items():
            errors[measure].append(
                abs(explain(track)["mix"][measure] - float(re.findall(pattern, summary)[-1]))
            )
    heading("Beside FFmpeg's meter, which prints tenths", "Tracks", "Largest difference")
    for measure, sizes in errors.items():
        row(measure, len(sizes), max(sizes))


def speed() -> None:
    heading("Four minutes: seconds, wall / CPU", "FFmpeg's meter", "`explain --mix`", "`explain`")
    library = FOLDER / "timed.db"
    for suffix, options in {"wav": "", "flac": "-sample_fmt s16", "mp3": "-b:a 256k"}.items():
        path = made(ALBUMS["wesnoth"] / "knolls.ogg", f"four-minutes.{suffix}", "atrim=0:240", options)
        ours = [EARMARK, "explain", path, "--library", library]
        theirs = [
            "ffmpeg",
            "-nostdin",
            "-v",
            "error",
            "-i",
            path,
            "-af",
            "ebur128=peak=true",
            "-f",
            "null",
            "-",
        ]
        costs = [
            run(command, lambda: remove_library(library)) for command in (theirs, [*ours, "--mix"], ours)
        ]
        row(suffix.upper(), *(f"{cost.wall:.2f} / {cost.cpu:.2f}" for cost in costs))


if __name__ == "__main__":
    main(spoilt, copies, albums, releases, meters, speed)
