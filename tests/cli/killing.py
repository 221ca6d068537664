"""Kills the command at each of its writes to a database in turn."""

import itertools
import os
import signal
import subprocess

import pytest
from conftest import ROOT

EVERY_WRITE = int(os.environ.get("EARMARK_STRESS", 1)) > 1


@pytest.fixture(scope="session")
def killer(tmp_path_factory):
    library = tmp_path_factory.mktemp("killer") / "kill.so"
    subprocess.run(["c++", "-shared", "-fPIC", ROOT / "tests/preload/kill.cpp", "-o", library], check=True)
    return library


def kills(earmark, killer, *command, stride=1):
    """Yields after each kill, and then puts the databases back, until a run gets through.

    It takes one write in `stride`, or every one if EARMARK_STRESS is set.
    """
    databases = {path: path.read_bytes() for path in earmark.folder.glob("library.db*")}
    for count in itertools.count(1, 1 if EVERY_WRITE else stride):
        env = {**earmark.env, "LD_PRELOAD": str(killer), "KILL_AT": str(count)}
        if earmark(*command, env=env, status=(0, -signal.SIGKILL)).returncode == 0:
            return
        yield
        for path in earmark.folder.glob("library.db*"):
            path.unlink()
        for path, content in databases.items():
            path.write_bytes(content)
