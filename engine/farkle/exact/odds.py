"""Exact odds of a match.

Scores never fall, so probability can be pushed through the pairs of scores in rising order. Farkles return
to the same pair, which makes the expected visits of both players to it a 2×2 linear system. A penalty lowers
scores, and takes the sweeps of `penalty_odds`. Piggybacking takes that of `takeover_odds`.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, as_int64, hot, inner
from engine.errors import UserError
from engine.farkle.exact.board import Board, longest
from engine.farkle.exact.limits import NEVER_ENDS
from engine.farkle.exact.penalty_odds import FARKLES, LOST, MOST_PENALTY_LOST, TURNS, WINS, Visits, penalty_visits
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.takeover_odds import takeover_visits
from engine.farkle.position import starting, wins_at_target
from engine.farkle.states import States

MOST_LOST = 1e-9


class Odds(NamedTuple):
    """A game's chances and expectations; the arrays are by seat."""

    wins: Floats
    draw: float
    turns: Floats
    farkles: Floats
    lost: float  # the probability that cutting off endless turns left unaccounted
    visits: Floats  # expected turns by seat, own state and the opponent's
    last_visits: Floats  # the chance of a last turn by seat, `last_turn_kind` and gap
    states: States

    def share(self, seat: int) -> float:
        return float(self.wins[seat] + self.draw / 2)


@inner
def _add(visits: float, banks: Floats, arrivals: Floats) -> None:
    for entry in range(len(banks)):
        arrivals[entry] += visits * banks[entry]


@inner
def _first_huge(board: Board, row: int) -> int:
    """Where this turn's entries start that bank the whole target or more."""
    turns = board.turns
    return as_int64(min(turns.start[row] + max(len(board.turn_at) - turns.least[row], 0), turns.end[row]))


@hot
def _spread_huge(board: Board, visits: Floats, last_visits: Floats) -> None:
    """Of a huge bank only the gap that it leaves counts, so positions with the same lead and turn go as one."""
    turns, target = board.turns, len(board.turn_at)
    for lead in range(1 - target, target):
        total, end = 0.0, min(target, target - lead)
        for other in range(max(0, -lead), end):
            row, total = board.turn_at[other + lead, other], total + visits[other + lead, other]
            if other == 0 or other == end - 1 or board.turn_at[other + lead + 1, other + 1] != row:
                banks = turns.banks[_first_huge(board, row) : turns.end[row]]
                _add(total, banks, last_visits[min(other, 1), lead + max(target, turns.least[row]) :])
                total = 0.0


@inner
def _spread(board: Board, row: int, visits: float, score: int, arrivals: Floats, sums: Floats) -> None:
    turns = board.turns
    _add(visits, turns.banks[turns.start[row] : _first_huge(board, row)], arrivals[score + turns.least[row] :])
    sums[WINS] += visits * turns.wins[row]
    sums[TURNS] += visits
    sums[FARKLES] += visits * turns.farkle[row]
    sums[LOST] += visits * turns.lost[row]


@hot
def _sweep(first: Board, second: Board, mass: Floats, last_visits: Floats, sums: Floats) -> None:
    """`mass[seat, own score, opponent's]` comes in as arrivals and leaves as visits."""
    target = len(first.turn_at)
    # In this order the first player's banks, which run on past the target, all land in one row of the cache.
    for two in range(target):
        for one in range(target):
            if not (mass[0, one, two] or mass[1, two, one]):
                continue
            row, other = first.turn_at[one, two], second.turn_at[two, one]
            scores, other_scores = first.turns.scores[row], second.turns.scores[other]
            leaves = scores + other_scores - scores * other_scores
            mass[0, one, two] = (mass[0, one, two] + second.turns.farkle[other] * mass[1, two, one]) / leaves
            mass[1, two, one] += first.turns.farkle[row] * mass[0, one, two]
            _spread(first, row, mass[0, one, two], one, mass[1, two], sums[0])
            _spread(second, other, mass[1, two, one], two, mass[0, one], sums[1])
    for seat in range(2):
        for mine in range(target):
            for other in range(target, mass.shape[2]):
                last_visits[seat, min(mine, 1), other - mine] += mass[seat, mine, other]


def _visits(first: Seat, second: Seat) -> Visits:
    tables, boards = first.tables, (first.board, second.board)
    lengths = [longest(board.turns) for board in boards]
    width = tables.target + max(lengths)
    mass = np.zeros((2, tables.target, min(width, 2 * tables.target)))
    last_visits, sums = np.zeros((2, 2, width)), np.zeros((2, 4))
    mass[0, starting(tables, 0).score, starting(tables, 1).score] = 1.0
    _sweep(*boards, mass, last_visits, sums)
    for seat, board in enumerate(boards):
        if lengths[seat] > tables.target:
            _spread_huge(board, mass[seat], last_visits[1 - seat])
    return Visits(first.states, mass[:, :, : tables.target], last_visits, sums)


def odds(first: Seat, second: Seat) -> Odds:
    tables, seats = first.tables, (first, second)
    if tables.piggyback:
        (states, visits, last_visits, sums), last_turns = takeover_visits(first, second)
    else:
        states, visits, last_visits, sums = (penalty_visits if tables.penalty else _visits)(first, second)
    draw = 0.0
    for seat, reached in enumerate(last_visits):
        sums[1 - seat, WINS] += reached.sum()
        if wins_at_target(tables, 1 - seat):
            reached[:] = 0
            continue
        if tables.piggyback:
            win, drawn, farkle, lost = last_turns[seat]
        else:
            win, drawn, farkle, lost = ((reached * each).sum() for each in seats[seat].last_turns(reached.shape[1]))
        sums[seat] += win, reached.sum(), farkle, lost
        sums[1 - seat, WINS] -= win + drawn + lost
        draw += drawn

    if not (lost := float(sums[:, LOST].sum())) < (MOST_PENALTY_LOST if tables.penalty else MOST_LOST):
        raise UserError(NEVER_ENDS)
    wins, turns, farkles, _ = sums.T
    return Odds(wins.clip(0, 1), float(draw), turns, farkles, lost, visits, last_visits, states)
