"""The way of playing that scores most in the long run, whatever the opponent does.

With a farkle penalty, a turn's worth depends on the farkles in a row before it. Relative value iteration
over that count finds both the long-run mean and what each count is worth. In the long run a score is far above any
floor. Instant wins, and a penalty of the whole score, have no price in points and are left out. So are
piggybacking and exact landing, since the turn starts afresh and far from the target.

From the level at which one more throw of any hand is expected to lose points, banking is best. Where that is far away
or nowhere, the highest level that is looked at is doubled until the mean stays the same to twelve digits.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, frozen
from engine.errors import UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.limits import named_dice, sinking
from engine.farkle.exact.lone_turn import lone_turn, reach, resting_worths, stakes_under, throw_worths, too_long
from engine.farkle.exact.worth import option_tree
from engine.farkle.policy import Policy, Stakes, farkle_worth
from engine.farkle.position import PlayerState, minimum, settle
from engine.farkle.rules import MAX_TARGET, Rules
from engine.farkle.states import States
from engine.farkle.tables import NO_FLOOR, compile_rules, leading_throws, score_unit
from engine.farkle.throws import bare_hands

_MOST_THROW_STEPS = 20_000
_MOST_CELLS = 2**24  # levels times hands
_NEAR = 16  # times the best throw: up to here, levels are looked at without first trying fewer


class MeanTurn(NamedTuple):
    points: float  # honours min_bank, but not the opening minimum
    policy: Policy
    top: int  # from this level up, the policy banks as soon as it may


class _Found(NamedTuple):
    mean: float  # in steps
    stakes: Stakes
    top: int
    worth: Callable[[int], Floats]  # of a row, by hand and level


def farkle_chance(rules: Rules, dice: DiceSet = ()) -> float:
    """The chance that a throw of the whole set is a farkle."""
    return float(option_tree(rules, dice, leading=True).risk[-1])


def is_unbounded(rules: Rules, dice: DiceSet = ()) -> bool:
    """Whether a player can throw on for ever without the risk of a farkle."""
    throws = leading_throws(rules, dice)
    classes, safe = np.flatnonzero(throws.chance), throws.size > 0
    while safe[-1]:
        so_far = np.append(0, np.cumsum(safe[throws.left]))
        risky = throws.thrown[classes[so_far[throws.end[classes]] == so_far[classes]]]
        if not safe[risky].any():
            return True
        safe[risky] = False
    return False


def check_mean_turn(rules: Rules, dice: DiceSet = ()) -> None:
    if (size := int(leading_throws(rules, dice).points.max())) > _MOST_THROW_STEPS:
        raise UserError(
            f"The best mean turn needs a best throw of at most {_MOST_THROW_STEPS} steps, but scores move in "
            f"steps of {score_unit(rules)}, which makes it {size}. Round the meld values, or simulate other personas."
        )
    if is_unbounded(rules, dice):
        raise UserError(
            f"With {named_dice(dice)}, a player can throw on for ever without a farkle, so the best mean turn has no "
            "bound. Use other dice, or play a match with a persona that banks."
        )


def _banks_from(rules: Rules, dice: DiceSet) -> float:
    """A level from which no throw is expected to gain."""
    tree = option_tree(rules, dice, leading=True)
    if not rules.may_bank(rules.dice) or not tree.risk[1:].all():
        return math.inf
    return float((np.add.reduceat(tree.chance * tree.points, tree.first_class[1:-1]) / tree.risk[1:]).max()) + 2


def _up_to(rules: Rules, dice: DiceSet, top: int) -> _Found:
    """The best play that banks from level `top` up."""
    tables, counts = compile_rules(rules, dice), rules.penalty_after
    tables = tables._replace(penalty=0 if rules.farkle_penalty == "all" else tables.penalty, floor=NO_FLOOR)
    horizon = top + int(tables.throws.points.max())
    least = np.repeat([max(minimum(tables, opened), 1) for opened in (False, True)], counts)
    start = np.tile(np.arange(counts) * (horizon + 1), 2)
    farkled = [settle(tables, PlayerState(0, True, streak), 0) for streak in range(counts)]
    floor = 2.0 * tables.penalty  # keeps every worth above 0, which is what a forbidden bank gets
    relative = np.zeros(counts)
    while True:
        banked = np.tile(floor + np.arange(horizon + 1.0), (counts, 1))
        banked[:, 0] += [after.score + relative[after.streak] for after in farkled]
        stakes = stakes_under(rules, dice, banked.ravel(), start, start, least, horizon)
        worth = _worth_by_row(rules, dice, stakes, top)
        means = np.array([worth(row)[-1, 0] for row in range(counts, 2 * counts)]) - floor
        change = means - means[0] - relative
        if abs(change).max() <= 1e-12 * (1 + floor) + 1e-14 * means[0]:
            return _Found(float(means[0]), stakes, top, worth)
        relative += 0.8 * change  # damped, or a turn that always farkles would cycle through the counts


def _worth_by_row(rules: Rules, dice: DiceSet, stakes: Stakes, top: int) -> Callable[[int], Floats]:
    """Rows with the same stakes are solved once."""
    kinds = [(farkle_worth(stakes, row), least) for row, least in enumerate(stakes.least)]
    solved = cache(lambda row: lone_turn(rules, dice, stakes, row, top))
    return lambda row: solved(kinds.index(kinds[row]))


def _best(rules: Rules, dice: DiceSet) -> _Found:
    rules = replace(rules.afresh, instant_win=()) if rules.instant_win else rules.afresh
    check_mean_turn(rules, dice)
    tables = compile_rules(rules, dice)
    least, longest = reach(rules, dice, max(minimum(tables, False), 1)), int(tables.throws.points.max())
    enough, before = max(_banks_from(rules, dice), least), math.inf
    top = int(enough) if enough <= least + _NEAR * longest else least + 4 * longest
    while top * tables.whole <= _MOST_CELLS:
        found = _up_to(rules, dice, top)
        if top > enough - 1 or abs(found.mean - before) <= 1e-12 * (abs(found.mean) + 1):
            return found
        top, before = int(min(2 * top, enough)), found.mean
    raise too_long(dice)


def mean_turn(rules: Rules, dice: DiceSet = ()) -> float:
    """The best mean turn in points."""
    return _best(rules, dice).mean * score_unit(rules)


@lru_cache(maxsize=16)
def best_mean_turn(rules: Rules, dice: DiceSet = ()) -> MeanTurn:
    """The same, with the way to play for it."""
    mean, stakes, top, worth = _best(rules, dice)
    hands, advantages = compile_rules(rules, dice).whole, []
    for row in range(len(stakes.start)):
        gains = worth(row)[:, :top] - resting_worths(stakes, row, hands, np.arange(top))
        advantages += [np.trim_zeros(each, "b") for each in gains[1:].astype(np.float32)]
    first = np.cumsum([0, *map(len, advantages)])
    # A look-up reads the first entry even where none is stored.
    policy = Policy(stakes, frozen(first), frozen(np.concatenate([*advantages, [0]]), np.float32), hands, False)
    return MeanTurn(mean * score_unit(rules), policy, top)


def usual_turn(rules: Rules, dice: DiceSet) -> float:
    """The mean turn in steps, or roughly that: a turn counts only up to the target and a few throws more."""
    tables = compile_rules(rules, dice)
    top = tables.target + minimum(tables, False) + 4 * int(tables.throws.points.max())
    return _up_to(replace(rules.afresh, instant_win=()), dice, reach(rules, dice, top)).mean


@lru_cache(maxsize=64)
def take_over_points(rules: Rules, dice: DiceSet = ()) -> tuple[int, ...]:
    """For each number of dice from 1 up: the least points with which throwing them beats a fresh turn on average.

    Both are played for the most points, by a player who has opened. MAX_TARGET stands for never.
    """
    rules = replace(rules.afresh, instant_win=())
    tables = compile_rules(rules, dice)
    found = _up_to(rules, dice, tables.min_bank + 4 * int(tables.throws.points.max()))
    worth = throw_worths(rules, dice, found.stakes, rules.penalty_after, found.top)
    is_better = worth[bare_hands(tables.throws)] > worth[-1, 0] * (1 + 1e-12)
    return tuple(int(each.argmax()) * tables.unit if each.any() else MAX_TARGET for each in is_better)


def check_scores_rise(rules: Rules, states: States, *sets: DiceSet) -> None:
    """Refuse rules under which even the best play loses points, if no floor or instant win ends the fall."""
    tables = compile_rules(rules)
    if states.lowest > tables.floor and not tables.instant_wins and all(usual_turn(rules, dice) <= 0 for dice in sets):
        raise sinking(rules)
