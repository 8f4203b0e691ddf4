"""A second scorer that shares nothing with the engine: it tries every way to split every subset."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement

JOKER = 7


def faces_of_a(pattern, dice):
    """For each way in which exactly these dice show the pattern, the face of its `a`."""
    if len(pattern) != len(dice):
        return []
    if pattern.isdigit():
        return [None] * (sorted(pattern) == sorted(map(str, dice)))
    if sorted(Counter(pattern).values()) != sorted(Counter(dice).values()):
        return []
    return [face for face in set(dice) if dice.count(face) == pattern.count("a")]


def subsets(throw):
    return {each for size in range(1, len(throw) + 1) for each in combinations(throw, size)}


def readings(dice):
    """The sorted real dice that these can stand for as one meld or pattern."""
    real = tuple(face for face in dice if face != JOKER)
    if real != dice and (len(dice) < 3 or not real):
        return set()
    return {tuple(sorted(real + faces)) for faces in combinations_with_replacement(range(1, 7), dice.count(JOKER))}


def wins(rules, throw):
    shown = (real for dice in subsets(throw) for real in readings(dice))
    return bool(rules.instant_win) and any(faces_of_a(each, real) for real in shown for each in rules.instant_win)


def one_meld(rules, dice):
    for kind in (str.isdigit, str.isalpha):
        values = [
            worth if isinstance(worth, int) else worth[face - 1]
            for pattern, worth in rules.patterns.items()
            for face in faces_of_a(pattern, dice)
            if kind(pattern)
        ]
        if values:
            return max(values)
    return named_meld(rules, dice)


def named_meld(rules, dice):
    counts, face = sorted(Counter(dice).values()), dice[0]
    if len(dice) == 1:
        return {1: rules.single_one, 5: rules.single_five}.get(face, 0)
    if len(counts) == 1 and len(dice) >= 3:
        triple = rules.triple_ones if face == 1 else face * rules.triple_per_pip
        if len(dice) == 3:
            return triple
        flat = {4: rules.flat_four, 5: rules.flat_five, 6: rules.flat_six}[len(dice)]
        ways = {"double": triple * 2 ** (len(dice) - 3), "add": triple * (len(dice) - 2), "flat": flat, "none": 0}
        return ways[rules.of_a_kind]
    straights = {"12345": rules.low_straight, "23456": rules.high_straight, "123456": rules.full_straight}
    shapes = {(2, 2, 2): rules.three_pairs, (2, 4): rules.four_plus_pair, (3, 3): rules.two_triples}
    return straights.get("".join(map(str, dice))) or shapes.get(tuple(counts), 0)


def scorer(rules):
    """A function from a sorted throw to {kept dice: points}."""
    real_value = cache(lambda dice: one_meld(rules, dice))
    value = cache(lambda dice: max(map(real_value, readings(dice)), default=0))

    @cache
    def best_split(dice):
        best = -float("inf") if dice else 0
        for size in range(1, len(dice) + 1):
            for places in combinations(range(len(dice)), size):
                if points := value(tuple(dice[at] for at in places)):
                    best = max(best, points + best_split(tuple(d for at, d in enumerate(dice) if at not in places)))
        return best

    def keeps(throw):
        legal = {each: best_split(each) for each in subsets(throw) if best_split(each) > 0}
        if rules.keep == "all":
            legal = {each: points for each, points in legal.items() if len(each) == max(map(len, legal))}
        earns = rules.no_meld and len(throw) == rules.dice and set(throw) != {JOKER}
        return legal or ({throw: rules.no_meld} if earns else {})

    return keeps
