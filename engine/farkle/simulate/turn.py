"""One turn in every lane.

Each pass is a short loop in which the same persona moves in every lane and lanes drop out by arithmetic, so the
processor has almost no branch to guess. The passes are separate loops because a store whose address waits for a
look-up would stall the loads behind it.
"""

import numpy as np

from engine.compiled import Ints, apart, as_int64, inner
from engine.farkle.dice import MOST_THROWS, coin, roll
from engine.farkle.exact.vectors import prefetch
from engine.farkle.simulate.course import amend_throws, has_course, start_turns
from engine.farkle.simulate.lanes import BY_LANE, ENDLESS, LANE_AT, QUEUED, Lanes, first_lanes, on_ticket, whole_vectors
from engine.farkle.simulate.memory import Memory, column_of, learn, place_of, recalled, with_hand
from engine.farkle.simulate.plans import Mover, Turn, plan_all, plan_by_mood, plan_in, plan_to_weigh, queue_plan
from engine.farkle.simulate.preferences import Preference, preference_for, unpacked
from engine.farkle.simulate.rolls import Rolls, class_in, roll_loaded
from engine.farkle.simulate.roster import entry_in
from engine.farkle.style import LOOK_UP, MOST_POINTS, WEIGH, TurnPlan, narrowed, overrule
from engine.farkle.tables import Tables
from engine.farkle.throws import Throws


@inner
def play_turn(entry: Ints, turn: Turn, lanes: Lanes, playing: int) -> bool:
    """Return whether it is endless in any lane. `lanes.turn` ends as what is banked, unless `lanes.ended` is set.

    Each case restates what it knows of the persona as constants, so that the compiler drops the other paths. It reads
    the roster for itself, since one function with all cases takes twice as long to compile.
    """
    _, _, style, memory, _, is_listed = entry_in(entry)
    if len(memory.known):
        return _play_remembered(entry, turn, lanes, playing)
    if is_listed and style.bank_chance == 1:
        return _play_listed(entry, turn, lanes, playing)
    if is_listed and not (style.reach or style.slope):
        return _play_with_coin(entry, turn, lanes, playing)
    return _play_any(entry, turn, lanes, playing)


@inner
def _play_as(tables: Tables, mover: Mover, lanes: Lanes, playing: int) -> bool:
    plan_all(tables, mover, lanes, playing)
    return _throws(tables, mover, None, lanes, playing)


@inner
def _listed(entry: Ints, turn: Turn, bank_chance: float, has_slope: bool, reach: int) -> Mover:
    _, rolls, style, _, preferences, _ = entry_in(entry)
    style = narrowed(style, MOST_POINTS, bank_chance, style.slope * has_slope, reach)
    return Mover(style, rolls, True, preferences, has_slope, entry, turn)


@apart
def _play_listed(entry: Ints, turn: Turn, lanes: Lanes, playing: int) -> bool:
    tables, _, style, _, _, _ = entry_in(entry)
    if style.slope:
        return _play_as(tables, _listed(entry, turn, 1.0, True, 0), lanes, playing)
    if style.reach:
        mover = _listed(entry, turn, 1.0, False, style.reach)
        plan_by_mood(tables, mover, lanes, playing)
        return _throws(tables, mover, None, lanes, playing)
    return _play_as(tables, _listed(entry, turn, 1.0, False, 0), lanes, playing)


@apart
def _play_with_coin(entry: Ints, turn: Turn, lanes: Lanes, playing: int) -> bool:
    tables, _, style, _, _, _ = entry_in(entry)
    return _play_as(tables, _listed(entry, turn, style.bank_chance, False, 0), lanes, playing)


@apart
def _play_any(entry: Ints, turn: Turn, lanes: Lanes, playing: int) -> bool:
    tables, rolls, style, _, preferences, _ = entry_in(entry)
    return _play_as(tables, Mover(style, rolls, False, preferences, True, entry, turn), lanes, playing)


@apart
def _play_remembered(entry: Ints, turn: Turn, lanes: Lanes, playing: int) -> bool:
    """For a persona with a memory. The others pass None for it, and are compiled without that case."""
    tables, rolls, style, memory, preferences, _ = entry_in(entry)
    style = narrowed(style, WEIGH if style.keep == WEIGH else LOOK_UP, 1.0, 0, style.reach)
    mover = Mover(style, rolls, False, preferences, False, entry, turn)
    if style.reach:
        plan_by_mood(tables, mover, lanes, playing)
    else:
        plan_all(tables, mover, lanes, playing)
    return _throws(tables, mover, memory, lanes, playing)


@inner
def _gathered(lanes: Lanes, side: int, index: int) -> int:
    """The turn before this throw."""
    return 0 if side == BY_LANE else as_int64(lanes.turn[side, index])


