"""The preferences of a persona that weighs its options, or that plays for the best mean turn.

They depend on its row and on the turn so far as well as on the throw, which makes them too many to list. So each is
worked out when it first comes up, and remembered as one number. A later throw of the same kind costs one look-up.

Different dice have some forty times as many classes as fair ones. But a persona that weighs sees only offers, which
are points and a count of dice left, so classes with the same offers share a column of its memory.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import as_int64, frozen, inner
from engine.farkle.simulate.preferences import Preference, preference_for
from engine.farkle.simulate.rolls import Rolls
from engine.farkle.style import LOOK_UP, NEVER, WEIGH, Style, TurnPlan, counted_turn
from engine.farkle.tables import Tables
from engine.farkle.throws import HAND_MASK, Indexes, Small, Throws

# From the lowest bit: whether it is known, whether the persona would throw on, the points kept, the points that it
# could bank to win (0 for none), and the hand left. In a shared column, the rank of its offer stands for the hand.
_KEPT_AT, _MOST_AT, _LEFT_AT, _MOST_POINTS = 2, 14, 26, 2**12 - 1
_MOST_HANDS = 2 ** (32 - _LEFT_AT)
_TURNS = 96  # greater turns are rare, and are weighed anew each time


class Memory(NamedTuple):
    known: NDArray[np.uint32]  # flat, by row, turn and column; 0 if it is not known yet
    columns: int
    # These are empty if each class has a column of its own.
    column: Indexes = frozen([], np.uint32)  # by class
    left: Small = frozen([[]], np.uint16)  # by class and rank of the offer: the hand that it leaves


NO_MEMORY = Memory(np.zeros(0, np.uint32), 0)


def _empty(rows: int, columns: int) -> Memory:
    return Memory(np.zeros(rows * (_TURNS + 1) * columns, np.uint32), columns)


@lru_cache(maxsize=12)
def _shared(rows: int, columns: int, *weighing: object) -> Memory:
    """Threads may fill it at once, since they write the same numbers."""
    return _empty(rows, columns)


def memory_of(tables: Tables, style: Style, rolls: Rolls) -> Memory:
    """A persona's memory, which all that weigh alike share. One whose plans have a shift has none."""
    throws, ignores_scores = tables.throws, style.keep == LOOK_UP and not style.policy.by_score
    is_unshifted = (style.keep == WEIGH or ignores_scores) and not (style.base or style.slope)
    if not is_unshifted or style.bank_chance < 1 or throws.points.max() > _MOST_POINTS:
        return NO_MEMORY
    classes = len(rolls.first_option)
    if ignores_scores:
        return _empty(len(style.policy.stakes.start), classes) if tables.whole < _MOST_HANDS else NO_MEMORY
    weighing = len(style.bank_at), style.bank_at.tobytes(), style.pull.tobytes(), tables.whole - tables.bank_hand
    if tables.whole == tables.dice:
        offers = (each.tobytes() for each in (throws.points, throws.left, throws.end))
        return _shared(len(style.bank_at), classes, *weighing, *offers)
    by_column, column, left = _columns(throws)
    shared = _shared(len(style.bank_at), len(by_column), *weighing, by_column.tobytes())
    return shared._replace(column=column, left=left)


def _columns(throws: Throws) -> tuple[NDArray[np.int64], Indexes, Small]:
    """The offers of each column, and then `Memory.column` and `Memory.left`."""
    offers = 8 * throws.points + throws.dice_left
    firsts = np.append(0, np.flatnonzero(np.diff(offers) | np.diff(throws.number)) + 1)
    number = throws.number[firsts]
    rank = np.arange(len(firsts)) - np.searchsorted(number, number)
    by_class, left = np.zeros((2, int(number[-1]) + 1, rank.max() + 1), np.int64)
    by_class[number, rank], left[number, rank] = offers[firsts], throws.left[firsts]
    as_bytes = by_class.view(f"V{by_class[0].nbytes}").ravel()  # which sort ten times faster than rows
    _, examples, column = np.unique(as_bytes, return_index=True, return_inverse=True)
    return by_class[examples], frozen(column, np.uint32), frozen(left, np.uint16)


@inner
def _rank(throws: Throws, throw: int, points: int, left: int) -> int:
    """How many different offers come before this option."""
    option, rank = throw, 0
    while throws.points[option] != points or throws.left[option] != left:
        option += 1
        same_dice = throws.dice_left[option] == throws.dice_left[option - 1]
        rank += not (same_dice and throws.points[option] == throws.points[option - 1])
    return rank


@inner
def column_of(memory: Memory, number: np.uint32) -> int:
    """For the class with this number."""
    return as_int64(memory.column[number] if len(memory.column) else number)


@inner
def _turn_for(style: Style, made: TurnPlan, turn: int) -> int:
    return counted_turn(made, turn) if style.keep == WEIGH else turn


@inner
def place_of(memory: Memory, style: Style, made: TurnPlan, turn: int) -> int:
    """Where the columns for this plan and turn start in `Memory.known`."""
    return (made.row * (_TURNS + 1) + min(_turn_for(style, made, turn), _TURNS)) * memory.columns


@inner
def learn(
    tables: Tables, style: Style, rolls: Rolls, made: TurnPlan, number: np.uint32, turn: int, memory: Memory
) -> int:
    """Work out the packed preference for the class with this number, and remember it."""
    turn, throw = _turn_for(style, made, turn), as_int64(rolls.first_option[number])
    peak, total, left, level = preference_for(tables, style, made, throw, turn)
    most, left = max(peak - turn, 0), _rank(tables.throws, throw, total - turn, left) if len(memory.column) else left
    known = 1 | (total < level) << 1 | left << _LEFT_AT | (total - turn) << _KEPT_AT | most << _MOST_AT
    memory.known[place_of(memory, style, made, turn) + column_of(memory, number)] = known * (turn < _TURNS)
    return known


@inner
def with_hand(known: int, number: np.uint32, memory: Memory) -> int:
    """A preference from a shared column, with the hand that it leaves in this class in place of the rank."""
    rank = known >> _LEFT_AT
    return as_int64(known + ((as_int64(memory.left[number, np.uint64(rank)]) - rank) << _LEFT_AT))


@inner
def recalled(known: int, turn: int) -> Preference:
    """The preference, with a level that says only whether it would bank."""
    total, most = turn + (known >> _KEPT_AT & _MOST_POINTS), known >> _MOST_AT & _MOST_POINTS
    return Preference(turn + most if most else 0, total, known >> _LEFT_AT & HAND_MASK, (known & 2) * NEVER)
