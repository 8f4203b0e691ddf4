"""How any persona plays: `plan` and `takes_over` once a turn, then `decide` for each throw.

The told game, the batch kernel and the exact methods all play through these. A persona is compiled to a `Style`,
which is data only. The rules on banking and endgame sense wrap the persona's own `choose` in `final_choice`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, as_int64, frozen, inner
from engine.farkle.gains import GAIN, Gains, falls_below, gain_of, row_and_goal
from engine.farkle.policy import NO_POLICY, Policy, best_option, locate, takes_offer
from engine.farkle.position import (
    Position,
    may_bank,
    may_take_over,
    minimum,
    others_win_at_target,
    room,
    wins_at_target,
)
from engine.farkle.tables import Tables
from engine.farkle.throws import NO_OPTION, Throws

# Banking levels that every turn, and no turn, reaches.
ALWAYS, NEVER = -(2**52), 2**52
# Ways to pick the dice to keep.
MOST_POINTS, HUNT, WEIGH, LOOK_UP, ADD_GAIN = range(5)
NO_SET = -1  # in place of an option, if none may be kept

_BARRED = 2 * (NEVER - ALWAYS)  # takes any level past NEVER
_TIE = 1e-7  # so that rounding cannot break a tie, which goes to more points
_OFFSET = 1.5 * 2.0**52  # near it, the bits of a float count whole numbers
_OFFSET_BITS = int(np.float64(_OFFSET).view(np.int64))
_NO_ROWS = frozen(np.zeros((2, 1)), np.uint16)


class Moods(NamedTuple):
    """Which row of its tables a persona plays by, and when it will not bank at all."""

    rows: NDArray[np.uint16] = _NO_ROWS  # by stage and band
    band: NDArray[np.uint16] = _NO_ROWS[0]  # by lead, with 0 in the middle
    # By whether it would win on reaching the target, and by the leader's distance to the target.
    stage: NDArray[np.uint16] = _NO_ROWS
    last_turn: int = 0
    closing: int = 0  # when the opponent is this near to winning on the spot ...
    floor: Ints = frozen([0, 0, 0])  # ... it banks no less than this, by lead


class Style(NamedTuple):
    """A compiled persona, in steps of the rules' unit."""

    bank_at: Ints  # by row and dice left: the turn at which it banks, before the plan's shift
    moods: Moods = Moods()
    reach: int = 0  # the greatest lead that `moods` tells apart; 0 if it has one row only
    # The shift is (base - slope × lead) / divisor, rounded up: that compares whole turns without rounding.
    base: int = 0
    slope: int = 0
    divisor: int = 1
    bank_chance: float = 1.0
    keep: int = MOST_POINTS
    hunt_dice: int = 0
    # By row and dice left: WEIGH adds to a set this share of what it is short of banking.
    pull: Floats = frozen([[0] * 7], np.float64)
    policy: Policy = NO_POLICY
    endgame: bool = False
    gains: Gains = Gains()  # for ADD_GAIN, whose `bank_at` and shift add up to its goal
    take_at: Ints = frozen([NEVER] * 7)  # by dice left: the least bank that it takes over, unless its policy says
    seeks_landing: bool = True  # whether it keeps a set that lands even without endgame sense


class TurnPlan(NamedTuple):
    """All that a persona takes from the position. Equal plans play equal turns."""

    row: int
    shift: int
    minimum: int
    win_at: int  # under exact landing: the turn that lands


class Choice(NamedTuple):
    option: int
    banks: bool  # with the style's `bank_chance`, unless it wins
    wins: bool  # or lands


@inner
def narrowed(style: Style, keep: int, bank_chance: float, slope: int, reach: int) -> Style:
    """The style with these fields restated. Where they are constants, the compiler drops the other paths."""
    s = style
    return Style(
        s.bank_at, s.moods, as_int64(reach), s.base, as_int64(slope), s.divisor,
        bank_chance, as_int64(keep), s.hunt_dice, s.pull, s.policy, s.endgame, s.gains, s.take_at,
        s.seeks_landing,
    )  # fmt: skip


@inner
def mood_place(tables: Tables, style: Style, position: Position) -> tuple[int, int]:
    """The lead and the leader's distance to the target, as places in `Moods`."""
    me = position.me.score
    lead = min(max(me - position.opponent, -style.reach), style.reach) + style.reach
    return lead, min(max(tables.target - max(me, position.opponent), 0), style.moods.stage.shape[1] - 1)


