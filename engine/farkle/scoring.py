"""What a throw offers: every set of dice that may be kept, scored by its best split into melds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.melds import Melds
from engine.farkle.patterns import FACES, fits
from engine.farkle.patterns import Dice as Dice


class Keep(NamedTuple):
    """A legal set of dice to keep, in ascending order, and its points."""

    dice: Dice
    points: int


def all_throws(dice: int = 6) -> list[Dice]:
    """The throws of up to this many dice, without regard to order: 923 for six."""
    return [throw for count in range(1, dice + 1) for throw in combinations_with_replacement(FACES, count)]


def meld_values(melds: Melds) -> dict[Dice, int]:
    """Every meld of these rules, except the one that a throw without any other meld may earn."""
    values = {tuple(sorted(dice)): points for dice, points in _named(melds)} | melds.pattern_values()
    return {dice: points for dice, points in values.items() if points and len(dice) <= melds.dice}


def _named(melds: Melds) -> Iterator[tuple[Dice, int]]:
    yield (1,), melds.single_one
    yield (5,), melds.single_five
    for face in FACES:
        triple = melds.triple_ones if face == 1 else melds.triple_per_pip * face
        more = {
            "double": (2 * triple, 4 * triple, 8 * triple),
            "add": (2 * triple, 3 * triple, 4 * triple),
            "flat": (melds.flat_four, melds.flat_five, melds.flat_six),
            "none": (),
        }[melds.of_a_kind]
        for count, points in enumerate((triple, *more), 3):
            yield (face,) * count, points
    yield (1, 2, 3, 4, 5), melds.low_straight
    yield (2, 3, 4, 5, 6), melds.high_straight
    yield (1, 2, 3, 4, 5, 6), melds.full_straight
    for faces in combinations(FACES, 3):
        yield faces * 2, melds.three_pairs
    for one, other in permutations(FACES, 2):
        yield (one,) * 4 + (other,) * 2, melds.four_plus_pair
        yield (one, other) * 3, melds.two_triples


def _subsets(throw: Dice) -> set[Dice]:
    return {dice for size in range(1, len(throw) + 1) for dice in combinations(throw, size)}


@lru_cache(maxsize=32)
def keeps_by_throw(melds: Melds) -> dict[Dice, tuple[Keep, ...]]:
    """The legal keeps of every throw: most points first, and among equals the most dice."""
    values = meld_values(melds)
    best: dict[Dice, int] = {(): 0}
    for size in range(melds.dice):
        for dice, points in [item for item in best.items() if len(item[0]) == size]:
            for meld, value in values.items():
                if size + len(meld) <= melds.dice:
                    more = tuple(sorted(dice + meld))
                    best[more] = max(best.get(more, 0), points + value)

    table = {}
    for throw in all_throws(melds.dice):
        keeps = [Keep(dice, best[dice]) for dice in _subsets(throw) & best.keys()]
        if not keeps and len(throw) == melds.dice and melds.no_meld:
            keeps = [Keep(throw, melds.no_meld)]
        if keeps and melds.keep == "all":
            most = max(len(keep.dice) for keep in keeps)
            keeps = [keep for keep in keeps if len(keep.dice) == most]
        table[throw] = tuple(sorted(keeps, key=lambda keep: (-keep.points, -len(keep.dice), keep.dice)))
    return table


def legal_keeps(melds: Melds, throw: Sequence[int]) -> tuple[Keep, ...]:
    """The legal keeps of one throw, best first. A farkle has none."""
    if not 1 <= len(throw) <= melds.dice or any(face not in FACES for face in throw):
        most = "six" if melds.dice == 6 else "five (rules.dice)"
        raise SettingError("dice", f"{list(throw)} is not a throw; give one to {most} faces from 1 to 6")
    return keeps_by_throw(melds)[tuple(sorted(throw))]


@lru_cache(maxsize=32)
def winning_throws(melds: Melds) -> frozenset[Dice]:
    """The throws in which some of the dice show a pattern of `instant_win`."""
    shown = {dice for pattern in melds.instant_win for dice, _ in fits(pattern)}
    return frozenset(throw for throw in all_throws(melds.dice) if shown and shown & _subsets(throw))


def wins_at_once(melds: Melds, throw: Sequence[int]) -> bool:
    return tuple(sorted(throw)) in winning_throws(melds)


def orderings(throw: Dice) -> int:
    """In how many of the 6ⁿ equally likely ways this throw can fall."""
    ways = 1
    for position, count in enumerate((n for times in Counter(throw).values() for n in range(1, times + 1)), 1):
        ways = ways * position // count
    return ways


def farkle_counts(melds: Melds) -> dict[int, int]:
    """For each number of dice n, how many of the 6ⁿ throws are farkles."""
    counts = dict.fromkeys(range(1, melds.dice + 1), 0)
    for throw, keeps in keeps_by_throw(melds).items():
        if not keeps and throw not in winning_throws(melds):
            counts[len(throw)] += orderings(throw)
    return counts


def win_counts(melds: Melds) -> dict[int, int]:
    """For each number of dice n, how many of the 6ⁿ throws win at once."""
    throws = winning_throws(melds)
    return {dice: sum(orderings(each) for each in throws if len(each) == dice) for dice in range(1, melds.dice + 1)}


@lru_cache(maxsize=1024)
def has_endless_turns(melds: Melds) -> bool:
    """Whether there are numbers of dice among which a player can always stay, whatever is thrown."""
    safe = set(range(1, melds.dice + 1))
    while risky := safe & {
        len(throw)
        for throw, keeps in keeps_by_throw(melds).items()
        if not any(dice_left(len(throw), len(keep.dice), melds.dice) in safe for keep in keeps)
    }:
        safe -= risky
    return bool(safe)


def dice_left(thrown: int, kept: int, dice: int) -> int:
    """How many dice the next throw would have: all `dice` again after hot dice."""
    return thrown - kept or dice
