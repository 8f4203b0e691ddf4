"""Games as counts, which add up exactly however the games were split, and what can be read from them."""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate, Z, mean_share, wilson

# An entry for each game, flat or in a row for each deal. `result` is a place in RESULTS, and booleans give a share.
Columns = Mapping[str, NDArray[Any]]
RESULTS = ("first_wins", "second_wins", "draw", "infinite")
_ONLY, _SWAPPED = np.eye(4), [1, 0, 2, 3]
# What each result is worth. A game that nobody won counts half in these win shares.
BY_SEAT = dict(zip(RESULTS, _ONLY, strict=True)) | {"first_share": np.array([1, 0, 0.5, 0.5])}
BY_PLAYER = {"white_win": _ONLY[0], "black_win": _ONLY[1], "white_share": BY_SEAT["first_share"]}
# If seats swap: which game of a deal counts, and the result that wins it.
BY_START = {"p1_win_first": (0, 0), "p1_win_second": (1, 1), "p2_win_first": (1, 0), "p2_win_second": (0, 1)}
QUANTILES = {"median": 0.5, "p5": 0.05, "p25": 0.25, "p75": 0.75, "p95": 0.95}
STATISTICS = ("min", "max", "mean", *QUANTILES)


@cache
def _by_player(unfinished_share: float) -> dict[str, NDArray[Any]]:
    shares = {f"p{place + 1}_share": _ONLY[place] + [0, 0, 0.5, unfinished_share] for place in range(2)}
    return BY_PLAYER | {"p1_win": _ONLY[0], "p2_win": _ONLY[1]} | shares


def _worths(name: str, games: int, unfinished_share: float = 0) -> list[NDArray[Any]]:
    """What each result adds to a share, in each game of a deal."""
    own = _by_player(unfinished_share).get(name)
    return ([BY_SEAT[name]] * 2 if own is None else [own, own[_SWAPPED]])[:games]


@cache
def _half_wins(games: int, unfinished_share: float) -> list[int]:
    """What each trial of this many games is worth to the first player."""
    return [int(2 * sum(each)) for each in itertools.product(*_worths("p1_share", games, unfinished_share))]


def exact_shares(chances: NDArray[Any], unfinished_share: float = 0) -> dict[str, float]:
    """Every share, from the chance of each result in each game of a deal."""
    games = len(chances)
    worths = {name: _worths(name, games, unfinished_share) for name in (*BY_SEAT, *_by_player(0))}
    shares = {name: float((chances * worth).sum()) / games for name, worth in worths.items()}
    return shares | {name: float(chances[place]) for name, place in BY_START.items() if games == 2}


def half_wins_by_deal(results: NDArray[Any], unfinished_share: float) -> NDArray[Any]:
    """Count two for each win of the first player and one for each draw, in each deal of a match whose seats swap."""
    first, second = results.reshape(-1, 2).T
    return np.asarray(np.take(_half_wins(2, unfinished_share), 4 * first + second))


def parts_of_a_win(table_size: int) -> int:
    """The least number of parts that any number of equal leaders can split: 2 for two players."""
    return math.lcm(*range(1, table_size + 1))


