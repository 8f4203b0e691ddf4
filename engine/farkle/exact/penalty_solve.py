"""Optimal play, and the best answer to one persona, under a farkle penalty.

A pass solves the positions in an order in which only the penalties lead to shares of the pass before. Newton's method
then corrects all shares for how far those have moved, which is a linear system and needs to know what each turn banks.
That is dear to work out, but need only be rough, since the next pass measures what is still wrong. So the opponent's
states are put in groups that are alike, and each group shares its turns. The first passes just play those turns.

The same linear system tells how much can depend on the lowest score. If that is too much, the states are extended.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from engine.compiled import Floats, Ints, hot
from engine.errors import UserError
from engine.farkle.exact.best_turn import TURN_LOSS, best_turns, slack_within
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
from engine.farkle.exact.penalty_values import values_of
from engine.farkle.exact.policy_turn import follow_best
from engine.farkle.exact.ragged import Progress, side_by_side
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.solution import (
    Best,
    Contest,
    Seating,
    Solution,
    new_waiting,
    opening_positions,
    shared_stakes,
    solution_from,
)
from engine.farkle.policy import Singles, position_row
from engine.farkle.position import PlayerState, minimum
from engine.farkle.rules import Rules
from engine.farkle.states import StateList, States, list_states, state_count, state_of
from engine.farkle.tables import compile_rules

_SOLVED = 2e-6  # a pass that moves the shares this little leaves an error of about a hundredth as much
_ROUGH = 1e-3  # the relative error of a correction
_SHARED_LOSS, _SHARED_TAIL = 1e-4, 1e-5  # what a shared turn may give up, and the part of its banks that is cut off
_GROUPS = 6, 12, 24  # in the rough passes. The others have the last number, and more if they gain too little
_LEAST_GAIN = 0.05  # the ratio of a pass's move to that of the one before
_ROUGH_WORK, _USUAL_WORK, _MOST_PASSES = 0.2, 3.6, 60  # in full passes


@hot
def _follow(
    board: Board, states: States, listed: StateList, waiting: Floats, mine: Ints, others: Ints, shares: Floats
) -> None:
    """Fill `shares` with what the board's turn in each position leads to in `waiting`."""
    turns, width = board.turns, waiting.shape[1]
    for at, me in enumerate(mine):
        (block, standing), (other_block, other) = divmod(me, states.standings), divmod(others[at], states.standings)
        row, line = turn_in(board, states, standing, block, other, other_block), waiting[others[at]]
        banks, first = turns.banks[turns.start[row] : turns.end[row]], listed.banking[me] + turns.least[row]
        ahead, even, odd = line[min(first, width - 1) :], 0.0, 0.0  # two sums, which the processor adds side by side
        paired = min(len(banks), len(ahead)) // 2 * 2
        for entry in range(0, paired, 2):
            even, odd = even + banks[entry] * ahead[entry], odd + banks[entry + 1] * ahead[entry + 1]
        for rest in range(paired, len(banks)):
            even += banks[rest] * ahead[min(rest, len(ahead) - 1)]
        shares[at] = even + odd + turns.wins[row] + turns.farkle[row] * line[listed.farkling[me]]


def _first_guess(rules: Rules, players: Seating, states: States) -> Floats:
    """The mover's share by seat and both states, if each turn gained a mean turn, give or take as much again."""
    needed = compile_rules(rules).target - list_states(rules, states).players[:, 0]
    turns = np.array([needed / max(usual_turn(replace(rules, farkle_penalty=0), each.dice), 1.0) for each in players])
    mine, theirs = turns[:, :, None], turns[::-1, None, :]
    return np.asarray(0.5 + 0.5 * np.tanh(0.8 * (theirs - mine + 0.5) / np.sqrt(theirs + mine + 1)))


