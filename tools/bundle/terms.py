"""Finds whose code is in the bundle, refuses terms that it cannot keep, and writes out the licences."""

import importlib.metadata
import re
import shutil
from pathlib import Path

from debian import Source, output_of, packages_of, source_of_package

# Their headers are compiled in, under licences or exceptions that ask nothing of a program for it.
PLATFORM = re.compile(r"glibc|linux|libxcrypt|gcc-\d+|python3\.\d+")
PERMISSIVE = re.compile(r"Apache-2|BSD|CC0|Expat|ISC|MIT|public-domain|Zlib", re.IGNORECASE)
WEAK_COPYLEFT = re.compile(r"LGPL-2|MPL-")  # the library's own source must be passed on with it

PREFACE = """\
# What is inside

Beside Earmark, this bundle holds code from the packages below. Their authors and licences are in this folder.
Where there is a choice, the bundle takes the LGPL. Nothing in it is under the GPL: where these files mention
that licence, they speak of Debian's packaging, of Debian's own FFmpeg, or of parts that were left out.

| Debian source package | Version | Licence |
|---|---|---|
{rows}

The Python module also holds nanobind {nanobind}, under the BSD 3-clause licence, with its copy of
tsl::robin_map, under the MIT licence.

The source of each library under the LGPL or the MPL is in `{sources}`, which is made with this bundle.
Pass it on with the bundle. NOTICE.md says how to replace a library.

This software uses libraries from the FFmpeg project under the LGPL 2.1 or later. They were built from
Debian's source, by `bundle/ffmpeg.sh` in that archive:

    {configure}
"""


def headers_of(build: Path) -> set[Path]:
    """The system's headers that were compiled in. Some libraries are nothing else."""
    listing = output_of("ninja", "-C", build, "-t", "deps")
    return {Path(path).resolve() for path in set(re.findall(r"^ +(/usr/include/.+)", listing, re.MULTILINE))}


def sources_of(files: set[Path], more_packages: list[str]) -> list[Source]:
    sources = sorted(source_of_package(package) for package in {*packages_of(files), *more_packages})
    by_name = {source.name: source for source in sources if not PLATFORM.fullmatch(source.name)}
    for source in by_name.values():
        if not is_allowed(source.licence):
            raise SystemExit(f"bundle: {source.name} is under {source.licence}, which the bundle cannot hold")
    return list(by_name.values())


def is_allowed(licence: str) -> bool:
    """`licence` is as Debian writes it, such as "MPL-1.1 or GPL-2+"."""
    return all(
        any(PERMISSIVE.match(choice) or WEAK_COPYLEFT.match(choice) for choice in part.split(" or "))
        for part in licence.split(" and ")
    )


def must_pass_on(source: Source) -> bool:
    return WEAK_COPYLEFT.search(source.licence) is not None


def write_licences(folder: Path, sources: list[Source], configure: str, sources_archive: str) -> None:
    folder.mkdir()
    for source in sources:
        text = source.copyright.read_text()
        (folder / f"{source.name}.txt").write_text(text)
        # Debian keeps the long licences in one place, and only points to them.
        for name in re.findall(r"common-licenses/((?!GPL)[-\w.]*\w)", text):
            shutil.copyfile(Path("/usr/share/common-licenses", name), folder / f"{name}.txt")

    nanobind = importlib.metadata.distribution("nanobind")
    (folder / "nanobind.txt").write_text(str(nanobind.read_text("licenses/LICENSE")))
    robin_map = nanobind.locate_file("nanobind/ext/robin_map/include/tsl/robin_map.h").read_text()
    (folder / "robin_map.txt").write_text(robin_map[: robin_map.index("*/") + len("*/")] + "\n")

    rows = "\n".join(f"| {source.name} | {source.version} | {source.licence} |" for source in sources)
    preface = PREFACE.format(
        rows=rows, nanobind=nanobind.version, sources=sources_archive, configure=configure
    )
    (folder / "README.md").write_text(preface)