@inner
def mood_at(tables: Tables, moods: Moods, seat: int, lead: int, distance: int) -> tuple[int, int]:
    """The row and the floor for those places."""
    stage = moods.stage[np.uint64(wins_at_target(tables, seat)), np.uint64(distance)]
    return as_int64(moods.rows[stage, moods.band[np.uint64(lead)]]), as_int64(moods.floor[np.uint64(lead)])


@inner
def plan_in_mood(tables: Tables, style: Style, position: Position, row: int, floor: int) -> TurnPlan:
    """The usual plan, given what `mood_at` found. That holds all the look-ups, so this runs on vectors."""
    moods, is_last = style.moods, position.last_turn
    closing = others_win_at_target(tables, position.seat) & (tables.target - position.opponent <= moods.closing)
    floor = floor if closing & (not is_last) else 0
    return _with_endgame(tables, style, position, moods.last_turn if is_last else row, style.base, floor)


@inner
def plan(tables: Tables, style: Style, position: Position) -> TurnPlan:
    """On a last turn a plan depends on the lead but not on the scores, which the exact methods rely on."""
    row, shift, least, win_at = usual_plan(tables, style, position)
    return TurnPlan(row, shift, least, room(tables, position) if tables.lands else win_at)


@inner
def _as_float(number: int) -> float:
    """Below 2**51. Unlike a cast, this and its inverse run on the vectors of every processor."""
    return float(np.int64(number + _OFFSET_BITS).view(np.float64) - _OFFSET)


@inner
def _as_whole(number: float) -> int:
    return as_int64(np.float64(number + _OFFSET).view(np.int64) - _OFFSET_BITS)


@inner
def usual_plan(tables: Tables, style: Style, position: Position) -> TurnPlan:
    """The plan as if the target might be passed."""
    row, shift = 0, style.base
    if style.keep == LOOK_UP:
        row, shift = locate(tables, style.policy, position, minimum(tables, position.me.opened))
    elif style.keep == ADD_GAIN:
        row, shift = row_and_goal(tables, style.gains, position)
    elif style.slope:
        # Exact below 2**53, and unlike a whole division it runs on vectors.
        lead = _as_float(position.me.score - position.opponent)
        shift = _as_whole(np.ceil((style.base - style.slope * lead) / style.divisor))
    elif style.reach:
        lead, distance = mood_place(tables, style, position)
        row, floor = mood_at(tables, style.moods, position.seat, lead, distance)
        return plan_in_mood(tables, style, position, row, floor)
    return _with_endgame(tables, style, position, row, shift, 0)


@inner
def _with_endgame(tables: Tables, style: Style, position: Position, row: int, shift: int, floor: int) -> TurnPlan:
    """`floor` is the least that the persona itself would bank."""
    least, lead = minimum(tables, position.me.opened), position.me.score - position.opponent
    must_win = style.endgame & position.last_turn & (not position.followed)
    must_lead = style.endgame & position.followed
    may_win = must_win | (style.endgame & wins_at_target(tables, position.seat))
    needed = 1 - lead if must_win else tables.target - position.me.score
    return TurnPlan(
        row,
        0 if must_win else shift,
        NEVER if must_win else max(least, floor, (1 - lead) * must_lead),
        max(least, needed) if may_win else NEVER,
    )


@inner
def takes_over(tables: Tables, style: Style, position: Position, banked: int, dice: int) -> bool:
    """Whether it goes on with the turn before, which left so many dice. Points beyond a win do not tempt it."""
    if not may_take_over(tables, position, banked):
        return False
    if style.policy.by_score:
        return takes_offer(tables, style.policy, position, banked, dice)
    return bool(banked >= style.take_at[dice] and plan(tables, style, position).win_at >= style.take_at[dice])


@inner
def fitting(tables: Tables, plan: TurnPlan, throw: int, turn: int) -> int:
    """The throw without the sets that would pass the target, which is its first other option, or NO_SET."""
    throws = tables.throws
    for option in range(throw, as_int64(throws.end[throw])):
        if throws.left[option] and not (tables.lands and turn + throws.points[option] > plan.win_at):
            return option
    return NO_SET


@inner
def bank_level(style: Style, plan: TurnPlan, left: int) -> int:
    return as_int64(style.bank_at[plan.row, left] + plan.shift)


