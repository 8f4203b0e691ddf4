"""A hand is what is left of a player's dice to throw. Six fair dice give six hands, and six different dice give 63.

Dice of one kind are alike, so a hand is a count for each kind. Hands are numbered by size, from 0 for no dice to the
whole set. Among those of one size, the hand with more of the dice that were listed first comes first. With one kind
of die, a hand's number is its size.

Under `add_to_triple`, the triple that lies aside is part of the hand. Such hands follow the same dice without one, in
the order of `triples`.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, product

from engine.errors import SettingError
from engine.farkle.die import JOKER, DiceSet, Die, whole_set
from engine.farkle.melds import Melds
from engine.farkle.patterns import Dice
from engine.farkle.rules import Rules
from engine.farkle.scoring import sets_beside, triples

# For each kind of die: how many there are, and whether they have a joker. It decides all but a throw's chance.
Shape = tuple[tuple[int, bool], ...]
# The kind of each die, by its place in the shape, in ascending order.
Kinds = tuple[int, ...]


@lru_cache(maxsize=256)
def hand_numbers(shape: Shape, has_triples: bool) -> dict[tuple[Kinds, Dice], int]:
    """The number of every hand, in ascending order."""
    by_kind = [[(kind,) * count for count in range(most + 1)] for kind, (most, _) in enumerate(shape)]
    hands = sorted((tuple(chain(*parts)) for parts in product(*by_kind)), key=lambda hand: (len(hand), hand))
    beside = [
        (hand, each) for hand in hands for each in triples(len(hands[-1]) - len(hand) if has_triples and hand else 0)
    ]
    return {hand: number for number, hand in enumerate(beside)}


@lru_cache(maxsize=4096)
def _without(hand: Kinds, places: tuple[int, ...]) -> Kinds:
    return tuple([kind for place, kind in enumerate(hand) if place not in places])


class Hands:
    """The hands of one player's dice. `melds` are given if they let dice be added to a triple."""

    def __init__(self, dice: DiceSet, melds: Melds | None = None) -> None:
        counts, self._melds = Counter(dice), melds
        self.kinds = tuple(counts)  # in the order of their first mention
        self.shape: Shape = tuple((count, die.joker) for die, count in counts.items())
        self.numbers = hand_numbers(self.shape, melds is not None)
        self._kinds, self.triples = [kinds for kinds, _ in self.numbers], [triple for _, triple in self.numbers]
        # By hand. The faces of an ordered throw are those of these dice, in this order.
        self.dice: list[DiceSet] = [tuple([self.kinds[kind] for kind in hand]) for hand in self._kinds]
        self.whole = len(self.dice) - 1
        self._by_dice = {each: number for number, each in enumerate(zip(self.dice, self.triples, strict=True))}
        self.are_fair = len(self.kinds) == 1 and len(set(dice[0].weights)) == 1  # and all alike

    def number(self, dice: Iterable[Die], triple: Dice = ()) -> int:
        """The hand of these dice, in any order."""
        wanted = tuple(dice)
        if (known := self._by_dice.get((wanted, triple))) is not None:
            return known
        if Counter(wanted) - Counter(self.dice[self.whole]):
            part, whole = (", ".join(die.id for die in each) for each in (wanted, self.dice[self.whole]))
            raise SettingError("thrown", f"[{part}] are not among the player's dice, which are [{whole}]")
        return self.numbers[tuple(sorted(map(self.kinds.index, wanted))), triple]

    def left(self, hand: int, places: Iterable[int], kept: Dice) -> int:
        """The next hand after the dice in these places, which show `kept`, are set aside. Hot dice bring back all."""
        if not (rest := _without(self._kinds[hand], tuple(places))):
            return self.whole
        triple = sets_beside(self._melds, JOKER in kept, self.triples[hand])[kept][1] if self._melds else ()
        return self.numbers[rest, triple]


@lru_cache(maxsize=256)
def hands_of(count: int, dice: DiceSet = (), melds: Melds | None = None) -> Hands:
    """The hands of this set in a game of `count` dice. An empty set stands for ordinary dice."""
    return Hands(whole_set(dice, count), melds)


def hands_under(rules: Rules, dice: DiceSet = ()) -> Hands:
    """The hands of this set as the rules' tables number them."""
    return hands_of(rules.dice, dice, rules.melds) if rules.add_to_triple else hands_of(rules.dice, dice)


def check_shared_dice(rules: Rules, sets: Iterable[DiceSet]) -> None:
    """Whoever takes over throws the dice that another player left, so all dice at the table must be alike."""
    if rules.piggyback and len(kinds := {die: None for dice in sets for die in whole_set(dice, rules.dice)}) > 1:
        names = ", ".join(die.id for die in kinds)
        raise SettingError(
            "rules.piggyback", f"taking over needs all dice at the table to be alike, but they are {names}"
        )
