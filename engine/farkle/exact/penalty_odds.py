"""How often a match under a farkle penalty visits each position.

Banks raise a standing and farkles a count, so one sweep in rising order carries probability up to the next penalty.
What the penalties send back is swept again, until next to nothing is left. If too much would have fallen below the
lowest score, all is done again with a lower one.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, as_int64, hot, inner
from engine.farkle.exact.board import Board, last_turn_kind, longest, turn_in
from engine.farkle.exact.limits import MATCH_STEPS, MOST_CUT, deeper_states
from engine.farkle.exact.mean_turn import check_scores_rise
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.series import series
from engine.farkle.position import starting
from engine.farkle.states import StateList, States, list_states, state_count, state_of

MOST_PENALTY_LOST = 2e-8
WINS, TURNS, FARKLES, LOST = range(4)
_LEFT_OVER = 1e-8  # the chance still in play at which the sweeps end
_TOO_RARE = 1e-15  # a position with fewer visits passes none on
_FAR_TOO_SHALLOW = 1e-4  # if one sweep leaves this much at a lowest score that is no floor, the rest are spared
_TILE = 32  # standings of the first player, so that the rows which the second one's banks reach stay in the cache


class Visits(NamedTuple):
    states: States
    visits: Floats  # expected turns by seat, own state and the opponent's
    last_visits: Floats  # the chance that the other seat has reached the target: by seat, `last_turn_kind` and gap
    sums: Floats  # by seat, and by WINS, TURNS, FARKLES or LOST, before that


class _Side(NamedTuple):
    """What a seat's turns read and add to."""

    visits: Floats  # by own state and the opponent's
    passed: Floats  # the opponent's visits
    fallen: Floats  # what its penalties bring to those: by the opponent's state and own standing


@inner
def _farkle(
    board: Board, side: _Side, states: States, listed: StateList, mine: int, block: int, other: int, other_block: int
) -> None:
    me, opponent = np.uint64(mine + block * states.standings), np.uint64(other + other_block * states.standings)
    row = turn_in(board, states, mine, block, other, other_block)
    farkles = side.visits[me, opponent] * board.turns.farkle[np.uint64(row)]
    if block:
        side.passed[opponent, np.uint64(listed.farkling[me])] += farkles
    else:
        side.fallen[opponent, np.uint64(listed.farkling[me] - state_count(states) + states.standings)] += farkles


@inner
def _same_turns(
    board: Board, visits: Floats, states: States, mine: int, block: int, other: int, other_block: int
) -> tuple[int, float, int]:
    """The turn in this block, the visits of all blocks from there on that play it too, and the next block."""
    row, total = turn_in(board, states, mine, block, other, other_block), 0.0
    while block < states.streaks and turn_in(board, states, mine, block, other, other_block) == row:
        total += visits[np.uint64(mine + block * states.standings), np.uint64(other + other_block * states.standings)]
        block += 1
    return row, total, block


@inner
def _bank(board: Board, side: _Side, states: States, listed: StateList, mine: int, other: int) -> None:
    """Pass on the banks that stay below the target. They end any farkles in a row, so equal turns go as one."""
    turns = board.turns
    for other_block in range(states.streaks):
        block = 0
        while block < states.streaks:
            row, visits, block = _same_turns(board, side.visits, states, mine, block, other, other_block)
            if abs(visits) > _TOO_RARE:
                banks = turns.banks[turns.start[row] : turns.end[row]]
                arrivals = side.passed[
                    other + other_block * states.standings, listed.banking[mine] + turns.least[row] :
                ]
                for entry in range(min(len(banks), len(arrivals))):
                    arrivals[entry] += visits * banks[entry]


