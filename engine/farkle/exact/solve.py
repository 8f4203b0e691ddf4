"""Optimal play, and the best answer to one persona.

A bank raises the sum of both scores, so positions are solved from the greatest sum down, a whole diagonal at a
time. One unknown is left in each position: what a farkle is worth, which depends on the opponent's farkle
leading back here. That fixed point is found by secant steps, kept inside a shrinking bracket. Under an ending
that treats both seats alike, each position is solved once and serves both.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, frozen, kernel
from engine.errors import UserError
from engine.farkle.exact.best_turn import best_turns, climb, horizon, make_policy
from engine.farkle.exact.board import Board
from engine.farkle.exact.limits import SIMULATE, SOLVE_STEPS, check_covered
from engine.farkle.exact.seat import Seat
from engine.farkle.policy import Policy, Stakes, position_row
from engine.farkle.position import minimum, wins_at_target
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules
from engine.threads import in_threads

Progress = Callable[[float], None]
_TOLERANCE = 1e-11
_RAREST_BANK = 1e-6


class Solution(NamedTuple):
    """Win shares of the player who plays best."""

    to_move: Floats  # by seat, own score and the opponent's
    waiting: Floats  # with the opponent to move: by seat, the opponent's score and own, which may pass the target


def check_solvable(rules: Rules) -> None:
    check_covered(rules, SOLVE_STEPS)


def _last_turn_shares(rules: Rules, gaps: int) -> Floats:
    """The best win share on a last turn, by whether the player has opened and by the gap."""
    tables, top = compile_rules(rules), horizon(rules)
    with_draw, without = climb(rules, top, 0.5), climb(rules, top)
    gap, least = np.arange(gaps), np.array([[minimum(tables, False)], [minimum(tables, True)]])
    if without[min(least.max(), top)] < _RAREST_BANK:
        raise UserError(
            f"Even the best turn reaches rules.min_bank or rules.opening less than once in "
            f"{1 / _RAREST_BANK:,.0f} tries, which is too rare to solve. Lower it. {SIMULATE}"
        )
    return np.asarray(np.where(gap >= least, with_draw[np.minimum(gap + 1, top)], without[least]))


def _by_scores(by_gap: Floats, target: int, width: int) -> Floats:
    """Spread a last turn's shares over the trailing score and the leading one, from the target up."""
    trailing = np.arange(target)[:, None]
    return np.asarray(by_gap[np.minimum(trailing, 1), np.arange(target, width) - trailing])


def stakes_of(rules: Rules, waiting: Floats) -> Stakes:
    """Every row of a policy, in the order that `locate` expects. `banked` starts with `waiting`."""
    tables, top = compile_rules(rules), horizon(rules)
    climbs = np.zeros((2, top + 1))
    climbs[:, -1], climbs[0, -2] = 1.0, 0.5
    seat, mine, other = np.indices((2, tables.target, tables.target)).reshape(3, -1)
    start = np.ravel_multi_index((seat, other, mine), waiting.shape)
    least = np.maximum(np.where(mine > 0, minimum(tables, True), minimum(tables, False)), 1)
    return Stakes(
        banked=frozen(np.concatenate([waiting.ravel(), climbs.ravel()]), np.float64),
        start=frozen(np.concatenate([[waiting.size, waiting.size + top + 1], start])),
        least=frozen(np.concatenate([[1, 1], least])),
        horizon=top,
    )


def policy_of(rules: Rules, solution: Solution) -> Policy:
    return make_policy(rules, stakes_of(rules, solution.waiting), by_score=True)


def _fixed_point(step: Callable[[Ints, Floats], Floats], guess: Floats) -> None:
    """Call `step(lanes, x)`, which rises with x, until its last call for each lane has returned x."""
    lanes, x = np.arange(len(guess)), guess.clip(0, 1)
    low, high, slope = np.zeros_like(x), np.ones_like(x), np.full_like(x, -0.9)
    miss, tries = step(lanes, x) - x, 0
    while (open_ := (abs(miss) > np.maximum(-_TOLERANCE * slope, 1e-15)) & (high - low > _TOLERANCE)).any():
        lanes, x, miss, slope, low, high = (part[open_] for part in (lanes, x, miss, slope, low, high))
        low, high = np.where(miss > 0, x, low), np.where(miss > 0, high, x)
        ahead, tries = (x - miss / slope).clip(0, 1), tries + 1
        trusted = (low <= ahead) & (ahead <= high) & (tries < 8 or tries % 2 == 1)
        ahead = np.where(trusted, ahead, (low + high) / 2)
        new_miss = step(lanes, ahead) - ahead
        moved = np.where(ahead == x, 1.0, ahead - x)
        x, miss, slope = ahead, new_miss, ((new_miss - miss) / moved).clip(-1, -1e-9)


