"""Personas whose moves come from an exact solution."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self, TypeVar, cast

import numpy as np

from engine.compiled import frozen
from engine.farkle.die import DiceSet
from engine.farkle.exact.mean_turn import best_mean_turn
from engine.farkle.exact.solution import Best, Contest, policy_of
from engine.farkle.exact.solve import solve_all
from engine.farkle.personas.base import Chart, Persona, dice_words, has_choice
from engine.farkle.personas.master import GAINS_TITLE, TURNS
from engine.farkle.policy import Policy, advantage, bank_worth, farkle_worth, resting_worth
from engine.farkle.rules import Rules, Setup
from engine.farkle.style import LOOK_UP, NEVER, Style
from engine.farkle.tables import compile_rules, score_unit, steps
from engine.farkle.throws import bare_hands

Kind = TypeVar("Kind", bound=Persona)


def following(policy: Policy) -> Style:
    return Style(frozen([[0] * 7]), keep=LOOK_UP, policy=policy, seeks_landing=not policy.by_score)


def style_of(persona: Persona, setup: Setup) -> Style:
    rules, unit = setup.rules, score_unit(setup.rules)
    style = persona.style(rules, unit)
    if rules.piggyback and not style.policy.by_score:
        style = style._replace(
            take_at=frozen([NEVER, *(steps(points, unit) for points in persona.take_over_at(rules))])
        )
    return style._replace(endgame=style.endgame or (setup.endgame and persona.takes_endgame_sense))


@dataclass(frozen=True)
class Solved(Persona):
    """A persona whose moves come from solving the whole game. Its tables are too large to keep alive in caches."""

    takes_endgame_sense = False
    # Its moves for the rules in play, and whom they were solved for. They travel with the persona to a worker.
    moves: "tuple[Solved, Policy] | None" = field(default=None, compare=False, repr=False, kw_only=True)

    @abstractmethod
    def contest(self, rules: Rules) -> Contest:
        """The game that it solves."""

    def knowing(self, policy: Policy) -> Self:
        return replace(self, moves=(replace(self, moves=None), policy))

    def style(self, rules: Rules, unit: int) -> Style:
        # A copy with other dice must not play by the same tables.
        return following(self.moves[1] if self.moves and self.moves[0] == self else _solved_policy(self, rules))

    def instructions(self, rules: Rules) -> list[str]:
        return ["Its moves depend on both scores and fit on no card; the command farkle advise gives any one of them."]


@lru_cache(maxsize=2)  # one for each side
def _solved_policy(persona: Solved, rules: Rules) -> Policy:
    return policy_of(rules, solve_all(rules, [persona.contest(rules)])[0])


@dataclass(frozen=True)
class Optimal(Solved):
    """Plays for the greatest win share against an opponent who does the same."""

    kind = "optimal"
    other_dice: DiceSet = field(default=(), kw_only=True, repr=False)  # which `facing` fills in

    def contest(self, rules: Rules) -> Contest:
        return Contest(self.dice, Best(self.other_dice))

    def describe(self, rules: Rules) -> str:
        return "It makes the move with the greatest win share against a perfect opponent."


def facing(persona: Kind, other_dice: DiceSet) -> Kind:
    """The persona as it plays against these dice, which only optimal play looks at."""
    optimal = cast(Optimal, persona)  # `isinstance` is slow for an abstract class
    if type(optimal) is Optimal and optimal.other_dice != other_dice:
        return cast(Kind, replace(optimal, other_dice=other_dice))
    return persona


@dataclass(frozen=True)
class MaxScore(Persona):
    """Plays for the most points a turn, whatever the scores."""

    kind = "max-score"

    def style(self, rules: Rules, unit: int) -> Style:
        return following(best_mean_turn(rules, self.dice).policy)

    def describe(self, rules: Rules) -> str:
        return "It makes the move that gives the most points a turn in the long run, whatever the scores."

    def instructions(self, rules: Rules) -> list[str]:
        keep = (
            "For each set that you could keep, add its gain to its points, and keep the highest. Between two rows of "
            "the table, take a gain in between. In a near tie the persona itself may choose the other set."
        )
        steps = ([keep] if has_choice(rules) else []) + [
            "Bank if the turn's points reach the threshold for the dice left."
        ]
        if rules.farkle_penalty not in (0, "all") and rules.penalty_after > 1:
            steps.append("These numbers are for a turn that follows a bank. After a farkle its own differ a little.")
        return steps

    def endgame_instructions(self, rules: Rules) -> list[str]:
        steps = super().endgame_instructions(replace(rules, hot_dice="may_bank"))
        smaller = "If the most points are hot dice, but banking a smaller set wins on the spot, do that."
        looks_further = rules.hot_dice == "must_throw" and rules.landing == "any" and has_choice(rules)
        return steps + ([smaller] if looks_further else [])

    def charts(self, rules: Rules) -> list[Chart]:
        policy, unit = best_mean_turn(rules).policy, compile_rules(rules).unit
        row = rules.penalty_after  # for a player who has banked before and did not just farkle
        hands = bare_hands(compile_rules(rules).throws)
        levels = np.diff(policy.first).reshape(-1, policy.hands)[row, hands - 1] * unit
        rows = [[str(dice), str(level) if rules.may_bank(dice) else "never"] for dice, level in enumerate(levels, 1)]
        charts = [Chart("Thresholds, by the dice left", ["dice left", "bank at"], rows)]
        if has_choice(rules):
            left = range(1, rules.dice + 1)
            rows = [
                [str(level * unit), *(str(round(_gain(policy, row, level, hand) * unit)) for hand in hands)]
                for level in sorted({steps(turn, unit) for turn in TURNS})
            ]
            charts.append(Chart(GAINS_TITLE, ["turn", *map(dice_words, left)], rows))
        return charts


def _gain(policy: Policy, row: int, level: int, hand: int) -> float:
    """What a turn at this level is worth with this hand left, beyond its points."""
    stakes = policy.stakes
    resting = resting_worth(stakes, bank_worth(stakes, row, level), farkle_worth(stakes, row), hand)
    points = float(stakes.banked[stakes.start[row] + min(level, stakes.horizon)])
    return resting + advantage(policy, row, level, hand) - points
