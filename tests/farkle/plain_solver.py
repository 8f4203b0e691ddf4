"""A second solver that shares nothing with the engine: value iteration over every state of a tiny game.

It covers two players and the ending `immediate`, with a `score_floor` if there is a penalty.
"""

from collections import Counter
from itertools import product

import numpy as np

from tests.farkle.brute_force import scorer, wins

STEP = 50


def _offers(rules, count):
    """The chance of each outcome of a throw: "win", or the set of (steps, dice left) that it offers."""
    keeps, chances = scorer(rules), Counter()
    for throw, ways in Counter(tuple(sorted(each)) for each in product(range(1, 7), repeat=count)).items():
        options = frozenset((points // STEP, count - len(dice) or rules.dice) for dice, points in keeps(throw).items())
        chances["win" if wins(rules, throw) else options] += ways / 6**count
    return chances


def _after_farkle(rules, player):
    score, opened, streak = player
    if not rules.farkle_penalty:
        return player
    if streak + 1 < rules.penalty_after:
        return score, opened, streak + 1
    return 0 if rules.farkle_penalty == "all" else max(score - rules.farkle_penalty, rules.score_floor), opened, 0


def first_player_win(rules):
    lowest = 0 if rules.farkle_penalty in (0, "all") else rules.score_floor
    streaks = range(rules.penalty_after if rules.farkle_penalty else 1)
    players = list(product(range(lowest, rules.target, STEP), (False, True), streaks))
    players = [(score, opened, streak) for score, opened, streak in players if opened or score <= 0]
    place = {player: number for number, player in enumerate(players)}
    # At the top level every bank is allowed and wins, so higher turns are the same.
    top = -(-max(rules.target - lowest, rules.min_bank, rules.opening) // STEP)
    turns = np.arange(top + 1)
    farkled = [place[_after_farkle(rules, each)] for each in players]
    banked = np.array([[place.get((score + STEP * turn, True, 0), -1) for score, _, _ in players] for turn in turns])
    allowed = STEP * turns[:, None] >= [max(rules.min_bank, rules.opening * (not opened)) for _, opened, _ in players]
    offers = {count: _offers(rules, count) for count in range(1, rules.dice + 1)}

    throwing = np.full((rules.dice + 1, top + 1, len(players), len(players)), 0.5)  # by dice, turn, me and opponent
    while True:
        before = throwing.copy()
        waiting = np.vstack([1 - throwing[rules.dice, 0].T, np.ones(len(players))])  # the last row has won
        banking = waiting[banked] * allowed[:, :, None]
        for count, chances in offers.items():
            deciding = np.maximum(throwing, banking)
            if rules.hot_dice == "must_throw":
                deciding[rules.dice] = throwing[rules.dice]
            options = {option for offer in chances if offer != "win" for option in offer}
            worth = {(steps, left): deciding[left][np.minimum(turns + steps, top)] for steps, left in options}
            throwing[count] = sum(
                chance
                * (1 if offer == "win" else np.max([worth[each] for each in offer], 0) if offer else waiting[farkled])
                for offer, chance in chances.items()
            )
        if abs(throwing - before).max() < 1e-10:
            return throwing[rules.dice, 0, place[0, False, 0], place[rules.head_start, rules.head_start > 0, 0]]
