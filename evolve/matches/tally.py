"""Games as histograms, which add up exactly however the games were split, and what can be read from them."""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Z, mean_share, wilson

# A row for each game. `result` is a place in RESULTS, and a column of booleans is summed up as a share.
Columns = Mapping[str, NDArray[Any]]
RESULTS = ("first_wins", "second_wins", "draw", "infinite")
# What each result is worth. A game that nobody won counts half in a win share.
BY_SEAT = {name: np.eye(4)[place] for place, name in enumerate(RESULTS)} | {"first_share": np.array([1, 0, 0.5, 0.5])}
BY_PLAYER = {"white_win": np.eye(4)[0], "black_win": np.eye(4)[1], "white_share": BY_SEAT["first_share"]}
QUANTILES = {"median": 0.5, "p5": 0.05, "p25": 0.25, "p75": 0.75, "p95": 0.95}
STATISTICS = ("min", "max", "mean", *QUANTILES)


class Reading(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float
    exact: bool = False


def _histogram(column: NDArray[Any]) -> Counter[float]:
    if column.dtype != float and column.min() >= 0 and column.max() < len(column):
        values = np.flatnonzero(counts := np.bincount(column))  # far quicker than sorting
        counts = counts[values]
    else:
        values, counts = np.unique(column.astype(np.int64) if column.dtype == bool else column, return_counts=True)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


@dataclass(frozen=True)
class Tally:
    # A trial is one game's result or, if seats swap, both results of a deal as two digits in base 4.
    trials: Counter[float]
    swap: bool
    numbers: dict[str, Counter[float]]
    flags: frozenset[str]
    exact: Mapping[str, float] = field(default_factory=dict)  # shares and means that are known without noise
    _readings: dict[tuple[str, str], Reading] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, columns: Columns, swap: bool) -> "Tally":
        results = columns["result"].astype(np.int64)
        numbers = {name: _histogram(column) for name, column in columns.items() if name != "result"}
        flags = frozenset(name for name in numbers if columns[name].dtype == bool)
        return cls(_histogram(4 * results[::2] + results[1::2] if swap else results), swap, numbers, flags)

    def __add__(self, other: "Tally") -> "Tally":
        numbers = {name: counts + other.numbers[name] for name, counts in self.numbers.items()}
        return Tally(self.trials + other.trials, self.swap, numbers, self.flags, self.exact or other.exact)

    @property
    def games(self) -> int:
        return self.trials.total() * (1 + self.swap)

    def read(self, name: str, statistic: str = "mean") -> Reading:
        """A share of BY_SEAT or BY_PLAYER, or one of a number's STATISTICS."""
        if (name, statistic) not in self._readings:
            self._readings[name, statistic] = self._read(name, statistic)
        return self._readings[name, statistic]

    def _read(self, name: str, statistic: str) -> Reading:
        if statistic == "mean" and name in self.exact:
            return Reading(self.exact[name], self.exact[name], self.exact[name], exact=True)
        if name not in self.numbers:
            return self._share(name)
        if statistic in QUANTILES:
            return self._quantile(self.numbers[name], QUANTILES[statistic])
        if statistic == "mean":
            return self._mean(name)
        extreme = (min if statistic == "min" else max)(self.numbers[name])
        return Reading(extreme, extreme, extreme)

    def _share(self, name: str) -> Reading:
        worth = BY_SEAT[name] if name in BY_SEAT else BY_PLAYER[name]
        if self.swap:
            worth = np.add.outer(worth, worth if name in BY_SEAT else worth[[1, 0, 2, 3]]) / 2
        return Reading(*mean_share(worth, [self.trials[code] for code in range(worth.size)]))

    def _mean(self, name: str) -> Reading:
        """The two games of a deal count as one trial, which errs on the wide side."""
        counts, trials = self.numbers[name], self.trials.total()
        mean = math.fsum(value * count for value, count in counts.items()) / self.games
        if name in self.flags:
            return Reading(*wilson(mean, trials))
        variance = math.fsum((value - mean) ** 2 * count for value, count in counts.items()) / self.games
        half = Z * math.sqrt(variance / max(trials - 1, 1))
        return Reading(mean, mean - half, mean + half)

    def _quantile(self, counts: Counter[float], share: float) -> Reading:
        """The interval runs between two order statistics, so it assumes nothing about the distribution."""
        values = sorted(counts)
        below = list(itertools.accumulate(counts[value] for value in values))
        rank, half = round(share * self.games, 6), Z * self.games * math.sqrt(share * (1 - share) / self.trials.total())

        def at(place: float) -> float:
            return values[min(bisect.bisect_left(below, place), len(values) - 1)]

        one, other = at(rank), at(math.floor(rank) + 1)
        return Reading(one if one == other else (one + other) / 2, at(rank - half), at(rank + half + 1))
