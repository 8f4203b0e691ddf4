"""The preferences of a persona that weighs its options, or that plays for the best mean turn.

They depend on its row and on the turn so far as well as on the throw, which makes them too many to list. So each is
worked out when it first comes up, and remembered as one number. A later throw of the same kind costs one look-up.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.compiled import as_int64, inner
from engine.farkle.simulate.preferences import Preference, preference_for
from engine.farkle.style import LOOK_UP, NEVER, WEIGH, Style, TurnPlan, counted_turn
from engine.farkle.tables import Tables

# By row, turn and the number of a class. From the lowest bit: whether it is known, whether the persona would throw on,
# the dice left, the points kept, and the points that it could bank to win (0 for none).
Memory = NDArray[np.uint32]
_LEFT_AT, _KEPT_AT, _MOST_AT, _MOST_POINTS = 2, 5, 18, 2**13 - 1
_TURNS = 96  # greater turns are rare, and are weighed anew each time
NO_MEMORY: Memory = np.zeros((0, 0, 0), np.uint32)


@lru_cache(maxsize=12)
def _shared(rows: int, classes: int, bank_dice: int, *weighing: bytes) -> Memory:
    """Threads may fill it at once, since they write the same numbers."""
    return np.zeros((rows, _TURNS + 1, classes), np.uint32)


def memory_of(tables: Tables, style: Style) -> Memory:
    """A persona's memory, which all that weigh alike share. One whose plans have a shift has none."""
    throws, ignores_scores = tables.throws, style.keep == LOOK_UP and not style.policy.by_score
    is_unshifted = (style.keep == WEIGH or ignores_scores) and not (style.base or style.slope)
    if not is_unshifted or style.bank_chance < 1 or throws.points.max() > _MOST_POINTS:
        return NO_MEMORY
    classes = int(throws.number[-1]) + 1
    if ignores_scores:
        return np.zeros((len(style.policy.stakes.start), _TURNS + 1, classes), np.uint32)
    weighing = (each.tobytes() for each in (style.bank_at, style.pull, throws.points, throws.left, throws.end))
    return _shared(len(style.bank_at), classes, tables.bank_hand, *weighing)


@inner
def recall(tables: Tables, style: Style, made: TurnPlan, throw: int, turn: int, memory: Memory) -> int:
    """The packed preference, which is worked out if it is not known yet."""
    turn = counted_turn(made, turn) if style.keep == WEIGH else turn
    place = made.row, np.uint64(min(turn, _TURNS)), tables.throws.number[np.uint64(throw)]
    known = as_int64(memory[place])
    if not known:
        peak, total, left, level = preference_for(tables, style, made, throw, turn)
        most = max(peak - turn, 0)
        known = 1 | (total < level) << 1 | left << _LEFT_AT | (total - turn) << _KEPT_AT | most << _MOST_AT
        memory[place] = known * (turn < _TURNS)
    return known


@inner
def recalled(known: int, turn: int) -> Preference:
    """The preference, with a level that says only whether it would bank."""
    total, most = turn + (known >> _KEPT_AT & _MOST_POINTS), known >> _MOST_AT
    return Preference(turn + most if most else 0, total, known >> _LEFT_AT & 7, (known & 2) * NEVER)
