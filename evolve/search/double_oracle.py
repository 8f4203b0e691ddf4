"""The double oracle (McMahan and others, 2003), with searches as its oracles (Lanctot and others, 2017).

Each side has a population that starts with one member, and a mix of that population. In a round each side searches for
an answer to the other sides' mixes. The answers join every population, and the new mixes are an equilibrium of the
results between them. A symmetric game needs only one side, which answers its own mix.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from evolve.search.zero_sum import equilibrium, seat_equilibrium

Member = TypeVar("Member")
# From each side's population, with the weights that it has so far, to its new weights.
Solver = Callable[[list[dict[Member, float]]], Sequence[Sequence[float]]]


def zero_sum(payoffs: Callable[[list[Member], list[Member]], ArrayLike]) -> Solver[Member]:
    """The solver for two players.

    `payoffs(rows, columns)` is the table: the first side's win shares, or with one side its margins over an even share.
    """

    def solve(mixes: list[dict[Member, float]]) -> Sequence[Sequence[float]]:
        table = np.array(payoffs(list(mixes[0]), list(mixes[-1])))
        return seat_equilibrium(table) if len(mixes) == 2 else [equilibrium(table).tolist()]

    return solve


class DoubleOracle(Generic[Member]):
    """`mixes` are what to answer, and `tell` takes the answers. There is a founder for each side."""

    def __init__(self, founders: Iterable[Member], solver: Solver[Member]) -> None:
        self.mixes, self._solver = [{each: 1.0} for each in founders], solver  # a mix lists its whole population

    def tell(self, answers: Sequence[Member], solve: bool = True) -> None:
        """Unless they are solved, the newcomers have no weight and the mixes stay as they were."""
        self.mixes = [mix | {each: mix.get(each, 0.0) for each in answers} for mix in self.mixes]
        if solve:
            weights = self._solver(self.mixes)
            self.mixes = [dict(zip(*each, strict=True)) for each in zip(self.mixes, weights, strict=True)]

    def prune(self, least: float) -> None:
        """Share out the weights below `least` among the other members."""
        for mix in self.mixes:
            weights = np.array([weight if weight >= least else 0 for weight in mix.values()])
            mix.update(zip(list(mix), (weights / weights.sum()).tolist(), strict=True))
