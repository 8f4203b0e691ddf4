"""The designer's ideal: read from its layers in the shape of a summary, and turned into goals."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

from engine.errors import UserError
from evolve.balance.cast import Cast
from evolve.balance.goals import Metric, Side, seat_names
from evolve.balance.layers import LAYER_VERSION, Layers, leaves
from evolve.balance.playtest_goals import FIGURES, placed
from evolve.files import schema
from evolve.files.names import find, fold, suggestion
from evolve.files.yaml_data import located
from evolve.games.game import Game
from evolve.matches.shares import seat_share
from evolve.matches.tally import BY_SEAT, RESULTS, STATISTICS

_TOLERANCES = {"infinite": 0.001, "stalemate": 0.001, "draw": 0.02}
_SHARE_TOLERANCE, _SIDE_TOLERANCE, _NUMBER_TOLERANCE = 0.01, 0.03, 0.1
# A minimum and a maximum drift with the number of games, so quantiles stand in for them.
_STAND_INS = {"min": ("p5", "at_least"), "max": ("p95", "at_most")}
Aim = dict[str, float]  # some of value, tolerance, at_least and at_most
Quantity = tuple[str, str]  # a number or share, and a statistic
MOST_SIDES = 20
_PARTS = ("value", "tolerance", "at_least", "at_most")
_SKILL = 0.6  # of two players; at a larger table, the share with the same odds against each other seat
_SEAT_KEYS = ("first_share", "seat_shares")
_SHARE, _WINS = ("first_share", "mean"), (("first_wins", "mean"), ("second_wins", "mean"))


def metric_of(game: Game, quantity: Quantity, aim: Aim) -> Metric:
    number, statistic = quantity
    is_share = statistic == "mean" and FIGURES.get(number, game.numbers.get(number, True))
    usual_share = _SIDE_TOLERANCE if number in FIGURES else _SHARE_TOLERANCE
    size = abs(next((aim[part] for part in ("value", "at_least", "at_most") if part in aim), 0))
    usual = _TOLERANCES.get(number, usual_share) if is_share else _NUMBER_TOLERANCE * (size or 1)
    name = number if statistic == "mean" and number != "rounds" else f"{number}_{statistic}"
    bounds = aim.get("value"), aim.get("at_least"), aim.get("at_most")
    tolerance, reader = aim.get("tolerance", usual), game.readers.get(number)
    return Metric(name, number, statistic, is_share, None, *bounds, tolerance, reader)


@dataclass(frozen=True)
class Ideal:
    cast: Cast
    aims: dict[Quantity, Aim]
    also_fair: list[dict[str, Any]]
    skill: list[dict[str, Any]]
    sizes: Sequence[int]  # of the tables, that of the main match first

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

    @property
    def favours_a_seat(self) -> bool:
        """Whether it asks anything else of the seats than that they are even."""
        aims = self._goal_aims()
        return any(each in aims for each in _WINS) or (_SHARE in aims and aims[_SHARE].get("value") != 0.5)

    def _seat_metrics(self, seats: int, aim: Aim) -> list[Metric]:
        """`aim` is that of `first_share`, whose 50% asks any table for even seats."""
        if seats == 2:
            return [metric_of(self.cast.game, _SHARE, aim)]
        even = aim and aim | {"value": 1 / seats}
        return [
            metric_of(self.cast.game, (name, "mean"), even)._replace(reader=partial(seat_share, seat=seat))
            for seat, name in enumerate(seat_names(seats))
        ]

    def _placed(self, metric: Metric, seats: int, players: tuple[str, str] | None = None) -> Metric:
        """The metric at one of the tables, between the usual players or others."""
        own = None if seats == self.sizes[0] else seats
        name = f"{metric.name}_{self.cast.label(players[0])}" if players else metric.name
        name = f"{name}_of_{seats}" if len(self.sizes) > 1 else name
        return metric._replace(name=name, side=Side(players, False, own) if players or own else None)

    def table_metrics(self, seats: int) -> list[Metric]:
        """What is measured between the usual players at this table, the seats' shares first."""
        game, aims = self.cast.game, self._goal_aims()
        even = 1 / seats if max(self.sizes) > 2 else None
        fair = [each._replace(even=even) for each in self._seat_metrics(seats, aims.pop(_SHARE, {}))]
        shares = [(name, "mean") for name in (RESULTS if seats == 2 else RESULTS[2:])]
        rounds = [("rounds", statistic) for statistic in ("median", "mean", "p5", "p95")]
        quantities = dict.fromkeys([*shares, *rounds, *((name, "mean") for name in game.numbers), *aims])
        others = (
            metric_of(game, quantity, aims.get(quantity, {})) for quantity in quantities if quantity[0] not in FIGURES
        )
        return [self._placed(each, seats) for each in (*fair, *others)]

    def _side_metrics(self) -> Iterator[Metric]:
        label, fair = self.cast.label, self._goal_aims().get(_SHARE, {}).get("value", 0.5)
        for each, seats in product(self.also_fair, self.sizes):
            metrics = self._seat_metrics(seats, {"value": fair, "tolerance": each["tolerance"]})
            if each["draws"] is not None:
                metrics.append(metric_of(self.cast.game, ("draw", "mean"), {"at_most": each["draws"]}))
            yield from (self._placed(metric, seats, (each["player"], each["player"])) for metric in metrics)
        for quantity, aim in self.aims.items():
            if quantity[0] in FIGURES:
                yield placed(metric_of(self.cast.game, quantity, aim), self.cast)
        for each in self.skill:
            strong, weak, bounds = each["strong"], each["weak"], (each["at_least"], each["at_most"], _SIDE_TOLERANCE)
            name, side = f"skill_{label(strong)}_over_{label(weak)}", Side((strong, weak), True)
            yield Metric(name, "white_share" if self.sizes[0] == 2 else "p1_share", "mean", True, side, None, *bounds)

    @cached_property
    def metrics(self) -> list[Metric]:
        """Everything that is measured, with the goals first."""
        main = (metric for seats in self.sizes for metric in self.table_metrics(seats))
        return sorted([*main, *self._side_metrics()], key=lambda metric: not metric.is_goal)

    @cached_property
    def goals(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric.is_goal]

    @cached_property
    def sides(self) -> list[Side]:
        return list(dict.fromkeys(metric.side for metric in self.metrics if metric.side))

    def stored(self) -> dict[str, Any]:
        data: dict[str, Any] = {"version": LAYER_VERSION}
        for (number, statistic), aim in self.aims.items():
            data[number if number not in self.cast.game.numbers else f"{number}.{statistic}"] = aim
        return data | {"also_fair": self.also_fair, "skill": self.skill}


