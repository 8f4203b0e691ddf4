"""What a throw offers: every set of dice that may be kept, scored by its best split into melds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.rules import Melds

FACES = range(1, 7)
Dice = tuple[int, ...]


class Keep(NamedTuple):
    """A legal set of dice to keep, in ascending order, and its points."""

    dice: Dice
    points: int


def all_throws() -> list[Dice]:
    """The 923 throws of one to six dice, without regard to order."""
    return [throw for count in range(1, 7) for throw in combinations_with_replacement(FACES, count)]


def meld_values(melds: Melds) -> dict[Dice, int]:
    """Every meld of these rules, except the one that a throw without any other meld may earn."""
    return {tuple(sorted(dice)): points for dice, points in _candidates(melds) if points}


def _candidates(melds: Melds) -> Iterator[tuple[Dice, int]]:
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


@lru_cache(maxsize=32)
def keeps_by_throw(melds: Melds) -> dict[Dice, tuple[Keep, ...]]:
    """The legal keeps of every throw: most points first, and among equals the most dice."""
    values = meld_values(melds)
    best: dict[Dice, int] = {(): 0}
    for size in range(6):
        for dice, points in [item for item in best.items() if len(item[0]) == size]:
            for meld, value in values.items():
                if size + len(meld) <= 6:
                    more = tuple(sorted(dice + meld))
                    best[more] = max(best.get(more, 0), points + value)

    table = {}
    for throw in all_throws():
        subsets = {dice for size in range(1, len(throw) + 1) for dice in combinations(throw, size)}
        keeps = [Keep(dice, best[dice]) for dice in subsets & best.keys()]
        if not keeps and len(throw) == 6 and melds.no_meld:
            keeps = [Keep(throw, melds.no_meld)]
        table[throw] = tuple(sorted(keeps, key=lambda keep: (-keep.points, -len(keep.dice), keep.dice)))
    return table


def legal_keeps(melds: Melds, throw: Sequence[int]) -> tuple[Keep, ...]:
    """The legal keeps of one throw, best first. A farkle has none."""
    if not 1 <= len(throw) <= 6 or any(face not in FACES for face in throw):
        raise SettingError("dice", f"{list(throw)} is not a throw; give one to six faces from 1 to 6")
    return keeps_by_throw(melds)[tuple(sorted(throw))]


def orderings(throw: Dice) -> int:
    """In how many of the 6ⁿ equally likely ways this throw can fall."""
    ways = 1
    for position, count in enumerate((n for times in Counter(throw).values() for n in range(1, times + 1)), 1):
        ways = ways * position // count
    return ways


def farkle_counts(melds: Melds) -> dict[int, int]:
    """For each number of dice n, how many of the 6ⁿ throws are farkles."""
    counts = dict.fromkeys(range(1, 7), 0)
    for throw, keeps in keeps_by_throw(melds).items():
        if not keeps:
            counts[len(throw)] += orderings(throw)
    return counts


def dice_left(thrown: int, kept: int) -> int:
    """How many dice the next throw would have: all six again after hot dice."""
    return thrown - kept or 6
