"""The tarball and the wheel, each in a root with only the C and C++ runtimes, and Python if need be."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, SHARED, Earmark, ffmpeg, tune, write_wav
from test_app_server import App

RUNTIMES = ["libc6", "libgcc-s1", "libstdc++6"]
PYTHON = ["python3.11-minimal", "libpython3.11-minimal", "libpython3.11-stdlib", "libexpat1", "zlib1g"]
VIDEO = "-f lavfi -i testsrc=size=64x48:rate=5:duration=7"
SOUND_IN_VIDEOS = {
    "mp4": "-c:v libx264 -c:a aac",
    "mkv": "-c:v libx264 -c:a eac3",
    "webm": "-c:v libvpx -c:a libopus",
    "mov": "-c:v mjpeg -c:a pcm_s24be",
    "avi": "-c:v mpeg4 -c:a libmp3lame",
    "wmv": "",
    "flv": "",
    "ogv": "",
    "mpg": "-r 25",
    "vob": "-r 25 -c:a ac3",
    "m2ts": "-c:v libx264 -c:a dca -strict experimental",
    "3gp": "-c:v mpeg4 -c:a aac",
}
SOUND_ALONE = "mp3 flac m4a ogg opus wav aac aiff wma wv au caf mp2 mka spx tta w64 ac3 voc ra"
TITLES = {"cp1251": "Прекрасное далёко, не будь жестоко", "shift_jis": "上を向いて歩こう", "utf-16": "Noël"}


def in_dist(pattern):
    [path] = (ROOT / "dist").glob(pattern)
    return path


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, errors="surrogateescape", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def convert(folder, options):
    ffmpeg(*options.split(), cwd=folder)


class Root:
    """A root with the files of these Debian packages and no others."""

    def __init__(self, folder, packages):
        self.folder = folder
        for name in ("lib", "lib64"):
            (folder / "usr" / name).mkdir(parents=True)
            (folder / name).symlink_to(f"usr/{name}")
        (folder / "tmp").mkdir()
        native = run("dpkg", "--print-architecture").strip()
        for line in run("dpkg-query", "--listfiles", *(f"{name}:{native}" for name in packages)).splitlines():
            if os.path.isfile(line) and not line.startswith("/usr/share"):
                copy = folder / line.lstrip("/")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(line, copy)

    def command(self, home, *args):
        mounts = ["--bind", self.folder, "/", "--dev", "/dev", "--proc", "/proc", "--bind", home, "/home"]
        settings = ["--clearenv", "--setenv", "HOME", "/home", "--chdir", "/home", "--die-with-parent"]
        return ["bwrap", *mounts, *settings, *args]


class Bundle:
    def __init__(self, root, program, tree):
        self.root = root
        self.program = program  # within the root
        self.tree = tree  # the folder that has bin/ and lib/, from outside

    def command(self, home, *args):
        return self.root.command(home, self.program, *args)

    def __call__(self, home, *args):
        return run(*self.command(home, *args))

    def scan(self, home, folder):
        done = subprocess.run(self.command(home, "scan", folder, "--format", "jsonl"), stdout=subprocess.PIPE)
        return {track["path"]: track for track in map(json.loads, done.stdout.splitlines())}


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    root = Root(tmp_path_factory.mktemp("tarball"), RUNTIMES)
    shutil.unpack_archive(in_dist("earmark-*-linux-*.tar.gz"), root.folder / "my programs")
    [tree] = (root.folder / "my programs").iterdir()
    (root.folder / "earmark").symlink_to(f"my programs/{tree.name}/bin/earmark")
    return Bundle(root, "/earmark", tree)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    root = Root(tmp_path_factory.mktemp("wheel"), RUNTIMES + PYTHON)
    site = root.folder / "usr/local/lib/python3.11/dist-packages"
    pip = [sys.executable, "-m", "pip", "--python", "/usr/bin/python3.11"]
    run(*pip, "install", "--no-compile", "--target", site, in_dist("*.whl"))
    return Bundle(root, f"/{site.relative_to(root.folder)}/bin/earmark", site / "earmark")


@pytest.fixture(params=["tarball", "wheel"])
def bundle(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def home(tmp_path):
    """It has music/dance.mp3, whose cover is cover.png, and whose sound is that of dance.wav."""
    write_wav(tmp_path / "dance.wav", tune("dance", 1, rate=44100), rate=44100)
    (tmp_path / "music").mkdir()
    convert(tmp_path, "-f lavfi -i testsrc=size=64x64 -frames:v 1 cover.png")
    convert(tmp_path, "-i dance.wav -i cover.png -map 0 -map 1 -c:v copy -b:a 256k music/dance.mp3")
    return tmp_path


def test_it_scans_tags_and_undoes(bundle, home):
    shutil.copy("/usr/share/games/openttd/baseset/openmsx/tttheme2.mid", home / "music")
    tracks = bundle.scan(home, "music")
    assert [track["status"] for track in tracks.values()] == ["ok", "ok"]
    assert tracks.keys() == Earmark(home).scan("music").keys()

    song = home / "music/dance.mp3"
    before = song.read_bytes()
    bundle(home, "correct", "music/dance.mp3", "--genre", "Techno")
    bundle(home, "tag", "music/dance.mp3", "--write")
    assert "TAG:genre=Techno" in run("ffprobe", "-show_format", song)
    bundle(home, "undo")
    assert song.read_bytes() == before
    assert json.loads(bundle(home, "explain", "music/dance.mp3", "--format", "json"))["mix"]["loudness"] < 0


def test_the_app_plays_a_track_and_shows_its_cover(bundle, home):
    command = bundle.command(home, "app", "music", "--no-open")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            app = App(process)
            app.settle()
            track = app.id_of("dance.mp3")
            assert b"<title>" in app.request("").body
            assert app.request(f"api/tracks/{track}/cover").body == (home / "cover.png").read_bytes()
            played = app.audio(track).body
        finally:
            process.terminate()

    def left_side(file):
        with wave.open(file) as sound:
            return np.frombuffer(sound.readframes(5 * 44100), "<i2")[:: sound.getnchannels()]

    assert np.corrcoef(left_side(io.BytesIO(played)), left_side(str(home / "dance.wav")))[0, 1] > 0.99


@pytest.mark.parametrize("charset", TITLES)
def test_it_reads_a_cue_sheet_in_a_legacy_encoding(bundle, tmp_path, charset):
    home, title = tmp_path, TITLES[charset]
    (home / "album").mkdir()
    write_wav(home / f"album/{title}.wav", tune("piano", 1, seconds=12))
    entries = [f'TRACK 0{n} AUDIO\nTITLE "{title}"\nINDEX 01 00:0{6 * (n - 1)}:00\n' for n in (1, 2)]
    (home / "album/album.cue").write_text(f'FILE "{title}.wav" WAVE\n' + "".join(entries), charset)
    bundle(home, "scan", "album")
    assert re.findall(r"#EXTINF:\d+,(.*)", bundle(home, "playlist", "-o", "-")) == [title, title]


def assert_alike(found, expected, where):
    """Numbers may differ in their last digit, since the two FFmpegs need not round alike."""
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), where
        for key in expected:
            assert_alike(found[key], expected[key], f"{where}: {key}")
    else:
        assert found == (pytest.approx(expected, abs=0.002) if isinstance(expected, float) else expected), (
            where
        )


def test_it_hears_each_format_as_the_ordinary_build_does(tarball, home):
    sounds = [f"-vn music/sound.{suffix}" for suffix in SOUND_ALONE.split()]
    videos = [f"{codecs} music/video.{suffix}" for suffix, codecs in SOUND_IN_VIDEOS.items()]
    convert(home, " ".join([VIDEO, "-i dance.wav", *sounds, *videos]))
    tracks = tarball.scan(home, "music")
    assert [track["status"] for track in tracks.values()] == ["ok"] * len(list((home / "music").iterdir()))
    assert_alike(tracks, Earmark(home).scan("music"), "music")


def test_it_hears_odd_and_broken_files_as_the_ordinary_build_does(tarball, tmp_path, shared):
    shutil.copytree(SHARED / "data/formats/audio", tmp_path / "odd")
    expected = Earmark(tmp_path).scan("odd", status=(0, 1))
    assert len(expected) > 100
    assert_alike(tarball.scan(tmp_path, "odd"), expected, "odd")


SCAN_IN_PYTHON = "import earmark; print(*[row['status'] for row in earmark.scan('music', library='own.db')])"


def test_the_module_scans(wheel, home):
    assert run(*wheel.root.command(home, "/usr/bin/python3.11", "-c", SCAN_IN_PYTHON)) == "ok\n"


@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba")
def test_the_module_scans_in_the_newest_python(home):
    prefix = home / "newest"
    run("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "python>3.11", "pip")
    run(prefix / "bin/python", "-m", "pip", "install", "--no-compile", in_dist("*.whl"))
    # Its own SQLite is loaded first, as in beets.
    assert run(prefix / "bin/python", "-c", f"import sqlite3; {SCAN_IN_PYTHON}", cwd=home) == "ok\n"


def test_the_wheel_suits_glibc_2_34():
    assert re.fullmatch(r".*-cp311-abi3-manylinux_2_34_\w+\.whl", in_dist("*.whl").name)


def test_its_ffmpeg_is_under_the_lgpl_and_its_terms_are_inside(bundle):
    libraries = list((bundle.tree / "lib/earmark/libraries").iterdir())
    ffmpegs = [path for path in libraries if path.name.startswith(("libav", "libsw"))]
    assert len(ffmpegs) == 4
    assert all(b" license: LGPL version 2.1 or later" in path.read_bytes() for path in ffmpegs)

    [licences] = bundle.tree.glob("**/licences")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in (licences / "LGPL-2.1.txt").read_text()
    rows = re.findall(r"^\| (\S+) \| (\d\S*) \| (.*) \|$", (licences / "README.md").read_text(), re.MULTILINE)
    assert {"ffmpeg", "taglib", "eigen3", "cpp-httplib", "zlib"} <= {name for name, _, _ in rows}
    sources = run("tar", "--list", "--file", in_dist("*-library-sources.tar"))
    for name, version, licence in rows:
        assert (licences / f"{name}.txt").stat().st_size > 0
        assert (f"{name}_{version.split(':')[-1]}.dsc" in sources) == ("GPL" in licence or "MPL" in licence)


def test_a_library_can_be_replaced(tarball, home):
    """By Debian's FFmpeg, which the bundle cannot have brought, since it reads Codec 2."""
    convert(home, "-i dance.wav -ar 8000 -c:a libcodec2 -mode 3200 -f codec2 speech.c2")
    tree = shutil.copytree(tarball.tree, home / "copy", symlinks=True)

    def message():
        command = [tree / "bin/earmark", "scan", "speech.c2", "--rescan", "--library", "own.db"]
        done = subprocess.run(command, cwd=home, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert "no decoder" in message()
    for own in (tree / "lib/earmark/libraries").glob("lib[as][vw]*"):
        shutil.copyfile(next(Path("/usr/lib").glob(f"*/{own.name}")), own)
    assert "no decoder" not in message()


def test_a_program_links_the_library_of_the_tarball(tarball, home):
    run("cmake", "-S", ROOT / "examples/label", "-B", home / "example", f"-DCMAKE_PREFIX_PATH={tarball.tree}")
    run("cmake", "--build", home / "example")
    assert "dance.mp3: ok, genre " in run(home / "example/label", "music", cwd=home, env=Earmark(home).env)
