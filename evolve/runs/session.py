"""What the jobs of one launch share: the workers, the work in the background, and whoever watches."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

from evolve.runs.background import Background
from evolve.runs.run import Run, figure_note
from evolve.runtime.workers import Workers
from evolve.settings.recorded import Recorded


class Watcher:
    """Hears how a job is doing. This one stays silent. To cancel a job, raise from `progress`."""

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        """`done` runs from 0 to 1, and is None where no end is known."""

    def note(self, text: str) -> None:
        """Something that the user should read."""

    def job(self, number: int, total: int, name: str) -> None:
        """A job of a sweep starts."""


class Session:
    run: Run  # of the job in hand, if it leaves a run folder

    def __init__(self, watcher: Watcher | None = None) -> None:
        self.watcher, self.background = watcher or Watcher(), Background()
        self.notes: list[str] = []
        self.jobs_left = 1
        self._workers = Workers()

    def progress(self, task: str, done: float | None, detail: str = "") -> None:
        self.background.tell(self.watcher.note)
        self.watcher.progress(task, done, detail)

    def reporter(self, task: str) -> Callable[[float], None]:
        """A function that tells the watcher how much of a task is done."""
        return partial(self.progress, task)

    def note(self, *texts: str) -> None:
        for text in texts:
            if text not in self.notes:
                self.notes.append(text)
                self.watcher.note(text)

    @contextlib.contextmanager
    def drawing(self) -> Iterator[None]:
        """Draw figures in this block. One that fails costs a note, and never the result."""
        self.progress("Drawing", None)
        try:
            yield
        except Exception as error:
            self.note(figure_note(error))

    def workers(self, settings: Recorded) -> Workers:
        """The workers for a job. One Ray cluster serves all the jobs of a sweep that ask for the same."""
        wanted = settings.workers, settings.ray.address
        if wanted == (0, None):
            return Workers()
        if wanted != (self._workers.wanted, self._workers.address):
            self.stop_workers()
            self._workers = Workers(*wanted, self.progress, self.watcher.note)
        self._workers.jobs_left, self.jobs_left = self.jobs_left, 1  # only a job's main work speaks for the others
        return self._workers

    def stop_workers(self) -> None:
        self._workers.close()

    def wait(self) -> None:
        """Wait until every run so far has its figures and its record, and MLflow has them too."""
        self.background.wait(partial(self.progress, "Saving the results", None))
        self.background.tell(self.watcher.note)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.stop_workers()
        finally:
            self.background.close()
            self.background.tell(self.watcher.note)
