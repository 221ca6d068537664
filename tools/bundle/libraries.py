"""Gives an installation its own copy of each library that it links, but for the C and C++ runtimes."""

import os
import re
import shutil
from pathlib import Path

from debian import output_of

RUNTIME = re.compile(r"(ld-linux.*|libc|libm|libgcc_s|libstdc\+\+)\.so\.\d+")
FOLDER = (
    "lib/earmark/libraries"  # where they cannot hide the system's, even if the bundle is put in /usr/local
)


def binaries_in(tree: Path) -> list[Path]:
    def is_binary(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    files = [path for path in sorted(tree.rglob("*")) if path.is_file() and not path.is_symlink()]
    return [path for path in files if is_binary(path)]


def linked_by(tree: Path, preferred: list[Path]) -> dict[str, Path]:
    """The outside libraries that the tree loads, by name. The preferred folders are searched first."""
    search = os.environ | {"LD_LIBRARY_PATH": ":".join(map(str, [tree / "lib", *preferred]))}
    listing = output_of("ldd", *binaries_in(tree), env=search)
    if missing := re.search(r"(\S+) => not found", listing):
        raise SystemExit(f"bundle: {missing[1]} was not found")
    found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+) \(0x", listing)}
    return {
        name: path
        for name, path in sorted(found.items())
        if not RUNTIME.fullmatch(name) and not path.is_relative_to(tree)
    }


def copy_into(tree: Path, libraries: dict[str, Path]) -> None:
    (tree / FOLDER).mkdir()
    for name, path in libraries.items():
        shutil.copyfile(path, tree / FOLDER / name)
    for binary in binaries_in(tree):
        folders = [f"$ORIGIN/{os.path.relpath(tree / folder, binary.parent)}" for folder in (FOLDER, "lib")]
        output_of("patchelf", "--set-rpath", ":".join(folders), binary)


def make_names_unique(tree: Path) -> None:
    """A process loads one library of each name, and Python's may already have an older SQLite."""
    names = {path.name: path.name.replace(".so", "-earmark.so", 1) for path in (tree / FOLDER).iterdir()}
    for old, new in names.items():
        renamed = (tree / FOLDER / old).rename(tree / FOLDER / new)
        output_of("patchelf", "--set-soname", new, renamed)
    replacements = [word for old, new in names.items() for word in ("--replace-needed", old, new)]
    for binary in binaries_in(tree):
        output_of("patchelf", *replacements, binary)
