"""The passes that piggybacking, exact landing and the last die's tries add to a turn, and that resume one.

Such a turn starts with every lane in the queue, each with its own points and hand. Its throws take the usual passes.
The few throws that these rules change are then played again, a lane at a time. Both passes are calls of their own that
read the mover from its row of the roster, so that a turn without them pays only for one test.
"""

from engine.compiled import Ints, apart, as_int64, inner
from engine.farkle.dice import coin, retry_index
from engine.farkle.simulate.lanes import BY_LANE, LANE_AT, QUEUED, Lanes, first_lanes, on_ticket, position_in
from engine.farkle.simulate.rolls import Rolls, class_in, roll_one
from engine.farkle.simulate.roster import entry_in
from engine.farkle.style import NO_SET, Style, bank_chance, decide, fitting, plan, takes_over
from engine.farkle.tables import Tables


@inner
def has_course(tables: Tables) -> bool:
    return tables.piggyback | tables.lands | (tables.tries > 1)


@apart
def start_turns(entry: Ints, seat: int, is_resumed: bool, lanes: Lanes, playing: int) -> None:
    """Queue every lane. `lanes.turn` and `lanes.left` hold what the turn before left, or where this one resumes."""
    tables, _, style, _, _, _ = entry_in(entry)
    for lane in first_lanes(playing):
        turn, hand = lanes.turn[BY_LANE, lane], as_int64(lanes.left[lane])
        if not is_resumed:
            hand = as_int64(tables.throws.bare[hand * tables.piggyback])
            position = position_in(tables, lanes, tables.players, seat, lane)
            takes = takes_over(tables, style, position, turn, as_int64(tables.throws.size[hand]))
            turn, hand = turn * takes, hand if takes else tables.whole
        lanes.turn[BY_LANE, lane], lanes.queue[lane] = turn, (as_int64(lane) << LANE_AT) + 2 * hand + 1


@inner
def _play_again(
    tables: Tables, rolls: Rolls, style: Style, seat: int, at: tuple[int, int], lanes: Lanes, index: int
) -> None:
    (lane, hand), throws, deal = on_ticket(lanes.queue[index]), tables.throws, lanes.deal[QUEUED, index]
    made, turn = plan(tables, style, position_in(tables, lanes, tables.players, seat, lane)), lanes.turn[BY_LANE, lane]
    throw = fitting(tables, made, as_int64(rolls.first_option[class_in(rolls, lanes, index)]), turn)
    for misses in range(1, tables.tries if throws.size[hand] == 1 else 1):
        if throw == NO_SET:
            number = roll_one(rolls, throws, hand, deal, at[0], retry_index(at[1], misses))
            throw = fitting(tables, made, as_int64(rolls.first_option[number]), turn)
            lanes.ended[lane] |= rolls.wins[number]
    lanes.turn[QUEUED, index], lanes.ticket[index] = 0, lane << LANE_AT
    if throw != NO_SET:
        choice = decide(tables, style, made, throw, turn)
        goes_on = coin(deal, at[0], at[1]) >= bank_chance(style, choice)
        lanes.turn[QUEUED, index] = turn + throws.points[choice.option]
        lanes.ticket[index] = (lane << LANE_AT) + 2 * as_int64(throws.left[choice.option]) + goes_on


@apart
def amend_throws(entry: Ints, seat: int, at: tuple[int, int], lanes: Lanes, count: int) -> None:
    """Correct the queued lanes' moves, and note each hand left. `at` is the index of the turn and that of the throw."""
    tables, rolls, style, _, _, _ = entry_in(entry)
    throws = tables.throws
    for index in first_lanes(count if tables.lands or tables.tries > 1 else 0):
        (lane, hand), throw = on_ticket(lanes.queue[index]), rolls.first_option[class_in(rolls, lanes, index)]
        reaches = lanes.score[seat, lane] + lanes.turn[BY_LANE, lane] + throws.points[throw] >= tables.target
        misses = (throws.size[hand] == 1) & (throws.left[throw] == 0)
        if (tables.lands & reaches) | ((tables.tries > 1) & misses):
            _play_again(tables, rolls, style, seat, at, lanes, index)
    for index in first_lanes(count if tables.piggyback else 0):
        lane, hand = on_ticket(lanes.ticket[index])
        lanes.left[lane] = hand
