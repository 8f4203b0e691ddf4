"""What each of a persona's habits costs against optimal play.

A move's cost is the win share that it gives up if play is perfect from then on. Weighted by how often the
persona makes it, these costs add up to its whole shortfall against optimal play.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, as_int64, hot
from engine.farkle.exact.odds import Odds
from engine.farkle.exact.seat import Seat, position_at
from engine.farkle.policy import Policy, advantage, bank_worth, best_option, locate
from engine.farkle.position import minimum
from engine.farkle.style import Style, bank_chance, decide, plan
from engine.farkle.tables import Tables
from engine.threads import in_threads

_TOO_RARE = 1e-12


class Costs(NamedTuple):
    banking: Floats  # by dice left and level
    throwing: Floats  # the same
    keeping: Floats  # by dice thrown, dice that it leaves and dice that the best move leaves


class Habit(NamedTuple):
    text: str
    cost: float


@hot
def _charge(
    tables: Tables, style: Style, best: Policy, seat: int, last_turn: bool, visits: Floats, mass: Floats, costs: Costs
) -> None:
    throws, stakes = tables.throws, best.stakes
    for mine in range(visits.shape[0]):
        for other in range(visits.shape[1]):
            position = position_at(seat, mine, other, last_turn)
            made = plan(tables, style, position)
            row, start = locate(tables, best, position, minimum(tables, mine > 0))
            mass[0, 6], level, levels = visits[mine, other], 0, 1
            while level < levels:
                for dice in range(1, 7):
                    often, mass[level, dice] = mass[level, dice], 0.0
                    if often < _TOO_RARE or level >= stakes.horizon:
                        continue
                    thrown_worth, throw = 0.0, as_int64(throws.first_class[dice])
                    while throw < throws.first_class[dice + 1]:
                        right_worth = stakes.banked[stakes.start[row]]
                        if throws.left[throw]:
                            choice = decide(tables, style, made, throw, level)
                            right, _ = best_option(throws, best, row, start + level, throw)
                            to, left = level + throws.points[choice.option], throws.left[choice.option]
                            right_to, right_left = start + level + throws.points[right], throws.left[right]
                            right_worth = bank_worth(stakes, row, right_to) + advantage(best, row, right_to, right_left)
                            gain, share = advantage(best, row, start + to, left), often * throws.chance[throw]
                            banks = share * bank_chance(style, choice)
                            missed = right_worth - gain - bank_worth(stakes, row, start + to)
                            costs.keeping[dice, left, right_left] += share * missed
                            costs.banking[left, to] += banks * gain
                            if share > banks:
                                mass[to, left] += share - banks
                                levels = max(levels, to + 1)
                        thrown_worth += throws.chance[throw] * right_worth
                        throw = as_int64(throws.end[throw])
                    if level and not advantage(best, row, start + level, dice):
                        costs.throwing[dice, level] += often * (bank_worth(stakes, row, start + level) - thrown_worth)
                level += 1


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
    size = best.stakes.horizon + int(tables.throws.points.max()) + 1

    def charge(game: tuple[Seat, Odds]) -> Costs:
        player, odds = game
        costs = Costs(np.zeros((7, size)), np.zeros((7, size)), np.zeros((7, 7, 7)))
        for last_turn, visits in enumerate((odds.visits, odds.last_visits)):
            often = visits[player.seat] / len(games)
            _charge(tables, player.style, best, player.seat, bool(last_turn), often, np.zeros((size, 7)), costs)
        return costs

    costs = Costs(*(np.sum(parts, axis=0) for parts in zip(*in_threads(charge, games), strict=True)))
    found = []
    for dice in range(1, 7):
        for verb, by_level in (("banks with", costs.banking[dice]), ("throws on with", costs.throwing[dice])):
            found.append(Habit(f"{verb} {_dice(dice)} at {_usual_points(by_level, tables.unit)}", by_level.sum()))
        for (left, right), cost in np.ndenumerate(costs.keeping[dice]):
            kept, better = (dice - count % 6 for count in (left, right))
            what = f"where {better} would be better" if kept != better else "but not the best ones"
            found.append(Habit(f"keeps {kept} of {_dice(dice)} {what}", cost))
    return sorted((Habit(text, float(cost)) for text, cost in found if cost > 1e-7), key=lambda h: -h.cost)
