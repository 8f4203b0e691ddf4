"""The exact distribution of what a persona banks in one turn, for each of its plans.

Probability is pushed from level to level through the persona's own moves. Plans that differ only in
`win_at` share that pass: a turn runs the same until its peak (the turn plus the most points on offer) reaches
`win_at`, so the pass keeps each ending apart by its peak and every `win_at` is read off afterwards. Hot dice that
must be thrown carry a turn past `win_at`, and exact landing bars sets below it. So under those rules each plan has its
own pass, which forks from the one before it where a throw can first reach `win_at`. A solved policy takes the way of
`policy_turn` instead.
"""

from typing import NamedTuple

import numpy as np

from engine.compiled import Floats, Ints, apart, as_int64, inner, kernel, subkernel
from engine.errors import BeyondExactError
from engine.farkle.die import DiceSet
from engine.farkle.exact.board import CUT_OFF, Turns, joined
from engine.farkle.exact.lone_turn import reach, too_long
from engine.farkle.exact.moves import VECTOR, WINS, Moves, banking_chance, classes_of, forget, new_moves, update
from engine.farkle.exact.policy_turn import follow_policy, plays_by_position, tail_under
from engine.farkle.exact.vectors import anywhere, load, store, zeros
from engine.farkle.position import may_bank
from engine.farkle.rules import Rules
from engine.farkle.style import NEVER, Style, TurnPlan, most_forgone
from engine.farkle.tables import Tables, compile_rules
from engine.threads import in_threads

_MOST_ENTRIES = 200_000_000
# Turns are first followed up to the former level, and then twice as far each time that this cut too much off.
USUAL_LEVELS, _MOST_LEVELS = 2**12, 2**18
_CLASSES_PER_THREAD = 50_000  # counted once for each pass
_FORKED_LEVELS = 16  # a thread's first pass has nothing to fork from, so it gets one more for every so many levels
FARKLED, CUT, BANKED, WON = range(4)


class _Progress(NamedTuple):
    in_play: float
    safe: float  # the chance banked or won
    level: int  # the next one to follow
    levels: int  # touched so far


class _Pass(NamedTuple):
    """Working space. An excess is the peak minus the level."""

    arriving: Floats  # flat, by excess, level and slot
    banked: Floats  # by level and excess: the sum up to that excess
    ended: Floats  # by FARKLED, CUT, BANKED or WON, and by peak
    throwing: Floats  # by hand and excess, at the level in hand
    running: Floats  # by excess: the sum up to it, of what is about to be thrown


@inner
def _shares_passes(tables: Tables) -> bool:
    return may_bank(tables, tables.whole) and not tables.lands


@inner
def _arrive(bank_chance: float, moves: Moves, level: int, depth: int, space: _Pass) -> tuple[float, float, int]:
    """Split up what reaches this level. Returns the chances banked and won, and the excesses in use."""
    arriving, banked, won, used = space.arriving, 0.0, space.arriving[level * moves.slots + WINS], 0
    if won:
        space.ended[WON, level] += won
    for excess in range(depth):
        at = (excess * len(space.banked) + level) * moves.slots
        some = load(arriving, at, VECTOR)
        for more in range(VECTOR, moves.slots, VECTOR):
            some += load(arriving, at + more, VECTOR)
        if anywhere(some > 0):
            slots, banks = arriving[at:], 0.0
            for hand in range(1, moves.banking):
                space.throwing[hand, excess] = slots[hand] + slots[moves.banking + hand] * (1 - bank_chance)
                banks += slots[moves.banking + hand] * bank_chance
            for more in range(0, moves.slots, VECTOR):
                store(arriving, at + more, zeros(arriving, VECTOR))
            space.ended[BANKED, level + excess] += banks
            banked, used = banked + banks, excess + 1
        space.banked[level, excess] = banked
    return banked, won, used


@inner
def _is_thrown(space: _Pass, hand: int, used: int) -> bool:
    excess = 0
    while excess < used and not space.throwing[hand, excess]:
        excess += 1
    return excess < used


