"""parts.py FOLDER: builds the parts of the bundle for which Debian's own build will not do."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from debian import Archive, source_of_package

HERE = Path(__file__).resolve().parent


def unpack(archive: Archive, package: str, folder: Path) -> Path:
    description = archive.download(source_of_package(package), folder.parent / "downloads")
    # apt has checked the files against the archive's signature.
    subprocess.run(["dpkg-source", "-q", "--no-check", "--no-copy", "-x", description, folder], check=True)
    return folder


def make_parts(folder: Path) -> None:
    archive = Archive(folder / "apt")
    for name in ("older_hypot", "older_wait"):
        compiler = ["cc", "-O2", "-fPIC", "-fvisibility=hidden", "-c"]
        subprocess.run([*compiler, HERE / f"{name}.c", "-o", folder / f"{name}.o"], check=True)

    # Debian's library links OpenSSL and Brotli. The single header of its source needs neither.
    (folder / "include").mkdir()
    shutil.copy(
        unpack(archive, "libcpp-httplib-dev", folder / "httplib-source") / "httplib.h", folder / "include"
    )

    print("bundle: building FFmpeg, which takes a few minutes", file=sys.stderr)
    source = unpack(archive, "libavcodec-dev", folder / "ffmpeg-source")
    linking = {"LDFLAGS": "../older_hypot.o -Wl,--wrap=hypot,--wrap=hypotf -lm"}
    subprocess.run([HERE / "ffmpeg.sh", source, folder / "ffmpeg"], env=os.environ | linking, check=True)


def main(folder: Path) -> None:
    versions = [source_of_package(package).version for package in ("libavcodec-dev", "libcpp-httplib-dev")]
    scripts = [path.read_text() for path in sorted([HERE / "ffmpeg.sh", *HERE.glob("*.c")])]
    recipe = "\n".join(versions + scripts)
    made_from = folder / "made-from"
    if made_from.exists() and made_from.read_text() == recipe:
        return
    shutil.rmtree(folder, ignore_errors=True)
    make_parts(folder)
    made_from.write_text(recipe)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
