"""One turn in every lane.

Each pass is a short loop in which the same persona moves in every lane and lanes drop out by arithmetic, so the
processor has almost no branch to guess. The passes are separate loops because a store whose address waits for a
look-up would stall the loads behind it.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Ints, as_int64, hot, inner
from engine.farkle.dice import coin, roll
from engine.farkle.simulate.lanes import Lanes, position_in
from engine.farkle.simulate.memory import Memory, recall, recalled
from engine.farkle.simulate.preferences import Preference, preference_for, unpacked
from engine.farkle.style import LOOK_UP, MOST_POINTS, WEIGH, Style, TurnPlan, narrowed, overrule, plan
from engine.farkle.tables import Tables


class Mover(NamedTuple):
    style: Style
    seat: int
    is_listed: bool
    preferences: Ints  # if they are listed


@inner
def _restated(mover: Mover, is_listed: bool, slope: int) -> Mover:
    return Mover(narrowed(mover.style, MOST_POINTS, 1.0, slope, 0), mover.seat, is_listed, mover.preferences)


@inner
def play_turn(tables: Tables, mover: Mover, turn_index: int, lanes: Lanes, playing: int) -> None:
    """`lanes.turn` ends as what is banked, unless `lanes.won` is set. Each call below is compiled for its own case."""
    style = mover.style
    if not mover.is_listed:
        if style.keep == LOOK_UP or style.reach or style.slope:
            _plan(tables, mover, lanes, playing)
        else:
            _plan(tables, _restated(mover, False, 0), lanes, playing)
        _throws(tables, Mover(style, mover.seat, False, mover.preferences), None, turn_index, lanes, playing)
    elif style.slope:
        _plan(tables, _restated(mover, True, style.slope), lanes, playing)
        _throws(tables, _restated(mover, True, style.slope), None, turn_index, lanes, playing)
    else:
        _plan(tables, _restated(mover, True, 0), lanes, playing)
        _throws(tables, _restated(mover, True, 0), None, turn_index, lanes, playing)


@hot
def play_remembered_turn(
    tables: Tables, mover: Mover, memory: Memory, turn_index: int, lanes: Lanes, playing: int
) -> None:
    """The same for a persona with a memory. The others pass None for it, and are compiled without that case."""
    weigher = Mover(narrowed(mover.style, WEIGH, 1.0, 0, mover.style.reach), mover.seat, False, mover.preferences)
    _plan(tables, weigher, lanes, playing)
    _throws(tables, weigher, memory, turn_index, lanes, playing)


@inner
def _plan(tables: Tables, mover: Mover, lanes: Lanes, playing: int) -> None:
    """Stores cost more than arithmetic here, so what is the same in all lanes is left out."""
    for lane in range(playing):
        made = plan(tables, mover.style, position_in(tables, lanes, tables.players, mover.seat, lane))
        lanes.minimum[lane], lanes.win_at[lane] = made.minimum, made.win_at
        if not mover.is_listed:
            lanes.row[lane] = made.row
        if mover.style.slope or not mover.is_listed:
            lanes.shift[lane] = made.shift


@inner
def _plan_in(mover: Mover, lanes: Lanes, lane: int) -> TurnPlan:
    row = 0 if mover.is_listed else as_int64(lanes.row[lane])
    shift = lanes.shift[lane] if mover.style.slope or not mover.is_listed else mover.style.base
    return TurnPlan(row, shift, lanes.minimum[lane], lanes.win_at[lane])


@inner
def _found(tables: Tables, mover: Mover, rolled: int) -> int:
    """The listed preference for this ordered throw, or else its class."""
    throw = tables.throws.class_of[rolled]
    return as_int64(mover.preferences[throw] if mover.is_listed else as_int64(throw))


@inner
def _preference(tables: Tables, mover: Mover, made: TurnPlan, found: int, turn: int) -> Preference:
    if mover.is_listed:
        return unpacked(tables, found, made, turn)
    return preference_for(tables, mover.style, made, as_int64(np.uint16(found)), turn)


@inner
def _move(mover: Mover, made: TurnPlan, preference: Preference, luck: float, lanes: Lanes, lane: int) -> int:
    """Leave the turn in its lane, as 0 after a farkle, and return the lane's ticket."""
    banks, wins = overrule(made, preference.peak, preference.total, preference.level)
    stops = wins | (banks & ((mover.style.bank_chance >= 1) | (luck < mover.style.bank_chance)))
    lanes.turn[lane] = (preference.peak if wins & (not mover.is_listed) else preference.total) * (preference.left > 0)
    return 16 * lane + 2 * preference.left + ((preference.left > 0) & (not stops))


