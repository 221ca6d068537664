"""Scans a catalogue on a Dask cluster into Parquet, or loads such a scan into a library."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import earmark
from earmark import cluster


def listed(file: Path) -> Iterator[Path]:
    with open(file, "rb") as lines:
        for line in lines:
            if name := line.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n"):
                yield file.parent / os.fsdecode(name)


def show(summary: cluster.Summary, end: str = "\r") -> None:
    if end != "\r" or sys.stderr.isatty():
        print(
            f"{summary.scanned} scanned, of which {summary.failed} failed; {summary.skipped} done before",
            end=end,
            file=sys.stderr,
        )


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("earmark-cluster", description=__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    scan = verbs.add_parser("scan", help="scan what the output does not have yet")
    source = scan.add_mutually_exclusive_group(required=True)
    source.add_argument("folder", nargs="?", type=Path, help="on storage that every worker sees")
    source.add_argument("--list", type=Path, metavar="FILE", help="a text file with one path a line")
    scan.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the Parquet files"
    )
    scan.add_argument("--scheduler", metavar="ADDRESS", help="default: this machine's cores")
    scan.add_argument("--model", action="append", default=[], metavar="FILE", help="also use this model")
    scan.add_argument("--features", action="store_true", help="keep the features, which `load` needs")
    scan.add_argument("--whole", action="store_true", help="hear all of each track, not excerpts")
    scan.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="PATTERN",
        help="leave out matching files and folders",
    )
    scan.add_argument("--retry-errors", action="store_true", help="scan the files that failed again")
    load = verbs.add_parser("load", help="put a scan into a library, for similar and playlist")
    load.add_argument("folder", type=Path, help="of Parquet files")
    load.add_argument("--library", type=Path, metavar="FILE", help="default: the earmark command's")
    return parser.parse_args()


def main() -> int:
    given = arguments()
    try:
        if given.verb == "load":
            print(f"{cluster.load(given.folder, given.library)} tracks loaded", file=sys.stderr)
            return 0
        summary = cluster.scan(
            given.folder or listed(given.list),
            given.output,
            given.scheduler,
            models=given.model,
            features=given.features,
            whole=given.whole,
            exclude=given.exclude,
            retry_errors=given.retry_errors,
            report=show,
        )
    except (earmark.Error, OSError) as error:
        print(f"earmark-cluster: {repr(str(error))[1:-1]}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    show(summary, "\n")
    return 1 if summary.failed else 0


if __name__ == "__main__":
    sys.exit(main())
