"""batches.py SOURCE...: names, for each source, a batch of sources that can be compiled as one file.

Most of a compiler's time goes on headers and their templates, which a batch pays for once. But a source's
private names are then seen by the rest of its batch, so sources that could confuse each other are kept apart.
"""

import re
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGEST_BATCH = 12  # sources, so that a compiler needs about 1 GB

COMMENT_OR_TEXT = re.compile(r'//.*|"(?:\\.|[^"\\\n])*"')
PRIVATE_PART = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.MULTILINE | re.DOTALL)
# clang-format starts a declaration at the margin. Its name is the first word before one of these signs.
DECLARATION = re.compile(
    r"^(?!namespace|using [^=\n]+;)[\w\[].*?\b(\w+)(?:[(\[{;]| [={]| final| : )", re.MULTILINE
)
BORROWED_NAME = re.compile(r"^using ([\w:]*::(\w+));", re.MULTILINE)
UNQUALIFIED_WORD = re.compile(r"(?<![\w.])(?<!::)(?<!->)\w+")
CHANGES_WHAT_FOLLOWS = re.compile(r"^(#define|using namespace (?!\S*literals;))", re.MULTILINE)


def declared_in(code: str) -> set[str]:
    return set(DECLARATION.findall(COMMENT_OR_TEXT.sub("", code)))


@cache
def declared_by_headers_of(path: Path) -> set[str]:
    names = set()
    for included in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
        for header in (folder / included for folder in (path.parent, ROOT / "src", ROOT / "include")):
            if header.exists() and header != path:
                names |= declared_in(header.read_text()) | declared_by_headers_of(header)
    return names


class Source:
    def __init__(self, path: Path) -> None:
        code = path.read_text()
        self.private = declared_in("\n".join(PRIVATE_PART.findall(code)))
        self.borrowed = {name: origin for origin, name in BORROWED_NAME.findall(code)}
        self.known = self.private | self.borrowed.keys() | declared_by_headers_of(path)
        self.used = set(UNQUALIFIED_WORD.findall(COMMENT_OR_TEXT.sub("", code)))
        self.must_be_alone = CHANGES_WHAT_FOLLOWS.search(code) is not None

    def disturbs(self, other: "Source") -> bool:
        borrowed_otherwise = {
            name for name, origin in self.borrowed.items() if other.borrowed.get(name) != origin
        }
        return self.must_be_alone or bool(self.private & other.known or borrowed_otherwise & other.used)


def name_batches(paths: list[Path]) -> list[str]:
    by_folder: dict[str, list[list[Source]]] = {}
    names = []
    for path in paths:
        source = Source(path)
        batches = by_folder.setdefault(path.parent.name, [])
        for batch in batches:
            is_full = len(batch) == LARGEST_BATCH
            if not is_full and not any(source.disturbs(other) or other.disturbs(source) for other in batch):
                break
        else:
            batch = []
            batches.append(batch)
        batch.append(source)
        names.append(f"{path.parent.name}_{batches.index(batch)}")
    return names


if __name__ == "__main__":
    print(";".join(name_batches([Path(name).resolve() for name in sys.argv[1:]])), end="")
