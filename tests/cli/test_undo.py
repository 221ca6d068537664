import shutil
import sqlite3

import mutagen.id3
import pytest
from tagging import NOISE, TONE, fields, set_tags, settled, swap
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
    set_tags(path, genre=edit, title="New")
    assert "GENRE edited since" in shelf("undo").stderr
    found = fields(path)
    assert (found["GENRE"], found.get("EARMARK_GENRE"), found["TITLE"]) == (edit, own, "['New']")
    assert not found.keys() & {"MOOD", "EARMARK_MOOD"}


def test_undo_follows_a_tag_that_was_converted_since(shelf):
    path = shelf.add("a.mp3", "-id3v2_version", "3", "-metadata", "genre=Variété")
    shelf.tag("--write", "--replace")
    mutagen.id3.ID3(path).save(v2_version=4)
    settled(path)
    shelf("undo")
    assert mutagen.id3.ID3(path).version == (2, 4, 0)
    assert (fields(path)["GENRE"], fields(path).get("MOOD")) == (["Variété"], None)


def test_a_tag_that_earmark_made_stays_if_someone_has_added_to_it(shelf):
    path = shelf.add("a.mp3", "-id3v2_version", "0")
    shelf.tag("--write")
    tag = mutagen.id3.ID3(path)
    tag.add(mutagen.id3.TIT2(text="New"))
    tag.save(v2_version=3)
    settled(path)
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
    assert "it is read-only" in shelf("undo", status=2).stderr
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


@pytest.mark.parametrize("second_sound", [NOISE, TONE], ids=["two songs", "two copies of one"])
def test_files_that_swapped_names_do_not_get_each_others_tags(shelf, second_sound):
    a = shelf.add("1.flac", "-metadata", "genre=First")
    b = shelf.add("2.flac", "-metadata", "genre=Second", sound=second_sound)
    shelf.tag("--write", "--replace")
    swap(a, b)
    set_tags(a, tracknumber="1")
    set_tags(b, tracknumber="2")
    shelf("undo")
    assert (fields(a)["GENRE"], fields(b)["GENRE"]) == (["Second"], ["First"])


def test_another_song_that_has_taken_a_name_is_left_alone(shelf):
    path = shelf.add("a.flac", "-metadata", "genre=Old")
    shelf.tag("--write", "--replace", "--only", "genre")
    shelf.add("a.flac", "-metadata", "genre=Jazz", "-metadata", "EARMARK_GENRE=Jazz", sound=NOISE)
    assert "another file has its name" in shelf("undo", status=1).stderr
    assert fields(path)["GENRE"] == ["Jazz"]


@pytest.mark.parametrize("scanned_beside_the_old", [False, True])
def test_undo_takes_the_copy_on_a_new_disk(shelf, scanned_beside_the_old):
    for name in ("First", "Second"):  # copies of one recording, which only their paths tell apart
        path = shelf.add(f"old/{name}/a.flac", "-metadata", f"genre={name}")
    shelf.tag("--write", "--replace")
    new = shutil.copytree(old := path.parents[1], shelf.music / "new")
    if scanned_beside_the_old:
        shelf("scan", new)
    shutil.rmtree(old)
    set_tags(new / "First/a.flac", comment="retagged")
    shelf("scan", new)
    shelf("undo")
    assert [fields(new / name / "a.flac")["GENRE"] for name in ("First", "Second")] == [["First"], ["Second"]]


def test_copies_that_nothing_tells_apart_are_not_guessed_at(shelf):
    paths = [shelf.add(f"{name}.flac", "-metadata", f"genre={name}") for name in ("First", "Second")]
    shelf.tag("--write", "--replace")
    for number, path in enumerate(paths):
        shelf.copy(path, f"{number}.flac")
        path.unlink()
    shelf("scan", shelf.music)
    before = shelf.contents()
    assert "a copy that had other tags" in shelf("undo", status=1).stderr
    assert shelf.contents() == before


def test_a_backup_is_left_alone_when_the_file_has_been_retagged(shelf):
    path = shelf.add("a.flac")
    shelf.tag("--write")
    backup = shelf.copy(path, "backup/a.flac")
    set_tags(shelf.copy(path, "retagged"), title="New").rename(path)
    shelf("scan", shelf.music)
    shelf("undo")
    assert (fields(path).get("GENRE"), fields(backup)["GENRE"]) == (None, ["Jazz"])


def a_run_over_a_drive(shelf):
    paths = [shelf.add("earlier.flac"), shelf.add("here.flac"), shelf.add("drive/a.flac", sound=NOISE)]
    run_with(shelf, paths[0], "", "Jazz")
    shelf.write_plan([(path, "GENRE", "", "Jazz") for path in paths[1:]])
    shelf.apply()
    return paths


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_a_second_undo_finishes_the_run_or_asks_which(shelf, leaves_mount_point):
    paths = a_run_over_a_drive(shelf)
    drive = paths[2].parent
    away = drive.rename(shelf.folder / "unplugged")
    if leaves_mount_point:
        drive.mkdir()
    shelf("undo", status=1)
    assert "2 to try again, or 1 to go on" in shelf("undo", status=2).stderr
    away.rename(drive)
    assert "Restored 1 file of run 2" in shelf("undo").stderr
    assert [fields(path).get("GENRE") for path in paths] == [["Jazz"], None, None]


def test_a_deleted_folder_holds_nothing_up_once_an_older_run_is_named(shelf):
    paths = a_run_over_a_drive(shelf)
    shutil.rmtree(paths[2].parent)
    shelf("undo", status=1)
    shelf("undo", 1)
    assert "nothing to undo" in shelf("undo").stderr


def test_a_damaged_library_does_not_block_undo(shelf):
    shelf.add("a.flac")
    before = shelf.contents()
    shelf.tag("--write")
    with shelf.library.open("r+b") as library:
        library.write(b"not a database" * 10)
    shelf("undo")
    assert shelf.contents() == before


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
