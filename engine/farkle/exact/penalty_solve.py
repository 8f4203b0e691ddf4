"""Optimal play, and the best answer to one persona, under a farkle penalty.

A penalty leads back, so no order of the positions solves each just once. Newton's method solves them all together,
which here is policy iteration. A pass finds every position's best turn against the shares so far, and what that turn
banks. The shares are then corrected to what such turns would give, which is a linear system and far cheaper than the
pass. The correction need only be rough, since the next pass measures what is still wrong.

The same linear system tells how much can depend on the lowest score. If that is too much, the states are extended.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, hot, inner
from engine.errors import UserError
from engine.farkle.exact.best_turn import slack_within
from engine.farkle.exact.board import Board, turn_in
from engine.farkle.exact.limits import (
    MOST_CUT,
    NEVER_ENDS,
    SOLVE_STEPS,
    check_states,
    deeper_states,
    usual_states,
)
from engine.farkle.exact.mean_turn import check_scores_rise, usual_turn
from engine.farkle.exact.policy_turn import follow_best
from engine.farkle.exact.ragged import Progress, part_of
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.series import series
from engine.farkle.exact.solution import (
    TURN_LOSS,
    Best,
    Contest,
    Seating,
    Solution,
    new_waiting,
    shared_stakes,
    solution_from,
)
from engine.farkle.exact.vectors import load, only, total, zeros
from engine.farkle.policy import position_row
from engine.farkle.position import PlayerState
from engine.farkle.rules import Rules
from engine.farkle.states import StateList, States, list_states, state_count, state_of
from engine.farkle.tables import compile_rules

Singles = NDArray[np.float32]
_SOLVED = 1e-6  # a correction this small leaves an error of about `_ROUGH` times as much
_ROUGH = 1e-3  # the relative error of a correction
_TINY = 1e-20  # less is taken as 0, since subnormal numbers are slow
_USUAL_PASSES, _MOST_PASSES = 5, 60
_WIDE = 16
_LANE = np.arange(_WIDE, dtype=np.float32)


class _System(NamedTuple):
    """A position's value is its own term, plus `sign` times the mean value of the position that its turn leads to.

    Arrays are by side, the mover's state and the opponent's. If there is one side, it plays against itself.
    """

    sign: float
    own: Singles
    fallen: Singles  # the values that a penalty leads to, by the standing of the player who paid it
    values: Singles  # with a vector of zeros for the positions past the target
    banked: Singles  # working space, by side and both blocks


@inner
def _after_banks(
    board: Board, states: States, listed: StateList, mine: int, other: int, values: Singles, banked: Singles
) -> None:
    """By both blocks: the sum over the banks below the target, of their chance times the value that they lead to."""
    turns, previous, found = board.turns, -1, 0.0
    for other_block in range(states.streaks):
        for block in range(states.streaks):
            row = turn_in(board, states, mine, block, other, other_block)
            if row != previous or not block:
                first, sums = listed.banking[mine] + turns.least[row], zeros(values, _WIDE)
                count = min(turns.end[row] - turns.start[row], state_count(states) - first)
                at = (other + other_block * states.standings) * values.shape[1] + first
                for entry in range(0, count, _WIDE):
                    chances = only(
                        load(turns.banks, turns.start[row] + entry, _WIDE), load(_LANE, 0, _WIDE) < count - entry
                    )
                    sums += chances * load(values, at + entry, _WIDE)
                previous, found = row, total(sums)
            banked[block, other_block] = found


@inner
def _settle(
    board: Board,
    states: States,
    listed: StateList,
    system: _System,
    side: int,
    at: tuple[int, int, int, int],
    banked: float,
) -> None:
    mine, block, other, other_block = at
    me, opponent = mine + block * states.standings, other + other_block * states.standings
    opposite = len(system.values) - 1 - side
    if block:
        farkled = system.values[opposite, opponent, listed.farkling[me]]
    else:
        farkled = system.fallen[opposite, opponent, listed.farkling[me] - state_count(states) + states.standings]
    farkle = board.turns.farkle[turn_in(board, states, mine, block, other, other_block)]
    value = system.own[side, me, opponent] + system.sign * (banked + farkle * farkled)
    system.values[side, me, opponent] = value * (abs(value) > _TINY)


@hot
def _sweep(first: Board, second: Board, states: States, listed: StateList, system: _System) -> None:
    """Work out all values, from the highest standings down."""
    values, banked, side, last = system.values, system.banked, len(system.values) - 1, states.streaks - 1
    for two in range(states.standings - 1, -1, -1):
        for one in range(states.standings - 1 if side else two, -1, -1):
            _after_banks(first, states, listed, one, two, values[side], banked[0])
            _after_banks(second, states, listed, two, one, values[0], banked[1])
            # A farkle leads to the block before, so the sum of both blocks falls.
            for blocks in range(2 * last + 1):
                for block in range(max(blocks - last, 0), min(blocks, last) + 1):
                    rest = blocks - block
                    _settle(first, states, listed, system, 0, (one, block, two, rest), banked[0, block, rest])
                    _settle(second, states, listed, system, side, (two, block, one, rest), banked[1, block, rest])


@hot
def _follow_persona(board: Board, states: States, listed: StateList, waiting: Floats, shares: Floats) -> None:
    """Fill `shares`, by the persona's state and the opponent's, with what its turn leads to in `waiting`."""
    turns = board.turns
    for opponent in range(len(shares)):
        other_block, other = divmod(opponent, states.standings)
        for mine in range(states.standings):
            previous, banked = -1, 0.0
            for block in range(states.streaks):
                me, row = mine + block * states.standings, turn_in(board, states, mine, block, other, other_block)
                if row != previous:
                    previous, banked, first = row, turns.wins[row], listed.banking[mine] + turns.least[row]
                    for entry in range(turns.end[row] - turns.start[row]):
                        reached = np.uint64(min(first + entry, waiting.shape[1] - 1))
                        banked += turns.banks[np.uint64(turns.start[row] + entry)] * waiting[opponent, reached]
                shares[me, opponent] = banked + turns.farkle[row] * waiting[opponent, listed.farkling[me]]


def _first_guess(rules: Rules, players: Seating, states: States) -> Floats:
    """The mover's share by seat and both states, if each turn gained a mean turn, give or take as much again."""
    needed = compile_rules(rules).target - list_states(rules, states).players[:, 0]
    turns = np.array([needed / max(usual_turn(replace(rules, farkle_penalty=0), each.dice), 1.0) for each in players])
    mine, theirs = turns[:, :, None], turns[::-1, None, :]
    return np.asarray(0.5 + 0.5 * np.tanh(0.8 * (theirs - mine + 0.5) / np.sqrt(theirs + mine + 1)))


