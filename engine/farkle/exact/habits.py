"""What each of a persona's habits costs against optimal play.

A move's cost is the win share that it gives up if play is perfect from then on. Weighted by how often the
persona makes it, these costs add up to its whole shortfall against optimal play. Positions in which the persona
has the same plan share one pass through the turn, each with its own worths in a lane of a vector.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, apart, as_int64, inner, kernel
from engine.errors import BeyondExactError
from engine.farkle.exact.best_turn import holds_moves, policy_in
from engine.farkle.exact.moves import Moves, classes_of, forget, new_moves, update
from engine.farkle.exact.odds import Odds
from engine.farkle.exact.seat import Grid, Seat, board_grid, last_turn_grid, plan_at, position_in
from engine.farkle.exact.vectors import Vector, aligned, anywhere, load, only, total
from engine.farkle.exact.worth import (
    BANK,
    LANES,
    Tree,
    cell,
    cell_after,
    fill_policy,
    node_space,
    node_worth,
    option_tree,
    throw_worth,
)
from engine.farkle.policy import Policy, locate
from engine.farkle.position import may_bank, minimum
from engine.farkle.style import Style, TurnPlan
from engine.farkle.tables import Tables
from engine.farkle.throws import Throws
from engine.threads import in_threads

_TOO_RARE = 1e-12
_POSITIONS_PER_THREAD = 2048


class Costs(NamedTuple):
    banking: Floats  # by dice left and level
    throwing: Floats  # the same
    keeping: Floats  # by dice thrown, dice that it leaves and dice that the best move leaves


class _Space(NamedTuple):
    tree: Tree
    best: Floats  # by node: its worth
    moves: Moves
    reach: Floats  # by level, whether it banks, and hand left: the chance of getting there


class Habit(NamedTuple):
    text: str
    cost: float


@inner
def _charge_keeping(
    tree: Tree, throws: Throws, worth: Floats, level: int, throw: int, best: Vector, missed: Vector, costs: Floats
) -> None:
    """Book what each lane missed by the dice that its best option leaves."""
    for option in range(throw, as_int64(throws.end[throw])):
        part = only(missed, load(worth, cell_after(tree, throws, level, option), LANES) >= best)
        costs[throws.dice_left[option]] += total(part)
        missed -= part


@apart
def _charge(
    tables: Tables, style: Style, plan: TurnPlan, visits: Floats, worth: Floats, space: _Space, costs: Costs
) -> None:
    """Follow one plan through a turn, and charge its moves in the position of each lane."""
    throws, often, moves, reach = tables.throws, load(visits, 0, LANES), space.moves, space.reach
    tree = space.tree
    stop = len(worth) // tree.stride - moves.longest
    forget(moves)
    reach[0, 0, tables.whole], level, levels = 1.0, 0, 1
    while level < levels:
        banking = load(worth, cell(tree, level, BANK), LANES)
        for hand in range(1, tables.whole + 1):
            thrown, banked, dice = reach[level, 0, hand], reach[level, 1, hand], throws.size[hand]
            reach[level, 0, hand] = reach[level, 1, hand] = 0.0
            gain = load(worth, cell(tree, level, hand), LANES) - banking
            costs.banking[dice, level] += banked * total(often * gain)
            if level >= stop or not anywhere(often * thrown >= _TOO_RARE):
                continue
            if level >= moves.due[hand]:
                update(tables, style, plan, level, hand, moves)
            throwing = throw_worth(tree, worth, level, hand, space.best)
            for index in classes_of(moves, hand):
                throw, option = as_int64(moves.throw[index]), as_int64(moves.option[index])
                best, share = (
                    node_worth(tree, worth, level, tree.node_of[np.uint64(throw)], space.best),
                    thrown * moves.chance[index],
                )
                missed, left = best - load(worth, cell_after(tree, throws, level, option), LANES), throws.left[option]
                if anywhere(missed > 0):
                    kept = costs.keeping[dice, throws.dice_left[option]]
                    _charge_keeping(tree, throws, worth, level, throw, best, missed * often * share, kept)
                reach[level + throws.points[option], 0, left] += share - share * moves.banks[index]
                reach[level + throws.points[option], 1, left] += share * moves.banks[index]
            levels = level + moves.longest + 1
            if level and may_bank(tables, hand):
                mistaken = often - only(often, gain > 0)
                costs.throwing[dice, level] += thrown * total(mistaken * (banking - throwing))
        level += 1


@kernel
def _locate_all(tables: Tables, best: Policy, seat: int, grid: Grid, mine: Ints, other: Ints) -> Ints:
    """For each position: its row of the policy, and the level at which its turn starts."""
    found = np.empty((2, len(mine)), np.int64)
    for index in range(len(mine)):
        position = position_in(grid, seat, mine[index], other[index])
        found[0, index], found[1, index] = locate(tables, best, position, minimum(tables, position.me.opened))
    return found


@kernel
def _charge_all(
    tables: Tables, style: Style, best: Policy, plans: Ints, located: Ints, visits: Floats, space: _Space, costs: Costs
) -> None:
    """Take the positions in blocks of neighbours with the same plan."""
    size, first, tree = costs.banking.shape[1], 0, space.tree
    table, often = aligned(size * tree.stride, np.float64), np.zeros(LANES)
    while first < len(plans):
        plan, end = plan_at(plans, first), first
        often[:] = 0.0
        while end < min(first + LANES, len(plans)) and plan_at(plans, end) == plan:
            often[end - first], end = visits[end], end + 1
        # Hot dice that must be thrown carry a turn past the level that wins.
        horizon = size - tree.longest - 1
        stop = min(plan.win_at, horizon) if tables.lands or may_bank(tables, tables.whole) else horizon
        worth = table[: (stop + tree.longest) * tree.stride]
        fill_policy(tree, best, located[0, first:end], located[1, first:end], worth)
        _charge(tables, style, plan, often, worth, space, costs)
        first = end


def _costs(player: Seat, best: Policy, visits: Floats, grid: Grid, horizon: int) -> list[Costs]:
    """What the persona's turns cost in a grid of positions that it visits this often, in parts that add up."""
    tables, (index, plans) = player.tables, player.plans(grid)
    cells = np.flatnonzero(visits >= _TOO_RARE)
    cells = cells[np.argsort(index.take(cells), kind="stable")]

    def charge(first: int) -> Costs:
        part, tree = cells[first : first + _POSITIONS_PER_THREAD], option_tree(player.rules, player.dice)
        size = horizon + tree.longest + 1
        space = _Space(tree, node_space(tree), new_moves(tables.throws), np.zeros((size, 2, tables.whole + 1)))
        costs = Costs(np.zeros((7, size)), np.zeros((7, size)), np.zeros((7, 7, 7)))
        located = _locate_all(tables, best, player.seat, grid, *np.divmod(part, visits.shape[1]))
        own = best
        if not holds_moves(best, located[0]):
            own, located[0] = policy_in(player.rules, player.dice, best, located[0]), np.arange(len(part))
        _charge_all(tables, player.style, own, plans[index.take(part)], located, visits.take(part), space, costs)
        return costs

    return in_threads(charge, range(0, len(cells), _POSITIONS_PER_THREAD))


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def _usual_points(costs: Floats, unit: int) -> str:
    """The levels that hold the middle four fifths of a cost."""
    running = np.cumsum(costs.clip(0))
    low, high = np.searchsorted(running, [0.1 * running[-1], 0.9 * running[-1]]) * unit
    return str(low) if low == high else f"{low} to {high}"


