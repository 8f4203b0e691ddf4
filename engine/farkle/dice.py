"""The dice of a game, keyed by deal, turn and throw.

One different decision changes how many dice are thrown in that turn, but no later turn's dice. Turns are
counted from 0 over all players, so a seat has the same dice whoever sits in it.

A throw is one draw, whatever the dice. It picks one of the 6ⁿ ordered throws evenly. For loaded dice, the draw's
spare bits then decide whether that throw stays or gives way to its alias (Walker's alias method).
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, inline, inner, kernel
from engine.farkle.die import DiceSet
from engine.farkle.hands import Hands
from engine.farkle.throws import Throws, throw_weights
from engine.random import below, chance, draw, spare

# A turn that is still going after this many throws is taken never to end, and its game is unfinished.
MOST_THROWS = 10_000
STAY_BITS = 29
_THREE_DICE = tuple(product(range(1, 7), repeat=3))


class Aliases(NamedTuple):
    """By ordered throw, as in `Throws.class_of`."""

    stays: Ints  # in so many of 2**STAY_BITS cases
    alias: Ints  # the throw that it otherwise becomes


@inline
def roll(deal: int, turn_index: int, throw_index: int, ways: int) -> int:
    """One of the `ways` = 6ⁿ ordered throws. Its digits in base 6 are the faces."""
    return below(draw(deal, (turn_index << 32) + 2 * throw_index), ways)


@inline
def tilt(deal: int, turn_index: int, throw_index: int, ways: int) -> int:
    """A number below 2**STAY_BITS. The throw that `roll` gives stays if this is below its `stays`."""
    return spare(draw(deal, (turn_index << 32) + 2 * throw_index), ways) >> (32 - STAY_BITS)


@inline
def coin(deal: int, turn_index: int, throw_index: int) -> float:
    """A persona's own randomness for that throw, apart from the dice."""
    return chance(draw(deal, (turn_index << 32) + 2 * throw_index + 1))


@inner
def retry_index(throw_index: int, misses: int) -> int:
    """The index that a single die is thrown with after so many misses. No other throw of the turn has it."""
    return throw_index + MOST_THROWS * misses


def offer_coin(deal: int, turn_index: int) -> float:
    """The same for the choice whether to take over."""
    return coin(deal, turn_index, MOST_THROWS)


def faces(rolled: int, dice: DiceSet) -> tuple[int, ...]:
    """What these dice show in an ordered throw."""
    shown = (_THREE_DICE[rolled // 216] + _THREE_DICE[rolled % 216])[6 - len(dice) :]
    for die in dice:
        if die.joker:
            return tuple([each.faces[face - 1] for face, each in zip(shown, dice, strict=True)])
    return shown


def rolled_for(shown: Sequence[int]) -> int:
    """The ordered throw that shows these faces."""
    return sum(6**place * ((face - 1) % 6) for place, face in enumerate(reversed(shown)))


def ordered_throw(hands: Hands, throws: Throws, hand: int, deal: int, turn_index: int, throw_index: int) -> int:
    """What `hand` throws, as a place in `Throws.class_of`. The batch kernel does the same for many games at once."""
    draw_at = deal, turn_index, throw_index, throws.ways.item(hand)
    throw = throws.first_roll.item(hand) + roll(*draw_at)
    if hands.are_fair:
        return throw
    stays, alias = aliases_of(hands)
    return throw if tilt(*draw_at) < stays[throw] else int(alias[throw])


@lru_cache(maxsize=16)
def aliases_of(hands: Hands) -> Aliases:
    return Aliases(*_pair_up(throw_weights(hands), np.array([6 ** len(dice) for dice in hands.dice[1:]], np.int64)))


@kernel
def _pair_up(weights: Floats, ways: Ints) -> tuple[Ints, Ints]:
    """In each hand, fill up every throw that has less than an even share from one that has more."""
    stays, alias = np.zeros(len(weights), np.int64), np.arange(len(weights))
    share, first = np.empty(len(weights)), 0
    for count in ways:
        end, total = first + count, weights[first : first + count].sum()
        for throw in range(first, end):
            share[throw] = weights[throw] * count / total
        giver = first
        for throw in range(first, end):
            taker = throw
            while share[taker] < 1:
                while giver < end and share[giver] <= 1:
                    giver += 1
                if giver == end:  # all that is missing is a rounding error
                    break
                stays[taker], alias[taker] = int(share[taker] * 2**STAY_BITS + 0.5), giver
                share[giver] -= 1 - share[taker]
                share[taker] = 1
                # A giver that now has too little is filled up at once, unless its turn is still to come.
                taker = min(giver, throw)
        first = end
    return np.minimum(stays, 2**STAY_BITS - 1), alias
