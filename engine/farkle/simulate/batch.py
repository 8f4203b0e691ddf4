"""Many games at once. They advance side by side in lanes, a turn at a time, until each is over."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Ints, as_int64, hot, inner
from engine.farkle.position import PlayerState, Start, is_over, join_leaders, settle
from engine.farkle.simulate.lanes import (
    BY_LANE,
    LANES,
    WON_AT_ONCE,
    Lanes,
    find_opponents,
    first_lanes,
    in_range,
    next_seat,
    own_lanes,
    position_in,
    state_in,
    store,
    whole_vectors,
)
from engine.farkle.simulate.plans import Turn
from engine.farkle.simulate.roster import Packed
from engine.farkle.simulate.turn import play_turn
from engine.farkle.tables import Tables
from engine.random import draw

_KEY, _FIRST_DEAL, _DEALS, _START, _PLAYERS = range(5)
_TURNS, _TURN, _HAND, _IS_OFFER, _STANDINGS = range(5)  # of a start


class Games(NamedTuple):
    """An entry for each game, with the rotations of a deal side by side. In rotation r, player r starts."""

    winners: NDArray[np.uint8]  # a bit for each seat, and none if the game is unfinished
    # These have a row for each player.
    turns: Ints
    scores: Ints
    farkles: Ints


class _Moment(NamedTuple):
    """What is the same in all lanes."""

    rotation: int
    seat: int  # of the mover
    rounds: int  # that are complete
    is_cut_off: bool  # by the turn limit, after this turn


def play_batches(
    tables: Tables,
    personas: Sequence[Packed],
    starts: Sequence[Start],
    batches: Sequence[Sequence[int]],
    rotations: int,
    turn_limit: int,
) -> Games:
    """The games of one batch after another.

    A batch is the key of its dice, its first deal, its number of deals, its place in `starts`, and each player's place
    in `personas`.
    """
    count = rotations * sum(batch[_DEALS] for batch in batches)
    games = Games(np.empty(count, np.uint8), *np.empty((3, tables.players, count), np.int64))
    roster = np.concatenate([each.rows for each in personas])
    begun = np.array([(each.turns, *each[2:], *chain(*each.standings)) for each in starts], np.int64)
    # One call for all, since handing over the tables takes as long as fifty games.
    _play(tables, roster, begun, np.array(batches, np.int64), rotations, turn_limit, own_lanes(), games)
    return games


@hot
def _play(
    tables: Tables, roster: Ints, starts: Ints, batches: Ints, rotations: int, limit: int, record: Any, games: Games
) -> None:
    lanes, first_game = record[0], 0
    for batch in batches:
        start = starts[batch[_START]]
        for first in range(0, batch[_DEALS], LANES):
            playing = min(LANES, batch[_DEALS] - first)
            for rotation in range(rotations):
                _deal(batch, first, first_game + rotation, rotations, lanes, playing)
                _stand_at(tables, start, lanes, playing)
                _play_out(tables, roster, batch, start, rotation, limit, lanes, playing, games)
            first_game += rotations * playing


@inner
def _deal(batch: Ints, first: int, first_game: int, rotations: int, lanes: Lanes, playing: int) -> None:
    key, first_deal = batch[_KEY], batch[_FIRST_DEAL] + first
    for lane in first_lanes(playing):
        index = as_int64(lane)
        lanes.game[lane], lanes.ended[lane] = first_game + rotations * index, 0
        lanes.deal[BY_LANE, lane] = draw(key, first_deal + index)


@inner
def _stand_at(tables: Tables, start: Ints, lanes: Lanes, playing: int) -> None:
    turn, hand = start[_TURN], start[_HAND]
    for lane in first_lanes(playing):
        lanes.turn[BY_LANE, lane], lanes.left[lane] = turn, hand
    for seat in range(tables.players):
        at = _STANDINGS + 3 * seat
        standing = PlayerState(start[at], start[at + 1] != 0, start[at + 2])
        for lane in first_lanes(playing):
            store(lanes, seat, lane, standing)
            lanes.farkles[seat, lane] = 0


@inner
def _play_out(
    tables: Tables,
    roster: Ints,
    batch: Ints,
    start: Ints,
    rotation: int,
    limit: int,
    lanes: Lanes,
    playing: int,
    games: Games,
) -> None:
    seats, turns, is_resumed = tables.players, start[_TURNS], start[_IS_OFFER] == 0
    seat, player, rounds = in_range(turns % seats), in_range((rotation + turns) % seats), turns // seats
    while playing:
        if seats > 2:
            find_opponents(lanes, seats, seat, playing)
        is_endless = play_turn(roster[batch[_PLAYERS + player]], Turn(turns, seat, is_resumed), lanes, playing)
        turns, may_end, is_resumed = turns + 1, tables.instant_wins | is_endless, False
        # The usual cases are compiled by themselves.
        if seats > 2 or may_end:
            now = _Moment(rotation, seat, rounds, turns >= limit)
            playing = _end_turn(tables, seats, may_end, now, lanes, playing, games)
        else:
            now = _Moment(rotation, seat & 1, rounds, turns >= limit)
            if tables.penalty:
                playing = _end_turn(tables, 2, False, now, lanes, playing, games)
            else:
                playing = _end_turn(_without_penalty(tables), 2, False, now, lanes, playing, games)
        seat, player = next_seat(seats, seat), next_seat(seats, player)
        rounds += seat == 0


@inner
def _without_penalty(t: Tables) -> Tables:
    """Tables that have none, restated so that the compiler knows it."""
    return Tables(
        t.unit, t.target, t.ending, t.min_bank, t.opening, t.head_start, t.players, t.dice, t.whole, t.bank_hand,
        as_int64(0), as_int64(1), t.floor, t.instant_wins, t.piggyback, t.lands, t.tries, t.throws,
    )  # fmt: skip


@inner
def _end_turn(tables: Tables, seats: int, may_end: bool, now: _Moment, lanes: Lanes, playing: int, games: Games) -> int:
    """Settle the turn, and return how many games go on.

    If `may_end`, a turn may have won at once or be endless. Such a turn moves no score and is no farkle.
    """
    seat, ending = in_range(now.seat), as_int64(now.is_cut_off)
    for lane in whole_vectors(playing):
        position, ended = position_in(tables, lanes, seats, seat, lane), may_end & (lanes.ended[lane] != 0)
        banked = lanes.turn[BY_LANE, lane]
        after = position.me if ended else settle(tables, position.me, banked)
        store(lanes, seat, lane, after)
        lanes.farkles[seat, lane] += (banked == 0) & (not ended)
        lanes.over[lane] = ended | is_over(tables, position, after.score)
    for lane in first_lanes(playing):
        ending |= lanes.over[lane]
    if not ending:
        return playing
    count = 0
    for lane in first_lanes(playing):
        lanes.queue[np.uint64(count)] = lane
        count += lanes.over[lane] | now.is_cut_off
    for index in range(count - 1, -1, -1):
        lane = lanes.queue[np.uint64(index)]
        playing = max(playing - 1, 0)  # so that numba spares its test for a negative index
        _record(tables, seats, may_end * lanes.ended[lane], now, lanes, lane, games)
        _refill(seats, lanes, lane, playing)
        if tables.piggyback:
            lanes.turn[BY_LANE, lane], lanes.left[lane] = lanes.turn[BY_LANE, playing], lanes.left[playing]
    return playing


@inner
def _record(tables: Tables, seats: int, ended: int, now: _Moment, lanes: Lanes, lane: int, games: Games) -> None:
    game, player, leaders, best = lanes.game[lane], in_range(now.rotation), 0, lanes.score[0, lane]
    for seat in range(seats):
        leaders, best = join_leaders(leaders, best, seat, lanes.score[seat, lane])
        games.turns[player, game] = now.rounds + (seat <= now.seat)
        games.scores[player, game] = lanes.score[seat, lane] * tables.unit
        games.farkles[player, game] = lanes.farkles[seat, lane]
        player = next_seat(seats, player)
    games.winners[game] = (ended & WON_AT_ONCE) << now.seat if ended else leaders * lanes.over[lane]


@inner
def _refill(seats: int, lanes: Lanes, lane: int, last: int) -> None:
    """Move the game in the last lane into this one."""
    lanes.game[lane], lanes.deal[BY_LANE, lane], lanes.ended[lane] = lanes.game[last], lanes.deal[BY_LANE, last], 0
    for seat in range(seats):
        store(lanes, seat, lane, state_in(lanes, seat, last))
        lanes.farkles[seat, lane] = lanes.farkles[seat, last]
