"""The server of `earmark app`, over HTTP. Each test talks only to a server that it started, on loopback."""

import http.client
import io
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
import wave
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import pytest
from conftest import BUILD, EARMARK, Earmark, ffmpeg, tune, write_wav
from test_midi import write_midi

RATE = 44100
HEADER = 44  # bytes of a WAV file
MEMORY_CAP = 2 << 30  # bytes, with the stacks of its threads
FORMATS = {
    "mp3": "-q:a 2",
    "flac": "-ar 96000",
    "m4a": "-c:a alac",
    "aiff": "",
    "wma": "-b:a 192k",
    "opus": "",
    "wv": "",
}
ODD_TITLE = "<img src=x onerror=\"alert(1)\"> & 'Ça'"


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.03)
    return result


class App:
    def __init__(self, process):
        self.process = process
        self.address = process.stdout.readline().strip()
        parts = urlsplit(self.address)
        assert parts.hostname == "127.0.0.1", process.stderr.read()
        self.port, self.root = parts.port, parts.path

    def request(self, path, method="GET", body=None, headers=None):
        """A path without a leading slash is below the secret."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(
                method, path if path.startswith("/") else self.root + path, body, headers or {}
            )
            response = connection.getresponse()
            response.body = response.read()
            return response

    def get(self, route, status=200, **query):
        response = self.request(f"api/{route}?{urlencode(query)}")
        assert response.status == status, response.body
        return json.loads(response.body)

    def post(self, route, status=200, **body):
        response = self.request(
            f"api/{route}", "POST", json.dumps(body), {"Content-Type": "application/json"}
        )
        assert response.status == status, response.body
        return json.loads(response.body)

    def settle(self):
        def idle():
            state = self.get("state")
            return not (state["loading"] or state["scan"]["running"] or state["tags"]["running"]) and state

        state = until(idle)
        assert (state["scan"]["error"], state["tags"]["error"], state["notices"]) == (None, None, [])
        return state

    def tracks(self, **query):
        return self.get("tracks", limit=1000, **query)["tracks"]

    def id_of(self, name, number=0):
        [track] = [t for t in self.tracks() if t["path"].endswith(name) and t["number"] == number]
        return track["id"]

    def audio(self, track, wanted=None):
        return self.request(f"api/tracks/{track}/audio", headers=wanted and {"Range": f"bytes={wanted}"})


@contextmanager
def running(earmark, *args, **options):
    earmark.env["XDG_DATA_HOME"] = str(earmark.folder / "data")  # where uploads go
    with earmark.start("app", "--jobs", 1, *args, **options) as process:
        try:
            if BUILD.name == "build":  # a sanitizer reserves terabytes
                resource.prlimit(process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
            app = App(process)
            app.settle()
            yield app
        finally:
            process.kill()


def frames_in(data):
    return np.frombuffer(data, "<i2").reshape(-1, 2) / 32768


def decoded(path):
    command = ["ffmpeg", "-v", "error", "-i", path, "-ar", str(RATE), "-ac", "2", "-f", "s16le", "-"]
    return frames_in(subprocess.check_output(command))


@pytest.fixture(scope="module")
def music(tmp_path_factory):
    """Each format with two different sides, a cue sheet, covers, odd names and files that are no use."""
    folder = tmp_path_factory.mktemp("app") / "music"
    (folder / "formats").mkdir(parents=True)
    sides = np.stack([tune("dance", 1, 10, RATE), tune("piano", 1, 10, RATE)], axis=1)
    source = folder.parent / "source.wav"
    with wave.open(str(source), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes((sides * 32767).astype("<i2").tobytes())
    outputs = [[*options.split(), folder / f"formats/a.{name}"] for name, options in FORMATS.items()]
    outputs.append(["-af", "pan=5.1|FL=c0|BR=c1", folder / "formats/surround.flac"])
    ffmpeg("-i", source, *(word for output in outputs for word in output))

    (folder / "Live/CD 1").mkdir(parents=True)
    ffmpeg("-i", source, "-af", "areverse", folder / "Live/CD 1/image.flac")
    entries = "TRACK 01 AUDIO\nTITLE One\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nTITLE Two\nINDEX 01 00:04:30\n"
    (folder / "Live/CD 1/image.cue").write_text(f'TITLE "Live"\nFILE "image.flac" WAVE\n{entries}')
    ffmpeg("-f", "lavfi", "-i", "color=red:16x16", "-frames", 1, folder / "Live/Folder.JPG")
    (folder / "formats/cover.jpg").write_text("<script>not a picture</script>")

    (folder / "odd").mkdir()
    ffmpeg("-f", "lavfi", "-i", "color=blue:16x16", "-frames", 1, folder.parent / "blue.png")
    tags = ["-metadata", "artist=Björk", "-metadata", f"title={ODD_TITLE}", "-metadata", "album=Homogenic"]
    picture = ["-i", folder.parent / "blue.png", "-map", 0, "-map", 1, "-c:v", "copy"]
    ffmpeg(
        "-i", write_wav(folder.parent / "fuzz.wav", tune("fuzz", 1)), *picture, *tags, folder / "odd/a.mp3"
    )
    write_wav(folder / os.fsdecode(b"odd/caf\xe9.wav"), tune("piano", 2))
    write_wav(folder / "odd/silent.wav", np.zeros(5 * 22050))
    write_midi(folder / "odd/few.mid", [60, 62, 64])
    (folder / "odd/broken.flac").write_bytes(b"fLaC" + bytes(range(256)))
    return folder


@pytest.fixture(scope="module")
def app(music):
    """Tests must change nothing through it."""
    with running(Earmark(music.parent), music, "--no-open") as started:
        yield started


@pytest.fixture
def albums(earmark, crates):
    """Three folders of four files."""
    for style in ("dance", "fuzz", "piano"):
        (earmark.folder / "music" / style).mkdir(parents=True)
        for seed in range(4):
            shutil.copy(crates / style / f"{seed}.wav", earmark.folder / "music" / style)
    return earmark.folder / "music"


def test_it_listens_on_loopback_alone_and_keeps_its_port_to_itself(app, earmark):
    listening = [
        cells[1]
        for table in Path("/proc/net").glob("tcp*")
        for cells in map(str.split, table.read_text().splitlines()[1:])
        if cells[1].endswith(f":{app.port:04X}") and cells[3] == "0A"
    ]
    assert listening == [f"0100007F:{app.port:04X}"]
    assert "already in use" in earmark("app", "--no-open", "--port", app.port, status=2, timeout=30).stderr
    assert "No such file" in earmark("app", "--no-open", "Musik", status=2, timeout=30).stderr


def test_nothing_is_given_without_the_secret_or_to_another_site(app):
    track = app.id_of("odd/a.mp3")
    wrong = app.root[:-2] + ("0" if app.root[-2] != "0" else "1") + "/"
    for path in ("", "app/main.js", "api/state", f"api/tracks/{track}/audio", f"api/tracks/{track}/cover"):
        assert app.request(path).status == 200
        for root in ("/", wrong):
            response = app.request(root + path)
            assert response.status == 403 and app.root not in f"{response.headers}{response.body}"
        # After DNS rebinding, a site's Host and Origin agree.
        for host in ("example.invalid", "127.0.0.1.example.invalid", "localhost.example.invalid"):
            headers = {"Host": f"{host}:{app.port}", "Origin": f"http://{host}:{app.port}"}
            assert app.request(path, headers=headers).status == 403
        for origin in ("http://example.invalid", "null", f"http://127.0.0.1:{app.port + 1}"):
            assert app.request(path, headers={"Origin": origin}).status == 403

    tunnel = app.request("", headers={"Host": "localhost:9000", "Origin": "http://localhost:9000"})
    assert tunnel.status == 200 and tunnel.headers["Referrer-Policy"] == "no-referrer"
    assert "default-src 'none'" in tunnel.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in tunnel.headers and "Access-Control-Allow-Origin" not in tunnel.headers


def test_tracks_go_by_id_and_requests_have_limits(app, music):
    path = music / "odd/a.mp3"
    for name in (path, f"../../..{path}", f"api/tracks/{path}/audio", "api/tracks/99999/audio", "a" * 4000):
        assert app.request(str(name).lstrip("/")).status == 404
    as_json = {"Content-Type": "application/json"}
    refused = [
        (415, "{}", {"Content-Type": "text/plain"}),  # as another site's form sends it
        (415, "{}", {**as_json, "Content-Encoding": "gzip"}),
        (411, "", {**as_json, "Transfer-Encoding": "chunked"}),
        (413, " " * (4 << 20) + "{}", as_json),
        (400, "{", as_json),
        (400, '{"ids": ' + "[" * 100_000 + "]" * 100_000 + "}", as_json),
        (400, '{"ids": [1], "limit": -1}', as_json),
    ]
    for status, body, headers in refused:
        response = app.request("api/tracks", "POST", body, headers)
        assert response.status == status and json.loads(response.body)["error"]
    for query in ({"limit": 1001}, {"sort": "colour"}, {"key": "H#"}, {"bpm_min": "nan"}, {"q": "a" * 1001}):
        assert app.get("tracks", status=400, **query)["error"]
    assert app.request("api/state?" + "a" * 9000).status == 414
    assert app.request("api/correct").status == 404
    assert app.request("api/state", headers={"Range": "bytes=" + "0-1," * 2000 + "0-1"}).status == 200


def test_the_browser_is_started_without_the_secret(earmark):
    opener = earmark.folder / "bin/xdg-open"
    opener.parent.mkdir()
    opener.write_text('#!/bin/sh\necho "$1" > asked.tmp && mv asked.tmp asked\n')
    opener.chmod(0o755)
    with running(earmark, env={**earmark.env, "PATH": f"{opener.parent}:{os.environ['PATH']}"}) as app:
        until((earmark.folder / "asked").exists)
        asked = urlsplit((earmark.folder / "asked").read_text().strip())
        assert asked.port == app.port and app.root.strip("/") not in asked.path
        assert app.request(asked.path).headers["Location"] == app.root
        if os.geteuid() == 0:  # only root can be another user, who has seen that command line
            os.seteuid(65534)
            try:
                assert app.request(asked.path).status == 403
            finally:
                os.seteuid(0)
        assert app.tracks() == app.get("map")["ids"] == app.get("review")["questions"] == []
        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(timeout=30) == 0


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_plays_in_stereo_and_seeks(app, music, name):
    track, expected = app.id_of(f"formats/a.{name}"), decoded(music / f"formats/a.{name}")
    first, count = 7 * RATE + 123, RATE + 77
    part = app.audio(track, f"{HEADER + 4 * first}-{HEADER + 4 * (first + count) - 1}")
    assert part.status == 206
    with wave.open(io.BytesIO(app.audio(track).body)) as file:
        assert (file.getnchannels(), file.getframerate()) == (2, RATE)
        whole = frames_in(file.readframes(file.getnframes()))
    shared = min(len(whole), len(expected))
    assert shared > 9.9 * RATE and abs(whole[:shared] - expected[:shared]).max() < 0.002

    # WMA's timestamps may be a frame or two out.
    slack, heard = RATE // 10 if name == "wma" else 0, frames_in(part.body)[:2000]
    starts = range(first - slack, first + slack + 1)
    assert min(abs(heard - expected[at : at + len(heard)]).mean() for at in starts) < 0.002


def test_surround_sound_keeps_its_sides(app, music):
    heard = frames_in(app.audio(app.id_of("surround.flac")).body[HEADER:])
    source = decoded(music.parent / "source.wav")
    assert all(np.corrcoef(heard[:, side], source[:, side])[0, 1] > 0.999 for side in (0, 1))


def test_a_cue_track_is_a_sound_of_its_own_and_any_range_is_a_part_of_it(app, music):
    track = app.id_of("image.flac", 2)
    whole = app.audio(track).body
    assert np.array_equal(
        frames_in(whole[HEADER:]), decoded(music / "Live/CD 1/image.flac")[int(4.4 * RATE) :]
    )

    size, draw = len(whole), random.Random(0)
    for first in (0, 43, 44, size - 1, *draw.sample(range(size), 12)):
        last = first + draw.randrange(2 ** draw.randrange(1, 22))
        response = app.audio(track, f"{first}-{last}")
        assert (response.status, response.body) == (206, whole[first : last + 1])
        assert response.headers["Content-Range"] == f"bytes {first}-{min(last, size - 1)}/{size}"
    assert app.audio(track, "-5").body == app.audio(track, f"{size - 5}-").body == whole[-5:]
    past = app.audio(track, f"{size}-")
    assert (past.status, past.headers["Content-Range"]) == (416, f"bytes */{size}")


def test_covers_come_from_the_file_or_its_folder_and_are_only_ever_pictures(app, music):
    def cover(*track):
        response = app.request(f"api/tracks/{app.id_of(*track)}/cover")
        return response.headers["Content-Type"], response.body

    assert cover("odd/a.mp3") == ("image/png", (music.parent / "blue.png").read_bytes())
    assert cover("image.flac", 1) == ("image/jpeg", (music / "Live/Folder.JPG").read_bytes())
    assert cover("formats/a.flac") == (None, b"")


def test_the_library_is_searched_grouped_and_sorted(app, music):
    assert [track["title"] for track in app.tracks(q="BJORK - ca")] == [ODD_TITLE]
    assert [track["title"] for track in app.tracks(q="odd caf")] == ["caf\ufffd"]
    albums = app.get("albums", sort="album")["albums"]
    assert [(a["title"], a["artist"], a["tracks"]) for a in albums] == [
        ("formats", "", 8),
        ("Homogenic", "Björk", 1),
        ("Live", "", 2),
        ("odd", "", 1),
    ]
    assert [track["title"] for track in app.tracks(album=albums[2]["id"])] == ["One", "Two"]

    everything = app.tracks()
    for sort in ("seconds", "bpm", "energy"):
        for desc in (0, 1):
            values = [track[sort] for track in app.tracks(sort=sort, desc=desc)]
            known = sorted((track[sort] for track in everything if track[sort] is not None), reverse=desc)
            assert values == known + [None] * (len(everything) - len(known))
    assert [
        t for at in range(0, 15, 5) for t in app.get("tracks", offset=at, limit=5)["tracks"]
    ] == everything

    scanned = Earmark(music.parent).lines("scan", music, status=1)
    moods = [label for track in scanned if track["status"] == "ok" for label in track["mood"]["labels"]]
    facets = app.get("facets")
    assert (
        {mood["label"]: mood["count"] for mood in facets["moods"]} == {m: moods.count(m) for m in moods} != {}
    )
    for name in ("genre", "style", "mood", "key"):
        for facet in facets[name + "s"]:
            assert app.get("tracks", **{name: facet["label"].lower()})["total"] == facet["count"]


def test_problems_the_map_and_one_track(app):
    problems = {Path(track["path"]).name: track for track in app.get("unreadable")["tracks"]}
    assert {name: track["status"] for name, track in problems.items()} == {
        "broken.flac": "error",
        "few.mid": "too-short",
        "silent.wav": "silent",
    }
    assert problems["few.mid"]["message"] == "it has too few notes"
    assert app.audio(problems["broken.flac"]["id"]).status == 415
    flac, wavpack = app.id_of("formats/a.flac"), app.id_of("a.wv")
    [copies] = [{copy["id"] for copy in one} for one in app.get("duplicates")["sets"]]
    assert {flac, wavpack} <= copies and app.id_of("odd/a.mp3") not in copies
    assert app.get(f"tracks/{flac}/neighbours")["tracks"][0]["id"] in copies - {flac}
    assert sorted(app.get("map")["ids"]) == sorted(app.get("ids")["ids"])
    assert app.get(f"tracks/{flac}/timeline")["stretches"][0]["start"] == 0
    details = app.get(f"tracks/{flac}")
    assert len(details["scores"]["genre"]) == 5 and details["spot"] == 0


def test_playlists_are_made_and_saved(app, music):
    chosen = [app.id_of("odd/a.mp3"), app.id_of("formats/a.flac")]
    assert sorted(track["id"] for track in app.post("playlist", ids=chosen, mix=True)["tracks"]) == sorted(
        chosen
    )
    assert [track["id"] for track in app.post("playlist", filter={"q": "bjork"})["tracks"]] == chosen[:1]
    assert len(app.post("playlist", like=chosen[:1], count=3)["tracks"]) == 3
    assert [track["id"] for track in app.post("playlist/steps", ids=chosen)["tracks"]] == chosen
    lines = app.post("playlist/file", ids=chosen, format="m3u8")["text"].splitlines()
    assert [line for line in lines if line[0] != "#"] == [f"{music}/odd/a.mp3", f"{music}/formats/a.flac"]
    for name in ("xspf", "xml"):
        text = app.post("playlist/file", ids=chosen, format=name)["text"]
        assert "formats/a.flac" in text and "<img" not in text


@pytest.mark.slow
def test_new_music_is_picked_up_and_the_command_works_meanwhile(earmark, albums, crates):
    with running(earmark, albums, earmark.folder / "unplugged", "--no-open") as app:
        assert [Path(track["path"]).name for track in app.get("unreadable")["tracks"]] == ["unplugged"]
        moved, removed = app.id_of("fuzz/0.wav"), app.id_of("fuzz/1.wav")
        (albums / "fuzz/0.wav").rename(albums / "moved.wav")
        (albums / "fuzz/1.wav").unlink()
        assert app.audio(removed).status == 404
        song = (crates / "dance/9.wav").read_bytes()
        (earmark.folder / "unplugged").mkdir()
        (earmark.folder / "unplugged/new.wav").write_bytes(song[: len(song) // 2])
        until(lambda: app.tracks(q="unplugged"))  # unasked
        (earmark.folder / "unplugged/new.wav").write_bytes(song)

        app.post("scan")
        until(lambda: [track["seconds"] for track in app.tracks(q="unplugged")] == [7])
        app.settle()
        assert app.id_of("moved.wav") == moved and app.get("state")["unreadable"] == 0
        app.get(f"tracks/{removed}", status=404)

        earmark("scan", crates / "piano/9.wav")
        earmark("correct", albums / "piano", "--genre", "Night")
        until(lambda: sum(track["genre"]["said"] for track in app.tracks(genre="night")) == 4)
        assert app.id_of("piano/9.wav") in app.get("ids")["ids"]


def test_an_answer_shows_at_once_can_be_taken_back_and_outlives_a_kill(earmark, albums):
    with running(earmark, albums, "--no-open") as app:
        review = app.get("review")
        asked = review["questions"][0]["track"]
        assert review["first_run"] and review["questions"][0]["guesses"]
        assert app.post("correct", albums=[asked["album_id"]], genre="<b>Doom</b>")["count"] == 4
        app.post("correct", ids=[asked["id"]], genre="Slip", bpm=127.5, key="11A")
        assert [t["id"] for t in app.tracks(genre="slip", key="F#m", bpm_min=127, bpm_max=128)] == [
            asked["id"]
        ]
        assert app.post("correct/undo")["ids"] == [asked["id"]]
        assert app.get(f"tracks/{asked['id']}")["genre"]["label"] == "<b>Doom</b>"
        review = app.get("review")
        assert review["meter"]["answers"] == 4 and review["labels"] == ["<b>Doom</b>"]
        assert asked["id"] not in [question["track"]["id"] for question in review["questions"]]
        other = review["questions"][-1]["track"]["id"]
        assert other not in [
            question["track"]["id"] for question in app.get("review", skip=other)["questions"]
        ]
        assert other in [q["track"]["id"] for q in app.get("review", count=1, keep=other)["questions"]]
        assert {example["label"] for example in app.get(f"tracks/{other}/why")["examples"]} == {"<b>Doom</b>"}
        app.post("correct", ids=[other], genre="Last")
    said = [track["yours"]["labels"] for track in earmark.lines("scan", albums) if track["yours"].get("said")]
    assert sorted(said) == [["<b>Doom</b>"]] * 4 + [["Last"]]


def test_questions_go_by_a_genre_model_of_your_own(earmark, albums, crates):
    earmark("train", crates, "-o", "genre.model")
    with running(earmark, albums, "--no-open", "--model", "genre.model") as app:
        review = app.get("review")
    guesses = {guess["label"] for question in review["questions"] for guess in question["guesses"]}
    assert guesses == set(review["labels"]) == {"dance", "fuzz", "piano"}


@pytest.mark.slow
def test_only_what_was_previewed_and_kept_is_written_and_it_can_be_undone(earmark, albums):
    def genres():
        command = ["ffprobe", "-v", "error", "-show_entries", "format_tags=genre", "-of", "csv=p=0"]
        changed = [path for path in before if path.read_bytes() != before[path]]
        return {f"{p.parent.name}/{p.name}": subprocess.check_output([*command, p]).strip() for p in changed}

    before = {path: path.read_bytes() for path in albums.glob("*/*")}
    with running(earmark, albums, "--no-open") as app:
        for style in ("dance", "fuzz", "piano"):
            album = [app.id_of(f"{style}/0.wav")]
            app.post("correct", albums=album, genre=f"My {style}", mood="none")
        app.post("tags/write", status=409, plan=0)
        app.post("tags/preview")
        app.settle()
        preview = app.get("tags/preview")
        assert [(total["label"], total["count"]) for total in preview["labels"]] == [
            (f"My {style}", 4) for style in ("dance", "fuzz", "piano")
        ]
        dance, fuzz, _ = preview["albums"]
        without = {
            "labels": [{"field": "GENRE", "label": "My piano"}],
            "albums": [fuzz["id"]],
            "files": [file["file"] for file in dance["files"][2:]],
        }
        assert app.post("tags/count", plan=preview["plan"], without=without)["files"] == 2
        assert genres() == {}

        assert app.audio(dance["id"]).status == 200  # a file that is playing can be written
        app.post("tags/write", plan=preview["plan"], without=without)
        app.settle()
        assert genres() == {"dance/0.wav": b"My dance", "dance/1.wav": b"My dance"}
        app.post("tags/write", status=409, plan=preview["plan"])
        [run] = app.get("tags/runs")["runs"]
        app.post("tags/undo", run=run["number"])
        app.settle()
        assert genres() == {} and app.get("tags/runs")["last"]["files"] == 2


def test_a_library_is_shown_at_the_next_start_with_no_folder_named(app, music):
    with running(Earmark(music.parent), "--no-open") as again:
        assert again.root != app.root
        assert [(t["id"], t["moods"]) for t in again.tracks()] == [
            (t["id"], t["moods"]) for t in app.tracks()
        ]
        again.post("scan", status=400)


def test_no_other_verb_loads_the_http_library():
    assert "httplib" not in subprocess.check_output(["ldd", EARMARK], text=True)
