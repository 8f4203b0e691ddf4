"""The choices of `objective=`, which turn a candidate's games into one score between 0 and 1."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar

from engine.errors import UserError
from engine.limits import Checked, Range
from evolve.balance.goals import Evaluation, seat_names
from evolve.balance.ideal import Ideal
from evolve.matches.tally import RESULTS, Tally

Share = Annotated[float, Range(0, 1)]
Weight = Annotated[float, Range(0, 1000)]
_UNPLAYED = 50.0  # the miss of a side match that was not worth playing; no share is this far off
_WORST_LOSS, _DEGENERATE = 98.0, 0.01


@dataclass(frozen=True)
class Degenerate(Checked):
    unfinished: Share
    draws: Share
    one_seat: Share
    rounds: Annotated[int, Range(0, 10**9)]


@dataclass(frozen=True)
class Scorer(Checked, ABC):
    name: str
    degenerate: Degenerate
    reads_sides: ClassVar[bool] = True

    def check(self, ideal: Ideal) -> None:
        """Refuse an ideal that it cannot score."""

    def fault(self, *tallies: Tally) -> str | None:
        """Say why these games are degenerate, if they are. There is a tally for each size of table."""
        for tally in tallies:
            if fault := self._fault(tally):
                return f"with {tally.table_size} players, {fault}" if len(tallies) > 1 else fault
        return None

    def _fault(self, tally: Tally) -> str | None:
        limits, (draw, infinite) = self.degenerate, (tally.read(name).value for name in RESULTS[2:])
        most = max(
            tally.read(x).value for x in (RESULTS[:2] if tally.table_size == 2 else seat_names(tally.table_size))
        )
        unfinished = infinite + (tally.read("stalemate").value if "stalemate" in tally.flags else 0)
        if unfinished > limits.unfinished:
            return f"{unfinished:.1%} of games stall or never end"
        if draw > limits.draws:
            return f"{draw:.1%} of games are draws"
        if most > limits.one_seat:
            return f"one seat wins {most:.1%} of games"
        if tally.read("rounds", "median").value < limits.rounds:
            return f"most games end before round {limits.rounds}"
        return None

    @abstractmethod
    def score(self, ideal: Ideal, evaluation: Evaluation, change: float) -> float:
        """Score a candidate's games. `change` runs from 0, for the designer's own rules, to 1."""


@dataclass(frozen=True)
class Tolerances(Scorer):
    """Scores by the goals: 0.5 and up meets them all, less misses one, and under 0.01 is degenerate."""

    small_change: Share

    def score(self, ideal: Ideal, evaluation: Evaluation, change: float) -> float:
        misses = [goal.miss(reading.value) if (reading := evaluation.read(goal)) else _UNPLAYED for goal in ideal.goals]
        slack = math.fsum(min(miss, 1) ** 2 for miss in misses) / len(misses)
        if max(misses) <= 1:
            loss = (1 - self.small_change) * slack + self.small_change * change
        else:
            # Logarithms, since a tolerance of 0.1% is missed a hundredfold as easily as one of 10% twofold.
            loss = 1 + slack + math.hypot(*(math.log(max(miss, 1)) for miss in misses))
        return (_DEGENERATE if self.fault(*evaluation.tables) else 1) / (1 + min(loss, _WORST_LOSS))


def number_similarity(one: float, other: float) -> float:
    return 1 - abs(one - other) / max(one, other) if one or other else 1


def range_similarity(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    weights = {"median": 0.7, "min": 0.15, "max": 0.15}
    return math.fsum(weight * number_similarity(one[key], other[key]) for key, weight in weights.items())


def table_similarity(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    shared = [1 - abs(share - other[name]) for name, share in one.items() if share > 0 and other.get(name, 0) > 0]
    return math.fsum(shared) / len(shared) if shared else 0


@dataclass(frozen=True)
class Weights(Checked):
    rounds: Weight
    result: Weight
    exhausted: Weight


@dataclass(frozen=True)
class Similarity(Scorer):
    """The score of Shalakin's articles. A part that the ideal leaves out is left out of the sum."""

    reads_sides = False
    weights: Weights

    def _parts(self, ideal: Ideal) -> dict[str, dict[str, float]]:
        parts = {}
        for number in ("rounds", "exhausted"):
            given = {key: value for key in ("median", "min", "max") if (value := ideal.value(number, key)) is not None}
            if number == "exhausted" and (share := ideal.value(number)) is not None:
                given = {"min": float(share == 1), "median": float(share > 0.5), "max": float(share > 0)} | given
            if len(given) == 3 and min(given.values()) >= 0:
                parts[number] = given
            elif given:
                raise UserError(f"objective=similarity needs a min, a median and a max, from 0 up, in ideal.{number}")
        table = {name: value for name in RESULTS if (value := ideal.value(name)) is not None}
        aim = ideal.aims.get(("first_share", "mean"), {})
        if ends := [aim[part] for part in ("value", "at_least", "at_most") if part in aim]:
            first = sum(ends) / len(ends)  # an aim has a value or bounds, never both
            table = {"first_wins": first, "second_wins": 1 - first} | table
        parts |= {"result": table} if table else {}
        return {name: part for name, part in parts.items() if getattr(self.weights, name)}

    def check(self, ideal: Ideal) -> None:
        if max(ideal.sizes) > 2:
            raise UserError("objective=similarity compares the results of two players. Leave it out.")
        if not self._parts(ideal):
            raise UserError(
                "objective=similarity needs rounds, result or exhausted in the ideal, with a weight above 0"
            )

    def score(self, ideal: Ideal, evaluation: Evaluation, change: float) -> float:
        tally, parts, total = evaluation.main, self._parts(ideal), 0.0
        for name, wanted in parts.items():
            if name == "result":
                likeness = table_similarity(wanted, {each: tally.read(each).value for each in RESULTS})
            else:
                likeness = range_similarity(wanted, {each: tally.read(name, each).value for each in wanted})
            total += getattr(self.weights, name) * likeness
        return total / math.fsum(getattr(self.weights, name) for name in parts)


SCORERS: dict[str, type[Scorer]] = {"default": Tolerances, "similarity": Similarity}
