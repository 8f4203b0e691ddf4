"""A solved way to play, as tables that a persona carries.

For each row (a position, or a kind of position) and each level (the turn so far), a policy knows what
banking is worth and by how much throwing each hand beats that. The advantage is stored only up to the last
level at which it is above 0, and in single precision: it is a difference, so its sign stays exact.
Hot dice that must be thrown have an advantage too, over the estimate of `resting_worth`.

Under exact landing or piggybacking, the stakes also have a `Course`, and banks are worth what `course_worth` says.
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
Place = TypeVar("Place", int, Ints)
Singles = NDArray[np.float32]
# The columns of `Course.rows`: the level that reaches the target; the entry of level 0 in `Course.shares`, for the
# banks below that and for the others; and the level from which the worths of banks stay the same.
NEED, NEAR, LAST, STEADY = range(4)
NO_OFFER = -1  # in place of an entry, where no bank can be taken over


class Course(NamedTuple):
    """What exact landing and piggybacking add to the stakes. It has no rows without them."""

    rows: Ints = frozen(np.zeros((0, 4)))
    lands: bool = False
    # By entry and dice left - 1: the share of a player who has banked, before the other chooses whether to take over.
    shares: Singles = frozen(np.zeros((0, 6)), np.float32)


class Stakes(NamedTuple):
    """What banking is worth, for several turns at once."""

    banked: Floats  # row r banks level t for banked[start[r] + t]
    start: Ints
    farkle: Ints  # by row: where in `banked` the worth of a farkle is
    least: Ints  # by row: the least level that may be banked
    horizon: int  # levels above it are too rare to matter, and count as the horizon
    forced: int  # the hand left by hot dice if those must be thrown, or else -1
    escape: float  # the best chance of getting from there to a keep that may be banked
    course: Course = Course()


class Policy(NamedTuple):
    stakes: Stakes
    first: Ints  # where the advantages of row r with hand h start, at index hands × r + h - 1
    advantage: Singles
    hands: int
    by_score: bool  # rows are positions; otherwise they are penalty_after × opened + farkles in a row
    states: States = States(0, 0, 0, 0)
    seats: int = 2  # 1 if both seats play by the same rows
    # By seat and by the entry of the opponent's bank: a bit for each number of dice with which it takes over.
    takes: NDArray[np.uint8] = frozen(np.zeros((0, 0)), np.uint8)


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
def course_worth(stakes: Stakes, row: int, level: int, left: int, dice: int) -> float:
    """`resting_worth` for stakes with a course, where this hand of so many dice is left. It is 0 past the target."""
    course = stakes.course
    need, capped = course.rows[row, NEED], min(level, stakes.horizon)
    has_landed, entry = course.lands & (level == need), course.rows[row, LAST if level >= need else NEAR]
    if course.lands & (level > need):
        return 0.0
    worth = 0.0
    if has_landed or level >= stakes.least[row]:
        worth = stakes.banked[stakes.start[row] + capped]
        if entry != NO_OFFER:
            worth = float(course.shares[entry + capped, max(dice, 1) - 1])
    return worth if has_landed else resting_worth(stakes, worth, farkle_worth(stakes, row), left)


@inner
def near_entry(tables: Tables, states: States, taker: Place, score: Place) -> Place:
    """Where the banks from this score start that stay below the target, if the other player is in state `taker`."""
    span, above = tables.target - states.lowest, score - states.lowest
    entry: Place = taker * (span * (span + 1) // 2) + above * span - above * (above - 1) // 2
    return entry


@inner
def last_entry(tables: Tables, states: States, horizon: int, kind: Place, lead: Place) -> Place:
    """The same for the banks that reach it, by the other player's `last_turn_kind` and the lead before the bank."""
    span = tables.target - states.lowest
    entry: Place = state_count(states) * (span * (span + 1) // 2) + (2 * span * kind + span + lead) * (horizon + 1)
    return entry


@inner
def offer_entry(tables: Tables, states: States, horizon: int, position: Position, banked: int) -> int:
    """The entry of the bank that led to this position."""
    me, score = position.me, position.opponent - banked
    if position.last_turn:
        return last_entry(tables, states, horizon, 2 * me.streak + me.opened, score - me.score) + min(banked, horizon)
    return near_entry(tables, states, state_of(tables, states, me), score) + banked


@inner
def offered(tables: Tables, states: States, horizon: int, position: Position) -> tuple[int, int]:
    """The least bank that has an entry and leads to this position, and one more than the greatest."""
    span, gap = tables.target - states.lowest, position.opponent - position.me.score
    if position.last_turn:
        return max(gap - span + 1, 1), min(gap + span, horizon) + 1
    has_banked = (position.opponent_streak == 0) & (position.opponent_opened | (states.unopened == 0))
    return 1, (position.opponent - states.lowest) * has_banked + 1


def entry_count(tables: Tables, states: States, horizon: int) -> int:
    """Of one seat."""
    return last_entry(tables, states, horizon, 2 * states.streaks, states.lowest - tables.target)


@inner
def takes_offer(tables: Tables, policy: Policy, position: Position, banked: int, dice: int) -> bool:
    first, end = offered(tables, policy.states, policy.stakes.horizon, position)
    entry = offer_entry(tables, policy.states, policy.stakes.horizon, position, min(max(banked, first), end - 1))
    return bool(as_int64(policy.takes[min(position.seat, policy.seats - 1), entry]) >> dice & 1)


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
    least = 0 if policy.stakes.course.lands else least
    row = LAST_WITH_DRAW if gap >= least else LAST_WITHOUT_DRAW
    return row, max(policy.stakes.horizon - max(gap + 1, least), 0)


@inner
def best_option(throws: Throws, policy: Policy, row: int, level: int, throw: int) -> tuple[int, bool]:
    """The option to keep and whether to bank. Ties go to more points, and to banking."""
    stakes, best, best_worth, best_gain = policy.stakes, throw, -np.inf, 0.0
    for option in range(throw, as_int64(throws.end[np.uint64(throw)])):
        reached, left = level + throws.points[np.uint64(option)], as_int64(throws.left[np.uint64(option)])
        if len(stakes.course.rows):
            gain = advantage(policy, row, min(reached, stakes.course.rows[row, STEADY]), left)
            worth = course_worth(stakes, row, reached, left, as_int64(throws.dice_left[np.uint64(option)]))
        else:
            gain, worth = advantage(policy, row, reached, left), bank_worth(stakes, row, reached)
            if left == stakes.forced:
                worth = resting_worth(stakes, worth, farkle_worth(stakes, row), left)
        if worth + gain > best_worth:
            best, best_worth, best_gain = option, worth + gain, gain
    return best, (best_gain == 0) & (throws.left[np.uint64(best)] != stakes.forced)
