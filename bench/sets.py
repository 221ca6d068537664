"""How smooth sets are, how long they take in a large library, and whether Mixxx shows the tags."""

import csv
import itertools
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import EARMARK, heading, main, row, run
from libraries import FOLDER, GTZAN, LIBRARY, grown, scan_gtzan
from numpy.typing import NDArray

NOTES = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
FLATS = {"Db": "C#", "Eb": "D#", "Gb": "F#", "Ab": "G#", "Bb": "A#"}
UNITS = slice(424, 624)  # of the musicnn features: those by which sounds are compared
DRAWS = 10

Key = tuple[int, bool]  # the tonic, and whether it is minor


@dataclass
class Clip:
    sound: NDArray[np.float32]
    energy: float | None
    bpm: float | None
    key: Key | None
    annotated_bpm: float | None
    annotated_key: Key | None


def earmark(*args: object, library: Path = LIBRARY) -> str:
    command = [*map(str, (EARMARK, *args)), f"--library={library}"]
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)


def key_of(name: str) -> Key | None:
    """From "F#m" or "F# minor"."""
    note = name.split(" ")[0].removesuffix("m")
    return (NOTES.index(FLATS.get(note, note)), name.endswith(("m", "minor"))) if name else None


def read_clips() -> dict[str, Clip]:
    scan_gtzan()
    with (GTZAN / "tempo-key.csv").open() as file:
        truths = {str((GTZAN / truth["path"]).resolve()): truth for truth in csv.DictReader(file)}
    with closing(sqlite3.connect(LIBRARY)) as library:
        query = (
            "SELECT path, data FROM tracks JOIN analyses USING (recording) WHERE features GLOB 'musicnn/*'"
        )
        sounds = {path.decode(): np.frombuffer(data, "f4")[UNITS] for path, data in library.execute(query)}
    clips = {}
    for track in map(json.loads, earmark("scan", GTZAN.resolve(), "--format=jsonl").splitlines()):
        path, scores = track["path"], track["key"]["scores"]
        truth = truths.get(path, {"tempo": "", "key": ""})
        clips[path] = Clip(
            sound=sounds[path] / np.linalg.norm(sounds[path]),
            energy=track["energy"]["value"],
            bpm=track["tempo"]["bpm"],
            key=key_of(max(scores, key=scores.get)) if any(scores.values()) else None,
            annotated_bpm=float(truth["tempo"]) if truth["tempo"] else None,
            annotated_key=key_of(truth["key"]),
        )
    return clips


def tempo_fits(one: float | None, other: float | None) -> bool:
    if not one or not other:
        return False
    return any(1 / 1.06 <= factor * one / other <= 1.06 for factor in (0.5, 1, 2))


def key_fits(one: Key | None, other: Key | None) -> bool:
    if not one or not other:
        return False
    fifths = 7 * (one[0] + 3 * one[1] - other[0] - 3 * other[1]) % 12  # between their major keys
    return fifths in ((0, 1, 11) if one[1] == other[1] else (0,))


def arc_fit(clips: Sequence[Clip]) -> float:
    """The rank correlation of energy with the place in the set."""
    ranks = np.argsort(np.argsort([clip.energy or 0 for clip in clips]))
    return float(np.corrcoef(ranks, range(len(clips)))[0, 1])


def report(name: str, sets: Sequence[Sequence[Clip]]) -> None:
    steps = [step for clips in sets for step in itertools.pairwise(clips)]
    tempi = [(a.annotated_bpm, b.annotated_bpm) for a, b in steps if a.annotated_bpm and b.annotated_bpm]
    keys = [(a.annotated_key, b.annotated_key) for a, b in steps if a.annotated_key and b.annotated_key]
    shares = [
        statistics.mean(tempo_fits(a.bpm, b.bpm) for a, b in steps),
        statistics.mean(key_fits(a.key, b.key) for a, b in steps),
        statistics.mean(tempo_fits(*pair) for pair in tempi),
        statistics.mean(key_fits(*pair) for pair in keys),
    ]
    distance = statistics.mean(1 - float(a.sound @ b.sound) for a, b in steps)
    rise = statistics.mean(map(arc_fit, sets))
    row(name, *(f"{share:.0%}" for share in shares), f"{distance:.2f}", f"{rise:.2f}")


