"""What each point of a turn is worth, for several turns side by side.

A table of worths is a flat array by level, column and lane, with a turn in each lane. Each hand has a column, which
holds the better of banking and throwing on with it, or just the latter for hot dice that must be thrown.

A throw is worth its best option. Without its first option, a throw's list is mostly that of a lesser throw, so the
lists form a tree. Each node then costs one comparison, of its own option with the best of the rest, and no branch.

Under exact landing the cells past the target are worth 0, and a throw whose best option is worth 0 has missed.
"""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, apart, as_int64, frozen, inner
from engine.farkle.die import DiceSet, Die
from engine.farkle.exact.vectors import Vector, aligned, larger, load, only, store, zeros
from engine.farkle.policy import Policy, Stakes, bank_worth, course_worth, farkle_worth, resting_worth
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules, leading_throws
from engine.farkle.throws import Throws, throws_for

LANES = 16
BANK, FARKLE = -1, 0  # the columns before those of the hands
_NOTHING = 1e-300
Places = NDArray[np.uint32]


class Tree(NamedTuple):
    """Arrays are by node, unless they say otherwise.

    The lists that are the rest of another come first, each after its own rest. The classes of throws follow, but for
    those that win at once or cannot come up.
    """

    first_rest: Places  # by hand: its first such node; the next entry ends them
    first_class: Places  # the same
    points: Ints  # of its first option
    left: Ints  # the same
    option: Places  # the cell that this leads to from level 0
    rest: Places  # where the vector for its other options lies, among those for the rests of its hand
    chance: Floats
    node_of: Places  # by class of throw
    wins: Floats  # by hand: the chance of winning at once, which is worth 1
    risk: Floats  # by hand: the chance of a farkle, far from the target
    whole: int  # the hand that a turn starts with
    stride: int  # from one level of a table to the next
    longest: int  # the most points of any throw
    size: Ints  # by hand: its number of dice
    farkled: int  # the cell of a farkle at level 0
    lands: bool
    tries: int  # of a single die, as far as the chances leave them out
    rests: int  # the most that any hand has
    few: int = 0  # an option that leaves at most so many dice is listed only where it has the most points


@inner
def cell(tree: Tree, level: int, column: int) -> int:
    return level * tree.stride + (column - BANK) * LANES


@inner
def cell_after(tree: Tree, throws: Throws, level: int, option: int) -> int:
    """The cell that keeping this option leads to. A farkle leaves no dice, and so leads to its own column."""
    return cell(tree, level + throws.points[option], as_int64(throws.left[option]))


def _throws(rules: Rules, dice: DiceSet, leading: bool) -> Throws:
    return leading_throws(rules, dice) if leading else compile_rules(rules, dice).throws


@lru_cache(maxsize=64)
def _shape(rules: Rules, dice: DiceSet, leading: bool) -> tuple[Tree, Ints]:
    """A tree without its chances, and the classes that are in it."""
    throws = _throws(rules, dice, leading)
    hands, classes = np.arange(len(throws.size) + 1), np.flatnonzero(throws.chance * (throws.wins == 0))
    thrown, ends = throws.thrown[classes].astype(np.int64), throws.end[classes].astype(np.int64)
    # Rests are found from the shortest up, and numbered from 1 as they are found.
    tails, firsts, rests, count = np.zeros(len(classes), np.int64), [classes[:0]], [classes[:0]], 0
    for length in range(1, (ends - classes).max(initial=0)):
        longer = np.flatnonzero(ends - classes > length)
        at = ends[longer] - length
        hand_and_cell = (throws.points[at] * len(hands) + throws.left[at]) * len(hands) + thrown[longer]
        _, found, number = np.unique(hand_and_cell * (count + 1) + tails[longer], True, True)
        firsts.append(at[found])
        rests.append(tails[longer][found])
        tails[longer], count = count + 1 + number, count + len(found)
    first, rest = np.concatenate(firsts), np.concatenate(rests)
    order = np.argsort(throws.thrown[first], kind="stable")
    first, rest, place = first[order], rest[order], np.zeros(count + 1, np.int64)
    first_rest = np.searchsorted(throws.thrown[first], hands)
    place[order + 1] = np.arange(1, count + 1) - first_rest[throws.thrown[first]]
    options, node_of = np.append(first, classes), np.zeros(len(throws.points), np.int64)
    node_of[classes] = np.arange(count, len(options))
    points, left = throws.points[options], throws.left[options].astype(np.int64)
    stride = len(hands) * LANES + 8  # not a power of two, or the cells of one column would evict each other
    tree = Tree(
        first_rest=frozen(first_rest, np.uint32),
        first_class=frozen(count + np.searchsorted(thrown, hands), np.uint32),
        points=frozen(points),
        left=frozen(left),
        option=frozen(points * stride + (left - BANK) * LANES, np.uint32),
        rest=frozen(LANES * place[np.append(rest, tails)], np.uint32),
        chance=throws.chance,
        node_of=frozen(node_of, np.uint32),
        wins=throws.chance,
        risk=throws.chance,
        whole=len(throws.size) - 1,
        stride=stride,
        longest=int(throws.points.max()),
        size=frozen(throws.size),
        farkled=(FARKLE - BANK) * LANES,
        lands=rules.landing == "exact",
        tries=rules.last_die_tries if rules.landing == "exact" else 1,
        rests=int(np.diff(first_rest).max()),
    )
    return tree, classes


