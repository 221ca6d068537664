import csv
import io
import shutil
import subprocess

import earmark as module
import pytest
from conftest import ffmpeg, write_number_model


@pytest.fixture
def music(earmark, crates):
    return shutil.copytree(crates, earmark.folder / "music")


def test_pages_hold_every_track_once_in_order(earmark, music):
    collection = module.Collection(library=earmark.library)
    assert collection.query() == ([], 0)
    scanned = collection.scan(music)
    pages = [collection.query(offset=offset, limit=7) for offset in range(0, 35, 7)]
    assert {page.total for page in pages} == {30}
    listed = [track for page in pages for track in page.tracks]
    assert [(t["id"], t["path"], t["genre"]) for t in listed] == [
        (t["id"], t["path"], t["genre"]) for t in scanned
    ]


def test_a_query_goes_by_folder_words_labels_and_numbers(earmark, music):
    ffmpeg("-i", music / "piano/0.wav", "-metadata", "artist=Björk", music / "one.flac")
    earmark("train", music, "-o", "crates.model")
    header = next(csv.reader(io.StringIO(earmark("features", music / "one.flac").stdout)))
    bright = write_number_model(earmark.folder / "bright.model", header.index("brightness_hz") - 2)
    collection = module.Collection(library=earmark.library, models=[earmark.folder / "crates.model", bright])
    scanned = collection.scan(music)

    def paths(*words, **query):
        return [track["path"] for track in collection.query(*words, **query).tracks]

    assert paths(folder=music / "fuzz") == sorted(map(str, music.glob("fuzz/*")))
    assert paths("BJORK flac") == paths("Björk & one - flac") == [str(music / "one.flac")]
    assert paths(labels={"crates": "Dance"}) == [t["path"] for t in scanned if t["crates"] == "dance"] != []
    middle = sorted(track["bright"] for track in scanned)[15]
    darker = [track["path"] for track in scanned if track["bright"] <= middle]
    assert paths(ranges={"bright": (0, middle)}) == darker and len(darker) in (16, 17)
    with pytest.raises(module.Error, match="no label"):
        paths(labels={"genre": "Polka"})
    with pytest.raises(module.Error, match=r'no model is named "bpm"; there are .*tempo'):
        paths(ranges={"bpm": (0, 1)})
    with pytest.raises(module.Error, match="not a number"):
        paths(ranges={"genre": (0, 1)})


def test_an_id_follows_its_recording_and_never_passes_to_another(earmark, music):
    ffmpeg("-i", music / "piano/0.wav", music / "one.flac")
    collection = module.Collection(library=earmark.library)
    ids = {track["path"].removeprefix(f"{music}/"): track["id"] for track in collection.scan(music)}
    subprocess.run(["metaflac", "--set-tag=TITLE=New", music / "one.flac"], check=True)
    (music / "one.flac").rename(music / "fuzz/one.flac")
    (music / "dance/0.wav").rename(music / "dance/1.wav")
    assert earmark.analysed("music") == 0  # another program's scan is seen at once

    moved = collection.find(ids["one.flac"])
    assert (moved["path"], moved["title"]) == (str(music / "fuzz/one.flac"), "New")
    assert collection.find(ids["dance/0.wav"])["path"] == str(music / "dance/1.wav")
    assert collection.find(ids["dance/1.wav"]) is None
    assert collection.nearest(music / "piano/0.wav", 1)[0]["id"] == ids["one.flac"]
    assert collection.forget(music / "fuzz") == 11 and collection.find(ids["one.flac"]) is None


def test_it_learns_from_corrections_once_their_tracks_are_in_the_library(earmark, music):
    earmark("correct", music / "piano/0.wav", music / "piano/1.wav", "--genre", "Parlour")
    earmark.library.unlink()
    collection = module.Collection(library=earmark.library)
    sure = [path for path, track in earmark.scan(music).items() if track["yours"]["labels"]]
    assert len(sure) > 2
    assert [track["path"] for track in collection.query(labels={"yours": "Parlour"}).tracks] == sure


def test_a_query_by_any_answer_agrees_with_a_scan(earmark, music):
    """It runs only some of the models, and the answers of some depend on others."""
    earmark("scan", music)
    earmark("correct", music / "fuzz/0.wav", "--genre", "Garage", "--mood", "Feral", "--bpm", 77)
    collection = module.Collection(library=earmark.library)
    scanned = collection.scan(music)

    def paths(**query):
        everywhere = [track["path"] for track in collection.query(**query).tracks]
        assert [track["path"] for track in collection.query("wav", **query).tracks] == everywhere
        return everywhere

    for name in ("mood", "key", "yours"):
        labels = {label for track in scanned for label in track[f"{name}_labels"]}
        assert labels
        for label in labels:
            assert paths(labels={name: label}) == [t["path"] for t in scanned if label in t[f"{name}_labels"]]
    for name in ("tempo", "energy", "valence"):
        numbers = sorted(track[name] for track in scanned if track[name] is not None)
        least, most = numbers[0], numbers[len(numbers) // 2]
        within = [t["path"] for t in scanned if t[name] is not None and t[name] <= most]
        assert paths(ranges={name: (least, most)}) == within
