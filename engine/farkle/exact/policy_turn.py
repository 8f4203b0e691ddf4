"""The exact distribution of what a solved policy banks in one turn, in each position.

Such a policy has another plan in every position, so no two share a pass. Instead their passes run side by side, one
in each lane of a vector. The chance of a throw goes to the first option with the greatest worth, as in `best_option`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from engine.compiled import Floats, Ints, apart, as_int64, hot, inner, kernel
from engine.farkle.die import DiceSet
from engine.farkle.exact.best_turn import best_worth, holds_moves, policy_in, rows_for, slack_within
from engine.farkle.exact.board import CUT_OFF, Turns, joined
from engine.farkle.exact.last_turn import climbs
from engine.farkle.exact.ragged import Progress, in_waves
from engine.farkle.exact.vectors import Vector, aligned, anywhere, load, only, store, zeros
from engine.farkle.exact.worth import (
    BANK,
    FARKLE,
    LANES,
    Tree,
    cell,
    fill_policy,
    node_space,
    option_tree,
    rate_rests,
    rest_place,
    try_to_land,
)
from engine.farkle.policy import NEED, Policy, Stakes
from engine.farkle.rules import Rules
from engine.farkle.style import Style
from engine.farkle.tables import compile_rules
from engine.threads import in_threads

_PLAN_NODES, _ROW_NODES = 20_000, 5000  # in one thread's task, counted once for each `LANES` turns
# Under a penalty there are so many positions that their turns are kept shorter, and in single precision.
_PENALTY_TAIL = 1e-10
_CELLS = 167  # about how many cells of a hand may each be too rare to follow
_FARKLED, _LOST, _WON, _BANKED = range(4)


class _Plans(NamedTuple):
    row: Ints
    shift: Ints
    minimum: Ints
    room: Ints  # under exact landing
    levels: Ints  # that its table needs


class _Space(NamedTuple):
    mass: Floats  # the chance of reaching each cell of the table of worths
    best: Floats  # by node: its worth
    passed: Floats  # by node: the chance handed down to it
    totals: Floats  # by _FARKLED, _LOST, _WON or _BANKED, and by lane
    minimums: Floats  # by lane
    rooms: Floats  # by lane, under exact landing
    tail: float  # a turn's greatest banks, up to this part of all of them, count as the next lower one


def plays_by_position(style: Style) -> bool:
    """Whether the style follows a policy with a row for each position, and nothing but the minimums overrules it."""
    return style.policy.by_score and not style.endgame


@inner
def _add(mass: Floats, at: int, more: Vector) -> None:
    store(mass, at, load(mass, at, LANES) + more)


@inner
def _hand_down(tree: Tree, worth: Floats, level: int, node: int, share: Vector, space: _Space) -> None:
    """Give a node's chance to its first option where that is as good as the rest, and otherwise to the rest."""
    at, rest = level * tree.stride + tree.option[np.uint64(node)], tree.rest[np.uint64(node)]
    taken = only(share, load(worth, at, LANES) >= load(space.best, rest, LANES))
    _add(space.mass, at, taken)
    _add(space.passed, rest, share - taken)


@inner
def _take(array: Floats, at: int) -> Vector:
    taken = load(array, at, LANES)
    store(array, at, zeros(array, LANES))
    return taken


@inner
def _throw(tree: Tree, worth: Floats, level: int, hand: int, often: Vector, space: _Space) -> Vector:
    """Hand the chance of a throw down, once for each try, and return how much that is."""
    rate_rests(tree, worth, level, hand, space.best)
    if tree.tries > 1 and tree.size[hand] == 1:
        often = often * try_to_land(tree, worth, level, hand, space.best)[1]
    for node in range(as_int64(tree.first_class[hand]), as_int64(tree.first_class[hand + 1])):
        _hand_down(tree, worth, level, node, often * tree.chance[np.uint64(node)], space)
    for node in range(as_int64(tree.first_rest[hand + 1]) - 1, as_int64(tree.first_rest[hand]) - 1, -1):
        _hand_down(tree, worth, level, node, _take(space.passed, rest_place(tree, hand, node)), space)
    return often


