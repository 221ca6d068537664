"""Names, labels and tags that hold markup, formulas, newlines, escapes and stray bytes, in every output."""

import csv
import io
import json
import os
import shutil
from html.parser import HTMLParser
from urllib.parse import unquote_to_bytes, urlsplit
from xml.etree import ElementTree

import pytest
from conftest import Earmark, ffmpeg

# A formula, a page's end, an escape, a one-byte escape, a change of direction, quotes, and a stray byte.
FLAT = "=1+1 <!--<script><img src=x>&\x1b[2J\u009b\u202e'\",\\caf\udce9"
ODD = FLAT + "\r\nFORGED"
LABELS = [f"{ODD} {style}" for style in ("dance", "piano")]
MODEL = f"{ODD}.model"
TRACK = f"{LABELS[0]}/{ODD} 0.flac"

TEXT = [
    ["scan", ".", "--model", MODEL],
    ["train", ".", "-o", f"{ODD} 2.model"],
    ["train", ".", "--from-tags", "-o", f"{ODD} 3.model"],
    ["evaluate", "."],
    ["evaluate", ".", "--model", MODEL],
    ["features", ".", "--format", "arff"],
    ["tag", ".", "--append", "--model", MODEL, "--field", "genre"],
    ["similar", TRACK],
    ["explain", TRACK, "--model", MODEL, "--like", "Odd"],
]
JSON = [
    ["scan", ".", "--model", MODEL, "--format", "jsonl"],
    ["evaluate", ".", "--format", "json"],
    ["evaluate", ".", "--model", MODEL, "--format", "json"],
    ["similar", TRACK, "--format", "jsonl"],
    ["explain", TRACK, "--model", MODEL, "--format", "json"],
]
CSV = [
    ["scan", *LABELS, "--model", MODEL, "--format", "csv"],
    ["features", "."],
    ["similar", TRACK, "--format", "csv"],
]
REFUSED = [
    [ODD],
    ["scan", ".", f"--{ODD}"],
    ["scan", ".", "--format", ODD],
    ["scan", ".", "--model", ODD],
    ["scan", ".", "--library", TRACK],
    ["train", ".", "-o", TRACK],
    ["train", ".", "--only", ODD, "-o", "a.model"],
    ["evaluate", ".", "--learner", ODD],
    ["features", ODD],
    ["tag", ".", "--only", ODD],
    ["undo", ODD],
    ["similar", ODD],
    ["playlist", "--genre", ODD, "-o", "a.m3u8"],
    ["explain", TRACK, "--like", ODD + "?"],
    ["report", "-o", TRACK],
    ["correct", TRACK, "--genre", ODD],
    ["correct", TRACK, "--key", ODD],
    ["correct", TRACK, "--bpm", ODD],
    ["correct", "--import", ODD],
    ["genres", "--use", ODD],
    ["tag", ".", "--also", ODD],
    ["playlist", "--style", ODD, "--mix"],
    ["playlist", "--key", ODD],
    ["playlist", "--from", ODD],
    ["playlist", "--mix", "--map-path", ODD],
    ["scan", ".", "--config", ODD],
]


def each(commands):
    return pytest.mark.parametrize(
        "command", commands, ids=[f"{i}-{c[0][:4]}" for i, c in enumerate(commands)]
    )


@pytest.fixture(scope="module")
def odd(tmp_path_factory, crates):
    """A scanned folder of labelled tracks, some with no newline in their paths, and a model of them."""
    earmark = Earmark(tmp_path_factory.mktemp("odd"))
    inputs, outputs = [], []
    for i in range(12):
        style, label = ("dance", "piano")[i % 2], LABELS[i % 2]
        (earmark.folder / label).mkdir(exist_ok=True)
        genre = label.replace("\udce9", "é")  # or the file could not be tagged
        tags = {"artist": f"{genre}</script>{i}", "genre": f"{genre};Odd"} | ({"title": ODD} if i else {})
        inputs += ["-i", crates / f"{style}/{i // 2}.wav"]
        outputs += ["-map", i, *(part for tag in tags.items() for part in ("-metadata", "=".join(tag)))]
        outputs += [f"./{label}/{ODD} {i}.flac"]
    ffmpeg(*inputs, *outputs, cwd=earmark.folder)
    earmark("train", ".", "-o", MODEL)
    for i, label in enumerate(LABELS):
        (earmark.folder / label / f"{ODD}.mp3").write_text("not music" * 99)
        shutil.copy(next((earmark.folder / label).glob("*.flac")), earmark.folder / f"{FLAT} {i}.flac")
    earmark("scan", ".", status=1)
    return earmark


def assert_plain(text):
    """A stray byte is read as a surrogate, which is not printable."""
    for line in text.split("\n"):
        assert line.isprintable() and not line.startswith("FORGED"), ascii(line)


def assert_cells(text):
    rows = list(csv.reader(io.StringIO(text, newline="")))
    cells = [cell for row in rows for cell in row]
    assert len({len(row) for row in rows}) == 1
    assert any("1+1" in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)


def output(earmark, *command):
    done = earmark(*command, status=(0, 1))
    assert_plain(done.stderr)
    return done.stdout


def content(path):
    return os.fsdecode(path.read_bytes())


@each(TEXT)
def test_a_table_is_plain(odd, command):
    text = output(odd, *command)
    assert "1+1" in text
    assert_plain(text)