@inner
def counted_turn(plan: TurnPlan, turn: int) -> int:
    """The turn that WEIGH reckons with. On the game's last turn, nothing gathered so far can be kept."""
    return 0 if plan.minimum == NEVER else turn


@inner
def _weight(throws: Throws, style: Style, plan: TurnPlan, option: int, turn: int) -> float:
    total, left = counted_turn(plan, turn) + throws.points[option], throws.dice_left[option]
    return float(total + style.pull[plan.row, left] * max(bank_level(style, plan, left) - total, 0))


@inner
def _weigh(tables: Tables, style: Style, plan: TurnPlan, throw: int, turn: int) -> int:
    throws = tables.throws
    best, best_worth = throw, -1.0
    for option in range(throw, as_int64(throws.end[throw])):
        worth = _weight(throws, style, plan, option, turn)
        if worth > best_worth + _TIE:
            best, best_worth = option, worth
    return best


@inner
def gain(throws: Throws, style: Style, plan: TurnPlan, option: int, turn: int) -> int:
    """What ADD_GAIN expects to gain by throwing on after this option, in points."""
    left = as_int64(throws.dice_left[option])
    return gain_of(style.gains, plan.row, turn + throws.points[option], left, bank_level(style, plan, left))


@inner
def _add_gains(tables: Tables, style: Style, plan: TurnPlan, throw: int, turn: int) -> int:
    throws = tables.throws
    if turn + throws.points[throw] >= bank_level(style, plan, throws.dice_left[throw]):
        return throw
    best, best_worth = throw, -1
    for option in range(throw, as_int64(throws.end[throw])):
        worth = throws.points[option] * tables.unit + gain(throws, style, plan, option, turn)
        if worth > best_worth:
            best, best_worth = option, worth
    return best


@inner
def is_hunting(throws: Throws, style: Style, throw: int) -> bool:
    if style.keep != HUNT:
        return False
    return bool((throws.size[throws.thrown[throw]] >= style.hunt_dice) & (throws.best_single[throw] != NO_OPTION))


@inner
def choose(tables: Tables, style: Style, plan: TurnPlan, throw: int, turn: int) -> tuple[int, int]:
    """The option that the persona would keep with `turn` gathered before, and the level at which it would bank."""
    throws = tables.throws
    if style.keep == LOOK_UP:
        option, banks = best_option(throws, style.policy, plan.row, plan.shift + turn, throw)
        return option, ALWAYS if banks else NEVER
    if style.keep == ADD_GAIN:
        option = _add_gains(tables, style, plan, throw, turn)
        return option, NEVER if gain(throws, style, plan, option, turn) else ALWAYS
    hunting = is_hunting(throws, style, throw)
    option = max(as_int64(throws.best_single[throw]), throw) if hunting else throw
    if style.keep == WEIGH:
        option = _weigh(tables, style, plan, throw, turn)
    return option, bank_level(style, plan, throws.dice_left[option]) + _BARRED * hunting


@inner
def legal_level(tables: Tables, option: int, level: int) -> int:
    """The level at which the persona banks this option, which is never for hot dice that must be thrown."""
    return level + _BARRED * (not may_bank(tables, tables.throws.left[option]))


@inner
def winning_option(tables: Tables, style: Style, throw: int, option: int) -> int:
    """The option that a persona would bank to win, given the one that it chose.

    It is the one with the most points. If those are hot dice that must be thrown, only a solved policy looks further.
    """
    throws = tables.throws
    if may_bank(tables, throws.left[throw]):
        return throw
    if style.keep == LOOK_UP:
        for smaller in range(throw + 1, as_int64(throws.end[throw])):
            if may_bank(tables, throws.left[smaller]):
                return smaller
    return option


@inner
def peak_with(tables: Tables, winning: int, turn: int) -> int:
    """The turn with the winning option, or 0 if that cannot be banked."""
    return as_int64(turn + tables.throws.points[winning]) * may_bank(tables, tables.throws.left[winning])


@inner
def overrule(plan: TurnPlan, peak: int, total: int, level: int) -> tuple[bool, bool]:
    """Whether to bank `total` within the minimums, and whether banking `peak` wins on the spot."""
    return total >= max(level, plan.minimum), peak >= plan.win_at


