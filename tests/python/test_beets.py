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

    def moods(track):
        return sorted(set(track["mood"]["labels"]) - {"Positive", "Negative"})

    def surest_mood(track):  # so that the lossy copy has one too
        return max((track["mood"]["scores"][mood] for mood in moods(track)), default=0)

    track = max(
        (track for track in earmark.scan(crates).values() if track["genre"]["labels"]), key=surest_mood
    )
    (earmark.folder / "new").mkdir()
    for name, genre in [("bare.flac", "Unknown"), ("bare.mp3", ""), ("given.flac", "Polka")]:
        tags = ["-metadata", f"title={name}", "-metadata", f"genre={genre}"]
        ffmpeg("-i", track["path"], *tags, "-b:a", "160k", earmark.folder / "new" / name)
    return track["genre"]["labels"][0], "; ".join(moods(track))


def configure(earmark, more=""):
    (earmark.folder / "config.yaml").write_text(
        f"plugins: [earmark]\ndirectory: music\nlibrary: beets.db\n{more}"
    )


def listed(beet):
    return dict(
        line.split("=") for line in beet("list", "-f", "$title=$genres/%ifdef{mood,$mood}").splitlines()
    )


def test_an_import_fills_in_genre_and_mood(earmark, beet, heard):
    genre, moods = heard
    configure(earmark)
    beet("import", "-A", "new")
    found = listed(beet)
    assert (found["bare.flac"], found["given.flac"]) == (f"{genre}/{moods}", f"Polka/{moods}")
    beet("write")
    files = {path.name.split()[-1]: mutagen.File(path) for path in (earmark.folder / "music").rglob("*.*")}
    assert (files["bare.flac.flac"]["GENRE"], files["bare.flac.flac"]["MOOD"]) == ([genre], moods.split("; "))
    assert files["bare.mp3.mp3"]["TMOO"].text == found["bare.mp3"].split("/")[1].split("; ")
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
    given = next((earmark.folder / "music").rglob("*given*"))
    assert mutagen.File(given)["GENRE"] == [genre]
    earmark("correct", given, "--genre", "Doom")
    beet("earmark", "title:given")
    assert mutagen.File(given)["GENRE"] == ["Doom"]


def moods_in(path):
    """Every mood in the file, by the name of the field that holds it."""
    found = {}
    for key, value in mutagen.File(path).tags.items():
        if key.upper().endswith(("MOOD", "TMOO")) and "EARMARK" not in key.upper():
            texts = [item.decode() if isinstance(item, bytes) else str(item) for item in value]
            found[key.upper()] = [part for text in texts for part in text.split("; ")]
    return found


@pytest.mark.slow
@pytest.mark.parametrize("id3v23", ["no", "yes"])
def test_moods_that_the_command_wrote_outlive_a_write_by_beets(earmark, beet, heard, id3v23):
    new = earmark.folder / "new"
    for name, options in {"v23.mp3": ["-id3v2_version", "3"], "a.m4a": [], "a.wma": [], "a.wv": []}.items():
        ffmpeg("-i", new / "bare.flac", *options, new / name)
    rows = "".join(f"{path},MOOD,,Calm; Wry\n" for path in new.iterdir())
    (earmark.folder / "plan.csv").write_text("path,field,old,new\n" + rows)
    earmark("tag", "--plan", "plan.csv", "--write")
    configure(earmark, f"id3v23: {id3v23}\nimport: {{copy: no, duplicate_action: keep}}")
    beet("import", "-As", "new")
    beet("modify", "-y", "--nomove", "title=X")
    for path in new.iterdir():
        assert {tuple(moods) for moods in moods_in(path).values()} == {("Calm", "Wry")}, path
    assert moods_in(new / "v23.mp3").keys() == ({"TMOO", "TXXX:MOOD"} if id3v23 == "yes" else {"TMOO"})


@pytest.mark.slow
def test_a_cue_image_and_a_mood_that_beets_does_not_know_of_are_left_alone(earmark, beet, heard):
    genre, _ = heard
    new = earmark.folder / "new"
    configure(earmark, "id3v23: yes\nimport: {copy: no}\nearmark: {auto: no}")
    beet("import", "-As", "new")
    tracks = "TRACK 01 AUDIO\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 01 00:03:40\n"
    (new / "image.cue").write_text(f'FILE "given.flac" WAVE\n{tracks}')
    file = mutagen.File(new / "bare.flac")
    file["mood"] = "Mine"
    file.save()
    beet("earmark")
    found = listed(beet)
    assert (found["given.flac"], found["bare.flac"]) == ("Polka/", f"{genre}/Mine")
    moods = found["bare.mp3"].split("/")[1].split("; ")
    assert moods_in(new / "bare.mp3") == {"TMOO": moods, "TXXX:MOOD": moods}


@pytest.mark.slow
def test_tempo_key_and_energy_are_set_too_and_a_style_stays(earmark, beet, heard):
    new = earmark.folder / "new"
    file = mutagen.File(new / "given.flac")
    file.update({"BPM": "99", "KEY": "Am", "STYLE": "Mine"})
    file.save()
    earmark("correct", "new/bare.mp3", "--bpm", "87.5", "--key", "F#m")
    configure(earmark, "import: {copy: no}\nearmark: {also: bpm key energy style, key_style: camelot}")
    beet("import", "-As", "new")
    beet("write")
    tags = mutagen.File(new / "bare.mp3")
    assert (tags["TBPM"], tags["TKEY"]) == ("88", "11A")
    assert 1 <= int(str(tags["TXXX:EnergyLevel"])) <= 10
    assert tags["TXXX:EARMARK_ENERGYLEVEL"].text == tags["TXXX:EnergyLevel"].text
    given = mutagen.File(new / "given.flac")
    assert (given["BPM"], given["STYLE"], given.get("INITIALKEY")) == (["99"], ["Mine"], None)