@hot
def _sweep(first: Board, second: Board, states: States, listed: StateList, mass: Floats, fallen: Floats) -> None:
    """`mass[seat, own state, opponent's]` comes in as arrivals and leaves as visits, up to the next penalty."""
    sides, last = (_Side(mass[0], mass[1], fallen[1]), _Side(mass[1], mass[0], fallen[0])), states.streaks - 1
    for tile in range(0, states.standings, _TILE):
        for two in range(states.standings):
            for one in range(tile, min(tile + _TILE, states.standings)):
                # A farkle leads to the block before, so the sum of both blocks falls.
                for blocks in range(2 * last, -1, -1):
                    for block in range(max(blocks - last, 0), min(blocks, last) + 1):
                        _farkle(first, sides[0], states, listed, one, block, two, blocks - block)
                        _farkle(second, sides[1], states, listed, two, block, one, blocks - block)
                _bank(first, sides[0], states, listed, one, two)
                _bank(second, sides[1], states, listed, two, one)


@hot
def _finish(
    board: Board, states: States, listed: StateList, kinds: Ints, visits: Floats, last_visits: Floats, sums: Floats
) -> float:
    """Add up a seat's turns and its banks that reach the target. Returns its falls that were cut short."""
    turns, count, cut = board.turns, state_count(states), 0.0
    for mine in range(states.standings):
        for opponent in range(count):
            block, (other_block, other) = 0, divmod(opponent, states.standings)
            if listed.is_cut[mine]:
                cut += visits[mine, opponent] * turns.farkle[turn_in(board, states, mine, 0, other, other_block)]
            while block < states.streaks:
                row, often, block = _same_turns(board, visits, states, mine, block, other, other_block)
                sums[WINS] += often * turns.wins[row]
                sums[TURNS] += often
                sums[FARKLES] += often * turns.farkle[row]
                sums[LOST] += often * turns.lost[row]
                if abs(often) > _TOO_RARE:
                    level = as_int64(max(count - listed.banking[mine], turns.least[row]))
                    banks = turns.banks[turns.start[row] + level - turns.least[row] : turns.end[row]]
                    arrivals = last_visits[
                        kinds[opponent], listed.players[mine, 0] + level - listed.players[other, 0] :
                    ]
                    for entry in range(len(banks)):
                        arrivals[entry] += often * banks[entry]
    return cut


def _visits(first: Seat, second: Seat, states: States) -> tuple[Visits, float]:
    """The visits within these states, and how often a score would have fallen below them."""
    tables, listed, count = first.tables, list_states(first.rules, states), state_count(states)
    boards, mass = (first.board_for(states), second.board_for(states)), np.empty((2, count, count))

    def sweep(arriving: Floats) -> Floats:
        """From what arrives where the waiting player has no farkles in a row, to what penalties bring there."""
        mass[:, :, : -states.standings], mass[:, :, -states.standings :] = 0.0, arriving
        _sweep(*boards, states, listed, mass, fallen := np.zeros_like(arriving))
        return fallen

    def sunk(fallen: Floats) -> float:
        """What has fallen to a lowest score that is no floor, if that is far too much."""
        lowest = float(fallen[:, :, [0, states.unopened]].sum()) * (states.lowest > tables.floor)
        return lowest * (lowest > _FAR_TOO_SHALLOW)

    start = np.zeros((2, count, states.standings))
    one, two = (state_of(tables, states, starting(tables, seat)) for seat in range(2))
    start[0, one, two - count] = 1.0
    arrivals = series(start, sweep, lambda term: bool(sunk(term) or abs(term).sum() < _LEFT_OVER))
    sweep(arrivals)

    gaps = tables.target - states.lowest + max(longest(board.turns) for board in boards)
    last_visits, sums = np.zeros((2, 2 * states.streaks, gaps)), np.zeros((2, 4))
    kinds = last_turn_kind(listed.players)
    cut = sum(
        _finish(board, states, listed, kinds, mass[seat], last_visits[1 - seat], sums[seat])
        for seat, board in enumerate(boards)
    )
    sums[0, LOST] += abs(1 - sums[:, [WINS, LOST]].sum() - last_visits.sum())  # what no sweep passed on
    return Visits(states, mass, last_visits, sums), max(cut, sunk(arrivals))


def penalty_visits(first: Seat, second: Seat) -> Visits:
    states = min(first.states, second.states)
    check_scores_rise(first.rules, states, first.dice, second.dice)
    while True:
        visits, cut = _visits(first, second, states)
        if cut <= MOST_CUT:
            return visits
        states = deeper_states(first.rules, states, cut, MATCH_STEPS)
