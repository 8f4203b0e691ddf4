"""The best way to play a single turn, which may be very long, and how far a turn can get.

`best_turn` has a turn in each lane of a vector. Here the lanes hold neighbouring levels of one turn. A level depends on
the whole set only from where its hand can first reach hot dice, so each hand's lanes lie that much lower than the
levels that are known, and one pass over the hands gains as many levels as hot dice are worth at the least.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.compiled import Floats, Ints, frozen, hot
from engine.errors import BeyondExactError, UserError
from engine.farkle.die import DiceSet
from engine.farkle.exact.limits import named_dice
from engine.farkle.exact.vectors import larger, load, only, store
from engine.farkle.exact.worth import LANES, Tree, node_space, option_tree, throw_worth
from engine.farkle.policy import NEED, NO_OFFER, Course, Stakes, course_worth, farkle_worth, resting_worth
from engine.farkle.position import may_bank
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules

# No way of playing gathers more than its reach in one turn with a greater chance than this.
NEGLIGIBLE = 1e-16
SURE = 1e-14
_BELOW = 2 * LANES  # levels below 0, which the lowest lanes run into
_LANE = np.arange(LANES, dtype=np.float64)


def stakes_under(
    rules: Rules, dice: DiceSet, banked: Floats, start: Ints, farkle: Ints, least: Ints, top: int
) -> Stakes:
    """Stakes that follow the rule on hot dice."""
    tables, forced, stuck, again = compile_rules(rules, dice), -1, 0.0, 0.0
    if not may_bank(tables, tables.whole):
        throws, forced = tables.throws, tables.whole
        classes = np.flatnonzero(throws.chance * (throws.thrown == forced) * (throws.wins == 0))
        farkles, only_hot = throws.left[classes] == 0, throws.left[throws.end[classes] - 1] == forced
        only_hot &= throws.end[classes] == classes + 1
        stuck, again = (sum(throws.chance[classes[each]].tolist()) for each in (farkles, only_hot))
        if again > 1 - SURE:
            raise UserError(f"With {named_dice(dice)}, every throw is hot dice that must be thrown, so no turn ends.")
    escape = 1 - stuck / (1 - again) - SURE  # never quite 1, so that a tie goes to banking
    return Stakes(frozen(banked, np.float64), frozen(start), frozen(farkle), frozen(least), top, forced, escape)


@hot
def _throw_on(tree: Tree, forced: int, top: int, worth: Floats, lags: Ints, best: Floats) -> None:
    """`lags` gets by hand the least points from there to hot dice."""
    for hand in range(1, tree.whole + 1):
        for firsts in (tree.first_rest, tree.first_class):
            for node in range(firsts[hand], firsts[hand + 1]):
                left = tree.left[node]
                if left:
                    lags[hand] = min(lags[hand], tree.points[node] + lags[left] * (left < tree.whole))
    for known in range(top, _BELOW - lags[tree.whole], -lags[tree.whole]):
        for hand in range(1, tree.whole + 1):
            level = known - lags[hand]
            at, levels = hand * worth.shape[1] + level, load(_LANE, 0, LANES) + level
            throwing, resting = only(throw_worth(tree, worth, level, hand, best), levels < top), load(worth, at, LANES)
            if hand == forced:
                resting = only(resting, levels >= top)
            store(worth, at, larger(throwing, resting))


def resting_worths(stakes: Stakes, row: int, hands: int, levels: Ints) -> Floats:
    """By hand and level: the worth of banking as soon as the rule on hot dice allows. Hand 0 is a farkle."""
    banking = stakes.banked[stakes.start[row] + levels.clip(0, stakes.horizon)] * (levels >= stakes.least[row])
    worth, farkled = np.tile(banking, (hands + 1, 1)), np.array(farkle_worth(stakes, row))
    worth[0], worth[hands] = farkled, resting_worth(stakes, banking, farkled, hands)
    return worth


@hot
def _rest_on_course(tree: Tree, stakes: Stakes, row: int, worth: Floats) -> None:
    for hand in range(1, tree.whole + 1):
        for at in range(worth.shape[1]):
            worth[hand, at] = course_worth(stakes, row, at - _BELOW, hand, tree.size[hand])


def _solved(rules: Rules, dice: DiceSet, stakes: Stakes, row: int, top: int) -> tuple[Tree, Floats]:
    """The table of `lone_turn` from `_BELOW` levels further down, and the tree that reads it."""
    banked, course = stakes.banked[stakes.start[row] + 1 : stakes.start[row] + stakes.horizon + 1], stakes.course
    # If a greater bank is never worth less, more points for the same hand cannot harm.
    tree = option_tree(rules, dice, leading=bool((banked[1:] >= banked[:-1]).all()) and not len(course.rows))
    worth = resting_worths(stakes, row, tree.whole, np.arange(-_BELOW, top + tree.longest + LANES))
    if len(course.rows):
        _rest_on_course(tree, stakes, row, worth)
    tree = tree._replace(option=frozen(tree.left * worth.shape[1] + tree.points, np.uint32), stride=1, farkled=0)
    top = min(top, int(course.rows[row, NEED])) if course.lands else top
    _throw_on(tree, stakes.forced, _BELOW + top, worth, np.full(tree.whole + 1, LANES), node_space(tree))
    return tree, worth


def lone_turn(rules: Rules, dice: DiceSet, stakes: Stakes, row: int, top: int) -> Floats:
    """By hand and level: the worth of the best way to go on, if nothing is risked from level `top` up."""
    return _solved(rules, dice, stakes, row, top)[1][:, _BELOW:]


@hot
def _throw_all(tree: Tree, worth: Floats, best: Floats, found: Floats) -> None:
    for hand in range(1, tree.whole + 1):
        for level in range(0, found.shape[1], LANES):
            store(found, hand * found.shape[1] + level, throw_worth(tree, worth, _BELOW + level, hand, best))


def throw_worths(rules: Rules, dice: DiceSet, stakes: Stakes, row: int, top: int) -> Floats:
    """The same up to level `top`, for a player who throws the hand even where banking would be better."""
    tree, worth = _solved(rules, dice, stakes, row, top)
    found = np.zeros((tree.whole + 1, (top // LANES + 1) * LANES))
    _throw_all(tree, worth, node_space(tree), found)
    return found[:, : top + 1]


def climbing(rules: Rules, dice: DiceSet, top: int, draw: float = 0.0) -> Stakes:
    """The stakes of a turn that must reach `top`. One step short is worth `draw`.

    Under exact landing, the turn must land on the first level that is worth anything.
    """
    banked, zero = np.zeros(top + 1), np.zeros(1, np.int64)
    banked[-2:] = draw, 1.0
    stakes, need = stakes_under(rules, dice, banked, zero, zero, zero + 1, top), top - (draw > 0)
    if rules.landing == "exact":
        return stakes._replace(course=Course(frozen([[need, NO_OFFER, NO_OFFER, need]]), True))
    return stakes


def climb(rules: Rules, dice: DiceSet, top: int, draw: float = 0.0) -> Floats:
    """By points needed: the best chance of gathering them in one turn."""
    return lone_turn(rules, dice, climbing(rules, dice, top, draw), 0, top)[-1, top::-1].copy()


@lru_cache(maxsize=64)
def most_chances(rules: Rules, dice: DiceSet, top: int) -> Floats:
    """By level, up to `top`: no way of playing gets there with a greater chance."""
    return climb(replace(rules.afresh, hot_dice="may_bank", instant_win=()), dice, top)


def reach(rules: Rules, dice: DiceSet, most: int) -> int:
    """The level that no turn passes with more than a negligible chance, or `most` if that is lower."""
    top = 8 * int(compile_rules(rules, dice).throws.points.max()) + 2
    while (chances := most_chances(rules, dice, min(top, most)))[-1] >= NEGLIGIBLE:
        if top >= most:
            return most
        top *= 2
    return int(np.argmax(chances < NEGLIGIBLE))


def too_long(*sets: DiceSet) -> BeyondExactError:
    cause = (
        f"With {' and with '.join(map(named_dice, dict.fromkeys(sets)))}" if any(sets) else "Under these rules.melds"
    )
    return BeyondExactError(f"{cause}, turns last too long for the exact methods.")
