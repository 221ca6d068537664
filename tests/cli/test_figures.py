"""A printed figure is what the saved model will do on new music, and nothing that was given is dropped."""

import csv
import io
import shutil
import subprocess

import numpy as np
import pytest
from conftest import EARMARK, ffmpeg, tune, write_wav
from scipy.io import arff

STYLES = ("dance", "fuzz", "piano")


def write_table(earmark, header, rows, name="examples.csv"):
    with open(earmark.folder / name, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def link(earmark, target, name):
    (earmark.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (earmark.folder / name).symlink_to(target)


@pytest.mark.parametrize(
    "labels",
    [
        ("BPM <120", "BPM >120"),
        ("★★", "★★★"),
        ("Rock ★", "Rock ★★"),
        ("1-2", "12"),
        ("1.5", "15"),
        ("gain -3", "gain 3"),
        ("A", "A-"),
        ("C", "C#"),
        ("Yes!", "Yes?"),
        ("ハード", "ハート"),
    ],
)
def test_labels_that_differ_stay_apart(earmark, crates, labels):
    rows = [(crates / f"dance/{i}.wav", label) for i, label in enumerate(labels)]
    done = earmark("features", write_table(earmark, ["path", "label"], rows), "--features", "mfcc")
    assert tuple(row["label"] for row in csv.DictReader(io.StringIO(done.stdout))) == labels


def test_each_merge_of_spellings_is_printed(earmark, crates):
    spellings = ["Café", "Café", "cafe", "Rock 'n' Roll", "Rock 'n' Roll", "rock & roll", "Rock and Roll"]
    rows = [(crates / f"dance/{i}.wav", label) for i, label in enumerate(spellings)]
    result = earmark.evaluate(write_table(earmark, ["path", "label"], rows))
    assert result["labels"] == ["Café", "Rock 'n' Roll"]
    assert result["notes"][:2] == [
        'Taken as "Café": "cafe".',
        'Taken as "Rock \'n\' Roll": "Rock and Roll", "rock & roll".',
    ]


def test_what_is_left_out_is_named(earmark, crates):
    for style in ("dance", "piano"):
        link(earmark, crates / style, f"set/{style}")
    shutil.copy(crates / "fuzz/0.wav", earmark.folder / "set/loose.wav")
    for name in ("a", "b"):
        write_wav(earmark.folder / f"set/hush/{name}.wav", np.zeros(100_000))
    assert earmark.evaluate("set")["notes"][:3] == [
        "Left out for having no label: 1 (set/loose.wav).",
        "Left out as silent or too short: 2 (set/hush/a.wav, set/hush/b.wav).",
        "Labels left out for having no usable example: 1 (hush).",
    ]


def test_subfolders_below_a_label_stay_together(earmark, crates):
    for style in STYLES:
        for i in range(10):
            link(earmark, crates / f"{style}/{i}.wav", f"set/{style}/all/{style} band {i // 2}/{i}.wav")
    assert "album or folder (15)" in earmark.evaluate("set")["protocol"]


@pytest.mark.parametrize(
    ("column", "words"),
    [
        ("artist_name", "artist (15)"),
        ("Album Artist", "artist (15)"),
        ("PerformerID", "artist (15)"),
        ("album_title", "album or folder (15)"),
        ("song_id", "album or folder (15)"),
    ],
)
def test_columns_that_show_kinship_are_used(earmark, crates, column, words):
    rows = [(crates / f"{style}/{i}.wav", style, f"{style} {i // 2}") for style in STYLES for i in range(10)]
    assert words in earmark.evaluate(write_table(earmark, ["path", "label", column], rows))["protocol"]


def test_album_tags_keep_tracks_together(earmark, crates):
    for style in ("dance", "piano"):
        (earmark.folder / style).mkdir()
        for i in range(4):
            album = f"album={style} {i // 2}"
            ffmpeg(
                "-i", crates / f"{style}/{i}.wav", "-metadata", album, earmark.folder / f"{style}/{i}.flac"
            )
    assert "album or folder (4)" in earmark.evaluate(".")["protocol"]


def test_a_few_unrelated_tracks_can_be_evaluated(earmark, crates):
    rows = [(crates / f"{style}/{i}.wav", style) for style in STYLES for i in range(5)]
    assert earmark.evaluate(write_table(earmark, ["path", "label"], rows))["accuracy"] == 1


@pytest.mark.slow
def test_meaningless_labels_on_pieces_of_songs_score_near_chance(earmark, shared):
    clips = sorted(shared.glob("data/gtzan/*/*.000[147]7.mp3"))
    for clip, label in zip(clips, np.random.default_rng(0).permutation(len(clips)) % 2, strict=True):
        (earmark.folder / str(label)).mkdir(exist_ok=True)
        pieces = f"{label}/{clip.stem}-%d.wav"
        ffmpeg("-i", clip, "-t", 20, "-f", "segment", "-segment_time", 5, pieces, cwd=earmark.folder)
    assert earmark.evaluate(".", "--group", "none")["accuracy"] > 0.85
    assert earmark.evaluate(".")["accuracy"] < 0.65


@pytest.mark.slow
def test_a_model_labels_its_own_kind_and_few_strangers(earmark, shared):
    def clips(genre, pattern):
        return sorted(shared.glob(f"data/gtzan/{genre}/*.000{pattern}.mp3"))

    def share_labelled(genres):
        paths = [path for genre in genres for path in clips(genre, "?1")]
        return np.mean([bool(t["m"]["labels"]) for t in earmark.lines("scan", *paths, "--model", "m.model")])

    genres = ["blues", "jazz", "classical", "country", "hiphop", "metal"]
    for own in (genres[:2], genres[2:4], genres[4:]):
        rows = [(path, genre) for genre in own for path in clips(genre, "?[05]")]
        earmark("train", write_table(earmark, ["path", "label"], rows), "-o", "m.model")
        assert share_labelled(own) >= 0.7, own
        assert share_labelled(set(genres) - set(own)) < 0.1, own


def test_evaluate_is_sure_of_just_what_a_scan_labels(earmark, crates):
    """Among the tested are strangers, which only the gates turn away."""
    train = [(crates / f"{style}/{i}.wav", style) for style in ("dance", "fuzz") for i in range(7)]
    test = [(crates / f"{style}/{i}.wav", "dance") for style in STYLES for i in range(7, 10)]
    write_table(earmark, ["path", "label"], train, "train.csv")
    write_table(earmark, ["path", "label"], test, "test.csv")
    earmark("train", "train.csv", "-o", "m.model")
    tracks = earmark.lines("scan", *(path for path, _ in test), "--model", "m.model")
    labelled = [bool(track["m"]["labels"]) for track in tracks]
    assert any(labelled) and not any(labelled[6:])
    for protocol in (["train.csv", "--test", "test.csv"], ["test.csv", "--model", "m.model"]):
        earmark("evaluate", *protocol, "--answers", "answers.csv")
        with open(earmark.folder / "answers.csv") as file:
            assert [row["sure"] == "yes" for row in csv.DictReader(file)] == labelled


@pytest.mark.parametrize("model", ["genre", "mood"])
def test_a_built_in_model_agrees_with_its_own_labels(earmark, crates, model):
    rows = [(path, ";".join(t[model]["labels"])) for path, t in earmark.scan(crates).items()]
    result = earmark.evaluate(write_table(earmark, ["path", "label"], rows), "--model", model)
    assert (result["accuracy"], result["macro_f1"], result["sure_share"]) == (1, 1, 1)


def test_train_says_that_a_small_label_is_not_found(earmark, crates):
    rows = [
        (crates / f"{style}/{i}.wav", "rare" if i == 0 else "common", f"{style}{i}")
        for style in STYLES
        for i in range(10)
    ]
    done = earmark("train", write_table(earmark, ["path", "label", "artist"], rows), "-o", "m.model")
    assert "Seldom or never found in their own examples: rare (0 of 3)." in done.stderr


def test_excludes_apply_to_a_table(earmark, crates):
    rows = [(crates / f"{style}/{i}.wav", style) for style in STYLES for i in range(4)]
    name = write_table(earmark, ["path", "label"], rows)
    result = earmark.evaluate(name, "--exclude", "fuzz", "--exclude", "0.*")
    assert (result["labels"], result["n"]) == (["dance", "piano"], 6)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--learner", "bayes", "--setting", 2], "bayes has no setting"),
        (["--depth", 2], "have no depth"),
        (["--features", "mfcc", "--pca", 79], "from 1 to 78"),
        (["--features", "surface", "--whole"], "cannot hear the whole"),
        (["--model", "genre", "--seed", 1], "--seed"),
        (["--group", "singer"], "needs a CSV"),
        (["--answers", "-"], "need a file"),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused(earmark, crates, options, words):
    assert words in earmark("evaluate", crates, *options, status=2).stderr


def test_a_dash_sends_the_model_to_stdout(earmark, crates):
    earmark("train", crates, "-o", "m.model")
    command = [EARMARK, "train", crates, "-o", "-"]
    done = subprocess.run(command, capture_output=True, check=True, cwd=earmark.folder, env=earmark.env)
    assert done.stdout == (earmark.folder / "m.model").read_bytes()
    assert b"Cross-validated accuracy" in done.stderr


def test_scipy_reads_an_arff_file_without_labels(earmark, crates):
    printed = earmark("features", crates / "dance", "--features", "mfcc", "--format", "arff").stdout
    rows, _ = arff.loadarff(io.StringIO(printed))
    assert list(rows["label"]) == [b"?"] * 10


def test_entries_of_a_cue_sheet_are_examples_of_one_album(earmark, crates):
    sheet = 'FILE "{}.wav" WAVE\n' + "".join(
        f"TRACK 0{i + 1} AUDIO\nINDEX 01 00:{7 * i:02}:00\n" for i in range(3)
    )
    for style in ("dance", "piano"):
        for album in range(2):
            samples = np.concatenate([tune(style, 3 * album + i) for i in range(3)])
            image = write_wav(earmark.folder / f"set/{style}/{album}.wav", samples)
            image.with_suffix(".cue").write_text(sheet.format(album))
    result = earmark.evaluate("set")
    assert result["n"] == 12 and "album or folder (4)" in result["protocol"]

    name = write_table(earmark, ["path", "label"], [("set/dance/0.wav#2", "a"), ("set/piano/1.wav", "b")])
    rows = csv.DictReader(io.StringIO(earmark("features", name).stdout))
    assert [(row["path"], row["label"]) for row in rows] == [
        ("set/dance/0.wav#2", "a"),
        *((f"set/piano/1.wav#{number}", "b") for number in (1, 2, 3)),
    ]
