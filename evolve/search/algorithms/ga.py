"""A genetic algorithm.

The elites go on unchanged, and are measured again. Tournaments choose the other parents, whose genes are blended in
pairs and then moved by Gaussian noise.
"""

from dataclasses import dataclass
from typing import Annotated

from engine.errors import UserError
from engine.limits import Range
from evolve.search.algorithms.base import Algorithm, Chance, SearchSpec, State, Step, individuals
from evolve.search.space import Point


@dataclass(frozen=True)
class Genetic(Algorithm):
    elites: Annotated[int, Range(0, 10_000)]
    tournament: Annotated[int, Range(1, 1000)]
    crossover: Chance
    mutation: Chance
    sigma: Step

    @property
    def in_words(self) -> str:
        steps = f"tournaments of {self.tournament}, blend crossover, Gaussian mutation, elites: {self.elites}"
        return f"a genetic algorithm ({steps})"

    def check(self, spec: SearchSpec, key: str = "algorithm") -> None:
        if self.elites >= spec.population:
            raise UserError(f"population: {spec.population} must be more than {key}.elites, {self.elites}")

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        from deap import algorithms, base, tools

        if not state:
            return [*spec.starts, *spec.random_points(spec.population - len(spec.starts))]
        parents = individuals(state["points"], state["ranks"])
        toolbox = base.Toolbox()
        toolbox.register("mate", tools.cxBlend, alpha=0.5)
        chance = max(1 / max(len(spec.space.genes), 1), 0.2)
        toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=self.sigma, indpb=chance)
        chosen = tools.selTournament(parents, spec.population - self.elites, self.tournament)
        children = algorithms.varAnd(chosen, toolbox, self.crossover, self.mutation)
        return [[1 - abs(x % 2 - 1) for x in each] for each in [*tools.selBest(parents, self.elites), *children]]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        return {"points": points, "ranks": ranks}
