"""What the jobs of one launch share: the workers, and whoever watches."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from evolve.runtime.workers import Workers
from evolve.settings.common import Recorded

if TYPE_CHECKING:
    from evolve.runs.run import Run

Result = dict[str, Any]


class Watcher:
    """Hears how a job is doing. This one stays silent. To cancel a job, raise from `progress`."""

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        """`done` runs from 0 to 1, and is None where no end is known."""

    def note(self, text: str) -> None:
        """Something that the user should read."""

    def job(self, number: int, total: int, name: str) -> None:
        """A job of a sweep starts."""


class Session:
    run: "Run"  # of the job in hand, if it leaves a run folder

    def __init__(self, watcher: Watcher | None = None) -> None:
        self.watcher = watcher or Watcher()
        self.progress = self.watcher.progress
        self.notes: list[str] = []
        self._workers = Workers()

    def note(self, *texts: str) -> None:
        for text in texts:
            if text not in self.notes:
                self.notes.append(text)
                self.watcher.note(text)

    def reporter(self, task: str) -> Callable[[float], None]:
        """A function that tells the watcher how much of a task is done."""
        return partial(self.progress, task)

    def workers(self, settings: Recorded) -> Workers:
        """The workers for a job. One Ray cluster serves all the jobs of a sweep that ask for the same."""
        wanted = settings.workers, settings.ray.address
        if wanted == (0, None):
            return Workers()
        if wanted != (self._workers.wanted, self._workers.address):
            self.close()
            self._workers = Workers(*wanted, partial(self.progress, "Starting Ray", None))
        return self._workers

    def close(self) -> None:
        self._workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
