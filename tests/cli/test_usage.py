"""Help, and mistakes on the command line."""

import os
import shlex
import shutil
import subprocess

import pytest
from conftest import AUDIO_ANSWERS, BUILD, ROOT

VERBS = ["scan", "train", "evaluate", "features", "tag", "undo", "similar", "playlist", "explain", "report"]


def test_the_help_lists_every_verb(earmark):
    text = earmark("--help").stdout
    assert text == earmark("help").stdout == earmark(status=2).stderr
    assert all(f"\n  {verb} " in text for verb in VERBS)
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("verb", VERBS)
def test_a_verbs_help_fits_a_terminal_and_its_example_parses(earmark, verb):
    text = earmark(verb, "--help").stdout
    assert text == earmark("help", verb).stdout
    assert text.startswith(f"Usage: earmark {verb} ") and "--library FILE" in text
    assert max(map(len, text.splitlines())) <= 80
    example = shlex.split(text.splitlines()[-1].partition(">")[0])
    assert example[:2] == ["earmark", verb]
    assert "--help" not in earmark(*example[1:], status=(0, 1, 2)).stderr


def test_every_option_is_in_the_manual(earmark):
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    words = (word.strip(",") for verb in VERBS for word in earmark(verb, "--help").stdout.split())
    flags = {word for word in words if word.startswith("--") and word[-1].isalpha()} - {"--output"}
    assert len(flags) > 40 and [flag for flag in flags if flag not in manual] == []


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("scna music", '"scna" is not a command; start with one of app, scan'),
        ("--jobs 1 scan music", '"--jobs" is not a command'),
        ("scan", "PATH is required (see earmark scan --help)"),
        ("scan --modle", "scan has no option --modle"),
        ("scan music --format xml", "xml not in {table,csv,jsonl}"),
        ("scan music --model gone.model", "gone.model: No such file"),
        ("train a b c -o m", '"b" is one argument too many'),
        ("train a", "--output is required"),
        ("evaluate a --holdout 30", '"30" is not a number from 0.001 to 0.999'),
        ("evaluate a --model genre --folds 5", "--folds"),
        ("undo last", '"last" is not a whole number'),
        ("playlist", "-o or --auto is required"),
        ("playlist -o x.nml", "not .nml; end the name in .m3u8 or .m3u or .xspf"),
        ("playlist -o x.PLS", "not .pls"),
        ("report -o x.pdf", "an HTML page here, not .pdf"),
        ("explain a.wav --report x.svg", "not .svg"),
        ("evaluate a --report x.png", "not .png"),
        ("evaluate a --answers x.xlsx", "a CSV table here, not .xlsx"),
        ("train a -o x.onnx", "not .onnx"),
        ("tag a --plan x.ods", "not .ods"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_done(earmark, command, words):
    done = earmark(*command.split(), status=2)
    assert words in done.stderr and done.stdout == ""
    assert list(earmark.folder.iterdir()) == []


def test_a_dash_for_the_output_is_stdout(earmark, crates):
    earmark("scan", crates / "dance/0.wav")
    playlist = earmark("playlist", "--like", crates / "dance/0.wav", "-o", "-").stdout.splitlines()
    assert (playlist[0], playlist[-1]) == ("#EXTM3U", str(crates / "dance/0.wav"))
    assert earmark("report", "-o", "-").stdout.startswith("<!doctype html>")
    assert not (earmark.folder / "-").exists()


def test_a_table_has_the_columns_of_each_kind_of_file(earmark, song):
    shutil.copy("/usr/share/games/openttd/baseset/openmsx/tttheme2.mid", earmark.folder / "a.mid")
    lines = earmark("scan", song / "a.mp3", song / "a.flac", "a.mid").stdout.splitlines()
    assert lines[0].split() == [*AUDIO_ANSWERS, "path"]
    assert lines[3].split() == ["composer", "era", "path"]
    assert (len(lines), lines[4].index("a.mid")) == (5, lines[3].index("path"))
    assert earmark("scan", "gone.mp3", status=1).stdout == ""


def test_a_library_that_is_a_pipe_is_refused(earmark, song):
    os.mkfifo(earmark.folder / "pipe")
    assert "pipe: not a regular file" in earmark("scan", song, "--library", "pipe", status=2).stderr


def test_a_model_for_the_other_kind_of_file_is_pointed_out(earmark, song):
    assert "composer: no usable file is of its kind" in earmark("scan", song, "--model", "composer").stderr


def test_the_summary_counts_every_sure_label(earmark, crates):
    moods = [
        label for track in earmark.lines("scan", crates) for label in track["mood"]["labels"] or ["unsure"]
    ]
    summary = earmark("scan", crates).stderr.split("\nmood: ")[1].splitlines()[0]
    assert len(moods) > 30
    assert set(summary.split(", ")) == {f"{moods.count(mood)} {mood}" for mood in moods}


def test_the_example_program_gives_numbers_as_well_as_labels(earmark, crates):
    [track] = earmark.lines("scan", crates / "dance/0.wav")
    printed = subprocess.check_output([BUILD / "example", track["path"]], env=earmark.env, text=True)
    assert ": ok, genre " in printed and f", energy {track['energy']['value']:.2f}," in printed
