"""The recordings that the audio models learn from or are judged on. Each table has `path` and `group`."""

import re
from dataclasses import dataclass
from pathlib import Path

import mido
import numpy as np
import pandas as pd
from common import GAMES, MODELS, WORK, Array, decode, save
from synthesiser import ALL_NOTES_OFF, Synthesiser, events_in

SYNTHESISER = Synthesiser(rate=22050, seconds=30, last_controller=ALL_NOTES_OFF)
# General MIDI programs of instruments that GTZAN's classical clips have few of: harpsichord, organ,
# guitar, violin, cello, harp, strings, choir, oboe, recorder and piano.
OLD_INSTRUMENTS = [6, 19, 24, 40, 42, 46, 48, 52, 68, 74, 0]


@dataclass
class Heard:
    """Clips, and a profile of each."""

    clips: pd.DataFrame
    profiles: Array

    def where(self, wanted: Array | pd.Series) -> "Heard":
        return Heard(self.clips[np.asarray(wanted)], self.profiles[np.asarray(wanted)])


def artist_key(name: str) -> str:
    """The same for "Brown, Ruth" and "Ruth Brown", with or without "The", and however accents are spelt."""
    plain = name.encode("ascii", "ignore").decode().lower()
    return " ".join(sorted(set(re.findall(r"\w+", plain)) - {"the"}))


def artists_by_label() -> dict[str, set[str]]:
    """Those of 4Q, GTZAN and the MIREX-like set who are known for a style, or for Folk or Funk. The table is
    model-labelled, from their names alone."""
    table = pd.read_csv(MODELS / "artists.csv", index_col="label").artists
    return {label: set(map(artist_key, names.split("|"))) for label, names in table.items()}


def gtzan(data: Path) -> pd.DataFrame:
    clips = pd.read_csv(data / "gtzan/labels.csv")
    clips["path"] = [str(data / "gtzan" / path) for path in clips.path]
    return clips.assign(group=clips.artist.fillna(clips.path).map(artist_key))


def four_q(root: Path) -> pd.DataFrame:
    folder = root / "MER_audio_taffc_dataset"
    clips = pd.read_csv(folder / "panda_dataset_taffc_metadata.csv", encoding="cp1252")
    clips["path"] = str(folder) + "/" + clips.Quadrant + "/" + clips.Song + ".mp3"
    return clips.assign(
        group=clips.Artist.fillna(clips.path).map(artist_key),
        genre=clips.GenresStr,
        spoken=clips.GenresStr.str.contains("Spoken"),
    )


def mirex(data: Path, root: Path) -> pd.DataFrame:
    clips = pd.read_csv(data / "listed/mirex-mood.csv")
    clips["path"] = f"{root}/mirex-mood/" + clips.file
    clips["group"] = clips.artist.fillna(clips.path).map(artist_key)
    artists = artists_by_label()
    genres = {artist: label for label in ("Folk", "Funk") for artist in artists[label]}
    return clips.assign(genre=clips.group.map(genres).fillna(""))


def hard_techno(data: Path, root: Path) -> pd.DataFrame:
    """The middle clip of each track."""
    clips = pd.read_csv(data / "listed/hard-techno.csv").query("subgenre != 'non-techno-drop'")
    tracks = clips.groupby("track").file
    clips = clips[tracks.cumcount() == tracks.transform("size") // 2]
    return clips.assign(path=f"{root}/hard-techno/" + clips.file, group=clips.track, genre="electronic")


def dance_songs(data: Path, root: Path) -> pd.DataFrame:
    """Whole songs from rhythm games, where their charts give a genre."""
    songs = pd.read_csv(data / "listed/dance-tempo.csv").dropna(subset="genre")
    songs["path"] = f"{root}/dance/" + songs.repository + "/" + songs.file
    return songs.assign(group=songs.artist.fillna(songs.path).map(artist_key))


def homburg(root: Path) -> pd.DataFrame:
    paths = sorted((root / "snippets/musical_genres_8k").glob("*/*.wav"))
    return pd.DataFrame({"path": str(path), "genre": path.parent.name, "group": path.name} for path in paths)


def game_music() -> pd.DataFrame:
    """The genres are model-labelled, one for each game: Wesnoth's music is orchestral."""
    games = {
        "wesnoth/1.16/data/core/music": "classical",
        "singularity": "electronic",
        "warzone2100/music": "",
    }
    return pd.DataFrame(
        {"path": str(path), "genre": genre, "group": artist_key(folder)}
        for folder, genre in games.items()
        for path in sorted((GAMES / folder).rglob("*.o[gp][gu]*"))
        if path.stem != "silence"
    )


def rendered_scores(data: Path) -> pd.DataFrame:
    """Half a minute of each Baroque or Classical score of ASAP, played by a synthesiser on one instrument."""
    scores = pd.read_csv(data / "midi-asap-scores/labels.csv")
    scores = scores[scores.composer.isin(["bach", "haydn", "mozart"])]
    folder = WORK / "rendered"
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for i, path in enumerate(scores.path):
        program, wav = OLD_INSTRUMENTS[i % len(OLD_INSTRUMENTS)], folder / f"{i}.wav"
        rows.append({"path": str(wav), "genre": "classical", "group": f"program {program}"})
        if wav.exists():
            continue
        slowness = np.random.default_rng(i).uniform(1, 2)
        notes = events_in(data / "midi-asap-scores" / path, ("note_on", "note_off"), slowness)
        events = [(0.0, mido.Message("program_change", program=program))]
        events += [(seconds, message.copy(channel=0)) for seconds, message in notes]
        SYNTHESISER.render(events, wav)
    return pd.DataFrame(rows)


def dulled(clips: pd.DataFrame, name: str) -> pd.DataFrame:
    """A few seconds of each clip at 8 kHz, as old and poor recordings sound."""
    folder = WORK / name
    folder.mkdir(parents=True, exist_ok=True)
    copies = [str(folder / f"{i}.wav") for i in range(len(clips))]
    for i, (path, copy) in enumerate(zip(clips.path, copies, strict=True)):
        if not Path(copy).exists():
            random = np.random.default_rng(i)
            samples = decode(path, 8000)
            first = random.integers(max(1, len(samples) - 13 * 8000))
            save(Path(copy), samples[first : first + random.integers(4 * 8000, 13 * 8000)], 8000)
    return clips.assign(path=copies)