class _Game:
    """A game between these players."""

    def __init__(self, rules: Rules, players: Seating, states: States, to_move: Floats) -> None:
        self.rules, self.players, self.states = rules, players, states
        self.listed, self.count = list_states(rules, states), state_count(states)
        self.best_dice = [each.dice for each in players if isinstance(each, Best)]
        waiting = new_waiting(rules, states, players)
        waiting[::-1, :, : self.count] = 1 - to_move
        self.stakes, self.waiting = shared_stakes(rules, states, players, waiting)
        self._boards: list[Board] = []

    @property
    def to_move(self) -> Floats:
        return 1 - self.waiting[::-1, :, : self.count]

    def extended(self, states: States) -> "_Game":
        """The game with more states, which start out like the lowest so far."""
        tables, players = compile_rules(self.rules), list_states(self.rules, states).players.tolist()
        own = [state_of(tables, self.states, PlayerState(*each)) for each in players]
        return _Game(self.rules, self.players, states, self.to_move[:, own][:, :, own])

    def _turns(self, seat: int, loss: float, progress: Progress) -> tuple[Floats, Board]:
        """What the seat's turn is worth in each position, and what it banks."""
        if isinstance(player := self.players[seat], Seat):
            board, shares = player.board_for(self.states), np.empty((self.count, self.count))
            _follow_persona(board, self.states, self.listed, self.waiting[seat], shares)
            turn_at, turns = board.turn_at, board.turns._replace(banks=board.turns.banks.astype(np.float32))
        else:
            turn_at = np.arange(self.count**2).reshape(self.count, self.count)
            rows, limits = position_row(self.count, seat, 0, 0) + turn_at.ravel(), self.count - self.listed.banking
            slack = slack_within(self.rules, player.dice, self.stakes[seat], loss)
            shares, turns = follow_best(
                self.rules, player.dice, self.stakes[seat], rows, limits.repeat(self.count), slack, _ROUGH, progress
            )
        turns.banks.resize(len(turns.banks) + _WIDE, refcheck=False)  # for the last vector that is read
        return shares.reshape(self.count, self.count), Board(turn_at, turns)

    def _solved(self, own: Floats, sign: float, small: float, tick: Callable[[], None]) -> Singles:
        """The values of a `_System` for the latest turns."""
        states, terms, nothing = self.states, own.astype(np.float32), np.zeros(own.shape, np.float32)
        values = np.zeros((len(own), self.count, self.count + _WIDE), np.float32)
        banked = np.zeros((2, states.streaks, states.streaks), np.float32)
        paid = values[:, :, self.count - states.standings : self.count]

        def sweep(own: Singles, fallen: Singles) -> Singles:
            tick()
            _sweep(self._boards[0], self._boards[-1], states, self.listed, _System(sign, own, fallen, values, banked))
            return paid.copy()

        first = sweep(terms, paid.copy())
        sweep(terms, series(first, partial(sweep, nothing), lambda term: abs(term).max() <= small))
        return values[:, :, : self.count]

    def improve(self, loss: float, progress: Progress) -> float:
        """Make one pass, in which a turn may give up `loss`. Returns the greatest correction."""
        self._boards, wrong, best = [], -self.to_move, len(self.best_dice)
        for seat in range(len(self.players)):
            shares, board = self._turns(seat, loss, part_of(progress, seat % best, best))
            wrong[seat] += shares
            self._boards.append(board)
        correction = self._solved(wrong, -1.0, _ROUGH * abs(wrong).max(), partial(progress, 1.0))
        self.waiting[::-1, :, : self.count] -= correction
        self.waiting.clip(0, 1, out=self.waiting)
        return float(abs(correction).max())

    def cut(self, lowest: int, tick: Callable[[], None]) -> float:
        """How much of a share may depend on the lowest score, in any position down to a penalty below `lowest`.

        A player whose fall is cut short would otherwise have less than the share at the lowest score, but at least 0.
        """
        listed, at_stake = self.listed, np.zeros((len(self.players), self.count, self.count))
        if not len(cut := np.flatnonzero(listed.is_cut)):
            return 0.0
        for seat, (turn_at, turns) in enumerate(self._boards):
            farkle = turns.farkle[turn_at[np.ix_(cut, np.arange(self.count) % turn_at.shape[1])]]
            at_stake[seat, cut] = farkle * self.waiting[seat][:, listed.farkling[cut]].T
        asked = listed.players[:, 0] >= lowest - compile_rules(self.rules).penalty
        return float(self._solved(at_stake, 1.0, MOST_CUT / 100, tick)[:, asked][:, :, asked].max())