def _amount(written: Any, key: str, where: str, is_share: bool) -> float:
    """Read a number. A share may be written as 0.5 or as 50%."""
    percent = is_share and isinstance(written, str) and written.rstrip().endswith("%")
    value: float = schema.read_value(float, written.rstrip()[:-1] if percent else written, key, where)
    value = round(value / 100, 14) if percent else value
    if is_share and not 0 <= value <= 1:
        raise UserError(f"{where}{key}: {written} is not a share; write 0 to 1, or a percentage such as 50%")
    if abs(value) > 1e250 or (key.endswith(".tolerance") and value <= 0):
        raise UserError(f"{where}{key}: {written} is out of range; a tolerance is above 0, and nothing above 1e250")
    return value


def _parts(written: Any, names: tuple[str, ...], key: str) -> dict[str, Any]:
    given, unknown = schema.take(schema.mapping(written, key), names)
    for name in unknown:
        raise UserError(f"{located(name)}{key}.{name} is not allowed here. {suggestion(str(name), names)}")
    return {name: value for name, value in given.items() if value is not None}


def _quantities(game: Game) -> dict[str, Quantity]:
    quantities = {f"result.{name}": (name, "mean") for name in RESULTS}
    quantities |= {name: (name, "mean") for name in (*BY_SEAT, *game.numbers, *game.readers, *FIGURES)}
    # `fold` lets a result's own names, such as rounds_median, match too.
    pairs = ((number, statistic) for number in game.numbers for statistic in STATISTICS)
    return quantities | {f"{pair[0]}{joint}{pair[1]}": pair for pair in pairs for joint in "._"}


def _even(written: Any, key: str, where: str) -> dict[str, Any] | None:
    """`seat_shares` is a way to write a `first_share` of 50% that makes sense at any table."""
    if isinstance(written, Mapping):
        return {"value": 0.5} | _parts(written, ("tolerance",), key)
    if written is not None and fold(str(written)) != "even":
        raise UserError(f"{where}{key} is even, or a tolerance around that, as in {{tolerance: 1.5%}}")
    return None if written is None else {"value": 0.5}


