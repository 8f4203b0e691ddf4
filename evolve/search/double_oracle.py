"""The double oracle (McMahan and others, 2003), with searches as its oracles (Lanctot and others, 2017).

Each side has a population that starts with one member, and a mix of that population. In a round each side searches for
an answer to the other side's mix. The answers join every population, and the new mixes are the equilibrium of the table
of results between them. A symmetric game needs only one side, which answers its own mix.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from evolve.search.zero_sum import equilibrium, seat_equilibrium

Member = TypeVar("Member")


class DoubleOracle(Generic[Member]):
    """`ask` says what to answer, and `tell` takes the answers. There is a founder for each side.

    `payoffs(rows, columns)` is the table: the first side's win shares, or with one side its margins over an even share.
    """

    def __init__(self, founders: Iterable[Member], payoffs: Callable[[list[Member], list[Member]], ArrayLike]) -> None:
        self.mixes, self._payoffs = [{each: 1.0} for each in founders], payoffs  # a mix lists its whole population

    def ask(self) -> list[dict[Member, float]]:
        """For each side, the mix that it must answer."""
        return self.mixes[::-1]

    def tell(self, answers: Sequence[Member], solve: bool = True) -> None:
        """Unless the table is solved, the newcomers have no weight and the mixes stay as they were."""
        self.mixes = [mix | {each: mix.get(each, 0.0) for each in answers} for mix in self.mixes]
        if solve:
            table = np.array(self._payoffs(list(self.mixes[0]), list(self.mixes[-1])))
            weights = seat_equilibrium(table) if len(self.mixes) == 2 else [equilibrium(table).tolist()]
            self.mixes = [dict(zip(*each, strict=True)) for each in zip(self.mixes, weights, strict=True)]

    def prune(self, least: float) -> None:
        """Share out the weights below `least` among the other members."""
        for mix in self.mixes:
            weights = np.array([weight if weight >= least else 0 for weight in mix.values()])
            mix.update(zip(list(mix), (weights / weights.sum()).tolist(), strict=True))
