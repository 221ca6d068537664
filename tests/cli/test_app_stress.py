"""The app's server when it is killed, crowded, or given too much. Each test talks only to its own server."""

import json
import os
import random
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from threading import Timer

import mutagen
import pytest
from conftest import ffmpeg
from tagging import settled
from test_app_server import running, until

ROUNDS = int(os.environ.get("EARMARK_STRESS", 1))
ODD_TEXTS = [
    "<img src=x onerror=alert(1)>",
    "'; DROP TABLE tracks; --",
    "%s{}{0}%n_%\\",
    "=1+1",
    "a\r\nFORGED: 1",
    "a\0b",
    "\x1b[2J\u202e",
    "../../library.db",
    "e\u0301\U0001f3b5" * 100,
    "a;b,c/d|e",
    "not ",
    " ",
    "-1",
    "1e999",
]


@pytest.fixture
def files(earmark, crates):
    """Six FLAC files in two folders below music/."""
    paths = [
        earmark.folder / f"music/{style}/{seed}.flac" for style in ("dance", "piano") for seed in range(3)
    ]
    inputs, outputs = [], []
    for place, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        inputs += ["-i", crates / path.parent.name / f"{path.stem}.wav"]
        outputs += ["-map", place, path]
    ffmpeg(*inputs, *outputs)
    return [settled(path) for path in paths]