@inner
def _throw(moves: Moves, level: int, hand: int, deepest: int, space: _Pass) -> None:
    """Pass on the chance of throwing this hand at this level to wherever each move leads."""
    ahead, plane = space.arriving[level * moves.slots :], len(space.banked) * moves.slots
    classes = classes_of(moves, hand)
    if len(space.running) == 1:
        often = space.running[0]
        for index in classes:
            ahead[moves.place[index]] += moves.chance[index] * often
        return
    for index in classes:
        # Every excess that this throw's own offer passes comes to the same peak, so they go as one.
        most, chance = as_int64(moves.most[index]), moves.chance[index]
        at = moves.place[index] + plane * as_int64(moves.forgone[index])
        ahead[np.uint64(at)] += chance * space.running[min(most, deepest)]
        for excess in range(most + 1, deepest + 1):
            ahead[np.uint64(at + plane * (excess - most))] += chance * space.throwing[hand, excess]


@apart
def _follow(
    tables: Tables, style: Style, plan: TurnPlan, stop: int, pause: int, moves: Moves, space: _Pass, so_far: _Progress
) -> _Progress:
    """Go on with a turn until it ends or comes to level `pause`. From level `stop` up, nothing is thrown."""
    forget(moves)
    (in_play, safe, level, levels), depth = so_far, 1
    while level < min(levels, pause):
        banked, won, used = _arrive(banking_chance(tables, style, plan, level), moves, level, depth, space)
        space.banked[level, depth:] = banked
        in_play, safe = in_play - banked - won, safe + banked + won
        follow = level < stop and in_play > CUT_OFF * safe
        for hand in range(1, moves.banking if used else 1):
            if follow and level >= moves.due[hand] and _is_thrown(space, hand, used):
                depth = min(max(depth, update(tables, style, plan, level, hand, moves) + 1), len(space.running))
            total, ending, share = 0.0, FARKLED if follow else CUT, moves.farkle[hand] if follow else 1.0
            wins = moves.wins[hand] * follow
            for excess in range(used):
                total += space.throwing[hand, excess]
                space.running[excess] = total
                space.ended[ending, level + excess] += share * space.throwing[hand, excess]
                if wins:
                    space.ended[WON, level + excess] += wins * space.throwing[hand, excess]
            if total and follow:
                _throw(moves, level, hand, used - 1, space)
                in_play, levels = in_play - (share + wins) * total, max(levels, level + moves.longest + 1)
            space.throwing[hand, :used] = 0.0
        level += 1
    return _Progress(in_play, safe, level, levels)


@inner
def _sum_by_peak(ended: Floats, known: int, levels: int, above: Floats, below: Floats) -> None:
    """Sum up all endings from each peak up, and each way of ending below each peak, for the peaks from `known`."""
    above[levels] = total = 0.0
    farkled, cut, banked, won = below[:, known]
    for peak in range(known, levels):
        down = np.uint64(levels - 1 - peak + known)
        above[down] = total = total + (ended[FARKLED, down] + ended[CUT, down] + ended[BANKED, down] + ended[WON, down])
        below[FARKLED, peak + 1] = farkled = farkled + ended[FARKLED, peak]
        below[CUT, peak + 1] = cut = cut + ended[CUT, peak]
        below[BANKED, peak + 1] = banked = banked + ended[BANKED, peak]
        below[WON, peak + 1] = won = won + ended[WON, peak]


@subkernel
def _copy(source: Floats, target: Floats) -> Floats:
    """To the start of the target. Assigning to a slice would compile numba's strings, for its error message."""
    for index in range(len(source)):
        target[index] = source[index]
    return target


