"""A run or sweep while it is in progress: its lock, its true status, and its mirror in MLflow."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import Timeout

from engine.errors import UserError
from evolve.files.write import shell_path, write_json
from evolve.output.csv_file import Row, write_csv
from evolve.runs.journal import Journal
from evolve.runs.mirror import TABLE_SUFFIX, Mirror
from evolve.runs.record import Record, now
from evolve.runs.store import without_password
from evolve.runtime.signals import uninterrupted
from evolve.settings.common import Store

# Syncs in mid-run are this far apart, and take at most this share of the time.
_SYNC_SECONDS, _SYNC_SHARE = 2.0, 0.02
_RETRY_SECONDS = 60.0


def cause(error: BaseException) -> str:
    text = " ".join(without_password(str(error)).split())
    return text if isinstance(error, UserError) else f"{type(error).__name__}: {text[:300]}"


class Run:
    """A command writes its files into `folder` and sets `record.metrics`. MLflow gets both by itself."""

    def __init__(self, record: Record, settings: Store, track: bool, note: Callable[[str], None]) -> None:
        self.record, self.settings, self.track, self._note = record, settings, track, note
        self.folder, self.journal = record.folder, Journal(record.folder)
        self._mirror: Mirror | None = None
        self._next_sync = 0.0

    def write_csv(self, name: str, rows: Iterable[Row]) -> Path:
        return write_csv(self.folder / name, rows, self.settings.csv)

    def write_table(self, name: str, rows: list[Mapping[str, Any]]) -> Path:
        """A table that the MLflow UI shows as one, and that `mlflow.load_table` reads."""
        table = {"columns": list(rows[0]), "data": [list(row.values()) for row in rows]}
        return write_json(self.folder / f"{name}{TABLE_SUFFIX}", table)

    def _try(self, step: Callable[[Mirror], None]) -> str | None:
        """A failing store never stops the work. Returns what went wrong."""
        if not self.track:
            return None
        started = time.monotonic()
        try:
            with uninterrupted():
                if not self._mirror:
                    self._mirror = Mirror(self.record, self.settings)
                    self.record.save()
                    started = time.monotonic()
                step(self._mirror)
        except Exception as error:
            self._mirror, self._next_sync = None, time.monotonic() + _RETRY_SECONDS
            return cause(error)
        self._next_sync = time.monotonic() + max(_SYNC_SECONDS, (time.monotonic() - started) / _SYNC_SHARE)
        return None

    def sync(self) -> None:
        """Bring MLflow up to date, if it is time to."""
        if time.monotonic() >= self._next_sync and self._try(Mirror.sync):
            self._note("The MLflow store does not answer. The run goes on, and its folder gets everything.")

    def _end(self, error: BaseException | None) -> None:
        record = self.record
        record.status = "finished" if error is None else "failed" if isinstance(error, Exception) else "interrupted"
        record.error, record.ended = cause(error) if isinstance(error, Exception) else None, now()
        record.save()
        if problem := self._try(Mirror.sync):
            self._note(
                f"MLflow could not be updated ({problem}). The run's folder holds everything. "
                f"Log it later with: farkle log run={shell_path(self.folder)}"
            )

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            lock = self.record.lock().acquire()
        except Timeout:
            raise UserError(f"{self.folder} is still running in another process") from None
        with lock:
            failure: BaseException | None = None
            try:
                self.journal = Journal(self.folder)
                if not self._try(lambda mirror: None):
                    self._next_sync = 0.0
                self.record.status, self.record.ended, self.record.error = "running", None, None
                self.record.save()
                self.sync()
                yield
            except BaseException as error:
                failure = error
                raise
            finally:
                with uninterrupted():
                    self._end(failure)
