"""Personas whose moves come from an exact solution."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from engine.compiled import frozen
from engine.farkle.exact.mean_turn import best_mean_turn
from engine.farkle.exact.solution import policy_of
from engine.farkle.exact.solve import solve
from engine.farkle.personas.base import Chart, Persona, dice_words, has_choice
from engine.farkle.personas.master import GAINS_TITLE, TURNS
from engine.farkle.policy import Policy, advantage, bank_worth, farkle_worth, resting_worth
from engine.farkle.rules import Rules
from engine.farkle.style import LOOK_UP, Style
from engine.farkle.tables import compile_rules, steps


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
        keep = (
            "For each set that you could keep, add its gain to its points, and keep the highest. Between two rows of "
            "the table, take a gain in between. In a near tie the persona itself may choose the other set."
        )
        steps = [keep] * has_choice(rules) + ["Bank if the turn's points reach the threshold for the dice left."]
        if rules.opening > rules.min_bank:
            steps.append("Until its first bank it plays for the minimum, which these numbers leave out.")
        if rules.farkle_penalty not in (0, "all") and rules.penalty_after > 1:
            steps.append("These numbers are for a turn that follows a bank. After a farkle its own differ a little.")
        return steps

    def endgame_instructions(self, rules: Rules) -> list[str]:
        steps = super().endgame_instructions(replace(rules, hot_dice="may_bank"))
        smaller = "If the most points are hot dice, but banking a smaller set wins on the spot, do that."
        return steps + [smaller] * (rules.hot_dice == "must_throw" and has_choice(rules))

    def charts(self, rules: Rules) -> list[Chart]:
        policy, unit = best_mean_turn(rules).policy, compile_rules(rules).unit
        row = rules.penalty_after  # for a player who has banked before and did not just farkle
        levels = np.diff(policy.first)[6 * row : 6 * row + rules.dice] * unit
        rows = [[str(dice), str(level) if rules.may_bank(dice) else "never"] for dice, level in enumerate(levels, 1)]
        charts = [Chart("Thresholds, by the dice left", ["dice left", "bank at"], rows)]
        if has_choice(rules):
            left = range(1, rules.dice + 1)
            rows = [
                [str(level * unit), *(str(round(_gain(policy, row, level, dice) * unit)) for dice in left)]
                for level in sorted({steps(turn, unit) for turn in TURNS})
            ]
            charts.append(Chart(GAINS_TITLE, ["turn", *map(dice_words, left)], rows))
        return charts


def _gain(policy: Policy, row: int, level: int, dice: int) -> float:
    """What a turn at this level is worth with these dice left, beyond its points."""
    stakes = policy.stakes
    resting = resting_worth(stakes, bank_worth(stakes, row, level), farkle_worth(stakes, row), dice)
    points = float(stakes.banked[stakes.start[row] + min(level, stakes.horizon)])
    return resting + advantage(policy, row, level, dice) - points
