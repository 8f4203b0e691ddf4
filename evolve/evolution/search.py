"""A search against a given pool, and what any kind of search hands on when it has ended."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from evolve.evolution.champion import measure
from evolve.evolution.fitness import PoolProblem
from evolve.evolution.settings import Job
from evolve.files.persona_file import Player
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.search.loop import Entry, Search
from evolve.search.problem import Measured, Problem
from evolve.settings.pool import Member


class Outcome(NamedTuple):
    finalists: Sequence[Measured]  # the champion first
    pool: tuple[Member, ...]  # that the champion is measured against
    fields: Fields = {}  # noqa: RUF012
    figures: Sequence[Callable[[], Any]] = ()


class JobSearch(Search):
    """The search of one run of `evolve`."""

    has_landscape = True  # whether a grid over its genes can be drawn

    def __init__(self, problem: Problem, job: Job, session: Session) -> None:
        settings, self.job, self.session = job.settings, job, session
        assert settings.generations and settings.games
        super().__init__(
            problem, job.algorithm, job.spec, settings, session.run.journal,
            seed=settings.fixed_seed, generations=settings.generations, games=settings.games,
        )  # fmt: skip

    def prepare(self) -> None:
        """Do what comes before the first generation."""

    def fitness_label(self) -> str:
        aim = "worst" if self.job.objectives[0].name == "worst" else "mean"
        return f"{aim} win share against the {'mix' if self.job.settings.pool.self_play else 'pool'} (%)"

    def marks(self, result: Fields) -> dict[str, float]:
        """The levels that the figure of convergence shows beside the fitness."""
        settings, key = self.job.settings, "worst_win_share" if self.job.objectives[0].name == "worst" else "win_share"
        return {} if settings.league or settings.pool.self_play else {"the champion on fresh games": result[key]}

    def status(self, entry: Entry) -> str:
        """Say in a few words where the search stands."""
        genes, fitness, _ = entry["population"][0]
        if self.algorithm.exhaustive:
            genes, fitness = next(iter(self.top.items()))
        shown = [f"{name}={value}" for name, value in self.spec.space.named(genes).items()] if len(genes) <= 4 else []
        return " ".join([f"generation {entry['generation']}, best {fitness:.2%}", *shown])

    def outcome(self) -> Outcome:
        """Choose the champion, and write the files of this kind of search."""
        return Outcome(self.final(progress=self.session.reporter("Racing the finalists")), self.job.pool)

    def measure(self, job: Job, champion: Player[Any]) -> Fields:
        """The champion's result against the pool of `job`, and against those that were held out."""
        return measure(job, champion, self.session)

    def from_result(self, result: Fields) -> Mapping[str, float | None]:
        """The figures of this kind of search that need the champion's result. They are metrics too."""
        return {}


class PoolSearch(JobSearch):
    problem: PoolProblem

    def __init__(self, job: Job, session: Session) -> None:
        super().__init__(PoolProblem(job, session), job, session)

    def prepare(self) -> None:
        self.problem.expect_search()
        self.problem.check_finishing()