@apart
def _follow(tree: Tree, forced: int, worth: Floats, space: _Space) -> None:
    """Leave each level's banks in their column of `space.mass`, and the sums in `space.totals`."""
    mass, levels = space.mass, len(worth) // tree.stride
    farkled = lost = won = scored = zeros(mass, LANES)
    mass[cell(tree, 0, tree.whole) : cell(tree, 0, tree.whole) + LANES] = 1.0
    for level in range(levels):
        banked, banking = zeros(mass, LANES), load(worth, cell(tree, level, BANK), LANES)
        for hand in range(1, tree.whole + 1):
            throwing = _take(mass, cell(tree, level, hand))
            if tree.lands:
                rooms = load(space.rooms, 0, LANES)
                past, ended = only(throwing, rooms < level), only(throwing, rooms < level + 1)
                farkled, banked, throwing = farkled + past, banked + (ended - past), throwing - ended
            if hand != forced:
                allowed = only(throwing, load(space.minimums, 0, LANES) < level + 1)
                banks = only(allowed, banking >= load(worth, cell(tree, level, hand), LANES))
                banked, throwing = banked + banks, throwing - banks
            if level + tree.longest < levels and anywhere(throwing > scored * (space.tail / (_CELLS * tree.whole))):
                tries = _throw(tree, worth, level, hand, throwing, space)
                won, farkled = won + tries * tree.wins[hand], farkled - (tries - throwing)  # a retry is no farkle
            else:
                lost += throwing
        farkled, scored = farkled + _take(mass, cell(tree, level, FARKLE)), scored + banked
        store(mass, cell(tree, level, BANK), banked)
    store(space.totals, _FARKLED * LANES, farkled)
    store(space.totals, _LOST * LANES, lost)
    store(space.totals, _WON * LANES, won)
    store(space.totals, _BANKED * LANES, scored)


@inner
def _record(tree: Tree, space: _Space, lane: int, levels: int, turns: Turns, index: int) -> None:
    """Enter a lane's turn right after the one before it."""
    banks, least, high, tail = space.mass[cell(tree, 0, BANK) + lane :: tree.stride], 0, levels, 0.0
    while high > 1 and tail + banks[high - 1] <= space.tail * space.totals[_BANKED, lane]:
        high, tail = high - 1, tail + banks[high - 1]
    banks[high - 1] += tail
    while least < high and not banks[least]:
        least += 1
    start, rounding = turns.end[index - 1] if index else turns.start[0], 0.0
    entries = turns.banks[start : start + high - least]
    for entry in range(len(entries)):
        entries[entry] = chance = banks[np.uint64(least + entry)]
        if entries.itemsize < banks.itemsize:
            rounding += entries[entry] - chance
    farkled, lost, won, banked = space.totals[:, lane]
    # The chances add up to 1 even if the entries are in single precision.
    turns.farkle[index], turns.scores[index] = farkled - rounding, lost + won + banked + rounding
    turns.lost[index], turns.wins[index] = lost, won
    turns.least[index], turns.start[index], turns.end[index] = least, start, start + len(entries)


@hot
def _fill(tree: Tree, policy: Policy, plans: _Plans, table: Floats, space: _Space, turns: Turns) -> None:
    for first in range(0, len(plans.row), LANES):
        end, levels = min(first + LANES, len(plans.row)), 0
        for index in range(first, end):
            space.minimums[index - first], levels = plans.minimum[index], max(levels, plans.levels[index])
            space.rooms[index - first] = plans.room[index]
        worth = table[: levels * tree.stride]
        fill_policy(tree, policy, plans.row[first:end], plans.shift[first:end], worth)
        _follow(tree, policy.stakes.forced, worth, space)
        for index in range(first, end):
            _record(tree, space, index - first, plans.levels[index], turns, index)


