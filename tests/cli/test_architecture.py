"""Holds the source to the table in docs/architecture.md."""

import re
import subprocess

from conftest import BUILD, ROOT

FOUNDATIONS = {"os", "base"}
SYSTEM_HEADER = re.compile(
    r"(sys|linux)/.*|(unistd|fcntl|dirent|dlfcn|poll|spawn|fnmatch|pthread|iconv|termios|pwd)\.h|csignal"
)


def includes_in(folder):
    """Pairs of a file and a header that it includes."""
    for path in sorted(folder.glob("*.[ch]pp")):
        for header in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.MULTILINE):
            yield path, header


def allowed_uses():
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return {folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in rows}


def test_each_folder_uses_just_what_the_table_says():
    folders = {path.name for path in (ROOT / "src").iterdir()}
    found = {}
    for folder in folders:
        used = {header.split("/")[0] for _, header in includes_in(ROOT / "src" / folder)}
        found[folder] = (used & folders) - FOUNDATIONS - {folder}
    assert found == allowed_uses()


def test_a_folder_uses_only_those_above_it_in_the_table():
    above = set()
    for folder, uses in allowed_uses().items():
        assert uses <= above, folder
        above.add(folder)
    assert not [pair for pair in includes_in(ROOT / "src/os") if pair[1].startswith("base/")]


def test_only_os_calls_the_system():
    folders = [*(ROOT / "src").iterdir(), ROOT / "include/earmark", ROOT / "python/bindings"]
    callers = {
        path.parent.name
        for f in folders
        for path, header in includes_in(f)
        if SYSTEM_HEADER.fullmatch(header)
    }
    assert callers == {"os"}


def test_the_public_headers_need_only_the_standard_library():
    headers = {header for _, header in includes_in(ROOT / "include/earmark")}
    assert all(re.fullmatch(r"earmark/\w+\.hpp|\w+", header) for header in headers)


def test_the_shared_library_exports_only_the_public_api():
    command = ["nm", "--dynamic", "--defined-only", "--demangle", BUILD / "lib/libearmark.so"]
    symbols = subprocess.check_output(command, text=True)
    names = set(re.findall(r"^\w+ [TDB] earmark::(\w+)", symbols, re.MULTILINE))
    declared = set(
        re.findall(r"\w+", "".join(path.read_text() for path in (ROOT / "include/earmark").iterdir()))
    )
    assert "Collection" in names and names <= declared - set(allowed_uses()) | {"explain", "evaluate"}
