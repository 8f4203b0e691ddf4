"""What each point of a turn is worth, for several turns side by side.

A table of worths is a flat array by level, column and lane, with a turn in each lane. Columns 1 to 6 hold the better
of banking and throwing on with that many dice left, or just the latter for hot dice that must be thrown.

A throw is worth its best option. Without its first option, a throw's list is mostly that of a lesser throw, so the
lists form a tree. Each node then costs one comparison, of its own option with the best of the rest, and no branch.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, as_int64, frozen, hot, inner
from engine.farkle.exact.vectors import Vector, aligned, larger, load, store, zeros
from engine.farkle.policy import Policy, Stakes, bank_worth, farkle_worth, resting_worth
from engine.farkle.rules import Rules
from engine.farkle.tables import Throws, compile_rules, leading_throws

LANES = 16
FARKLE, BANK, COLUMNS = 0, 7, 8
LEVEL_SIZE = COLUMNS * LANES + 8  # not a power of two, or the cells of one column would evict each other


class Tree(NamedTuple):
    """Arrays are by node, unless they say otherwise.

    Node 0 is the empty list. The lists that are the rest of another follow, each after its own rest, and then the
    classes of throws, but for those that win at once.
    """

    first_rest: Ints  # by dice: their first such node; the next entry ends them
    first_class: Ints  # the same
    option: Ints  # the cell that its first option leads to from level 0
    rest: Ints  # where the vector for its other options lies, in an array with one for each node
    chance: Floats
    node_of: Ints  # by class of throw
    wins: Floats  # by dice: the chance of winning at once, which is worth 1
    dice: int  # that a turn starts with
    longest: int  # the most points of any throw
    least_risk: float  # what a throw risks at the least, compared with a bank that ends the turn for sure


@inner
def cell(level: int, column: int) -> int:
    return level * LEVEL_SIZE + column * LANES


@inner
def cell_after(throws: Throws, level: int, option: int) -> int:
    """The cell that keeping this option leads to. A farkle leaves no dice, and so leads to its own column."""
    return cell(level + throws.points[option], as_int64(throws.left[option]))


@lru_cache(maxsize=64)
def option_tree(rules: Rules, leading: bool = False) -> Tree:
    """The tree of all options, or of those of `leading_throws`."""
    throws = leading_throws(rules) if leading else compile_rules(rules).throws
    cells = list(map(cell, throws.points.tolist(), throws.left.tolist()))
    chance = throws.chance * (throws.wins == 0)
    classes = np.flatnonzero(chance)
    lists = [(int(throws.thrown[throw]), *cells[throw : throws.end[throw]]) for throw in classes]
    tails = {(dice, *options[skip:]) for dice, *options in lists for skip in range(1, len(options))}
    rests = sorted(tails, key=lambda node: (node[0], len(node), node))
    nodes, number = [(0, 0), *rests, *lists], {node: place for place, node in enumerate(rests, 1)}
    node_of = np.zeros(len(cells), np.int64)
    node_of[classes] = np.arange(1 + len(rests), len(nodes))
    return Tree(
        first_rest=frozen(1 + np.searchsorted([node[0] for node in rests], np.arange(8))),
        first_class=frozen(1 + len(rests) + np.searchsorted(throws.thrown[classes], np.arange(8))),
        option=frozen([node[1] for node in nodes]),
        rest=frozen([LANES * number.get((node[0], *node[2:]), 0) for node in nodes]),
        chance=frozen(np.bincount(node_of, chance), np.float64),
        node_of=frozen(node_of),
        wins=frozen(np.bincount(throws.thrown, throws.chance * throws.wins, 7), np.float64),
        dice=rules.dice,
        longest=int(throws.points.max()),
        least_risk=float(chance[(throws.thrown == rules.dice) & (throws.left == 0)].sum()) * rules.may_bank(rules.dice),
    )


def node_space(tree: Tree, empty: float = -np.inf) -> Floats:
    """A vector for each node."""
    space = aligned(len(tree.rest) * LANES, np.float64)
    space.fill(empty)
    return space


@inner
def node_worth(tree: Tree, worth: Floats, level: int, node: int, best: Floats) -> Vector:
    """The worth of a node's best option at this level, given in `best` that of its rest."""
    own = load(worth, cell(level, 0) + tree.option[np.uint64(node)], LANES)
    return larger(own, load(best, tree.rest[np.uint64(node)], LANES))


@inner
def rate_rests(tree: Tree, worth: Floats, level: int, dice: int, best: Floats) -> None:
    for node in range(tree.first_rest[dice], tree.first_rest[dice + 1]):
        store(best, node * LANES, node_worth(tree, worth, level, node, best))


@inner
def throw_worth(tree: Tree, worth: Floats, level: int, dice: int, best: Floats) -> Vector:
    """The worth of throwing these dice at this level. It leaves the worth of their rests in `best`."""
    rate_rests(tree, worth, level, dice, best)
    mean: Vector = zeros(worth, LANES) + tree.wins[dice]
    for node in range(tree.first_class[dice], tree.first_class[dice + 1]):
        mean += node_worth(tree, worth, level, node, best) * tree.chance[np.uint64(node)]
    return mean


@hot
def fill_banks(stakes: Stakes, rows: Ints, starts: Ints, worth: Floats) -> None:
    """Fill the table as if every turn banked as soon as it may. Spare lanes repeat the last turn."""
    levels = len(worth) // LEVEL_SIZE
    for lane in range(LANES):
        row, start = rows[min(lane, len(rows) - 1)], starts[min(lane, len(rows) - 1)]
        worth[lane] = farkle_worth(stakes, row)
        for level in range(levels):
            worth[np.uint64(cell(level, BANK) + lane)] = bank_worth(stakes, row, start + level)
    farkled = load(worth, 0, LANES)
    for level in range(levels):
        banking = load(worth, cell(level, BANK), LANES)
        store(worth, cell(level, FARKLE), farkled)
        for dice in range(1, 7):
            store(worth, cell(level, dice), resting_worth(stakes, banking, farkled, dice))


@hot
def fill_policy(policy: Policy, rows: Ints, starts: Ints, worth: Floats) -> None:
    """Fill the table with the worths that `best_option` compares, for turns that start at these levels of a policy."""
    fill_banks(policy.stakes, rows, starts, worth)
    for lane in range(len(rows)):
        for dice in range(1, 7):
            slot = 6 * rows[lane] + dice - 1
            gains = policy.advantage[policy.first[slot] + starts[lane] : policy.first[slot + 1]]
            for level in range(min(len(gains), len(worth) // LEVEL_SIZE)):
                worth[np.uint64(cell(level, dice) + lane)] += gains[level]
