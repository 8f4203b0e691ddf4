"""Long work: in a thread, with a progress bar and a button that cancels it."""

import asyncio
import concurrent.futures
import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from nicegui import ui

from engine.errors import UserError
from evolve.lab.widgets import Notice, island, quiet_button
from evolve.runs.session import Watcher
from evolve.runtime.store import cause

Found = TypeVar("Found")
# Also the time before the bar appears, so that quick work does not flicker.
_REDRAW_SECONDS = 0.25
_THREAD_NAME = "lab-work"
_stopping = threading.Event()


class _CancelledError(Exception):
    pass


class _Progress(Watcher):
    def __init__(self) -> None:
        self.cancelled = False
        self.state: tuple[str, float | None] = "Working", None
        self.notes: list[str] = []

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        if self.cancelled or _stopping.is_set():
            raise _CancelledError
        self.state = task, done

    def note(self, text: str) -> None:
        self.notes.append(text)


def in_background(function: Callable[[], Found]) -> "asyncio.Future[Found]":
    """Run a function in a daemon thread, so that a wait for a dead MLflow server cannot keep the lab alive."""
    future: concurrent.futures.Future[Found] = concurrent.futures.Future()

    def work() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    future.set_running_or_notify_cancel()
    threading.Thread(target=work, name=_THREAD_NAME, daemon=True).start()
    return asyncio.wrap_future(future)


def stop_all(timeout: float = 3.0) -> None:
    """Cancel the work of every tab, and give it a moment to tidy up."""
    _stopping.set()
    deadline = time.monotonic() + timeout
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join(max(deadline - time.monotonic(), 0))


class Work:
    """Runs one background task at a time, with a progress bar. What goes wrong is shown in `problem`."""

    def __init__(self) -> None:
        with island("work") as self._row:
            self._task = ui.label().classes("work-task")
            self._bar = ui.linear_progress(show_value=False, size="6px").props("rounded instant-feedback")
            quiet_button("Cancel", "close", self.cancel)
        self._row.set_visibility(False)
        self.problem, self._notes = Notice("problem"), Notice()
        self._running: tuple[_Progress, asyncio.Future[Any]] | None = None
        ui.context.client.on_delete(self._abandon)

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def _abandon(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].cancelled = True
            running[1].cancel()

    def cancel(self) -> None:
        self._abandon()
        self._row.set_visibility(False)

    def _draw(self, progress: _Progress, seconds: float) -> None:
        task, done = progress.state
        self._task.text = f"{task}, {seconds:.0f} s" if done is None else f"{task}, {done:.0%}"
        self._bar.props["indeterminate"], self._bar.value = done is None, done or 0
        self._row.set_visibility(True)

    async def run(
        self, function: Callable[[Watcher], Found], meanwhile: Callable[[], None] = lambda: None
    ) -> Found | None:
        """Run a function in place of any running task. Return its result, or None if it failed or was cancelled."""
        self.cancel()
        self.problem.show()
        progress, started = _Progress(), time.monotonic()
        future = in_background(lambda: function(progress))
        self._running = progress, future
        try:
            while not (await asyncio.wait([future], timeout=_REDRAW_SECONDS))[0] and not progress.cancelled:
                self._draw(progress, time.monotonic() - started)
                meanwhile()
        except BaseException:
            self._abandon()  # the lab is stopping, and a change to the page would hold that up
            raise
        error = None if future.cancelled() else future.exception()
        if progress.cancelled or isinstance(error, _CancelledError):
            return None
        self.cancel()
        self._notes.show(*dict.fromkeys(progress.notes))
        if error is None:
            return future.result()
        if not isinstance(error, UserError | OSError):
            logging.getLogger(__name__).error("Background work failed", exc_info=error)
        self.problem.show(cause(error))
        return None
