"""The best way to play one turn, given what each bank and a farkle are worth.

Points only rise within a turn, so the worth of every (level, dice) follows from the levels above it. Many
turns are solved side by side, one in each lane of a vector.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen, hot, inner, kernel
from engine.farkle.exact.vectors import aligned, anywhere, larger, load, only, store, total, zeros
from engine.farkle.exact.worth import (
    BANK,
    LANES,
    LEVEL_SIZE,
    Tree,
    cell,
    fill_banks,
    node_space,
    option_tree,
    throw_worth,
)
from engine.farkle.policy import Policy, Stakes
from engine.farkle.rules import Rules
from engine.threads import free_cores, in_threads

# No way of playing gathers more than the horizon in one turn with a greater chance than this.
NEGLIGIBLE = 1e-16
_SURE = 1e-14
_NOISE = 1e-11  # what the solver's own tolerance leaves
_LEAST_BLOCKS, _POLICY_BLOCKS = 2, 32  # of `LANES` rows, in one thread's task


@inner
def _top(stakes: Stakes, row: int, risk: float, ceiling: float) -> int:
    """The level from which banking is provably best: it beats even six dice that win unless they farkle."""
    start, top = stakes.start[row], stakes.horizon
    enough = ceiling - risk * (ceiling - stakes.banked[start]) - _SURE
    while top - LANES > stakes.least[row] and not anywhere(load(stakes.banked, start + top - LANES, LANES) < enough):
        top -= LANES
    while top > stakes.least[row] and stakes.banked[start + top - 1] >= enough:
        top -= 1
    return top


@hot
def _throw_on(tree: Tree, top: int, tops: Floats, worth: Floats, best: Floats) -> None:
    """Raise the worths of banking to those of throwing on, where that is better."""
    for level in range(top - 1, -1, -1):
        for dice in range(1, 7):
            throwing = only(throw_worth(tree, worth, level, dice, best), load(tops, 0, LANES) > level)
            store(worth, cell(level, dice), larger(throwing, load(worth, cell(level, BANK), LANES)))


@kernel
def _worth(tree: Tree, stakes: Stakes, rows: Ints, ceiling: float, best: Floats) -> tuple[Floats, int]:
    """The table of worths for up to `LANES` rows, and the level from which all of them bank."""
    tops, top = np.zeros(LANES), 0
    for lane, row in enumerate(rows):
        tops[lane] = _top(stakes, row, tree.least_risk, ceiling)
        top = max(top, int(tops[lane]))
    worth = aligned(cell(top + tree.longest, 0), np.float64)
    fill_banks(stakes, rows, np.zeros(LANES, np.int64), worth)
    _throw_on(tree, top, tops, worth, best)
    return worth, top


def turn_worth(rules: Rules, stakes: Stakes, row: int) -> Floats:
    """By level and dice left - 1: the worth of the better of banking and throwing on.

    The row's level 0 holds what a farkle is worth, and no bank is worth more than 1.
    """
    tree = option_tree(rules)
    worth, _ = _worth(tree, stakes, np.array([row]), 1.0, node_space(tree))
    return worth.reshape(-1, LEVEL_SIZE)[:, cell(0, 1) : cell(0, BANK) : LANES]


@hot
def _only_rises(stakes: Stakes, rows: Ints) -> bool:
    """Whether a greater bank is never worth less. More points for the same dice can then never harm."""
    banked = stakes.banked
    for row in rows:
        falls, first = zeros(banked, LANES), stakes.start[row] + 1
        for at in range(stakes.start[row] + stakes.horizon - LANES, first - LANES, -LANES):
            fall = load(banked, max(at, first), LANES) - load(banked, max(at, first) + 1, LANES)
            falls += only(fall, fall > 0)
        if total(falls) > _NOISE:
            return False
    return True


@kernel
def _start_worths(every: Tree, leading: Tree, stakes: Stakes, rows: Ints, ceiling: float, best: Floats) -> Floats:
    found = np.empty(len(rows))
    for first in range(0, len(rows), LANES):
        block = rows[first : first + LANES]
        worth, _ = _worth(leading if _only_rises(stakes, block) else every, stakes, block, ceiling, best)
        for lane in range(len(block)):
            found[first + lane] = worth[cell(0, 6) + lane]
    return found


def best_turns(rules: Rules, stakes: Stakes, rows: Ints, ceiling: float = 1.0) -> Floats:
    """What each row's turn is worth at its start. No bank is worth more than `ceiling`."""
    every, leading = option_tree(rules), option_tree(rules, leading=True)
    size = LANES * max(-(-len(rows) // (LANES * free_cores())), _LEAST_BLOCKS)
    parts = [rows[first : first + size] for first in range(0, len(rows), size)]
    found = in_threads(lambda part: _start_worths(every, leading, stakes, part, ceiling, node_space(every)), parts)
    return np.concatenate(found)


@hot
def _pack(worth: Floats, top: int, lengths: Ints, packed: NDArray[np.float32]) -> int:
    """Copy the advantages of throwing on, as far as they are above 0, and return how many they are."""
    used = 0
    for slot in range(len(lengths)):
        lane, dice, length = slot // 6, slot % 6 + 1, top
        while length and not np.float32(worth[cell(length - 1, dice) + lane] - worth[cell(length - 1, BANK) + lane]):
            length -= 1
        for level in range(length):
            packed[used + level] = worth[cell(level, dice) + lane] - worth[cell(level, BANK) + lane]
        lengths[slot], used = length, used + length
    return used


def make_policy(rules: Rules, stakes: Stakes, by_score: bool, ceiling: float = 1.0) -> Policy:
    """The best moves for every row of `stakes`."""
    tree, rows = option_tree(rules), np.arange(len(stakes.start))
    lengths = np.zeros(6 * len(rows) + 1, np.int64)

    def solve(firsts: range) -> NDArray[np.float32]:
        packed, used = np.empty(len(firsts) * LANES * 6 * stakes.horizon, np.float32), 0
        best = node_space(tree)
        for first in firsts:
            worth, top = _worth(tree, stakes, rows[first : first + LANES], ceiling, best)
            used += _pack(worth, top, lengths[1 + 6 * first :][: 6 * LANES], packed[used:])
        return packed[:used].copy()

    firsts = range(0, len(rows), LANES)
    parts = in_threads(solve, [firsts[at : at + _POLICY_BLOCKS] for at in range(0, len(firsts), _POLICY_BLOCKS)])
    return Policy(stakes, frozen(np.cumsum(lengths)), frozen(np.concatenate(parts), np.float32), by_score)


def climb(rules: Rules, top: int, draw: float = 0.0) -> Floats:
    """By points needed: the best chance of gathering them in one turn. One step short is worth `draw`."""
    banked = np.zeros(top + 1)
    banked[-2:] = draw, 1.0
    stakes = Stakes(frozen(banked, np.float64), frozen([0]), frozen([1]), top)
    return turn_worth(rules, stakes, 0)[top::-1, 5].copy()


@lru_cache(maxsize=64)
def horizon(rules: Rules) -> int:
    """The level that no turn passes with more than a negligible chance."""
    top = 8 * option_tree(rules).longest + 2
    while (chances := climb(rules, top))[-1] >= NEGLIGIBLE:
        top *= 2
    return int(np.argmax(chances < NEGLIGIBLE))
