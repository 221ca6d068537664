"""The Python in the manual runs as it is written."""

import re
import shutil

import pytest
from conftest import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("page", ["python.md", "cluster.md", "student.md"])
def test_the_examples_run(page, earmark, crates, monkeypatch):
    shutil.copytree(crates / "dance", earmark.folder / "Music")
    (earmark.folder / "Crates").symlink_to(crates)
    monkeypatch.chdir(earmark.folder)
    monkeypatch.setenv("EARMARK_LIBRARY", str(earmark.library))
    examples = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL
    )
    assert examples
    for example in examples:
        exec(example, {})
