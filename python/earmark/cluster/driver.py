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
from dask.system import CPU_COUNT
from distributed import Client, Future, LocalCluster, as_completed

import earmark
from earmark import _core
from earmark._arguments import Names, Paths, name_list, path_list
from earmark.cluster import parts, resume

FIRST_BATCH = 8  # files; batches grow from this, so that a small job still reaches every core
BATCHES_A_THREAD = 3  # handed out at once, so that no worker waits for the driver
RECOUNT_SECONDS = 5  # between counts of the workers, which may come and go
OTHER_FORMATS = {".arff", ".arrow", ".csv", ".db", ".feather", ".json", ".jsonl", ".sqlite", ".tsv", ".xlsx"}


@dataclass
class Summary:
    scanned: int = 0
    failed: int = 0  # of those scanned
    skipped: int = 0  # as done before, or listed twice


class Driver:
    def __init__(
        self, client: Client, job: parts.Job, folder: Path, batch_size: int, report: Callable[[Summary], None]
    ) -> None:
        self.client = client
        self.job = job
        self.folder = folder
        self.batch_size = batch_size
        self.report = report
        self.summary = Summary()
        self.submitted = 0
        self.batch: list[str] = []
        self.running: dict[Future[int], tuple[Path, int]] = {}
        self.finished = as_completed(loop=client.loop)
        self.threads = 1
        self.counted_at = 0.0

    def add(self, path: str) -> None:
        self.batch.append(path)
        if len(self.batch) >= min(self.batch_size, FIRST_BATCH + self.submitted // (4 * self.threads)):
            self.submit()

    def submit(self) -> None:
        if time.monotonic() > self.counted_at + RECOUNT_SECONDS:
            self.threads = max(1, sum(self.client.nthreads().values()))
            self.counted_at = time.monotonic()
        while len(self.running) >= BATCHES_A_THREAD * self.threads:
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


def note_finished(folder: Path, retry_errors: bool, seen: sqlite3.Connection) -> None:
    for part in list(parts.parts_in(folder)):
        table = parts.read(part, ["path", "path_bytes", "status"])
        succeeded = pc.field("status") != "error"
        if retry_errors and len(table.filter(succeeded)) < len(table):
            table = parts.read(part).filter(succeeded)
            parts.write(table, folder / "_drafts" / part.name)
            (folder / "_drafts" / part.name).replace(part)
        seen.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(parts.paths_in(table)))


def client_of(scheduler: str | Client | None, stack: ExitStack) -> Client:
    """What is opened here closes with the stack."""
    if isinstance(scheduler, Client):
        return scheduler
    if scheduler is None:  # threads will do, since the listening is in Earmark's own processes
        local = LocalCluster(
            processes=False, n_workers=1, threads_per_worker=CPU_COUNT, dashboard_address="127.0.0.1:0"
        )
        scheduler = stack.enter_context(local)
    client: Client = stack.enter_context(Client(scheduler, set_as_default=False))
    return client


def scan(
    source: earmark.Path | Iterable[earmark.Path],
    output: earmark.Path,
    scheduler: str | Client | None = None,
    *,
    models: Paths = (),
    features: bool = False,
    whole: bool = False,
    exclude: Names = (),
    retry_errors: bool = False,
    batch_size: int = 500,
    report: Callable[[Summary], None] = lambda summary: None,
) -> Summary:
    """Scans a folder, or the files that an iterable names, leaving out those that `output` already has.

    The files, the models and `output` must be at the same paths on every worker. With no scheduler, it uses
    this machine's cores. A file that cannot be read is a row whose status is "error".
    """
    patterns = name_list(exclude)
    if isinstance(source, str | os.PathLike):
        if not os.path.exists(source):
            raise earmark.Error(f"{source}: No such file or directory")
    elif patterns:
        raise earmark.Error("only a folder's files can be excluded; leave them out of the list")
    model_files = [os.path.abspath(model) for model in path_list(models)]
    for model in model_files:
        earmark.Model.load(model)  # so that a bad one is refused before any work
    job = parts.Job(model_files, features, whole, parts.digests_of(model_files))
    folder = Path(output).resolve()
    if folder.suffix.lower() in OTHER_FORMATS and not folder.is_dir():
        raise earmark.Error(f"{output}: the output is a folder of Parquet files, not {folder.suffix}")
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
        resume.check(folder, job)
        note_finished(folder, retry_errors, seen)

        driver = Driver(client_of(scheduler, stack), job, folder, batch_size, report)

        def take(path: earmark.Path) -> None:
            if seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [os.fsencode(path)]).rowcount:
                driver.add(os.fspath(path))
            else:
                driver.summary.skipped += 1

        if isinstance(source, str | os.PathLike):
            _core.find_music(source, _core.Settings(exclude=patterns), take)
        else:
            for path in source:
                take(os.path.abspath(path))
        driver.finish()
        return driver.summary
