"""The way of playing that scores most in the long run, whatever the opponent does.

With a farkle penalty, a turn's worth depends on the farkles in a row before it. Relative value iteration
over that count finds both the long-run mean and what each count is worth.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.compiled import frozen
from engine.errors import UserError
from engine.farkle.exact.best_turn import best_turns, horizon, make_policy
from engine.farkle.policy import Policy, Stakes
from engine.farkle.position import PlayerState, minimum, settle
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules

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
    tables, top = compile_rules(rules), horizon(rules)
    least = frozen(np.repeat([max(minimum(tables, opened), 1) for opened in (False, True)], 3))
    farkled = [settle(tables, PlayerState(0, True, streak), 0) for streak in range(3)]
    floor = 2.0 * tables.penalty  # keeps every worth above 0, which is what a forbidden bank gets
    relative = np.zeros(3)
    while True:
        banked = np.tile(floor + np.arange(top + 1.0), (3, 1))
        banked[:, 0] += [after.score + relative[after.streak] for after in farkled]
        stakes = Stakes(frozen(banked.ravel(), np.float64), frozen(np.tile(np.arange(3) * (top + 1), 2)), least, top)
        worth = best_turns(rules, stakes, np.arange(3, 6), floor + top) - floor
        change = worth - worth[0] - relative
        if abs(change).max() <= 1e-12 * (1 + floor):
            return MeanTurn(float(worth[0]) * tables.unit, make_policy(rules, stakes, False, floor + top))
        relative += 0.8 * change  # damped, or a turn that always farkles would cycle through the three counts