def _read_aims(game: Game, layer: Mapping[str, Any], aims: dict[Quantity, Aim]) -> None:
    quantities = _quantities(game)
    for written, value, where in leaves(layer, _PARTS):
        key = f"ideal.{written}"
        if fold(written) == "result":
            if value is not None:
                raise UserError(f"{where}{key} is a table: give some of {', '.join(RESULTS)}, or null to drop them")
            for name in RESULTS:
                aims.pop((name, "mean"), None)
            continue
        if fold(written) == fold("seat_shares"):
            written, value = _SHARE[0], _even(value, key, where)
        if (known := find(written, quantities)) is None:
            guess = suggestion(written, quantities, listed=False)
            names = ["result", *_SEAT_KEYS, *game.numbers, *game.readers, "also_fair", "skill", *FIGURES]
            raise UserError(
                f"{where}{key} is not a metric of {game.name}. {guess + ' ' if guess.startswith('Did') else ''}"
                f"It has {', '.join(names)}; a number has {', '.join(STATISTICS)}."
            )
        if value is None:
            for quantity in [each for each in aims if each == quantities[known] or each[0] == known]:
                del aims[quantity]
            continue
        parts = _parts(value, _PARTS, key) if isinstance(value, Mapping) else {"value": value}
        is_share = metric_of(game, quantities[known], {}).is_share
        keys = {part: key if each is value else f"{key}.{part}" for part, each in parts.items()}
        aim = {part: _amount(each, keys[part], located(each) or where, is_share) for part, each in parts.items()}
        aim = aims.get(quantities[known], {}) | aim if aim.keys() == {"tolerance"} else aim
        if ("value" in aim) == bool(aim.keys() & {"at_least", "at_most"}):
            raise UserError(f"{where}{key} needs either a value, or at_least and at_most (one or both)")
        if aim.get("at_least", -math.inf) > aim.get("at_most", math.inf):
            raise UserError(f"{where}{key}: at_least is above at_most, so nothing could meet it")
        aims[quantities[known]] = aim
        # These are two ways to say how fair the game is, and the later one counts.
        if quantities[known] in (_SHARE, *_WINS) and all("value" in aims.get(each, {}) for each in _WINS):
            for quantity in _WINS if quantities[known] == _SHARE else [_SHARE]:
                aims.pop(quantity, None)


def _items(written: Any, key: str) -> list[Any]:
    items = list(written) if isinstance(written, list | tuple) else [] if written is None else [written]
    if len(items) > MOST_SIDES:
        raise UserError(f"{located(*items)}{key} has {len(items)} entries, and the limit is {MOST_SIDES}")
    return items


def _fair(cast: Cast, layers: Layers, item: Any, key: str = "ideal.also_fair") -> dict[str, Any]:
    parts = _parts(item, ("player", "tolerance", "draws"), key) if isinstance(item, Mapping) else {"player": item}
    tolerance = _amount(parts.get("tolerance", _SIDE_TOLERANCE), f"{key}.tolerance", located(item), True)
    if parts.get("player") is None:
        raise UserError(f"{located(item)}{key}.player is missing; add it")
    draws = _amount(parts["draws"], f"{key}.draws", located(item), True) if "draws" in parts else None
    return {"player": layers.player(cast, parts["player"], key), "tolerance": tolerance, "draws": draws}


def _skill(cast: Cast, layers: Layers, item: Any, key: str = "ideal.skill") -> dict[str, Any]:
    parts, where = _parts(item, ("strong", "weak", "at_least", "at_most"), key), located(item)
    if not parts.keys() >= {"strong", "weak"}:
        raise UserError(f"{where}{key} needs two players, as in {{strong: stronk, weak: normie}}")
    players = {role: layers.player(cast, parts[role], f"{key}.{role}") for role in ("strong", "weak")}
    usual = round(_SKILL / (_SKILL + (1 - _SKILL) * (cast.game.seats - 1)), 4)
    least = _amount(parts.get("at_least", usual), f"{key}.at_least", where, True)
    most = _amount(parts["at_most"], f"{key}.at_most", where, True) if "at_most" in parts else None
    if players["strong"] == players["weak"] or (most is not None and most < least):
        raise UserError(f"{where}{key} could never be met; name two different players, and at_most above at_least")
    return players | {"at_least": least, "at_most": most}


def read_ideal(cast: Cast, layers: Layers, sizes: Sequence[int]) -> Ideal:
    aims: dict[Quantity, Aim] = {}
    sides: dict[str, Any] = {}
    for layer in layers.layers:
        head, rest = schema.take(layer, ("also_fair", "skill"))
        sides |= head
        _read_aims(cast.game, rest, aims)
    also_fair = [_fair(cast, layers, item) for item in _items(sides.get("also_fair"), "ideal.also_fair")]
    skill = [_skill(cast, layers, item) for item in _items(sides.get("skill"), "ideal.skill")]
    ideal = Ideal(cast, aims, also_fair, skill, sizes)
    if max(sizes) > 2 and ideal.favours_a_seat:
        raise UserError(
            f"ideal: first_share, first_wins and second_wins are shares of two seats, and this table has {max(sizes)}. "
            "Drop them, and write seat_shares: even"
        )
    if (total := sum(ideal.value(name) or 0 for name in RESULTS)) > 1.001:
        raise UserError(f"ideal.result: the shares add up to {total:g}; make them add up to 1")
    for number in cast.game.numbers:
        ordered = [value for each in ("min", "median", "max") if (value := ideal.value(number, each)) is not None]
        if ordered != sorted(ordered):
            raise UserError(f"ideal.{number}: its min, median and max are {ordered}; put them in rising order")
    if len({metric.name for metric in ideal.metrics}) < len(ideal.metrics):
        raise UserError("ideal: two metrics would have the same name; name each player or pair once")
    if not ideal.goals:
        raise UserError("ideal: it asks for nothing. Give at least one metric a value, such as first_share: 0.5")
    return ideal
