"""What a persona makes of a throw, before it is overruled.

For a threshold persona that depends on the throw alone, up to a shift. Its preferences are listed once, each packed
into one number, so that a throw costs one look-up and the rest runs on vectors.
"""

from typing import NamedTuple

from engine.compiled import Ints, as_int64, inner
from engine.farkle.position import may_bank
from engine.farkle.style import (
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

# The dice left and the points lie in the bits between an ordinary level and those of ALWAYS and NEVER.
_LEFT_AT, _POINTS_AT = 21, 24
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
    """Fill `preferences` by class of throw, and say whether they stand for this persona."""
    if style.keep != MOST_POINTS or style.bank_chance < 1 or style.reach:
        return False
    fits = True
    for throw in range(len(preferences)):
        preference = preference_for(tables, narrowed(style, MOST_POINTS, 1.0, 0, 0), TurnPlan(0, 0, 0, 0), throw, 0)
        preferences[throw] = preference.level | (preference.left << _LEFT_AT) | (preference.total << _POINTS_AT)
        fits &= (preference.level & _OFFER) == 0
    return fits


@inner
def unpacked(tables: Tables, listed: int, made: TurnPlan, turn: int) -> Preference:
    total, left = turn + ((listed & _OFFER) >> _POINTS_AT), (listed >> _LEFT_AT) & 7
    return Preference(total if may_bank(tables, left) else 0, total, left, (listed & ~_OFFER) + made.shift)
