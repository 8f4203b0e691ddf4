"""How often a match under piggybacking visits each position.

As in `odds`, probability is pushed through the positions in rising order. But what a turn banks now depends on the
banks that lead to it, so these are kept by their points and dice left, and every position has a `walk` of its own.
Penalties lead back, and are swept again as in `penalty_odds`.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, apart, as_int64, hot, inner
from engine.farkle.exact.penalty_odds import FARKLES, LOST, TURNS, WINS, Visits
from engine.farkle.exact.seat import Grid, Seat, board_grid, last_turn_grid, position_in
from engine.farkle.exact.series import series
from engine.farkle.exact.walk import BANKED, FARKLED, FRESH, TAKEN, WON, Walk, new_walk, takes, top_level, walk_up
from engine.farkle.exact.walk import LOST as CUT
from engine.farkle.hands import check_shared_dice
from engine.farkle.policy import Singles, entry_count, last_entry, near_entry, offer_entry, offered
from engine.farkle.position import Position, starting, wins_at_target
from engine.farkle.states import StateList, States, list_states, state_count, state_of
from engine.farkle.style import plan

_TOO_RARE = 1e-17
_LEFT_OVER = 1e-9  # the chance still in play at which the sweeps end


class _Flow(NamedTuple):
    """What is in play. Each table is by seat."""

    states: States
    horizon: int
    mass: Floats  # by own state and the opponent's: it comes in as arrivals and leaves as visits
    last: Floats  # arrivals at a last turn, by `last_turn_kind` and gap
    offers: Singles  # by entry and dice - 1: the part of the arrivals that each of the opponent's banks brought
    fallen: Floats  # as `mass`, for the arrivals that a penalty sent back
    sums: Floats  # by WINS, TURNS, FARKLES or LOST


@apart
def _play(walk: Walk, flow: _Flow, position: Position, arrivals: float) -> tuple[int, float]:
    """Walk through a position's turns. Returns the levels used, and the chance that was taken over."""
    tables, offers, levels, taken = walk.tables, flow.offers[walk.seat], 0, 0.0
    first, end = offered(tables, flow.states, flow.horizon, position)
    for banked in range(first, end):
        entry, wanted = offer_entry(tables, flow.states, flow.horizon, position, banked), -1
        for at, hand in enumerate(walk.hands):
            often = offers[entry, at]
            if often:
                offers[entry, at], wanted = 0.0, takes(walk, position, banked) if wanted < 0 else wanted
                if wanted >> at & 1:
                    walk.arriving[banked, hand, TAKEN], levels, taken = often, banked + 1, taken + often
    walk.cuts[FRESH], walk.cuts[TAKEN] = _TOO_RARE / arrivals, _TOO_RARE
    return walk_up(walk, plan(tables, walk.style, position), levels), taken


@inner
def _ending(walk: Walk, how: int, fresh: float) -> float:
    return float(walk.ends[how, FRESH] * fresh + walk.ends[how, TAKEN])


@inner
def _banked(walk: Walk, level: int, hand: int, fresh: float) -> float:
    return float(walk.banked[level, hand, FRESH] * fresh + walk.banked[level, hand, TAKEN])


@apart
def _pass_on(
    walk: Walk, flow: _Flow, listed: StateList, me: int, opponent: int, levels: int, fresh: float, taken: float
) -> None:
    """Count the turns just walked, of which `fresh` start afresh, and hand their banks to the opponent."""
    tables, seat, score, other = walk.tables, walk.seat, listed.players[me, 0], listed.players[opponent]
    kind, lead, farkles = 2 * other[2] + other[1], score - other[0], _ending(walk, FARKLED, fresh)
    near, last = (
        near_entry(tables, flow.states, opponent, score),
        last_entry(tables, flow.states, flow.horizon, kind, lead),
    )
    flow.mass[seat, me, opponent] = fresh + taken
    for field, amount in (
        (WINS, _ending(walk, WON, fresh)),
        (TURNS, fresh + taken),
        (FARKLES, farkles),
        (LOST, _ending(walk, CUT, fresh)),
    ):
        flow.sums[seat, field] += amount
    if tables.penalty:
        (flow.mass if me >= flow.states.standings else flow.fallen)[1 - seat, opponent, listed.farkling[me]] += farkles
    for level in range(1, levels):
        for hand in range(1, tables.whole + 1):
            often = _banked(walk, level, hand, fresh)
            if often:
                if score + level < tables.target:
                    entry = near + level
                    flow.mass[1 - seat, opponent, listed.banking[me] + level] += often
                else:
                    entry = last + min(level, flow.horizon)
                    flow.last[1 - seat, kind, lead + min(level, flow.horizon)] += often
                flow.offers[1 - seat, entry, as_int64(tables.throws.size[hand]) - 1] += often


