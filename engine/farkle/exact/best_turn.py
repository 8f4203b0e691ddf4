"""The best way to play one turn, given what each bank and a farkle are worth.

Points only rise within a turn, so the worth of every (level, hand) follows from the levels above it. Many
turns are solved side by side, one in each lane of a vector. Worths are win shares, so none is above 1.
"""

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen, hot, inner, kernel
from engine.farkle.die import DiceSet
from engine.farkle.exact.lone_turn import NEGLIGIBLE, SURE, most_chances
from engine.farkle.exact.ragged import Growing, Progress, in_waves
from engine.farkle.exact.vectors import aligned, anywhere, larger, load, only, store, total, zeros
from engine.farkle.exact.worth import BANK, FARKLE, LANES, Tree, cell, fill_banks, node_space, option_tree, throw_worth
from engine.farkle.policy import Stakes, farkle_worth, resting_worth
from engine.farkle.rules import Rules
from engine.threads import free_cores, in_threads

_NOISE = 1e-11  # what the solver's own tolerance leaves
_LEAST_NODES, _POLICY_NODES = 300, 5000  # in one thread's task, counted once for each `LANES` rows
Singles = NDArray[np.float32]


def slack_within(rules: Rules, dice: DiceSet, stakes: Stakes, loss: float) -> Floats:
    """By level: what banking there may give away, since turns so seldom get that far. A turn loses about `loss`."""
    if not loss:
        return np.zeros(stakes.horizon + 1)
    return loss / np.maximum(most_chances(rules, dice, stakes.horizon), NEGLIGIBLE)


@inner
def _top(stakes: Stakes, row: int, risk: float, slack: Floats) -> int:
    """The level from which banking is provably best: it beats even all dice if they win unless they farkle."""
    banked, start, top = stakes.banked, stakes.start[row], stakes.horizon
    enough = 1 - risk * (1 - farkle_worth(stakes, row)) - SURE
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
    short = load(worth, cell(tree, 0, FARKLE), LANES) - 1.0
    for level in range(top - 1, -1, -1):
        for hand in range(1, tree.whole + 1):
            resting = load(worth, cell(tree, level, hand), LANES)
            if hand == forced:
                resting = only(resting, load(tops, 0, LANES) < level + 1)
            elif not anywhere(resting < short * tree.risk[hand] + (1 + SURE)):
                continue  # banking beats this hand even if it wins unless it farkles
            throwing = only(throw_worth(tree, worth, level, hand, best), load(tops, 0, LANES) > level)
            store(worth, cell(tree, level, hand), larger(throwing, resting))


@kernel
def _worth(tree: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats) -> tuple[Floats, int]:
    """The table of worths for up to `LANES` rows, and the level from which all of them bank."""
    # No part of a throw scores unless the throw does, so the whole set risks the least.
    tops, top, risk = np.zeros(LANES), 0, tree.risk[tree.whole] * (stakes.forced < 0)
    for lane, row in enumerate(rows):
        tops[lane] = _top(stakes, row, risk, slack)
        top = max(top, int(tops[lane]))
    worth = aligned((top + tree.longest) * tree.stride, np.float64)
    fill_banks(tree, stakes, rows, np.zeros(LANES, np.int64), worth)
    _throw_on(tree, stakes.forced, top, tops, worth, best)
    return worth, top


@hot
def _only_rises(stakes: Stakes, rows: Ints) -> bool:
    """Whether a greater bank is never worth less. More points for the same hand can then never harm."""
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
def best_worth(every: Tree, leading: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats) -> Floats:
    """The table of worths for up to `LANES` rows, from the smaller tree where that will do."""
    return _worth(leading if _only_rises(stakes, rows) else every, stakes, rows, slack, best)[0]


@kernel
def _start_worths(every: Tree, leading: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats) -> Floats:
    found = np.empty(len(rows))
    for first in range(0, len(rows), LANES):
        block = rows[first : first + LANES]
        worth = best_worth(every, leading, stakes, block, slack, best)
        for lane in range(len(block)):
            found[first + lane] = worth[cell(every, 0, every.whole) + lane]
    return found


def rows_for(tree: Tree, nodes: int) -> int:
    """How many rows make a task of about this many nodes."""
    return LANES * -(-nodes // max(len(tree.option), 1))


def best_turns(rules: Rules, dice: DiceSet, stakes: Stakes, rows: Ints) -> Floats:
    """What each row's turn is worth at its start."""
    trees, slack = (option_tree(rules, dice), option_tree(rules, dice, leading=True)), np.zeros(stakes.horizon + 1)
    size = max(LANES * -(-len(rows) // (LANES * free_cores())), rows_for(trees[1], _LEAST_NODES))
    parts = [rows[first : first + size] for first in range(0, len(rows), size)]
    return np.concatenate(
        in_threads(lambda part: _start_worths(*trees, stakes, part, slack, node_space(*trees)), parts)
    )


@inner
def _advantage(tree: Tree, stakes: Stakes, worth: Floats, level: int, hand: int, lane: int) -> np.float32:
    banking, farkled = worth[np.uint64(cell(tree, level, BANK) + lane)], worth[cell(tree, 0, FARKLE) + lane]
    return np.float32(worth[np.uint64(cell(tree, level, hand) + lane)] - resting_worth(stakes, banking, farkled, hand))


@inner
def _pack(tree: Tree, stakes: Stakes, worth: Floats, top: int, lengths: Ints, packed: Singles) -> int:
    """Copy the advantages of throwing on, as far as they are not 0, and return how many they are."""
    used = 0
    for slot in range(len(lengths)):
        lane, hand, length = slot // tree.whole, slot % tree.whole + 1, top
        while length and not _advantage(tree, stakes, worth, length - 1, hand, lane):
            length -= 1
        for level in range(length):
            packed[used + level] = _advantage(tree, stakes, worth, level, hand, lane)
        lengths[slot], used = length, used + length
    return used


@kernel
def _packed_moves(tree: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats, lengths: Ints) -> Singles:
    """The advantages of these rows. `lengths` gets how many there are, by row and hand."""
    packed, used = np.empty(len(rows) * tree.whole * stakes.horizon, np.float32), 0
    for first in range(0, len(rows), LANES):
        worth, top = _worth(tree, stakes, rows[first : first + LANES], slack, best)
        own = lengths[tree.whole * first : tree.whole * min(first + LANES, len(rows))]
        used += _pack(tree, stakes, worth, top, own, packed[used:])
    return packed[:used].copy()


def best_moves(
    rules: Rules, dice: DiceSet, stakes: Stakes, loss: float, progress: Progress | None = None
) -> tuple[Ints, Singles]:
    """The fields `first` and `advantage` of a policy, for every row of `stakes`."""
    tree, rows, slack = option_tree(rules, dice), np.arange(len(stakes.start)), slack_within(rules, dice, stakes, loss)
    lengths, advantages = np.zeros(tree.whole * len(rows) + 1, np.int64), Growing(np.float32)

    def solve(part: Ints) -> Singles:
        own = slack if part[0] else 0 * slack  # the first rows are for last turns, which start at any level
        return _packed_moves(tree, stakes, part, own, node_space(tree), lengths[1 + tree.whole * part[0] :])

    for parts in in_waves(solve, np.split(rows, range(LANES, len(rows), rows_for(tree, _POLICY_NODES))), progress):
        advantages.extend(parts)
    return frozen(np.cumsum(lengths, out=lengths)), frozen(advantages.array, np.float32)
