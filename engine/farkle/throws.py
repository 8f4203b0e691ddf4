"""A player's table of throws.

Throws of one hand that offer the same choices form a class. A class lists its options, which are (points, hand left)
pairs, in the order of `choices`, and is known by the index of its first option. A farkle's one option is (0, 0).
A throw that wins at once has its ordinary options too, for whatever ignores the win. Every option has its
class's entries, so the options from any one on can stand for a throw in which those before it may not be kept.

Only the chances depend on the dice's weights. Sets of one shape share every other array, so a new set costs little.
"""

from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.compiled import Floats, Ints, frozen, hot, inner
from engine.farkle.die import JOKER
from engine.farkle.hands import Hands, Shape, hand_numbers
from engine.farkle.melds import Melds
from engine.farkle.patterns import Dice
from engine.farkle.scoring import melds_with_jokers, sets_beside, triples, winning_sets

Indexes = NDArray[np.uint32]
Small = NDArray[np.uint16]
NO_OPTION = 0xFFFFFFFF
Chance = TypeVar("Chance", float, Floats)
HAND_BITS = 9
HAND_MASK = 2**HAND_BITS - 1

# What a set of faces can be, besides worth points.
_BIG_MELD, _WINS = 1, 2
# The columns of a list of classes.
_START, _END, _HAND, _SINGLE, _WINNING = range(5)
_SLOTS = 2**18  # of a hash table; well above the throws of all hands


class Throws(NamedTuple):
    size: Small  # by hand: its number of dice
    bare: Small  # by hand: the same dice without a triple
    first_roll: Indexes  # by hand: where its ordered throws start in `class_of`
    ways: Small  # by hand: 6ⁿ
    class_of: Indexes  # by ordered throw
    first_class: Indexes  # by hand: its first class; the next entry ends them
    end: Indexes  # by class: one past its last option, which is the next class
    number: Indexes  # by class: how many come before it
    chance: Floats  # by class
    thrown: Small  # by class: the hand
    best_single: Indexes  # by class: the best single die if singles are the only melds and some die is blank
    wins: Small  # by class: 1 if it wins the game at once
    points: Ints  # by option
    left: Small  # by option: the hand
    dice_left: Small  # by option: the size of that hand


class _Scoring(NamedTuple):
    """The melds, for a set of faces that is known by its code."""

    points: NDArray[np.int32]  # by the triple that lies aside, and by code
    triple: NDArray[np.uint8]  # the same: the triple after it
    marks: NDArray[np.uint8]
    no_meld: int
    keeps_all: bool


class _Layout(NamedTuple):
    """The hands of a shape. A subset of a hand has a bit for each of its places."""

    size: Ints
    triple: Ints  # by hand: its place in `triples`
    kind: Ints  # by hand and place
    code: Ints  # by kind and side of the die: the code of that face
    left: Ints  # by hand and subset kept: the hand without a triple, or 0 for hot dice


@inner
def throws_for(miss: Chance, tries: int) -> Chance:
    """How often a die is thrown on average, if it misses with this chance and has up to three tries."""
    return miss * (miss * (1.0 * (tries > 2)) + 1.0 * (tries > 1)) + 1.0


def throws_of(melds: Melds, unit: int, hands: Hands, tries: int, leading: bool = False) -> Throws:
    """The chances of a single die are those after its `tries`.

    If `leading`, a class has only the most points for each hand left.
    """
    throws = _without_chances(melds, unit, hands.shape, leading)
    weights = throw_weights(hands)
    totals = np.append(1.0, np.add.reduceat(weights, throws.first_roll[1:]))
    chance = np.bincount(throws.class_of, weights, len(throws.points)) / totals[throws.thrown]
    if tries > 1:
        misses, is_single = (throws.left == 0) & (throws.wins == 0), throws.size[throws.thrown] == 1
        miss = np.bincount(throws.thrown, chance * misses).astype(np.float64)[throws.thrown]
        chance = np.where(is_single, chance * np.where(misses, miss ** (tries - 1), throws_for(miss, tries)), chance)
    return throws._replace(chance=frozen(chance, np.float64))


def bare_hands(throws: Throws) -> Ints:
    """The hands without a triple. For dice that are all alike, there is one for each number of dice from 1 up."""
    return frozen(np.unique(throws.bare[1:]))


def throw_weights(hands: Hands) -> Floats:
    """By ordered throw, the product of its faces' weights."""
    sides = np.array([die.weights for die in hands.kinds], np.float64)
    by_hand: dict[tuple[int, ...], Floats] = {}
    for hand, _ in hands.numbers:
        by_hand[hand] = np.outer(sides[hand[0]], by_hand[hand[1:]]).ravel() if hand else np.ones(1)
    return np.concatenate([by_hand[hand] for hand, _ in hands.numbers if hand])


