"""Many games at once.

Games advance side by side in lanes, one throw at a time. Each pass is a short loop in which the same persona
moves in every lane and lanes drop out by arithmetic, so the processor has almost no branch to guess. The
passes are separate loops because a store whose address waits for a look-up would stall the loads behind it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Ints, hot, inner, whole
from engine.farkle.dice import FIRST_ROLL, coin, roll
from engine.farkle.position import UNFINISHED, Position, Standing, is_over, position_of, result, settle, starting
from engine.farkle.style import LOOK_UP, MOST_POINTS, Plan, Style, choose, narrowed, overrule, plan
from engine.farkle.tables import Tables
from engine.random import draw

LANES = 1032  # so that late throws still fill their passes; not a power of two, or the columns would evict each other

# One record of columns, so that the compiler sees that they cannot overlap and uses vector instructions.
_LANES = np.dtype(
    [(name, np.int64, (2, LANES)) for name in ("score", "opened", "streak", "farkles")]
    + [
        (name, np.int64, LANES)
        for name in ("game", "deal", "key", "turn", "shift", "minimum", "win_at", "peak", "level", "over")
    ]
    + [(name, np.uint32, LANES) for name in ("row", "throw", "dice", "ways", "ticket", "queue")],
    align=True,
)
Lanes = Any


class Games(NamedTuple):
    """One entry for each game, and by seat where there are two rows."""

    result: NDArray[np.int8]
    turns: Ints
    scores: Ints
    farkles: Ints


class Wish(NamedTuple):
    """What a persona makes of a throw, before it is overruled."""

    peak: int  # the turn with the most points on offer
    total: int  # the turn with the set that it would keep
    left: int
    level: int  # at which it would bank


def play_deals(
    tables: Tables, styles: tuple[Style, Style], swap: bool, key: int, deals: range, turn_limit: int
) -> list[Games]:
    """One game on each deal of the stream `key`, and the return games too if seats swap."""
    shape = 1 + swap, len(deals)
    columns = np.empty(shape, np.int8), np.empty(shape, np.int64), *np.empty((2, 1 + swap, 2, len(deals)), np.int64)
    played = [Games(*parts) for parts in zip(*columns, strict=True)]
    # One call for both, since handing over the tables takes as long as fifty games.
    _play(tables, styles, 1 + swap, key, deals.start, turn_limit, np.empty(1, _LANES), (played[0], played[-1]))
    return played


@hot
def _play(
    tables: Tables,
    styles: tuple[Style, Style],
    orders: int,
    key: int,
    first_deal: int,
    limit: int,
    space: Any,
    played: tuple[Games, Games],
) -> None:
    lanes, count = space[0], len(played[0].result)
    for swapped in range(orders):
        for start in range(0, count, LANES):
            playing, turns = min(LANES, count - start), 0
            _deal(tables, key, first_deal, start, lanes, playing)
            while playing and turns < limit:
                _turn(tables, styles[(turns + swapped) & 1], turns, lanes, playing)
                turns += 1
                playing = _retire(tables, lanes, playing, turns, turns == limit, played[swapped])


@inner
def _deal(tables: Tables, key: int, first_deal: int, start: int, lanes: Lanes, playing: int) -> None:
    for lane in range(playing):
        lanes.game[lane], lanes.deal[lane] = start + lane, draw(key, first_deal + start + lane)
        for seat in range(2):
            _store(lanes, seat, lane, starting(tables, seat))
            lanes.farkles[seat, lane] = 0


@inner
def _position(tables: Tables, lanes: Lanes, seat: int, lane: int) -> Position:
    me = Standing(lanes.score[seat, lane], lanes.opened[seat, lane] != 0, lanes.streak[seat, lane])
    return position_of(tables, seat, me, lanes.score[1 - seat, lane])


@inner
def _store(lanes: Lanes, seat: int, lane: int, standing: Standing) -> None:
    lanes.score[seat, lane], lanes.opened[seat, lane], lanes.streak[seat, lane] = standing


@inner
def _turn(tables: Tables, style: Style, turn_index: int, lanes: Lanes, playing: int) -> None:
    """Play this turn in every lane. Each call is compiled for its own case."""
    seat = turn_index & 1
    if style.keep == LOOK_UP or style.reach:
        _plan(tables, style, seat, lanes, playing)
    elif style.slope:
        _plan(tables, narrowed(style, MOST_POINTS, 1.0, style.slope, 0), seat, lanes, playing)
    else:
        _plan(tables, narrowed(style, MOST_POINTS, 1.0, 0, 0), seat, lanes, playing)

    if style.keep != MOST_POINTS or style.bank_chance < 1 or style.reach:
        _throws(tables, style, turn_index, lanes, playing)
    else:
        _throws(tables, narrowed(style, MOST_POINTS, 1.0, 0, 0), turn_index, lanes, playing)
    _settle(tables, turn_index, lanes, playing)


@inner
def _plan(tables: Tables, style: Style, seat: int, lanes: Lanes, playing: int) -> None:
    for lane in range(playing):
        made = plan(tables, style, _position(tables, lanes, seat, lane))
        lanes.row[lane], lanes.shift[lane], lanes.minimum[lane], lanes.win_at[lane] = made


@inner
def _plan_in(style: Style, lanes: Lanes, lane: int) -> Plan:
    row = whole(lanes.row[lane]) if style.reach or style.keep == LOOK_UP else 0
    return Plan(row, lanes.shift[lane], lanes.minimum[lane], lanes.win_at[lane])


@inner
def _wish(tables: Tables, style: Style, made: Plan, throw: int, turn: int) -> Wish:
    throws = tables.throws
    option, level = choose(tables, style, made, throw, turn)
    return Wish(turn + throws.points[throw], turn + throws.points[option], whole(throws.left[option]), level)


@inner
def _move(style: Style, made: Plan, wish: Wish, luck: float, lanes: Lanes, lane: int) -> int:
    """Leave the turn in its lane, as 0 after a farkle, and return the lane's ticket."""
    banks, wins = overrule(made, wish.peak, wish.total, wish.level)
    stops = wins | (banks & ((style.bank_chance >= 1) | (luck < style.bank_chance)))
    lanes.turn[lane] = (wish.peak if wins else wish.total) * (wish.left > 0)
    return 16 * lane + 2 * wish.left + ((wish.left > 0) & (not stops))


