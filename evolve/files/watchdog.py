"""Interrupting a call of a user's code that does not end."""

import ctypes
import gc
import sys
import time
import traceback
import types
from collections import Counter
from collections.abc import Iterator

MOST_SECONDS = 60  # for one call of a user's code, or its import
MARK = "__neighbours__"  # among the globals of a user's modules
OURS = ("engine", "evolve")


class Overdue(SystemExit):
    """As an exit, it gets past the user's own `except Exception`."""

    def __init__(self) -> None:
        super().__init__(f"it did not end within {MOST_SECONDS} s. Look for an endless loop.")


def _calls() -> Iterator[tuple[int, types.FrameType]]:
    """Each call from our code into a user's that is under way outside a debugger, with its thread."""
    for thread, top in sys._current_frames().items():
        for frame, _ in traceback.walk_stack(top):
            caller = str(frame.f_back.f_globals.get("__name__")) if frame.f_back else ""
            if MARK in frame.f_globals and caller.partition(".")[0] in OURS and not frame.f_trace:
                yield thread, frame


def watch() -> None:
    """Interrupt a call that never returns, in any thread. Seconds are counted, so a suspended process loses none."""
    seconds = Counter[tuple[int, types.FrameType]]()
    while True:
        time.sleep(1)
        collects = gc.isenabled()
        gc.disable()  # a finalizer could let another thread pop the frame that is being read, which crashes Python 3.11
        seconds = Counter({call: seconds[call] + 1 for call in _calls()})
        if collects:
            gc.enable()
        for thread in {thread for (thread, _), count in seconds.items() if count > MOST_SECONDS}:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overdue))
