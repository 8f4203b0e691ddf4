"""A run or sweep while it is in progress: its lock, its true status, and its mirror in MLflow."""

import contextlib
import importlib
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import UserError
from evolve.files.write import write_json
from evolve.output.csv_file import Row, write_csv
from evolve.runs.background import Background
from evolve.runs.journal import Journal
from evolve.runs.mirror import TABLE_SUFFIX, Target
from evolve.runs.record import Record, take_lock
from evolve.runs.timing import START, mark
from evolve.runtime.signals import uninterrupted
from evolve.runtime.store import cause
from evolve.settings.recorded import Store

if TYPE_CHECKING:
    from filelock import FileLock

# Syncs in mid-run are this far apart, and take at most this share of the time.
_SYNC_SECONDS, _SYNC_SHARE = 3.0, 0.05


def figure_note(error: BaseException) -> str:
    return f"A figure could not be drawn ({cause(error)}). The result and the CSVs are complete."


def _import(module: str) -> None:
    importlib.import_module(module)


class Run:
    """A command writes its files into `folder` and sets `record.metrics`. MLflow gets both by itself."""

    def __init__(self, record: Record, settings: Store, track: bool, background: Background) -> None:
        self.record, self.settings, self.folder, self._background = record, settings, record.folder, background
        self._target = Target.of(settings, record.command) if track else None
        self.result: dict[str, Any] | None = None
        self.notes: list[str] = []
        self._figures: list[Callable[[], Any]] = []
        self._next_sync = 0.0

    def write_csv(self, name: str, rows: Iterable[Row]) -> Path:
        return write_csv(self.folder / name, rows, self.settings.csv)

    def write_table(self, name: str, rows: Sequence[Mapping[str, Any]]) -> Path:
        """Write a table that the MLflow UI shows as one, and that `mlflow.load_table` reads."""
        table = {"columns": list(rows[0]), "data": [list(row.values()) for row in rows]}
        return write_json(self.folder / f"{name}{TABLE_SUFFIX}", table)

    def expect_figures(self, *modules: str) -> None:
        """Have the sidecar import the modules that draw, while the search goes on."""
        for module in modules:
            self._background.submit(partial(self._background.call, _import, module))

    def draw_later(self, figures: Callable[[], Any]) -> None:
        """Have the sidecar call a function that draws. It must pickle. The run is finished only after that."""
        self._figures.append(figures)

    def _sync(self, link: bool = False) -> None:
        started = time.monotonic()
        note = self._target and self._background.sync(self.record, self._target, link)
        self.notes += [note] if note and note not in self.notes else []
        self._next_sync = time.monotonic() + max(
            _SYNC_SECONDS, 0 if link else (time.monotonic() - started) / _SYNC_SHARE
        )

    def sync(self) -> None:
        """Bring MLflow up to date in the background, if it is time to."""
        if self._target and time.monotonic() >= self._next_sync:
            self._next_sync = float("inf")
            self._background.submit(self._sync)

    def catch_up(self) -> None:
        """Sync a run that has ended, in case a kill cut its last sync short."""
        self._background.submit(partial(self._sync, link=True))

    def _finish(self) -> None:
        for figures in self._figures:
            try:
                self._background.call(figures)
            except UserError as error:
                if self._background.has_given_up:
                    self.record.has_ended_as("interrupted")
                    return
                self.notes.append(figure_note(error))
                self._background.note(self.notes[-1])
        record = self.record
        if self.result is not None:
            record.result = self.result | {"run_id": record.id, "output_dir": str(self.folder), "notes": self.notes}
        record.has_ended_as("finished")

    def _close(self, lock: "FileLock", is_done: bool) -> None:
        try:
            if is_done:
                self._finish()
                self.record.sweep_id = sweep.id if (sweep := self.record.sweep) else self.record.sweep_id
                self.record.save()
            self._sync()
            if self.record.jobs:
                self._background.catch_up()
        finally:
            lock.release()

    @contextlib.contextmanager
    def running(self, lock: "FileLock | None" = None) -> Iterator[None]:
        """Run the block as this run. It has ended for good, and its record has its result, once `closed` is done."""
        lock, record, is_done = lock or take_lock(self.folder), self.record, False
        try:
            self.journal = Journal(self.folder)
            record.status, record.ended, record.error = "running", None, None
            record.save()
            mark(self.folder, START)
            self._next_sync = float("inf")
            self._background.submit(partial(self._sync, link=True))
            yield
            is_done = True
        except BaseException as error:
            is_failure = isinstance(error, Exception)
            record.has_ended_as("failed" if is_failure else "interrupted", cause(error) if is_failure else None)
            # On a full disk, the error that stopped the run is the one to show.
            with uninterrupted(), contextlib.suppress(OSError):
                record.save()
            raise
        finally:
            with uninterrupted():
                mark(self.folder, "end")
                self.closed: Future[None] = self._background.submit(partial(self._close, lock, is_done))