@inner
def final_choice(
    tables: Tables, style: Style, plan: TurnPlan, throw: int, turn: int, option: int, level: int
) -> Choice:
    if tables.lands:
        seeks = (style.seeks_landing | style.endgame) & (turn + tables.throws.points[throw] == plan.win_at)
        kept = throw if seeks else option
        reached = turn + tables.throws.points[kept]
        banks, lands = overrule(plan, reached, reached, legal_level(tables, kept, level))
        return Choice(kept, lands | banks, lands)
    winning, total = winning_option(tables, style, throw, option), turn + tables.throws.points[option]
    banks, wins = overrule(plan, peak_with(tables, winning, turn), total, legal_level(tables, option, level))
    return Choice(winning if wins else option, wins | banks, wins)


@inner
def decide(tables: Tables, style: Style, plan: TurnPlan, throw: int, turn: int) -> Choice:
    """The move for a throw that does not win at once, given as `fitting` leaves it."""
    option, level = choose(tables, style, plan, throw, turn)
    return final_choice(tables, style, plan, throw, turn, option, level)


@inner
def _outweighs_for(throws: Throws, style: Style, plan: TurnPlan, throw: int, turn: int, option: int) -> int:
    """As the turn grows, what is added to each set only shrinks. So a set leads until it has lost its margin."""
    weight, margin = _weight(throws, style, plan, option, turn), np.inf
    for rival in range(throw, as_int64(throws.end[throw])):
        if rival != option:
            margin = min(margin, weight - _weight(throws, style, plan, rival, turn) - 2 * _TIE * (rival < option))
    if weight - (turn + throws.points[option]) <= margin:
        return NEVER
    return 1 + int(margin / style.pull[plan.row, throws.dice_left[option]]) if margin > 0 else 1


@inner
def _gains_most_until(tables: Tables, style: Style, plan: TurnPlan, throw: int, turn: int, option: int) -> int:
    """As the turn grows, gains only shrink. So a set leads until its own gain is too small to beat the others'."""
    throws, least = tables.throws, 1
    finishing = bank_level(style, plan, throws.dice_left[throw]) - as_int64(throws.points[throw])
    if turn >= finishing:
        return NEVER
    if not gain(throws, style, plan, option, turn):
        return as_int64(finishing)
    points, left = throws.points[option], as_int64(throws.dice_left[option])
    for rival in range(throw, as_int64(throws.end[throw])):
        if rival != option:
            lead = (throws.points[rival] - points) * tables.unit + gain(throws, style, plan, rival, turn)
            least = max(least, lead + (rival < option))
    falls = falls_below(style.gains, plan.row, turn + points, left, bank_level(style, plan, left), least)
    return as_int64(min(finishing, falls - points))


@inner
def lasting_choice(tables: Tables, style: Style, plan: TurnPlan, throw: int, turn: int) -> tuple[Choice, int]:
    """What `decide` gives, and a greater turn below which it is sure to give the same."""
    throws = tables.throws
    option, level = choose(tables, style, plan, throw, turn)
    choice = final_choice(tables, style, plan, throw, turn, option, level)
    winning, until = winning_option(tables, style, throw, option), NEVER
    if tables.lands:
        until = max(plan.win_at - throws.points[throw], turn + 1)
    elif choice.wins and winning == throw:
        return choice, NEVER
    elif not choice.wins and may_bank(tables, throws.left[winning]):
        until = plan.win_at - throws.points[winning]
    if not choice.banks:
        until = min(until, max(legal_level(tables, option, level), plan.minimum) - throws.points[option])
    if style.keep == WEIGH and plan.minimum != NEVER:
        until = min(until, turn + _outweighs_for(throws, style, plan, throw, turn, option))
    if style.keep == ADD_GAIN:
        until = min(until, _gains_most_until(tables, style, plan, throw, turn, option))
    return choice, turn + 1 if style.keep == LOOK_UP else until


@inner
def bank_chance(style: Style, choice: Choice) -> float:
    return 1.0 if choice.wins else style.bank_chance if choice.banks else 0.0


def most_forgone(tables: Tables, style: Style) -> int:
    """An upper bound on the steps that the persona ever passes up in one throw."""
    points, single = tables.throws.points, tables.throws.best_single
    if style.keep == HUNT:
        hunted = np.flatnonzero(single != NO_OPTION)
        return int((points[hunted] - points[single[hunted]]).max(initial=0))
    if style.keep == WEIGH:
        return min(int(points.max()), int((style.pull * style.bank_at).max()) + 1)
    if style.keep == ADD_GAIN:
        return min(int(points.max()), int(style.gains.table[..., GAIN].max()) // tables.unit)
    return 0 if style.keep == MOST_POINTS else int(points.max())
