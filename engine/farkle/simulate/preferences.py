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

LISTED_ROWS = 2
# Between an ordinary level and the bits of ALWAYS and NEVER lie the dice left, the points kept and those of the peak.
_LEFT_AT, _KEPT_AT, _MOST_AT, _MOST_POINTS = 21, 24, 38, 2**14 - 1
_OFFER = NEVER - (1 << _LEFT_AT)


class Preference(NamedTuple):
    peak: int  # the turn that it could bank to win, or 0
    total: int  # the turn with the set that it would keep
    left: int
    level: int  # at which it would bank


@inner
def preference_for(tables: Tables, style: Style, made: TurnPlan, throw: int, turn: int) -> Preference:
    throws = tables.throws
    option, level = choose(tables, style, made, throw, turn)
    peak = peak_with(tables, winning_option(tables, style, throw, option), turn)
    total, left = turn + throws.points[option], as_int64(throws.left[option])
    return Preference(peak, total, left, legal_level(tables, option, level))


@inner
def list_preferences(tables: Tables, style: Style, preferences: Ints) -> bool:
    """Fill `preferences` by row and class of throw, and say whether they stand for this persona."""
    if (style.keep != MOST_POINTS and style.keep != HUNT) or len(style.bank_at) > LISTED_ROWS:
        return False
    fits, hunter = True, narrowed(style, HUNT if style.keep == HUNT else MOST_POINTS, 1.0, 0, 0)
    for row in range(len(style.bank_at)):
        for throw in range(preferences.shape[1]):
            peak, total, left, level = preference_for(tables, hunter, TurnPlan(row, 0, 0, 0), throw, 0)
            preferences[row, throw] = level | left << _LEFT_AT | total << _KEPT_AT | peak << _MOST_AT
            fits &= ((level & _OFFER) == 0) & (max(peak, total) <= _MOST_POINTS)
    return fits


@inner
def unpacked(listed: int, made: TurnPlan, turn: int) -> Preference:
    total, most = turn + (listed >> _KEPT_AT & _MOST_POINTS), listed >> _MOST_AT & _MOST_POINTS
    return Preference(turn + most if most else 0, total, listed >> _LEFT_AT & 7, (listed & ~_OFFER) + made.shift)
