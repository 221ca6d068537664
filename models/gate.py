"""The gate of the audio models: a small network that tells music from speech, noise and tones."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import MODELS, WORK, Array, Random, Scaling, Stage, decode, linear, save, with_features
from scipy import signal
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.neural_network import MLPClassifier

FILE = MODELS / "gate.npz"
RATE = 16000
PROMPTS = Path("/usr/share/asterisk/sounds")
ESPEAK_VOICES = ["en", "en-us", "de", "fr", "es", "en+f3", "en-us+f2", "it+m3"]


def coloured(random: Random, count: int) -> Array:
    """Noise from violet to brown, sometimes in one band."""
    hz = np.fft.rfftfreq(count, 1 / RATE) + random.uniform(1, 40)
    gain = hz ** random.choice([0, -0.5, -1, random.uniform(-1.2, 1)])
    if random.random() < 0.3:
        gain = gain / (1 + (np.log2(hz / np.exp(random.uniform(4.5, 8.5))) / random.uniform(0.3, 2)) ** 4)
    samples = np.fft.irfft(np.fft.rfft(random.normal(size=count)) * gain, count)
    return np.asarray(samples / samples.std())


def noise(random: Random) -> Array:
    t = np.arange(RATE * random.integers(4, 16)) / RATE
    samples = coloured(random, len(t)) * (1 + random.choice([0, 0, 0.7]) * np.sin(t * random.uniform(0.3, 3)))
    if random.random() < 0.15:  # rain, crackle or applause
        samples *= signal.lfilter([1], [1, -0.98], random.random(len(t)) < 10 ** random.uniform(-3.3, -1.5))
    return np.asarray(samples)


def tone(random: Random) -> Array:
    seconds = random.integers(4, 31)
    t = np.arange(RATE * seconds) / RATE
    hz = random.choice([50, 60, 100, 220, 440, 1000, *np.exp(random.uniform(3.3, 8.9, 10))])
    kind = random.choice(
        ["steady", "steady", "several", "sweep", "beeps", "clicks"], p=[0.2, 0.2, 0.2, 0.2, 0.15, 0.05]
    )
    wave = [np.sin, np.sin, np.sin, signal.square, signal.sawtooth][random.integers(5)]
    samples = wave(2 * np.pi * hz * t)
    if kind == "several":
        ratios = [random.uniform(0.4, 2.5, random.integers(1, 4)), np.arange(2, 6)][random.integers(2)]
        samples += sum(
            random.uniform(0.2, 1) * np.sin(2 * np.pi * min(hz * ratio, 7900) * t) for ratio in ratios
        )
    if kind == "sweep":
        ends = random.permutation([random.uniform(20, 300), random.uniform(1000, 8000)])
        period = random.choice([float(seconds), float(seconds), random.uniform(1, 8)])
        samples = signal.chirp(t % period, ends[0], period, ends[1], random.choice(["linear", "logarithmic"]))
    if kind in ("beeps", "clicks"):
        samples *= t % random.uniform(0.4, 2) < (0.004 if kind == "clicks" else random.uniform(0.05, 0.35))
    return np.asarray(
        samples + random.choice([0, 0, 10 ** random.uniform(-3, -1)]) * coloured(random, len(t))
    )


def speech(random: Random, paths: list[Path]) -> Array:
    """Some utterances in a row, at another pitch, perhaps in a room or over a little noise."""
    parts: list[Array] = []
    length = RATE * random.uniform(4.5, 16)
    while sum(map(len, parts)) < length:
        path = paths[random.integers(len(paths))]
        parts.append(decode(path, RATE)[: 10 * RATE])
    samples = signal.resample_poly(np.concatenate(parts), random.integers(18, 27), 20)
    if random.random() < 0.4:
        room = (
            random.normal(size=RATE // 2) * np.exp(-np.arange(RATE // 2) / random.uniform(200, 1200)) * 0.03
        )
        samples = samples + signal.fftconvolve(samples, room)[: len(samples)]
    return np.asarray(
        samples + samples.std() * 10 ** random.uniform(-3.5, -1) * coloured(random, len(samples))
    )


def synthetic_speech(random: Random, voice: str) -> Array:
    words = Path("/usr/share/common-licenses/GPL-3").read_text().split()
    first = random.integers(len(words) - 50)
    text = " ".join(words[first : first + random.integers(15, 50)])
    wav = WORK / "spoken.wav"
    speed = str(random.integers(130, 200))
    subprocess.run(["espeak-ng", "-v", voice, "-s", speed, "-w", str(wav)], input=text.encode(), check=True)
    return decode(wav, RATE)


def recipes(snippets: Path) -> Iterator[tuple[str, str, Callable[[Random], Array]]]:
    """The kind, the group and the maker of each clip."""
    for i in range(400):
        yield "noise" if i < 150 else "tone", str(i), noise if i < 150 else tone
    voices = {folder.name: sorted(folder.glob("*.g722")) for folder in sorted(PROMPTS.iterdir())}
    films = sorted((snippets / "speech_music/speech").iterdir())
    voices |= {f"films {i}": films[i * 40 : i * 40 + 40] for i in range(5)}
    for name, paths in voices.items():
        spoken = [path for path in paths if path.stat().st_size > 12000 and "monkeys" not in path.name]
        yield from [("speech", name.split("_")[-1], partial(speech, paths=spoken))] * 40
    for voice in ESPEAK_VOICES:
        yield from [("speech", voice, partial(synthetic_speech, voice=voice))] * 6


def fit(x: Array, is_music: Array) -> tuple[Scaling, MLPClassifier]:
    scaling = Scaling.of(x)
    network = MLPClassifier((16,), solver="lbfgs", alpha=3, max_iter=500, tol=1e-3, random_state=0)
    return scaling, network.fit(scaling(x), is_music)


def build(music: pd.DataFrame, snippets: Path) -> None:
    """`music` includes clips as short and dull as the speech, so that neither gives the answer away."""
    folder = WORK / "gate"
    folder.mkdir(parents=True, exist_ok=True)
    made = []
    for i, (kind, group, make) in enumerate(recipes(snippets)):
        wav = folder / f"{i}.wav"
        if not wav.exists():
            save(wav, make(np.random.default_rng(i)), RATE)
        made.append({"path": str(wav), "group": group, "kind": kind})
    clips, features = with_features(
        pd.concat([music[["path", "group"]].assign(kind="music"), pd.DataFrame(made)])
    )
    x, is_music = features.to_numpy(), clips.kind.str.endswith("music").to_numpy()

    for train, test in StratifiedGroupKFold(5).split(x, is_music, clips.group):
        scaling, network = fit(x[train], is_music[train])
        clips.loc[test, "passed"] = network.predict(scaling(x[test])).astype(float)
    print("gate, share taken for music, in folds by artist or voice:")
    print(clips.groupby("kind").passed.agg(["mean", "size"]).round(3).to_string(header=False))

    scaling, network = fit(x, is_music)
    hidden = scaling.unscaled(network.coefs_[0], network.intercepts_[0])
    np.savez(FILE, *hidden, network.coefs_[1], network.intercepts_[1])


def scorer() -> dict[str, list[Stage]]:
    """The gate as `build` last left it, for a model file."""
    arrays = list(np.load(FILE).values())
    return {"stages": [linear(*arrays[:2]), {"rectify": {}}, linear(*arrays[2:])]}
