"""The best way to play one turn, given what each bank and a farkle are worth.

Points only rise within a turn, so the worth of every (level, hand) follows from the levels above it. Many
turns are solved side by side, one in each lane of a vector. Worths are win shares, so none is above 1.

Under piggybacking, a greater bank also gives the opponent more, so no level is high enough to make banking best. But
from some level up the worths of banks stay the same, and so do those of throwing on, which are found by iteration.
"""

import numpy as np

from engine.compiled import Floats, Ints, apart, frozen, inner, kernel, subkernel
from engine.farkle.die import DiceSet
from engine.farkle.exact.lone_turn import NEGLIGIBLE, SURE, most_chances
from engine.farkle.exact.ragged import Growing, Progress, in_waves
from engine.farkle.exact.vectors import aligned, anywhere, larger, load, only, store, total, zeros
from engine.farkle.exact.worth import (
    BANK,
    FARKLE,
    LANES,
    Tree,
    cell,
    fill_banks,
    node_space,
    option_tree,
    short_tree,
    throw_worth,
)
from engine.farkle.policy import STEADY, Policy, Singles, Stakes, course_worth, farkle_worth, resting_worth
from engine.farkle.rules import Rules
from engine.farkle.tables import compile_rules
from engine.farkle.throws import bare_hands
from engine.threads import free_cores, in_threads

# Under a penalty, a turn may give up at most about this much by banking at levels that it hardly ever reaches.
TURN_LOSS = 1e-9
_NOISE = 1e-11  # what the solver's own tolerance leaves
_LEAST_NODES, _POLICY_NODES = 300, 5000  # in one thread's task, counted once for each `LANES` rows
_MOST_ROUNDS = 10_000


def slack_within(rules: Rules, dice: DiceSet, stakes: Stakes, loss: float) -> Floats:
    """By level: what banking there may give away, since turns so seldom get that far. A turn loses about `loss`."""
    if not loss:
        return np.zeros(stakes.horizon + 1)
    return loss / np.maximum(most_chances(rules, dice, stakes.horizon), NEGLIGIBLE)


@inner
def _top(stakes: Stakes, row: int, risk: float, slack: Floats) -> int:
    """The level from which banking is provably best: it beats even the safest hand if that wins unless it farkles."""
    banked, start, top = stakes.banked, stakes.start[row], stakes.horizon
    enough = 1 - risk * (1 - farkle_worth(stakes, row)) - SURE
    while top - LANES > stakes.least[row]:
        if anywhere(load(banked, start + top - LANES, LANES) + load(slack, top - LANES, LANES) < enough):
            break
        top -= LANES
    while top > stakes.least[row] and banked[start + top - 1] + slack[top - 1] >= enough:
        top -= 1
    return top


@apart
def _throw_on(tree: Tree, forced: int, top: int, tops: Floats, worth: Floats, best: Floats) -> int:
    """Put in the worths of throwing on, where that is better than banking or cannot be helped.

    Returns the last level done. A `short_tree` holds only down to the first at which one of its few dice are thrown.
    """
    short, holds = load(worth, cell(tree, 0, FARKLE), LANES) - 1.0, True
    for level in range(top - 1, -1, -1):
        for hand in range(1, tree.whole + 1):
            resting = load(worth, cell(tree, level, hand), LANES)
            if hand == forced:
                resting = only(resting, load(tops, 0, LANES) < level + 1)
            elif not anywhere(resting < short * tree.risk[hand] + (1 + SURE)):
                continue  # banking beats this hand even if it wins unless it farkles
            throwing = only(throw_worth(tree, worth, level, hand, best), load(tops, 0, LANES) > level)
            store(worth, cell(tree, level, hand), larger(throwing, resting))
            holds &= tree.size[hand] > tree.few or not anywhere(throwing > resting)
        if not holds:
            return level
    return 0


