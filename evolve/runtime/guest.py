"""A Python process for a designer's game, in which strings always hash alike and a call that hangs can be ended.

Neither can be had in a process that is already running, be it a command's, a notebook's or one of Ray's.
"""

import atexit
import contextlib
import faulthandler
import os
import pickle
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import UserError
from evolve.files.user_code import CodeError, UserCode, blaming

Result = TypeVar("Result")


class Timer:
    """Unless restarted in time, it ends the guest, even in a sleep or in native code, and answers with the stack."""

    def __init__(self, seconds: float, answers: int) -> None:
        self._seconds, self._answers, self._due = seconds, answers, 0.0

    def restart(self) -> None:
        if (now := time.monotonic()) >= self._due:  # setting it costs more than a quick game
            self._due = now + 0.05 * self._seconds
            faulthandler.dump_traceback_later(1.05 * self._seconds, file=self._answers, exit=True)

    def stop(self) -> None:
        self._due = 0.0
        faulthandler.cancel_dump_traceback_later()


def serve() -> None:
    """Answer calls until standard input ends. The designer's code gets neither of the two pipes."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with contextlib.suppress(EOFError, BrokenPipeError), answers:
        while True:
            code, seconds, function, arguments = pickle.load(calls)
            try:
                with blaming([code]):
                    answer = pickle.dumps(function(code, Timer(seconds, answers.fileno()), *arguments))
            except UserError as error:
                answer = pickle.dumps(error)
            faulthandler.cancel_dump_traceback_later()
            answers.write(answer)
            answers.flush()


def _ended(code: UserCode, seconds: float, stack: bytes, status: int) -> CodeError:
    if not stack:
        return CodeError(f"{code.origin}: {code.name} ended the process that played it, with the exit code {status}")
    files = {each.encode("ascii", "backslashreplace"): each for each in code.files}
    frames = re.findall(rb'File "(.*)", line (\d+)', stack)
    place = next((f"{files[file]}, line {int(line)}" for file, line in frames if file in files), code.origin)
    late = f"of {code.name} did not end within {seconds:g} s. Look for an endless loop."
    if not hasattr(code.load(), "bots"):  # a game from its rules, which the engine stops at a limit
        return CodeError(f"{place}: a move {late}")
    return CodeError(
        f"{place}: a game {late} "
        'If the rules allow endless games, stop at a round limit and return the result "infinite".'
    )


class Guest:
    """It lives on between calls, until the code, the folder, the environment or the import path changes."""

    def __init__(self) -> None:
        self._process: Any = None
        self._serves: object = None
        self._one_call = threading.Lock()
        atexit.register(self.close)

    def _started(self, code: UserCode) -> Any:
        fixed = {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        environment = os.environ | fixed
        serves = code, Path.cwd(), environment
        if not self._process or self._process.poll() is not None or serves != self._serves:
            self.close()
            # In a session of its own, its time does not run out while Ctrl-Z holds the command.
            command = [sys.executable, "-P", "-u", "-c", f"from {__name__} import serve; serve()"]
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._process = subprocess.Popen(command, env=environment, start_new_session=True, **pipes)
            self._serves = serves
        return self._process

    def call(self, code: UserCode, seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call `function(code, timer, *arguments)` there, with a timer of so many seconds that is not yet running."""
        with self._one_call:
            process = self._started(code)
            try:
                process.stdin.write(pickle.dumps((code, seconds, function, arguments)))
                process.stdin.flush()
                if not process.stdout.peek().startswith(pickle.PROTO):
                    raise _ended(code, seconds, process.stdout.read(), process.wait())
                answer: Result = pickle.load(process.stdout)
            except BaseException:
                self.close()
                raise
        if isinstance(answer, UserError):
            raise answer
        return answer

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


GUEST = Guest()
