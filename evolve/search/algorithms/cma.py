"""CMA-ES (Hansen and Ostermeier, 2001).

Each generation is drawn from a normal distribution. Its centre moves to the better half, and it stretches along the
steps that paid, so it learns how far to go in each gene.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from evolve.search.algorithms.base import Algorithm, SearchSpec, State, Step, individuals
from evolve.search.space import Point


@dataclass(frozen=True)
class Cma(Algorithm):
    sigma: Step
    start_sigma: Step
    separable: bool
    restart: Step
    _ARRAYS: ClassVar[tuple[str, ...]] = ("centroid", "pc", "ps", "C", "B", "diagD", "BD")

    @property
    def in_words(self) -> str:
        name = "sep-CMA-ES (CMA-ES with a diagonal covariance matrix)" if self.separable else "CMA-ES"
        return f"{name} with restarts"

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
            strategy.update(individuals(points, ranks))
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
