"""train and evaluate, on synthetic music."""

import csv
import json
import os
import shutil

import numpy as np
import pytest
from conftest import AUDIO_ANSWERS, ffmpeg, tune, write_wav

LEARNERS = "ridge-rbf logistic ridge bayes svm-linear svm-poly svm-rbf knn tree nbtree mlp centroid".split()  # noqa: SIM905


def table(earmark, text, name="examples.csv", encoding="utf-8"):
    (earmark.folder / name).write_bytes(text.encode(encoding))
    return name


def rows_of(crates):
    return [(str(path), path.parent.name, int(path.stem)) for path in sorted(crates.glob("*/*.wav"))]


def answers(earmark, *args):
    earmark("evaluate", *args, "--answers", "answers.csv")
    with open(earmark.folder / "answers.csv") as file:
        return list(csv.DictReader(file))


def test_a_model_from_ten_examples_each_sorts_new_music(earmark, crates):
    for style in ("dance", "fuzz", "piano"):
        for seed in range(20, 24):
            write_wav(earmark.folder / f"new/{style}/{seed}.wav", tune(style, seed))
    printed = earmark("train", crates, "-o", "crates.model").stdout
    assert printed.splitlines()[-1].startswith("Cross-validated accuracy: ")
    tracks = earmark.scan("new", "--model", "crates.model")
    assert all(list(track)[3:] == [*AUDIO_ANSWERS, "crates"] for track in tracks.values())
    named = {path: track["crates"]["labels"] for path, track in tracks.items() if track["crates"]["labels"]}
    assert len(named) >= 9
    assert all(labels == [path.split("/")[1]] for path, labels in named.items())
    assert earmark.analysed(crates, "--model", "crates.model") == 0


def test_a_model_is_unsure_of_music_unlike_its_examples(earmark, crates):
    earmark("train", crates, "--only", "dance,Fuzz", "-o", "two.model")
    assert [
        track["two"]["labels"] for track in earmark.lines("scan", crates / "piano", "--model", "two.model")
    ] == [[]] * 10


@pytest.mark.parametrize(
    "features", ["musicnn", "surface13", pytest.param("mfcc-flat", marks=pytest.mark.slow)]
)
def test_a_saved_model_gives_the_scores_that_were_evaluated(earmark, crates, features):
    rows = rows_of(crates)
    table(
        earmark,
        "path,label\n" + "".join(f"{p},{label}\n" for p, label, seed in rows if seed < 7),
        "train.csv",
    )
    table(
        earmark,
        "path,label\n" + "".join(f"{p},{label}\n" for p, label, seed in rows if seed >= 7),
        "test.csv",
    )
    recipes = [["--learner", learner] for learner in LEARNERS] + [
        ["--pca", 3],
        ["--select", "--learner", "bayes"],
    ]
    for recipe in recipes:
        options = ["--features", features, "--group", "none", *recipe]
        expected = answers(earmark, "train.csv", "--test", "test.csv", *options)
        earmark("train", "train.csv", "-o", "m.model", *options)
        found = answers(earmark, "test.csv", "--model", "m.model")
        for label in ("dance", "fuzz", "piano"):
            assert [float(a[label]) for a in found] == pytest.approx(
                [float(a[label]) for a in expected], abs=0.01
            ), recipe


def test_lists_give_one_comparison_that_is_the_same_at_any_jobs(earmark, crates):
    options = [
        crates,
        "--features",
        "mfcc,surface",
        "--learner",
        ",".join(LEARNERS),
        "--folds",
        2,
        "--seed",
        3,
    ]
    one, two = (earmark.evaluate(*options, "--jobs", jobs) for jobs in (1, 2))
    assert one == two
    assert [(result["features"], result["learner"]) for result in one] == [
        (name, learner) for name in ("mfcc", "surface") for learner in LEARNERS
    ]
    assert min(result["accuracy"] for result in one) > 0.7
    lines = earmark("evaluate", *options[:5], "--holdout", 0.3).stdout.splitlines()
    assert [line.split()[1] for line in lines[-25:]] == ["learner", *LEARNERS, *LEARNERS]


