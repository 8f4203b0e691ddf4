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
from engine.farkle.style import LOOK_UP, MOST_POINTS, Plan, Style, decide, narrowed, plan
from engine.farkle.tables import Tables, Throws
from engine.random import draw

LANES = 264  # enough to hide each look-up's delay; not a power of two, or the columns would evict each other

# One record of columns, so that the compiler sees that they cannot overlap and uses vector instructions.
_LANES = np.dtype(
    [(name, np.int64, (2, LANES)) for name in ("score", "opened", "streak", "farkles")]
    + [(name, np.int64, LANES) for name in ("game", "deal", "turn", "shift", "minimum", "win_at", "over")]
    + [
        (name, np.uint32, LANES) for name in ("row", "throw", "throwing", "dice", "again", "next_throwing", "next_dice")
    ],
    align=True,
)
Lanes = Any


class Games(NamedTuple):
    """One entry for each game, and by seat where there are two rows."""

    result: NDArray[np.int8]
    turns: Ints
    scores: Ints
    farkles: Ints


def play_deals(tables: Tables, first: Style, second: Style, key: int, deals: range, turn_limit: int) -> Games:
    """Play one game on each deal of the stream `key`."""
    count = len(deals)
    games = Games(np.empty(count, np.int8), np.empty(count, np.int64), *np.empty((2, 2, count), np.int64))
    _play(tables, (first, second), key, deals.start, turn_limit, np.zeros(1, _LANES), games)
    return games


@hot
def _play(
    tables: Tables, styles: tuple[Style, Style], key: int, first_deal: int, limit: int, space: Any, games: Games
) -> None:
    lanes = space[0]
    for start in range(0, len(games.result), LANES):
        playing = min(LANES, len(games.result) - start)
        for lane in range(playing):
            lanes.game[lane], lanes.deal[lane] = start + lane, draw(key, first_deal + start + lane)
            for seat in range(2):
                _store(lanes, seat, lane, starting(tables, seat))
                lanes.farkles[seat, lane] = 0

        turns = 0
        while playing and turns < limit:
            any_over = _turn(tables, styles[turns & 1], turns, lanes, playing)
            turns += 1
            if any_over or turns == limit:
                playing = _retire(tables, lanes, playing, turns, turns == limit, games)


@inner
def _position(tables: Tables, lanes: Lanes, seat: int, lane: int) -> Position:
    me = Standing(lanes.score[seat, lane], lanes.opened[seat, lane] != 0, lanes.streak[seat, lane])
    return position_of(tables, seat, me, lanes.score[1 - seat, lane])


@inner
def _store(lanes: Lanes, seat: int, lane: int, standing: Standing) -> None:
    lanes.score[seat, lane], lanes.opened[seat, lane], lanes.streak[seat, lane] = standing


@inner
def _turn(tables: Tables, style: Style, turn_index: int, lanes: Lanes, playing: int) -> bool:
    """Play this turn in every lane, and tell whether some game is over."""
    seat = turn_index & 1
    if style.keep == LOOK_UP or style.slope or style.reach:
        _plan(tables, style, seat, lanes, playing)
    else:
        _plan(tables, narrowed(style, MOST_POINTS, 1.0, 0, 0), seat, lanes, playing)

    for lane in range(playing):
        lanes.throw[lane] = FIRST_ROLL[6] + roll(lanes.deal[lane], turn_index, 0, 6**6)
    for lane in range(playing):
        lanes.throw[lane] = tables.throws.class_of[lanes.throw[lane]]
    throwing, throw_index = playing, 0
    while throwing:
        if style.keep != MOST_POINTS or style.bank_chance < 1:
            _move(tables, style, lanes, throwing, turn_index, throw_index)
        else:
            _move(tables, narrowed(style, MOST_POINTS, 1.0, 0, 0), lanes, throwing, turn_index, throw_index)
        throw_index += 1
        throwing = _throw_again(tables.throws, lanes, throwing, turn_index, throw_index)

    over = 0
    for lane in range(playing):
        position = _position(tables, lanes, seat, lane)
        after = settle(tables, position.me, lanes.turn[lane])
        _store(lanes, seat, lane, after)
        lanes.farkles[seat, lane] += lanes.turn[lane] == 0
        lanes.over[lane] = is_over(tables, position, after.score)
        over += lanes.over[lane]
    return over > 0


@inner
def _plan(tables: Tables, style: Style, seat: int, lanes: Lanes, playing: int) -> None:
    for lane in range(playing):
        made = plan(tables, style, _position(tables, lanes, seat, lane))
        lanes.row[lane], lanes.shift[lane], lanes.minimum[lane], lanes.win_at[lane] = made
        lanes.turn[lane], lanes.throwing[lane] = 0, lane


@inner
def _move(tables: Tables, style: Style, lanes: Lanes, throwing: int, turn_index: int, throw_index: int) -> None:
    """Make the persona's moves. `lanes.turn` ends as what is banked, or 0 for a farkle."""
    for index in range(throwing):
        lane = lanes.throwing[index]
        made = Plan(whole(lanes.row[lane]), lanes.shift[lane], lanes.minimum[lane], lanes.win_at[lane])
        choice = decide(tables, style, made, whole(lanes.throw[index]), lanes.turn[lane])
        banks = choice.banks
        if style.bank_chance < 1:
            banks = choice.wins | (banks & (coin(lanes.deal[lane], turn_index, throw_index) < style.bank_chance))
        left = tables.throws.left[choice.option]
        lanes.turn[lane] = (lanes.turn[lane] + tables.throws.points[choice.option]) * (left > 0)
        lanes.dice[index], lanes.again[index] = left, (left > 0) & (not banks)


@inner
def _throw_again(throws: Throws, lanes: Lanes, threw: int, turn_index: int, throw_index: int) -> int:
    """Drop the lanes whose turn has ended, throw in the others, and return their number."""
    throwing = 0
    for index in range(threw):
        slot = np.uint16(throwing)
        lanes.next_throwing[slot], lanes.next_dice[slot] = lanes.throwing[index], lanes.dice[index]
        throwing += lanes.again[index]
    for index in range(throwing):
        lane, dice = lanes.next_throwing[index], lanes.next_dice[index]
        rolled = roll(lanes.deal[lane], turn_index, throw_index, throws.ways[dice])
        lanes.throwing[index], lanes.throw[index] = lane, throws.class_of[throws.first_roll[dice] + rolled]
    return throwing


@inner
def _retire(tables: Tables, lanes: Lanes, playing: int, turns: int, stop_all: bool, games: Games) -> int:
    """Record the games that are over, and fill their lanes from the end."""
    for lane in range(playing - 1, -1, -1):
        if lanes.over[lane] or stop_all:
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
