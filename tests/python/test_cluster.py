"""With a real scheduler and two worker processes, on loopback."""

import os
import shutil
import subprocess
import sys

import earmark as module
import pandas as pd
import pyarrow.parquet as pq
import pytest
from conftest import BUILD, write_number_model
from distributed import Client
from earmark import cluster

ENV = {**os.environ, "PYTHONPATH": str(BUILD / "python")}


@pytest.fixture
def dask(tmp_path):
    """The client, and the worker processes."""
    shared = [
        "--scheduler-file",
        tmp_path / "scheduler.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    roles = [["scheduler", "--port", "0"]] + [["worker", "--nthreads", "1", "--no-nanny"]] * 2
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *shared], env=ENV, stderr=subprocess.DEVNULL)
        for role in roles
    ]
    try:
        with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def music(earmark, crates):
    folder = earmark.folder / "music"
    for copy in range(6):
        shutil.copytree(crates, folder / str(copy))
    (folder / "broken.mp3").write_text("broken")
    return folder


def command(earmark, *args, status=0):
    done = subprocess.run(
        [sys.executable, "-m", "earmark.cluster", *map(str, args)],
        env={**earmark.env, **ENV},
        cwd=earmark.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def test_killing_a_worker_loses_and_doubles_no_row(earmark, music, dask):
    client, workers = dask
    summary = cluster.scan(
        music, earmark.folder / "out", client.scheduler.address, report=lambda _: workers[0].kill()
    )
    assert workers[0].wait(10) == -9
    assert (summary.scanned, summary.failed) == (181, 1)
    found = pd.read_parquet(earmark.folder / "out").sort_values("path")
    expected = pd.DataFrame(module.scan(music, library=earmark.library)).sort_values("path")
    assert list(found.path) == list(expected.path)
    assert list(found.status) == list(expected.status)
    for column in ("genre_scores", "mood_scores"):
        assert list(found[column][:180]) == [
            pytest.approx(scores, abs=1e-6) for scores in expected[column][:180]
        ]


def test_a_rerun_does_only_what_is_missing(earmark, music, dask):
    def stop(summary):
        raise KeyboardInterrupt

    out, client = earmark.folder / "out", dask[0]
    with pytest.raises(KeyboardInterrupt):
        cluster.scan(music, out, client, report=stop)
    done = len(pd.read_parquet(out))
    assert 0 < done < 181
    summary = cluster.scan(music, out, client)
    assert (summary.scanned, summary.skipped) == (181 - done, done)

    shutil.copy(music / "0/dance/0.wav", music / "broken.mp3")
    assert cluster.scan(music, out, client).scanned == 0
    assert cluster.scan(music, out, client, retry_errors=True).scanned == 1
    table = pd.read_parquet(out)
    assert (len(table), table.path.nunique(), set(table.status)) == (181, 181, {"ok"})
    for other in ({"features": True}, {"whole": True}):
        with pytest.raises(module.Error, match="other models or options"):
            cluster.scan(music, out, client, **other)


def test_a_list_is_scanned_locally_and_loaded_into_a_library(earmark, crates):
    odd = shutil.copy(crates / "piano/1.wav", earmark.folder / os.fsdecode(b"caf\xe9.wav"))
    (earmark.folder / "link.wav").symlink_to(crates / "piano/0.wav")
    tune = "/usr/share/games/openttd/baseset/openmsx/tttheme2.mid"
    paths = [*crates.glob("*/*.wav"), "link.wav", odd, odd, "missing.wav", crates, tune]
    (earmark.folder / "list.txt").write_bytes(b"".join(os.fsencode(path) + b"\r\n" for path in paths))
    assert "35 scanned, of which 2 failed" in command(
        earmark, "scan", "--list", "list.txt", "-o", "out", "--features", status=1
    )
    table = pd.read_parquet(earmark.folder / "out")
    assert len(table.features.dropna().iloc[0]) == 760
    assert table.set_index("path").composer_scores[tune]["Bach"] > 0

    command(earmark, "load", "out")
    assert earmark.analysed(crates, odd) == 0
    assert all(
        "/piano/" in track["path"] or track["path"] == str(odd)
        for track in earmark.lines("similar", crates / "piano/0.wav", "--count", 5)
    )
    earmark("playlist", "--like", crates / "dance/0.wav", "--count", 5, "-o", "list.m3u8")
    assert (earmark.folder / "list.m3u8").read_text().count("#EXTINF") == 5


@pytest.mark.parametrize("says_its_models", [True, False])  # Earmark 0.1 did not
def test_a_rerun_needs_the_same_model(earmark, crates, says_its_models):
    out, model = earmark.folder / "out", earmark.folder / "crates.model"
    files = [crates / f"{style}/0.wav" for style in ("dance", "fuzz", "piano")]
    earmark("train", crates, "--features", "mfcc", "--learner", "ridge", "-o", model)
    cluster.scan(files[:2], out, models=[model])
    if not says_its_models:
        [part] = out.glob("part-*")
        pq.write_table(pq.read_table(part).replace_schema_metadata({"earmark": "1 whole=False"}), part)

    first = model.read_bytes()
    earmark("train", crates, "--features", "mfcc", "--learner", "bayes", "-o", model)
    with pytest.raises(module.Error, match="other models or options"):
        cluster.scan(files, out, models=[model])
    model.write_bytes(first)
    summary = cluster.scan(files, out, models=[model])
    assert (summary.scanned, summary.skipped) == (1, 2)


def test_what_cannot_be_obeyed_is_refused(tmp_path, crates):
    with pytest.raises(module.Error, match="only a folder's files can be excluded"):
        cluster.scan([crates / "dance/0.wav"], tmp_path / "out", exclude=["dance"])
    with pytest.raises(module.Error, match=r"Parquet files, not \.csv"):
        cluster.scan(crates, tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []


def test_numbers_and_cue_tracks_reach_the_table_and_the_library(earmark, song, tmp_path):
    (tmp_path / "music").mkdir()
    shutil.copy(song / "a.flac", tmp_path / "music")
    (tmp_path / "music/a.cue").write_text(
        'FILE "a.flac" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n'
        'TRACK 02 AUDIO\nTITLE "B"\nINDEX 01 00:10:00\n'
    )
    model = write_number_model(tmp_path / "level.model", 0)
    cluster.scan(tmp_path / "music", tmp_path / "out", models=[model], features=True)
    rows = pq.read_table(tmp_path / "out").to_pylist()
    assert [(row["track"], row["start"], row["title"]) for row in rows] == [(1, 0, ""), (2, 10, "B")]

    assert cluster.load(tmp_path / "out", earmark.library) == 2
    assert earmark.analysed("music") == 0
    scanned = module.scan(tmp_path / "music", models=[model], library=earmark.library)
    assert [row["level"] for row in rows] == [row["level"] for row in scanned]
    assert rows[0]["level"] != rows[1]["level"]
