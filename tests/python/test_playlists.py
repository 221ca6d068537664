"""Playlists and the report from Python are those of the command."""

import shutil

import earmark as module
import pytest


@pytest.fixture
def music(earmark, crates, monkeypatch):
    monkeypatch.setenv("EARMARK_LIBRARY", str(earmark.library))
    folder = shutil.copytree(crates / "dance", earmark.folder / "music")
    module.scan(folder)
    return folder


def test_a_set_is_the_commands(earmark, music):
    earmark("playlist", "--mix", "--bpm", "100-150", "--arc", "rise", "--count", 5, "-o", "command.m3u8")
    made = module.playlist(earmark.folder / "module.m3u8", mix=True, bpm=(100, 150), arc="rise", count=5)
    saved = (earmark.folder / "module.m3u8").read_text()
    assert saved == (earmark.folder / "command.m3u8").read_text()
    listed = [str(earmark.folder / line) for line in saved.splitlines() if not line.startswith("#")]
    assert [track["path"] for track in made.tracks] == listed
    assert len(listed) == 5 and all(100 <= track["bpm"] <= 150 for track in made.tracks)


def test_a_playlist_needs_no_file_and_names_what_it_cannot_use(music):
    made = module.playlist(like=[music / "3.wav", music / "gone.wav"], count=3)
    assert made.tracks[0]["path"] == str(music / "3.wav") and "gone.wav" in made.failures[0]
    assert len(module.playlist(crate=music).tracks) == 10
    assert len(module.playlist(bpm=(60, None), duration=0.5).tracks) == 4  # of 7 seconds each
    with pytest.raises(module.Error, match="range of tempo"):
        module.playlist(bpm="fast")
    with pytest.raises(module.Error, match="left alone"):
        module.playlist(music / "0.wav")


def test_the_report_is_the_commands_and_keeps_an_edited_page(earmark, music):
    page = earmark.folder / "library.html"
    earmark("report", "-o", page)
    printed = page.read_text()
    page.write_text(printed + "my notes")
    with pytest.warns(RuntimeWarning, match="library.html.1"):
        module.report(page)
    assert page.read_text() == printed


def test_one_model_or_pattern_needs_no_list(earmark, music):
    model = earmark.folder / "feeling.model"
    module.Model.built_in("mood").save(model)
    rows = module.scan(music, models=str(model), exclude="0.wav")
    assert len(rows) == 9 and "feeling_scores" in rows[0]
    assert "feeling_scores" in module.similar(music / "0.wav", models=model)[0]
