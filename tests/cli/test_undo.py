import shutil
import sqlite3

import mutagen
import mutagen.id3
import pytest
from tagging import NOISE, fields
from tagging import shelf as shelf


def run_with(shelf, path, old, new):
    shelf.write_plan([(path, "GENRE", old, new)])
    shelf.apply()


def test_runs_are_undone_from_the_last(shelf):
    path = shelf.add("a.mp3", "-metadata", "genre=(17)")
    first = path.read_bytes()
    run_with(shelf, path, "Rock", "Rock; Jazz")
    second = path.read_bytes()
    run_with(shelf, path, "Rock; Jazz", "Pop")
    assert shelf("undo").stdout == f"{path}\n  GENRE: Pop -> Rock; Jazz\n"
    assert path.read_bytes() == second
    shelf("undo")
    assert path.read_bytes() == first
    assert "nothing to undo" in shelf("undo").stderr


def test_an_earlier_run_can_be_chosen_from_the_list(shelf):
    paths = shelf.add("x/a.flac"), shelf.add("y/b.flac")
    for path in paths:
        run_with(shelf, path, "", "Jazz")
    shelf("undo", 1)
    assert [fields(path).get("GENRE") for path in paths] == [None, ["Jazz"]]
    rows = [line.split() for line in shelf("undo", "--list").stdout.splitlines()[1:]]
    assert [[row[0], *row[3:]] for row in rows] == [
        ["1", "1", "1", str(paths[0].parent)],
        ["2", "1", "0", str(paths[1].parent)],
    ]
    assert "there is no run 3" in shelf("undo", 3, status=2).stderr


@pytest.mark.parametrize(("edit", "own"), [(["Mine"], None), (["Jazz", "Mine"], ["Jazz"])])
def test_a_field_edited_since_is_left_alone(shelf, edit, own):
    path = shelf.add("a.flac")
    shelf.tag("--write")
    file = mutagen.File(path)
    file.update(genre=edit, title="New")
    file.save()
    assert "GENRE edited since" in shelf("undo").stderr
    found = fields(path)
    assert (found["GENRE"], found.get("EARMARK_GENRE"), found["TITLE"]) == (edit, own, "['New']")
    assert not found.keys() & {"MOOD", "EARMARK_MOOD"}


def test_undo_follows_a_tag_that_was_converted_since(shelf):
    path = shelf.add("a.mp3", "-id3v2_version", "3", "-metadata", "genre=Variété")
    shelf.tag("--write", "--replace")
    mutagen.id3.ID3(path).save(v2_version=4)
    shelf("undo")
    assert mutagen.id3.ID3(path).version == (2, 4, 0)
    assert (fields(path)["GENRE"], fields(path).get("MOOD")) == (["Variété"], None)


def test_a_tag_that_earmark_made_stays_if_someone_has_added_to_it(shelf):
    path = shelf.add("a.mp3", "-id3v2_version", "0")
    shelf.tag("--write")
    tag = mutagen.id3.ID3(path)
    tag.add(mutagen.id3.TIT2(text="New"))
    tag.save(v2_version=3)
    shelf("undo")
    assert list(mutagen.id3.ID3(path)) == ["TIT2"]


def test_a_run_stays_the_last_while_trying_again_could_help(shelf):
    earlier, path = shelf.add("earlier.flac"), shelf.add("drive/a.flac")
    run_with(shelf, earlier, "", "Jazz")
    run_with(shelf, path, "", "Jazz")
    away = path.parent.rename(shelf.folder / "unplugged")
    shelf("undo", status=1)
    away.rename(path.parent)
    path.chmod(0o444)
    shelf("undo", status=1)
    path.chmod(0o644)
    shelf("undo")
    assert (fields(earlier).get("GENRE"), fields(path).get("GENRE")) == (["Jazz"], None)


def test_a_missing_file_does_not_block_earlier_runs_and_can_be_restored_later(shelf):
    earlier, path = shelf.add("earlier.flac"), shelf.add("a.flac")
    run_with(shelf, earlier, "", "Jazz")
    run_with(shelf, path, "", "Jazz")
    away = path.rename(shelf.folder / "away.flac")
    assert "a.flac: it is no longer there" in shelf("undo", status=1).stderr
    shelf("undo")
    away.rename(path)
    shelf("undo", 2)
    assert (fields(earlier).get("GENRE"), fields(path).get("GENRE")) == (None, None)


