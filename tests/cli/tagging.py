"""What the tests of tag and undo share: files, models with known answers, and readers other than TagLib."""

import csv
import ctypes
import json
import os
import shutil
import struct
import subprocess
import time

import mutagen
import pytest
from conftest import Earmark, ffmpeg

TONE = "sine=f=330:d=8:r=22050"
NOISE = "anoisesrc=d=8:r=22050:seed=1"


def settled(path):
    """Makes a file an hour old, which spares the moment that Earmark gives one that has just changed."""
    os.utime(path, ns=(0, time.time_ns() - 3600 * 10**9))
    return path


def set_tags(path, **tags):
    file = mutagen.File(path)
    file.update(tags)
    file.save()
    return settled(path)


def swap(one, other):
    aside = one.rename(one.with_name("aside"))
    other.rename(one)
    aside.rename(other)


def write_model(path, labels, bias, slope=None, exclusive=True):
    """A model whose log odds are bias + slope * (the sum of some features)."""
    count, columns = len(labels), 50
    weights = list(slope or [0] * count) * columns
    linear = {
        "weights": {"type": "float32", "rows": columns, "columns": count, "offset": 0},
        "bias": {"type": "float32", "rows": 1, "columns": count, "offset": 4 * len(weights)},
    }
    description = {
        "features": "musicnn",
        "features_version": 1,
        "labels": labels,
        "exclusive": exclusive,
        "threshold": 0.7,
        "scorer": {"stages": [{"pick": {"columns": list(range(columns))}}, {"linear": linear}]},
    }
    body = (
        json.dumps(description).encode() + b"\n" + struct.pack(f"<{len(weights) + count}f", *weights, *bias)
    )
    digest = ctypes.CDLL("libxxhash.so.0").XXH64
    digest.restype, digest.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    path.write_bytes(b"earmark model 1 %016x\n" % digest(body, len(body), 0) + body)
    return path


class Shelf(Earmark):
    """A folder of music with a library of its own. Its models call everything Jazz, Happy and Relaxing."""

    def __init__(self, folder):
        super().__init__(folder)
        self.music, self.plan = folder / "music", folder / "plan.csv"
        self.music.mkdir()
        self.genre = write_model(folder / "genre.model", ["Jazz", "Rock"], [5, 0])
        self.mood = write_model(
            folder / "mood.model", ["Happy", "Relaxing", "Sad"], [5, 4, -5], exclusive=False
        )
        self.models = ["--model", self.genre, "--model", self.mood]

    def add(self, name, *options, sound=TONE):
        path = self.music / name
        path.parent.mkdir(parents=True, exist_ok=True)
        ffmpeg("-f", "lavfi", "-i", sound, *options, path)
        return settled(path)

    def copy(self, source, name):
        path = self.music / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return settled(shutil.copyfile(source, path))

    def tag(self, *options, **how):
        return self("tag", self.music, *self.models, *options, **how)

    def write_plan(self, rows):
        with self.plan.open("w", newline="", encoding="utf-8", errors="surrogateescape") as file:
            csv.writer(file).writerows([("path", "field", "old", "new"), *rows])

    def read_plan(self):
        with self.plan.open(newline="", encoding="utf-8-sig", errors="surrogateescape") as file:
            return [row[:4] for row in csv.reader(file)][1:]

    def edit_plan(self, edit):
        """As a spreadsheet does: `edit` gets each row as a dict, and the other columns stay."""
        with self.plan.open(newline="", encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        with self.plan.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0].keys())
            writer.writeheader()
            writer.writerows(row | edit(row) for row in rows)

    def learnt(self, *options):
        """The labels that `--from-tags` takes, by file name."""
        rows = csv.reader(self("features", self.music, "--from-tags", *options).stdout.splitlines()[1:])
        return {os.path.basename(row[0]): row[1] for row in rows}

    def apply(self, *options, **how):
        return self("tag", "--plan", self.plan, "--write", *options, **how)

    def contents(self):
        return {path: path.read_bytes() for path in self.music.rglob("*") if path.is_file()}


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


NAMES = {"TCON": "GENRE", "©GEN": "GENRE", "WM/GENRE": "GENRE", "TMOO": "MOOD", "WM/MOOD": "MOOD"}


def fields(path):
    """Every tag as mutagen reads it, by its Vorbis name if it is one that Earmark writes."""
    file = mutagen.File(path)
    if file is None:
        raise mutagen.MutagenError("unknown kind of file")
    found = {"pictures": [picture.write() for picture in getattr(file, "pictures", [])]}
    for key, value in (file.tags or {}).items():
        name = key.upper().removeprefix("TXXX:").removeprefix("----:COM.APPLE.ITUNES:")
        name = NAMES.get(name, name)
        if name in ("GENRE", "MOOD") or name.startswith("EARMARK_"):
            texts = [item.decode() if isinstance(item, bytes) else str(item) for item in value]
            found[name] = [part.strip() for text in texts for part in text.split(";") if part.strip()]
        else:  # mutagen names a nameless comment after its position
            found[repr(value) if name.startswith("UNKNOWN") else name] = repr(value)
    return found


def others(found):
    return {name: value for name, value in found.items() if not name.endswith(("GENRE", "MOOD"))}


def probed(path):
    """The tags as ffprobe reads them."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_entries", "format_tags:stream_tags", path]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    tags = report["streams"][0].get("tags", {}) | report["format"].get("tags", {})
    return {NAMES.get(key.upper(), key.upper()): value for key, value in tags.items()}


def audio_checksums(paths):
    """Of each file's audio, as FFmpeg finds them."""
    sums = []
    for start in range(0, len(paths), 50):
        some = paths[start : start + 50]
        inputs = [word for path in some for word in ("-i", path)]
        maps = [word for i in range(len(some)) for word in ("-map", f"{i}:a:0")]
        # FFmpeg's last packet of Monkey's Audio runs on into the tag, so those are decoded.
        codecs = [
            w
            for i, path in enumerate(some)
            for w in (f"-c:{i}", "pcm_s32le" if path.suffix == ".ape" else "copy")
        ]
        sums += ffmpeg(*inputs, *maps, *codecs, "-f", "streamhash", "-hash", "md5", "-").split()
    assert len(sums) == len(paths)
    return dict(zip(paths, sums, strict=True))