@kernel
def _distributions(
    tables: Tables, style: Style, plans: Ints, passes: Ints, horizon: int, moves: Moves, space: _Pass
) -> Turns:
    """Plans `passes[i]` up to `passes[i + 1]` differ only in `win_at`, which rises."""
    (size, width), count = space.banked.shape, passes[-1] - passes[0]
    shared = _shares_passes(tables)
    totals, spans = np.zeros((4, count)), np.zeros((3, count), np.int64)
    banks, start, used = np.empty(128 * (count if width > 1 else len(passes)) + size), 0, 0
    above, below = np.empty(size + 1), np.zeros((4, size + 1))
    plan, fork, ahead, levels = TurnPlan(-1, 0, 0, 0), _Progress(1.0, 0.0, 0, 1), np.zeros(0), 0
    for group in range(len(passes) - 1):
        row, shift, minimum, furthest = plans[passes[group + 1] - 1]
        if (row, shift, minimum) == (plan.row, plan.shift, plan.minimum):
            _copy(ahead, space.arriving[fork.level * moves.slots :])
        else:
            fork, space.arriving[tables.whole] = _Progress(1.0, 0.0, 0, 1), 1.0
        known = fork.level
        space.ended[:, known:levels] = 0.0
        own, stop = (NEVER, min(furthest, horizon)) if shared else (furthest, horizon)
        plan = TurnPlan(row, shift, minimum, own)
        if not shared:
            fork = _follow(tables, style, plan, stop, own - moves.longest, moves, space, fork)
            rest = space.arriving[fork.level * moves.slots : fork.levels * moves.slots]
            ahead = _copy(rest, np.empty(len(rest)))
        levels = _follow(tables, style, plan, stop, NEVER, moves, space, fork).levels
        low, high = 0, levels
        while high and not space.banked[high - 1, width - 1]:
            high -= 1
        while low < high and not space.banked[low, width - 1]:
            low += 1
        _sum_by_peak(space.ended, known, levels, above, below)

        last = passes[group + 1] - passes[0] - 1
        for index in range(last, passes[group] - passes[0] - 1, -1):
            win_at = min(plans[passes[0] + index, 3], levels) if shared else levels
            wins, lost = above[win_at] + below[WON, win_at], below[CUT, win_at]
            totals[0, index], totals[1, index], totals[2, index] = below[FARKLED, win_at], wins, lost
            totals[3, index] = wins + lost + below[BANKED, win_at]
            entries = max(min(high, win_at) - low, 0)
            # If no points are ever passed up, the banks of a lower `win_at` are the first ones of the highest.
            if width > 1 or index == last:
                if used + size > len(banks):
                    banks = _copy(banks, np.empty(2 * len(banks)))
                start, used = used, used + max(entries, 1)
                banks[start] = 0.0  # a plan without banks still takes up an entry
                for level in range(low, low + entries):
                    banks[start + level - low] = space.banked[level, min(width, win_at - level) - 1]
            spans[0, index], spans[1, index], spans[2, index] = low, start, start + entries
    return Turns(totals[0], totals[1], totals[2], totals[3], spans[0], spans[1], spans[2], banks[:used])


def distributions(rules: Rules, dice: DiceSet, style: Style, plans: Ints) -> tuple[Turns, int]:
    """One distribution for each row of `TurnPlan` fields, and the level up to which they were followed.

    The rows are distinct and sorted.
    """
    most = max(USUAL_LEVELS, style.policy.stakes.horizon * style.policy.by_score)
    while most <= _MOST_LEVELS:
        horizon = reach(rules, dice, most)
        if plays_by_position(style):
            turns = follow_policy(rules, dice, style.policy, plans, horizon)
        else:
            turns = _follow_plans(rules, dice, style, plans, horizon)
        if horizon < most or (turns.lost <= 10 * tail_under(rules) * turns.scores).all():
            return turns, horizon
        most *= 2
    raise too_long(dice)


def _follow_plans(rules: Rules, dice: DiceSet, style: Style, plans: Ints, horizon: int) -> Turns:
    tables = compile_rules(rules, dice)
    if len(plans) * (tables.target // 2) > _MOST_ENTRIES:
        raise BeyondExactError(f"This persona plays {len(plans)} different turns, too many to hold in memory.")
    shared = _shares_passes(tables)
    differs = (plans[1:, :3] != plans[:-1, :3]).any(axis=1) | (not shared)
    passes = np.flatnonzero(np.concatenate([[True], differs, [True]]))
    width = most_forgone(tables, style) + 1 if shared and (plans[:, 3] != NEVER).any() else 1
    each = max(
        _CLASSES_PER_THREAD // (int(tables.throws.number[-1]) + 1), 20, 0 if shared else horizon // _FORKED_LEVELS
    )

    def follow(at: int) -> Turns:
        moves = new_moves(tables.throws)
        size = horizon + moves.longest + 1
        if horizon > USUAL_LEVELS and width * size * moves.slots > _MOST_ENTRIES:
            raise too_long(dice)
        space = _Pass(
            arriving=np.zeros(width * size * moves.slots),
            banked=np.zeros((size, width)),
            ended=np.zeros((4, size)),
            throwing=np.zeros((moves.banking, width)),
            running=np.zeros(width),
        )
        return _distributions(tables, style, plans, passes[at : at + each + 1], horizon, moves, space)

    parts = in_threads(follow, range(0, len(passes) - 1, each))
    return parts[0] if len(parts) == 1 else joined([parts])
