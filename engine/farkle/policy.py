"""A solved way to play, as tables that a persona carries.

For each row (a position, or a kind of position) and each level (the turn so far), a policy knows what
banking is worth and by how much throwing each hand beats that. The advantage is stored only up to the last
level at which it is above 0, and in single precision: it is a difference, so its sign stays exact.
Hot dice that must be thrown have an advantage too, over the estimate of `resting_worth`.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, as_int64, frozen, inner
from engine.farkle.position import PlayerState, Position
from engine.farkle.states import States, state_count, state_of
from engine.farkle.tables import Tables
from engine.farkle.throws import Throws

# The first rows of a policy that plays to win. Every last turn is the tail of one long climb to the
# horizon, with or without a draw one step below the top. The ordinary positions follow.
LAST_WITH_DRAW, LAST_WITHOUT_DRAW, FIRST_POSITION = range(3)
Worth = TypeVar("Worth", float, Floats)


class Stakes(NamedTuple):
    """What banking is worth, for several turns at once."""

    banked: Floats  # row r banks level t for banked[start[r] + t]
    start: Ints
    farkle: Ints  # by row: where in `banked` the worth of a farkle is
    least: Ints  # by row: the least level that may be banked
    horizon: int  # levels above it are too rare to matter, and count as the horizon
    forced: int  # the hand left by hot dice if those must be thrown, or else -1
    escape: float  # the best chance of getting from there to a keep that may be banked


class Policy(NamedTuple):
    stakes: Stakes
    first: Ints  # where the advantages of row r with hand h start, at index hands × r + h - 1
    advantage: NDArray[np.float32]
    hands: int
    by_score: bool  # rows are positions; otherwise they are penalty_after × opened + farkles in a row
    states: States = States(0, 0, 0, 0)
    seats: int = 2  # 1 if both seats play by the same rows


NO_POLICY = Policy(
    Stakes(frozen([], np.float64), frozen([]), frozen([]), frozen([]), 0, -1, 1.0),
    frozen([]),
    frozen([], np.float32),
    0,
    False,
)


@inner
def bank_worth(stakes: Stakes, row: int, level: int) -> float:
    """0 for a bank that is not allowed, which no throw is worse than."""
    at = np.uint64(row)  # unsigned, so that numba spares its test for a negative index
    return float(stakes.banked[np.uint64(stakes.start[at] + min(level, stakes.horizon))] * (level >= stakes.least[at]))


@inner
def farkle_worth(stakes: Stakes, row: int) -> float:
    return float(stakes.banked[stakes.farkle[row]])


@inner
def resting_worth(stakes: Stakes, banking: Worth, farkled: Worth, left: int) -> Worth:
    """The worth of banking as soon as the rule on hot dice allows, if further points add nothing."""
    return banking * stakes.escape + farkled * (1 - stakes.escape) if left == stakes.forced else banking


@inner
def advantage(policy: Policy, row: int, level: int, hand: int) -> float:
    """0 for no dice, which is a farkle. It has no branch, since the processor would often guess wrong."""
    slot = policy.hands * row + max(hand, 1) - 1
    index = policy.first[np.uint64(slot)] + level
    is_stored = (index < policy.first[np.uint64(slot + 1)]) & (hand > 0)
    stored: float = float(policy.advantage[np.uint64(index * is_stored)]) * is_stored
    return stored


@inner
def position_row(count: int, seat: int, me: int, opponent: int) -> int:
    """The row for two of `count` states."""
    return FIRST_POSITION + (seat * count + me) * count + opponent


@inner
def locate(tables: Tables, policy: Policy, position: Position, least: int) -> tuple[int, int]:
    """The row for a position, and the level at which its turn starts."""
    if not policy.by_score:
        return tables.penalty_after * position.me.opened + position.me.streak, 0
    if not position.last_turn:
        opponent = PlayerState(position.opponent, position.opponent_opened, position.opponent_streak)
        mine, other = state_of(tables, policy.states, position.me), state_of(tables, policy.states, opponent)
        return position_row(state_count(policy.states), min(position.seat, policy.seats - 1), mine, other), 0
    gap = position.opponent - position.me.score
    row = LAST_WITH_DRAW if gap >= least else LAST_WITHOUT_DRAW
    return row, max(policy.stakes.horizon - max(gap + 1, least), 0)


@inner
def best_option(throws: Throws, policy: Policy, row: int, level: int, throw: int) -> tuple[int, bool]:
    """The option to keep and whether to bank. Ties go to more points, and to banking."""
    stakes, best, best_worth, best_gain = policy.stakes, throw, -np.inf, 0.0
    for option in range(throw, as_int64(throws.end[np.uint64(throw)])):
        reached, left = level + throws.points[np.uint64(option)], as_int64(throws.left[np.uint64(option)])
        gain, worth = advantage(policy, row, reached, left), bank_worth(stakes, row, reached)
        if left == stakes.forced:
            worth = resting_worth(stakes, worth, farkle_worth(stakes, row), left)
        if worth + gain > best_worth:
            best, best_worth, best_gain = option, worth + gain, gain
    return best, (best_gain == 0) & (throws.left[np.uint64(best)] != stakes.forced)