@inner
def _play_both(first: Walk, second: Walk, flow: _Flow, listed: StateList, grid: Grid, one: int, two: int) -> None:
    """The two positions with these states. Without a penalty, a farkle leads from each to the other."""
    mine, theirs = flow.mass[0, one, two], flow.mass[1, two, one]
    arrivals = abs(mine) + abs(theirs)
    if not arrivals:
        return
    levels, taken = _play(first, flow, position_in(grid, 0, one, two), arrivals)
    their_levels, their_taken = _play(second, flow, position_in(grid, 1, two, one), arrivals)
    mine, theirs = mine - taken, theirs - their_taken
    if not first.tables.penalty:
        scores = first.ends[WON, FRESH] + first.ends[CUT, FRESH] + first.ends[BANKED, FRESH]
        their_scores = second.ends[WON, FRESH] + second.ends[CUT, FRESH] + second.ends[BANKED, FRESH]
        returning = _ending(second, FARKLED, theirs + first.ends[FARKLED, TAKEN])
        mine = (mine + returning) / (scores + their_scores - scores * their_scores)
        theirs += _ending(first, FARKLED, mine)
    _pass_on(first, flow, listed, one, two, levels, mine, taken)
    _pass_on(second, flow, listed, two, one, their_levels, theirs, their_taken)


@hot
def _sweep(first: Walk, second: Walk, flow: _Flow, listed: StateList, grid: Grid) -> None:
    standings, last = flow.states.standings, flow.states.streaks - 1
    for two in range(standings):
        for one in range(standings):
            # A farkle leads to the block before, so the sum of both blocks falls.
            for blocks in range(2 * last, -1, -1):
                for block in range(max(blocks - last, 0), min(blocks, last) + 1):
                    _play_both(
                        first, second, flow, listed, grid, one + block * standings, two + (blocks - block) * standings
                    )


@hot
def _last_turns(walk: Walk, flow: _Flow, grid: Grid, chances: Floats) -> None:
    """Add up how the seat's last turns end, in the order of the fields of `LastTurns`."""
    for kind in range(len(grid.mine)):
        for gap in range(len(grid.others)):
            arrivals = flow.last[walk.seat, kind, gap]
            if arrivals:
                levels, taken = _play(walk, flow, position_in(grid, walk.seat, kind, gap), abs(arrivals))
                fresh = arrivals - taken
                for field, how in ((0, WON), (2, FARKLED), (3, CUT)):
                    chances[field] += _ending(walk, how, fresh)
                for level in range(gap, levels):
                    for hand in range(1, walk.tables.whole + 1):
                        chances[as_int64(level == gap)] += _banked(walk, level, hand, fresh)


def takeover_visits(first: Seat, second: Seat) -> tuple[Visits, Floats]:
    """The visits, and by seat the chances of `LastTurns` over all its last turns."""
    rules, tables, states = first.rules, first.tables, first.states
    check_shared_dice(rules, [first.dice, second.dice])
    horizon, count, listed = top_level(first, states), state_count(states), list_states(rules, states)
    one, two = (new_walk(seat, states, horizon, records=False) for seat in (first, second))
    last = np.zeros((2, 2 * states.streaks, horizon + tables.target - states.lowest))
    mass, fallen = np.zeros((2, 2, count, count))
    offers = np.zeros((2, entry_count(tables, states, horizon), 6), np.float32)
    flow = _Flow(states, horizon, mass, last, offers, fallen, np.zeros((2, 4)))

    def sweep(arriving: Floats) -> Floats:
        if last.any():
            offers[:, last_entry(tables, states, horizon, 0, states.lowest - tables.target) :] = 0.0
        mass[:], last[:], fallen[:], flow.sums[:] = arriving, 0.0, 0.0, 0.0
        _sweep(one, two, flow, listed, board_grid(rules, states))
        return fallen.copy()

    start = np.zeros_like(mass)
    start[0, state_of(tables, states, starting(tables, 0)), state_of(tables, states, starting(tables, 1))] = 1.0
    sweep(series(start, sweep, lambda term: abs(term).sum() < _LEFT_OVER) if tables.penalty else start)
    flow.sums[0, LOST] += abs(1 - flow.sums[:, [WINS, LOST]].sum() - last.sum())  # what no sweep passed on
    chances = np.zeros((2, 4))
    for seat, walk in enumerate((one, two)):
        if not wins_at_target(tables, 1 - seat):
            _last_turns(walk, flow, last_turn_grid(states.streaks, last.shape[2]), chances[seat])
    return Visits(states, mass, last, flow.sums), chances
