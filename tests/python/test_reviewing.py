"""A review from Python."""

from pathlib import Path

import earmark
import pytest


def test_an_open_review_follows_the_answers_and_the_library(crates, tmp_path):
    library = tmp_path / "library.db"
    collection, word = earmark.Collection(library=library), earmark.Word(library=library)
    review = earmark.Review(library=library)
    assert (review.questions(), review.doubts(), review.standing()) == ([], [], (0, 0, 0, 0, None))
    collection.scan([crates / f"{style}/{i}.wav" for style in ("dance", "piano") for i in range(4)])

    first, second = review.questions(2)
    assert first["album_ids"] == [first["id"]] and review.precedents(first["id"]) == []
    assert first["id"] not in [row["id"] for row in review.questions(8, skipped=[first["id"]])]
    for question in (first, second):
        word.correct(question["id"], genre=f"My {Path(question['path']).parent.name}")
    for question in review.questions(8):
        label = f"My {Path(question['path']).parent.name}"
        assert next(guess for guess in question["guesses"] if guess.startswith("My ")) == label
        assert review.precedents(question["id"])[0]["label"] == label
    tracks = collection.query().tracks
    assert review.standing() == (8, 2, 0, sum(row["yours"] is not None for row in tracks) / 8, None)
    with pytest.raises(earmark.Error, match="at most 1000"):
        review.questions(1001)
