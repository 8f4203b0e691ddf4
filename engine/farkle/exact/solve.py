"""Optimal play, and the best answer to one persona.

A bank raises the sum of both scores, so positions are solved from the greatest sum down, a whole diagonal at a
time. One unknown is left in each position: what a farkle is worth, which depends on the opponent's farkle
leading back here. That fixed point is found by secant steps, kept inside a shrinking bracket. Under an ending
that treats both seats alike, one game serves both. A penalty lowers scores, and is left to `penalty_solve`.
Piggybacking is left to `takeover_solve`.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from engine.compiled import Floats, Ints, kernel
from engine.farkle.die import DiceSet
from engine.farkle.exact.best_turn import best_turns
from engine.farkle.exact.board import Board
from engine.farkle.exact.fixed_point import farkle_guess, fixed_point
from engine.farkle.exact.limits import SOLVE_STEPS, check_covered, usual_states
from engine.farkle.exact.penalty_solve import solve_penalty
from engine.farkle.exact.ragged import Progress, part_of
from engine.farkle.exact.seat import Seat
from engine.farkle.exact.solution import Best, Contest, Seating, Solution, new_waiting, shared_stakes, solution_from
from engine.farkle.exact.takeover_solve import solve_takeover
from engine.farkle.policy import position_row
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules
from engine.threads import in_threads


def check_solvable(rules: Rules, *sets: DiceSet) -> None:
    """`sets` are the dice of those who play best."""
    check_covered(rules, SOLVE_STEPS, *sets)


@kernel
def _after_bank(board: Board, waiting: Floats, mine: Ints, other: Ints) -> tuple[Floats, Floats]:
    """For the persona's turn in each position: the share that its banks leave me, and its farkle chance.

    `waiting` has the persona's own shares.
    """
    share, farkle, turns = np.zeros(len(mine)), np.zeros(len(mine)), board.turns
    for lane in range(len(mine)):
        row = board.turn_at[other[lane], mine[lane]]
        farkle[lane] = turns.farkle[row]
        for entry in range(turns.end[row] - turns.start[row]):
            reached = min(other[lane] + turns.least[row] + entry, waiting.shape[1] - 1)
            share[lane] += turns.banks[turns.start[row] + entry] * (1 - waiting[mine[lane], reached])
    return share, farkle


class _Game:
    """A game between these players, of whom at least one plays best."""

    def __init__(self, rules: Rules, players: Seating, short: bool) -> None:
        self.short = short
        self.rules, self.players, self.target = rules, players, compile_rules(rules).target
        self.states = usual_states(rules, SOLVE_STEPS)
        self.stakes, self.waiting = shared_stakes(rules, self.states, players, new_waiting(rules, self.states, players))
        self.risks = np.full(self.target, 0.3)  # by score: the farkle chance of the answer's latest turn from there

    def task(self) -> Callable[[Ints, Ints], None]:
        """What solves a diagonal."""
        for seat, player in enumerate(self.players):
            if isinstance(player, Seat):
                return partial(self.answer, 1 - seat, player.board_for(self.states))
        return self.solve_both

    def play_best(self, seat: int, mine: Ints, other: Ints, farkled: Floats) -> Floats:
        self.waiting[seat, other, mine] = farkled
        rows = position_row(self.target, seat, mine, other)  # type: ignore[arg-type]
        return best_turns(self.rules, self.players[seat].dice, self.stakes[seat], np.asarray(rows), short=self.short)

    def solve_both(self, one: Ints, two: Ints) -> None:
        second = len(self.players) - 1
        if not second:
            one, two = one[one <= two], two[one <= two]

        def step(lanes: Ints, farkled: Floats) -> Floats:
            share = self.play_best(0, one[lanes], two[lanes], farkled)
            return 1 - self.play_best(second, two[lanes], one[lanes], 1 - share)

        fixed_point(step, farkle_guess(self.waiting[0], one, two))

    def answer(self, seat: int, board: Board, mine: Ints, other: Ints) -> None:
        banked, farkle = _after_bank(board, self.waiting[1 - seat], mine, other)

        def step(lanes: Ints, farkled: Floats) -> Floats:
            share = self.play_best(seat, mine[lanes], other[lanes], farkled)
            self.waiting[1 - seat, mine[lanes], other[lanes]] = 1 - share
            return banked[lanes] + farkle[lanes] * share

        guess = banked + farkle * (1 - farkle_guess(self.waiting[1 - seat], other, mine))
        untried, slopes = fixed_point(step, guess, np.minimum(farkle * self.risks[mine] - 1, -1e-9))
        self.risks[mine] = ((1 + slopes) / farkle.clip(1e-300)).clip(0, 1)
        self.waiting[seat, other, mine] += untried
        self.waiting[1 - seat, mine, other] -= untried * self.risks[mine]


def solve_all(
    rules: Rules, contests: Sequence[Contest], progress: Progress | None = None, lowest: int | None = 0
) -> list[Solution]:
    """Solve both seats of each contest.

    All advance together, a diagonal at a time, which gives every core enough to do. `lowest` comes from
    `covered_from`, and matters only under a penalty: the shares hold for scores from one penalty below it up. If it is
    None, they need hold only at the start of a game, and no policy may be made of them.
    """
    check_solvable(rules, *(dice for contest in contests for dice in contest.best_dice))
    if rules.piggyback:
        return [solve_takeover(rules, each, part_of(progress, at, len(contests))) for at, each in enumerate(contests)]
    if rules.farkle_penalty:
        return solve_penalty(rules, contests, progress, lowest)
    games = [[_Game(rules, players, lowest is None) for players in contest.seatings(rules)] for contest in contests]
    tasks = [game.task() for own in games for game in own]
    target, done = compile_rules(rules).target, 0
    for total in range(2 * target - 2, -1, -1):
        one = np.arange(max(0, total - target + 1), min(total, target - 1) + 1)
        in_threads(operator.call, [partial(task, one, total - one) for task in tasks])
        done += len(one)
        if progress:
            progress(done / target**2)
    return [
        solution_from(contest, own[0].states, [game.waiting for game in own])
        for contest, own in zip(contests, games, strict=True)
    ]


def solve(
    rules: Rules,
    against: tuple[Seat, Seat] | Best | None = None,
    progress: Progress | None = None,
    lowest: int = 0,
    dice: DiceSet = (),
) -> Solution:
    """The best play with these dice. Unless `against` says otherwise, the opponent plays best with ordinary ones."""
    return solve_all(rules, [Contest(dice, against or Best())], progress, lowest)[0]
