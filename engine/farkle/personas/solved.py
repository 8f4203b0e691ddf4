"""Personas whose moves come from an exact solution."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from engine.compiled import frozen
from engine.farkle.exact.mean_turn import best_mean_turn
from engine.farkle.exact.solution import policy_of
from engine.farkle.exact.solve import solve
from engine.farkle.personas.base import Chart, Persona
from engine.farkle.policy import Policy
from engine.farkle.rules import Rules
from engine.farkle.style import LOOK_UP, Style
from engine.farkle.tables import compile_rules


def following(policy: Policy) -> Style:
    return Style(frozen([[0] * 7]), keep=LOOK_UP, policy=policy)


@lru_cache(maxsize=1)
def _optimal_policy(rules: Rules) -> Policy:
    return policy_of(rules, solve(rules))


@dataclass(frozen=True)
class Optimal(Persona):
    """Plays for the greatest win share against an opponent who does the same."""

    kind = "optimal"
    takes_endgame_sense = False
    # The solved moves for the rules in play, if they are at hand; they travel with the persona to a worker.
    policy: Policy | None = field(default=None, compare=False, repr=False)

    def style(self, rules: Rules, unit: int) -> Style:
        return following(self.policy or _optimal_policy(rules))

    def describe(self, rules: Rules) -> str:
        return "It makes the move with the greatest win share against a perfect opponent."

    def instructions(self, rules: Rules) -> list[str]:
        return ["Its moves depend on both scores and fit on no card; the command farkle advise gives any one of them."]


@dataclass(frozen=True)
class MaxScore(Persona):
    """Plays for the most points a turn, whatever the scores."""

    kind = "max-score"

    def style(self, rules: Rules, unit: int) -> Style:
        return following(best_mean_turn(rules).policy)

    def describe(self, rules: Rules) -> str:
        return "It makes the move that gives the most points a turn in the long run, whatever the scores."

    def instructions(self, rules: Rules) -> list[str]:
        return [
            "Which dice it keeps depends on the turn so far: far below a threshold, it keeps as few as it can afford."
        ]

    def charts(self, rules: Rules) -> list[Chart]:
        opened = 6 * rules.penalty_after  # the policy's row for a player who has banked before and did not just farkle
        levels = np.diff(best_mean_turn(rules).policy.first)[opened : opened + rules.dice] * compile_rules(rules).unit
        rows = [[str(dice), str(level) if rules.may_bank(dice) else "never"] for dice, level in enumerate(levels, 1)]
        return [Chart("Thresholds, by the dice left", ["dice left", "bank at"], rows)]