@inner
def _tag(lanes: Lanes, side: int, index: int) -> int:
    """A ticket with only its lane."""
    return as_int64(index) << LANE_AT if side == BY_LANE else as_int64(lanes.queue[index] & -(1 << LANE_AT))


@inner
def _move(mover: Mover, preference: Preference, at: tuple[int, int], lanes: Lanes, side: int, index: int) -> None:
    """Store the turn, as 0 after a farkle, and the ticket. `at` is the index of the turn and that of the throw."""
    banks, wins = overrule(plan_in(mover, lanes, side, index), preference.peak, preference.total, preference.level)
    if mover.style.bank_chance < 1:
        banks &= coin(lanes.deal[side, index], at[0], at[1]) < mover.style.bank_chance
    stops, total = wins | banks, preference.peak if wins else preference.total
    lanes.turn[side, index] = total * (preference.left > 0)
    lanes.ticket[index] = _tag(lanes, side, index) + 2 * preference.left + ((preference.left > 0) & (not stops))


@inner
def _fetch_ahead(throws: Throws, mover: Mover, lanes: Lanes, side: int, count: int) -> None:
    """A solved policy is far larger than the processor's caches. Asked for now, all lanes' entries come at once."""
    policy = mover.style.policy
    for index in first_lanes(count if side == BY_LANE else 0):
        row = as_int64(lanes.row[side, index])
        prefetch(policy.first, policy.hands * row)
        prefetch(policy.first, policy.hands * (row + 1))
        prefetch(policy.stakes.start, row)
        prefetch(policy.stakes.least, row)
    for index in first_lanes(count):
        made, throw = plan_in(mover, lanes, side, index), mover.rolls.first_option[np.uint32(lanes.found[index])]
        level, last = made.shift + _gathered(lanes, side, index), as_int64(throws.end[throw]) - 1
        prefetch(policy.stakes.banked, policy.stakes.start[np.uint64(made.row)] + level + throws.points[throw])
        for option in (as_int64(throw), (as_int64(throw) + last) >> 1, last):
            slot = policy.hands * made.row + max(as_int64(throws.left[np.uint64(option)]), 1) - 1
            prefetch(policy.advantage, policy.first[np.uint64(slot)] + level + throws.points[np.uint64(option)])


@apart
def _learn(entry: Ints, made: TurnPlan, number: np.uint32, turn: int) -> int:
    tables, rolls, style, memory, _, _ = entry_in(entry)
    return learn(tables, style, rolls, made, number, turn, memory)


@inner
def _recall(mover: Mover, memory: Memory, lanes: Lanes, side: int, count: int) -> None:
    """Put each throw's packed preference in `lanes.found`.

    A memory is larger than the processor's nearest cache. In a pass that does nothing else, its loads overlap.
    """
    style, rolls, all_known = mover.style, mover.rolls, 1
    for index in whole_vectors(count):
        made, turn = plan_to_weigh(mover, lanes, side, index), _gathered(lanes, side, index)
        lanes.level[index] = place_of(memory, style, made, turn)
    for index in first_lanes(count):
        place = lanes.level[index] + column_of(memory, np.uint32(class_in(rolls, lanes, index)))
        known = lanes.found[index] = as_int64(memory.known[np.uint64(place)])
        all_known &= known
    for index in first_lanes(0 if all_known else count):
        if not lanes.found[index]:
            made, turn = plan_to_weigh(mover, lanes, side, index), _gathered(lanes, side, index)
            number = np.uint32(class_in(rolls, lanes, index))
            lanes.found[index] = _learn(mover.entry, made, number, turn)
    for index in first_lanes(count if len(memory.column) else 0):
        lanes.found[index] = with_hand(lanes.found[index], np.uint32(class_in(rolls, lanes, index)), memory)


