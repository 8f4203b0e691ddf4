"""A process of its own, for exact work with `optimal`.

That work stays in one compiled call for up to minutes. A thread could not be stopped there, and would hold up
the quick odds of every tab. The process lives on between calls, so what it has worked out serves the next one.
"""

import contextlib
import logging
import multiprocessing
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

from engine.errors import UserError
from evolve.runs.session import Watcher
from evolve.runtime.store import cause

Found = TypeVar("Found")
_POLL_SECONDS = 0.05


class _Reporter(Watcher):
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        self._pipe.send(("progress", (task, done)))

    def note(self, text: str) -> None:
        self._pipe.send(("note", text))


def _answer(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the lab too, which ends this process
    with contextlib.suppress(EOFError, OSError):
        while True:
            function = pipe.recv()
            try:
                pipe.send(("found", function(_Reporter(pipe))))
            except Exception as error:
                if not isinstance(error, UserError | OSError):
                    logging.getLogger(__name__).exception("Background work failed")
                pipe.send(("failed", cause(error)))


class ChildProcess:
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
                    if kind == "note":
                        watcher.note(content)
                    state = content if kind == "progress" else state
                    watcher.progress(*state)
                    kind, content = pipe.recv() if pipe.poll(_POLL_SECONDS) else ("quiet", None)
            except BaseException as error:
                self.close()
                if isinstance(error, EOFError | ConnectionError):
                    raise UserError("The work ended early, perhaps for lack of memory. Try a lower target.") from None
                raise
        if kind == "failed":
            raise UserError(content)
        return cast(Found, content)

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child[0].kill()
            child[0].join()
