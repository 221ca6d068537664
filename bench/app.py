"""How soon the app's server answers with 1, 1,000 and 100,000 tracks, and what memory it takes."""

import http.client
import json
import shutil
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import numpy as np
from harness import DATA, EARMARK, WORK, heading, main, remove_library, row, run

FOLDER = WORK / "app"
MUSIC = FOLDER / "music"
LIBRARY = FOLDER / "library.db"
SIZE = 100_000
PATIENCE = 90  # seconds
NETWORK_COLUMNS = 624  # the pooled channels and the units; the others must stay in their ranges
LARGEST_BODY = 4 << 20  # bytes
SECOND = 4 * 44100  # bytes of sound
CODECS = {"vbr.mp3": "-q:a 2", "a.flac": "", "alac.m4a": "-c:a alac", "a.opus": "", "a.wma": ""}
WORDS = ("love", "night", "blue", "fire", "rain", "heart", "dream", "light", "river", "café", "über")


def prepare() -> None:
    """A tenth of GTZAN, five tracks of four minutes, and empty files with their features plus noise."""
    if (FOLDER / "finished.txt").exists():
        return
    shutil.rmtree(FOLDER, ignore_errors=True)
    (MUSIC / "clips").mkdir(parents=True)
    (MUSIC / "long").mkdir()
    clips = sorted((DATA / "gtzan").glob("*/*.mp3"))[::10]
    for clip in clips:
        shutil.copy(clip, MUSIC / "clips")
    for clip, (name, options) in zip(clips, CODECS.items(), strict=False):
        source = ["ffmpeg", "-v", "error", "-stream_loop", "7", "-i", str(clip), "-ac", "2", "-ar", "48000"]
        subprocess.run([*source, *options.split(), MUSIC / "long" / name], check=True)
    remove_library(LIBRARY)
    run([EARMARK, "scan", MUSIC, "--library", LIBRARY], repeats=1)
    with closing(sqlite3.connect(LIBRARY)) as library, library:
        grow(library)
    (FOLDER / "finished.txt").touch()


