"""NSGA-II (Deb and others, 2002), for several objectives at once.

The parents are measured again beside their children, on the same dice. The best fronts survive, and within a front
those candidates that lie furthest from their neighbours.
"""

from dataclasses import dataclass
from typing import Annotated

from engine.limits import Range
from evolve.search.algorithms.base import Algorithm, Chance, SearchSpec, State, individuals
from evolve.search.problem import Measured
from evolve.search.space import Point


@dataclass(frozen=True)
class Nsga2(Algorithm):
    in_words = "NSGA-II (simulated binary crossover, polynomial mutation, parents measured again each generation)"
    ranks_fronts = needs_fronts = True
    crossover: Chance
    crossover_eta: Annotated[float, Range(0, 1000)]
    mutation_eta: Annotated[float, Range(0, 1000)]

    def most_points(self, spec: SearchSpec, generation: int) -> int:
        return max(2 * spec.population, len(spec.starts))

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        from deap import algorithms, base, tools

        if not state:
            return [*spec.starts, *spec.random_points(2 * spec.population - len(spec.starts))]
        parents, toolbox = individuals(state["points"], range(len(state["points"]))), base.Toolbox()
        toolbox.register("mate", tools.cxSimulatedBinaryBounded, eta=self.crossover_eta, low=0, up=1)
        chance = 1 / len(spec.space.genes)
        toolbox.register("mutate", tools.mutPolynomialBounded, eta=self.mutation_eta, low=0, up=1, indpb=chance)
        children = algorithms.varAnd(tools.selTournament(parents, spec.population, 2), toolbox, self.crossover, 1)
        return [list(each) for each in (*parents, *children)]

    def ranked(self, measured: list[Measured]) -> list[Measured]:
        """Sort by front, and within one by crowding distance. The best by the first objective leads."""
        from deap import base, tools

        class Objectives(base.Fitness):  # type: ignore[misc]
            weights = (1.0,) * len(measured[0].objectives)

        places = individuals([[place] for place in range(len(measured))], range(len(measured)))
        for place, each in zip(places, measured, strict=True):
            place.fitness = Objectives(each.objectives)
        fronts = tools.sortNondominated(tools.selNSGA2(places, len(places)), len(places))
        fronts = (
            sorted(own, key=lambda x: (x.fitness.crowding_dist, x.fitness.values), reverse=True) for own in fronts
        )
        return [measured[int(place)] for front in fronts for (place,) in front]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        best = dict(sorted(zip(ranks, points, strict=True)))  # points of one candidate share their rank
        return {"points": list(best.values())[: spec.population]}
