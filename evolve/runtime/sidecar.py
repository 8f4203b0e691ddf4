"""A second Python process, for work that must not hold up a search: talking to MLflow, and drawing.

It loads those libraries while the search starts, and can be ended in the middle of a call that hangs. It lives on
between launches, as imported modules would, and ends as soon as this process does.
"""

import atexit
import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from engine.errors import UserError
from evolve.runtime.store import cause

# Far more than any call needs: the report of a large sweep, or all of a long run sent to a distant server.
MOST_SECONDS = 600.0


def serve(parent: int) -> None:
    """Answer calls until standard input ends, or the process `parent` does."""
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def end_with_parent() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(0)

    # No thread may wait on standard input during a call: on Windows, importing numpy then hangs (numpy issue 24290).
    threading.Thread(target=end_with_parent, daemon=True).start()
    while call := pickle.load(sys.stdin.buffer):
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
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({os.getpid()})"]
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            self._process = subprocess.Popen(command, start_new_session=True, **pipes)
        return self._process

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function there. Paths must be absolute. Whatever goes wrong is raised as a UserError."""
        with self._one_call:
            process = self._started()
            assert process.stdin and process.stdout
            deadline, timer = time.monotonic() + MOST_SECONDS, threading.Timer(MOST_SECONDS, process.kill)
            timer.daemon = True
            timer.start()
            try:
                # Pickled twice, so that a failure to import what it names is an answer like any other.
                pickle.dump(pickle.dumps((dict(os.environ), function, arguments)), process.stdin)
                process.stdin.flush()
                result, problem = pickle.load(process.stdout)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                self.close()
                if time.monotonic() >= deadline:
                    raise UserError(f"it gave no answer within {MOST_SECONDS:.0f} s") from None
                raise UserError("it was stopped before it had answered") from None
            finally:
                timer.cancel()
        if problem:
            raise UserError(problem)
        return result

    def prepare(self, function: Callable[[], None]) -> None:
        """Have it call a function that loads what later calls need, and do not wait. Those meet any failure again."""

        def call() -> None:
            with contextlib.suppress(UserError):
                self.call(function)

        threading.Thread(target=call, daemon=True).start()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


SIDECAR = Sidecar()