def grow(library: sqlite3.Connection) -> None:
    random = np.random.default_rng(0)
    real: dict[int, list[tuple[str, bytes]]] = {}
    for recording, features, data in library.execute("SELECT recording, features, data FROM analyses"):
        real.setdefault(recording, []).append((features, data))
    originals = list(real.values())
    rows = np.array([np.frombuffer(d, "f4") for one in originals for f, d in one if f.startswith("musicnn/")])
    spread = 0.5 * rows.std(axis=0) * (np.arange(rows.shape[1]) < NETWORK_COLUMNS)
    for i in range(len(real), SIZE):
        artist, album = (
            f"{WORDS[i // 40 % len(WORDS)].title()} Band {i // 40}",
            f"The {WORDS[i // 10 % len(WORDS)]} album",
        )
        title = " ".join(WORDS[word] for word in random.integers(len(WORDS), size=3))
        path = MUSIC / artist / album / f"{i % 10:02} {title}.mp3"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        stat, audio = path.stat(), int(random.integers(1, 2**62))
        stamp = (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino, stat.st_dev)
        recording = library.execute("INSERT INTO recordings (fingerprint) VALUES (?)", (audio,)).lastrowid
        library.execute(
            "INSERT INTO tracks (recording, path, size, modified, changed, inode, device, audio, midi,"
            " artist, title, album, genre, bpm_tag, key_tag)"
            " VALUES (?, ?, 0, ?, ?, ?, ?, ?, 0, ?, ?, ?, '', '', '')",
            (recording, bytes(path.resolve()), *stamp, audio, artist, title, album),
        )
        seconds = random.uniform(120, 400)
        for features, data in originals[i // 40 % len(originals)]:
            values = np.frombuffer(data, "f4")
            if features.startswith("musicnn/"):
                values = (values + spread * random.standard_normal(len(values), "f4")).astype("f4")
            library.execute(
                "INSERT INTO analyses VALUES (?, ?, 0, '', ?, ?)",
                (recording, features, seconds, values.tobytes()),
            )


def library_of(size: int) -> Path:
    """A smaller library is a copy of the large one with just that many tracks, the long ones among them."""
    if size == SIZE:
        return LIBRARY
    path = FOLDER / f"library-{size}.db"
    if not path.exists():
        shutil.copy(LIBRARY, path)
        with closing(sqlite3.connect(path, isolation_level=None)) as library:
            kept = "SELECT id FROM tracks ORDER BY CAST(path AS TEXT) GLOB '*/long/*' DESC, id LIMIT ?"
            library.execute("PRAGMA foreign_keys = ON")
            library.execute(f"DELETE FROM tracks WHERE id NOT IN ({kept})", (size,))
            library.execute("VACUUM")
    return path


class Server:
    def __init__(self, size: int = SIZE) -> None:
        self.size = size
        command = [str(EARMARK), "app", "--no-open", f"--library={library_of(size)}"]
        if size == SIZE:
            command.append(str(MUSIC))  # which it rescans meanwhile
        self.began = time.perf_counter()
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdout
        self.address = urlsplit(self.process.stdout.readline().strip())

    def fetch(self, route: str, body: object = None, wanted: str = "") -> bytes:
        headers = {"Content-Type": "application/json"} | ({"Range": f"bytes={wanted}"} if wanted else {})
        if isinstance(body, bytes):
            headers["Content-Type"] = "application/octet-stream"
        method = "GET" if body is None else "POST"
        text = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with closing(http.client.HTTPConnection(self.address.netloc)) as connection:
            connection.request(method, f"{self.address.path}api/{quote(route, safe='/?&=')}", text, headers)
            response = connection.getresponse()
            answer = response.read()
        if response.status >= 400:
            raise SystemExit(f"{route}: {answer!r}")
        return answer

    def ask(self, route: str, body: object = None) -> Any:
        return json.loads(self.fetch(route, body))

    def family(self) -> list[Path]:
        """Its folder of /proc, and those of its workers."""
        own = Path(f"/proc/{self.process.pid}")
        children = [pid for file in own.glob("task/*/children") for pid in file.read_text().split()]
        return [own, *(Path("/proc", pid) for pid in children)]

    def cpu(self) -> float:
        """In seconds. Linux numbers a process's clock from its id."""
        return sum(time.clock_gettime(~int(folder.name) << 3 | 2) for folder in self.family())

    def wait_for(self, name: str, is_done: Callable[[Any], object]) -> None:
        while not is_done(self.ask("state")):
            if time.perf_counter() > self.began + PATIENCE:
                raise SystemExit(f"not within {PATIENCE} s: {name}")
            time.sleep(0.02)
        row(name, time.perf_counter() - self.began, self.cpu())

    def time(self, name: str, steps: list[Callable[[], object]]) -> None:
        walls, cpus = [], []
        for step in steps:
            cpu, start = self.cpu(), time.perf_counter()
            step()
            walls.append(1000 * (time.perf_counter() - start))
            cpus.append(1000 * (self.cpu() - cpu))
        peak = megabytes(self.family()[0], "VmHWM")
        row(name, statistics.median(walls), max(walls), statistics.median(cpus), max(cpus), peak)

    def time_routes(self, name: str, routes: list[str]) -> None:
        self.time(name, [lambda route=route: self.fetch(route) for route in routes])  # type: ignore[misc]


def megabytes(folder: Path, field: str) -> float:
    [line] = [line for line in (folder / "status").read_text().splitlines() if line.startswith(field)]
    return int(line.split()[1]) / 1024


def start(server: Server) -> None:
    heading(f"From the start of the command, with {server.size:,} tracks", "Wall s", "CPU s")
    server.wait_for("every track can be listed, searched and played", lambda state: state["tracks"])
    server.wait_for("every track has its answers", lambda state: not state["loading"])
    server.wait_for("the folder has been rescanned", lambda state: not state["scan"]["running"])


def await_snapshot(server: Server) -> None:
    """From which the next start takes its answers."""
    server.wait_for("the answers have been saved", lambda state: Path(f"{LIBRARY}.answers-cache").exists())


def browse(server: Server) -> None:
    heading("Milliseconds", "Median", "Worst", "Median CPU", "Worst CPU", "Peak MB so far")
    server.time_routes("a search", [f"tracks?q={q}" for q in ("e", "love", "cafe rain", "band 2001", "zzz")])
    filters = ("genre=Rock", "mood=Happy", "key=8A", "bpm_min=120&bpm_max=130", "energy_min=0.7&q=fire")
    server.time_routes("a filter", [f"tracks?{one}" for one in filters] + ["facets"])
    orders = ("artist", "title", "album", "genre", "bpm", "key", "seconds")
    server.time_routes("a new order", [f"tracks?sort={order}" for order in orders])
    server.time_routes("a page", [f"tracks?sort=title&offset={at}" for at in range(0, SIZE, SIZE // 5)])
    server.time_routes("a page of albums", [f"albums?sort=artist&offset={at}" for at in (0, 5000, 9000)])

    def listen(track: int, second: int) -> Callable[[], object]:
        first = 44 + second * SECOND
        return lambda: server.fetch(f"tracks/{track}/audio", wanted=f"{first}-{first + SECOND - 1}")

    tracks = server.ask("ids?q=music long")["ids"]
    server.time("the first second of a track", [listen(track, 0) for track in tracks])
    server.time("a second from its middle", [listen(track, 150) for track in tracks])


def review(server: Server) -> None:
    questions: list[Any] = []

    def answer() -> None:
        if questions:
            question = questions[0]
            server.ask(
                "correct", {"ids": [question["track"]["id"]], "genre": question["guesses"][0]["label"]}
            )
        questions[:] = server.ask("review")["questions"]

    server.time("the first question", [answer])
    server.time("an answer and the next question", [answer] * 10)
    time.sleep(1)
    server.time_routes("a search while all are answered anew", [f"tracks?q={word}" for word in WORDS[:5]])
    server.time_routes("doubtful albums", ["doubts"])


def compare(server: Server) -> None:
    tracks = server.ask("ids?q=music long")["ids"]
    server.time_routes("neighbours", [f"tracks/{track}/neighbours" for track in tracks[:2]])
    server.time_routes("the map and duplicates, at first", ["map"])
    server.time(
        "a mixed set of 30", [lambda: server.ask("playlist", {"like": tracks[:1], "count": 30, "mix": True})]
    )

    wide = {"filter": {"energy_min": 0.1}, "count": 30, "mix": True}
    server.time("the same from a filter that most tracks pass", [lambda: server.ask("playlist", wide)])

    def preview() -> None:
        server.ask("tags/preview", {})
        while server.ask("state")["tags"]["running"]:
            time.sleep(0.2)

    server.time("a preview of all tags", [preview])


def check_mixes(server: Server) -> None:
    """A file that it has never heard, since the library keeps what it has."""
    fresh = FOLDER / "fresh.flac"
    gain = f"volume={np.random.default_rng().uniform(0.5, 0.9)}"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", "-i", MUSIC / "long/a.flac", "-af", gain, fresh], check=True
    )
    sound = fresh.read_bytes()
    track = {"upload": server.ask("uploads", {"name": fresh.name, "size": len(sound)})["upload"]}

    def check() -> None:
        for at in range(0, len(sound), LARGEST_BODY):
            server.fetch(f"uploads/{track['upload']}/bytes", sound[at : at + LARGEST_BODY])
        server.ask("mix", {"track": track})

    server.time("a new mix of four minutes, sent and checked", [check])
    server.time("its report again", [lambda: server.ask("mix", {"track": track})])


def weigh(server: Server) -> None:
    own, *workers = server.family()
    print(
        f"\nThe server peaked at {megabytes(own, 'VmHWM'):.0f} MB, and holds {megabytes(own, 'VmRSS'):.0f}."
    )
    print(
        f"Its {len(workers)} workers hold {sum(megabytes(worker, 'RssAnon') for worker in workers):.0f} more."
    )


def teach() -> None:
    """Gives 60,000 tracks one of 35 genres, by their artists."""
    with closing(sqlite3.connect(LIBRARY)) as library:
        paths = library.execute("SELECT path FROM tracks ORDER BY id LIMIT 60000").fetchall()
    lines = [f"{path.decode()},Genre {i // 40 % 35}\n" for i, (path,) in enumerate(paths)]
    (FOLDER / "genres.csv").write_text("".join(["path,genre\n", *lines]))
    run([EARMARK, "correct", "--import", FOLDER / "genres.csv", "--library", LIBRARY], repeats=1)


def in_a_new_server(*steps: Callable[[Server], None], size: int = SIZE) -> None:
    server = Server(size)
    with server.process:
        try:
            for step in steps:
                step(server)
        finally:
            server.process.terminate()


def forget_answers() -> None:
    for file in FOLDER.glob("library*.db.*"):
        file.unlink()


def speed() -> None:
    prepare()
    forget_answers()
    in_a_new_server(start, await_snapshot, browse, review, compare, weigh)
    print("\nAt the next start:")
    in_a_new_server(start, weigh)


def small() -> None:
    prepare()
    forget_answers()
    in_a_new_server(start, browse, check_mixes, size=1)
    in_a_new_server(start, browse, review, compare, check_mixes, weigh, size=1000)


def taught() -> None:
    prepare()
    forget_answers()
    teach()
    print("\nWith a genre given for 60,000 tracks, and nothing learnt yet:")
    in_a_new_server(start, browse, review, compare, weigh)


if __name__ == "__main__":
    main(speed, small, taught)
