"""A second solver that shares no logic with the engine: value iteration over every state of a tiny game.

It covers two players and the ending `immediate`, with a `score_floor` if there is a penalty.
"""

import math
from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from engine.farkle.die import ORDINARY
from tests.engine.farkle.brute_force import JOKER, scorer, subsets, wins

STEP = 50


@cache
def _offers(rules, whole, hand):
    """The chance of each outcome of a throw: "win", or the set of (steps, hand left) that it offers."""
    keeps, chances = scorer(rules), Counter()
    sides = [[(JOKER if die.joker and face == 1 else face, die.id) for face in range(1, 7)] for die in hand]
    weights = product(*[[weight / sum(die.weights) for weight in die.weights] for die in hand])
    throws, by_id = Counter(), {die.id: die for die in hand}
    for throw, parts in zip(product(*sides), weights, strict=True):
        throws[tuple(sorted(throw))] += math.prod(parts)
    for throw, chance in throws.items():
        faces, options = tuple(face for face, _ in throw), set()
        legal = keeps(faces)
        for kept in subsets(throw):
            if points := legal.get(tuple(face for face, _ in kept)):
                rest = sorted(name for _, name in (Counter(throw) - Counter(kept)).elements())
                options.add((points // STEP, tuple(by_id[name] for name in rest) or whole))
        chances["win" if wins(rules, faces) else frozenset(options)] += chance
    return chances


def _hands(rules, dice):
    """The whole set, and what each of its hands offers."""
    whole = tuple(sorted(dice or [ORDINARY] * rules.dice, key=lambda die: die.id))
    return whole, {hand: _offers(rules, whole, hand) for hand in sorted(subsets(whole), key=len)}


def _throw(chances, deciding, farkled):
    """The worth of a throw by the turn so far. A turn past the last of `deciding` counts as the last."""
    worth = cache(lambda steps, left: deciding[left].take(np.arange(len(deciding[left])) + steps, 0, mode="clip"))
    return sum(
        chance * (1 if offer == "win" else np.max([worth(*each) for each in offer], 0) if offer else farkled)
        for offer, chance in chances.items()
    )


def mean_turn(rules, dice, top):
    """The most points a turn, if no more than `top` count. It knows no minimum, penalty or rule on hot dice."""
    whole, offers = _hands(rules, dice)
    banking = np.arange(0.0, top + 1, STEP)
    deciding, before, mean = dict.fromkeys(offers, banking), -1.0, 0.0
    while mean - before > 1e-11:
        for hand, chances in offers.items():
            deciding[hand] = np.maximum(banking, _throw(chances, deciding, 0.0))
        before, mean = mean, deciding[whole][0]
    return mean


def after_farkle(rules, player):
    score, opened, streak = player
    if not rules.farkle_penalty:
        return player
    if streak + 1 < rules.penalty_after:
        return score, opened, streak + 1
    return 0 if rules.farkle_penalty == "all" else max(score - rules.farkle_penalty, rules.score_floor), opened, 0


def first_player_win(rules, first=(), second=()):
    lowest = 0 if rules.farkle_penalty in (0, "all") else rules.score_floor
    streaks = range(rules.penalty_after if rules.farkle_penalty else 1)
    players = list(product(range(lowest, rules.target, STEP), (False, True), streaks))
    players = [(score, opened, streak) for score, opened, streak in players if opened or score <= 0]
    place = {player: number for number, player in enumerate(players)}
    # At the top level every bank is allowed and wins, so higher turns are the same.
    top = -(-max(rules.target - lowest, rules.min_bank, rules.opening) // STEP)
    turns = np.arange(top + 1)
    farkled = [place[after_farkle(rules, each)] for each in players]
    banked = np.array([[place.get((score + STEP * turn, True, 0), -1) for score, _, _ in players] for turn in turns])
    allowed = STEP * turns[:, None] >= [max(rules.min_bank, rules.opening * (not opened)) for _, opened, _ in players]
    sides = [_hands(rules, dice) for dice in ((first,) if first == second else (first, second))]

    shape = (top + 1, len(players), len(players))  # by turn, me and opponent
    throwing = [{hand: np.full(shape, 0.5) for hand in offers} for _, offers in sides]
    while True:
        change = 0.0
        for side, (whole, offers) in enumerate(sides):
            own, theirs = throwing[side], throwing[side - 1][sides[side - 1][0]]
            waiting = np.vstack([1 - theirs[0].T, np.ones(len(players))])  # the last row has won
            banking = waiting[banked] * allowed[:, :, None]
            for hand, chances in offers.items():
                deciding = {left: np.maximum(worth, banking) for left, worth in own.items()}
                if rules.hot_dice == "must_throw":
                    deciding[whole] = own[whole]
                before, own[hand] = own[hand], np.broadcast_to(_throw(chances, deciding, waiting[farkled]), shape)
                change = max(change, abs(own[hand] - before).max())
        if change < 1e-10:
            one, two = (place[max(start, 0), start > 0, 0] for start in (-rules.head_start, rules.head_start))
            return throwing[0][sides[0][0]][0, one, two]
