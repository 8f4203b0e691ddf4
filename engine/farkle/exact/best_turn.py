"""The best way to play one turn, given what each bank and a farkle are worth.

Points only rise within a turn, so the worth of every (level, dice) follows from the levels above it. Many
turns are solved side by side, one in each lane of a vector.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen, hot, inner, kernel
from engine.errors import UserError
from engine.farkle.exact.limits import SIMULATE
from engine.farkle.exact.ragged import Growing, Progress, in_waves
from engine.farkle.exact.vectors import aligned, anywhere, larger, load, only, store, total, zeros
from engine.farkle.exact.worth import (
    BANK,
    FARKLE,
    LANES,
    LEVEL_SIZE,
    Tree,
    cell,
    fill_banks,
    node_space,
    option_tree,
    throw_worth,
)
from engine.farkle.policy import Stakes, farkle_worth, resting_worth
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules
from engine.threads import free_cores, in_threads

# No way of playing gathers more than the horizon in one turn with a greater chance than this.
NEGLIGIBLE = 1e-16
_SURE = 1e-14
_NOISE = 1e-11  # what the solver's own tolerance leaves
_LEAST_BLOCKS, _POLICY_BLOCKS = 2, 32  # of `LANES` rows, in one thread's task
_LONGEST_TURN = 256  # times the best throw
Singles = NDArray[np.float32]


class Bounds(NamedTuple):
    """What tells how far a turn need be looked into."""

    ceiling: float  # no bank is worth more
    slack: Floats  # by level: what banking there may give away, since turns so seldom get that far


def bounds_of(stakes: Stakes, ceiling: float = 1.0) -> Bounds:
    """Bounds that give nothing away."""
    return Bounds(ceiling, np.zeros(stakes.horizon + 1))


def bounds_within(rules: Rules, loss: float) -> Bounds:
    """Bounds for win shares that cost a turn about `loss` at most."""
    return Bounds(1.0, loss / _reach(rules).clip(NEGLIGIBLE))


def stakes_under(rules: Rules, banked: Floats, start: Ints, farkle: Ints, least: Ints, top: int) -> Stakes:
    """Stakes that follow the rule on hot dice."""
    throws, forced = compile_rules(rules).throws, -1 if rules.may_bank(rules.dice) else rules.dice
    stuck = again = 0.0
    for throw in np.flatnonzero(throws.chance * (throws.thrown == forced) * (throws.wins == 0)):
        left = set(throws.left[throw : throws.end[throw]].tolist())
        stuck, again = stuck + throws.chance[throw] * (left == {0}), again + throws.chance[throw] * (left == {forced})
    escape = 1 - float(stuck / (1 - again)) - _SURE  # never quite 1, so that a tie goes to banking
    return Stakes(frozen(banked, np.float64), frozen(start), frozen(farkle), frozen(least), top, forced, escape)


@inner
def _top(stakes: Stakes, row: int, risk: float, bounds: Bounds) -> int:
    """The level from which banking is provably best: it beats even all dice if they win unless they farkle."""
    banked, slack, start, top = stakes.banked, bounds.slack, stakes.start[row], stakes.horizon
    enough = bounds.ceiling - risk * (bounds.ceiling - farkle_worth(stakes, row)) - _SURE
    while top - LANES > stakes.least[row]:
        if anywhere(load(banked, start + top - LANES, LANES) + load(slack, top - LANES, LANES) < enough):
            break
        top -= LANES
    while top > stakes.least[row] and banked[start + top - 1] + slack[top - 1] >= enough:
        top -= 1
    return top


@hot
def _throw_on(tree: Tree, forced: int, top: int, tops: Floats, worth: Floats, best: Floats) -> None:
    """Put in the worths of throwing on, where that is better than banking or cannot be helped."""
    for level in range(top - 1, -1, -1):
        for dice in range(1, tree.dice + 1):
            throwing = only(throw_worth(tree, worth, level, dice, best), load(tops, 0, LANES) > level)
            resting = load(worth, cell(level, dice), LANES)
            if dice == forced:
                resting = only(resting, load(tops, 0, LANES) < level + 1)
            store(worth, cell(level, dice), larger(throwing, resting))


@kernel
def _worth(tree: Tree, stakes: Stakes, rows: Ints, bounds: Bounds, best: Floats) -> tuple[Floats, int]:
    """The table of worths for up to `LANES` rows, and the level from which all of them bank."""
    tops, top = np.zeros(LANES), 0
    for lane, row in enumerate(rows):
        tops[lane] = _top(stakes, row, tree.least_risk, bounds)
        top = max(top, int(tops[lane]))
    worth = aligned(cell(top + tree.longest, 0), np.float64)
    fill_banks(stakes, rows, np.zeros(LANES, np.int64), worth)
    _throw_on(tree, stakes.forced, top, tops, worth, best)
    return worth, top


def turn_worth(rules: Rules, stakes: Stakes, row: int) -> Floats:
    """By level and dice left - 1: the worth of the best way to go on. No bank is worth more than 1."""
    tree = option_tree(rules)
    worth, _ = _worth(tree, stakes, np.array([row]), bounds_of(stakes), node_space(tree))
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
def best_worth(every: Tree, leading: Tree, stakes: Stakes, rows: Ints, bounds: Bounds, best: Floats) -> Floats:
    """The table of worths for up to `LANES` rows, from the smaller tree where that will do."""
    return _worth(leading if _only_rises(stakes, rows) else every, stakes, rows, bounds, best)[0]


@kernel
def _start_worths(every: Tree, leading: Tree, stakes: Stakes, rows: Ints, bounds: Bounds, best: Floats) -> Floats:
    found = np.empty(len(rows))
    for first in range(0, len(rows), LANES):
        block = rows[first : first + LANES]
        worth = best_worth(every, leading, stakes, block, bounds, best)
        for lane in range(len(block)):
            found[first + lane] = worth[cell(0, every.dice) + lane]
    return found


def best_turns(rules: Rules, stakes: Stakes, rows: Ints, ceiling: float = 1.0) -> Floats:
    """What each row's turn is worth at its start. No bank is worth more than `ceiling`."""
    every, leading, bounds = option_tree(rules), option_tree(rules, leading=True), bounds_of(stakes, ceiling)
    size = LANES * max(-(-len(rows) // (LANES * free_cores())), _LEAST_BLOCKS)
    parts = [rows[first : first + size] for first in range(0, len(rows), size)]
    found = in_threads(lambda part: _start_worths(every, leading, stakes, part, bounds, node_space(every)), parts)
    return np.concatenate(found)


@inner
def _advantage(stakes: Stakes, worth: Floats, level: int, dice: int, lane: int) -> np.float32:
    resting = resting_worth(stakes, worth[np.uint64(cell(level, BANK) + lane)], worth[cell(0, FARKLE) + lane], dice)
    return np.float32(worth[np.uint64(cell(level, dice) + lane)] - resting)


@inner
def _pack(stakes: Stakes, worth: Floats, top: int, lengths: Ints, packed: Singles) -> int:
    """Copy the advantages of throwing on, as far as they are not 0, and return how many they are."""
    used = 0
    for slot in range(len(lengths)):
        lane, dice, length = slot // 6, slot % 6 + 1, top
        while length and not _advantage(stakes, worth, length - 1, dice, lane):
            length -= 1
        for level in range(length):
            packed[used + level] = _advantage(stakes, worth, level, dice, lane)
        lengths[slot], used = length, used + length
    return used


@kernel
def _packed_moves(tree: Tree, stakes: Stakes, rows: Ints, bounds: Bounds, best: Floats, lengths: Ints) -> Singles:
    """The advantages of these rows. `lengths` gets how many there are, by row and dice."""
    packed, used = np.empty(len(rows) * 6 * stakes.horizon, np.float32), 0
    for first in range(0, len(rows), LANES):
        worth, top = _worth(tree, stakes, rows[first : first + LANES], bounds, best)
        used += _pack(stakes, worth, top, lengths[6 * first : 6 * min(first + LANES, len(rows))], packed[used:])
    return packed[:used].copy()


def best_moves(rules: Rules, stakes: Stakes, bounds: Bounds, progress: Progress | None = None) -> tuple[Ints, Singles]:
    """The fields `first` and `advantage` of a policy, for every row of `stakes`."""
    tree, rows = option_tree(rules), np.arange(len(stakes.start))
    lengths, advantages = np.zeros(6 * len(rows) + 1, np.int64), Growing(np.float32)

    def solve(part: Ints) -> Singles:
        # The first rows are for last turns, which start at any level.
        own = bounds if part[0] else bounds_of(stakes, bounds.ceiling)
        return _packed_moves(tree, stakes, part, own, node_space(tree), lengths[1 + 6 * part[0] :])

    for parts in in_waves(solve, np.split(rows, range(LANES, len(rows), LANES * _POLICY_BLOCKS)), progress):
        advantages.extend(parts)
    return frozen(np.cumsum(lengths, out=lengths)), frozen(advantages.array, np.float32)


def climb(rules: Rules, top: int, draw: float = 0.0) -> Floats:
    """By points needed: the best chance of gathering them in one turn. One step short is worth `draw`."""
    banked, zero = np.zeros(top + 1), np.zeros(1, np.int64)
    banked[-2:] = draw, 1.0
    return turn_worth(rules, stakes_under(rules, banked, zero, zero, zero + 1, top), 0)[top::-1, rules.dice - 1].copy()


@lru_cache(maxsize=64)
def _reach(rules: Rules) -> Floats:
    """By level, up to the horizon: no way of playing gets there with a greater chance."""
    rules = replace(rules, hot_dice="may_bank", instant_win=())
    longest = option_tree(rules).longest
    top = 8 * longest + 2
    while (chances := climb(rules, top))[-1] >= NEGLIGIBLE:
        if (top := 2 * top) > _LONGEST_TURN * (longest + 1):
            raise UserError(f"Under these rules.melds, turns last too long for the exact methods. {SIMULATE}")
    return chances[: np.argmax(chances < NEGLIGIBLE) + 1]


def horizon(rules: Rules) -> int:
    """The level that no turn passes with more than a negligible chance."""
    return len(_reach(rules)) - 1
