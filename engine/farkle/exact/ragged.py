"""Large tables whose size is not known until they are worked out, built without holding them twice."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.threads import Item, Result, free_cores, in_threads

Progress = Callable[[float], None]
_TASKS_PER_CORE = 8


def part_of(progress: Progress | None, part: int, parts: int) -> Progress:
    """The progress of one of several equal parts of a task."""
    return lambda done: progress((part + done) / parts) if progress else None


def side_by_side(tasks: Sequence[Callable[[Progress], Result]], progress: Progress | None) -> list[Result]:
    """Run long tasks on all cores. If the caller stops waiting, each ends when it next tells its progress."""
    done, one_at_a_time, is_over = [0.0] * len(tasks), threading.Lock(), threading.Event()

    def report(at: int, own: float) -> None:
        with one_at_a_time:
            if is_over.is_set():
                raise CancelledError
            done[at] = own
            if progress:
                progress(sum(done) / len(done))

    try:
        return in_threads(lambda at: tasks[at](partial(report, at)), range(len(tasks)))
    finally:
        is_over.set()


def in_waves(
    function: Callable[[Item], Result], items: Sequence[Item], progress: Progress | None = None
) -> Iterator[list[Result]]:
    """Map a function over the items on all cores, and hand the results over a few at a time."""
    size = _TASKS_PER_CORE * free_cores()
    for first in range(0, len(items), size):
        if progress:
            progress(first / len(items))
        yield in_threads(function, items[first : first + size])


class Growing:
    """An array that grows in place. Nothing may refer to `array` until it is complete."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.array: NDArray[Any] = np.empty(0, dtype)

    def extend(self, parts: Sequence[NDArray[Any]]) -> None:
        used = len(self.array)
        self.array.resize(used + sum(map(len, parts)), refcheck=False)
        np.concatenate(parts, out=self.array[used:])
