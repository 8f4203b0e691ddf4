"""The choices of a player whose dice differ: it matters which of two dice with the same face is set aside."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from engine.farkle.hands import Hands
from engine.farkle.melds import Melds
from engine.farkle.patterns import Dice
from engine.farkle.scoring import Keep, legal_keeps


class SetAside(NamedTuple):
    """A legal set to keep, down to the dice that show it."""

    dice: Dice  # their faces, in ascending order
    points: int
    places: tuple[int, ...]  # in the throw, from 0
    left: int  # the hand that is thrown next


def first_way(hands: Hands, hand: int, faces: Dice, keep: Keep) -> SetAside:
    """The way to keep these faces that leaves the dice listed first, if `hands.dice[hand]` show `faces`."""
    wanted, place = list(keep.dice), len(faces)
    places: Dice = ()
    while wanted:
        place -= 1
        if faces[place] in wanted:
            wanted.remove(faces[place])
            places = place, *places
    return SetAside(*keep, places, hands.left(hand, places, keep.dice))


def ways_to_keep(hands: Hands, hand: int, faces: Dice, keep: Keep) -> Iterator[SetAside]:
    """Every way to keep these faces if `hands.dice[hand]` show `faces`, from `first_way` on."""
    showing = [place for place in reversed(range(len(faces))) if faces[place] in keep.dice]
    for places in combinations(showing, len(keep.dice)):
        if tuple(sorted([faces[place] for place in places])) == keep.dice:
            yield SetAside(*keep, places[::-1], hands.left(hand, places, keep.dice))


def choices(melds: Melds, hands: Hands, hand: int, faces: Dice, room: int | None = None) -> tuple[SetAside, ...]:
    """One choice for each set of faces and hand left, if `hands.dice[hand]` show `faces`.

    The most points come first, then the most dice, and then the set that leaves the dice listed first.
    """
    found: dict[tuple[Dice, int], SetAside] = {}
    for keep in legal_keeps(melds, faces, hands.triples[hand], room):
        for way in ways_to_keep(hands, hand, faces, keep):
            found.setdefault((way.dice, way.left), way)
    return tuple(sorted(found.values(), key=lambda each: (-each.points, each.left % hands.whole, each.dice)))
