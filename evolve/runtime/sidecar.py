"""A second Python process, for work that must not hold up a search: talking to MLflow, and drawing.

It loads those libraries while the search starts, and can be ended in the middle of a call that hangs. It lives on
between launches, as imported modules would, and ends as soon as this process does.
"""

import atexit
import contextlib
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from engine.errors import UserError
from evolve.runtime.store import cause


def serve() -> None:
    """Answer calls until standard input ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    calls, answers = queue.SimpleQueue[bytes](), os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while call := calls.get():
        try:
            environment, function, arguments = pickle.loads(call)
            os.environ.update(environment)
            answer = function(*arguments), ""
        except Exception as error:
            answer = None, cause(error)
        pickle.dump(answer, answers)
        answers.flush()


class Sidecar:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._one_call = threading.Lock()
        atexit.register(self.close)

    def _started(self) -> subprocess.Popen[bytes]:
        if not self._process or self._process.poll() is not None:
            # -P keeps a user's own files from shadowing a library. In a session of its own, it outlasts a Ctrl-C.
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            self._process = subprocess.Popen(command, start_new_session=True, **pipes)
        return self._process

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function there. Paths must be absolute. Whatever goes wrong is raised as a UserError."""
        with self._one_call:
            process = self._started()
            assert process.stdin and process.stdout
            try:
                # Pickled twice, so that importing what it names cannot keep the listener from seeing the end.
                pickle.dump(pickle.dumps((dict(os.environ), function, arguments)), process.stdin)
                process.stdin.flush()
                result, problem = pickle.load(process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                raise UserError("it was stopped before it had answered") from None
        if problem:
            raise UserError(problem)
        return result

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


SIDECAR = Sidecar()
