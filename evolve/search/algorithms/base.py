"""Search algorithms as ask and tell over plain data, so that a checkpoint is JSON.

They are told ranks, not scores, since racing measures candidates on different numbers of games, and one
for several objectives first sets those ranks from the objectives. They draw from the global generators, as DEAP does;
the loop seeds those. DEAP is imported late, because it is slow to.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple

from engine.limits import Checked, Range
from evolve.search.problem import Measured
from evolve.search.space import Point, Space

MOST_GRID = MOST_GENERATIONS = 1_000_000
State = dict[str, Any]
Generations = Annotated[int, Range(1, MOST_GENERATIONS)]
Chance = Annotated[float, Range(0, 1)]
Step = Annotated[float, Range(0.0001, 1)]


class SearchSpec(NamedTuple):
    """What an algorithm is set to work on."""

    space: Space
    population: int
    starts: Sequence[Point] = ()

    def random_points(self, count: int) -> list[Point]:
        return [[random.random() for _ in self.space.genes] for _ in range(count)]


@dataclass(frozen=True)
class Algorithm(Checked, ABC):
    name: str
    # An exhaustive one measures every candidate once, all on the same dice.
    exhaustive: ClassVar[bool] = False
    # Whether it can search for several objectives at once, and whether it can only do that.
    ranks_fronts: ClassVar[bool] = False
    needs_fronts: ClassVar[bool] = False
    open_ended: ClassVar[bool] = False  # it stops when it has converged, so nobody knows how much is left

    @property
    def in_words(self) -> str:
        """What a report's methods call it."""
        return f"the algorithm {self.name}"

    def check(self, spec: SearchSpec, key: str = "algorithm") -> None:
        """Refuse what it cannot do. `key` is the setting that chose it."""

    def generations(self, spec: SearchSpec, asked: int) -> int:
        return asked

    def most_points(self, spec: SearchSpec, generation: int) -> int:
        """It asks for no more. A budget of games counts on that."""
        return max(spec.population, len(spec.starts))

    @abstractmethod
    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        """The points to measure. `state` is empty in generation 1."""

    def ranked(self, measured: list[Measured]) -> list[Measured]:
        """The order of the ranks, from that of the race."""
        return measured

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        """The next state. Rank 0 is the best."""
        return state

    def has_converged(self, spec: SearchSpec, state: State) -> bool:
        """Whether it has nothing left to ask."""
        return False

    def favourites(self, state: State) -> list[Point]:
        """Points that deserve a place in the final although they were never measured."""
        return []


class _Individual(list[float]):
    fitness: Any


def individuals(points: Sequence[Point], ranks: Sequence[int]) -> list[_Individual]:
    """The points as DEAP takes them."""
    from deap import base

    class Rank(base.Fitness):  # type: ignore[misc]
        weights = (-1.0,)

    made = [_Individual(point) for point in points]
    for individual, rank in zip(made, ranks, strict=True):
        individual.fitness = Rank((rank,))
    return made
