"""The dice of a game, keyed by deal, turn and throw.

One different decision changes how many dice are thrown in that turn, but no later turn's dice. Turns are
counted from 0 over all players, so a seat has the same dice whoever sits in it.
"""

from engine.compiled import inline
from engine.random import below, chance, draw


@inline
def roll(deal: int, turn_index: int, throw_index: int, ways: int) -> int:
    """One of the `ways` = 6ⁿ ordered throws. Its digits in base 6 are the faces."""
    return below(draw(deal, (turn_index << 32) + 2 * throw_index), ways)


@inline
def coin(deal: int, turn_index: int, throw_index: int) -> float:
    """A persona's own randomness for that throw, apart from the dice."""
    return chance(draw(deal, (turn_index << 32) + 2 * throw_index + 1))


def faces(rolled: int, dice: int) -> tuple[int, ...]:
    return tuple(rolled // 6**place % 6 + 1 for place in reversed(range(dice)))
