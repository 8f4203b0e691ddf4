"""The tally of a match with more than two players.

A deal's results are too many to count as one code, so each share has a histogram of what the deals were worth to it.
Worth is counted in whole parts of a win, so that equal leaders split it exactly.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate, mean_share
from evolve.matches.tally import Columns, Tally, histogram, histograms, parts_of_a_win, totals_of


def share_names(table_size: int) -> list[str]:
    """Every share that a table has. `p` names follow the player, and `seat` names the seat."""
    numbers = range(1, table_size + 1)
    return [
        *(f"p{number}_win" for number in numbers),
        "draw",
        "infinite",
        *(f"p{number}_share" for number in numbers),
        *(f"seat{number}_share" for number in numbers),
    ]


@cache
def _worths(table_size: int) -> dict[str, NDArray[Any]]:
    """The parts that a game adds to each share, by its rotation and its winners."""
    seats, whole = np.arange(table_size), parts_of_a_win(table_size)
    leads = np.arange(2**table_size) >> seats[:, None] & 1
    leaders = leads.sum(axis=0)
    by_seat = leads * whole // np.maximum(leaders, 1)
    by_player = by_seat[(seats[:, None] - seats) % table_size]
    worths = *(by_player * (leaders == 1)), whole * (leaders > 1), whole * (leaders == 0), *by_player, *by_seat
    shape = table_size, 2**table_size
    return {name: np.resize(worth, shape) for name, worth in zip(share_names(table_size), worths, strict=True)}


def exact_table_shares(chances: NDArray[Any], table_size: int) -> dict[str, float]:
    """Every share, from the chance of each set of winners in each game of a deal."""
    games, whole = len(chances), parts_of_a_win(table_size)
    return {name: float((chances * worth[:games]).sum()) / games / whole for name, worth in _worths(table_size).items()}


def parts_by_deal(winners: NDArray[Any], table_size: int, names: Iterable[str]) -> list[NDArray[Any]]:
    """What each deal is worth to each of these shares. `winners` has a row for each deal, with a bit for each seat."""
    places = np.ascontiguousarray(winners.T) + (np.arange(winners.shape[1])[:, None] << table_size)
    return [_worths(table_size)[name].take(places).sum(axis=0) for name in names]


@dataclass(frozen=True)
class TableTally(Tally):
    """Its `numbers` also hold the shares' histograms, in parts, and its trials are those of `p1_share`."""

    @classmethod
    def of_table(cls, columns: Columns, table_size: int, summed: Collection[str] = ()) -> Tally:
        """Tally one match: every share, and a histogram of each column that is not summed."""
        (tally,) = cls.of_tables(columns, [len(columns["winners"])], table_size, share_names(table_size), summed)
        numbers = {name: histogram(each.ravel()) for name, each in columns.items() if name not in ("winners", *summed)}
        flags = frozenset(name for name in numbers if columns[name].dtype == bool)
        return replace(tally, numbers=numbers | tally.numbers, flags=flags)

    @classmethod
    def of_tables(
        cls, columns: Columns, deals: Sequence[int], table_size: int, shares: Sequence[str], summed: Collection[str]
    ) -> list[Tally]:
        """Tally the matches that follow each other in the columns, with this many deals each."""
        winners = columns["winners"]
        counted = zip(*(histograms(each, deals) for each in parts_by_deal(winners, table_size, shares)), strict=True)
        numbers = (dict[str, Counter[float]](zip(shares, each, strict=True)) for each in counted)
        return [
            cls(own["p1_share"], winners.shape[1] > 1, own, totals=totals, table_size=table_size)
            for own, totals in zip(numbers, totals_of(columns, deals, summed), strict=True)
        ]

    def _read(self, name: str, statistic: str) -> Estimate:
        if name not in _worths(self.table_size):
            return super()._read(name, statistic)
        parts, counts = zip(*sorted(self.numbers[name].items()), strict=True)
        whole = self.games_per_deal * parts_of_a_win(self.table_size)
        return mean_share(np.divide(parts, whole), counts)

    def parts_won(self) -> int:
        return sum(int(parts) * count for parts, count in self.trials.items())