@kernel
def _fill_best(
    every: Tree, leading: Tree, stakes: Stakes, rows: Ints, slack: Floats, space: _Space, turns: Turns
) -> None:
    """Solve each row's turn and enter it."""
    for first in range(0, len(rows), LANES):
        block = rows[first : first + LANES]
        worth = best_worth(every, leading, leading, stakes, block, slack, space.best)
        for lane, row in enumerate(block):
            space.minimums[lane] = stakes.least[row]
            space.rooms[lane] = stakes.course.rows[row, NEED] if every.lands else 0
        _follow(every, stakes.forced, worth, space)
        for lane in range(len(block)):
            _record(every, space, lane, len(worth) // every.stride, turns, first + lane)


def _new_space(trees: tuple[Tree, ...], levels: int, tail: float) -> _Space:
    mass = aligned(levels * trees[0].stride, np.float64)
    mass.fill(0)
    return _Space(
        mass,
        node_space(*trees),
        node_space(*trees, empty=0.0),
        np.zeros((4, LANES)),
        np.ones(LANES),
        np.ones(LANES),
        tail,
    )


def _new_turns(count: int, entries: int, dtype: DTypeLike) -> Turns:
    """Room for this many turns. Entries that are never written take no memory."""
    return Turns._make([*np.zeros((4, count)), *np.zeros((3, count), np.int64), np.zeros(entries, dtype)])


def tail_under(rules: Rules) -> float:
    """The part of a turn's banks that may be cut off."""
    return _PENALTY_TAIL if rules.farkle_penalty else CUT_OFF


def follow_policy(rules: Rules, dice: DiceSet, policy: Policy, plans: Ints, horizon: int) -> Turns:
    """One distribution for each row of `TurnPlan` fields."""
    if not holds_moves(policy, plans[:, 0]):
        return _follow_lean(rules, dice, policy, plans, horizon)
    places, climbed = climbs(compile_rules(rules, dice), policy, plans)
    if not len(places):
        return _follow_plans(rules, dice, policy, plans, horizon)
    others = np.delete(np.arange(len(plans)), places)
    turns = joined([[climbed, _follow_plans(rules, dice, policy, plans[others], horizon)]])
    order = np.argsort(np.append(places, others))
    return Turns._make([*(each[order] for each in turns[:-1]), turns.banks])


def _follow_plans(rules: Rules, dice: DiceSet, policy: Policy, plans: Ints, horizon: int) -> Turns:
    tree, (rows, shifts, minimums, rooms) = option_tree(rules, dice), np.ascontiguousarray(plans.T)
    tail, size = tail_under(rules), rows_for(tree, _PLAN_NODES)
    # Only hot dice that must be thrown go on from this level up, so the other banks end one throw further.
    stops = np.maximum(np.diff(policy.first).reshape(-1, policy.hands)[rows].max(axis=1) - shifts, minimums)
    stops = stops.clip(1 if rules.may_bank(rules.dice) else horizon, horizon)
    levels = (np.minimum(stops, rooms.clip(1)) if tree.lands else stops) + tree.longest
    turns = _new_turns(len(plans), levels.sum(), np.float32 if rules.farkle_penalty else np.float64)
    turns.start[1:] = np.cumsum(levels[:-1])

    def follow(first: int) -> None:
        part = slice(first, first + size)
        own = _Plans(rows[part], shifts[part], minimums[part].clip(1), rooms[part], levels[part])
        space, room = _new_space((tree,), own.levels.max(), tail), [each[part] for each in turns[:-1]]
        _fill(tree, policy, own, aligned(len(space.mass), np.float64), space, Turns._make([*room, turns.banks]))

    in_threads(follow, range(0, len(plans), size))
    return turns


def _follow_lean(rules: Rules, dice: DiceSet, policy: Policy, plans: Ints, horizon: int) -> Turns:
    """The same, with the moves worked out for a few plans at a time."""
    size = rows_for(option_tree(rules, dice), _PLAN_NODES)

    def follow(first: int) -> Turns:
        part = plans[first : first + size]
        own = np.column_stack([np.arange(len(part)), part[:, 1:]])
        turns = _follow_plans(rules, dice, policy_in(rules, dice, policy, part[:, 0]), own, horizon)
        return turns._replace(banks=turns.banks[: turns.end.max()])

    return joined(in_waves(follow, range(0, len(plans), size)), np.float32)


def follow_best(
    rules: Rules, dice: DiceSet, stakes: Stakes, rows: Ints, loss: float, tail: float, progress: Progress | None = None
) -> Turns:
    """What the best turn in each row banks, in single precision. It may give up `loss`."""
    every, leading = option_tree(rules, dice), option_tree(rules, dice, leading=True)
    slack, size = slack_within(rules, dice, stakes, loss), rows_for(every, _ROW_NODES)

    def follow(first: int) -> Turns:
        part, levels = rows[first : first + size], stakes.horizon + every.longest
        turns = _new_turns(len(part), len(part) * levels, np.float32)
        _fill_best(every, leading, stakes, part, slack, _new_space((every, leading), levels, tail), turns)
        return turns._replace(banks=turns.banks[: turns.end[-1]])

    return joined(in_waves(follow, range(0, len(rows), size), progress), np.float32)
