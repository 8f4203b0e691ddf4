"""One map that runs blocks of work, in this process or on Ray."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers(Protocol):
    count: int

    def map(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """`function(shared, task)` for each task, in order. `shared` is shipped once, however large."""

    def close(self) -> None: ...


class InProcess:
    count = 1

    def map(
        self, function: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]
    ) -> Iterator[Result]:
        return (function(shared, task) for task in tasks)

    def close(self) -> None:
        pass
