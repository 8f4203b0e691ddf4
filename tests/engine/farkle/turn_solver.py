"""A second solver for the rules that change a turn's course: value iteration over every state of a tiny game.

It shares no logic with the engine. It covers two players with ordinary dice, and a `score_floor` if there is a penalty.
"""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from tests.engine.farkle.brute_force import scorer, subsets, wins
from tests.engine.farkle.plain_solver import STEP, after_farkle


@cache
def _scorers(rules):
    any_set = scorer(replace(rules, keep="any", no_meld=0))
    return scorer(rules), cache(lambda dice: any_set(dice).get(dice) if dice else 0)


def sets_to_keep(rules, throw, triple=()):
    """{kept dice: (points, the triple after them)} for a sorted throw."""
    keeps, value = _scorers(rules)
    if not triple:
        alike = {kept: (max(kept, key=kept.count),) * max(map(kept.count, kept)) for kept in keeps(throw)}
        return {
            kept: (points, alike[kept] if rules.add_to_triple and len(alike[kept]) > 2 else ())
            for kept, points in keeps(throw).items()
        }
    found = {}
    for kept in subsets(throw):
        for joining in range(kept.count(triple[0]) + 1):
            grown = triple + triple[:1] * joining
            rest = tuple(sorted((Counter(kept) - Counter(triple[:1] * joining)).elements()))
            gain = (value(grown) or 0) - (value(triple) or 0)
            if value(rest) is not None and (gain > 0 or not joining):
                found[kept] = max(found.get(kept, (0, ())), (gain + value(rest), grown))
    most = max(map(len, found), default=0)
    return {kept: own for kept, own in found.items() if rules.keep == "any" or len(kept) == most}


def _hands(rules):
    """For each (dice, triple) that can come up, the chance of "win" and of each set of (steps, hand left)."""
    whole = (rules.dice, ())
    found, open_ = {}, {whole, *((dice, ()) for dice in range(1, rules.dice))}
    while open_:
        dice, triple = hand = open_.pop()
        found[hand] = Counter()
        for throw, ways in Counter(tuple(sorted(each)) for each in product(range(1, 7), repeat=dice)).items():
            options = frozenset(
                (points // STEP, (dice - len(kept), grown) if len(kept) < dice else whole)
                for kept, (points, grown) in sets_to_keep(rules, throw, triple).items()
            )
            found[hand]["win" if wins(rules, throw) else options] += ways / 6**dice
            open_ |= {left for _, left in options} - found.keys()
    return whole, dict(sorted(found.items()))


def first_player_win(rules, top):
    """A turn of more than `top` steps counts as that."""
    (whole, hands), is_exact = _hands(rules), rules.landing == "exact"
    lowest = 0 if rules.farkle_penalty in (0, "all") else rules.score_floor
    streaks = range(rules.penalty_after if rules.farkle_penalty else 1)
    movers = list(product(range(lowest, rules.target, STEP), (False, True), streaks))
    movers = [(score, opened, streak) for score, opened, streak in movers if opened or score <= 0]
    players = movers + [(rules.target + STEP * more, True, 0) for more in range(top)]
    place, count = {player: number for number, player in enumerate(players)}, len(movers)
    # All tables are by turn, me and opponent.
    turn, me = STEP * np.arange(top + 1)[:, None, None], np.array(movers)[None, :, None]
    score, opened, other = me[..., 0], me[..., 1] > 0, np.array(players)[:, 0]
    lands, is_past = is_exact & (score + turn == rules.target), is_exact & (score + turn > rules.target)
    may_bank = (turn > 0) & (turn >= np.maximum(rules.min_bank, rules.opening * ~opened))
    may_take = rules.piggyback & (opened | (not rules.opening)) & ~lands & ~is_past
    banked = np.vectorize(lambda points: place.get((points, True, 0), 0))(score + turn)
    farkled = [place[after_farkle(rules, each)] for each in movers]
    throwing = [{hand: np.full((top + 1, count, len(players)), 0.5) for hand in hands} for _ in range(2)]

    def banking(seat, dice):
        theirs = throwing[1 - seat]
        waiting = 1 - np.maximum(theirs[whole][:1], theirs[dice, ()] * may_take)
        if rules.ending == "immediate" or (rules.ending == "equal_turns" and seat):
            waiting[:, :, count:] = 1
        last = (np.sign(score + turn - other[count:]) + 1) / 2
        return np.concatenate([np.take_along_axis(waiting.swapaxes(1, 2), banked, 1), last], axis=2)

    while True:
        change = 0.0
        for seat, own in enumerate(throwing):
            losing = np.pad(1 - throwing[1 - seat][whole][0].T[farkled], ((0, 0), (0, top)))
            banks = {dice: banking(seat, dice) for dice in range(1, rules.dice + 1)}

            @cache
            def keeping(steps, left, own=own, banks=banks):
                allowed = may_bank & (left != whole or rules.hot_dice == "may_bank")
                worth = np.where(lands, banks[left[0]], np.maximum(own[left], banks[left[0]] * allowed))
                return np.where(is_past, -1, worth).take(np.arange(top + 1) + steps, 0, mode="clip")

            for hand, chances in hands.items():
                best = [
                    (chance, 1 if offer == "win" else np.max([keeping(*each) for each in offer], 0) if offer else -1)
                    for offer, chance in chances.items()
                ]
                hits, miss = sum(p * np.maximum(worth, 0) for p, worth in best), sum(p * (w < 0) for p, w in best)
                before, own[hand] = own[hand], losing
                for _ in range(rules.last_die_tries if hand[0] == 1 else 1):
                    own[hand] = hits + miss * own[hand]
                change = max(change, abs(own[hand] - before).max())
        if change < 1e-9:
            one, two = (place[max(start, 0), start > 0, 0] for start in (-rules.head_start, rules.head_start))
            return throwing[0][whole][0, one, two]