def _waves(rules: Rules, states: States) -> list[Ints]:
    """The positions, in lots whose banks and whose farkles without a penalty lead only to earlier lots."""
    blocks, standings = np.divmod(np.arange(state_count(states)), states.standings)
    least = max(min(minimum(compile_rules(rules), opened) for opened in (False, True)), 1)
    wave = (2 * states.standings - np.add.outer(standings, standings)) // least * 2 * states.streaks
    wave = (wave + np.add.outer(blocks, blocks)).ravel()
    order = np.lexsort((standings.repeat(len(standings)), wave))  # turns from like scores are alike in length
    return np.split(order, np.flatnonzero(np.diff(wave[order])) + 1)


def _groups(shares: Floats, most: int) -> tuple[Ints, Ints]:
    """Some rows, each as far as can be from those before it, and for every row the nearest of those."""
    points = np.arcsin(np.sqrt(shares.clip(0, 1)))  # which gives shares near 0 and 1 their due
    chosen, nearest, distance = list[int](), np.zeros(len(points), np.int64), np.full(len(points), np.inf)
    while len(chosen) < most and distance.any():
        own = np.square(points - points[far := int(distance.argmax())]).sum(axis=1)
        nearest[own < distance], distance = len(chosen), np.minimum(own, distance)
        chosen.append(far)
    return np.array(chosen), nearest


class _Game:
    """A game between these players."""

    def __init__(self, rules: Rules, players: Seating, states: States, to_move: Floats) -> None:
        self.rules, self.players, self.states = rules, players, states
        self.listed, self.count = list_states(rules, states), state_count(states)
        self.best_dice = [each.dice for each in players if isinstance(each, Best)]
        waiting = new_waiting(rules, states, players)
        waiting[::-1, :, : self.count] = 1 - to_move
        self.stakes, self.waiting = shared_stakes(rules, states, players, waiting)
        self._falls = self.listed.farkling[: states.standings]  # by standing: the state that a penalty leads to
        self._waves, self._boards = _waves(rules, states), list[Board]()

    @property
    def to_move(self) -> Floats:
        return 1 - self.waiting[::-1, :, : self.count]

    def extended(self, states: States) -> "_Game":
        """The game with more states, which start out like the lowest so far."""
        tables, players = compile_rules(self.rules), list_states(self.rules, states).players.tolist()
        own = [state_of(tables, self.states, PlayerState(*each)) for each in players]
        return _Game(self.rules, self.players, states, self.to_move[:, own][:, :, own])

    def _board(self, seat: int, groups: int, tick: Callable[[], None]) -> Board:
        """A persona's turns, or the best ones against one state from each group of the opponent's."""
        if isinstance(player := self.players[seat], Seat):
            return player.board_for(self.states)
        stakes, own = self.stakes[seat], np.arange(self.count)[:, None]
        others, nearest = _groups(self.waiting[seat, :, self.count - self.states.standings : self.count], groups)
        rows = position_row(self.count, seat, 0, 0) + own * self.count + others
        turns = follow_best(self.rules, player.dice, stakes, rows.ravel(), _SHARED_LOSS, _SHARED_TAIL, lambda _: tick())
        wins = turns.wins + turns.lost  # hot dice that must be thrown, where a bank would have won
        return Board(own * len(others) + nearest, turns._replace(wins=wins))

    def _shares(self, seat: int, wave: Ints, is_rough: bool) -> Floats:
        if isinstance(player := self.players[seat], Best) and not is_rough:
            slack = slack_within(self.rules, player.dice, self.stakes[seat], TURN_LOSS)
            rows = position_row(self.count, seat, 0, 0) + wave
            return best_turns(self.rules, player.dice, self.stakes[seat], rows, slack)
        shares = np.empty(len(wave))
        _follow(self._boards[seat], self.states, self.listed, self.waiting[seat], *np.divmod(wave, self.count), shares)
        return shares

    def _values(self, sign: float, added: Floats, small: float, tick: Callable[[], None]) -> Singles:
        return values_of(self._boards, self.states, self.listed, sign, added, small, tick)

    def improve(self, groups: int | None, is_rough: bool, progress: Progress) -> Floats:
        """Make one pass, with new shared turns if it has `groups`. Returns how far it moved each share of `to_move`."""
        before, seats = self.to_move, range(len(self.players))
        if groups:
            self._boards = [self._board(seat, groups, partial(progress, 0.0)) for seat in seats]
        for done, wave in enumerate(self._waves):
            progress(done / len(self._waves))
            shares = np.array([self._shares(seat, wave, is_rough) for seat in seats])
            self.waiting[(slice(None, None, -1), *np.divmod(wave, self.count))] = 1 - shares
        moved = (self.to_move - before)[:, :, self._falls]
        correction = self._values(-1.0, moved, _ROUGH * abs(moved).max(), partial(progress, 1.0))
        self.waiting[::-1, :, : self.count] -= correction
        self.waiting.clip(0, 1, out=self.waiting)
        return np.asarray(abs(self.to_move - before))

    def cut(self, lowest: int | None, tick: Callable[[], None]) -> float:
        """The `greatest` part of a share that may depend on the lowest score.

        A player whose fall is cut short would otherwise have less than the share at the lowest score, but at least 0.
        """
        at_stake = self.waiting[::-1, :, self._falls] * self.listed.is_cut[: self.states.standings]
        return self.greatest(self._values(1.0, at_stake, MOST_CUT / 100, tick), lowest) if at_stake.any() else 0.0

    def greatest(self, values: Floats | Singles, lowest: int | None) -> float:
        """Over the positions down to a penalty below `lowest`, or else over those in which a game can start."""
        if lowest is None:
            return float(values[(slice(None), *opening_positions(self.rules, self.states))].max())
        asked = self.listed.players[:, 0] >= lowest - compile_rules(self.rules).penalty
        return float(values[:, asked][:, :, asked].max())