def _solve(game: _Game, progress: Progress, lowest: int) -> _Game:
    """Early passes may give up more in a turn, which makes them quicker."""
    correction = 1.0
    for passes in range(_MOST_PASSES):

        def report(done: float, passes: int = passes) -> None:
            progress(min((passes + done) / _USUAL_PASSES, 1 - 0.5 / (passes + done + 1)))

        loss = max(1e-3 * correction**2, TURN_LOSS)
        correction = game.improve(loss, report)
        is_solved = correction < _SOLVED and loss == TURN_LOSS
        if is_solved or passes < 3:
            if (cut := game.cut(lowest, partial(report, 1.0))) > MOST_CUT:
                deeper = deeper_states(game.rules, game.states, cut, SOLVE_STEPS, *game.best_dice)
                game, correction = game.extended(deeper), 1.0
            elif is_solved:
                return game
    raise UserError(NEVER_ENDS)


def solve_penalty(rules: Rules, contest: Contest, progress: Progress, lowest: int) -> Solution:
    """Solve both seats. The shares hold for scores from one penalty below `lowest` up."""
    states, seatings = usual_states(rules, SOLVE_STEPS, lowest), contest.seatings(rules)
    check_states(rules, states, SOLVE_STEPS, *contest.best_dice)
    check_scores_rise(rules, states, *(each.dice for each in seatings[0]))
    games = []
    for at, players in enumerate(seatings):
        game = _Game(rules, players, states, _first_guess(rules, players, states))
        games.append(_solve(game, part_of(progress, at, len(seatings)), lowest))
    states = min(game.states for game in games)
    waitings = [(game if game.states == states else game.extended(states)).waiting for game in games]
    return solution_from(contest, states, waitings)
