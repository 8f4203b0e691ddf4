"""Ctrl-C and SIGTERM as one orderly interrupt."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int = signal.SIGINT) -> None:
        super().__init__(number)
        self.number = number


def _watched() -> list[int]:
    # Under nohup a hang-up is ignored, and should stay so.
    return [each for each in _STOPS if each.name != "SIGHUP" or signal.getsignal(each) != signal.SIG_IGN]


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise Interrupted(number)


def catch_signals() -> None:
    for number in _watched():
        signal.signal(number, _interrupt)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold a signal back until the block ends, and undo any handler that a library sets within it."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    before = {number: signal.signal(number, lambda number, _: held.append(number)) for number in _watched()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler if handler is not None else signal.SIG_DFL)
        if held:
            signal.raise_signal(held[0])