@lru_cache(maxsize=32)
def option_tree(rules: Rules, dice: DiceSet, leading: bool = False) -> Tree:
    """The tree of all options, or of those of `leading_throws`."""
    # Sets that differ only in how often their faces come up share a shape.
    plain = tuple(Die(str(dice.index(die)), tuple(min(each, 1) for each in die.weights), die.joker) for die in dice)
    (tree, classes), throws = _shape(rules, plain, leading), _throws(rules, dice, leading)
    chance, thrown, hands = throws.chance[classes], throws.thrown[classes], tree.whole + 1
    risk = np.bincount(thrown, chance * (throws.left[classes] == 0), hands)
    return tree._replace(
        chance=frozen(np.append(np.zeros(tree.first_class[0]), chance), np.float64),
        wins=frozen(np.bincount(throws.thrown, throws.chance * throws.wins, hands), np.float64),
        risk=frozen(np.where(tree.size == 1, risk**tree.tries, risk), np.float64),
    )


@lru_cache(maxsize=8)
def short_tree(rules: Rules, dice: DiceSet) -> Tree:
    """The leading tree for the levels above which all hands with few dice bank, so that only their points count."""
    tree, few = option_tree(rules, dice, leading=True), rules.dice - 2
    is_kept = (tree.size[tree.left] > few) | (tree.left == FARKLE)
    cells = np.where(is_kept, tree.option, tree.points * tree.stride + cell(tree, 0, BANK))
    option, rest = cells.tolist(), tree.rest.tolist()
    # By hand, the distinct nodes: one old node that stands for each, its rest and its chance.
    rests: list[list[tuple[int, int, float]]] = []
    classes: list[list[tuple[int, int, float]]] = []
    for hand in range(tree.whole + 1):
        places, found, alike = [0], dict[tuple[int, int], tuple[int, int]](), dict[tuple[int, int], list[int]]()
        for node in range(*tree.first_rest[hand : hand + 2]):
            key = option[node], places[rest[node] // LANES]
            places.append(found.setdefault(key, (node, LANES * (len(found) + 1)))[1] if is_kept[node] else key[1])
        for node in range(*tree.first_class[hand : hand + 2]):
            alike.setdefault((option[node], places[rest[node] // LANES]), []).append(node)
        rests.append([(node, place, 0.0) for (_, place), (node, _) in found.items()])
        classes.append([(own[0], place, tree.chance[own].sum()) for (_, place), own in alike.items()])
    firsts = np.cumsum([0, *map(len, rests + classes)])
    nodes, new_rest, chance = map(list, zip(*chain(*rests, *classes), strict=True))
    return tree._replace(
        first_rest=frozen(firsts[: tree.whole + 2], np.uint32),
        first_class=frozen(firsts[tree.whole + 1 :], np.uint32),
        points=frozen(tree.points[nodes]),
        left=frozen(tree.left[nodes]),
        option=frozen(cells[nodes], np.uint32),
        rest=frozen(new_rest, np.uint32),
        chance=frozen(chance, np.float64),
        node_of=frozen([], np.uint32),
        few=few,
    )


def node_space(*trees: Tree, empty: float = -np.inf) -> Floats:
    """A vector for the empty list, and one for each rest of any one hand."""
    space = aligned((1 + max(tree.rests for tree in trees)) * LANES, np.float64)
    space.fill(empty)
    return space


@inner
def rest_place(tree: Tree, hand: int, node: int) -> int:
    return (as_int64(node) + 1 - as_int64(tree.first_rest[hand])) * LANES


@inner
def node_worth(tree: Tree, worth: Floats, level: int, node: int, best: Floats) -> Vector:
    """The worth of a node's best option at this level, given in `best` that of its rest."""
    own = load(worth, level * tree.stride + tree.option[np.uint64(node)], LANES)
    return larger(own, load(best, tree.rest[np.uint64(node)], LANES))


@inner
def rate_rests(tree: Tree, worth: Floats, level: int, hand: int, best: Floats) -> None:
    place = 0
    for node in range(as_int64(tree.first_rest[hand]), as_int64(tree.first_rest[hand + 1])):
        place += LANES
        store(best, place, node_worth(tree, worth, level, node, best))


@inner
def try_to_land(tree: Tree, worth: Floats, level: int, hand: int, best: Floats) -> tuple[Vector, Vector]:
    """What a throw under exact landing is worth, and how often the hand is thrown for it. `best` has its rests."""
    hits, miss = zeros(worth, LANES) + tree.wins[hand], zeros(worth, LANES)
    for node in range(as_int64(tree.first_class[hand]), as_int64(tree.first_class[hand + 1])):
        chance = zeros(worth, LANES) + tree.chance[np.uint64(node)]
        own = node_worth(tree, worth, level, node, best) * (1.0 * (tree.left[np.uint64(node)] > 0))
        hits, miss = hits + own * chance, miss + only(chance, own < _NOTHING)
    farkled = load(worth, level * tree.stride + tree.farkled, LANES)
    if tree.size[hand] > 1:
        return hits + farkled * miss, zeros(worth, LANES) + 1.0
    often = throws_for(miss, tree.tries)
    return hits * often + farkled * ((miss - 1.0) * often + 1.0), often


@inner
def throw_worth(tree: Tree, worth: Floats, level: int, hand: int, best: Floats) -> Vector:
    """The worth of throwing this hand at this level. It leaves the worth of its rests in `best`."""
    rate_rests(tree, worth, level, hand, best)
    if tree.lands:
        return try_to_land(tree, worth, level, hand, best)[0]
    mean: Vector = zeros(worth, LANES) + tree.wins[hand]
    for node in range(as_int64(tree.first_class[hand]), as_int64(tree.first_class[hand + 1])):
        mean += node_worth(tree, worth, level, node, best) * tree.chance[np.uint64(node)]
    return mean


@apart
def _fill_course(tree: Tree, stakes: Stakes, rows: Ints, starts: Ints, worth: Floats) -> None:
    """`fill_banks` for stakes with a course. Only hot dice, and the dice that can be taken over, tell hands apart."""
    for hand in range(BANK, tree.whole + 1):
        left = max(hand, 1)
        is_new = hand in (BANK, tree.whole) or (
            len(stakes.course.shares) > 0 and tree.size[left] > max(tree.size[left - 1], 1)
        )
        for lane in range(LANES if is_new or hand == FARKLE else 0):
            row, start = rows[min(lane, len(rows) - 1)], starts[min(lane, len(rows) - 1)]
            for level in range(len(worth) // tree.stride if is_new else 1):
                own = (
                    course_worth(stakes, row, start + level, left, tree.size[left])
                    if is_new
                    else farkle_worth(stakes, row)
                )
                worth[np.uint64(cell(tree, level, hand) + lane)] = own
        for level in range(0 if is_new else len(worth) // tree.stride):
            like = cell(tree, 0, FARKLE) if hand == FARKLE else cell(tree, level, hand - 1 if hand > 1 else BANK)
            store(worth, cell(tree, level, hand), load(worth, like, LANES))


@apart
def fill_banks(tree: Tree, stakes: Stakes, rows: Ints, starts: Ints, worth: Floats) -> None:
    """Fill the table as if every turn banked as soon as it may. Spare lanes repeat the last turn."""
    if len(stakes.course.rows):
        _fill_course(tree, stakes, rows, starts, worth)
        return
    levels = len(worth) // tree.stride
    for lane in range(LANES):
        row, start = rows[min(lane, len(rows) - 1)], starts[min(lane, len(rows) - 1)]
        worth[cell(tree, 0, FARKLE) + lane] = farkle_worth(stakes, row)
        for level in range(levels):
            worth[np.uint64(cell(tree, level, BANK) + lane)] = bank_worth(stakes, row, start + level)
    farkled = load(worth, cell(tree, 0, FARKLE), LANES)
    for level in range(levels):
        banking = load(worth, cell(tree, level, BANK), LANES)
        store(worth, cell(tree, level, FARKLE), farkled)
        for hand in range(1, tree.whole):
            store(worth, cell(tree, level, hand), banking)
        store(worth, cell(tree, level, tree.whole), resting_worth(stakes, banking, farkled, tree.whole))


@apart
def fill_policy(tree: Tree, policy: Policy, rows: Ints, starts: Ints, worth: Floats) -> None:
    """Fill the table with the worths that `best_option` compares, for turns that start at these levels of a policy."""
    fill_banks(tree, policy.stakes, rows, starts, worth)
    levels = len(worth) // tree.stride
    for lane in range(len(rows)):
        for hand in range(1, tree.whole + 1):
            slot = policy.hands * rows[lane] + hand - 1
            gains = policy.advantage[policy.first[slot] + starts[lane] : policy.first[slot + 1]]
            for level in range(min(len(gains), levels)):
                worth[np.uint64(cell(tree, level, hand) + lane)] += gains[level]