def test_the_same_seed_gives_the_same_model_file(earmark, crates):
    for name, jobs, seed in [("a", 1, 1), ("b", 2, 1), ("c", 2, 2)]:
        earmark("train", crates, "--learner", "mlp", "--jobs", jobs, "--seed", seed, "-o", name)
    a, b, c = ((earmark.folder / name).read_bytes() for name in "abc")
    assert a == b != c


def test_random_labels_cannot_be_learnt_even_with_selection(earmark, crates):
    """Selecting from 756 features outside the folds would find some that fit 30 examples."""
    found = []
    for seed in range(3):
        labels = np.random.default_rng(seed).permutation(30) % 2
        name = table(
            earmark,
            "path,label\n"
            + "".join(f"{row[0]},{label}\n" for row, label in zip(rows_of(crates), labels, strict=True)),
        )
        found.append(
            earmark.evaluate(name, "--select", "--learner", "bayes", "--folds", 5, "--group", "none")[
                "accuracy"
            ]
        )
    assert np.mean(found) < 0.66


def test_artists_and_duplicates_stay_on_one_side(earmark):
    """Labels say nothing of the music here, so only a leak can get them right."""
    for piece in range(12):
        source = write_wav(earmark.folder / "source.wav", tune(["dance", "piano", "fuzz"][piece % 3], piece))
        for root in ("copies", "artists"):
            (earmark.folder / root / str(piece % 2)).mkdir(parents=True, exist_ok=True)
        name = f"{piece % 2}/{piece}"
        ffmpeg(
            "-i", source, f"copies/{name}.flac", "-af", "volume=0.3", f"copies/{name}.wav", cwd=earmark.folder
        )
        spellings = [f"The Abba {piece // 2} {piece % 2}", f"ABBA {piece // 2} {piece % 2} feat. Guest"]
        for i, artist in enumerate(spellings):
            ffmpeg(
                "-i", source, "-metadata", f"artist={artist}", f"artists/{name}-{i}.flac", cwd=earmark.folder
            )
    options = ["--learner", "knn", "--setting", 1, "--folds", 24]
    assert earmark.evaluate("copies", *options, "--group", "none")["accuracy"] == 1
    grouped = earmark.evaluate("copies", *options)
    assert grouped["accuracy"] < 0.8
    assert "near-duplicates (12)" in grouped["protocol"]
    assert "artist (12)" in earmark.evaluate("artists", *options)["protocol"]


def test_a_given_split_is_followed_and_kept_free_of_leaks(earmark, crates):
    sides = ["train"] * 5 + ["Valid", "", "test", "TEST", "test"]
    text = "path,label,artist,side\n" + "".join(
        f"{p},{label},{label} {seed % 9},{sides[seed]}\n" for p, label, seed in rows_of(crates)
    )
    plain = earmark.evaluate(table(earmark, text), "--split", "side", "--group", "none")
    assert "18 to train and 9 to test" in plain["protocol"]
    assert any(
        "sharing a group" in note for note in earmark.evaluate("examples.csv", "--split", "side")["notes"]
    )


def test_tiny_classes_are_kept_and_named(earmark, crates):
    for label, style, count in [("a", "dance", 10), ("b", "piano", 7), ("three", "fuzz", 3), ("none", "", 0)]:
        (earmark.folder / "set" / label).mkdir(parents=True)
        for seed in range(count):
            shutil.copy(crates / style / f"{seed}.wav", earmark.folder / "set" / label)
    write_wav(earmark.folder / "set/one/x.wav", tune("fuzz", 50))
    (earmark.folder / "set/a/broken.mp3").write_text("broken")
    done = earmark(
        "evaluate", "set", "--learner", ",".join(LEARNERS), "--group", "none", "--format", "json", status=1
    )
    for result in json.loads(done.stdout):
        assert result["labels"] == ["a", "b", "one", "three"]
        assert [sum(row) for row in result["confusion"]] == [10, 7, 1, 3]
    assert all(words in done.stderr for words in ("one (1), three (3)", "set/none", "broken.mp3"))


