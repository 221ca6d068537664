"""Whether a job may add to a folder of parts: all its rows must come from the same models and options."""

import os
import tempfile
from pathlib import Path

import pyarrow as pa

import earmark
from earmark.cluster import parts

SAMPLE_SIZE = 8  # files
SCORE_TOLERANCE = 1e-3  # another processor moves a score by far less, and other training by far more


def options_of(schema: pa.Schema) -> object:
    """What the user chose. The other columns may differ from one version of Earmark to the next."""
    scores = {field.name: field.type for field in schema if field.name.endswith("_scores")}
    return (schema.metadata or {}).get(b"earmark"), "features" in schema.names, scores


def gives_the_same_scores(job: parts.Job, model: str, unmarked: list[Path]) -> bool:
    """Scans a few files of the parts again. Most must agree, since a file may have changed."""
    column = f"{Path(model).stem}_scores"
    sample: dict[str, dict[str, float]] = {}
    for part in unmarked:
        table = parts.read(part, ["path", "path_bytes", column])
        for path, scores in zip(parts.paths_in(table), table[column].to_pylist(), strict=True):
            if scores and len(sample) < SAMPLE_SIZE and os.path.isfile(path):
                sample[os.fsdecode(path)] = scores
        if len(sample) == SAMPLE_SIZE:
            break
    if not sample:
        return True

    with tempfile.TemporaryDirectory() as folder:
        rows = earmark.scan(list(sample), models=[model], library=Path(folder, "library.db"), whole=job.whole)
    gaps = [
        max(abs(score - sample[os.fspath(row["path"])][label]) for label, score in row[column].items())
        for row in rows
        if row.get(column) and os.fspath(row["path"]) in sample
    ]
    return 2 * sum(gap > SCORE_TOLERANCE for gap in gaps) <= len(gaps)


def check(folder: Path, job: parts.Job) -> None:
    refusal = earmark.Error(f"{folder}: it holds a scan with other models or options; choose a new folder")
    wanted = options_of(job.schema())
    unmarked = []  # the parts of Earmark 0.1 do not say which models made them
    for part in parts.parts_in(folder):
        schema = parts.schema_of(part)
        digests = (schema.metadata or {}).get(b"earmark_models")
        if options_of(schema) != wanted or digests not in (None, job.digests.encode()):
            raise refusal
        if digests is None:
            unmarked.append(part)
    if not all(gives_the_same_scores(job, model, unmarked) for model in job.models):
        raise refusal
