"""The work that follows a job without holding up the next one: its figures, its record and its sync to MLflow."""

import contextlib
import queue
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import UserError
from evolve.files.write import shell_path, shell_word
from evolve.runs import mirror
from evolve.runs.record import Record
from evolve.runtime import uris
from evolve.runtime.sidecar import SIDECAR

Found = TypeVar("Found")
# A store that took this long to fail is left alone for a while. Any other is tried again at the next sync.
_SLOW_SECONDS, _RETRY_SECONDS = 10.0, 60.0
# After an interrupt: how long a database on this machine, and any other store, may take to hear of it.
_LOCAL_PATIENCE, _REMOTE_PATIENCE = 30.0, 5.0


class Background:
    """One thread that takes its steps in order, and has the sidecar do the slow ones."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._last: Future[Any] | None = None
        self._patience, self._given_up = _LOCAL_PATIENCE, False
        self._failures: dict[str, tuple[str, float]] = {}  # by store: the note, and when to try again
        self._behind: dict[Path, tuple[Record, mirror.Target]] = {}
        self._notes = queue.SimpleQueue[str]()

    def submit(self, step: Callable[[], Found]) -> Future[Found]:
        self._last = self._thread.submit(step)
        return self._last

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """From a step: call a function in the sidecar."""
        if self._given_up:
            raise UserError("there was no time left for it")
        return SIDECAR.call(function, *arguments)

    @property
    def has_given_up(self) -> bool:
        return self._given_up

    def note(self, text: str) -> None:
        self._notes.put(text)

    def tell(self, note: Callable[[str], None]) -> None:
        """Pass on the steps' notes, in the thread that watches."""
        while not self._notes.empty():
            note(self._notes.get())

    def sync(self, record: Record, target: mirror.Target, link: bool) -> str | None:
        """From a step: bring MLflow up to date. A failing store never stops the work; the note on it is returned."""
        note, retry_at = self._failures.get(target.uri, (None, 0.0))
        self._patience = min(self._patience, _LOCAL_PATIENCE if uris.database_file(target.uri) else _REMOTE_PATIENCE)
        was_behind = self._behind.pop(record.folder, None)
        if (started := time.monotonic()) >= retry_at:
            try:
                if link or was_behind:
                    mirror.link(record, target, True, self.call)
                mirror.sync(record, target, self.call)
            except UserError as error:
                if note is None:
                    uri = shell_word(f"mlflow.uri={uris.without_password(target.uri)}")
                    again = f"farkle log run={shell_path((record.sweep or record).folder)} {uri}"
                    note = f"MLflow could not be updated ({error}). The run's folder gets everything. "
                    note += f"Log it later with: {again}"
                    self.note(note)
                now = time.monotonic()
                self._failures[target.uri] = note, now + _RETRY_SECONDS if now - started >= _SLOW_SECONDS else now
            else:
                return None
        self._behind[record.folder] = record, target
        return note

    def catch_up(self) -> None:
        """From a step: sync the runs that ended while their store did not answer, if it does again."""
        for record, target in sorted(self._behind.values(), key=lambda each: not each[0].jobs):
            self.sync(record, target, link=True)

    def wait(self, progress: Callable[[], None]) -> None:
        while self._last and wait([self._last], 0.1).not_done:
            progress()

    def close(self) -> None:
        """Give the remaining steps a moment, and then let them only save their records."""
        try:
            if self._last:
                wait([self._last], self._patience)
        finally:
            if self._last and not self._last.done():
                self._given_up = True
                SIDECAR.close()
            with contextlib.suppress(RuntimeError):
                self._thread.shutdown()