def _code(dice: Dice) -> int:
    """Its digits in base 7 are the counts of the faces."""
    return sum([7 ** (face - 1) for face in dice])


@lru_cache(maxsize=4)
def _scoring(melds: Melds, unit: int, jokers: bool) -> _Scoring:
    codes = _code((JOKER if jokers else 6,) * melds.dice) + 1
    aside, marks = triples(melds.dice if melds.add_to_triple else 0), np.zeros(codes, np.uint8)
    points, after = np.zeros((len(aside), codes), np.int32), np.zeros((len(aside), codes), np.uint8)
    for place, triple in enumerate(aside):
        sets = sets_beside(melds, jokers, triple)
        at = place, list(map(_code, sets))
        points[at] = [value // unit for value, _ in sets.values()]
        after[at] = [aside.index(grown) for _, grown in sets.values()]
    marks[[_code(dice) for dice in melds_with_jokers(melds, jokers) if len(dice) > 1]] |= _BIG_MELD
    marks[[_code(dice) for dice in winning_sets(melds, jokers) if len(dice) <= melds.dice]] |= _WINS
    return _Scoring(points, after, marks, melds.no_meld // unit, melds.keep == "all")


def layout_of(shape: Shape, has_triples: bool) -> _Layout:
    numbers = hand_numbers(shape, has_triples)
    kind, left = np.zeros((len(numbers), 6), np.int64), np.zeros((len(numbers), 2**6), np.int64)
    for (hand, _), number in numbers.items():
        rests: list[tuple[int, ...]] = [()]
        for each in hand:
            rests = [(*rest, each) for rest in rests] + rests
        kind[number, : len(hand)], left[number, : len(rests)] = hand, [numbers[rest, ()] for rest in rests]
    code = [[_code((face,)) for face in (JOKER if joker else 1, 2, 3, 4, 5, 6)] for _, joker in shape]
    size, triple = np.array(
        [(len(hand), number - numbers[hand, ()]) for (hand, _), number in numbers.items()], np.int64
    ).T.copy()
    return _Layout(size, triple, kind, np.array(code, np.int64), left)


@lru_cache(maxsize=96)
def _without_chances(melds: Melds, unit: int, shape: Shape, leading: bool) -> Throws:
    layout = layout_of(shape, melds.add_to_triple)
    ways = 6**layout.size
    first_roll = np.append(0, np.cumsum(ways[1:]) - ways[1:])
    scoring = _scoring(melds, unit, any(joker for _, joker in shape))
    number_of, classes, options = _classes(scoring, layout, leading)
    number = np.repeat(np.arange(len(classes)), classes[:, _END] - classes[:, _START])
    start, end, thrown, single, wins = classes[number].T
    points, left = options >> HAND_BITS, -options & HAND_MASK
    points += left > 0
    left[(left == 0) & (points > 0)] = len(ways) - 1
    return Throws(
        size=frozen(layout.size, np.uint16),
        bare=frozen(np.arange(len(ways)) - layout.triple, np.uint16),
        first_roll=frozen(first_roll, np.uint32),
        ways=frozen(ways, np.uint16),
        class_of=frozen(classes[number_of, _START], np.uint32),
        first_class=frozen(np.searchsorted(thrown, np.arange(len(ways) + 1)), np.uint32),
        end=frozen(end, np.uint32),
        number=frozen(number, np.uint32),
        chance=frozen([], np.float64),
        thrown=frozen(thrown, np.uint16),
        best_single=frozen(np.where(single < 0, NO_OPTION, start + single), np.uint32),
        wins=frozen(wins, np.uint16),
        points=frozen(points),
        left=frozen(left, np.uint16),
        dice_left=frozen(layout.size[left], np.uint16),
    )


def _classes(scoring: _Scoring, layout: _Layout, leading: bool) -> tuple[Ints, Ints, Ints]:
    """The number of each ordered throw's class, the classes and their options.

    An option is 2**HAND_BITS × points − hand left, with 0 for the hand after hot dice. So a better option is greater.
    """
    rolls, most_options = ((ways ** layout.size[1:]).sum() for ways in (6, 12))
    found = np.empty(rolls, np.int64), np.empty((rolls, 5), np.int64), np.empty(most_options, np.int64)
    # Every command comes here, and a kernel that allocated would load a good part of numba first.
    count, used = _classify(scoring, layout, leading, found, np.zeros(_SLOTS, np.int32), np.zeros(2**6, np.int64))
    return found[0], found[1][:count], found[2][:used]


@hot
def _classify(
    scoring: _Scoring,
    layout: _Layout,
    leading: bool,
    found: tuple[Ints, Ints, Ints],
    slots: NDArray[np.int32],
    codes: Ints,
) -> tuple[int, int]:
    """Fill in `found`, and return how many classes and options there are."""
    number_of, classes, options = found
    roll = count = used = 0
    for hand in range(1, len(layout.size)):
        for rolled in range(6 ** layout.size[hand]):
            back = _code_subsets(layout, hand, rolled, codes)
            if back:
                number_of[roll] = number_of[roll - back]
            else:
                offered, single, wins = _offer(scoring, layout, hand, codes, leading, options[used:])
                for column, value in enumerate((used, used + offered, hand, single, wins)):
                    classes[count, column] = value
                number_of[roll] = _first_alike(classes, count, options, slots)
                if number_of[roll] == count:
                    count, used = count + 1, used + offered
            roll += 1
    return count, used


@inner
def _code_subsets(layout: _Layout, hand: int, rolled: int, codes: Ints) -> int:
    """Fill in the code of each subset of a throw, and return 0.

    If it is an earlier throw with two dice of one kind exchanged, return instead how much earlier that was.
    """
    worth, before = 6 ** layout.size[hand], 0
    for place in range(layout.size[hand]):
        worth //= 6
        side, kind = rolled // worth % 6, layout.kind[hand, place]
        if side < before and kind == layout.kind[hand, place - 1]:
            return int((before - side) * 5 * worth)
        for subset in range(1 << place):
            codes[subset + (1 << place)] = codes[subset] + layout.code[kind, side]
        before = side
    return 0


@inner
def _offer(
    scoring: _Scoring, layout: _Layout, hand: int, codes: Ints, leading: bool, options: Ints
) -> tuple[int, int, int]:
    """List a throw's options as `legal_keeps` does. Return their count, the best single or -1, and whether it wins."""
    size, triple = layout.size[hand], layout.triple[hand]
    everything, marks, fewest = (1 << size) - 1, 0, size
    for subset in range(1, everything + 1):
        marks |= scoring.marks[codes[subset]]
        if scoring.points[triple, codes[subset]] != scoring.points[0, codes[subset]]:
            marks |= _BIG_MELD
        if scoring.points[triple, codes[subset]]:
            fewest = min(fewest, layout.size[layout.left[hand, subset]])
    count, wins = 0, int(marks & _WINS > 0)
    if fewest == size:
        has_real_face = codes[everything] < size * 7 ** (JOKER - 1)
        options[0] = (scoring.no_meld << HAND_BITS) * (hand == len(layout.size) - 1) * has_real_face
        return 1, -1, wins
    for subset in range(1, everything + 1):
        points, left = scoring.points[triple, codes[subset]], layout.left[hand, subset]
        left += scoring.triple[triple, codes[subset]] * (left > 0)
        if points and (not scoring.keeps_all or layout.size[left] == fewest):
            count = _insert(options, count, (points << HAND_BITS) - left)
    if leading:
        return _without_lesser(options, count), -1, wins
    if not scoring.keeps_all and not marks & _BIG_MELD and fewest > 0:
        for index in range(count):
            if layout.size[-options[index] & HAND_MASK] == size - 1:
                return count, index, wins
    return count, -1, wins


@inner
def _insert(options: Ints, count: int, option: int) -> int:
    """Add an option to the first `count`, which descend, unless it is among them. Return their new count."""
    place = 0
    while place < count and options[place] > option:
        place += 1
    if place < count and options[place] == option:
        return count
    for index in range(count, place, -1):
        options[index] = options[index - 1]
    options[place] = option
    return count + 1


@inner
def _without_lesser(options: Ints, count: int) -> int:
    """Keep the first option for each hand left, and return how many they are."""
    kept = 0
    for index in range(count):
        is_new = True
        for before in range(kept):
            is_new &= (options[before] - options[index]) & HAND_MASK != 0
        options[kept], kept = options[index], kept + is_new
    return kept


@inner
def _first_alike(classes: Ints, new: int, options: Ints, slots: NDArray[np.int32]) -> int:
    """The number of the first class that equals class `new`. `slots` is a hash table of the numbers so far, plus 1."""
    start, length = classes[new, _START], classes[new, _END] - classes[new, _START]
    slot = classes[new, _HAND]
    for index in range(start, start + length):
        slot = (slot * 40503 + options[index] * 97 + (slot >> 9)) & (_SLOTS - 1)
    while slots[slot]:
        old = slots[slot] - 1
        same = classes[old, _END] - classes[old, _START] == length
        for column in range(_HAND, _WINNING + 1):
            same &= classes[old, column] == classes[new, column]
        for index in range(length * same):
            same &= options[classes[old, _START] + index] == options[start + index]
        if same:
            return int(old)
        slot = (slot + 1) & (_SLOTS - 1)
    slots[slot] = new + 1
    return new
