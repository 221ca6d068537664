"""What the composer and era models learn from. Each table has `path`, `composer`, `work` and `source`."""

import base64
import re
import struct
import zlib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import symusic
import verovio
from common import GAMES, WORK, Array
from composers import ERA_OF, key_of
from scipy import sparse
from scipy.sparse.csgraph import connected_components

MADE = WORK / "midi"

# Repositories of scores, and whose they are: DCMLab's tables of notes, and then Humdrum files.
TABLES = {
    "ABC": "beethoven",
    "bartok_bagatelles": "bartok",
    "beethoven_piano_sonatas": "beethoven",
    "chopin_mazurkas": "chopin",
    "corelli": "corelli",
    "couperin_concerts": "couperin",
    "cpe_bach_keyboard": "cpebach",
    "debussy_other_piano_pieces": "debussy",
    "debussy_preludes": "debussy",
    "dvorak_silhouettes": "dvorak",
    "grieg_lyric_pieces": "grieg",
    "jc_bach_sonatas": "jcbach",
    "kozeluh_sonatas": "kozeluh",
    "liszt_pelerinage": "liszt",
    "medtner_tales": "medtner",
    "mendelssohn_quartets": "mendelssohn",
    "monteverdi_madrigals": "monteverdi",
    "mozart_piano_sonatas": "mozart",
    "pleyel_quartets": "pleyel",
    "tchaikovsky_seasons": "tchaikovsky",
}
HUMDRUM = {"humdrum-haydn-quartets": "haydn", "humdrum-mozart-quartets": "mozart", "joplin": "joplin"}
QUARTETS = [
    "ABC",
    "mendelssohn_quartets",
    "pleyel_quartets",
    "humdrum-haydn-quartets",
    "humdrum-mozart-quartets",
]

CATALOGUE = re.compile(r"(?:(?<![a-z])(bwv|hwv|rv|ms|woo|k|d)v?|(op)(?:us)?)[ ._]*0*(\d+)")
MOVEMENT = re.compile(r"[ ,_-]*(\d+ ?mov|mov|(?<=\d)(m|[ _-]+)\d+\b|(?<=\d)[a-f]$|no?[ .]*\d+\W*$).*")


def work_in(composer: str, name: str) -> str:
    """From a file's name: its number in a catalogue, or else the name less that of the movement."""
    name = name.lower()
    if number := CATALOGUE.search(name):
        return f"{composer}-{number[1] or number[2]}{number[3]}"
    return f"{composer}-{MOVEMENT.sub('', name) or name}"


def labelled(folder: Path, source: str) -> pd.DataFrame:
    pieces = pd.read_csv(folder / "labels.csv")
    pieces = pieces.assign(path=str(folder) + "/" + pieces.path, source=source)
    return pieces[["path", "composer", "work", "source"]]


def web(repository: Path, leave_out: Path) -> pd.DataFrame:
    unwanted = {repository / line for line in leave_out.read_text().splitlines()}
    folder = repository / "midi/classical"
    rows = []
    for path in sorted(set(folder.rglob("*.[mM][iI][dD]")) - unwanted):
        composer = key_of(path.relative_to(folder).parts[0])
        if path.is_file():
            rows.append({"path": str(path), "composer": composer, "work": work_in(composer, path.stem)})
    return pd.DataFrame(rows).assign(source="web")


def write_table(table: Path, midi: Path) -> None:
    """The tables have no tempo. Each gets one at random, so that a tempo cannot give the source away."""
    notes = pd.read_csv(table, sep="\t", dtype={"quarterbeats": str}).dropna(subset=["quarterbeats", "midi"])
    notes = notes[notes.duration_qb > 0]  # grace notes have no time of their own
    starts = np.array([float(Fraction(start)) for start in notes.quarterbeats])
    seconds_between_chords = np.random.default_rng(zlib.crc32(table.name.encode())).uniform(0.13, 0.33)
    seconds_per_beat = seconds_between_chords / np.median(np.diff(np.unique(starts)))
    track = symusic.Track(ttype="second")
    latest: dict[int, int] = {}  # the place in the track of each pitch's last note
    for start, length, pitch, tie in zip(starts, notes.duration_qb, notes.midi, notes.tied, strict=True):
        if tie in (0, -1) and pitch in latest:
            track.notes[latest[pitch]].duration += length * seconds_per_beat
            continue
        latest[pitch] = len(track.notes)
        note = symusic.Note(start * seconds_per_beat, length * seconds_per_beat, int(pitch), 64, "second")
        track.notes.append(note)
    score = symusic.Score(960, ttype="second")
    score.tracks.append(track)
    score.dump_midi(midi)


def write_humdrum(kern: Path, midi: Path) -> None:
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none"})
    toolkit.loadFile(str(kern))
    midi.write_bytes(base64.b64decode(toolkit.renderToMIDI()))


