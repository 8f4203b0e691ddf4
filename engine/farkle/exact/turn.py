"""The exact distribution of what a persona banks in one turn, for each of its plans.

Probability is pushed from level to level through the persona's own `decide`. Plans that differ only in
`win_at` share that pass: a turn runs the same until its peak (the turn plus the most points on offer) reaches
`win_at`, so the pass keeps each ending apart by its peak and every `win_at` is read off afterwards.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, as_int64, hot, inner, kernel
from engine.errors import UserError
from engine.farkle.exact.limits import SIMULATE
from engine.farkle.style import NEVER, Style, TurnPlan, bank_chance, decide, most_forgone
from engine.farkle.tables import Tables
from engine.threads import in_threads

# A pass stops when the chance still in play is this small a part of the chance banked.
CUT_OFF = 1e-13
_MOST_ENTRIES = 200_000_000
_PASSES_PER_THREAD = 500
FARKLED, CUT, BANKED = range(3)


class Turns(NamedTuple):
    """One distribution for each plan."""

    farkle: Floats
    wins: Floats  # on the spot, by endgame sense
    lost: Floats  # cut off
    scores: Floats  # 1 - farkle, summed up so that a tiny chance keeps its digits
    least: Ints  # the level of the first entry in `banks`
    start: Ints  # where the plan's entries start in `banks`; the next plan's start ends them
    banks: Floats


class _Pass(NamedTuple):
    """Working space. An excess is the peak minus the level."""

    throwing: Floats  # by level, dice and excess
    banked: Floats  # by level and excess
    depth: Ints  # by level: one more than the greatest excess
    ended: Floats  # by FARKLED, CUT or BANKED, and by peak
    running: Floats  # by excess: the sum up to it, of what is about to be thrown


@inner
def _throw(
    tables: Tables, style: Style, plan: TurnPlan, level: int, dice: int, space: _Pass
) -> tuple[float, float, int]:
    """Throw these dice at this level. Returns the chance banked, the chance farkled and the levels touched."""
    throws, (throwing, banked, depth, ended, running) = tables.throws, space
    masses, deepest, watch_peak = throwing[level, dice], depth[level] - 1, banked.shape[1] > 1
    safe, farkled, levels, throw = 0.0, 0.0, 0, as_int64(throws.first_class[dice])
    while throw < throws.first_class[dice + 1]:
        chance, most = throws.chance[throw], throws.points[throw]
        if throws.left[throw]:
            choice = decide(tables, style, plan, throw, level)
            kept, left, banks = throws.points[choice.option], throws.left[choice.option], bank_chance(style, choice)
            # Every excess that this throw's own offer passes comes to the same peak, so they go as one.
            lumped = min(most, deepest)
            for excess in range(lumped, deepest + 1):
                share = chance * (running[excess] if excess == lumped else masses[excess])
                if share:
                    to, beyond = level + kept, (max(excess, most) - kept) * watch_peak
                    throwing[to, left, beyond] += share - share * banks
                    banked[to, beyond] += share * banks
                    depth[to], levels = max(depth[to], beyond + 1), max(levels, to + beyond + 1)
            safe += chance * running[deepest] * banks
        else:
            for excess in range(deepest + 1):
                ended[FARKLED, level + excess] += chance * masses[excess]
            farkled += chance * running[deepest]
        throw = as_int64(throws.end[throw])
    return safe, farkled, levels


@hot
def _follow(tables: Tables, style: Style, plan: TurnPlan, stop: int, space: _Pass) -> int:
    """Follow a turn up to level `stop`, and return how many levels it touched."""
    throwing, banked, depth, ended, running = space
    throwing[0, 6, 0], depth[0] = 1.0, 1
    in_play, safe, level, levels = 1.0, 0.0, 0, 1
    while level < levels:
        follow = level < stop and in_play > CUT_OFF * safe
        for dice in range(1, 7):
            total = 0.0
            for excess in range(depth[level]):
                total += throwing[level, dice, excess]
                running[excess] = total
            if total and follow:
                banks, farkles, touched = _throw(tables, style, plan, level, dice, space)
                in_play, safe, levels = in_play - banks - farkles, safe + banks, max(levels, touched)
            for excess in range(depth[level] * (total > 0)):
                ended[CUT, level + excess] += throwing[level, dice, excess] * (not follow)
                throwing[level, dice, excess] = 0.0
        for excess in range(depth[level]):
            ended[BANKED, level + excess] += banked[level, excess]
        level += 1
    return levels


@kernel
def _distributions(tables: Tables, style: Style, plans: Ints, passes: Ints, horizon: int, width: int) -> Turns:
    """Plans `passes[i]` up to `passes[i + 1]` differ only in `win_at`, which rises."""
    most = tables.throws.points.max()
    size, count = horizon + most + 1, passes[-1] - passes[0]
    space = _Pass(
        np.zeros((size, 7, width)),
        np.zeros((size, width)),
        np.zeros(size, np.int64),
        np.zeros((3, size)),
        np.zeros(width),
    )
    totals, least, start = np.zeros((4, count)), np.zeros(count, np.int64), np.zeros(count + 1, np.int64)
    banks, used = np.empty(64 * count + size), 0
    for group in range(len(passes) - 1):
        row, shift, minimum, furthest = plans[passes[group + 1] - 1]
        levels = _follow(tables, style, TurnPlan(row, shift, minimum, NEVER), min(furthest, horizon), space)
        low, high = 0, levels
        while high and not space.ended[BANKED, high - 1]:
            high -= 1
        while low < high and not space.banked[low, : space.depth[low]].any():
            low += 1
        # From each peak up, and below each peak.
        above, below = np.zeros(levels + 1), np.zeros((3, levels + 1))
        for peak in range(levels):
            down = levels - 1 - peak
            above[down] = above[down + 1] + space.ended[0, down] + space.ended[1, down] + space.ended[2, down]
            for way in range(3):
                below[way, peak + 1] = below[way, peak] + space.ended[way, peak]

        for index in range(passes[group] - passes[0], passes[group + 1] - passes[0]):
            win_at = min(plans[passes[0] + index, 3], levels)
            wins, lost = above[win_at], below[CUT, win_at]
            totals[0, index], totals[1, index], totals[2, index] = below[FARKLED, win_at], wins, lost
            totals[3, index] = wins + lost + below[BANKED, win_at]
            if used + size > len(banks):
                banks = np.concatenate((banks, np.empty(len(banks))))
            for level in range(low, min(high, win_at)):
                banks[used] = space.banked[level, 0]
                for excess in range(1, min(space.depth[level], win_at - level)):
                    banks[used] += space.banked[level, excess]
                used += 1
            least[index], start[index + 1] = low, used

        for level in range(levels):
            space.banked[level, : space.depth[level]] = 0.0
        space.depth[:levels], space.ended[:, :levels] = 0, 0.0
    return Turns(totals[0], totals[1], totals[2], totals[3], least, start, banks[:used])


def distributions(tables: Tables, style: Style, plans: Ints, horizon: int) -> tuple[Ints, Turns]:
    """For rows of `Plan` fields: where each plan's distribution is, and the distinct distributions."""
    order = np.lexsort(plans.T[::-1])
    changes = np.diff(plans[order], axis=0, prepend=-NEVER) != 0
    distinct = changes.any(axis=1)
    index = np.empty(len(plans), np.int64)
    index[order] = np.cumsum(distinct) - 1
    unique = plans[order[distinct]]
    if len(unique) * (tables.target // 2) > _MOST_ENTRIES:
        raise UserError(f"This persona plays {len(unique)} different turns, too many to hold in memory. {SIMULATE}")
    passes = np.append(np.flatnonzero(changes[distinct, :3].any(axis=1)), len(unique))
    batches = [passes[at : at + _PASSES_PER_THREAD + 1] for at in range(0, len(passes) - 1, _PASSES_PER_THREAD)]
    width = most_forgone(tables, style) + 1 if (unique[:, 3] != NEVER).any() else 1
    parts = in_threads(lambda batch: _distributions(tables, style, unique, batch, horizon, width), batches)
    if len(parts) == 1:
        return index, parts[0]
    joined = Turns(*map(np.concatenate, zip(*parts, strict=True)))
    lengths = np.concatenate([[0], *(np.diff(part.start) for part in parts)])
    return index, joined._replace(start=np.cumsum(lengths))