def _distinct(column: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The values in rising order, and how often each occurs."""
    if column.dtype != float and column.min(initial=0) >= 0 and column.max(initial=0) < max(len(column), 4096):
        values = np.flatnonzero(counts := np.bincount(column))  # far quicker than sorting
        return values, counts[values]
    return np.unique(column.astype(np.int64) if column.dtype == bool else column, return_counts=True)


def histogram(column: NDArray[Any]) -> Counter[float]:
    values, counts = _distinct(column)
    return Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def histograms(column: NDArray[Any], sizes: Sequence[int]) -> list[Counter[float]]:
    """Count small natural numbers, in consecutive stretches of these sizes."""
    if len(sizes) == 1:
        return [histogram(column)]
    width, found = int(column.max(initial=0)) + 1, [Counter[float]() for _ in sizes]
    codes, counts = _distinct(np.repeat(np.arange(len(sizes)) * width, sizes) + column)
    for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
        found[code // width][code % width] = count
    return found


def totals_of(columns: Columns, deals: Sequence[int], summed: Collection[str]) -> list[dict[str, int]]:
    """Sum the columns, which have a row for each deal, over consecutive matches with this many deals each."""
    ends = itertools.pairwise(itertools.accumulate(deals, initial=0))
    return [{name: int(columns[name][start:stop].sum()) for name in summed} for start, stop in ends]


def _trials(columns: Columns, swap: bool) -> NDArray[Any]:
    results = columns["result"].reshape(-1, 1 + swap).astype(np.int8, copy=False)
    return 4 * results[:, 0] + results[:, 1] if swap else results[:, 0]


@dataclass(frozen=True)
class Tally:
    # A trial is one game's result or, if seats swap, both results of a deal as two digits in base 4.
    trials: Counter[float]
    swap: bool
    numbers: dict[str, Counter[float]] = field(default_factory=dict)  # a histogram of each
    flags: frozenset[str] = frozenset()  # the numbers that are a yes or no
    totals: dict[str, int] = field(default_factory=dict)
    exact: Mapping[str, float] = field(default_factory=dict)  # shares and means that are known without noise
    table_size: int = 2
    unfinished_share: float = 0  # what a game that did not end is worth to each of two players
    _readings: dict[tuple[str, str], Estimate] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, columns: Columns, swap: bool, summed: Collection[str] = (), unfinished_share: float = 0) -> "Tally":
        numbers = {name: histogram(columns[name].ravel()) for name in columns if name not in ("result", *summed)}
        flags = frozenset(name for name in numbers if columns[name].dtype == bool)
        totals = {name: int(columns[name].sum()) for name in summed}
        return cls(histogram(_trials(columns, swap)), swap, numbers, flags, totals, unfinished_share=unfinished_share)

    @classmethod
    def known(cls, swap: bool = True, table_size: int = 2, /, **exact: float) -> "Tally":
        """Of a match that was worked out, and not played."""
        return cls(Counter(), swap, exact=exact, table_size=table_size)

    @classmethod
    def of_each(cls, columns: Columns, deals: Sequence[int], swap: bool, summed: Collection[str]) -> list["Tally"]:
        """Tally the results and totals of the matches that follow each other in the columns, with this many deals."""
        counted = zip(histograms(_trials(columns, swap), deals), totals_of(columns, deals, summed), strict=True)
        return [cls(trials, swap, totals=totals) for trials, totals in counted]

    def __add__(self, other: "Tally") -> "Tally":
        numbers = {name: counts + other.numbers[name] for name, counts in self.numbers.items()}
        totals = {name: total + other.totals[name] for name, total in self.totals.items()}
        trials, exact = self.trials + other.trials, self.exact or other.exact
        return replace(self, trials=trials, numbers=numbers, totals=totals, exact=exact)

    @property
    def games_per_deal(self) -> int:
        return self.table_size if self.swap else 1

    @property
    def games(self) -> int:
        return self.trials.total() * self.games_per_deal

    def read(self, name: str, statistic: str = "mean") -> Estimate:
        """A share, or one of a number's STATISTICS."""
        if (name, statistic) not in self._readings:
            self._readings[name, statistic] = self._read(name, statistic)
        return self._readings[name, statistic]

    def _read(self, name: str, statistic: str) -> Estimate:
        if statistic == "mean" and name in self.exact:
            return Estimate.known(self.exact[name])
        if name not in self.numbers:
            return self._share(name)
        if statistic in QUANTILES:
            return self._quantile(self.numbers[name], QUANTILES[statistic])
        if statistic == "mean":
            return self._mean(name)
        extreme = (min if statistic == "min" else max)(self.numbers[name])
        return Estimate(extreme, extreme, extreme)

    def _share(self, name: str) -> Estimate:
        counts = np.reshape([self.trials[code] for code in range(4 ** (1 + self.swap))], (4,) * (1 + self.swap))
        if name in BY_START:
            game, result = BY_START[name]
            return mean_share(_ONLY[result], counts.sum(axis=1 - game))
        worths = _worths(name, 1 + self.swap, self.unfinished_share)
        return mean_share(np.add.outer(*worths) / 2 if self.swap else worths[0], counts)

    def parts_won(self) -> int:
        """What the first player won, exactly: its share is this over `parts_at_stake`."""
        worths = _half_wins(1 + self.swap, self.unfinished_share)
        return sum([count * worths[int(code)] for code, count in self.trials.items()])

    def parts_at_stake(self) -> int:
        return self.games * parts_of_a_win(self.table_size)

    def _mean(self, name: str) -> Estimate:
        """The two games of a deal count as one trial, which errs on the wide side."""
        counts, trials = self.numbers[name], self.trials.total()
        mean = math.fsum(value * count for value, count in counts.items()) / self.games
        if name in self.flags:
            return wilson(mean, trials)
        # Squares of huge or tiny numbers would leave the floats' range. A power of two divides without rounding.
        unit = 2.0 ** math.frexp(max(map(abs, counts)))[1]
        variance = math.fsum(((value - mean) / unit) ** 2 * count for value, count in counts.items()) / self.games
        half = Z * unit * math.sqrt(variance / max(trials - 1, 1))
        return Estimate(mean, mean - half, mean + half)

    def _quantile(self, counts: Counter[float], share: float) -> Estimate:
        """The interval runs between two order statistics, so it assumes nothing about the distribution."""
        values = sorted(counts)
        below = list(itertools.accumulate(counts[value] for value in values))
        rank, half = round(share * self.games, 6), Z * self.games * math.sqrt(share * (1 - share) / self.trials.total())

        def at(place: float) -> float:
            return values[min(bisect.bisect_left(below, place), len(values) - 1)]

        one, other = at(rank), at(math.floor(rank) + 1)
        return Estimate(one if one == other else (one + other) / 2, at(rank - half), at(rank + half + 1))
