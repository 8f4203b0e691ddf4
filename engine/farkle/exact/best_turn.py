"""The best way to play one turn, given what each bank and a farkle are worth.

Points only rise within a turn, so the worth of every (level, dice) follows from the levels above it. Many
turns are solved side by side, with the turn as the innermost axis, where the processor works on vectors.
"""

from functools import lru_cache
from itertools import chain

import numpy as np

from engine.compiled import Floats, Ints, as_int64, frozen, hot, inner, kernel
from engine.farkle.policy import Policy, Stakes, bank_worth
from engine.farkle.rules import Rules
from engine.farkle.tables import Throws, compile_rules, leading_throws
from engine.threads import in_threads

# No way of playing gathers more than the horizon in one turn with a greater chance than this.
NEGLIGIBLE = 1e-16
_SURE = 1e-14
_NOISE = 1e-11  # what the solver's own tolerance leaves
_LANES = 64


@inner
def _top(throws: Throws, stakes: Stakes, row: int, ceiling: float) -> int:
    """The level from which banking is provably best: it beats even six dice that win unless they farkle."""
    risk = 0.0
    for throw in range(throws.first_class[6], throws.first_class[7]):
        risk += throws.chance[throw] * (throws.left[throw] == 0)
    enough = ceiling - risk * (ceiling - stakes.banked[stakes.start[row]]) - _SURE
    top = stakes.horizon
    while top > stakes.least[row] and stakes.banked[stakes.start[row] + top - 1] >= enough:
        top -= 1
    return top


@hot
def _throw_on(
    throws: Throws, worth: Floats, level: int, dice: int, farkled: Floats, best: Floats, total: Floats
) -> None:
    """Put into `total` the worth of throwing `dice` at `level`."""
    lanes = range(len(total))
    total[:] = 0.0
    throw = as_int64(throws.first_class[dice])
    while throw < throws.first_class[dice + 1]:
        end, chance = as_int64(throws.end[throw]), throws.chance[throw]
        leader = worth[level + throws.points[throw], throws.left[throw] - 1] if throws.left[throw] else farkled
        for option in range(throw + 1, end, 3):
            # Three rivals a pass, the last one repeated if need be: passes cost more than comparisons.
            second, third = min(option + 1, end - 1), min(option + 2, end - 1)
            one = worth[level + throws.points[option], throws.left[option] - 1]
            two = worth[level + throws.points[second], throws.left[second] - 1]
            three = worth[level + throws.points[third], throws.left[third] - 1]
            if third == end - 1:
                for lane in lanes:
                    total[lane] += chance * _larger(_larger(leader[lane], one[lane]), _larger(two[lane], three[lane]))
            else:
                target = best[option & 1]
                for lane in lanes:
                    target[lane] = _larger(_larger(leader[lane], one[lane]), _larger(two[lane], three[lane]))
                leader = target
        if end == throw + 1:
            for lane in lanes:
                total[lane] += chance * leader[lane]
        throw = end


@inner
def _larger(one: float, other: float) -> float:
    return one if one > other else other  # `max` minds NaNs, and so is no single instruction


@kernel
def turn_worth(throws: Throws, stakes: Stakes, rows: Ints, ceiling: float) -> Floats:
    """By level, dice left - 1 and row: the worth of the better of banking and throwing on.

    A row's level 0 holds what a farkle is worth, and no bank is worth more than `ceiling`.
    """
    lanes = (len(rows) + 7) // 8 * 8  # whole vectors
    tops, farkled = np.zeros(lanes, np.int64), np.zeros(lanes)
    for lane, row in enumerate(rows):
        tops[lane], farkled[lane] = _top(throws, stakes, row, ceiling), stakes.banked[stakes.start[row]]
    top = tops.max()
    worth = np.empty((top + throws.points.max(), 6, lanes))
    banking, total, best = np.zeros(lanes), np.zeros(lanes), np.empty((2, lanes))
    for level in range(len(worth) - 1, -1, -1):
        for lane, row in enumerate(rows):
            banking[lane] = bank_worth(stakes, row, level)
        for dice in range(1, 7):
            if level < top:
                _throw_on(throws, worth, level, dice, farkled, best, total)
            for lane in range(lanes):
                worth[level, dice - 1, lane] = _larger(total[lane] * (level < tops[lane]), banking[lane])
    return worth


def _batches(rows: Ints) -> list[Ints]:
    count = -(-len(rows) // _LANES)
    return np.array_split(rows, count + count % 2) if len(rows) > _LANES // 2 else [rows]


@hot
def _only_rises(stakes: Stakes, rows: Ints) -> bool:
    """Whether a greater bank is never worth less. More points for the same dice can then never harm."""
    for row in rows:
        highest = 0.0
        for level in range(1, stakes.horizon + 1):
            worth = bank_worth(stakes, row, level)
            if worth < highest - _NOISE:
                return False
            highest = _larger(highest, worth)
    return True


def best_turns(rules: Rules, stakes: Stakes, rows: Ints, ceiling: float = 1.0) -> Floats:
    """What each row's turn is worth at its start."""
    every, leading = compile_rules(rules).throws, leading_throws(rules)

    def solve(batch: Ints) -> Floats:
        throws = leading if _only_rises(stakes, batch) else every
        return turn_worth(throws, stakes, batch, ceiling)[0, 5, : len(batch)].copy()

    return np.concatenate(in_threads(solve, _batches(rows)))


@kernel
def _advantages(stakes: Stakes, rows: Ints, worth: Floats) -> tuple[Ints, Floats]:
    lengths = np.zeros(6 * len(rows), np.int64)
    packed, used = np.empty(worth.size, np.float32), 0
    for lane, row in enumerate(rows):
        for dice in range(6):
            for level in range(len(worth)):
                packed[used + level] = worth[level, dice, lane] - bank_worth(stakes, row, level)
                if packed[used + level] > 0:
                    lengths[6 * lane + dice] = level + 1
            used += lengths[6 * lane + dice]
    return lengths, packed[:used].copy()  # type: ignore[return-value]


def make_policy(throws: Throws, stakes: Stakes, by_score: bool, ceiling: float = 1.0) -> Policy:
    """The best moves for every row of `stakes`."""

    def solve(batch: Ints) -> tuple[Ints, Floats]:
        return _advantages(stakes, batch, turn_worth(throws, stakes, batch, ceiling))

    lengths, parts = zip(*in_threads(solve, _batches(np.arange(len(stakes.start)))), strict=True)
    first = np.cumsum(np.concatenate(list(chain([[0]], lengths))))
    return Policy(stakes, frozen(first), frozen(np.concatenate(parts), np.float32), by_score)


def climb(throws: Throws, top: int, draw: float = 0.0) -> Floats:
    """By points needed: the best chance of gathering them in one turn. One step short is worth `draw`."""
    banked = np.zeros(top + 1)
    banked[-2:] = draw, 1.0
    stakes = Stakes(frozen(banked, np.float64), frozen([0]), frozen([1]), top)
    return turn_worth(throws, stakes, np.zeros(1, np.int64), 1.0)[top::-1, 5, 0].copy()


@lru_cache(maxsize=64)
def horizon(rules: Rules) -> int:
    """The level that no turn passes with more than a negligible chance."""
    throws = compile_rules(rules).throws
    top = 8 * int(throws.points.max()) + 2
    while (chances := climb(throws, top))[-1] >= NEGLIGIBLE:
        top *= 2
    return int(np.argmax(chances < NEGLIGIBLE))