def steps() -> None:
    clips = read_clips()
    paths, draw = sorted(clips), random.Random(0)

    def made(*args: object) -> list[Clip]:
        return [clips[line] for line in earmark("playlist", *args, "-o-").splitlines() if line[0] != "#"]

    def crate(size: int) -> list[Clip]:
        (FOLDER / "crate.m3u").write_text("\n".join(draw.sample(paths, size)))
        return made("--mix", "--from", FOLDER / "crate.m3u")

    ways: dict[str, Callable[[int], list[Clip]]] = {
        "a shuffle": lambda _: [clips[path] for path in draw.sample(paths, 30)],
        "`playlist`": lambda seed: made("--count=30", "--seed", seed),
        "`--mix`": lambda seed: made("--count=30", "--mix", "--seed", seed),
        "`--mix --like`": lambda _: made("--count=30", "--mix", "--like", draw.choice(paths)),
        "`--mix --genre Rock`": lambda seed: made("--count=30", "--mix", "--genre=Rock", "--seed", seed),
        "`--mix --arc rise`": lambda seed: made("--count=30", "--mix", "--arc=rise", "--seed", seed),
        "`--mix --from`, all of 30": lambda _: crate(30),
        "`--mix --from`, all of 100": lambda _: crate(100),
        "`--mix --from`, all of 300": lambda _: crate(300),
    }
    heading("Set", "Tempo", "Key", "Annotated tempo", "Annotated key", "Sound", "Rise")
    for name, way in ways.items():
        report(name, [way(seed) for seed in range(DRAWS)])


def speed() -> None:
    scan_gtzan()
    library = grown(100_000)
    heading("`playlist --mix --count 30`, with", "Wall s", "CPU s", "MB")
    for options in (
        [],
        ["--like", GTZAN / "disco/disco.00010.mp3"],
        ["--bpm=120-130", "--arc=peak"],
        ["--genre=Rock"],
        ["--style=House"],
        ["--bpm=120-130", "--key=8A,9A", "--energy=0.5-1"],
    ):
        cost = run([EARMARK, "playlist", "--mix", "--count=30", *options, "--library", library])
        name = " ".join(option for option in options if isinstance(option, str))
        row(f"`{name}`" if name else "nothing more", cost.wall, cost.cpu, cost.megabytes)


def ask_mixxx(home: Path, query: str, count: int) -> list[tuple[object, ...]]:
    """Runs Mixxx, with no screen, sound or bus, until a query of its library gives that many rows."""
    (home / "alsa.conf").write_text("pcm.default { type null }\n")
    nowhere = home / "no-socket"
    environment = {
        **dict.fromkeys(["HOME", "XDG_RUNTIME_DIR"], str(home)),
        **dict.fromkeys(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"], f"unix:path={nowhere}"),
        "PATH": os.environ["PATH"],
        "QT_QPA_PLATFORM": "offscreen",
        "ALSA_CONFIG_PATH": str(home / "alsa.conf"),
        "PULSE_SERVER": f"unix:{nowhere}",
        "JACK_DEFAULT_SERVER": home.name,
        "JACK_NO_START_SERVER": "1",
    }
    command = ["mixxx", "--safeMode", "--settingsPath", str(home)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as program:
        try:
            for _ in range(120):
                time.sleep(1)
                with suppress(sqlite3.Error), closing(sqlite3.connect(home / "mixxxdb.sqlite")) as library:
                    if len(rows := library.execute(query).fetchall()) == count:
                        return rows
        finally:
            program.kill()
    raise SystemExit("Mixxx did not finish its scan")


def mixxx() -> None:
    """Needs Debian's mixxx. Each file is told its tempo and key, so that the right values are known."""
    kinds, styles = (
        ["mp3", "flac", "m4a", "ogg", "opus", "wav", "aiff", "wv"],
        ["standard", "camelot", "open"],
    )
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        music, library = home / "music", home / "library.db"
        music.mkdir()
        clip = GTZAN / "disco/disco.00010.mp3"
        for kind in kinds:
            run(["ffmpeg", "-i", clip, "-ar", 48000, "-t", 10, music / f"a.{kind}"], repeats=1)
        earmark("correct", music, "--bpm=127.98", "--key=F#m", library=library)
        for style in styles:
            copy = shutil.copytree(music, home / "tagged" / style)
            earmark("tag", copy, "--also=bpm,key", f"--key-style={style}", "--write", library=library)

        ask_mixxx(home, "SELECT 1 FROM settings WHERE name = 'mixxx.schema.version' AND value + 0 >= 32", 1)
        with closing(sqlite3.connect(home / "mixxxdb.sqlite")) as theirs, theirs:
            theirs.execute("INSERT INTO directories VALUES (?)", (str(home / "tagged"),))
        (home / "mixxx.cfg").write_text("[Library]\nRescanOnStartup 1\n")
        query = "SELECT filetype, bpm, key, key_id FROM library ORDER BY 1, 3"
        rows = ask_mixxx(home, query, len(kinds) * len(styles))

    heading("File", "BPM", "Key", "Mixxx's number for the key")
    for filetype, bpm, key, number in rows:
        row(filetype, str(bpm), key, number)
    f_sharp_minor = 19
    keys = {number for filetype, _, _, number in rows if filetype != "wv"}  # it reads no key from an APE tag
    if keys != {f_sharp_minor} or {bpm for _, bpm, _, _ in rows} != {127.98, 128}:
        raise SystemExit("Mixxx does not show what was written")


if __name__ == "__main__":
    main(steps, speed, mixxx)
