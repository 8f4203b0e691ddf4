"""What a persona makes of a throw, before it is overruled.

For a threshold persona that depends on its row and the throw alone, up to a shift. Its preferences are listed once,
each packed into one number, so that a throw costs one look-up and the rest runs on vectors.
"""

from typing import NamedTuple

from engine.compiled import Ints, as_int64, inner
from engine.farkle.style import (
    HUNT,
    MOST_POINTS,
    NEVER,
    Style,
    TurnPlan,
    choose,
    legal_level,
    narrowed,
    peak_with,
    winning_option,
)
from engine.farkle.tables import Tables
from engine.farkle.throws import HAND_MASK, Indexes

LISTED_ROWS = 2
# Between an ordinary level and the bits of ALWAYS and NEVER lie the hand left, the points kept and those of the peak.
_LEFT_AT, _KEPT_AT, _MOST_AT, _MOST_POINTS = 17, 26, 39, 2**13 - 1
_OFFER = NEVER - (1 << _LEFT_AT)


class Preference(NamedTuple):
    peak: int  # the turn that it could bank to win, or 0
    total: int  # the turn with the set that it would keep
    left: int  # the hand
    level: int  # at which it would bank


@inner
def preference_for(tables: Tables, style: Style, made: TurnPlan, throw: int, turn: int) -> Preference:
    throws = tables.throws
    option, level = choose(tables, style, made, throw, turn)
    peak = peak_with(tables, winning_option(tables, style, throw, option), turn)
    total, left = turn + throws.points[option], as_int64(throws.left[option])
    return Preference(peak, total, left, legal_level(tables, option, level))


@inner
def list_preferences(tables: Tables, style: Style, first_option: Indexes, preferences: Ints) -> bool:
    """Fill `preferences` by row and class of throw, and say whether they stand for this persona."""
    if (style.keep != MOST_POINTS and style.keep != HUNT) or len(style.bank_at) > LISTED_ROWS:
        return False
    fits, hunter = True, narrowed(style, HUNT if style.keep == HUNT else MOST_POINTS, 1.0, 0, 0)
    for row in range(len(style.bank_at)):
        for number in range(len(first_option)):
            throw = as_int64(first_option[number])
            peak, total, left, level = preference_for(tables, hunter, TurnPlan(row, 0, 0, 0), throw, 0)
            preferences[row, number] = level | left << _LEFT_AT | total << _KEPT_AT | peak << _MOST_AT
            fits &= ((level & _OFFER) == 0) & (max(peak, total) <= _MOST_POINTS)
    return fits


@inner
def unpacked(listed: int, made: TurnPlan, turn: int) -> Preference:
    total, most = turn + (listed >> _KEPT_AT & _MOST_POINTS), listed >> _MOST_AT & _MOST_POINTS
    left, level = listed >> _LEFT_AT & HAND_MASK, (listed & ~_OFFER) + made.shift
    return Preference(turn + most if most else 0, total, left, level)
