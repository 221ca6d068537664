"""The Parquet files: making one from a batch of paths, and reading them back."""

import hashlib
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import earmark
from earmark import _core

KEPT = pa.struct(
    {"status": pa.int8()}
    | dict.fromkeys(["message", "stamp", "artist", "title", "album", "genre", "groove"], pa.binary())
)
# Parts from release 0.1.0 lack these. All but the first are only for the entries of a cue sheet.
LATER_COLUMNS = {
    "music": pa.bool_(),
    "track": pa.int32(),
    "start": pa.float64(),
    "artist": pa.string(),
    "title": pa.string(),
}


def type_of(kind: _core.ColumnKind, labels: list[str]) -> pa.DataType:
    return {
        _core.ColumnKind.label: pa.string(),
        _core.ColumnKind.confidence: pa.float32(),
        _core.ColumnKind.labels: pa.list_(pa.string()),
        _core.ColumnKind.scores: pa.struct(dict.fromkeys(labels, pa.float32())),
        _core.ColumnKind.number: pa.float64(),
    }[kind]


def digests_of(models: list[str]) -> str:
    """What tells these model files from any others, whatever their names."""
    return json.dumps(
        {Path(m).stem: hashlib.sha256(Path(m).read_bytes()).hexdigest() for m in models}, sort_keys=True
    )


@dataclass(frozen=True)
class Job:
    """What every part of one folder has in common."""

    models: list[str]  # paths on shared storage
    features: bool
    whole: bool
    digests: str  # of the models, when the job began

    def schema(self) -> pa.Schema:
        # `path_bytes` is null unless the path is not UTF-8, and so cannot be spelt exactly in `path`.
        columns = {
            "path": pa.string(),
            "path_bytes": pa.binary(),
            "status": pa.string(),
            "seconds": pa.float64(),
            "message": pa.string(),
        }
        for name, kind, labels in _core.columns([earmark.Model.load(model) for model in self.models]):
            columns[name] = type_of(kind, labels)
        for name, later in LATER_COLUMNS.items():
            columns.setdefault(name, later)
        if self.features:
            columns |= {"features": pa.list_(pa.float32()), "library": KEPT}
        return pa.schema(columns, {"earmark": f"1 whole={self.whole}", "earmark_models": self.digests})


def scan_files(job: Job, paths: list[str], library: Path) -> dict[str, list[earmark.Row]]:
    """The tracks of each path."""
    found: dict[str, list[earmark.Row]] = defaultdict(list)
    missing = [path for path in paths if not os.path.isdir(path)]
    # A scan takes a file once however many names it has, so other names wait for another round.
    while missing:
        for row in earmark.scan(missing, models=job.models, library=library, jobs=1, whole=job.whole):
            if (path := os.fspath(row["path"])) in missing:
                found[path].append(row)
        missing = [path for path in missing[1:] if path not in found]
    return found


def scan_batch(job: Job, paths: list[str], draft: Path) -> int:
    """Runs on a worker. Writes a row for each track of each path, and returns how many paths have errors."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "library.db"
        found = scan_files(job, paths, library)
        tracks = _core.stored_tracks(_core.Settings(library, whole=job.whole)) if job.features else []
    if digests_of(job.models) != job.digests:
        raise earmark.Error("a model changed during the scan, or is another on this worker")

    stored: dict[str, list[earmark.Row]] = defaultdict(list)
    for stored_path, kept, values in tracks:
        stored[os.fspath(stored_path)].append({"library": kept, "features": np.ravel(values)})
    rows: list[earmark.Row] = []
    for path in paths:
        cause = "a folder, not a file" if os.path.isdir(path) else "not a file of music; list those alone"
        spelt = path.encode(errors="backslashreplace").decode()
        names = {"path": spelt, "path_bytes": os.fsencode(path) if spelt != path else None}
        kept_of_path = iter(stored[os.path.realpath(path)])
        for row in found.get(path, [{"status": "error", "message": cause}]):
            rows.append(row | names | next(kept_of_path, {}))
    write(pa.Table.from_pylist(rows, job.schema()), draft)
    return len({row["path"] for row in rows if row["status"] == "error"})


def write(table: pa.Table, draft: Path) -> None:
    """Whole or not at all, even if a task that was given up for lost is writing the same draft."""
    scrap = draft.with_suffix(f".{os.urandom(8).hex()}")
    with open(scrap, "xb") as file:
        pq.write_table(table, file, use_dictionary=["status"], compression="zstd")
        file.flush()
        os.fsync(file.fileno())
    scrap.replace(draft)


def parts_in(folder: Path) -> Iterator[Path]:
    with os.scandir(folder) as entries:
        yield from (
            Path(entry)
            for entry in entries
            if entry.name.startswith("part-") and entry.name.endswith(".parquet")
        )


@contextmanager
def opened(part: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(part) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise earmark.Error(f"{part}: {error}; delete it to scan its files again") from error


def read(part: Path, columns: list[str] | None = None) -> pa.Table:
    with opened(part) as file:
        return file.read(columns, use_threads=False)


def schema_of(part: Path) -> pa.Schema:
    with opened(part) as file:
        return file.schema_arrow


def paths_in(table: pa.Table) -> list[bytes]:
    return [
        exact or path.encode()
        for path, exact in zip(table["path"].to_pylist(), table["path_bytes"].to_pylist(), strict=True)
    ]


def load(folder: earmark.Path, library: earmark.Path | None = None) -> int:
    """Puts the audio files of a scan that kept features into a library. Returns how many there were."""
    count = 0
    for part in parts_in(Path(folder)):
        table = read(part)
        if "library" not in table.column_names:
            raise earmark.Error(f"{part}: it has no features; scan with --features")
        table = table.filter(table["library"].is_valid())
        features = [row.values.to_numpy() for row in table["features"]]
        real_paths = map(os.path.realpath, paths_in(table))
        rows = zip(
            real_paths, table["seconds"].to_pylist(), table["library"].to_pylist(), features, strict=True
        )
        _core.store_tracks(rows, _core.Settings(library))
        count += len(table)
    return count