@inner
def _play_throw(
    tables: Tables,
    mover: Mover,
    memory: Memory | None,
    at: tuple[int, int],
    lanes: Lanes,
    side: int,
    count: int,
) -> None:
    """Play the throws in `lanes.throw`. Everything but the look-ups runs on vectors."""
    rolls = mover.rolls
    # A lane that has won plays its turn out, which costs less than a test in the other passes.
    for index in first_lanes(count if tables.instant_wins else 0):
        lanes.ended[_tag(lanes, side, index) >> LANE_AT] |= rolls.wins[class_in(rolls, lanes, index)]
    if mover.is_listed:
        for index in first_lanes(count):
            row = np.uint64(plan_in(mover, lanes, side, index).row)
            lanes.found[index] = mover.preferences[row, class_in(rolls, lanes, index)]
        for index in whole_vectors(count):
            made, turn = plan_in(mover, lanes, side, index), _gathered(lanes, side, index)
            _move(mover, unpacked(lanes.found[index], made, turn), at, lanes, side, index)
        return
    if memory is not None:
        _recall(mover, memory, lanes, side, count)
        for index in whole_vectors(count):
            _move(mover, recalled(lanes.found[index], _gathered(lanes, side, index)), at, lanes, side, index)
        return
    for index in first_lanes(count):
        lanes.found[index] = class_in(rolls, lanes, index)
    if mover.style.policy.by_score:
        _fetch_ahead(tables.throws, mover, lanes, side, count)
    for index in first_lanes(count):
        made, turn = plan_in(mover, lanes, side, index), _gathered(lanes, side, index)
        throw = as_int64(rolls.first_option[np.uint32(lanes.found[index])])
        preference = preference_for(tables, mover.style, made, throw, turn)
        lanes.peak[index], lanes.turn[side, index], lanes.dice[index], lanes.level[index] = preference
    for index in whole_vectors(count):
        left = as_int64(lanes.dice[index])
        preference = Preference(lanes.peak[index], lanes.turn[side, index], left, lanes.level[index])
        _move(mover, preference, at, lanes, side, index)


@inner
def _line_up(throws: Throws, mover: Mover, lanes: Lanes, queued: int) -> None:
    """Copy what the queued lanes need for a throw next to each other."""
    for index in first_lanes(queued):
        lane, hand = on_ticket(lanes.queue[index])
        lanes.deal[QUEUED, index], lanes.turn[QUEUED, index] = lanes.deal[BY_LANE, lane], lanes.turn[BY_LANE, lane]
        lanes.throw[index], lanes.ways[index] = throws.first_roll[hand], throws.ways[hand]
        queue_plan(mover, lanes, lane, index)


@inner
def _queue_up(lanes: Lanes, side: int, count: int) -> int:
    """Leave each turn in its lane, queue those that throw again, and return how many they are."""
    queued = 0
    for index in first_lanes(count):
        ticket = lanes.queue[np.uint64(queued)] = as_int64(lanes.ticket[index])
        if side == QUEUED:
            lanes.turn[BY_LANE, ticket >> LANE_AT] = lanes.turn[QUEUED, index]
        queued += ticket & 1
    return queued


@inner
def _roll_whole_set(tables: Tables, rolls: Rolls, turn_index: int, lanes: Lanes, playing: int) -> None:
    first_roll, ways = as_int64(tables.throws.first_roll[tables.whole]), as_int64(tables.throws.ways[tables.whole])
    if rolls.is_loaded:
        for lane in whole_vectors(playing):
            lanes.throw[lane], lanes.ways[lane] = first_roll, ways
        roll_loaded(rolls.loaded, turn_index, 0, lanes, as_int64(BY_LANE), playing)
    else:
        for lane in whole_vectors(playing):
            lanes.throw[lane] = first_roll + roll(lanes.deal[BY_LANE, lane], turn_index, 0, ways)


@inner
def _roll_queued(rolls: Rolls, turn_index: int, throw_index: int, lanes: Lanes, queued: int) -> None:
    if rolls.is_loaded:
        roll_loaded(rolls.loaded, turn_index, throw_index, lanes, as_int64(QUEUED), queued)
    else:
        for index in whole_vectors(queued):
            lanes.throw[index] += roll(lanes.deal[QUEUED, index], turn_index, throw_index, as_int64(lanes.ways[index]))


@inner
def _throws(tables: Tables, mover: Mover, memory: Memory | None, lanes: Lanes, playing: int) -> bool:
    turn_index, seat, is_resumed = mover.turn
    if is_resumed | has_course(tables):
        start_turns(mover.entry, seat, is_resumed, lanes, playing)
        queued, throw_index = playing, 0
    else:
        _roll_whole_set(tables, mover.rolls, turn_index, lanes, playing)
        _play_throw(tables, mover, memory, (turn_index, 0), lanes, BY_LANE, playing)
        queued, throw_index = _queue_up(lanes, BY_LANE, playing), 1
    while queued and throw_index < MOST_THROWS:
        _line_up(tables.throws, mover, lanes, queued)
        _roll_queued(mover.rolls, turn_index, throw_index, lanes, queued)
        _play_throw(tables, mover, memory, (turn_index, throw_index), lanes, QUEUED, queued)
        if has_course(tables):
            amend_throws(mover.entry, seat, (turn_index, as_int64(throw_index)), lanes, queued)
        queued, throw_index = _queue_up(lanes, QUEUED, queued), throw_index + 1
    for index in first_lanes(queued):
        lanes.ended[lanes.queue[index] >> LANE_AT] |= ENDLESS
    return queued > 0
