"""Many games at once. They advance side by side in lanes, a turn at a time, until each is over."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Ints, as_int64, hot, inner
from engine.farkle.position import UNFINISHED, is_over, result, settle, starting
from engine.farkle.simulate.lanes import COLUMNS, LANES, Lanes, position_in, store
from engine.farkle.simulate.memory import Memory, memory_of
from engine.farkle.simulate.preferences import list_preferences
from engine.farkle.simulate.turn import Mover, play_remembered_turn, play_turn
from engine.farkle.style import Style
from engine.farkle.tables import Tables
from engine.random import draw


class Games(NamedTuple):
    """One entry for each game, and by seat where there are two rows."""

    result: NDArray[np.int8]
    turns: Ints
    scores: Ints
    farkles: Ints


def play_deals(
    tables: Tables, styles: tuple[Style, Style], swap: bool, key: int, deals: range, turn_limit: int
) -> list[Games]:
    """One game on each deal of the stream `key`, and the return games too if seats swap."""
    shape = 1 + swap, len(deals)
    columns = np.empty(shape, np.int8), np.empty(shape, np.int64), *np.empty((2, 1 + swap, 2, len(deals)), np.int64)
    played = [Games(*parts) for parts in zip(*columns, strict=True)]
    memories = memory_of(tables, styles[0]), memory_of(tables, styles[1])
    space = np.empty(1, COLUMNS), np.empty((2, len(tables.throws.points)), np.int64), memories
    # One call for both, since handing over the tables takes as long as fifty games.
    _play(tables, styles, 1 + swap, key, deals.start, turn_limit, space, (played[0], played[-1]))
    return played


@hot
def _play(
    tables: Tables,
    styles: tuple[Style, Style],
    orders: int,
    key: int,
    first_deal: int,
    limit: int,
    space: tuple[Any, Ints, tuple[Memory, Memory]],
    played: tuple[Games, Games],
) -> None:
    lanes, preferences, count = space[0][0], space[1], len(played[0].result)
    listed = list_preferences(tables, styles[0], preferences[0]), list_preferences(tables, styles[1], preferences[1])
    for swapped in range(orders):
        for start in range(0, count, LANES):
            playing, turns = min(LANES, count - start), 0
            _deal(tables, key, first_deal, start, lanes, playing)
            while playing and turns < limit:
                player = (turns + swapped) & 1
                mover, memory = Mover(styles[player], listed[player], preferences[player]), space[2][player]
                if len(memory):
                    play_remembered_turn(tables, mover, memory, turns, lanes, playing)
                else:
                    play_turn(tables, mover, turns, lanes, playing)
                _settle(tables, turns, lanes, playing)
                turns += 1
                playing = _retire(tables, lanes, playing, turns, turns == limit, played[swapped])


@inner
def _deal(tables: Tables, key: int, first_deal: int, start: int, lanes: Lanes, playing: int) -> None:
    for lane in range(playing):
        lanes.game[lane], lanes.deal[lane] = start + lane, draw(key, first_deal + start + lane)
        for seat in range(2):
            store(lanes, seat, lane, starting(tables, seat))
            lanes.farkles[seat, lane] = 0


@inner
def _settle(tables: Tables, turn_index: int, lanes: Lanes, playing: int) -> None:
    seat = turn_index & 1  # worked out here: the loop runs on vectors only if the compiler sees that it is 0 or 1
    for lane in range(playing):
        position = position_in(tables, lanes, seat, lane)
        after = settle(tables, position.me, lanes.turn[lane])
        store(lanes, seat, lane, after)
        lanes.farkles[seat, lane] += lanes.turn[lane] == 0
        lanes.over[lane] = is_over(tables, position, after.score)


@inner
def _retire(tables: Tables, lanes: Lanes, playing: int, turns: int, stop_all: bool, games: Games) -> int:
    """Record the games that are over, and fill their lanes from the end."""
    ending = as_int64(stop_all)
    for lane in range(playing):
        ending |= lanes.over[lane]
    if not ending:
        return playing
    count = 0
    for lane in range(playing):
        lanes.queue[np.uint64(count)] = lane
        count += lanes.over[lane] | stop_all
    for index in range(count - 1, -1, -1):
        lane = lanes.queue[np.uint64(index)]
        game, playing = lanes.game[lane], max(playing - 1, 0)  # so that numba spares its test for a negative index
        outcome = result(lanes.score[0, lane], lanes.score[1, lane])
        games.result[game], games.turns[game] = outcome if lanes.over[lane] else UNFINISHED, turns
        lanes.game[lane], lanes.deal[lane] = lanes.game[playing], lanes.deal[playing]
        for seat in range(2):
            games.scores[seat, game] = lanes.score[seat, lane] * tables.unit
            games.farkles[seat, game] = lanes.farkles[seat, lane]
            store(lanes, seat, lane, position_in(tables, lanes, seat, playing).me)
            lanes.farkles[seat, lane] = lanes.farkles[seat, playing]
    return playing