@inner
def _first_throw(
    tables: Tables, mover: Mover, memory: Memory | None, turn_index: int, lanes: Lanes, playing: int
) -> None:
    """All lanes take part, so everything but the look-ups runs on vectors."""
    throws = tables.throws
    first_roll, ways = as_int64(throws.first_roll[tables.dice]), as_int64(throws.ways[tables.dice])
    for lane in range(playing):
        lanes.throw[lane] = first_roll + roll(lanes.deal[lane], turn_index, 0, ways)
    for lane in range(playing if tables.instant_wins else 0):
        lanes.won[lane] = throws.wins[throws.class_of[lanes.throw[lane]]]
    for lane in range(playing):
        lanes.found[lane] = _found(tables, mover, lanes.throw[lane])
    if memory is not None:
        for lane in range(playing):
            lanes.found[lane] = recall(tables, mover.style, _plan_in(mover, lanes, lane), lanes.found[lane], 0, memory)
        for lane in range(playing):
            made = _plan_in(mover, lanes, lane)
            lanes.ticket[lane] = _move(mover, made, recalled(lanes.found[lane], 0), 0.0, lanes, lane)
        return
    if mover.is_listed:
        # A loop of its own: shared with the last one below, it does not run on vectors.
        for lane in range(playing):
            made = _plan_in(mover, lanes, lane)
            lanes.ticket[lane] = _move(mover, made, unpacked(tables, lanes.found[lane], made, 0), 0.0, lanes, lane)
        return
    for lane in range(playing):
        preference = _preference(tables, mover, _plan_in(mover, lanes, lane), lanes.found[lane], 0)
        lanes.peak[lane], lanes.turn[lane], lanes.dice[lane], lanes.level[lane] = preference
    for lane in range(playing):
        preference = Preference(lanes.peak[lane], lanes.turn[lane], as_int64(lanes.dice[lane]), lanes.level[lane])
        luck = coin(lanes.deal[lane], turn_index, 0) if mover.style.bank_chance < 1 else 0.0
        lanes.ticket[lane] = _move(mover, _plan_in(mover, lanes, lane), preference, luck, lanes, lane)


@inner
def _later_throw(
    tables: Tables, mover: Mover, memory: Memory | None, turn_index: int, throw_index: int, lanes: Lanes, queued: int
) -> int:
    """For the lanes in the queue, which keeps those that throw yet again. Returns how many they are."""
    throws, count = tables.throws, 0
    for index in range(queued):
        lane, dice = as_int64(lanes.queue[index]) >> 4, (lanes.queue[index] >> 1) & 7
        lanes.key[index], lanes.ways[index] = lanes.deal[lane], throws.ways[dice]
    for index in range(queued):
        lanes.throw[index] = roll(lanes.key[index], turn_index, throw_index, as_int64(lanes.ways[index]))
    # A lane that has won plays its turn out, which costs less than a test in the other passes.
    for index in range(queued if tables.instant_wins else 0):
        rolled = throws.first_roll[(lanes.queue[index] >> 1) & 7] + lanes.throw[index]
        lanes.won[lanes.queue[index] >> 4] |= throws.wins[throws.class_of[rolled]]
    for index in range(queued):
        lanes.found[index] = _found(
            tables, mover, throws.first_roll[(lanes.queue[index] >> 1) & 7] + lanes.throw[index]
        )
    if memory is not None:
        for index in range(queued):
            lane = as_int64(lanes.queue[index]) >> 4
            made = _plan_in(mover, lanes, lane)
            lanes.found[index] = recall(tables, mover.style, made, lanes.found[index], lanes.turn[lane], memory)
    for index in range(queued):
        lane = as_int64(lanes.queue[index]) >> 4
        made = _plan_in(mover, lanes, lane)
        if memory is None:
            preference = _preference(tables, mover, made, lanes.found[index], lanes.turn[lane])
        else:
            preference = recalled(lanes.found[index], lanes.turn[lane])
        luck = coin(lanes.deal[lane], turn_index, throw_index) if mover.style.bank_chance < 1 else 0.0
        ticket = lanes.queue[np.uint64(count)] = _move(mover, made, preference, luck, lanes, lane)
        count += ticket & 1
    return count


@inner
def _throws(tables: Tables, mover: Mover, memory: Memory | None, turn_index: int, lanes: Lanes, playing: int) -> None:
    """A ticket is 16 × lane + 2 × dice left + whether it throws again."""
    _first_throw(tables, mover, memory, turn_index, lanes, playing)
    queued, throw_index = 0, 1
    for lane in range(playing):
        ticket = lanes.queue[np.uint64(queued)] = lanes.ticket[lane]
        queued += ticket & 1
    while queued:
        queued, throw_index = (
            _later_throw(tables, mover, memory, turn_index, throw_index, lanes, queued),
            throw_index + 1,
        )
