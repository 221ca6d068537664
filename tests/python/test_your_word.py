"""Corrections, the list and tags from Python."""

import earmark
import mutagen
import pytest
from conftest import ffmpeg


def test_an_open_collection_sees_each_correction_at_once(crates, tmp_path):
    library = tmp_path / "library.db"
    collection, word = earmark.Collection(library=library), earmark.Word(library=library)
    first, second = collection.scan([crates / "fuzz/0.wav", crates / "piano/0.wav"])
    assert "yours" not in first

    step = word.correct(first["id"], genre="Doom", mood=["Gloomy", "Slow"], bpm=87.5, key="8A").step
    row = collection.find(first["id"])
    assert (row["yours"], row["mood_labels"], row["genre"]) == ("Doom", ["Gloomy", "Slow"], first["genre"])
    assert word.said_of(first["id"]) == ("Doom", "Gloomy; Slow", "87.5", "Am")
    assert word.correct(first["id"], genre="Doom", mood=None, bpm=None, key=None).step == 0
    later = word.correct(second["path"], genre="Étude")
    assert [track["id"] for track in collection.query(labels={"yours": "etude"}).tracks] == [second["id"]]
    assert [row["yours"] for row in earmark.scan(first["path"], library=library)] == ["Doom"]

    word.take_back(step)
    assert word.genres() == ["Étude"] and collection.find(first["id"])["mood_labels"] == first["mood_labels"]
    word.take_back(later.step)
    assert collection.find(first["id"]) == first
    assert word.correct(10**6, genre="Doom").failures == ["the library has no track 1000000"]
    with pytest.raises(earmark.Error, match="not a key"):
        word.correct(first["id"], key="loud")


def test_from_tags_to_a_list_to_clean_tags(crates, tmp_path):
    library, files = tmp_path / "library.db", [tmp_path / f"{i}.flac" for i in range(3)]
    for i, genre in enumerate(["Hip-Hop", "Hip-Hop", "hip hop"]):
        ffmpeg("-i", crates / f"dance/{i}.wav", "-metadata", f"genre={genre}", files[i])
    word = earmark.Word(library=library)
    rows = word.genre_tags(files)
    assert [row[:3] for row in rows] == [("Hip-Hop", "Hip-Hop", 2), ("hip hop", "Hip-Hop", 1)]
    word.use_list(rows)
    assert word.take_tags(files).tracks == 3 and word.save(tmp_path / "word.csv") == 3

    written = earmark.tag(files, clean=True, only=["genre"], min_score=0.9, write=True, library=library)
    assert [file["fields"] for file in written] == [{}, {}, {"GENRE": ["Hip-Hop"]}]
    earmark.undo(library=library)
    assert mutagen.File(files[2])["genre"] == ["hip hop"]
    word.use_list(["Rap", "Soul"])
    assert word.genres() == ["Rap", "Soul"]
