"""What the tests share: the built command, sounds made for the purpose, and the optional research data."""

import json
import os
import pty
import shutil
import subprocess
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import xxhash

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("EARMARK_BUILD", "build")
EARMARK = BUILD / "earmark"
SHARED = ROOT.parent / "shared"
AUDIO_ANSWERS = ["genre", "mood", "style", "energy", "valence", "tempo", "key"]
os.environ["XDG_CONFIG_HOME"] = str(BUILD / "no-config")  # so that no test reads the user's defaults


class Earmark:
    """Runs the command in a folder of its own, with a library of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.library = folder / "library.db"
        self.env = {**os.environ, "EARMARK_LIBRARY": str(self.library)}

    def __call__(self, *args, status=0, **options):
        """`status` is the exit status that is expected, or a tuple of those that may come."""
        options = {"cwd": self.folder, "env": self.env, "timeout": 600, **options}
        done = subprocess.run(
            [EARMARK, *map(str, args)], capture_output=True, errors="surrogateescape", **options
        )
        assert done.returncode in (status if isinstance(status, tuple) else (status,)), done.stderr
        return done

    def start(self, *args, **options):
        options = {
            "cwd": self.folder,
            "env": self.env,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            **options,
        }
        return subprocess.Popen([EARMARK, *map(str, args)], errors="surrogateescape", **options)

    def on_terminal(self, *args, streams=("stdout", "stderr")):
        """What a terminal gets of these streams."""
        screen, terminal = pty.openpty()
        with self.start(*args, **dict.fromkeys(streams, terminal)):
            os.close(terminal)
            shown = b""
            with suppress(OSError):  # which is how a terminal ends
                while True:
                    shown += os.read(screen, 1 << 16)
        os.close(screen)
        return os.fsdecode(shown)

    def lines(self, *args, status=0):
        return [
            json.loads(line) for line in self(*args, "--format", "jsonl", status=status).stdout.splitlines()
        ]

    def scan(self, *args, status=0):
        """The tracks, by path."""
        return {track["path"]: track for track in self.lines("scan", *args, status=status)}

    def analysed(self, *args, status=0):
        """How many files a scan had to decode."""
        return int(self("scan", *args, status=status).stderr.split(" analysed")[0].split()[-1])

    def evaluate(self, *args, status=0):
        return json.loads(self("evaluate", *args, "--format", "json", status=status).stdout)


@pytest.fixture
def earmark(tmp_path):
    return Earmark(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the research data in ../shared")
    return SHARED


def ffmpeg(*args, cwd=None):
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, args)]
    return subprocess.run(command, check=True, cwd=cwd, stdout=subprocess.PIPE, text=True).stdout


def write_wav(path, samples, rate=22050):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def write_number_model(path, column):
    """A model file, as docs/formats.md describes it, whose answer is one of the musicnn features."""
    scorer = {"stages": [{"pick": {"columns": [column]}}]}
    description = {
        "features": "musicnn",
        "features_version": 1,
        "number": "value",
        "digits": 1,
        "scorer": scorer,
    }
    body = json.dumps(description).encode() + b"\n"
    path.write_bytes(f"earmark model 1 {xxhash.xxh64_hexdigest(body)}\n".encode() + body)
    return path


def tune(style, seed, seconds=7, rate=22050):
    """Synthetic music. The styles are "dance", "piano" and "fuzz"; each seed is another piece."""
    random = np.random.default_rng([seed, len(style), ord(style[0])])
    out = np.zeros(int((seconds + 3) * rate))
    t = np.arange(2 * rate) / rate
    beat = 60 / random.uniform(*{"dance": (118, 138), "piano": (60, 90), "fuzz": (150, 190)}[style])
    scale = random.integers(43, 55) + np.array([0, 2, 3, 5, 7, 8, 10, 12, 14, 15])
    partials = random.uniform(0.3, 1, 6) / np.arange(1, 7) ** random.uniform(0.7, 1.8)

    def note(pitch, decay):
        hz = 440 * 2 ** ((pitch - 69) / 12)
        return sum(gain * np.sin(2 * np.pi * hz * (i + 1) * t) for i, gain in enumerate(partials)) * np.exp(
            -t * decay
        )

    for step in range(int(2 * seconds / beat)):
        sound = note(random.choice(scale) + 12, 2 if style == "piano" else 9) * random.uniform(0.4, 1)
        if step % 4 == 0:
            sound += note(random.choice(scale[:5]) - 12 * (style != "piano"), 1.5)
        if style == "fuzz":
            sound = np.tanh(25 * sound) * np.exp(-t * 3) + random.normal(size=len(t)) * np.exp(-t * 12) * (
                step % 2
            )
        if style == "dance":
            kick = 3 * np.sin(2 * np.pi * (50 * t + 4 * (1 - np.exp(-t * 30)))) * np.exp(-t * 9)
            sound += np.diff(random.normal(size=len(t) + 1)) * np.exp(-t * 45) / 2 if step % 2 else kick
        at = int(step * beat / 2 * rate)
        out[at : at + len(t)] += sound
    return out[: int(seconds * rate)] / np.abs(out).max() * 0.8


def write_songs(folder, count):
    """Copies would share one analysis, so each starts later than the last."""
    samples = tune("dance", 0, 21)
    for i in range(count):
        write_wav(folder / f"{i // 50}/{i}.wav", samples[10 * i :])


@pytest.fixture(scope="session")
def crates(tmp_path_factory):
    """A folder with a subfolder of ten WAV files for each style. Tests must not change it."""
    folder = tmp_path_factory.mktemp("crates")
    for style in ("dance", "fuzz", "piano"):
        for seed in range(10):
            write_wav(folder / style / f"{seed}.wav", tune(style, seed))
    return folder


@pytest.fixture(scope="session")
def song(tmp_path_factory):
    """20 seconds as a.wav (44.1 kHz, stereo), a.mp3, a.flac and a.m4a. Tests must not change the folder."""
    folder = tmp_path_factory.mktemp("song")
    mono = write_wav(tmp_path_factory.mktemp("mono") / "mono.wav", tune("dance", 100, 20, 44100), 44100)
    ffmpeg("-i", mono, "-ac", 2, "a.wav", cwd=folder)
    ffmpeg("-i", "a.wav", "a.mp3", "a.flac", "a.m4a", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
