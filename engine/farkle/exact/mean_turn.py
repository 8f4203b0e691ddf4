"""The way of playing that scores most in the long run, whatever the opponent does.

With a farkle penalty, a turn's worth depends on the farkles in a row before it. Relative value iteration
over that count finds both the long-run mean and what each count is worth. In the long run a score is far above any
floor. Instant wins, and a penalty of the whole score, have no price in points and are left out.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.errors import UserError
from engine.farkle.exact.best_turn import best_moves, best_turns, bounds_of, horizon, stakes_under
from engine.farkle.exact.limits import sinking
from engine.farkle.policy import Policy
from engine.farkle.position import PlayerState, minimum, settle
from engine.farkle.rules import Rules
from engine.farkle.states import States
from engine.farkle.tables import NO_FLOOR, compile_rules

_MOST_THROW_STEPS = 20_000


class MeanTurn(NamedTuple):
    points: float  # honours min_bank, but not the opening minimum
    policy: Policy


def check_mean_turn(rules: Rules) -> None:
    tables = compile_rules(rules)
    if (size := int(tables.throws.points.max())) > _MOST_THROW_STEPS:
        raise UserError(
            f"The best mean turn needs a best throw of at most {_MOST_THROW_STEPS} steps, but scores move in "
            f"steps of {tables.unit}, which makes it {size}. Round the meld values, or simulate other personas."
        )


@lru_cache(maxsize=16)
def best_mean_turn(rules: Rules) -> MeanTurn:
    check_mean_turn(rules)
    rules = replace(rules, instant_win=())
    tables, top, counts = compile_rules(rules), horizon(rules), rules.penalty_after
    tables = tables._replace(penalty=0 if rules.farkle_penalty == "all" else tables.penalty, floor=NO_FLOOR)
    least = np.repeat([max(minimum(tables, opened), 1) for opened in (False, True)], counts)
    start = np.tile(np.arange(counts) * (top + 1), 2)
    farkled = [settle(tables, PlayerState(0, True, streak), 0) for streak in range(counts)]
    floor = 2.0 * tables.penalty  # keeps every worth above 0, which is what a forbidden bank gets
    relative = np.zeros(counts)
    while True:
        banked = np.tile(floor + np.arange(top + 1.0), (counts, 1))
        banked[:, 0] += [after.score + relative[after.streak] for after in farkled]
        stakes = stakes_under(rules, banked.ravel(), start, start, least, top)
        worth = best_turns(rules, stakes, np.arange(counts, 2 * counts), floor + top) - floor
        change = worth - worth[0] - relative
        if abs(change).max() <= 1e-12 * (1 + floor):
            moves = best_moves(rules, stakes, bounds_of(stakes, floor + top))
            return MeanTurn(float(worth[0]) * tables.unit, Policy(stakes, *moves, by_score=False))
        relative += 0.8 * change  # damped, or a turn that always farkles would cycle through the counts


def check_scores_rise(rules: Rules, states: States) -> None:
    """Refuse rules under which even the best play loses points, if no floor or instant win ends the fall."""
    tables = compile_rules(rules)
    if states.lowest > tables.floor and not tables.instant_wins and best_mean_turn(rules).points <= 0:
        raise UserError(sinking(rules))