def test_one_example_of_each_label_still_gives_a_model(earmark, crates):
    name = table(earmark, f"path,label\n{crates}/dance/0.wav,a\n{crates}/piano/0.wav,b\n")
    for learner in LEARNERS:
        earmark("train", name, "--learner", learner, "-o", "m.model")
        [track] = earmark.lines("scan", crates / "dance/1.wav", "--model", "m.model")
        assert sum(track["m"]["scores"].values()) == pytest.approx(1, abs=1e-3)


def test_examples_too_few_to_divide_are_refused_with_the_cause(earmark, crates):
    name = table(earmark, f"path,label\n{crates}/dance/0.wav,loud; beat\n")
    assert "at least two examples" in earmark("train", name, "-o", "m.model", status=2).stderr
    message = earmark("evaluate", crates, "--holdout", 0.001, status=2).stderr
    assert "nothing to test (a stratified holdout of 0.1%" in message


def test_tables_line_up_with_labels_in_any_script(earmark, crates):
    for label, style in {"ダンス音楽": "dance", "été": "piano"}.items():
        (earmark.folder / label).symlink_to(crates / style)
    confusion = earmark("evaluate", ".").stdout.splitlines()[-3:]
    assert len({len(line.replace("ダンス音楽", "x" * 10)) for line in confusion}) == 1


def test_a_track_may_have_several_labels(earmark, crates):
    moods = {"dance": "loud; beat", "fuzz": "loud", "piano": "soft"}
    name = table(
        earmark, "path,moods\n" + "".join(f"{path},{moods[label]}\n" for path, label, _ in rows_of(crates))
    )
    for result in earmark.evaluate(name, "--learner", ",".join(LEARNERS), "--folds", 3, "--group", "none"):
        assert "confusion" not in result
        assert result["accuracy"] > 0.8 and result["per_label"]["beat"]["auc"] > 0.8, result["learner"]
    earmark("train", name, "-o", "m.model")
    assert sorted(earmark.lines("scan", crates / "dance/0.wav", "--model", "m.model")[0]["m"]["labels"]) == [
        "beat",
        "loud",
    ]


def test_a_file_linked_into_two_folders_has_both_labels(earmark, crates):
    for label, styles in [("loud", ["dance", "fuzz"]), ("beat", ["dance"])]:
        (earmark.folder / "set" / label).mkdir(parents=True)
        for style in styles:
            (earmark.folder / "set" / label / style).symlink_to(crates / style)
    result = earmark.evaluate("set")
    assert (result["n"], result["per_label"]["loud"]["support"], result["per_label"]["beat"]["support"]) == (
        20,
        20,
        10,
    )


def test_genre_tags_in_their_usual_spellings_are_one_label(earmark, crates):
    spellings = {
        "dance": ["Hip-Hop", "Hip-Hop", "hip hop", "(7)", "HipHop "],
        "piano": ["R&B", "R&B", "RnB", "r and b", "(14)"],
    }
    for style, genres in spellings.items():
        for i, genre in enumerate(genres):
            ffmpeg(
                "-i",
                crates / style / f"{i}.wav",
                "-metadata",
                f"genre={genre}",
                earmark.folder / f"{style}{i}.mp3",
            )
    shutil.copy(crates / "fuzz/0.wav", earmark.folder)
    result = earmark.evaluate(".", "--from-tags")
    assert (result["labels"], result["n"]) == (["Hip-Hop", "R&B"], 10)


SAVED_FORMS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs and CRLF": lambda text: text.replace(",", "\t").replace("\n", "\r\n"),
    "BOM and capitals": lambda text: "\ufeff" + text.replace("path,genre", " Path , GENRE"),
    "title and gaps": lambda text: "My crates,\n\n" + text.replace("\n", "\n,\n"),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "quotes": lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"')[:-1],
    "backslashes": lambda text: text.replace("/", "\\"),
    "spare columns": lambda text: text.replace("\n", ",,\n"),
}