def _solve(rules: Rules, players: Seating, states: States, lowest: int | None, progress: Progress) -> _Game:
    game, work = _Game(rules, players, states, _first_guess(rules, players, states)), 0.0
    rough, groups, last, is_gaining = list(_GROUPS), _GROUPS[-1], np.inf, False
    for _ in range(_MOST_PASSES):
        is_rough, is_solved = bool(rough), False
        size = _ROUGH_WORK if is_rough else 1.0

        def report(done: float, work: float = work, size: float = size) -> None:
            progress(min((work + done * size) / _USUAL_WORK, 1 - 0.3 / (work + done * size + 1)))

        moved = game.improve(rough.pop(0) if is_rough else None if is_gaining else groups, is_rough, report)
        work, is_gaining = work + size, not is_rough and moved.max() < _LEAST_GAIN * last
        if not is_rough:
            is_solved = game.greatest(moved, lowest) < _SOLVED
            groups, last = groups * (1 if is_gaining else 2), moved.max()
        if is_solved or (is_rough and not rough):
            if (cut := game.cut(lowest, partial(report, 1.0))) > MOST_CUT:
                game = game.extended(deeper_states(rules, game.states, cut, SOLVE_STEPS, *game.best_dice))
                rough, last = list(_GROUPS[1:]), np.inf
            elif is_solved:
                return game
    raise UserError(NEVER_ENDS)


def solve_penalty(
    rules: Rules, contests: Sequence[Contest], progress: Progress | None, lowest: int | None
) -> list[Solution]:
    """Solve both seats of each contest. `lowest` is as in `solve_all`."""
    states, seatings = usual_states(rules, SOLVE_STEPS, lowest or 0), [each.seatings(rules) for each in contests]
    for contest, own in zip(contests, seatings, strict=True):
        check_states(rules, states, SOLVE_STEPS, *contest.best_dice)
        check_scores_rise(rules, states, *(each.dice for each in own[0]))
    tasks = [partial(_solve, rules, players, states, lowest) for own in seatings for players in own]
    solved, solutions = iter(side_by_side(tasks, progress)), []
    for contest, own in zip(contests, seatings, strict=True):
        games = list(islice(solved, len(own)))
        states = min(game.states for game in games)
        waitings = [(game if game.states == states else game.extended(states)).waiting for game in games]
        solutions.append(solution_from(contest, states, waitings))
    return solutions
