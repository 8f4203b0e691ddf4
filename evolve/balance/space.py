"""The designer's space: each setting is pinned to one value, or free over a range or a list."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.errors import UserError
from evolve.balance.cast import Cast
from evolve.balance.layers import LAYER_VERSION, Layers, leaves
from evolve.files.names import find, fold, suggestion
from evolve.games.game import Game, Values
from evolve.games.ranges import RANGE_PARTS, is_number, range_parts, read_values, stored_values
from evolve.search.space import Candidate, Gene, Point, Space

PLAYER_KEYS = ("players", "white", "black")


@dataclass(frozen=True)
class RuleSpace:
    free: Space
    pinned: dict[str, Any]
    own: dict[str, Any]  # the designer's settings and players

    def values(self, candidate: Sequence[Any]) -> dict[str, Any]:
        return self.free.named(candidate) | self.pinned

    def split(self, candidate: Sequence[Any]) -> tuple[dict[str, Any], tuple[str, str]]:
        """A candidate's changes to the game's settings, and the references of its two players."""
        values = self.values(candidate)
        both, white, black = (values.pop(key, self.own[key]) for key in PLAYER_KEYS)
        return values, (white or both, black or both)

    def own_value(self, name: str) -> Any:
        return self.own[name] or self.own["players"] if name in PLAYER_KEYS else self.own[name]

    def _nearest_own(self, gene: Gene) -> Any:
        own = self.own_value(gene.name)
        return own if own in gene.values else min(gene.values, key=lambda value: _gap(gene, value, own))

    @property
    def start(self) -> Point:
        """The point as near to the designer's own rules as the space allows."""
        return self.free.encode({gene.name: self._nearest_own(gene) for gene in self.free.genes})

    def change(self, candidate: Candidate) -> float:
        """Measure the distance from the designer's rules: the mean share of its range by which a setting moved."""
        values = zip(self.free.genes, candidate, strict=True)
        gaps = [min(_gap(gene, value, self.own_value(gene.name)), 1) for gene, value in values]
        return math.fsum(gaps) / max(len(gaps), 1)

    def stored(self) -> dict[str, Any]:
        free = {gene.name: stored_values(gene.values) for gene in self.free.genes}
        return {"version": LAYER_VERSION, **free, **self.pinned}


def _gap(gene: Gene, value: Any, own: Any) -> float:
    # A list that holds null is not sorted.
    values = gene.values
    numbers = [values[0], values[-1]] if isinstance(values, range) else [*filter(is_number, values)]
    if is_number(value) and is_number(own) and len(numbers) > 1:
        return float(abs(value - own) / (max(numbers) - min(numbers)))
    return 0.0 if value == own else math.inf


def _value(cast: Cast, layers: Layers, name: str, written: Any, key: str) -> Any:
    return layers.player(cast, written, key) if name in PLAYER_KEYS else cast.game.value(name, written, key)


def _settings(game: Game, written: str, where: str) -> list[str]:
    """List the settings that a key stands for: `deck.each.attack` is every card's."""
    if opened := game.open_setting(written):
        return [opened]
    names = [*game.own, *PLAYER_KEYS]
    if known := find(written, names) or find(re.sub(r"(?i)^(rules|game)\.", "", written), names):
        return [known]
    card, _, stat = fold(written).rpartition(".")
    if card == "deck.each" and (
        every := [name for name in names if re.fullmatch(rf"deck\..*\.{re.escape(stat)}", name)]
    ):
        return every
    raise UserError(f"{where}space.{written} is not a setting of {game.name}. {suggestion(written, names)}")


def _by_item(game: Game, name: str, value: Any) -> list[tuple[str, Any]]:
    """What is said of a setting that is a tuple: whole values, or a range or a number for each of its items."""
    if (items := game.items_of(name)) is None:
        return [(name, value)]
    given = value if isinstance(value, list | tuple) else [value]
    if given and all(isinstance(each, list | tuple) or str(each).startswith("[") for each in given):
        return [(name, value)]
    if given is value and all(range_parts(each, f"space.{name}") is None for each in given):
        return [(name, [value])]
    by_place = enumerate(given if given is value else given * max(len(items), 1), 1)
    return [(str(game.open_setting(f"{name}.{place}")), each) for place, each in by_place]


def read_space(cast: Cast, layers: Layers, players: Values) -> RuleSpace:
    game = cast.game
    entries: dict[str, tuple[Any, str]] = {}
    for layer in layers.layers:
        # What is said of each card, or of a whole tuple, gives way to what is said of one.
        ordered = sorted(leaves(layer, RANGE_PARTS), key=lambda leaf: "." in leaf[0] and ".each." not in fold(leaf[0]))
        for written, said, where in ordered:
            for name, value in (x for each in _settings(game, written, where) for x in _by_item(game, each, said)):
                entries = {key: each for key, each in entries.items() if key not in (game.items_of(name) or ())}
                bounds, before = range_parts(value, f"space.{written}"), entries.get(name, (None, ""))[0]
                amends = bounds and isinstance(before, dict) and not bounds.keys() >= {"min", "max"}
                entries[name] = before | bounds if amends else value if bounds is None else bounds, where
    genes, pinned = [], {}
    # In the game's order, so that the result does not depend on the file's.
    for name in (each for each in dict.fromkeys([*game.own, *PLAYER_KEYS]) if each in entries):
        (value, where), key = entries[name], f"space.{name}"
        if isinstance(value, dict) and name in PLAYER_KEYS:
            raise UserError(f"{where}{key} is not a number, so it has no range; write a list such as [a, b]")
        values = read_values(value, partial(_value, cast, layers, name), key, where)
        if len(values) > 1:
            genes.append(Gene(name, values, values))
        else:
            pinned[name] = values[0]
    return RuleSpace(Space(tuple(genes)), pinned, {**game.own, **players})