@kernel
def _after_bank(board: Board, to_move: Floats, mine: Ints, other: Ints) -> tuple[Floats, Floats]:
    """For the persona's turn in each position: the share that its banks leave me, and its farkle chance."""
    share, farkle, turns = np.zeros(len(mine)), np.zeros(len(mine)), board.turns
    for lane in range(len(mine)):
        row = board.turn_at[other[lane], mine[lane]]
        farkle[lane] = turns.farkle[row]
        for entry in range(turns.end[row] - turns.start[row]):
            reached = min(other[lane] + turns.least[row] + entry, to_move.shape[1] - 1)
            share[lane] += turns.banks[turns.start[row] + entry] * to_move[mine[lane], reached]
    return share, farkle


class _Solver:
    def __init__(self, rules: Rules, against: tuple[Seat, Seat] | None) -> None:
        self.rules, self.tables = rules, compile_rules(rules)
        self.seats_alike = wins_at_target(self.tables, 0) == wins_at_target(self.tables, 1)
        target = self.tables.target
        width = target + horizon(rules) + 1
        best_last = _last_turn_shares(rules, width)
        self.to_move, waiting = np.zeros((2, target, width)), np.ones((2, target, width))
        for seat in range(2):
            if not wins_at_target(self.tables, 1 - seat):
                self.to_move[seat, :, target:] = _by_scores(best_last, target, width)
            if not wins_at_target(self.tables, seat):
                last = against[1 - seat].last_turns(width) if against else None
                waiting[seat, :, target:] -= _by_scores(last.win + last.draw / 2 if last else best_last, target, width)
        self.stakes = stakes_of(rules, waiting)
        # The same memory as the stakes, so that each result is at once the stake of the positions before it.
        self.waiting = self.stakes.banked[: waiting.size].reshape(waiting.shape)
        self.waiting.setflags(write=True)
        self.personas = (against or ())[: 1 if self.seats_alike else 2]

    def tasks(self) -> list[Callable[[Ints, Ints], None]]:
        """What solves a diagonal. The answers from the two seats do not depend on each other."""
        return [partial(self.answer, 1 - each.seat, each.board) for each in self.personas] or [self.solve_both]

    def play_best(self, seat: int, mine: Ints, other: Ints, farkled: Floats) -> Floats:
        seats = slice(None) if self.seats_alike else slice(seat, seat + 1)
        self.waiting[seats, other, mine] = farkled
        rows = position_row(self.tables.target, seat, mine, other)  # type: ignore[arg-type]
        shares = self.to_move[seats, mine, other] = best_turns(self.rules, self.stakes, np.asarray(rows))
        return shares

    def guess(self, seat: int, mine: Ints, other: Ints) -> Floats:
        """What a farkle is worth, if the solved neighbours lie in a plane with it."""
        waiting, further = self.waiting[seat], np.minimum(other + 1, self.tables.target - 1)
        rise = np.where(further > other, waiting[further, mine] - waiting[further, mine + 1], 0)
        return np.asarray(waiting[other, mine + 1] + rise)

    def solve_both(self, one: Ints, two: Ints) -> None:
        if self.seats_alike:
            one, two = one[one <= two], two[one <= two]

        def step(lanes: Ints, farkled: Floats) -> Floats:
            share = self.play_best(0, one[lanes], two[lanes], farkled)
            return 1 - self.play_best(1, two[lanes], one[lanes], 1 - share)

        _fixed_point(step, self.guess(0, one, two))

    def answer(self, seat: int, board: Board, mine: Ints, other: Ints) -> None:
        share, farkle = _after_bank(board, self.to_move[seat], mine, other)

        def step(lanes: Ints, farkled: Floats) -> Floats:
            return share[lanes] + farkle[lanes] * self.play_best(seat, mine[lanes], other[lanes], farkled)

        _fixed_point(step, self.guess(seat, mine, other))


def solve_all(
    rules: Rules, opponents: Sequence[tuple[Seat, Seat] | None], progress: Progress | None = None
) -> list[Solution]:
    """Solve both seats against each opponent: a persona, given in its two seats, or None for optimal play.

    All advance together, a diagonal at a time, which gives every core enough to do.
    """
    check_solvable(rules)
    solvers = [_Solver(rules, against) for against in opponents]
    tasks = [task for solver in solvers for task in solver.tasks()]
    target, done = compile_rules(rules).target, 0
    for total in range(2 * target - 2, -1, -1):
        one = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
        in_threads(operator.call, [partial(task, one, total - one) for task in tasks])
        done += len(one)
        if progress:
            progress(done / target**2)
    return [Solution(solver.to_move[:, :, :target].clip(0, 1), solver.waiting) for solver in solvers]


def solve(rules: Rules, against: tuple[Seat, Seat] | None = None, progress: Progress | None = None) -> Solution:
    return solve_all(rules, [against], progress)[0]


def opening_shares(rules: Rules, solution: Solution) -> tuple[float, float]:
    """The best player's win share at the start of a game, from the first seat and from the second."""
    head_start = compile_rules(rules).head_start
    return float(solution.to_move[0, 0, head_start]), float(solution.waiting[1, 0, head_start])


def fairest_head_start(rules: Rules, solution: Solution) -> tuple[int, float]:
    """The head start that brings the first player nearest to one half, and that player's share with it."""
    shares = solution.to_move[0, 0]
    best = int(np.argmin(abs(shares - 0.5)))
    return best * compile_rules(rules).unit, float(shares[best])