@inner
def _first_throw(tables: Tables, style: Style, turn_index: int, lanes: Lanes, playing: int) -> None:
    """All lanes take part, so everything but the look-ups runs on vectors."""
    for lane in range(playing):
        lanes.throw[lane] = FIRST_ROLL[6] + roll(lanes.deal[lane], turn_index, 0, 6**6)
    for lane in range(playing):
        lanes.throw[lane] = tables.throws.class_of[lanes.throw[lane]]
    for lane in range(playing):
        wish = _wish(tables, style, _plan_in(style, lanes, lane), whole(lanes.throw[lane]), 0)
        lanes.peak[lane], lanes.turn[lane], lanes.dice[lane], lanes.level[lane] = wish
    for lane in range(playing):
        wish = Wish(lanes.peak[lane], lanes.turn[lane], whole(lanes.dice[lane]), lanes.level[lane])
        luck = coin(lanes.deal[lane], turn_index, 0) if style.bank_chance < 1 else 0.0
        lanes.ticket[lane] = _move(style, _plan_in(style, lanes, lane), wish, luck, lanes, lane)


@inner
def _later_throw(tables: Tables, style: Style, turn_index: int, throw_index: int, lanes: Lanes, queued: int) -> int:
    """For the lanes in the queue, which keeps those that throw yet again. Returns how many they are."""
    throws, count = tables.throws, 0
    for index in range(queued):
        lane, dice = whole(lanes.queue[index]) >> 4, (lanes.queue[index] >> 1) & 7
        lanes.key[index], lanes.ways[index] = lanes.deal[lane], throws.ways[dice]
    for index in range(queued):
        lanes.throw[index] = roll(lanes.key[index], turn_index, throw_index, whole(lanes.ways[index]))
    for index in range(queued):
        lanes.throw[index] = throws.class_of[throws.first_roll[(lanes.queue[index] >> 1) & 7] + lanes.throw[index]]
    for index in range(queued):
        lane = whole(lanes.queue[index]) >> 4
        made = _plan_in(style, lanes, lane)
        wish = _wish(tables, style, made, whole(lanes.throw[index]), lanes.turn[lane])
        luck = coin(lanes.deal[lane], turn_index, throw_index) if style.bank_chance < 1 else 0.0
        ticket = lanes.queue[np.uint64(count)] = _move(style, made, wish, luck, lanes, lane)
        count += ticket & 1
    return count


@inner
def _throws(tables: Tables, style: Style, turn_index: int, lanes: Lanes, playing: int) -> None:
    """`lanes.turn` ends as what is banked. A ticket is 16 × lane + 2 × dice left + whether it throws again."""
    _first_throw(tables, style, turn_index, lanes, playing)
    queued, throw_index = 0, 1
    for lane in range(playing):
        ticket = lanes.queue[np.uint64(queued)] = lanes.ticket[lane]
        queued += ticket & 1
    while queued:
        queued, throw_index = _later_throw(tables, style, turn_index, throw_index, lanes, queued), throw_index + 1


@inner
def _settle(tables: Tables, turn_index: int, lanes: Lanes, playing: int) -> None:
    seat = turn_index & 1  # worked out here: the loop runs on vectors only if the compiler sees that it is 0 or 1
    for lane in range(playing):
        position = _position(tables, lanes, seat, lane)
        after = settle(tables, position.me, lanes.turn[lane])
        _store(lanes, seat, lane, after)
        lanes.farkles[seat, lane] += lanes.turn[lane] == 0
        lanes.over[lane] = is_over(tables, position, after.score)


@inner
def _retire(tables: Tables, lanes: Lanes, playing: int, turns: int, stop_all: bool, games: Games) -> int:
    """Record the games that are over, and fill their lanes from the end."""
    ending = whole(stop_all)
    for lane in range(playing):
        ending |= lanes.over[lane]
    if not ending:
        return playing
    count = 0
    for lane in range(playing):
        lanes.queue[np.uint64(count)] = lane
        count += lanes.over[lane] | stop_all
    for index in range(count - 1, -1, -1):
        lane = lanes.queue[index]
        game, playing = lanes.game[lane], playing - 1
        outcome = result(lanes.score[0, lane], lanes.score[1, lane])
        games.result[game], games.turns[game] = outcome if lanes.over[lane] else UNFINISHED, turns
        lanes.game[lane], lanes.deal[lane] = lanes.game[playing], lanes.deal[playing]
        for seat in range(2):
            games.scores[seat, game] = lanes.score[seat, lane] * tables.unit
            games.farkles[seat, game] = lanes.farkles[seat, lane]
            _store(lanes, seat, lane, _position(tables, lanes, seat, playing).me)
            lanes.farkles[seat, lane] = lanes.farkles[seat, playing]
    return playing