def test_a_table_as_spreadsheets_save_it_gives_the_same_result(earmark, crates):
    (earmark.folder / "crates").symlink_to(crates)
    clean = "path,genre\n" + "".join(
        f"crates/{label}/{seed}.wav,{label}\n" for _, label, seed in rows_of(crates)
    )
    expected = earmark.evaluate(table(earmark, clean))
    for form, save in SAVED_FORMS.items():
        assert earmark.evaluate(table(earmark, save(clean))) == expected, form
    assert earmark.evaluate(table(earmark, clean.replace(",", "\t"), encoding="utf-16")) == expected


def test_a_table_finds_an_accented_name_in_either_form(earmark, crates):
    """Its own spelling comes first."""
    on_disk = ["e\u0301 1", "\u00e9 2", "e\u0301 3", "\u00e9 3"]
    listed = ["\u00e9 1", "e\u0301 2", "e\u0301 3", "\u00e9 3"]
    for seed, name in enumerate(on_disk):
        shutil.copy(crates / f"dance/{seed}.wav", earmark.folder / f"{name}.wav")
    name = table(earmark, "path\n" + "".join(f"{name}.wav\n" for name in listed))
    rows = earmark("features", name).stdout.splitlines()[1:]
    assert [os.path.basename(row.partition(".wav")[0]) for row in rows] == on_disk


@pytest.mark.parametrize(
    ("text", "encoding", "words"),
    [
        ("file,label\na.wav,x\n", "utf-8", 'no column is named "path"'),
        ("path,genre,mood\na.wav,x,y\n", "utf-8", "choose the label column: genre, mood"),
        ('path,label\na.wav,"x\nb.wav,y\n', "utf-8", "row 2 has a quotation mark"),
        ("path,label\na,b.wav,x\n", "utf-8", "row 2 has more cells"),
        ("path,label\na.wav,x\n", "utf-16-le", "not UTF-8"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(earmark, text, encoding, words):
    message = earmark("evaluate", table(earmark, text, encoding=encoding), status=2).stderr
    assert "examples.csv" in message and words in message


def test_a_bad_recipe_or_output_is_refused_before_any_work(earmark, crates):
    shutil.copy(crates / "dance/0.wav", earmark.folder / "song.wav")
    for options, words in [
        (["-o", "m", "--learner", "forest"], "svm-rbf"),
        (["-o", "m", "--features", "chroma"], "surface13"),
        (["-o", "m", "--only", "polka"], "polka"),
        (["-o", "gone/m"], "gone/m"),
        (["-o", "song.wav"], "left alone"),
    ]:
        assert words in earmark("train", crates, *options, status=2).stderr
    assert os.listdir(earmark.folder) == ["song.wav"]


def test_a_damaged_or_newer_model_is_refused_by_name(earmark, crates):
    earmark("train", crates, "-o", "m.model")
    whole = (earmark.folder / "m.model").read_bytes()
    for content, words in [
        (whole[:-9], "cut short"),
        (whole[:5000] + b"\1\2\3" + whole[5003:], "damaged"),
        (whole.replace(b"model 1", b"model 2", 1), "newer Earmark"),
        (b"", "not an Earmark model"),
    ]:
        (earmark.folder / "bad.model").write_bytes(content)
        message = earmark("scan", crates, "--model", "bad.model", status=2).stderr
        assert "bad.model" in message and words in message


def test_a_built_in_model_is_judged_by_family_where_the_examples_are(earmark, crates):
    genres = {"dance": "electronic", "fuzz": "rock", "piano": "polka"}
    name = table(
        earmark, "path,label\n" + "".join(f"{path},{genres[label]}\n" for path, label, _ in rows_of(crates))
    )
    found = answers(earmark, name, "--model", "genre")
    scores = earmark.lines("scan", found[0]["path"])[0]["genre"]["scores"]
    assert float(found[0]["electronic"]) == pytest.approx(
        scores["Electronic"] + scores["Ambient"] + scores["Dance"], abs=1e-3
    )
    assert any("no label for polka" in note for note in earmark.evaluate(name, "--model", "genre")["notes"])
