"""Defaults for options, from earmark/config.toml."""

import json
import shutil

import pytest


@pytest.fixture
def config(earmark, crates):
    """The user's config file, not yet written, with music/a.wav and music/#old/b.wav to work on."""
    (earmark.folder / "music/#old").mkdir(parents=True)
    shutil.copy(crates / "piano/0.wav", earmark.folder / "music/a.wav")
    shutil.copy(crates / "fuzz/0.wav", earmark.folder / "music/#old/b.wav")
    del earmark.env["XDG_CONFIG_HOME"]
    earmark.env["HOME"] = str(earmark.folder)
    (earmark.folder / ".config/earmark").mkdir(parents=True)
    return earmark.folder / ".config/earmark/config.toml"


@pytest.mark.parametrize(
    "text",
    [
        'exclude = "#old"\n[scan]\nformat = "jsonl"',
        '\ufeffexclude = ["a, b", "#old"] # the bin\r\n\r\n[scan] # mine\r\n  format="jsonl"\r\n',
        "exclude = [\n  'x y', # it's old\n  '#old',\n]\nscan.format = 'jsonl'\n",
        '# mine\rexclude = [ "x" , "#old" ]\r[scan]\rformat = "jsonl"\r',
        'exclude = "a.wav"\n[scan]\nexclude = "#old"\nformat = "jsonl"\n[similar]\nformat = "csv"\n',
    ],
)
def test_defaults_are_read_as_people_write_them(earmark, config, text):
    config.write_text(text)
    assert json.loads(earmark("scan", "music").stdout)["path"] == "music/a.wav"


@pytest.mark.parametrize(
    ("value", "encoding"),
    [
        (r'"music=D:\\Mus\u00e9e, 2"', "utf-8"),
        ("['music=D:\\Musée, 2\\']", "utf-16"),
        ('"""music=D:\\\\Musée, 2"""', "cp1252"),
    ],
)
def test_text_means_what_it_does_in_toml(earmark, config, value, encoding):
    config.write_text(f"[playlist]\nduration = 01:30:00\nmap-path = {value}", encoding)
    assert "\nD:\\Musée, 2\\a.wav\n" in earmark("playlist", "--from", "music", "-o", "-").stdout


def test_the_command_line_wins(earmark, config):
    config.write_text('rescan = true\nexclude = "a.wav"\n[scan]\nformat = "csv"\n')
    assert list(earmark.scan("music", "--exclude", "b.wav")) == ["music/a.wav"]
    assert earmark.analysed("music", "--exclude", "b.wav") == 1
    assert earmark.analysed("music", "--exclude", "b.wav", "--rescan=false") == 0
    assert len(earmark.scan("music", "--config", "/dev/null")) == 2


def test_the_environment_comes_between(earmark, config):
    earmark.env["XDG_CONFIG_HOME"] = str(earmark.folder / "xdg")
    (earmark.folder / "xdg/earmark").mkdir(parents=True)
    (earmark.folder / "xdg/earmark/config.toml").write_text('library = "~/my own.db"')
    earmark("scan", "music")
    assert not (earmark.folder / "my own.db").exists()
    del earmark.env["EARMARK_LIBRARY"]
    earmark("scan", "music")
    assert (earmark.folder / "my own.db").exists()


def test_a_default_gives_way_where_it_does_not_fit(earmark, config):
    config.write_text(
        'whole = true\n[report]\noutput = "page.html"\n[tag]\nappend = true\nwrite = false\n'
        '[playlist]\nauto = "lists"\nextension = "xspf"\nmin-score = 0.4\nmodel = "mood"\ncount = 1\n'
    )
    earmark("tag", "music", "--replace")
    earmark("playlist", "-o", "list.m3u8")
    assert (earmark.folder / "list.m3u8").read_text().count("#EXTINF") == 1
    assert not (earmark.folder / "lists").exists()
    earmark("report")
    assert (earmark.folder / "page.html").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("jbos = 2", "jbos: no shared option has this name"),
        ('format = "csv"', "format: no shared option has this name; it belongs under [scan]"),
        ("[scna]\njobs = 2", 'scna.jobs: "scna" is not a command'),
        ("[playlist]\ncuont = 2", "playlist.cuont: playlist has no such option"),
        ('jobs = "many"', 'jobs: "many" is not a whole number'),
        ("jobs = [1, 2]", "jobs: it takes one value"),
        ("jobs = 1\nwhole = true\njobs = 2", "line 3 is not TOML"),
        ('whole = "perhaps"', "whole: it must be true or false"),
        ('[tag]\nmodel = "gone.model"', "tag.model: gone.model: No such file"),
        ("[tag]\nappend = true\nreplace = true", "tag.replace: it does not go with append"),
        ("[tag]\nwrite = true", "tag.write: it cannot be a default"),
        ("whole = true\nlibrary", "line 2 is not TOML"),
        ('exclude = "open', "line 1 is not TOML"),
        ('exclude = ["a"\njobs = 2', "line 2 is not TOML"),
        ("[tag.more]\njobs = 2", "tag.more: a section cannot be inside another"),
        pytest.param("a." * 100_000 + "b = 1", "a line has over 2000 dots", id="deep"),
        ("exclude = [['a']]", "exclude: a list can hold only text and numbers"),
        ("j\0o\0b\0s\0", "TOML must be saved as UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(earmark, config, text, words):
    config.write_text(text)
    assert f"{config}: {words}" in earmark("tag", "music", status=2).stderr
    assert not earmark.library.exists()
    assert earmark("tag", "--help").stdout.startswith("Usage")