def peak_megabytes(app):
    status = Path(f"/proc/{app.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def write_tags(app, **options):
    app.post("tags/preview", **options)
    until(lambda: not app.get("state")["tags"]["running"])
    app.post("tags/write", plan=app.get("tags/preview")["plan"])


@pytest.mark.parametrize("filler", [b"a" * 64, b"\r\nHeader: " + b"a" * 54], ids=["line", "headers"])
def test_a_request_that_never_ends_is_cut_off(earmark, filler):
    with (
        running(earmark, "--no-open") as app,
        socket.create_connection(("127.0.0.1", app.port), 30) as client,
    ):
        before = peak_megabytes(app)
        client.sendall(b"GET / HTTP/1.1")
        with pytest.raises(ConnectionError):
            for _ in range(100):
                client.sendall(filler * (1 << 14))  # a megabyte
        assert client.recv(100).startswith(b"HTTP/1.1 431")
        assert peak_megabytes(app) < before + 50 and app.get("state")["tracks"] == 0


def test_a_request_may_come_in_pieces_and_another_follow_it(earmark):
    with (
        running(earmark, "--no-open") as app,
        socket.create_connection(("127.0.0.1", app.port), 30) as client,
    ):
        request = f"GET {app.root}api/ids HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        for cut in (1, 40, -2, -1):
            client.sendall(request[:cut])
            time.sleep(0.02)
            client.sendall(request[cut:])
            answer = b""
            while not answer.endswith(b'{"ids":[]}'):
                part = client.recv(1000)
                assert part
                answer += part


def test_odd_text_in_any_field_is_kept_as_text_or_refused_with_a_reason(earmark, files):
    with running(earmark, "music", "--no-open") as app:
        ids = app.get("ids")["ids"]

        def post(route, **body):
            response = app.request(
                f"api/{route}", "POST", json.dumps(body), {"Content-Type": "application/json"}
            )
            answer = json.loads(response.body)
            assert response.status == 200 or (response.status in (400, 404) and answer["error"]), (
                route,
                body,
            )
            return response.status == 200 and answer

        for text in ODD_TEXTS:
            for name in ("q", "genre", "style", "mood", "key", "bpm_min", "energy_max", "album"):
                post("tracks", filter={name: text})
            for name in ("not_genre", "mood", "bpm", "key", "genre"):
                post("correct", ids=ids[:1], **{name: text})
            for name in ("count", "minutes", "seed", "arc"):
                post("playlist", ids=ids, **{name: text})
            for name in ("mode", "key_style", "min_score"):
                post("tags/preview", **{name: text})
                until(lambda: not app.get("state")["tags"]["running"])
            post("genres", rows=[{"tag": text, "to": "Plain"}, {"tag": "Other", "to": text}])
            assert post("genres", rows=[])
            post("uploads", name=text, size=0)
            for extension in ("m3u8", "xspf", "xml"):
                saved = post("playlist/file", ids=ids[:1], name=text, format=extension)
                assert "\nFORGED" not in saved["text"] and "\0" not in saved["text"]
                assert extension == "m3u8" or "<img" not in saved["text"]

        app.post("correct", ids=ids[:1], genre=ODD_TEXTS[0])
        assert [track["id"] for track in app.tracks(genre=ODD_TEXTS[0]) if track["genre"]["said"]] == ids[:1]
        app.post("tags/preview")
        assert app.settle()["tracks"] == len(files)
    assert len(earmark.scan("music")) == len(files)


@pytest.mark.slow
def test_a_kill_during_corrections_loses_none_that_was_confirmed_and_halves_none(earmark, files):
    chance, numbers = random.Random(0), count()
    for _ in range(4 * ROUNDS):
        with running(earmark, "music", "--no-open") as app:
            ids = app.get("ids")["ids"]
            confirmed = next(numbers)
            app.post("correct", ids=ids, genre=f"Genre {confirmed}")
            Timer(chance.uniform(0, 0.2), app.process.kill).start()
            with suppress(OSError, HTTPException):
                for number in numbers:
                    app.post("correct", ids=ids, genre=f"Genre {number}")
                    confirmed = number
        [kept] = {line["yours"]["labels"][0] for line in earmark.lines("scan", "music")}
        assert kept in (f"Genre {confirmed}", f"Genre {confirmed + 1}")


@pytest.mark.slow
def test_a_kill_during_a_write_leaves_each_file_whole_and_undo_restores_all(earmark, files):
    def contents():
        return {path: path.read_bytes() for path in (earmark.folder / "music").glob("*/*")}

    def tagged():
        return sum(mutagen.File(path).get("genre") == ["Mine"] for path in paths)

    paths = [
        settled(Path(shutil.copy(path, f"{path}.{i}.flac"))) for path in files for i in range(25)
    ] + files
    earmark("correct", "music", "--genre", "Mine")
    old = contents()
    earmark("tag", "music", "--write")
    new = contents()
    earmark("undo")

    chance, partial = random.Random(0), 0
    for _ in range(4 * ROUNDS):
        with running(earmark, "music", "--no-open") as app:
            watched = sorted(paths)[chance.randrange(len(paths) // 2)]
            before = watched.stat().st_ino
            write_tags(app)
            deadline = time.monotonic() + 60
            while watched.stat().st_ino == before and time.monotonic() < deadline:
                time.sleep(0.0005)
        assert all(path.read_bytes() in (old[path], new[path]) for path in paths)
        partial += 0 < tagged() < len(paths)
        with running(earmark, "--no-open") as app:
            app.post("tags/undo", run=app.get("tags/runs")["runs"][0]["number"])
            app.settle()
        assert contents() == old  # which also says that no draft is left
    assert partial > 0


def test_the_app_a_scan_and_a_tagging_run_share_one_library(earmark, files, crates):
    """It also gives ThreadSanitizer every route at once."""
    old = {path: path.read_bytes() for path in files}
    earmark("correct", "music/dance", "--genre", "Club")
    with running(earmark, "music", "--no-open") as app:
        ids = app.get("ids")["ids"]
        quiet = [app.id_of(f"piano/{seed}.flac") for seed in range(3)]
        shutil.copytree(crates / "fuzz", earmark.folder / "music/fuzz")
        commands = [
            earmark.start("scan", "music", "--jobs", 1, stdout=subprocess.DEVNULL),
            earmark.start("tag", "music/dance", "--write", "--jobs", 1, stdout=subprocess.DEVNULL),
        ]

        def browse():
            for route in (
                "tracks",
                "albums",
                "facets",
                "map",
                "duplicates",
                "unreadable",
                "doubts",
                "genres",
            ):
                app.get(route)

        def listen():
            for track in ids[::2]:
                assert app.audio(track, "44-9999").status == 206
                assert app.request(f"api/tracks/{track}/cover").status == 204
                for part in ("", "/neighbours", "/why"):
                    app.get(f"tracks/{track}{part}")

        def answer():
            for genre in ("Slip", "Parlour"):
                app.post("correct", ids=quiet, genre=genre)
                app.get("review")
            app.post("scan")

        def make():
            app.post("playlist", like=quiet[:1], count=3)
            app.post("mix", track={"ids": quiet[:1]}, like={"ids": quiet[1:]})

        def keep_at(work):
            for turn in count():
                if turn >= ROUNDS and all(command.poll() is not None for command in commands):
                    return
                work()
                time.sleep(0.1)

        with ThreadPoolExecutor() as pool:
            list(pool.map(keep_at, (browse, listen, answer, make)))
        for command in commands:
            assert command.wait() == 0, command.stderr.read()
        write_tags(app, ids=quiet)
        until(lambda: app.settle()["tracks"] == len(files) + 10)
        assert [mutagen.File(path)["genre"] for path in files] == [["Club"]] * 3 + [["Parlour"]] * 3
        assert set(ids) <= set(app.get("ids")["ids"])
        for run in app.get("tags/runs")["runs"]:
            app.post("tags/undo", run=run["number"])
            app.settle()
    assert {path: path.read_bytes() for path in files} == old
    assert earmark.analysed("music") == 0