@each(JSON)
def test_json_is_plain_and_parses(odd, command):
    text = output(odd, *command)
    assert "1+1" in str([json.loads(line) for line in text.splitlines()])
    assert_plain(text)


@each(CSV)
def test_a_csv_holds_no_formula_and_is_plain_on_a_terminal(odd, command):
    assert_cells(output(odd, *command))
    shown = odd.on_terminal(*command)
    assert "1+1" in shown and "\x1b[2J" not in shown
    assert all(line.isprintable() for line in shown.replace("\r\x1b[K", "").split("\r\n"))


@each(REFUSED)
def test_a_refusal_is_one_plain_line(odd, command):
    message = odd(*command, status=2).stderr
    assert "1+1" in message and message.count("\n") == 1
    assert_plain(message)


def test_saved_tables_hold_no_formula(odd):
    output(odd, "evaluate", ".", "--answers", f"{ODD}.csv")
    assert_cells(content(odd.folder / f"{ODD}.csv"))
    output(odd, "tag", *LABELS, "--append", "--model", MODEL, "--field", "genre", "--plan", f"{ODD} 2.csv")
    assert_cells(content(odd.folder / f"{ODD} 2.csv"))


def test_tagging_and_undo_are_plain(odd, earmark):
    (earmark.folder / ODD).mkdir()
    track = shutil.copy(odd.folder / TRACK, earmark.folder / ODD)
    tag = ["tag", track, "--write", "--replace", "--model", odd.folder / MODEL, "--field", "genre"]
    for command in (tag, ["undo", "--list"], ["undo"]):
        text = output(earmark, *command)
        assert "1+1" in text
        assert_plain(text)
    assert content(earmark.folder / track) == content(odd.folder / TRACK)


def test_a_playlist_gains_no_line(odd):
    output(odd, "playlist", "-o", f"{ODD}.m3u8")
    lines = content(odd.folder / f"{ODD}.m3u8").split("\n")[:-1]
    assert sorted(line for line in lines if line[0] != "#") == [f"{FLAT} {i}.flac" for i in range(2)]
    assert_plain("\n".join(line for line in lines if line[0] == "#"))


@each(
    [
        ["report", "-o"],
        ["evaluate", ".", "--report"],
        ["evaluate", ".", "--model", MODEL, "--report"],
        ["explain", TRACK, "--model", MODEL, "--like", "Odd", "--report"],
    ]
)
def test_a_page_gains_no_markup(odd, command):
    output(odd, *command, f"{ODD}.html")
    page = (odd.folder / f"{ODD}.html").read_text(encoding="utf-8")
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(page)
    assert "1+1" in page and "img" not in tags and "<!--<script>" not in page
    assert page.count("</script>") == tags.count("script")


# A label is one line of text, but may hold all else.
SAID = "=1+1 <!--<script><img src=x>]]>&'\",\\café\u037e"


@pytest.fixture(scope="module")
def said(odd, tmp_path_factory):
    """The same tracks in another library, with corrections and a list of genres."""
    earmark = Earmark(odd.folder)
    earmark.env["EARMARK_LIBRARY"] = str(shutil.copy(odd.library, tmp_path_factory.mktemp("said")))
    earmark("correct", TRACK, "--genre", SAID, "--mood", SAID, "--key", "Am", "--bpm", 120)
    return earmark


@each([["genres"], ["review"], ["scan", TRACK], ["playlist", "--from", LABELS[0], "--mix"], ["tag", TRACK]])
def test_a_table_of_corrected_tracks_is_plain(said, command):
    text = output(said, *command)
    assert "1+1" in text
    assert_plain(text)


@each([["correct", "--export", "-"], ["genres", "-o", "-"], ["review", "--format", "csv"]])
def test_a_csv_of_corrections_or_genres_holds_no_formula(said, command):
    assert_cells(output(said, *command))


@each([["correct", "--export", "-"], ["genres", "-o", "-"], ["playlist", "-o", "-"]])
def test_a_file_that_is_written_to_a_terminal_is_plain(said, command):
    shown = said.on_terminal(*command)
    assert "1+1" in shown and not {"\u009b", "\u202e"} & set(shown) and "\x1b[2J" not in shown


def test_corrections_and_genres_come_back_from_their_files(said, earmark):
    said("correct", "--export", earmark.folder / "said.csv")
    earmark("correct", "--import", "said.csv")
    assert earmark("correct", "--export", "-").stdout == said("correct", "--export", "-").stdout
    assert "'" + SAID in {
        label for row in csv.reader(io.StringIO(content(earmark.folder / "said.csv"))) for label in row
    }
    said("genres", "-o", earmark.folder / "list.csv")
    assert "You have 2 genres" in earmark("genres", "--use", "list.csv").stderr


@pytest.mark.parametrize(("suffix", "element"), [("xspf", "{*}track"), ("xml", "COLLECTION/TRACK")])
def test_a_playlist_in_xml_names_each_file_and_gains_no_markup(said, suffix, element):
    output(said, "playlist", "--from", LABELS[1], "--paths", "absolute", "-o", f"{ODD}.{suffix}")
    root = ElementTree.parse(said.folder / f"{ODD}.{suffix}").getroot()
    urls = [
        track.get("Location") or track.findtext("{*}location") for track in root.iterfind(f".//{element}")
    ]
    paths = [os.fsdecode(unquote_to_bytes(urlsplit(url).path)) for url in urls]
    assert sorted(paths) == sorted(map(str, (said.folder / LABELS[1]).iterdir()))
    assert root.find(".//{*}img") is None
