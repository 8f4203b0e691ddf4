"""What a command is: settings, a computation, and a result that is saved and shown."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from typing_extensions import TypeVar

from evolve.runs.results import Fields, Result
from evolve.runs.session import Session
from evolve.settings.common import Config
from evolve.settings.no_effect import Effects
from evolve.settings.sources import FileReader

Job = TypeVar(
    "Job", default=Any
)  # has `settings`; if those are `Recorded`, they name no other file, and it has a `title` too
Found = TypeVar("Found", bound=Result, default=Any)
Lines = Iterable[Any]  # text and tables for the terminal


@dataclass(frozen=True)
class Command(Generic[Job, Found]):
    settings: type
    result: type[Found]
    check: Callable[[Config], Job]  # refuses bad settings quickly, and writes nothing
    run: Callable[[Job, Session], Found]  # only a search writes into its run folder as it goes
    show: Callable[[Found], Lines]
    save: Callable[[Job, Found, Session], Found] = lambda job, result, session: result  # may add its files' paths
    next_steps: Callable[[Found, Sequence[str]], Iterable[list[str]]] = lambda result, store: ()
    sum_up: Callable[[Sequence[Found]], Fields] = lambda jobs: {}  # more fields for the result of a sweep
    show_sum: Callable[[Fields], Lines] = lambda result: ()
    serve: Callable[[Job], None] | None = None  # runs until it is stopped, after the result has been shown
    file_groups: Mapping[str, FileReader] = field(default_factory=dict)  # these three are as in `Launch`
    implied_options: Callable[[Config], Mapping[str, str]] = lambda config: {}
    ignored: Sequence[str] = ()
    effects: Effects = field(default_factory=Effects)
    figures: Sequence[str] = ()  # the modules that draw for it in the sidecar, which loads them while it runs

    def lines(self, result: Fields) -> Lines:
        """Lay out a result as it is stored or printed in JSON."""
        return self.show(self.result.from_json(result))

    def perform(self, job: Job, session: Session) -> Fields:
        return self.save(job, self.run(job, session), session).as_json()
