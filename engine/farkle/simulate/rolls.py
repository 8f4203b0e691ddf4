"""From a lane's draw to the class of its throw. Here a class is known by its number, which keeps the tables small."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.compiled import Ints, apart, as_int64, frozen, inner
from engine.farkle.dice import aliases_of, roll, tilt
from engine.farkle.die import DiceSet
from engine.farkle.hands import hands_under
from engine.farkle.rules import Rules
from engine.farkle.simulate.lanes import Lanes, first_lanes, whole_vectors
from engine.farkle.tables import compile_rules
from engine.farkle.throws import Indexes, Small, Throws

_CLASS_BITS = 17
_CLASS_MASK = 2**_CLASS_BITS - 1


class Rolls(NamedTuple):
    """One player's dice. Only one of the two tables by ordered throw is filled."""

    is_loaded: bool
    fair: Small  # the class
    loaded: Ints  # from the lowest bit: the class, that of the alias, and how often the throw stays
    first_option: Indexes  # by class
    wins: Small  # by class


@lru_cache(maxsize=16)
def rolls_of(rules: Rules, dice: DiceSet) -> Rolls:
    hands, throws = hands_under(rules, dice), compile_rules(rules, dice).throws
    number = throws.number[throws.class_of].astype(np.int64)
    starts = np.append(0, np.flatnonzero(np.diff(throws.number)) + 1)
    by_class = frozen(starts, np.uint32), frozen(throws.wins[starts], np.uint16)
    if hands.are_fair:
        return Rolls(False, frozen(number, np.uint16), frozen([]), *by_class)
    stays, alias = aliases_of(hands)
    loaded = number | number[alias] << _CLASS_BITS | stays << 2 * _CLASS_BITS
    return Rolls(True, frozen([], np.uint16), frozen(loaded), *by_class)


@apart
def roll_loaded(loaded: Ints, turn_index: int, throw_index: int, lanes: Lanes, side: int, count: int) -> None:
    """Replace each hand's first ordered throw in `lanes.throw` by the class that is thrown."""
    for index in whole_vectors(count):
        deal, ways = lanes.deal[side & 1, index], as_int64(lanes.ways[index])
        lanes.throw[index] += roll(deal, turn_index, throw_index, ways)
        lanes.level[index] = tilt(deal, turn_index, throw_index, ways)
    for index in first_lanes(count):
        lanes.found[index] = loaded[lanes.throw[index]]
    for index in whole_vectors(count):
        lanes.throw[index] = _tilted(lanes.found[index], lanes.level[index])


@inner
def _tilted(entry: int, by: int) -> int:
    return as_int64((entry if by < entry >> 2 * _CLASS_BITS else entry >> _CLASS_BITS) & _CLASS_MASK)


@inner
def roll_one(rolls: Rolls, throws: Throws, hand: int, deal: int, turn_index: int, throw_index: int) -> int:
    """The class that a hand throws in one game."""
    ways = as_int64(throws.ways[hand])
    throw = as_int64(throws.first_roll[hand]) + roll(deal, turn_index, throw_index, ways)
    if rolls.is_loaded:
        return _tilted(rolls.loaded[throw], tilt(deal, turn_index, throw_index, ways))
    return as_int64(rolls.fair[throw])


@inner
def class_in(rolls: Rolls, lanes: Lanes, index: int) -> int:
    """For fair dice `lanes.throw` holds an ordered throw, since a pass to look its class up would cost time."""
    return np.uint64(lanes.throw[index] if rolls.is_loaded else rolls.fair[lanes.throw[index]])  # type: ignore[return-value]
