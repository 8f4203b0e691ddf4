"""Metrics, what the designer wants of each, and how far off one is."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.statistics import Estimate
from evolve.balance.result import Reading
from evolve.matches.tally import Tally

_ROUNDING = 1e-9
USUAL = ""  # among a side's players: the first of the main match


def seat_names(seats: int) -> list[str]:
    """The shares that say how fair a table is. Of two seats, the first tells all."""
    return ["first_share"] if seats == 2 else [f"seat{number}_share" for number in range(1, seats + 1)]


class Side(NamedTuple):
    """A match besides the main one, under the same rules: between other players, or at a table of another size."""

    players: tuple[str, str] | None  # None: those of the main match
    swap: bool
    seats: int | None = None
    is_watched: bool = False  # move by move, by a spectator


class Metric(NamedTuple):
    """What to read from which match. It is a goal if it has an `ideal`, `at_least` or `at_most`."""

    name: str
    number: str
    statistic: str
    is_share: bool
    side: Side | None = None
    ideal: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    tolerance: float = 1.0
    reader: Callable[[Tally], Estimate] | None = None  # of a share that only a whole match gives
    even: float | None = None  # of a seat's share between the usual players, if some table has more than two

    def read(self, tally: Tally) -> Estimate:
        return self.reader(tally) if self.reader else tally.read(self.number, self.statistic)

    @property
    def is_goal(self) -> bool:
        return (self.ideal, self.at_least, self.at_most) != (None, None, None)

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and highest values that meet the goal."""
        if self.ideal is not None:
            return self.ideal - self.tolerance, self.ideal + self.tolerance
        return -math.inf if self.at_least is None else self.at_least, math.inf if self.at_most is None else self.at_most

    def miss(self, value: float) -> float:
        """Measure how far off a value is, in tolerances. Up to 1 meets the goal."""
        low, high = self.bounds
        beyond = max(low - value, value - high) / self.tolerance
        if beyond > _ROUNDING:
            return 1 + beyond
        # A mean that only just clears its bound may fail on the next games; a quantile may sit right on it.
        return min(max(1 + beyond, 0), 1) if self.ideal is not None or self.statistic == "mean" else 0

    def may_be_met(self, estimate: Estimate) -> bool:
        low, high = self.bounds
        return estimate.high >= low and estimate.low <= high

    def reading(self, estimate: Estimate) -> Reading:
        met = self.miss(estimate.value) <= 1
        sure = max(self.miss(estimate.low), self.miss(estimate.high)) <= 1 if met else not self.may_be_met(estimate)
        return Reading(
            **estimate._asdict(),
            share=self.is_share,
            ideal=self.ideal,
            at_least=self.at_least,
            at_most=self.at_most,
            tolerance=None if self.ideal is None else self.tolerance,
            met=met if self.is_goal else None,
            sure=sure if self.is_goal else None,
            even=self.even,
        )


@dataclass(frozen=True)
class Evaluation:
    """One candidate's games: the main match, and the side matches if it was worth them."""

    main: Tally
    sides: Mapping[Side, Tally]

    def __add__(self, other: "Evaluation") -> "Evaluation":
        both = {side: tally + other.sides[side] for side, tally in self.sides.items() if side in other.sides}
        return Evaluation(self.main + other.main, {**self.sides, **other.sides, **both})

    @property
    def games(self) -> int:
        return self.main.games + sum(tally.games for tally in self.sides.values())

    @property
    def tables(self) -> list[Tally]:
        """The games between the usual players, at each size of table."""
        return [self.main, *(tally for side, tally in self.sides.items() if side.seats and not side.players)]

    def read(self, metric: Metric) -> Estimate | None:
        tally = self.sides.get(metric.side) if metric.side else self.main
        return metric.read(tally) if tally else None
