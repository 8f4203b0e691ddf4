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

import numpy as np

from engine.errors import UserError
from engine.limits import Checked, Range
from evolve.search.problem import Measured
from evolve.search.space import Point, Space

MOST_GRID = 1_000_000
State = dict[str, Any]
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

    def check(self, spec: SearchSpec) -> None:
        """Refuse what it cannot do."""

    def generations(self, spec: SearchSpec, asked: int) -> int:
        return asked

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


def _individuals(points: Sequence[Point], ranks: Sequence[int]) -> list[_Individual]:
    from deap import base

    class Rank(base.Fitness):  # type: ignore[misc]
        weights = (-1.0,)

    made = [_Individual(point) for point in points]
    for individual, rank in zip(made, ranks, strict=True):
        individual.fitness = Rank((rank,))
    return made


@dataclass(frozen=True)
class Genetic(Algorithm):
    elites: Annotated[int, Range(0, 10_000)]
    tournament: Annotated[int, Range(1, 1000)]
    crossover: Chance
    mutation: Chance
    sigma: Step
    group: ClassVar[str] = "algorithm"  # of the config

    def check(self, spec: SearchSpec) -> None:
        if self.elites >= spec.population:
            raise UserError(f"population: {spec.population} must be more than {self.group}.elites, {self.elites}")

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        from deap import algorithms, base, tools

        if not state:
            return [*spec.starts, *spec.random_points(spec.population - len(spec.starts))]
        parents = _individuals(state["points"], state["ranks"])
        toolbox = base.Toolbox()
        toolbox.register("mate", tools.cxBlend, alpha=0.5)
        chance = max(1 / max(len(spec.space.genes), 1), 0.2)
        toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=self.sigma, indpb=chance)
        chosen = tools.selTournament(parents, spec.population - self.elites, self.tournament)
        children = algorithms.varAnd(chosen, toolbox, self.crossover, self.mutation)
        return [[1 - abs(x % 2 - 1) for x in each] for each in [*tools.selBest(parents, self.elites), *children]]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        return {"points": points, "ranks": ranks}


@dataclass(frozen=True)
class Cma(Algorithm):
    sigma: Step
    start_sigma: Step
    separable: bool
    restart: Step
    _ARRAYS: ClassVar[tuple[str, ...]] = ("centroid", "pc", "ps", "C", "B", "diagD", "BD")

    def _strategy(self, spec: SearchSpec, state: State) -> Any:
        from deap import cma

        sigma = self.start_sigma if spec.starts else self.sigma
        strategy = cma.Strategy([0.5] * len(spec.space.genes), state.get("sigma", sigma), lambda_=spec.population)
        if self.separable:
            # A diagonal has far fewer numbers to learn, and so may learn this much faster.
            faster = min((strategy.dim + 2) / 3, 1 / (strategy.ccov1 + strategy.ccovmu))
            strategy.ccov1, strategy.ccovmu = faster * strategy.ccov1, faster * strategy.ccovmu
        for name in state.keys() & self._ARRAYS:
            setattr(strategy, name, np.array(state[name]))
        strategy.update_count = state.get("updates", 0)
        return strategy

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        if not state:
            # The best of a first generation that covers the whole space, or of the starts, becomes the centre.
            return list(spec.starts) or spec.random_points(spec.population)
        return [[float(x) for x in point] for point in self._strategy(spec, state).generate(list)]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        if not state:
            best = np.argsort(ranks, kind="stable")[: 1 if spec.starts else max(len(points) // 4, 1)]
            return {"centroid": np.array(points)[best].mean(axis=0).tolist()}
        strategy = self._strategy(spec, state)
        with np.errstate(invalid="ignore"):
            strategy.update(_individuals(points, ranks))
            if self.separable:
                strategy.C, strategy.B = np.diag(np.diag(strategy.C)), np.eye(strategy.dim)
                strategy.BD = np.sqrt(strategy.C)
                strategy.diagD = np.diag(strategy.BD)
        # A search that has closed in on one top may have missed a higher one, so it opens up again from there.
        steps = strategy.sigma * strategy.diagD
        least = min(self.restart, self.sigma / 2, self.start_sigma / 2 if spec.starts else 1)  # or it would never move
        if not (1e-7 < steps.min() <= steps.max() < 1e3 and np.log(steps).mean() > np.log(least)):
            return {"centroid": state["centroid"], "sigma": self.sigma}
        arrays = {name: getattr(strategy, name).tolist() for name in self._ARRAYS}
        return arrays | {"sigma": float(strategy.sigma), "updates": strategy.update_count}

    def favourites(self, state: State) -> list[Point]:
        return [state["centroid"]] if state else []


@dataclass(frozen=True)
class Nsga2(Algorithm):
    """NSGA-II (Deb and others, 2002). The parents are measured again beside their children, on the same dice."""

    ranks_fronts = needs_fronts = True
    crossover: Chance
    crossover_eta: Annotated[float, Range(0, 1000)]
    mutation_eta: Annotated[float, Range(0, 1000)]

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        from deap import algorithms, base, tools

        if not state:
            return [*spec.starts, *spec.random_points(2 * spec.population - len(spec.starts))]
        parents, toolbox = _individuals(state["points"], range(len(state["points"]))), base.Toolbox()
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

        individuals = [_Individual([place]) for place in range(len(measured))]
        for individual, each in zip(individuals, measured, strict=True):
            individual.fitness = Objectives(each.objectives)
        fronts = tools.sortNondominated(tools.selNSGA2(individuals, len(individuals)), len(individuals))
        fronts = (
            sorted(own, key=lambda x: (x.fitness.crowding_dist, x.fitness.values), reverse=True) for own in fronts
        )
        return [measured[int(place)] for front in fronts for (place,) in front]

    def tell(self, spec: SearchSpec, state: State, points: list[Point], ranks: list[int]) -> State:
        best = dict(sorted(zip(ranks, points, strict=True)))  # points of one candidate share their rank
        return {"points": list(best.values())[: spec.population]}


@dataclass(frozen=True)
class Grid(Algorithm):
    exhaustive = ranks_fronts = True
    batch: Annotated[int, Range(1, 100_000)]

    def check(self, spec: SearchSpec) -> None:
        if (size := spec.space.grid_size) > MOST_GRID:
            raise UserError(
                f"The grid has {size:,} points, and the limit is {MOST_GRID:,}. "
                "Use coarser steps or fewer free settings, or evolve instead."
            )

    def generations(self, spec: SearchSpec, asked: int) -> int:
        return -(-spec.space.grid_size // self.batch)

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        numbers = range(spec.space.grid_size)[(generation - 1) * self.batch : generation * self.batch]
        return [spec.space.grid_point(number) for number in numbers]


@dataclass(frozen=True)
class RandomSearch(Algorithm):
    ranks_fronts = True

    def ask(self, spec: SearchSpec, state: State, generation: int) -> list[Point]:
        return spec.random_points(spec.population)


ALGORITHMS: dict[str, type[Algorithm]] = {
    "ga": Genetic,
    "cma": Cma,
    "nsga2": Nsga2,
    "grid": Grid,
    "random": RandomSearch,
}
