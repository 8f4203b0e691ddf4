"""Equilibria for more than two players, whose table of results is too large to fill. It is measured where needed.

At an equilibrium no player gains by changing alone. Unlike that of two players it guarantees nothing, since two others
who change together may take more, and there may be several with unlike results.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import TypeVar

import numpy as np

from evolve.search.zero_sum import TIE, Matrix

Member = TypeVar("Member")
Company = tuple[int, ...]  # the members at a table, in rising order
# For each company, what each of its members wins in one seat, on average over the seats and their orders.
Measure = Callable[[list[Company]], Sequence[Mapping[int, float]]]
_MOST_MIXED = 6  # members, whose companies at a table of eight are 1,287
_LEAST_WEIGHT = 0.001


class SymmetricGame:
    """`count` members, any of whom may take any number of the seats."""

    def __init__(self, count: int, seats: int, measure: Measure) -> None:
        self.count, self.seats, self._measure = count, seats, measure
        self._known: dict[Company, Mapping[int, float]] = {}

    def _shares(self, members: Sequence[int], others: Sequence[int]) -> Callable[[Matrix], Matrix]:
        """What each member wins as a function of the weights with which `others` fill the rest of its table."""
        rests = list(combinations_with_replacement(others, self.seats - 1))
        tables = [[tuple(sorted((each, *rest))) for rest in rests] for each in members]
        new = sorted({company for row in tables for company in row} - self._known.keys())
        self._known.update(zip(new, self._measure(new), strict=True))
        shares = np.array([[self._known[x][each] for x in row] for each, row in zip(members, tables, strict=True)])
        counts = [[rest.count(each) for each in others] for rest in rests]
        orders = np.array([math.factorial(self.seats - 1) / math.prod(map(math.factorial, each)) for each in counts])
        powers = np.array(counts)
        return lambda weights: np.asarray(shares @ (orders * np.prod(weights**powers, axis=1)))

    def against(self, mix: Mapping[int, float]) -> Matrix:
        """What each member wins at a table whose other seats are drawn from the mix."""
        return self._shares(range(self.count), list(mix))(np.array([*mix.values()]))

    def _solved(self, members: list[int]) -> dict[int, float]:
        """The mix of these against which they gain least. The first one that leaves no gain is taken."""
        from scipy.optimize import minimize

        shares, alone = self._shares(members, members), np.eye(len(members))[::-1]

        def regret(weights: Matrix) -> float:
            won = 100 * shares(weights)  # in points, which suits the solver's tolerances
            return float(np.square(np.maximum(won - weights @ won, 0)).sum())

        found = list(alone)
        whole = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
        for start in [alone.mean(axis=0), *(0.7 * alone + 0.3 / len(members))]:
            if min(map(regret, found)) > TIE:
                bounds = [(0, 1)] * len(members)
                found.append(minimize(regret, start, method="SLSQP", bounds=bounds, constraints=whole, tol=1e-14).x)
        best = min(found, key=regret)
        best = np.where(best >= _LEAST_WEIGHT, best, 0)
        return {each: weight for each, weight in zip(members, (best / best.sum()).tolist(), strict=True) if weight}

    def equilibrium(self, start: Sequence[int]) -> dict[int, float]:
        """A mix for all seats against which no member gains, as far as a few of them can make one.

        It is solved among the members of `start`, and again whenever another that gains most against it has joined.
        """
        members = list(start)[-_MOST_MIXED:]
        for _ in range(2 * _MOST_MIXED):
            won = self.against(mix := self._solved(members))
            best = int(won.argmax())
            if best in members or won[best] <= won[members].max() + TIE:
                break
            members = [*sorted(members, key=lambda each: mix.get(each, 0))[1 - _MOST_MIXED :], best]
        return mix


def fictitious_play(
    mixes: Sequence[Mapping[Member, float]],
    shares: Callable[[int, list[tuple[int, tuple[Member, ...]]]], Sequence[float]],
    steps: int,
) -> list[list[float]]:
    """Weights for each seat's members, where the seats differ (Brown, 1951).

    In each step, every seat plays the member that would have won most in all steps so far. `shares(step, tries)` gives
    what a seat wins at a table, for each pair of them. The first third of the steps has no part in the weights.
    """
    table = tuple(max(mix, key=mix.__getitem__) for mix in mixes)
    totals, played = [dict.fromkeys(mix, 0.0) for mix in mixes], list[tuple[Member, ...]]()
    for step in range(steps):
        tries = [(seat, (*table[:seat], x, *table[seat + 1 :])) for seat, mix in enumerate(mixes) for x in mix]
        for (seat, tried), share in zip(tries, shares(step, tries), strict=True):
            totals[seat][tried[seat]] += share
        played.append(table := tuple(max(each, key=each.__getitem__) for each in totals))
    counts = map(Counter, zip(*played[steps // 3 :], strict=True))
    return [[own[each] / own.total() for each in mix] for mix, own in zip(mixes, counts, strict=True)]
