"""What the jobs of one launch share: the workers, and whoever watches."""

from typing import TYPE_CHECKING, Any, Self

from engine.threads import cores
from evolve.runtime.workers import InProcess, Workers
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
        self._cluster: tuple[tuple[int, str | None], Workers] | None = None

    def note(self, *texts: str) -> None:
        for text in texts:
            if text not in self.notes:
                self.notes.append(text)
                self.watcher.note(text)

    def workers(self, settings: Recorded, small: bool = False) -> Workers:
        """Ray starts when it is first needed, and then serves the whole sweep."""
        if not settings.ray.address and (settings.workers == 0 or (settings.workers is None and small)):
            return InProcess()
        wanted = settings.workers or cores(), settings.ray.address
        if not self._cluster or self._cluster[0] != wanted:
            from evolve.runtime.cluster import RayWorkers

            self.close()
            self.progress("Starting Ray", None)
            self._cluster = wanted, RayWorkers(*wanted)
        return self._cluster[1]

    def close(self) -> None:
        cluster, self._cluster = self._cluster, None
        if cluster:
            cluster[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
