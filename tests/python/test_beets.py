import subprocess
import sys

import mutagen
import pytest
from conftest import BUILD, ffmpeg


@pytest.fixture
def beet(earmark):
    def run(*args):
        env = {**earmark.env, "BEETSDIR": str(earmark.folder), "PYTHONPATH": str(BUILD / "python")}
        done = subprocess.run(
            [sys.executable, "-m", "beets", *args],
            env=env,
            cwd=earmark.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def heard(earmark, crates):
    """Makes three files of one sound, and gives the genre and the moods that it has."""
    path, track = next(
        (path, t) for path, t in earmark.scan(crates).items() if t["genre"]["labels"] and t["mood"]["labels"]
    )
    (earmark.folder / "new").mkdir()
    for name, genre in [("bare.flac", ""), ("bare.mp3", ""), ("given.flac", "Polka")]:
        tags = ["-metadata", f"title={name}", "-metadata", f"genre={genre}"]
        ffmpeg("-i", path, *tags, "-b:a", "160k", earmark.folder / "new" / name)
    return track["genre"]["labels"][0], "; ".join(track["mood"]["labels"])


def configure(earmark, more=""):
    (earmark.folder / "config.yaml").write_text(
        f"plugins: [earmark]\ndirectory: music\nlibrary: beets.db\n{more}"
    )


def listed(beet):
    return dict(line.split("=") for line in beet("list", "-f", "$title=$genres/$mood").splitlines())


def test_an_import_fills_in_genre_and_mood(earmark, beet, heard):
    genre, moods = heard
    configure(earmark)
    beet("import", "-A", "new")
    found = listed(beet)
    assert (found["bare.flac"], found["given.flac"]) == (f"{genre}/{moods}", f"Polka/{moods}")
    beet("write")
    files = {path.name.split()[-1]: mutagen.File(path) for path in (earmark.folder / "music").rglob("*.*")}
    assert (files["bare.flac.flac"]["GENRE"], files["bare.flac.flac"]["MOOD"]) == ([genre], [moods])
    assert str(files["bare.mp3.mp3"]["TMOO"]) == found["bare.mp3"].split("/")[1]
    labels = [
        line.split(",")[1] for line in earmark("features", "music", "--from-tags").stdout.splitlines()[1:]
    ]
    assert sorted(labels) == ["", "", "Polka"]


def test_the_command_keeps_genres_unless_forced(earmark, beet, heard):
    genre, moods = heard
    configure(earmark, "earmark: {auto: no}")
    beet("import", "-A", "new")
    before = listed(beet)
    assert genre in beet("earmark", "--pretend")
    assert listed(beet) == before
    beet("earmark", "title:flac")
    assert listed(beet) == {**before, "bare.flac": f"{genre}/{moods}", "given.flac": f"Polka/{moods}"}
    beet("earmark", "--force", "title:given")
    assert mutagen.File(next((earmark.folder / "music").rglob("*given*")))["GENRE"] == [genre]
