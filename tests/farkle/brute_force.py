"""A second scorer that shares nothing with the engine: it tries every way to split every subset."""

from collections import Counter
from functools import cache
from itertools import combinations


def one_meld(rules, dice):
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

    @cache
    def best_split(dice):
        best = -float("inf") if dice else 0
        for size in range(1, len(dice) + 1):
            for places in combinations(range(len(dice)), size):
                if points := one_meld(rules, tuple(dice[at] for at in places)):
                    best = max(best, points + best_split(tuple(d for at, d in enumerate(dice) if at not in places)))
        return best

    def keeps(throw):
        subsets = {each for size in range(1, len(throw) + 1) for each in combinations(throw, size)}
        legal = {each: best_split(each) for each in subsets if best_split(each) > 0}
        return legal or ({throw: rules.no_meld} if len(throw) == 6 and rules.no_meld else {})

    return keeps
