"""A collection's life, in a seeded order, against a simple model of what must hold.

- A file's genre changes only when it is tagged or its own run is undone, and then to its own values.
- Undo takes the last run. It restores each file that is where it was or where a scan has seen it since.
- A recording is analysed once, and keeps its answers under any name.
"""

import json
import os
import random
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import mutagen
import pytest
from conftest import ffmpeg, tune, write_wav
from tagging import Shelf, fields, set_tags, settled, swap, write_model

STEPS = 30


@dataclass(eq=False)
class File:
    recording: str
    path: Path
    genre: str
    tagged: dict[int, tuple[Path, str]] = field(default_factory=dict)  # by run: where, and its genre before
    seen_at: Path | None = None  # by a scan


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    for name, style in {"a.flac": "dance", "b.flac": "piano", "c.opus": "fuzz", "d.ogg": "dance"}.items():
        ffmpeg("-i", write_wav(folder / "tune.wav", tune(style, ord(name[0]))), folder / name)
    (folder / "tune.wav").unlink()
    return sorted(folder.iterdir())


class Life:
    def __init__(self, folder, recordings, seed):
        self.shelf, self.chance, self.serial = Shelf(folder), random.Random(seed), 0
        self.drive, self.away = self.shelf.music / "drive", folder / "unplugged"
        self.home = self.shelf.music / "home"
        self.files, self.answers, self.runs = [], {}, []
        for place in (self.home, self.drive):
            place.mkdir()
            (place / "cover.txt").touch()
        for source in recordings:
            self.add(source.name, source)

    def new_name(self):
        self.serial += 1
        return f"n{self.serial}"

    def new_path(self, suffix):
        places = [self.home] if self.away.exists() else [self.home, self.drive]
        return self.chance.choice(places) / (self.new_name() + suffix)

    def add(self, recording, source):
        """A copy with a title and a genre of its own."""
        path, genre = shutil.copyfile(source, self.new_path(source.suffix)), self.new_name()
        copy = mutagen.File(path)
        copy.delete()
        self.files.append(File(recording, set_tags(path, genre=genre, title=genre), genre))

    def present(self):
        return [file for file in self.files if file.path.exists()]

    def some_file(self):
        return self.chance.choice(self.present()) if self.present() else None

    def on_disk(self, file):
        return file.path if file.path.exists() else self.away / file.path.name

    def copy(self, file):
        if len(self.files) < 7:
            self.add(file.recording, file.path)

    def move(self, file):
        file.path = file.path.rename(self.new_path(file.path.suffix))

    def swap(self, file):
        other = self.chance.choice(
            [other for other in self.present() if other.path.suffix == file.path.suffix]
        )
        if other is not file:
            swap(file.path, other.path)
            file.path, other.path = other.path, file.path

    def retag(self, file):
        set_tags(file.path, comment=self.new_name() * self.chance.choice([1, 3000]))

    def retag_by_copy(self, file):
        set_tags(shutil.copy(file.path, self.shelf.folder / file.path.name), tracknumber="1")
        settled((self.shelf.folder / file.path.name).replace(file.path))

    def chmod(self, file):
        file.path.chmod(self.chance.choice([0o600, 0o644, 0o664]))

    def new_disk(self, _):
        if self.away.exists():
            return
        old, self.drive = self.drive, shutil.copytree(self.drive, self.shelf.music / self.new_name())
        shutil.rmtree(old)
        for file in self.files:
            if file.path.parent == old:
                file.path = self.drive / file.path.name

    def plug_or_unplug(self, _):
        if self.away.exists():
            self.away.rename(self.drive)
        else:
            self.drive.rename(self.away)

    def scan(self, _=None):
        result = self.shelf("scan", self.shelf.music, "--format", "jsonl")
        tracks = {track["path"]: track for track in map(json.loads, result.stdout.splitlines())}
        assert tracks.keys() == {os.fspath(file.path) for file in self.present()}
        unheard = [file for file in self.present() if file.recording not in self.answers]
        assert int(re.search(r"(\d+) analysed", result.stderr)[1]) <= len(unheard)
        for file in self.present():
            scores = tracks[os.fspath(file.path)]["genre"]["scores"]
            assert scores == pytest.approx(self.answers.setdefault(file.recording, scores), abs=1e-4)
            file.seen_at = file.path

    def tag(self, _):
        """By a plan, between whose making and writing two files swap names."""
        label = self.new_name()
        write_model(self.shelf.genre, [label, "Rock"], [5, 0])
        self.scan()
        self.shelf.tag("--replace", "--only", "genre", "--plan", self.shelf.plan)
        file = self.some_file()
        if sum(other.recording == file.recording for other in self.files) == 1:
            others = [other for other in self.present() if other.path.suffix == file.path.suffix]
            if all(sum(twin.recording == other.recording for twin in self.files) == 1 for other in others):
                self.swap(file)
        run = int(re.search(r"This is run (\d+)", self.shelf.apply().stderr)[1])
        self.runs.append(run)
        for file in self.present():
            file.tagged[run] = (file.path, file.genre)
            file.genre = label

    def undo(self, _=None):
        """Names the run, since what a bare undo does after a failure is the subject of test_undo.py."""
        if not self.runs:
            return
        run = self.runs[-1]
        result = self.shelf("undo", run, status=(0, 1))
        for file in self.present():
            if run not in file.tagged:
                continue
            tagged_at, genre = file.tagged[run]
            if fields(file.path)["GENRE"] == [genre]:
                file.genre = genre
                del file.tagged[run]
            else:
                assert file.path not in (tagged_at, file.seen_at) or self.is_out_of_step(file), result.stderr
        unfinished = any(run in file.tagged for file in self.files)
        assert result.returncode == unfinished, result.stderr
        if not unfinished:
            self.runs.pop()

    def is_out_of_step(self, file):
        """While a copy of its recording is away or has moved unseen, undo may rightly wait for a scan."""
        twins = [other for other in self.files if other.recording == file.recording]
        return any(
            other.seen_at != other.path or not other.path.exists() for other in twins if other is not file
        )

    def check(self):
        assert [fields(self.on_disk(file))["GENRE"] for file in self.files] == [[f.genre] for f in self.files]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("EARMARK_LIVES", 4))))
def test_a_collections_life(tmp_path, recordings, seed):
    life = Life(tmp_path, recordings, seed)
    events = [life.copy, life.move, life.swap, life.retag, life.retag_by_copy, life.chmod, life.new_disk]
    events += [life.plug_or_unplug, life.scan, life.tag, life.tag, life.undo, life.undo]
    for _ in range(STEPS):
        file = life.some_file()
        event = life.chance.choice(events) if file else life.plug_or_unplug
        print(event.__name__, file)  # shown if the test fails
        event(file)
        life.check()

    if life.away.exists():
        life.plug_or_unplug(None)
    life.scan()
    for _ in list(life.runs):
        life.undo()
        life.check()
    assert life.runs == []
    assert "nothing to undo" in life.shelf("undo").stderr