def test_undo_follows_files_that_a_scan_has_seen_move(shelf):
    path = shelf.add("old/a.mp3")
    shelf.copy(path, "old/twin.mp3")
    original = path.read_bytes()
    shelf.tag("--write", "--only", "genre")
    shelf.tag("--write")
    moved = path.parent.rename(shelf.music / "new")
    (moved / "a.mp3").rename(moved / "b.mp3")
    assert "scan its new folder" in shelf("undo", status=1).stderr
    shelf("scan", moved)
    shelf("undo")
    shelf("undo")
    assert shelf.contents() == {moved / "b.mp3": original, moved / "twin.mp3": original}


def test_files_that_swapped_names_do_not_get_each_others_tags(shelf):
    a = shelf.add("1.flac", "-metadata", "genre=Tone")
    b = shelf.add("2.flac", "-metadata", "genre=Noise", sound=NOISE)
    original = shelf.contents()
    shelf.tag("--write", "--replace")
    aside = a.rename(shelf.folder / "aside")
    b.rename(a)
    aside.rename(b)
    assert shelf("undo", status=1).stdout == ""
    shelf("scan", shelf.music)
    shelf("undo")
    assert shelf.contents() == {a: original[b], b: original[a]}


def test_a_twin_of_another_run_is_not_taken_for_a_deleted_file(shelf):
    path = shelf.add("a.flac")
    twin = shelf.copy(path, "twin.flac")
    shelf("scan", shelf.music)
    run_with(shelf, twin, "", "Jazz")
    run_with(shelf, path, "", "Jazz")
    path.unlink()
    shelf("scan", shelf.music)
    shelf("undo", status=1)
    assert fields(twin)["GENRE"] == ["Jazz"]


def test_a_backup_is_not_taken_for_a_file_that_the_library_has_not_seen_leave(shelf):
    path = shelf.add("drive/a.flac")
    shelf.tag("--write")
    backup = shutil.copytree(path.parent, shelf.music / "backup")
    shelf("scan", backup)
    path.parent.rename(shelf.folder / "unplugged")
    shelf("undo", status=1)
    assert fields(backup / "a.flac")["GENRE"] == ["Jazz"]


def test_nothing_is_written_without_a_usable_journal(shelf):
    path = shelf.add("a.flac")
    run_with(shelf, path, "", "Jazz")
    journal = sqlite3.connect(shelf.folder / "library.db.undo")
    journal.execute("PRAGMA user_version = 99")
    journal.close()
    assert "needs a newer Earmark" in shelf.tag("--write", status=2).stderr
    assert "MOOD" not in fields(path)


def test_a_journal_of_format_version_1_can_be_undone(shelf):
    path = shelf.add("a.flac", "-metadata", "GENRE=Jazz", "-metadata", "EARMARK_GENRE=Jazz")
    journal = sqlite3.connect(shelf.folder / "library.db.undo")
    journal.executescript(f"""
        PRAGMA application_id = 0x45726d55; PRAGMA user_version = 1;
        CREATE TABLE runs (id, started, keep_time, undone); INSERT INTO runs VALUES (1, 0, 0, 0);
        CREATE TABLE files (id, run, path, fingerprint, growth, undone);
        INSERT INTO files VALUES (1, 1, x'{bytes(path).hex()}', 0, 0, 0);
        CREATE TABLE changes (file, field, old, new);
        INSERT INTO changes VALUES (1, 'GENRE', 'Old', 'Jazz'), (1, 'EARMARK_GENRE', '', 'Jazz');
        CREATE TABLE tags (file, tag, kind, missing, digest); INSERT INTO tags VALUES (1, 0, 'vorbis', 0, 0);
        CREATE TABLE removed (file, tag, position, field, bytes);
        INSERT INTO removed VALUES (1, 0, 0, 'GENRE', x'09000000{b"genre=Old".hex()}');
        CREATE TABLE drafts (path);
    """)
    journal.close()
    shelf("undo")
    assert (fields(path)["GENRE"], fields(path).get("EARMARK_GENRE")) == (["Old"], None)
