"""The choices of a player whose dice differ: it matters which of two dice with the same face is set aside."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.farkle.die import faces_text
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
    return choices_among(legal_keeps(melds, faces, hands.triples[hand], room), hands, hand, faces)


def choices_among(keeps: Sequence[Keep], hands: Hands, hand: int, faces: Dice) -> tuple[SetAside, ...]:
    found: list[SetAside] = []
    for keep in keeps:
        if len(hands.kinds) == 1:  # all ways leave the same
            found.append(first_way(hands, hand, faces, keep))
            continue
        lefts = []
        for way in ways_to_keep(hands, hand, faces, keep):
            if way.left not in lefts:
                lefts.append(way.left)
                found.append(way)
    return tuple(sorted(found, key=lambda each: (-each.points, each.left % hands.whole, each.dice)))


class Lying:
    """A throw that lies on the table, and what may be kept of it."""

    hands: Any  # `Hands`, or what stands in for them
    hand: int
    dice: Dice
    keeps: tuple[Keep, ...]
    view: object  # which says the position in a message

    def legal(self, dice: Sequence[int]) -> Keep:
        wanted = tuple(sorted(dice))
        for keep in self.keeps:
            if keep.dice == wanted:
                return keep
        raise UserError(
            f"keeping {faces_text(wanted)} is illegal ({self.view}); "
            f"the legal sets are {', '.join(faces_text(keep.dice) for keep in self.keeps)}"
        )

    def legal_faces(self, dice: Sequence[int]) -> SetAside:
        """The choice that keeps these faces and leaves the dice listed first."""
        return first_way(self.hands, self.hand, self.dice, self.legal(dice))

    def legal_places(self, places: Sequence[int]) -> SetAside:
        """The choice that sets aside the dice in these places of the throw."""
        aside = tuple([place for place in range(len(self.dice)) if place in places])
        if len(aside) != len(places):
            raise UserError(f"{list(places)} are not different places from 0 to {len(self.dice) - 1} ({self.view})")
        keep = self.legal([self.dice[place] for place in aside])
        return SetAside(*keep, aside, self.hands.left(self.hand, aside, keep.dice))
