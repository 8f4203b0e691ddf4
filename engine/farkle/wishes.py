"""What a persona makes of a throw, before it is overruled.

For a threshold persona that depends on the throw alone, up to a shift. Its wishes are listed once, each packed
into one number, so that a throw costs one look-up and the rest runs on vectors.
"""

from typing import NamedTuple

from engine.compiled import Ints, inner, whole
from engine.farkle.style import MOST_POINTS, NEVER, Plan, Style, choose, narrowed
from engine.farkle.tables import Tables

# The dice left and the points lie in the bits between an ordinary level and those of ALWAYS and NEVER.
_LEFT_AT, _POINTS_AT = 21, 24
_OFFER = NEVER - (1 << _LEFT_AT)


class Wish(NamedTuple):
    peak: int  # the turn with the most points on offer
    total: int  # the turn with the set that it would keep
    left: int
    level: int  # at which it would bank


@inner
def wish_for(tables: Tables, style: Style, made: Plan, throw: int, turn: int) -> Wish:
    throws = tables.throws
    option, level = choose(tables, style, made, throw, turn)
    return Wish(turn + throws.points[throw], turn + throws.points[option], whole(throws.left[option]), level)


@inner
def list_wishes(tables: Tables, style: Style, wishes: Ints) -> bool:
    """Fill `wishes` by class of throw, and say whether they stand for this persona."""
    if style.keep != MOST_POINTS or style.bank_chance < 1 or style.reach:
        return False
    fits = True
    for throw in range(len(wishes)):
        wish = wish_for(tables, narrowed(style, MOST_POINTS, 1.0, 0, 0), Plan(0, 0, 0, 0), throw, 0)
        wishes[throw] = wish.level | (wish.left << _LEFT_AT) | (wish.total << _POINTS_AT)
        fits &= (wish.level & _OFFER) == 0
    return fits


@inner
def unpacked(listed: int, made: Plan, turn: int) -> Wish:
    total = turn + ((listed & _OFFER) >> _POINTS_AT)
    return Wish(total, total, (listed >> _LEFT_AT) & 7, (listed & ~_OFFER) + made.shift)
