"""What Debian knows of the files on this system: their packages, licences and sources."""

import getpass
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


def output_of(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.check_output(command, text=True, env=env).strip()


@dataclass(frozen=True, order=True)
class Source:
    """A source package, with the file in which Debian lists its authors and licences."""

    name: str
    version: str
    copyright: Path

    @property
    def licence(self) -> str:
        """That of the code. Debian's packaging, and tools beside a library, may have others."""
        for paragraph in re.split(r"\n\s*\n", self.copyright.read_text()):
            covers_all = re.search(r"^Files:\s+\*(\s|$)", paragraph, re.MULTILINE)
            stated = re.search(r"^License: *(.+)", paragraph, re.MULTILINE)
            if covers_all and stated:
                return stated[1]
        raise SystemExit(f"bundle: {self.copyright} does not name the licence of {self.name}")


def source_of_package(package: str) -> Source:
    fields = "${source:Package} ${source:Version} ${Package}\n"
    name, version, binary = output_of("dpkg-query", "--show", "--showformat", fields, package).split()[:3]
    return Source(name, version, Path("/usr/share/doc", binary, "copyright"))


def packages_of(files: Iterable[Path]) -> set[str]:
    """The packages that installed these files. dpkg knows some of /usr/lib by its older name, /lib."""
    names = {str(file): str(file).removeprefix("/usr") for file in files}
    command = ["dpkg-query", "--search", *names, *names.values()]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    owners = {path: package for package, path in (line.rsplit(": ", 1) for line in lines)}
    if strangers := [name for name, older in names.items() if name not in owners and older not in owners]:
        raise SystemExit(f"bundle: no package holds {strangers[0]}, so its terms are unknown")
    return {package.split(",")[0] for package in owners.values()}


class Archive:
    """The source packages of this system's mirrors. apt's own lists and settings stay as they are."""

    def __init__(self, state: Path) -> None:
        for folder in ("lists/partial", "cache", "none"):
            (state / folder).mkdir(parents=True, exist_ok=True)
        listing = ["indextargets", "--no-release-info", "--format", "deb-src $(REPO_URI) $(RELEASE) main"]
        entries = output_of("apt-get", *listing, "Created-By: Packages", "Component: main").splitlines()
        (state / "sources.list").write_text("".join(f"{entry}\n" for entry in sorted(set(entries))))
        settings = {
            "Dir::Etc::SourceList": state / "sources.list",
            "Dir::Etc::SourceParts": state / "none",
            "Dir::State::Lists": state / "lists",
            "Dir::Cache": state / "cache",
            "APT::Sandbox::User": getpass.getuser(),
            "Debug::NoLocking": 1,
        }
        self.apt = ["apt-get", "-qq", *(f"--option={name}={value}" for name, value in settings.items())]
        # Another vendor's repository may fail here. That matters only if a source is then missing.
        subprocess.run([*self.apt, "update"])

    def download(self, source: Source, folder: Path) -> Path:
        """Leaves the files of this very version in the folder, and gives the one that lists the others."""
        folder.mkdir(parents=True, exist_ok=True)
        wanted = f"{source.name}={source.version}"
        if subprocess.run(
            [*self.apt, "source", "--download-only", "--only-source", wanted], cwd=folder
        ).returncode:
            raise SystemExit(f"bundle: apt has no source for {wanted}. Upgrade its packages, and try again.")
        without_epoch = source.version.split(":")[-1]
        return folder / f"{source.name}_{without_epoch}.dsc"