def scores(folder: Path) -> pd.DataFrame:
    """Written scores, as MIDI. Two in five of the Humdrum quartets' movements are plenty."""
    rows = []
    for name, composer in (TABLES | HUMDRUM).items():
        files = sorted((folder / name).glob("notes/*.tsv" if name in TABLES else "kern/*.krn"))
        if not files:
            raise FileNotFoundError(f"{folder / name} has no scores")
        if name in HUMDRUM and name in QUARTETS:
            files = files[::5] + files[2::5]
        for file in files:
            title = file.stem.removesuffix(".notes")
            midi = MADE / f"{name}-{title}.mid"
            if not midi.exists():
                (write_table if name in TABLES else write_humdrum)(file, midi)
            source = "quartets" if name in QUARTETS else "scores"
            rows.append(
                {"path": str(midi), "composer": composer, "work": work_in(composer, title), "source": source}
            )
    return pd.DataFrame(rows)


def game_tunes() -> pd.DataFrame:
    """Simutrans's, and those inside Freedoom's archives."""
    paths = sorted((GAMES / "simutrans").rglob("*.mid"))
    tunes = set()
    for archive in sorted((GAMES / "doom").glob("freedoom*.wad")):
        data = archive.read_bytes()
        count, at = struct.unpack("<ii", data[4:12])
        lumps = (
            data[start : start + size]
            for start, size, _ in struct.iter_unpack("<ii8s", data[at : at + 16 * count])
        )
        tunes |= {lump for lump in lumps if lump.startswith(b"MThd")}
    for i, tune in enumerate(sorted(tunes)):
        paths.append(MADE / f"freedoom{i}.mid")
        paths[-1].write_bytes(tune)
    return pd.DataFrame(
        {"path": str(path), "composer": path.parent.name, "work": str(path), "source": "popular"}
        for path in paths
    )


def pitched_notes(path: str) -> tuple[Array, Array]:
    """The starts, in seconds, and the pitches, by start. Both are empty for a file that symusic refuses."""
    try:
        tracks = symusic.Score(path, ttype="second", sanitize_data=True).tracks
    except (RuntimeError, ValueError):
        return np.zeros(0), np.zeros(0, int)
    parts = [track.notes.numpy() for track in tracks if not track.is_drum]
    starts = np.concatenate([[], *(part["time"] for part in parts)])
    pitches = np.concatenate([[], *(part["pitch"] for part in parts)]).astype(int)
    order = np.argsort(starts)
    return starts[order], pitches[order]


def shingles(path: str) -> Array:
    """Hashes of each run of 10 steps of the top note, which versions of a piece share in any key or tempo."""
    starts, pitches = pitched_notes(path)
    if len(starts) < 100:
        return np.zeros(0, np.int64)
    tops = np.maximum.reduceat(pitches, np.flatnonzero(np.diff(starts, prepend=-1) > 0.035))
    steps = np.diff(tops)
    steps = np.append(steps[steps != 0], np.zeros(10, int))
    runs = np.lib.stride_tricks.sliding_window_view(steps, 10)
    is_telling = (np.diff(np.sort(runs), axis=1) != 0).sum(axis=1) >= 4  # scales and trills are everyone's
    return np.unique(runs[is_telling] @ (37 ** np.arange(10)))


def by_work(pieces: pd.DataFrame) -> pd.DataFrame:
    """Joins the works that have a passage in common, and drops the web's copies and what cannot be read."""
    hashes = [shingles(path) for path in pieces.path]
    sizes = np.array([len(row) for row in hashes])
    columns = np.unique(np.concatenate(hashes), return_inverse=True)[1]
    has = sparse.csr_array((np.ones(len(columns)), columns, np.append(0, np.cumsum(sizes))))
    shared = sparse.triu(has @ has.T, k=1).tocoo()
    first, second, count = shared.row, shared.col, shared.data

    composers = pieces.composer.to_numpy()
    share = count / np.minimum(sizes[first], sizes[second])
    is_version = (count >= 12) & (share >= np.where(composers[first] == composers[second], 0.06, 0.4))
    works = pd.factorize(pieces.work)[0]
    links = (np.ones(is_version.sum()), (works[first[is_version]], works[second[is_version]]))
    joined = connected_components(sparse.coo_array(links, shape=(len(works), len(works))), directed=False)[1]

    is_copy = np.zeros(len(pieces), bool)
    is_copy[second[count >= 0.9 * np.maximum(sizes[first], sizes[second])]] = True
    is_copy &= (pieces.source == "web").to_numpy()
    return pieces.assign(work=joined[works])[~is_copy & (sizes > 0)].reset_index(drop=True)


def all_pieces(data: Path, web_repository: Path, score_repositories: Path) -> pd.DataFrame:
    MADE.mkdir(parents=True, exist_ok=True)
    sources = [
        labelled(data / "midi-maestro", "maestro"),
        labelled(data / "midi-asap-scores", "asap"),
        scores(score_repositories),
        web(web_repository, data / "listed/midi-leave-out.txt"),
        labelled(data / "midi-pianist8", "popular"),
        game_tunes(),
    ]
    pieces = pd.concat(sources, ignore_index=True)
    return by_work(pieces[pieces.composer.isin(ERA_OF) | (pieces.source == "popular")])
