"""The designer's ideal, written in the shape of a summary, and the goals that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evolve.balance.goals import Metric, Side
from evolve.balance.layers import LAYER_VERSION
from evolve.games.base import Game
from evolve.matches.tally import BY_SEAT, RESULTS

_TOLERANCES = {"infinite": 0.001, "stalemate": 0.001, "draw": 0.02}
_SHARE_TOLERANCE, SIDE_TOLERANCE, _NUMBER_TOLERANCE = 0.01, 0.03, 0.1
# A minimum and a maximum drift with the number of games, so quantiles stand in for them.
_STAND_INS = {"min": ("p5", "at_least"), "max": ("p95", "at_most")}
Aim = dict[str, float]  # some of value, tolerance, at_least and at_most
Quantity = tuple[str, str]  # a number or share, and a statistic


def metric_of(game: Game, quantity: Quantity, aim: Aim) -> Metric:
    number, statistic = quantity
    is_share = statistic == "mean" and game.numbers.get(number, True)
    size = abs(next((aim[part] for part in ("value", "at_least", "at_most") if part in aim), 0))
    usual = _TOLERANCES.get(number, _SHARE_TOLERANCE) if is_share else _NUMBER_TOLERANCE * (size or 1)
    name = number if statistic == "mean" and number != "rounds" else f"{number}_{statistic}"
    bounds = aim.get("value"), aim.get("at_least"), aim.get("at_most")
    return Metric(name, number, statistic, is_share, None, *bounds, aim.get("tolerance", usual))


@dataclass(frozen=True)
class Ideal:
    game: Game
    aims: dict[Quantity, Aim]
    also_fair: list[dict[str, Any]]
    skill: list[dict[str, Any]]

    def value(self, number: str, statistic: str = "mean") -> float | None:
        return self.aims.get((number, statistic), {}).get("value")

    def _goal_aims(self) -> dict[Quantity, Aim]:
        aims: dict[Quantity, Aim] = {}
        for (number, statistic), aim in self.aims.items():
            if statistic in _STAND_INS:
                statistic, bound = _STAND_INS[statistic]
                aim = {bound if part == "value" else part: value for part, value in aim.items()}
            aims[number, statistic] = self.aims.get((number, statistic), aim)
        first, second = self.value("first_wins"), self.value("second_wins")
        if first is not None and second is not None:
            # One goal for fairness, so that draws are not held against a game twice.
            both = aims.pop(("second_wins", "mean")) | aims.pop(("first_wins", "mean"))
            aims["first_share", "mean"] = both | {"value": round((1 + first - second) / 2, 12)}
        return aims

    def _side_metrics(self, fair: float) -> list[Metric]:
        label, metrics = self.game.label, []
        for each in self.also_fair:
            name, side = f"first_share_{label(each['player'])}", Side((each["player"], each["player"]), False)
            metrics.append(Metric(name, "first_share", "mean", True, side, fair, tolerance=each["tolerance"]))
            if each["draws"] is not None:
                bound = {"at_most": each["draws"], "tolerance": _TOLERANCES["draw"]}
                metrics.append(Metric(f"draw_{label(each['player'])}", "draw", "mean", True, side, **bound))
        for each in self.skill:
            strong, weak, bounds = each["strong"], each["weak"], (each["at_least"], each["at_most"], SIDE_TOLERANCE)
            name, side = f"skill_{label(strong)}_over_{label(weak)}", Side((strong, weak), True)
            metrics.append(Metric(name, "white_share", "mean", True, side, None, *bounds))
        return metrics

    @cached_property
    def metrics(self) -> list[Metric]:
        """Everything that is measured, with the goals first."""
        shares = [(name, "mean") for name in ("first_share", *RESULTS)]
        rounds = [("rounds", statistic) for statistic in ("median", "mean", "p5", "p95")]
        aims = self._goal_aims()
        quantities = dict.fromkeys([*shares, *rounds, *((name, "mean") for name in self.game.numbers), *aims])
        main = [metric_of(self.game, quantity, aims.get(quantity, {})) for quantity in quantities]
        sides = self._side_metrics(0.5 if main[0].ideal is None else main[0].ideal)
        return sorted([*main, *sides], key=lambda metric: not metric.is_goal)

    @cached_property
    def goals(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric.is_goal]

    @cached_property
    def sides(self) -> list[Side]:
        return list(dict.fromkeys(metric.side for metric in self.goals if metric.side))

    def stored(self) -> dict[str, Any]:
        data: dict[str, Any] = {"version": LAYER_VERSION}
        for (number, statistic), aim in self.aims.items():
            data[number if number in BY_SEAT else f"{number}.{statistic}"] = aim
        return data | {"also_fair": self.also_fair, "skill": self.skill}
