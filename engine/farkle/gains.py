"""Playing by a table of gains.

A gain is what throwing on is expected to add to a turn. Such a persona keeps the set with the greatest sum of points
and gain, and banks where there is nothing to gain. A turn may also have a goal, from which on no set has a gain.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Ints, as_int64, frozen, inner
from engine.farkle.position import Position, wins_at_target
from engine.farkle.tables import Tables

# What a cell of `Gains.cells` holds. A turn without a goal has NO_GOAL.
ROW, BEYOND = range(2)
NO_GOAL = -1
# What an entry of `Gains.table` holds: the gain in points, and the turn at which it next falls. It never rises.
GAIN, UNTIL = range(2)
# The bands that `Gains.bands` gives.
NEED, TURN = range(2)


class Gains(NamedTuple):
    # By whether reaching its mark would end the game, and by the bands of its own need and the opponent's.
    # The mark is the target, or on a last turn the opponent's score, and the goal lies BEYOND it.
    cells: Ints = frozen(np.zeros((0, 0, 0, 2)))
    bands: NDArray[np.uint16] = frozen(np.zeros((2, 0)), np.uint16)  # by steps; the last entry is for any more
    table: Ints = frozen(np.zeros((0, 0, 7, 2)))  # by row, band of the turn and dice left


@inner
def _band(gains: Gains, which: int, steps: int) -> int:
    return as_int64(gains.bands[which, min(steps, gains.bands.shape[1] - 1)])


@inner
def row_and_goal(tables: Tables, gains: Gains, position: Position) -> tuple[int, int]:
    """The row for a position, and the turn that reaches its goal, or 0 if it has none."""
    mark = position.opponent if position.last_turn else tables.target
    need, ends = mark - position.me.score, wins_at_target(tables, position.seat)
    ends |= position.last_turn & (not position.followed)
    mine, theirs = _band(gains, NEED, need), _band(gains, NEED, mark - position.opponent)
    beyond = gains.cells[as_int64(ends), mine, theirs, BEYOND]
    return as_int64(gains.cells[as_int64(ends), mine, theirs, ROW]), 0 if beyond == NO_GOAL else need + beyond


@inner
def gain_of(gains: Gains, row: int, total: int, left: int, goal: int) -> int:
    """The gain, in points, of a set that makes the turn `total` and leaves these dice."""
    return as_int64(gains.table[row, _band(gains, TURN, total), left, GAIN] * (total < goal))


@inner
def falls_below(gains: Gains, row: int, total: int, left: int, goal: int, least: int) -> int:
    """The first total from this one up whose gain is below `least`, which is above 0."""
    while gain_of(gains, row, total, left, goal) >= least:
        total = min(gains.table[row, _band(gains, TURN, total), left, UNTIL], goal)
    return total
