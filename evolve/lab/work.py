"""Long work, with a progress bar and a button that cancels it.

It runs in a thread. Exact work with `optimal` stays in one compiled call for up to minutes, where a thread could not
be stopped and would hold up the quick odds of every tab, so that work goes on to a process of its own.
"""

import asyncio
import concurrent.futures
import contextlib
import logging
import multiprocessing
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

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
_POLL_SECONDS = 0.05


class _CancelledError(Exception):
    pass


class _Progress(Watcher):
    def __init__(self, task: str) -> None:
        self.cancelled = False
        self.state: tuple[str, float | None] = task, None
        self.notes: list[str] = []

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        if self.cancelled or _stopping.is_set():
            raise _CancelledError
        self.state = task, done

    def note(self, text: str) -> None:
        self.notes.append(text)


def _reported(error: BaseException) -> UserError:
    """Return a failure as the user is told it, and log the traceback of one that is not the user's."""
    if not isinstance(error, UserError | OSError):
        logging.getLogger(__name__).error("Background work failed", exc_info=error)
    return error if isinstance(error, UserError) else UserError(cause(error))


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
    """Runs one background task at a time, with a progress bar. What goes wrong is shown in `problem`.

    `without_exact` is the advice to give if the work is beyond the exact methods.
    """

    def __init__(self, without_exact: str = "Choose another persona, or other rules.") -> None:
        with island("work") as self._row:
            self._task = ui.label().classes("work-task")
            self._bar = ui.linear_progress(show_value=False, size="6px").props("rounded instant-feedback")
            quiet_button("Cancel", "close", self.cancel)
        self._row.set_visibility(False)
        self.problem, self._notes = Notice("problem", without_exact), Notice()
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
        self, function: Callable[[Watcher], Found], meanwhile: Callable[[], None] = lambda: None, task: str = "Working"
    ) -> Found | None:
        """Run a function in place of any running task. Return its result, or None if it failed or was cancelled."""
        self.cancel()
        self.problem.show()
        progress, started = _Progress(task), time.monotonic()
        future = in_background(lambda: function(progress))
        self._running = progress, future
        try:
            while not (await asyncio.wait([future], timeout=_REDRAW_SECONDS))[0] and not progress.cancelled:
                self._draw(progress, time.monotonic() - started)
                meanwhile()
        except BaseException:
            self._abandon()  # the lab is stopping
            raise
        error = None if future.cancelled() else future.exception()
        if progress.cancelled or isinstance(error, _CancelledError):
            return None
        self.cancel()
        self._notes.show(*dict.fromkeys(progress.notes))
        if error is None:
            return future.result()
        self.problem.show(_reported(error))
        return None


class _Reporter(Watcher):
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        self._pipe.send(("progress", (task, done)))


def _answer(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the lab too, which ends this process
    with contextlib.suppress(EOFError, OSError):
        while True:
            function = pipe.recv()
            try:
                pipe.send(("found", function(_Reporter(pipe))))
            except Exception as error:
                pipe.send(("failed", _reported(error)))


class ChildProcess:
    """Runs one call at a time. It lives on between calls, so what it has worked out serves the next one."""

    def __init__(self) -> None:
        self._child: tuple[BaseProcess, Connection] | None = None
        self._one_call = threading.Lock()

    def _pipe(self) -> Connection:
        if self._child is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_answer, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._child = process, ours
        return self._child[1]

    def call(self, function: Callable[[Watcher], Found], watcher: Watcher, task: str) -> Found:
        """Run a picklable function in the process. If the watcher cancels, the process is ended."""
        with self._one_call:
            state: tuple[str, float | None] = task, None
            watcher.progress(*state)
            pipe = self._pipe()
            try:
                pipe.send(function)
                kind, content = "progress", cast(Any, state)
                while kind not in ("found", "failed"):
                    state = content if kind == "progress" else state
                    watcher.progress(*state)
                    kind, content = pipe.recv() if pipe.poll(_POLL_SECONDS) else ("quiet", None)
            except BaseException as error:
                self.close()
                if isinstance(error, EOFError | ConnectionError):
                    raise UserError("The work ended early, perhaps for lack of memory. Try a lower target.") from None
                raise
        if kind == "failed":
            raise content
        return cast(Found, content)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child[0].kill()
            child[0].join()
