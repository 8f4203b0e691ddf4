"""The exact distribution of what a solved policy banks in one turn, in each position.

Such a policy has another plan in every position, so no two share a pass. Instead their passes run side by side, one
in each lane of a vector. The chance of a throw goes to the first option with the greatest worth, as in `best_option`.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, hot, inner
from engine.farkle.exact.board import Turns
from engine.farkle.exact.vectors import Vector, aligned, anywhere, load, only, store, zeros
from engine.farkle.exact.worth import (
    BANK,
    FARKLE,
    LANES,
    LEVEL_SIZE,
    Tree,
    cell,
    fill_policy,
    node_space,
    option_tree,
    rate_rests,
)
from engine.farkle.policy import Policy
from engine.farkle.rules import Rules
from engine.farkle.style import Style
from engine.threads import in_threads

_PLANS_PER_THREAD = 128 * LANES


class _Plans(NamedTuple):
    row: Ints
    shift: Ints
    minimum: Floats  # with a vector's length to spare


class _Space(NamedTuple):
    worth: Floats
    mass: Floats  # the chance of reaching each cell of `worth`
    best: Floats  # by node: its worth
    passed: Floats  # by node: the chance handed down to it
    totals: Floats  # by lane: the chance farkled, cut off, and not farkled


def plays_by_position(style: Style) -> bool:
    """Whether the style follows a policy with a row for each position, and nothing but the minimums overrules it."""
    return style.policy.by_score and not style.endgame


@inner
def _add(mass: Floats, at: int, more: Vector) -> None:
    store(mass, at, load(mass, at, LANES) + more)


@inner
def _hand_down(tree: Tree, worth: Floats, level: int, node: int, share: Vector, space: _Space) -> None:
    """Give a node's chance to its first option where that is as good as the rest, and otherwise to the rest."""
    at, rest = cell(level, 0) + tree.option[np.uint64(node)], tree.rest[np.uint64(node)]
    taken = only(share, load(worth, at, LANES) >= load(space.best, rest, LANES))
    _add(space.mass, at, taken)
    _add(space.passed, rest, share - taken)


@inner
def _take(array: Floats, at: int) -> Vector:
    taken = load(array, at, LANES)
    store(array, at, zeros(array, LANES))
    return taken


@inner
def _throw(tree: Tree, worth: Floats, level: int, dice: int, often: Vector, space: _Space) -> None:
    rate_rests(tree, worth, level, dice, space.best)
    for node in range(tree.first_class[dice], tree.first_class[dice + 1]):
        _hand_down(tree, worth, level, node, often * tree.chance[np.uint64(node)], space)
    for node in range(tree.first_rest[dice + 1] - 1, tree.first_rest[dice] - 1, -1):
        _hand_down(tree, worth, level, node, _take(space.passed, node * LANES), space)


@hot
def _follow(tree: Tree, worth: Floats, minimums: Floats, space: _Space) -> None:
    """Leave each level's banks in their column of `space.mass`, and the sums in `space.totals`."""
    mass, levels = space.mass, len(worth) // LEVEL_SIZE
    farkled = lost = scored = zeros(mass, LANES)
    mass[cell(0, 6) : cell(0, 6) + LANES] = 1.0
    for level in range(levels):
        banked, banking = zeros(mass, LANES), load(worth, cell(level, BANK), LANES)
        for dice in range(1, 7):
            arriving = _take(mass, cell(level, dice))
            allowed = only(arriving, load(minimums, 0, LANES) < level + 1)
            banks = only(allowed, banking >= load(worth, cell(level, dice), LANES))
            banked += banks
            if level + tree.longest >= levels:
                lost += arriving - banks
            elif anywhere(arriving > banks):
                _throw(tree, worth, level, dice, arriving - banks, space)
        farkled, scored = farkled + _take(mass, cell(level, FARKLE)), scored + banked
        store(mass, cell(level, BANK), banked)
    store(space.totals, 0, farkled)
    store(space.totals, LANES, lost)
    store(space.totals, 2 * LANES, lost + scored)


@hot
def _fill(tree: Tree, policy: Policy, plans: _Plans, first: int, end: int, space: _Space, turns: Turns) -> None:
    """Work out the distributions from `first` up to `end`."""
    for block in range(first, end, LANES):
        count, levels = min(LANES, end - block), 0
        for index in range(block, block + count):
            levels = max(levels, turns.end[index] - turns.start[index])
        worth = space.worth[: cell(levels, 0)]
        fill_policy(policy, plans.row[block : block + count], plans.shift[block : block + count], worth)
        _follow(tree, worth, plans.minimum[block:], space)
        for lane in range(count):
            index = block + lane
            banks = turns.banks[turns.start[index] : turns.end[index]]
            for level in range(len(banks)):
                banks[level] = space.mass[np.uint64(cell(level, BANK) + lane)]
            turns.farkle[index], turns.lost[index] = space.totals[0, lane], space.totals[1, lane]
            turns.scores[index] = space.totals[2, lane]


def follow_policy(rules: Rules, policy: Policy, plans: Ints, horizon: int) -> Turns:
    """One distribution for each row of `TurnPlan` fields."""
    tree, (rows, shifts, minimums, _) = option_tree(rules), np.ascontiguousarray(plans.T)
    columns = _Plans(rows, shifts, np.pad(minimums.clip(1.0), (0, LANES), "edge"))
    # No turn throws on from this level up, so its banks end one throw further.
    stops = np.maximum(np.diff(policy.first).reshape(-1, 6).max(axis=1)[rows] - shifts, minimums).clip(1, horizon)
    start = np.cumsum(np.append(0, stops + tree.longest))
    farkle, wins, lost, scores = np.zeros((4, len(plans)))
    turns = Turns(
        farkle, wins, lost, scores, np.zeros(len(plans), np.int64), start[:-1], start[1:], np.empty(start[-1])
    )

    def follow(first: int) -> None:
        worth, mass = (aligned(cell(horizon + tree.longest, 0), np.float64) for _ in range(2))
        mass.fill(0)
        space = _Space(worth, mass, node_space(tree), node_space(tree, 0.0), np.zeros((3, LANES)))
        _fill(tree, policy, columns, first, min(first + _PLANS_PER_THREAD, len(plans)), space, turns)

    in_threads(follow, range(0, len(plans), _PLANS_PER_THREAD))
    return turns
