"""The mover's plan in every lane, which is made once a turn and follows the lane into the queue.

It leaves out exact landing, which changes only the throws that reach the target. `amend_throws` plans anew for those.
"""

from typing import NamedTuple

from engine.compiled import Ints, as_int64, inner
from engine.farkle.simulate.lanes import BY_LANE, QUEUED, Lanes, first_lanes, position_in, whole_vectors
from engine.farkle.simulate.rolls import Rolls
from engine.farkle.style import NEVER, Style, TurnPlan, mood_at, mood_place, plan_in_mood, usual_plan
from engine.farkle.tables import Tables

# A packed plan holds, from the lowest bit, the minimum, the turn that wins, and the row. The first two are capped,
# which changes nothing: MOST_THROWS of the greatest throw that is ever listed or remembered stay below the cap.
_TURN_BITS = 27
_TURN_MASK, _ROW_AT = 2**_TURN_BITS - 1, 2 * _TURN_BITS


class Turn(NamedTuple):
    number: int  # in the game
    seat: int
    is_resumed: bool  # whether it goes on from a `Start`


class Mover(NamedTuple):
    style: Style
    rolls: Rolls
    is_listed: bool
    preferences: Ints  # if they are listed
    has_shifts: bool  # whether its plans may differ in their shift
    entry: Ints  # its row of the roster
    turn: Turn


@inner
def has_rows(mover: Mover) -> bool:
    return bool(mover.style.reach or not mover.is_listed)


@inner
def plan_all(tables: Tables, mover: Mover, lanes: Lanes, playing: int) -> None:
    """A game of two is compiled by itself, since nobody follows a last turn in it."""
    if tables.players == 2:
        _plan_all(tables, 2, mover, lanes, playing)
    else:
        _plan_all(tables, tables.players, mover, lanes, playing)


@inner
def _plan_all(tables: Tables, seats: int, mover: Mover, lanes: Lanes, playing: int) -> None:
    """Stores cost more than arithmetic here, so what is the same in all lanes is left out."""
    for lane in first_lanes(playing) if has_rows(mover) else whole_vectors(playing):
        made = usual_plan(tables, mover.style, position_in(tables, lanes, seats, mover.turn.seat, lane))
        _store_plan(mover, lanes, lane, made)


@inner
def plan_by_mood(tables: Tables, mover: Mover, lanes: Lanes, playing: int) -> None:
    """The same in three passes, of which only the look-ups do not run on vectors."""
    if tables.players == 2:
        _plan_by_mood(tables, 2, mover, lanes, playing)
    else:
        _plan_by_mood(tables, tables.players, mover, lanes, playing)


@inner
def _plan_by_mood(tables: Tables, seats: int, mover: Mover, lanes: Lanes, playing: int) -> None:
    style, seat = mover.style, mover.turn.seat
    for lane in whole_vectors(playing):
        lanes.dice[lane], lanes.ways[lane] = mood_place(tables, style, position_in(tables, lanes, seats, seat, lane))
    for lane in first_lanes(playing):
        lanes.throw[lane], lanes.level[lane] = mood_at(tables, style.moods, seat, lanes.dice[lane], lanes.ways[lane])
    for lane in whole_vectors(playing):
        position = position_in(tables, lanes, seats, seat, lane)
        made = plan_in_mood(tables, style, position, as_int64(lanes.throw[lane]), lanes.level[lane])
        _store_plan(mover, lanes, lane, made)


@inner
def _is_packed(mover: Mover) -> bool:
    """Whether it is listed or has a memory. Its throws are then small enough for a plan to fit in one number."""
    return mover.is_listed or not mover.has_shifts


@inner
def _store_plan(mover: Mover, lanes: Lanes, lane: int, made: TurnPlan) -> None:
    if mover.has_shifts:
        lanes.shift[BY_LANE, lane] = made.shift
    if _is_packed(mover):
        least = min(made.minimum, _TURN_MASK - 1) + (not mover.is_listed and made.minimum == NEVER)
        lanes.minimum[BY_LANE, lane] = least | min(made.win_at, _TURN_MASK) << _TURN_BITS | made.row << _ROW_AT
    else:
        lanes.row[BY_LANE, lane], lanes.minimum[BY_LANE, lane] = made.row, made.minimum
        lanes.win_at[BY_LANE, lane] = made.win_at


@inner
def queue_plan(mover: Mover, lanes: Lanes, lane: int, index: int) -> None:
    """Copy a lane's plan to this place in the queue."""
    lanes.minimum[QUEUED, index] = lanes.minimum[BY_LANE, lane]
    if mover.has_shifts:
        lanes.shift[QUEUED, index] = lanes.shift[BY_LANE, lane]
    if not _is_packed(mover):
        lanes.row[QUEUED, index], lanes.win_at[QUEUED, index] = lanes.row[BY_LANE, lane], lanes.win_at[BY_LANE, lane]


@inner
def plan_in(mover: Mover, lanes: Lanes, side: int, index: int) -> TurnPlan:
    stored, shift = lanes.minimum[side, index], lanes.shift[side, index] if mover.has_shifts else mover.style.base
    if not _is_packed(mover):
        return TurnPlan(as_int64(lanes.row[side, index]), shift, stored, lanes.win_at[side, index])
    row = stored >> _ROW_AT if has_rows(mover) else 0
    return TurnPlan(row, shift, stored & _TURN_MASK, stored >> _TURN_BITS & _TURN_MASK)


@inner
def plan_to_weigh(mover: Mover, lanes: Lanes, side: int, index: int) -> TurnPlan:
    """The packed plan of a persona with a memory, which tells a minimum of NEVER from one that is out of reach."""
    row, shift, least, win_at = plan_in(mover, lanes, side, index)
    return TurnPlan(row, shift, NEVER if least == _TURN_MASK else least, win_at)
