"""One map that runs tasks, in this process or on Ray."""

import importlib
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from engine.threads import cores, in_threads
from evolve.runtime.signals import uninterrupted
from evolve.runtime.store import cause

if TYPE_CHECKING:
    from evolve.runtime.cluster import Cluster

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
# In seconds of one core. Small work is done here before Ray would have paid for its start, and tiny work for its delay.
_SMALL, _TINY = 8.0, 0.02
# Threads use the cores without that delay, so one job must be longer than this to move, however many follow.
_SMALL_IN_THREADS = 20.0


def _is_borrowed() -> bool:
    """Whether a notebook has started Ray itself. That cluster is used, and left running."""
    return "ray" in sys.modules and getattr(sys.modules["ray"], "is_initialized", bool)()


def _import(module: str, task: object) -> None:
    importlib.import_module(module)


class Workers:
    """`wanted` Ray workers. If that is None, work begins in this process, and large work moves to Ray once it is up."""

    def __init__(
        self,
        wanted: int | None = 0,
        address: str | None = None,
        progress: Callable[[str, None], None] = lambda task, done: None,
        note: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.wanted, self.address, self._progress, self._note = wanted, address, progress, note
        self.jobs_left = 1  # of a sweep, each with about as much work as this one
        self._cluster: Cluster | None = None
        self._starting: Future[Cluster] | None = None
        self._is_tiny = self._has_failed = self._is_threaded = False
        # Ray's processes end with the thread that started them, so this one stays until `close`.
        self._starter = ThreadPoolExecutor(1)

    @property
    def count(self) -> int:
        return self._cluster.count if self._cluster else cores() if self._is_threaded else 1

    @property
    def uses_threads(self) -> bool:
        return self._is_threaded and not self._cluster

    def _start(self, module: str) -> "Cluster":
        from evolve.runtime.cluster import Cluster

        cluster = Cluster(self.wanted or cores(), self.address, _is_borrowed())
        try:
            list(cluster.map(_import, module, range(cluster.count)))
        except BaseException:
            cluster.close()
            raise
        return cluster

    def expect(self, seconds: float, module: str = __name__, is_compiled: bool = False) -> None:
        """Get ready for about this much work, which needs `module`. Compiled work can also run in threads."""
        is_asked = bool(self.address or self.wanted)
        self._is_tiny = not is_asked and seconds < _TINY
        self._is_threaded = is_compiled and self.wanted is None and not self._is_tiny
        is_large = seconds > _SMALL_IN_THREADS if is_compiled else seconds * self.jobs_left > _SMALL
        if self._cluster or self._starting or self._has_failed:
            return
        if is_asked or (self.wanted is None and _is_borrowed()):
            self._progress("Starting Ray", None)
            self._cluster = self._start(module)
        elif self.wanted is None and is_large:
            self._starting = self._starter.submit(self._start, module)

    def _take_over(self) -> None:
        if self._starting and self._starting.done():
            starting, self._starting = self._starting, None
            try:
                self._cluster = starting.result()
            except Exception as error:
                self._has_failed = True
                self._note(f"Ray could not start, so the games are played in this process. {cause(error)}")

    def map(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """`function(shared, task)` for each task, in order. `shared` is shipped once, however large."""
        for task in (rest := iter(tasks)):
            self._take_over()
            if self._cluster and not self._is_tiny:
                yield from self._cluster.map(function, shared, chain([task], rest))
            else:
                more = islice(rest, 8 * cores() - 1 if self._is_threaded else 0)
                yield from in_threads(partial(function, shared), [task, *more])

    def close(self) -> None:
        with uninterrupted():
            if self._starting:
                self._starting.exception()
                self._take_over()
            cluster, self._cluster = self._cluster, None
            if cluster:
                cluster.close()
