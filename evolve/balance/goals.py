"""Metrics, what the designer wants of each, and how far off one is: as numbers, and as a verdict in plain words."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.statistics import Estimate
from evolve.matches.tally import Tally
from evolve.output.terminal import metric_text, value_text

_ROUNDING = 1e-9
Fields = Mapping[str, Any]  # of a result, so that a stored one can be put into words too


class Side(NamedTuple):
    """A match besides the main one: other players under the same rules."""

    players: tuple[str, str]
    swap: bool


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

    def may_be_met(self, reading: Estimate) -> bool:
        low, high = self.bounds
        return reading.high >= low and reading.low <= high

    def fields(self, reading: Estimate) -> dict[str, Any]:
        """Return the result's fields for a reading and its goal. `met` is None without a goal."""
        goal = {"ideal": self.ideal, "at_least": self.at_least, "at_most": self.at_most}
        goal["tolerance"] = None if self.ideal is None else self.tolerance
        met = self.miss(reading.value) <= 1
        sure = max(self.miss(reading.low), self.miss(reading.high)) <= 1 if met else not self.may_be_met(reading)
        verdict = {"met": met, "sure": sure} if self.is_goal else {"met": None, "sure": None}
        return {**reading._asdict(), "share": self.is_share, **goal, **verdict}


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

    def read(self, metric: Metric) -> Estimate | None:
        tally = self.sides.get(metric.side) if metric.side else self.main
        return metric.read(tally) if tally else None


def amount(value: float, metric: Fields) -> str:
    if not metric["share"]:
        return f"{float(metric_text(value)):.14g}"
    return f"{100 * value:.{4 if metric['exact'] else 2}f}".rstrip("0").rstrip(".") + "%"


def measured(metric: Fields) -> str:
    value, low, high = (amount(metric[key], metric) for key in ("value", "low", "high"))
    return f"{value} (exact)" if metric["exact"] else value if low == high else f"{value} ({low.rstrip('%')}–{high})"


def wanted(metric: Fields) -> str:
    ideal, tolerance, least, most = (
        None if metric[key] is None else amount(metric[key], metric)
        for key in ("ideal", "tolerance", "at_least", "at_most")
    )
    if ideal:
        return f"at most {tolerance}" if metric["share"] and not metric["ideal"] else f"{ideal} ± {tolerance}"
    if least and most:
        return f"{least} to {most}"
    return f"at least {least}" if least else f"at most {most}" if most else ""


def mark(metric: Fields) -> str:
    if metric["met"] is None:
        return ""
    return ("met" if metric["met"] else "off") + ("" if metric["sure"] else ", but not surely")


def top_cells(entry: Fields) -> list[str]:
    """Return a table row: the missed goals, the score, the first seat's share and the median rounds."""
    off = "degenerate" if entry["degenerate"] else ", ".join(entry["off"]) or "nothing"
    share, median = entry["metrics"]["first_share"], entry["metrics"]["rounds_median"]
    return [off, f"{entry['score']:.3f}", measured(share), amount(median["value"], median)]


def effort_text(result: Fields) -> str:
    """A combination is counted in every round that has it."""
    skipped = f", and skipped {result['skipped']:,} whose rules were impossible" if result["skipped"] else ""
    return f"The search made {result['measured']:,} measurements in {result['games']:,} games{skipped}."


def own_values(result: Fields) -> dict[str, Any]:
    """The designer's own value of every setting in the space."""
    return {**result["own"], **result.get("own_pinned", {})}


def setting_text(name: str, value: Any) -> str:
    """Write a setting's value in words. Null means unlimited for the duel's bank alone."""
    return "null" if value is None and name != "bank" else value_text(value)


def verdict(winner: Fields, ranked: Fields, hints: Sequence[str]) -> str:
    """Write the verdict, a sentence a line. `ranked` is the winner's entry in the top; `hints` follow any miss."""
    goals = {name: each for name, each in winner["metrics"].items() if each["met"] is not None}
    fault, before = winner["degenerate"], ranked["metrics"]
    off = {name: metric for name, metric in goals.items() if not metric["met"]}
    earlier = {name: each for name, each in before.items() if name in goals and each["met"] != goals[name]["met"]}
    lines = [f"These rules are degenerate: {fault}."] if fault else []
    close = [name for name, metric in goals.items() if not metric["sure"] or name in earlier]
    if off:
        opening = "Not balanced yet" if fault or off.keys() - close else "Not balanced as measured, but not surely"
        lines.append(f"{opening}: it misses {len(off)} of {len(goals)} goal{'s' if len(goals) > 1 else ''}.")
        lines += [f"{name} is {measured(each)}, and should be {wanted(each)}." for name, each in off.items()]
    elif not fault:
        lines.append(f"Balanced{' as measured, but not surely' if close else ''}: every goal is met.")
    lines += [
        f"On the games that ranked the top, {name} was {measured(each)} and so {'met' if each['met'] else 'off'}. "
        "This verdict rests on later games."
        for name, each in earlier.items()
    ]
    if close:
        lines.append(f"Too close to be sure of: {', '.join(close)}. More fresh_games would narrow the intervals.")
    return "\n".join([*lines, *(hints if off or fault else ())])
