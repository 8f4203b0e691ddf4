"""Random search: each generation is drawn afresh. It is the yardstick for the others."""

from dataclasses import dataclass

from evolve.search.algorithms.base import Algorithm, SearchSpec, State
from evolve.search.space import Point


@dataclass(frozen=True)
class RandomSearch(Algorithm):
    in_words = "random search"
    ranks_fronts = True

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        return spec.random_points(spec.population)
