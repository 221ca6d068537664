"""The commands in the manual, run as they are written."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT
from mutagen.id3 import ID3, TCON

PAGES = [
    "docs/tutorial",
    "docs/corrections",
    "README",
    "docs/scanning",
    "docs/learning",
    "docs/playlists",
    "docs/reports",
]


@pytest.mark.slow
def test_the_commands_of_the_manual_run(earmark, shared):
    home = earmark.folder
    for crate, genre in {"warm-up": "jazz", "peak": "metal", "trance": "disco"}.items():
        clips = sorted((shared / "data/gtzan" / genre).glob("*.mp3"))
        for folder, some in {f"Crates/{crate}": clips[::10], f"Music/{genre}": clips[1::4]}.items():
            (home / folder).mkdir(parents=True)
            for clip in some:
                shutil.copyfile(clip, home / folder / clip.name)
        for clip in sorted((home / "Music" / genre).iterdir())[
            ::2
        ]:  # as most collections are: partly, and messily
            tags = ID3()
            tags.add(TCON(text=genre if clip.stem.endswith("1") else genre.title()))
            tags.save(clip)
    for name in ("Music/song.mp3", "song.flac", "demo.wav"):
        shutil.copyfile(clips[1], home / name)

    env = earmark.env | {"HOME": str(home), "PATH": f"{BUILD}:{os.environ['PATH']}"}
    for page in PAGES:
        commands = re.findall(r"^earmark .*", (ROOT / f"{page}.md").read_text(), re.MULTILINE)
        assert commands, page
        for command in commands:
            done = subprocess.run(["bash", "-c", command], cwd=home, env=env, capture_output=True, text=True)
            assert done.returncode == 0, (page, command, done.stderr)
        earmark.library.with_suffix(".db.word").unlink(
            missing_ok=True
        )  # each page starts with no corrections
