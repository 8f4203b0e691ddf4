"""The designer's space: each setting is pinned to one value, or free over a range or a list."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.errors import UserError
from evolve.balance.layers import LAYER_VERSION, Layers, leaves
from evolve.files import schema
from evolve.files.names import find, fold, suggestion
from evolve.files.yaml_data import located
from evolve.games.base import Game, Values
from evolve.matches.scheduler import Match
from evolve.search.space import Candidate, Gene, Point, Space

MOST_VALUES = 10_000
PLAYER_KEYS = ("players", "white", "black")
_BOUNDS = ("min", "max", "step")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class RuleSpace:
    free: Space
    pinned: dict[str, Any]
    own: dict[str, Any]  # the designer's settings and players

    def values(self, candidate: Sequence[Any]) -> dict[str, Any]:
        return self.free.named(candidate) | self.pinned

    def match(self, candidate: Sequence[Any]) -> Match:
        values = self.values(candidate)
        both, white, black = (values.pop(key, self.own[key]) for key in PLAYER_KEYS)
        return Match(values, (white or both, black or both))

    def own_value(self, name: str) -> Any:
        return self.own[name] or self.own["players"] if name in PLAYER_KEYS else self.own[name]

    def _own_place(self, gene: Gene) -> int:
        own = self.own_value(gene.name)
        if own in gene.values:
            return gene.values.index(own)
        return min(range(len(gene.values)), key=lambda place: _gap(gene, gene.values[place], own))

    @property
    def start(self) -> Point:
        """The point as near to the designer's own rules as the space allows."""
        return [(self._own_place(gene) + 0.5) / len(gene.values) for gene in self.free.genes]

    def change(self, candidate: Candidate) -> float:
        """Measure the distance from the designer's rules: the mean share of its range by which a setting moved."""
        values = zip(self.free.genes, candidate, strict=True)
        gaps = [min(_gap(gene, value, self.own_value(gene.name)), 1) for gene, value in values]
        return math.fsum(gaps) / max(len(gaps), 1)

    def stored(self) -> dict[str, Any]:
        free = {gene.name: _stored(gene.values) for gene in self.free.genes}
        return {"version": LAYER_VERSION, **free, **self.pinned}


def _gap(gene: Gene, value: Any, own: Any) -> float:
    # A list that holds null is not sorted.
    values = gene.values
    numbers = [values[0], values[-1]] if isinstance(values, range) else [*filter(_is_number, values)]
    if _is_number(value) and _is_number(own) and len(numbers) > 1:
        return float(abs(value - own) / (max(numbers) - min(numbers)))
    return 0.0 if value == own else math.inf


def _stored(values: Sequence[Any]) -> Any:
    return {"min": values[0], "max": values[-1], "step": values.step} if isinstance(values, range) else list(values)


def _bounds(written: Any, key: str) -> dict[str, Any] | None:
    """Read a range's parts from `{min: 10, max: 40, step: 5}` or `10..40..5`."""
    if isinstance(written, Mapping):
        given, unknown = schema.take(written, _BOUNDS)
        for name in unknown:
            raise UserError(f"{located(name)}{key}.{name} is not part of a range, which has min, max and step")
        return given
    if isinstance(written, str) and re.fullmatch(r"[-+−\d][\d\s.,+−-]*\d", written) and ".." in written:
        return dict(zip(_BOUNDS, written.split("..", 2), strict=False))
    return None


def _value(game: Game, name: str, written: Any, key: str, where: str) -> Any:
    return game.value(name, written, key if located(written) else where + key)


def _range(game: Game, name: str, bounds: Values, key: str, where: str) -> Sequence[Any]:
    if missing := [part for part in ("min", "max") if bounds.get(part) is None]:
        raise UserError(f"{where}{key}: a range needs {' and '.join(missing)}, as in {{min: 1, max: 5}} or 1..5")
    low, high = (
        _value(game, name, bounds[end], f"{key}.{end}", where) if name in game.own else None for end in ("min", "max")
    )
    if low is None or high is None or not _is_number(low):
        raise UserError(f"{where}{key} is not a number, so it has no range; write a list such as [a, b]")
    if low > high:
        raise UserError(f"{where}{key}: the range is empty, since its min {low} is above its max {high}")
    usual = 1 if isinstance(low, int) else (high - low) / 10 or 1
    step = schema.read_value(type(low), usual if bounds.get("step") is None else bounds["step"], f"{key}.step", where)
    if step <= 0 or (high - low) / step >= MOST_VALUES:
        raise UserError(f"{where}{key}.step: use a step above 0 that gives at most {MOST_VALUES:,} values")
    if isinstance(low, int):
        return range(low, high + 1, step)
    return [min(float(f"{low + step * n:.12g}"), high) for n in range(int((high - low) / step + 1e-9) + 1)]


def _list(game: Game, layers: Layers, name: str, items: Sequence[Any], key: str, where: str) -> Sequence[Any]:
    if not 1 <= len(items) <= MOST_VALUES:
        raise UserError(f"{where}{key}: a list needs 1 to {MOST_VALUES:,} values")
    for item in items[1:]:
        if isinstance(item, str) and re.fullmatch(r"0\d\d", item):
            raise UserError(f"{where}{key}: a comma before {item} is ambiguous in a list; write 1000, not 1,000")
    values = [
        layers.player(game, item, key if located(item) else where + key)
        if name in PLAYER_KEYS
        else _value(game, name, item, key, where)
        for item in items
    ]
    values = list(dict.fromkeys(values))
    return sorted(values) if all(map(_is_number, values)) else values


def _settings(game: Game, written: str, where: str) -> list[str]:
    """List the settings that a key stands for: `deck.each.attack` is every card's."""
    names = [*game.own, *PLAYER_KEYS]
    if known := find(written, names) or find(re.sub(r"(?i)^(rules|game)\.", "", written), names):
        return [known]
    card, _, stat = fold(written).rpartition(".")
    if card == "deck.each" and (
        every := [name for name in names if re.fullmatch(rf"deck\..*\.{re.escape(stat)}", name)]
    ):
        return every
    raise UserError(f"{where}space.{written} is not a setting of {game.name}. {suggestion(written, names)}")


def read_space(game: Game, layers: Layers, players: Values) -> RuleSpace:
    entries: dict[str, tuple[Any, str]] = {}
    for layer in layers.layers:
        # What is said of each card gives way to what is said of one.
        for written, value, where in sorted(leaves(layer, _BOUNDS), key=lambda leaf: ".each." not in fold(leaf[0])):
            for name in _settings(game, written, where):
                bounds, before = _bounds(value, f"space.{written}"), entries.get(name, (None, ""))[0]
                amends = bounds and isinstance(before, dict) and not bounds.keys() >= {"min", "max"}
                entries[name] = before | bounds if amends else value if bounds is None else bounds, where
    genes, pinned = [], {}
    # In the game's order, so that the result does not depend on the file's.
    for name in (each for each in (*game.own, *PLAYER_KEYS) if each in entries):
        (value, where), key = entries[name], f"space.{name}"
        if isinstance(value, dict):
            values = _range(game, name, value, key, where)
        else:
            items = value if isinstance(value, list | tuple | range) else [value]
            values = _list(game, layers, name, items, key, where)
        if len(values) > 1:
            genes.append(Gene(name, values, values))
        else:
            pinned[name] = values[0]
    return RuleSpace(Space(tuple(genes)), pinned, {**game.own, **players})
