"""Optimal play, and the best answer to one persona.

A bank raises the sum of both scores, so positions are solved from the greatest sum down, a whole diagonal at a
time. One unknown is left in each position: what a farkle is worth, which depends on the opponent's farkle
leading back here. That fixed point is found by secant steps, kept inside a shrinking bracket. Under an ending
that treats both seats alike, each position is solved once and serves both. A penalty lowers scores, and is left to
`penalty_solve`.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from engine.compiled import Floats, Ints, kernel
from engine.farkle.exact.best_turn import best_turns
from engine.farkle.exact.board import Board
from engine.farkle.exact.limits import SOLVE_STEPS, check_covered, seats_alike, usual_states
from engine.farkle.exact.penalty_solve import solve_penalty
from engine.farkle.exact.ragged import Progress, part_of
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.solution import Solution, new_waiting, stakes_of
from engine.farkle.policy import position_row
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules
from engine.threads import in_threads

_TOLERANCE = 1e-11


def check_solvable(rules: Rules) -> None:
    check_covered(rules, SOLVE_STEPS)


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
        self.seats_alike, states = seats_alike(self.tables), usual_states(rules, SOLVE_STEPS)
        self.to_move = 1 - new_waiting(rules, states, (None, None))[::-1]
        waiting = new_waiting(rules, states, against or (None, None))
        self.stakes = stakes_of(rules, states, waiting)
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
    rules: Rules, opponents: Sequence[tuple[Seat, Seat] | None], progress: Progress | None = None, lowest: int = 0
) -> list[Solution]:
    """Solve both seats against each opponent: a persona, given in its two seats, or None for optimal play.

    All advance together, a diagonal at a time, which gives every core enough to do. `lowest` comes from
    `covered_from`, and matters only where scores can fall far.
    """
    check_solvable(rules)
    if rules.farkle_penalty:
        return [
            solve_penalty(rules, against, part_of(progress, at, len(opponents)), lowest)
            for at, against in enumerate(opponents)
        ]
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


def solve(
    rules: Rules, against: tuple[Seat, Seat] | None = None, progress: Progress | None = None, lowest: int = 0
) -> Solution:
    return solve_all(rules, [against], progress, lowest)[0]
