"""The commands in the manual, run as they are written."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT

PAGES = ["docs/tutorial", "README", "docs/scanning", "docs/learning", "docs/playlists", "docs/reports"]


@pytest.mark.slow
def test_the_commands_of_the_manual_run(earmark, shared):
    home = earmark.folder
    for crate, genre in {"warm-up": "jazz", "peak": "metal", "trance": "disco"}.items():
        clips = sorted((shared / "data/gtzan" / genre).glob("*.mp3"))
        for folder, some in {f"Crates/{crate}": clips[::10], f"Music/{genre}": clips[1::4]}.items():
            (home / folder).mkdir(parents=True)
            for clip in some:
                shutil.copyfile(clip, home / folder / clip.name)
    for name in ("Music/song.mp3", "song.flac", "demo.wav"):
        shutil.copyfile(clips[1], home / name)

    env = earmark.env | {"HOME": str(home), "PATH": f"{BUILD}:{os.environ['PATH']}"}
    for page in PAGES:
        commands = re.findall(r"^earmark .*", (ROOT / f"{page}.md").read_text(), re.MULTILINE)
        assert commands, page
        for command in commands:
            done = subprocess.run(["bash", "-c", command], cwd=home, env=env, capture_output=True, text=True)
            assert done.returncode == 0, (page, command, done.stderr)
