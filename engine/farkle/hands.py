"""A hand is what is left of a player's dice to throw. Six fair dice give six hands, and six different dice give 63.

Dice of one kind are alike, so a hand is a count for each kind. Hands are numbered by size, from 0 for no dice to the
whole set. Among those of one size, the hand with more of the dice that were listed first comes first. With one kind
of die, a hand's number is its size.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, product

from engine.errors import SettingError
from engine.farkle.die import DiceSet, Die, whole_set

# For each kind of die: how many there are, and whether they have a joker. It decides all but a throw's chance.
Shape = tuple[tuple[int, bool], ...]
# The kind of each die, by its place in the shape, in ascending order.
Kinds = tuple[int, ...]


@lru_cache(maxsize=256)
def hand_numbers(shape: Shape) -> dict[Kinds, int]:
    """The number of every hand, in ascending order."""
    by_kind = [[(kind,) * count for count in range(most + 1)] for kind, (most, _) in enumerate(shape)]
    hands = sorted((tuple(chain(*parts)) for parts in product(*by_kind)), key=lambda hand: (len(hand), hand))
    return {hand: number for number, hand in enumerate(hands)}


@lru_cache(maxsize=4096)
def _without(hand: Kinds, places: tuple[int, ...]) -> Kinds:
    return tuple([kind for place, kind in enumerate(hand) if place not in places])


class Hands:
    """The hands of one player's dice."""

    def __init__(self, dice: DiceSet) -> None:
        counts = Counter(dice)
        self.kinds = tuple(counts)  # in the order of their first mention
        self.shape: Shape = tuple((count, die.joker) for die, count in counts.items())
        self._numbers = hand_numbers(self.shape)
        self._kinds = list(self._numbers)
        # By hand. The faces of an ordered throw are those of these dice, in this order.
        self.dice: list[DiceSet] = [tuple([self.kinds[kind] for kind in hand]) for hand in self._kinds]
        self.whole = len(self.dice) - 1
        self.are_fair = len(self.kinds) == 1 and len(set(dice[0].weights)) == 1  # and all alike

    def number(self, dice: Iterable[Die]) -> int:
        """The hand of these dice, in any order."""
        wanted = tuple(dice)
        if Counter(wanted) - Counter(self.dice[self.whole]):
            part, whole = (", ".join(die.id for die in each) for each in (wanted, self.dice[self.whole]))
            raise SettingError("thrown", f"[{part}] are not among the player's dice, which are [{whole}]")
        return self._numbers[tuple(sorted(map(self.kinds.index, wanted)))]

    def left(self, hand: int, places: Iterable[int]) -> int:
        """The next hand after the dice in these places of `hand` are set aside. Hot dice bring back the whole set."""
        return self._numbers[_without(self._kinds[hand], tuple(places))] or self.whole


@lru_cache(maxsize=256)
def hands_of(count: int, dice: DiceSet = ()) -> Hands:
    """The hands of this set in a game of `count` dice. An empty set stands for ordinary dice."""
    return Hands(whole_set(dice, count))
