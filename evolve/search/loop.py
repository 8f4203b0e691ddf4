"""The one loop that drives every search, a checkpoint after each generation."""

import heapq
import math
import random
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from engine.limits import Checked, Range
from engine.random import stream
from evolve.runs.journal import Journal
from evolve.search.algorithms.base import MOST_GENERATIONS as MOST_GENERATIONS
from evolve.search.algorithms.base import Algorithm, SearchSpec, State
from evolve.search.algorithms.base import Generations as Generations
from evolve.search.problem import Block, Measured, Problem, race
from evolve.search.space import Candidate, Point

MOST_POPULATION, MOST_RACING = 10_000, 12
Population = Annotated[int, Range(2, MOST_POPULATION)]
# `generation`, `metrics`, and `population`: each candidate's genes, fitness and games, best first. Some have `facts`.
Entry = dict[str, Any]
Ending = Literal["generations", "seconds", "plateau", "tolerance", "converged", "games"]
FINAL_GAMES = 4  # a final starts with this many times a generation's games


@dataclass(frozen=True)
class Stop(Checked):
    seconds: Annotated[float, Range(0, 10**9)] | None
    plateau: Generations | None
    min_gain: Annotated[float, Range(0, 1)]


@dataclass(frozen=True, kw_only=True)
class SearchSettings(Checked):
    racing: Annotated[int, Range(1, MOST_RACING)]
    finalists: Annotated[int, Range(1, 1000)]
    stop: Stop


class GameBudget(NamedTuple):
    games: int
    to_go_on: Callable[[int], int]  # the most games that a further step and the final take, after so many generations


@contextmanager
def _seeded(key: int) -> Iterator[None]:
    """DEAP draws from the global generators, which Ray and MLflow use too."""
    before = random.getstate(), np.random.get_state()
    random.seed(key)
    np.random.seed(key % 2**32)
    try:
        yield
    finally:
        random.setstate(before[0])
        np.random.set_state(before[1])


def final_rounds(finalists: int) -> int:
    return max((finalists - 1).bit_length(), 1)


def own_journal(folder: Path, identity: object) -> Journal:
    """A journal for one of a run's several searches, which only a search with the same `identity` takes up again."""
    (folder := folder / f"{zlib.crc32(repr(identity).encode()):08x}").mkdir(parents=True, exist_ok=True)
    return Journal(folder)


