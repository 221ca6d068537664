"""Hands out batches of paths, and commits each finished part by renaming it, so that no row is doubled."""

import fcntl
import os
import shutil
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
from dask.system import CPU_COUNT
from distributed import Client, Future, LocalCluster, as_completed

import earmark
from earmark import _core
from earmark.cluster import parts

FIRST_BATCH = 8  # files; batches grow from this, so that a small job still reaches every core


@dataclass
class Summary:
    scanned: int = 0
    failed: int = 0  # of those scanned
    skipped: int = 0  # as done before, or listed twice


class Driver:
    def __init__(
        self, client: Client, job: parts.Job, folder: Path, batch_size: int, report: Callable[[Summary], None]
    ) -> None:
        self.client, self.job, self.folder, self.batch_size, self.report = (
            client,
            job,
            folder,
            batch_size,
            report,
        )
        self.summary, self.submitted = Summary(), 0
        self.batch: list[str] = []
        self.running: dict[Future[int], tuple[Path, int]] = {}
        self.finished = as_completed(loop=client.loop)
        self.threads, self.counted_at = 1, 0.0

    def add(self, path: str) -> None:
        self.batch.append(path)
        if len(self.batch) >= min(self.batch_size, FIRST_BATCH + self.submitted // (4 * self.threads)):
            self.submit()

    def submit(self) -> None:
        if time.monotonic() > self.counted_at + 5:  # workers may come and go
            self.threads, self.counted_at = max(1, sum(self.client.nthreads().values())), time.monotonic()
        while len(self.running) >= 3 * self.threads:
            self.commit_next()
        draft = self.folder / "_drafts" / f"part-{uuid.uuid4().hex}.parquet"
        future = self.client.submit(parts.scan_batch, self.job, self.batch, draft, pure=False, retries=2)
        self.running[future] = draft, len(self.batch)
        self.finished.add(future)
        self.submitted += len(self.batch)
        self.batch = []

    def commit_next(self) -> None:
        future = next(self.finished)
        draft, count = self.running.pop(future)
        self.summary.failed += future.result()
        draft.rename(self.folder / draft.name)
        self.summary.scanned += count
        self.report(self.summary)

    def finish(self) -> None:
        if self.batch:
            self.submit()
        while self.running:
            self.commit_next()


def note_finished(folder: Path, job: parts.Job, retry_errors: bool, seen: sqlite3.Connection) -> None:
    schema = job.schema()
    for part in list(parts.parts_in(folder)):
        table = parts.read(part, ["path", "path_bytes", "status"])
        if not pq.read_schema(part).equals(schema) or table.schema.metadata != schema.metadata:
            raise earmark.Error(f"{folder}: it holds a scan with other models or options")
        succeeded = pc.field("status") != "error"
        if retry_errors and len(table.filter(succeeded)) < len(table):
            table = parts.read(part).filter(succeeded)
            parts.write(table, folder / "_drafts" / part.name)
            (folder / "_drafts" / part.name).replace(part)
        seen.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(parts.paths_in(table)))


def scan(
    source: earmark.Path | Iterable[earmark.Path],
    output: earmark.Path,
    scheduler: str | Client | None = None,
    *,
    models: Iterable[earmark.Path] = (),
    features: bool = False,
    whole: bool = False,
    exclude: Iterable[str] = (),
    retry_errors: bool = False,
    batch_size: int = 500,
    report: Callable[[Summary], None] = lambda summary: None,
) -> Summary:
    """Scans a folder, or the files that an iterable names, leaving out those that `output` already has.

    The files, the models and `output` must be at the same paths on every worker. With no scheduler, it uses
    this machine's cores. A file that cannot be read is a row whose status is "error".
    """
    job = parts.Job([os.path.abspath(model) for model in models], features, whole)
    folder = Path(output).resolve()
    if isinstance(source, str | os.PathLike) and not os.path.exists(source):
        raise earmark.Error(f"{source}: No such file or directory")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            fcntl.flock(stack.enter_context(open(folder / "_lock", "w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise earmark.Error(f"{folder}: another scan is writing to it") from None
        (folder / "_drafts").mkdir(exist_ok=True)
        stack.callback(shutil.rmtree, folder / "_drafts", ignore_errors=True)

        # With no name, SQLite keeps it in a temporary file, so memory does not grow with the paths.
        seen = stack.enter_context(closing(sqlite3.connect("")))
        seen.execute("CREATE TABLE seen (path BLOB PRIMARY KEY) WITHOUT ROWID")
        note_finished(folder, job, retry_errors, seen)

        if scheduler is None:  # threads will do, since the listening is in Earmark's own processes
            local = LocalCluster(
                processes=False, n_workers=1, threads_per_worker=CPU_COUNT, dashboard_address="127.0.0.1:0"
            )
            scheduler = stack.enter_context(Client(stack.enter_context(local), set_as_default=False))
        client = (
            scheduler
            if isinstance(scheduler, Client)
            else stack.enter_context(Client(scheduler, set_as_default=False))
        )
        driver = Driver(client, job, folder, batch_size, report)

        def take(path: earmark.Path) -> None:
            if seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [os.fsencode(path)]).rowcount:
                driver.add(os.fspath(path))
            else:
                driver.summary.skipped += 1

        if isinstance(source, str | os.PathLike):
            _core.find_music(source, _core.Settings(exclude=list(exclude)), take)
        else:
            for path in source:
                take(os.path.abspath(path))
        driver.finish()
        return driver.summary