@apart
def _hold_steady(tree: Tree, forced: int, top: int, worth: Floats, best: Floats) -> None:
    """Put in the worths from level `top` up, where all levels are alike. They rise to them from those of banking."""
    for level in range(top, len(worth) // tree.stride if forced > 0 else top):
        store(worth, cell(tree, level, forced), zeros(worth, LANES))
    for _ in range(_MOST_ROUNDS):
        has_risen = False
        for hand in range(1, tree.whole + 1):
            before, throwing = load(worth, cell(tree, top, hand), LANES), throw_worth(tree, worth, top, hand, best)
            if anywhere(throwing > before + SURE):
                has_risen = True
                for level in range(top, len(worth) // tree.stride):
                    store(worth, cell(tree, level, hand), larger(throwing, before))
        if not has_risen:
            return


@subkernel
def _worth(tree: Tree, upper: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats) -> tuple[Floats, int]:
    """The table of worths for up to `LANES` rows, and the level from which all of them bank or hold steady.

    It starts with the tree `upper`, for as long as that holds.
    """
    tops, top, risk, course = np.zeros(LANES), 0, 1.0 * (stakes.forced < 0), stakes.course
    for hand in range(1, tree.whole + 1):
        risk = min(risk, tree.risk[hand])
    for lane, row in enumerate(rows):
        tops[lane] = course.rows[row, STEADY] if len(course.rows) else _top(stakes, row, risk, slack)
        top = max(top, int(tops[lane]))
    is_endless = len(course.rows) > 0 and not course.lands
    worth = aligned((top + tree.longest + is_endless) * tree.stride, np.float64)
    fill_banks(tree, stakes, rows, np.zeros(LANES, np.int64), worth)
    if is_endless:
        tops[:] = top
        _hold_steady(tree, stakes.forced, top, worth, best)
    level = _throw_on(upper, stakes.forced, top, tops, worth, best)
    _throw_on(tree, stakes.forced, level, tops, worth, best)
    return worth, top


@apart
def _only_rises(stakes: Stakes, rows: Ints) -> bool:
    """Whether a greater bank is never worth less. More points for the same hand can then never harm."""
    banked = stakes.banked
    if len(stakes.course.rows):
        return False
    for row in rows:
        falls, first = zeros(banked, LANES), stakes.start[row] + 1
        for at in range(stakes.start[row] + stakes.horizon - LANES, first - LANES, -LANES):
            fall = load(banked, max(at, first), LANES) - load(banked, max(at, first) + 1, LANES)
            falls += only(fall, fall > 0)
        if total(falls) > _NOISE:
            return False
    return True


@subkernel
def best_worth(
    every: Tree, leading: Tree, upper: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats
) -> Floats:
    """The table of worths for up to `LANES` rows, from the smaller tree where that will do."""
    if _only_rises(stakes, rows):
        return _worth(leading, upper, stakes, rows, slack, best)[0]
    return _worth(every, every, stakes, rows, slack, best)[0]


@kernel
def _start_worths(
    every: Tree, leading: Tree, upper: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats
) -> Floats:
    found = np.empty(len(rows))
    for first in range(0, len(rows), LANES):
        block = rows[first : first + LANES]
        worth = best_worth(every, leading, upper, stakes, block, slack, best)
        for lane in range(len(block)):
            found[first + lane] = worth[cell(every, 0, every.whole) + lane]
    return found


@kernel
def _throws_from(
    tree: Tree, stakes: Stakes, rows: Ints, hands: Ints, slack: Floats, best: Floats, found: Floats
) -> None:
    own = np.empty(LANES)
    for first in range(0, len(rows), LANES):
        block = rows[first : first + LANES]
        worth, top = _worth(tree, tree, stakes, block, slack, best)
        for level in range(1, found.shape[1] + 1):
            for at, hand in enumerate(hands):
                if level + tree.longest < len(worth) // tree.stride or level == 1:
                    store(own, 0, throw_worth(tree, worth, min(level, top - stakes.course.lands), hand, best))
                    for lane in range(len(block)):
                        found[first + lane, level - 1, at] = own[lane]
                else:
                    for lane in range(len(block)):
                        found[first + lane, level - 1, at] = found[first + lane, level - 2, at]


def rows_for(tree: Tree, nodes: int) -> int:
    """How many rows make a task of about this many nodes."""
    return LANES * -(-nodes // max(len(tree.option), 1))


def best_turns(
    rules: Rules, dice: DiceSet, stakes: Stakes, rows: Ints, slack: Floats | None = None, short: bool = False
) -> Floats:
    """What each row's turn is worth at its start.

    `short` is quicker and rounds otherwise. It is not for a policy, whose ties must fall alike in every release.
    """
    leading = option_tree(rules, dice, leading=True)
    trees = option_tree(rules, dice), leading, short_tree(rules, dice) if short and stakes.forced < 0 else leading
    slack = np.zeros(stakes.horizon + 1) if slack is None else slack
    size = max(LANES * -(-len(rows) // (LANES * free_cores())), rows_for(trees[1], _LEAST_NODES))
    parts = [rows[first : first + size] for first in range(0, len(rows), size)]
    return np.concatenate(
        in_threads(lambda part: _start_worths(*trees, stakes, part, slack, node_space(*trees)), parts)
    )


def best_throws(rules: Rules, dice: DiceSet, stakes: Stakes, rows: Ints, levels: int) -> Floats:
    """For stakes with a course, by row, level - 1 and dice - 1: the worth of throwing so many dice without a triple."""
    tree, slack, found = option_tree(rules, dice), np.zeros(stakes.horizon + 1), np.empty((len(rows), levels, 6))
    hands, size = bare_hands(compile_rules(rules, dice).throws), LANES * -(-len(rows) // (LANES * free_cores()))
    parts = [slice(first, first + size) for first in range(0, len(rows), size)]
    in_threads(lambda part: _throws_from(tree, stakes, rows[part], hands, slack, node_space(tree), found[part]), parts)
    return found


@inner
def _advantage(tree: Tree, stakes: Stakes, worth: Floats, row: int, level: int, hand: int, lane: int) -> np.float32:
    own = worth[np.uint64(cell(tree, level, hand) + lane)]
    if len(stakes.course.rows):
        return np.float32(own - course_worth(stakes, row, level, hand, tree.size[hand]))
    banking, farkled = worth[np.uint64(cell(tree, level, BANK) + lane)], worth[cell(tree, 0, FARKLE) + lane]
    return np.float32(own - resting_worth(stakes, banking, farkled, hand))


@inner
def _pack(tree: Tree, stakes: Stakes, rows: Ints, worth: Floats, top: int, lengths: Ints, packed: Singles) -> int:
    """Copy the advantages of throwing on, as far as they are not 0, and return how many they are."""
    used = 0
    for slot in range(len(lengths)):
        lane, hand, length = slot // tree.whole, slot % tree.whole + 1, top
        if len(stakes.course.rows):
            length = stakes.course.rows[rows[lane], STEADY] + (not stakes.course.lands)
        while length and not _advantage(tree, stakes, worth, rows[lane], length - 1, hand, lane):
            length -= 1
        for level in range(length):
            packed[used + level] = _advantage(tree, stakes, worth, rows[lane], level, hand, lane)
        lengths[slot], used = length, used + length
    return used


@kernel
def _packed_moves(tree: Tree, stakes: Stakes, rows: Ints, slack: Floats, best: Floats, lengths: Ints) -> Singles:
    """The advantages of these rows. `lengths` gets how many there are, by row and hand."""
    packed, used = np.empty(len(rows) * tree.whole * (stakes.horizon + 1), np.float32), 0
    for first in range(0, len(rows), LANES):
        worth, top = _worth(tree, tree, stakes, rows[first : first + LANES], slack, best)
        own = lengths[tree.whole * first : tree.whole * min(first + LANES, len(rows))]
        used += _pack(tree, stakes, rows[first:], worth, top, own, packed[used:])
    return packed[:used].copy()


def with_moves(rules: Rules, dice: DiceSet, policy: Policy, progress: Progress | None = None) -> Policy:
    """The policy with the moves for every row of its stakes."""
    stakes, loss = policy.stakes, TURN_LOSS if rules.farkle_penalty else 0.0
    tree, rows, slack = option_tree(rules, dice), np.arange(len(stakes.start)), slack_within(rules, dice, stakes, loss)
    lengths, advantages = np.zeros(tree.whole * len(rows) + 1, np.int64), Growing(np.float32)

    def solve(part: Ints) -> Singles:
        own = slack if part[0] else 0 * slack  # the first rows are for last turns, which start at any level
        return _packed_moves(tree, stakes, part, own, node_space(tree), lengths[1 + tree.whole * part[0] :])

    for parts in in_waves(solve, np.split(rows, range(LANES, len(rows), rows_for(tree, _POLICY_NODES))), progress):
        advantages.extend(parts)
    first = frozen(np.cumsum(lengths, out=lengths))
    return policy._replace(first=first, advantage=frozen(advantages.array, np.float32))


def holds_moves(policy: Policy, rows: Ints) -> bool:
    """Whether it has the moves for all these rows. A `lean_policy` has only those of last turns."""
    return bool(rows.max() < len(policy.first) // policy.hands)


def policy_in(rules: Rules, dice: DiceSet, policy: Policy, rows: Ints) -> Policy:
    """A policy that has just these rows, in this order, with their moves."""
    stakes, course = policy.stakes, policy.stakes.course
    start, farkle, least = (frozen(each[rows]) for each in (stakes.start, stakes.farkle, stakes.least))
    course = course._replace(rows=frozen(course.rows[rows])) if len(course.rows) else course
    stakes = stakes._replace(start=start, farkle=farkle, least=least, course=course)
    return with_moves(rules, dice, policy._replace(stakes=stakes))