def habits(games: list[tuple[Seat, Odds]], best: Policy) -> list[Habit]:
    """Costliest first, averaged over the persona's seats, each given with its odds against optimal play."""
    tables = games[0][0].tables
    if tables.piggyback:
        raise BeyondExactError("The exact methods do not price habits under rules.piggyback.")
    if games[0][0].style.policy is best:
        return []  # no two of its positions share a plan, so finding nothing would take minutes
    horizon = max(player.horizon for player, _ in games)  # of all seats, so that their costs add up
    parts = [
        part
        for player, odds in games
        for grid, visits in (
            (board_grid(player.rules, odds.states), odds.visits),
            (last_turn_grid(odds.states.streaks, odds.last_visits.shape[2]), odds.last_visits),
        )
        for part in _costs(player, best, visits[player.seat] / len(games), grid, horizon)
    ]
    costs = Costs(*(np.sum(each, axis=0) for each in zip(*parts, strict=True)))
    found = []
    for dice in range(1, tables.dice + 1):
        for verb, by_level in (("banks with", costs.banking[dice]), ("throws on with", costs.throwing[dice])):
            found.append(Habit(f"{verb} {_dice(dice)} at {_usual_points(by_level, tables.unit)}", by_level.sum()))
        for (left, right), cost in np.ndenumerate(costs.keeping[dice]):
            kept, better = (dice - count % tables.dice for count in (left, right))
            what = f"where {better} would be better" if kept != better else "but not the best ones"
            found.append(Habit(f"keeps {kept} of {_dice(dice)} {what}", cost))
    return sorted((Habit(text, float(cost)) for text, cost in found if cost > 1e-7), key=lambda h: -h.cost)
