"""What a throw offers: every set of dice that may be kept, scored by its best split into melds.

A joker stands for any face in a meld of three or more dice that has at least one real face. Under `add_to_triple`,
a *triple* is the three to five dice of one face that later dice may join, and is empty if there are none.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, permutations
from typing import NamedTuple

from engine.errors import SettingError
from engine.farkle.die import JOKER, face_text
from engine.farkle.melds import Melds
from engine.farkle.patterns import FACES, Dice, fits

_SHOWN = frozenset((*FACES, JOKER))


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


def _with_jokers(dice: Dice) -> set[Dice]:
    """These dice, and every way in which jokers can stand for some of them."""
    return {real + (JOKER,) * (len(dice) - len(real)) for real in _subsets(dice)} if len(dice) >= 3 else {dice}


def melds_with_jokers(melds: Melds, jokers: bool = True) -> dict[Dice, int]:
    """`meld_values`, and with `jokers` also the melds that hold some, each at the most that it can stand for."""
    values = sorted(meld_values(melds).items(), key=lambda item: item[1])
    return {shown: points for dice, points in values for shown in (_with_jokers(dice) if jokers else [dice])}


@lru_cache(maxsize=32)
def set_values(melds: Melds, jokers: bool) -> dict[Dice, int]:
    """Every set of dice that splits into melds, and the points of its best split."""
    values = melds_with_jokers(melds, jokers)
    best: dict[Dice, int] = {(): 0}
    for size in range(melds.dice):
        fitting = [(meld, value) for meld, value in values.items() if size + len(meld) <= melds.dice]
        for dice, points in [item for item in best.items() if len(item[0]) == size]:
            for meld, value in fitting:
                more = tuple(sorted(dice + meld))
                best[more] = max(best.get(more, 0), points + value)
    return best


def triples(room: int) -> list[Dice]:
    """The empty triple and all of up to this many dice, the shortest first."""
    return [(), *((face,) * count for count in range(3, room + 1) for face in FACES)]


def _alike(kept: Dice, face: int) -> Iterator[tuple[Dice, Dice]]:
    """Each way to take dice of this face, or jokers, out of a set: the faces that they stand for, and the rest."""
    for taken in _subsets(tuple(each for each in kept if each in (face, JOKER))):
        yield (face,) * len(taken), tuple((Counter(kept) - Counter(taken)).elements())


def _opened(best: dict[Dice, int], kept: Dice) -> Dice:
    """The triple in a set. A joker is part of it if that is how the set earns its points."""
    found = [(face,) * kept.count(face) for face in FACES]
    for face in set(kept) - {JOKER} if JOKER in kept else ():
        found += [
            same
            for same, rest in _alike(kept, face)
            if {same, rest} <= best.keys() and best[same] + best[rest] == best[kept]
        ]
    return max((each for each in found if len(each) >= 3), key=len, default=())


@lru_cache(maxsize=256)
def sets_beside(melds: Melds, jokers: bool, triple: Dice) -> dict[Dice, tuple[int, Dice]]:
    """Every set that may be kept while this triple lies aside: its points, and the triple after it."""
    best = set_values(melds, jokers)
    if not triple:
        return {kept: (points, _opened(best, kept) if melds.add_to_triple else ()) for kept, points in best.items()}
    found, scored = {}, best.get(triple, 0)
    for count in range(1, melds.dice - len(triple) + 1):
        for kept in combinations_with_replacement((*FACES, JOKER) if jokers else FACES, count):
            ways = [(best[kept], triple)] if kept in best else []
            for joining, rest in _alike(kept, triple[0]):
                if (gain := best.get(triple + joining, 0) - scored) > 0 and rest in best:
                    ways.append((gain + best[rest], triple + joining))
            if ways:
                found[kept] = max(ways)
    return found


@lru_cache(maxsize=4096)
def _keeps(melds: Melds, throw: Dice, triple: Dice = ()) -> tuple[Keep, ...]:
    sets = sets_beside(melds, JOKER in throw, triple)
    keeps = [Keep(dice, sets[dice][0]) for dice in _subsets(throw) & sets.keys()]
    if not keeps and len(throw) == melds.dice and melds.no_meld and throw[0] != JOKER:
        keeps = [Keep(throw, melds.no_meld)]
    if keeps and melds.keep == "all":
        most = max(len(keep.dice) for keep in keeps)
        keeps = [keep for keep in keeps if len(keep.dice) == most]
    return tuple(sorted(keeps, key=lambda keep: (-keep.points, -len(keep.dice), keep.dice)))


@lru_cache(maxsize=32)
def keeps_by_throw(melds: Melds) -> dict[Dice, tuple[Keep, ...]]:
    """The legal keeps of every throw without a joker."""
    return {throw: _keeps(melds, throw) for throw in all_throws(melds.dice)}


def legal_keeps(melds: Melds, throw: Sequence[int], triple: Dice = (), room: int | None = None) -> tuple[Keep, ...]:
    """The legal keeps of one throw: most points first, and among equals the most dice. A farkle has none.

    `room` is the most points that exact landing lets a set have.
    """
    if not 1 <= len(throw) <= melds.dice or not _SHOWN.issuperset(throw):
        raise _no_throw(melds, throw)
    keeps = _keeps(melds, tuple(sorted(throw)), triple)
    return keeps if room is None else tuple(keep for keep in keeps if keep.points <= room)


def read_triple(melds: Melds, written: Sequence[object], thrown: int) -> Dice:
    """The triple that lies aside while this many dice are thrown, as people write it."""
    if written and not melds.add_to_triple:
        raise SettingError("triple", "dice are added to a triple only with rules.add_to_triple=true")
    known = {tuple(map(str, each)): each for each in triples(melds.dice - 1)}
    if (triple := known.get(tuple(str(each).strip() for each in written))) is None:
        raise SettingError("triple", f"give the 3 to {melds.dice - 1} dice of one face that lie aside, as in [4,4,4]")
    if len(triple) + thrown > melds.dice:
        raise SettingError("triple", f"{len(triple)} dice aside and {thrown} thrown are more than {melds.dice}")
    return triple


def read_throw(melds: Melds, written: Sequence[object]) -> Dice:
    """The faces of a throw as people write it, apart or run together, with J for a joker."""
    known = {face_text(face): face for face in (*FACES, JOKER)}
    words = (str(each).upper().replace("JOKER", "J").replace(" ", "") or "?" for each in written)
    faces = tuple(known.get(letter, 0) for word in words for letter in word)
    if not 1 <= len(faces) <= melds.dice or 0 in faces:
        raise _no_throw(melds, written)
    return faces


def _no_throw(melds: Melds, written: Sequence[object]) -> SettingError:
    most = "six" if melds.dice == 6 else "five (rules.dice)"
    listed = ", ".join(map(str, written))
    return SettingError("dice", f"[{listed}] is not a throw; give one to {most} faces from 1 to 6, or J for a joker")


@lru_cache(maxsize=32)
def winning_sets(melds: Melds, jokers: bool = False) -> frozenset[Dice]:
    """The sets of dice that show a pattern of `instant_win`. Jokers stand in as they do in a meld."""
    shown = {dice for pattern in melds.instant_win for dice, _ in fits(pattern)}
    return frozenset(each for dice in shown for each in (_with_jokers(dice) if jokers else [dice]))


def wins_at_once(melds: Melds, throw: Sequence[int]) -> bool:
    """Whether some of the dice show a pattern of `instant_win`."""
    winning = winning_sets(melds, JOKER in throw)
    return bool(winning and winning & _subsets(tuple(sorted(throw))))


@lru_cache(maxsize=32)
def winning_throws(melds: Melds) -> frozenset[Dice]:
    """The throws without a joker that win at once."""
    return frozenset(throw for throw in all_throws(melds.dice) if wins_at_once(melds, throw))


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


@lru_cache(maxsize=1024)
def can_add_up_to(melds: Melds, points: int) -> bool:
    """Whether the points of some melds, each taken any number of times, sum to exactly this."""
    values = {*meld_values(melds).values(), melds.no_meld} - {0}
    unit = math.gcd(*values)
    steps, sums = points // unit, 1  # a bit for each sum, in steps
    for value in values:
        while value <= points:
            sums, value = (sums | sums << value // unit) & (2 << steps) - 1, 2 * value
    return not points % unit and bool(sums >> steps)


def dice_left(thrown: int, kept: int, dice: int) -> int:
    """How many dice the next throw would have: all `dice` again after hot dice."""
    return thrown - kept or dice
