"""One map that runs tasks, in this process or on Ray."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from engine.threads import cores
from evolve.runtime.cluster import Cluster

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
_SMALL_SECONDS = 8.0  # such work is done in this process before Ray would have paid for its start


class Workers:
    """`wanted` Ray workers, or all cores for large work if it is None. Ray starts when it is first needed."""

    def __init__(
        self, wanted: int | None = 0, address: str | None = None, starting: Callable[[], None] = lambda: None
    ) -> None:
        self.wanted, self.address, self._starting = wanted, address, starting
        self._cluster: Cluster | None = None

    @property
    def count(self) -> int:
        return self._cluster.count if self._cluster else 1

    def expect(self, seconds: float) -> None:
        """Get ready for about this much work."""
        if not self._cluster and (self.address or self.wanted or (self.wanted is None and seconds > _SMALL_SECONDS)):
            self._starting()
            self._cluster = Cluster(self.wanted or cores(), self.address)

    def map(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """`function(shared, task)` for each task, in order. `shared` is shipped once, however large."""
        if self._cluster:
            return self._cluster.map(function, shared, tasks)
        return (function(shared, task) for task in tasks)

    def close(self) -> None:
        cluster, self._cluster = self._cluster, None
        if cluster:
            cluster.close()