class Search:
    """`games` are those of a generation's first round, and `final_games` stand in for them in the final.

    All that it knows comes from the journal's entries. `entries` runs it. A caller that adds to each generation calls
    `stored`, `step` and `store` itself.
    """

    def __init__(
        self,
        problem: Problem,
        algorithm: Algorithm,
        spec: SearchSpec,
        settings: SearchSettings,
        journal: Journal,
        *,
        seed: int,
        generations: int,
        games: int,
        budget: GameBudget | None = None,
        final_games: int | None = None,
    ) -> None:
        self.budget, self._final_games = budget, final_games
        self.problem, self.algorithm, self.spec, self.settings = problem, algorithm, spec, settings
        self.journal, self.seed, self.games = journal, seed, games + games % 2
        self.generations = algorithm.generations(spec, generations)
        self.stopped_by: Ending | None = None  # a reason of the caller's own
        self.leaders: list[Candidate] = []
        self.top: dict[Candidate, float] = {}  # the highest fitness ever measured, luck included
        self.played = self.skipped = self._stale = 0
        self._highs = {"fitness_best": -math.inf, "fitness_mean": -math.inf}

    @property
    def seconds(self) -> float:
        return float(self.journal.state.get("seconds", 0.0))

    @property
    def ending(self) -> Ending | None:
        stop, done = self.settings.stop, self.journal.generations
        if self.stopped_by:
            return self.stopped_by
        if self.algorithm.has_converged(self.spec, self.journal.state.get("algorithm", {})):
            return "converged"
        if done >= self.generations:
            return "generations"
        if done and stop.seconds is not None and self.seconds >= stop.seconds:
            return "seconds"
        if stop.plateau and self._stale >= stop.plateau and not self.algorithm.exhaustive:
            return "plateau"
        return "games" if self.budget and self.played + self.budget.to_go_on(done) > self.budget.games else None

    def share_done(self, generation: int) -> float | None:
        shares = [generation / self.generations] if self.generations < MOST_GENERATIONS else []
        shares += [self.seconds / seconds] if (seconds := self.settings.stop.seconds) else []
        shares += [self.played / self.budget.games] if self.budget else []
        return min(max(shares), 1) if shares and not self.algorithm.open_ended else None

    def entries(self) -> Iterator[Entry]:
        """Every generation: first those of an earlier start, then new ones until it is time to stop."""
        yield from self.stored()
        while not self.ending:
            yield self.store(*self.step())

    def stored(self) -> Iterator[Entry]:
        """Catch up with the generations of an earlier start."""
        return map(self._absorb, self.journal.entries())

    def store(self, entry: Entry, state: State) -> Entry:
        """Keep a step, to which the caller may have added. An empty state starts the algorithm afresh."""
        self.journal.append(entry, {"algorithm": state, "seconds": self.seconds + time.monotonic() - self._started})
        return entry

    def restart(self, starts: Sequence[Point]) -> None:
        """Forget the leaders, since the problem has changed."""
        self.spec, self.leaders, self.top = self.spec._replace(starts=starts), [], {}

    def step(self) -> tuple[Entry, State]:
        """Measure the next generation, and return it with the algorithm's next state."""
        self._started, generation = time.monotonic(), self.journal.generations + 1
        algorithm, space = self.algorithm, self.problem.space
        state = self.journal.state.get("algorithm", {})
        with _seeded(stream(self.seed, "ask", generation)):
            points = algorithm.ask(self.spec, state, generation)
        candidates = [space.decode(point) for point in points]
        allowed = [each for each in candidates if self.problem.allows(each)]
        self.problem.begin(self.leaders)
        block = Block("fitness", 1 if algorithm.exhaustive else generation, range(self.games))
        racing = 1 if algorithm.exhaustive else self.settings.racing
        ranked = algorithm.ranked(race(self.problem, allowed, block, racing))
        places = {each.candidate: place for place, each in enumerate(ranked)}
        with _seeded(stream(self.seed, "tell", generation)):
            state = algorithm.tell(self.spec, state, points, [places.get(each, len(ranked)) for each in candidates])

        population = [ranked[place] for place in sorted(places[each] for each in allowed)]
        counts = {"games": sum(each.games for each in ranked), "skipped": len(candidates) - len(allowed)}
        entry = {
            "generation": generation,
            "metrics": self._statistics(population) | counts,
            "population": [[list(each.candidate), each.fitness, each.games] for each in population],
        }
        if any(facts := [self.problem.facts(each.candidate) for each in population]):
            entry["facts"] = facts
        return self._absorb(entry), state

    def _statistics(self, population: Sequence[Measured]) -> dict[str, float]:
        if not population:
            return {}
        scores, genes = np.array([each.first_round for each in population]), self.problem.space.named
        spread = {"mean": scores.mean(), "median": np.median(scores), "worst": scores.min(), "std": scores.std()}
        spread["max"] = scores.max()  # from the same games as these, which the leader's fitness is not
        numbers = {
            key: value for key, value in genes(population[0].candidate).items() if isinstance(value, int | float)
        }
        return (
            {"fitness_best": population[0].fitness}
            | {f"fitness_{name}": float(value) for name, value in spread.items()}
            | {f"best/{name}": value for name, value in numbers.items()}
        )

    def _absorb(self, entry: Entry) -> Entry:
        metrics, population = entry["metrics"], entry["population"]
        self.played, self.skipped = self.played + metrics["games"], self.skipped + metrics["skipped"]
        self.leaders += [tuple(genes) for genes, _, _ in population[:1]]
        seen = self.top | {tuple(genes): fitness for genes, fitness, _ in population}
        self.top = dict(heapq.nlargest(self.settings.finalists, seen.items(), key=lambda item: item[1]))
        gain = self.settings.stop.min_gain
        highs = {
            name: metrics[name] for name, high in self._highs.items() if metrics.get(name, -math.inf) > high + gain
        }
        self._highs, self._stale = self._highs | highs, 0 if highs else self._stale + 1
        return entry

    def final(self, keep: int = 1, progress: Callable[[float], None] = lambda done: None) -> list[Measured]:
        """Race the finalists on new dice, since the best score ever seen is mostly the luckiest."""
        ranked = self.race_finalists(self.journal.state.get("algorithm", {}), 0, keep, progress)
        self.played += sum(each.games for each in ranked)
        return ranked

    def race_finalists(
        self, state: State, number: int, keep: int = 1, progress: Callable[[float], None] = lambda done: None
    ) -> list[Measured]:
        """Each `number` has dice of its own."""
        space, count = self.problem.space, self.settings.finalists
        seeded = [space.decode(point) for point in [*self.algorithm.favourites(state), *self.spec.starts]]
        recent = [] if self.algorithm.exhaustive else list(dict.fromkeys(reversed(self.leaders)))[: count // 2]
        field = seeded + list(dict.fromkeys([*recent, *self.top]))[:count]
        self.problem.begin(self.leaders)
        games = FINAL_GAMES * (self._final_games or self.games)
        block, rounds = Block("final", number, range(games)), final_rounds(count)
        return race(self.problem, filter(self.problem.allows, field), block, rounds, keep, progress)
