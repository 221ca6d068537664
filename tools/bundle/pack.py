"""pack.py BUILD: makes the tarball, the wheel and the archive of sources in dist/."""

import json
import os
import platform
import shutil
import sys
import sysconfig
import tarfile
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import libraries
import terms
from debian import Archive, Source, output_of

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
DIST = ROOT / "dist"
NAME: str = "earmark-" + tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
SOURCES = f"{NAME}-library-sources.tar"
LARGEST = 30_000_000  # bytes
# Debian lets any BLAS stand in for this one, and the others are a hundred times its size.
REFERENCE_BLAS = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "blas")


def pack_folder(folder: Path, archive: Path, mode: Literal["w", "w:gz"]) -> Path:
    def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = "root"
        return entry

    with tarfile.open(archive, mode) as file:
        file.add(folder, folder.name, filter=without_owner)
    return archive


def make_sources(sources: list[Source], parts: Path, work: Path) -> Path:
    folder = work / Path(SOURCES).stem
    archive = Archive(parts / "apt")
    for source in filter(terms.must_pass_on, sources):
        archive.download(source, folder)
    shutil.copytree(HERE, folder / "bundle", ignore=shutil.ignore_patterns("__pycache__"))
    return pack_folder(folder, DIST / SOURCES, "w")


def make_tarball(installed: Path, linked: dict[str, Path], work: Path) -> Path:
    tree = work / f"{NAME}-linux-{platform.machine()}"
    shutil.copytree(installed, tree, symlinks=True)
    libraries.copy_into(tree, linked)
    return pack_folder(tree, DIST / f"{tree.name}.tar.gz", "w:gz")


def unpack_python_files(work: Path) -> Path:
    """The wheel as pip would make it, less all that is compiled."""
    options = ["--no-deps", "--no-build-isolation", "--config-settings=wheel.cmake=false"]
    output_of(
        "pip", "wheel", *options, "--config-settings=wheel.platlib=true", "--wheel-dir", work / "bare", ROOT
    )
    output_of("wheel", "unpack", "--dest", work / "wheel", *(work / "bare").iterdir())
    return work / "wheel" / NAME


def make_wheel(installed: Path, linked: dict[str, Path], build: Path, work: Path) -> Path:
    unpacked = unpack_python_files(work)
    package = unpacked / "earmark"
    shutil.copytree(installed / "bin", package / "bin")
    shutil.copytree(
        installed / "lib", package / "lib", ignore=shutil.ignore_patterns("cmake", "libearmark.so")
    )
    shutil.copytree(installed / "share/doc/earmark", package / "doc")
    for module in (build / "python/earmark").glob("_core.*.so"):
        output_of("strip", "-o", package / module.name, module)
    libraries.copy_into(package, linked)
    libraries.make_names_unique(package)

    # The module for later Pythons calls nanobind's own package: see cmake/Bundle.cmake.
    major, minor = sys.version_info[:2]
    needs_backend = f'Requires-Dist: nanobind-backend>=1.0; python_version > "{major}.{minor}"\n'
    metadata = unpacked / f"{NAME}.dist-info/METADATA"
    metadata.write_text(metadata.read_text().replace("Requires-Dist:", needs_backend + "Requires-Dist:", 1))

    output_of("wheel", "pack", "--dest-dir", work, unpacked)
    [wheel] = work.glob("*.whl")
    platform_tag = json.loads(output_of("auditwheel", "show", "--json", wheel))["overall_tag"]
    if not platform_tag.startswith("manylinux"):
        raise SystemExit(f"bundle: auditwheel refuses the wheel\n{output_of('auditwheel', 'show', wheel)}")
    tags = [f"--python-tag=cp{major}{minor}", "--abi-tag=abi3", f"--platform-tag={platform_tag}"]
    tagged = output_of("wheel", "tags", *tags, wheel)
    return Path(shutil.move(work / tagged, DIST / tagged))


def main(build: Path, work: Path) -> None:
    parts = build / "parts"
    installed = work / "installed"
    output_of("cmake", "--install", build, "--strip", "--prefix", installed)
    linked = libraries.linked_by(installed, preferred=[parts / "ffmpeg/lib", REFERENCE_BLAS])

    from_debian = {path for path in linked.values() if not path.is_relative_to(parts)}
    sources = terms.sources_of(
        from_debian | terms.headers_of(build), ["libavcodec-dev", "libcpp-httplib-dev"]
    )
    configure = (parts / "ffmpeg/configure-line").read_text().strip()
    terms.write_licences(installed / "share/doc/earmark/licences", sources, configure, SOURCES)

    DIST.mkdir(exist_ok=True)
    for earlier in DIST.glob(f"{NAME}-*-manylinux*_{platform.machine()}.whl"):  # its tags may have changed
        earlier.unlink()
    for made in (
        make_tarball(installed, linked, work),
        make_wheel(installed, linked, build, work),
        make_sources(sources, parts, work),
    ):
        size = made.stat().st_size
        if size >= LARGEST:
            raise SystemExit(f"bundle: {made} has {size} bytes, and the limit is {LARGEST}")
        print(f"{os.path.relpath(made)} ({size / 1e6:.1f} MB)")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder).resolve())
