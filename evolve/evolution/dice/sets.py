"""The sets that an inventory allows, as a space that any algorithm can search.

Dice with the same chances are one kind, whatever they are called, so no set is tried twice under two names.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.compiled import Floats
from engine.farkle.die import ORDINARY, DiceSet, Die
from evolve.files.dice_lists import as_set, gene_names
from evolve.files.inventory import Inventory
from evolve.search.algorithms.swaps import Kinds
from evolve.search.space import Candidate, Gene, Point, Space


def _chances(die: Die) -> Floats:
    return np.asarray(np.divide(die.weights, sum(die.weights)))


def _kind_key(die: Die) -> tuple[tuple[int, ...], bool]:
    return tuple(weight // math.gcd(*die.weights) for weight in die.weights), die.joker


def _agreement(one: Die, two: Die) -> float:
    """The chance that two dice show the same face, or a joker that may stand for it."""
    same = np.outer(_chances(one), _chances(two))
    fits = np.eye(len(same), dtype=bool)
    fits[0, :] |= one.joker
    fits[:, 0] |= two.joker
    return float(same[fits].sum())


@dataclass(frozen=True)
class SetSpace(Space):
    """A candidate holds the ids of a set. Each coordinate of a point picks one of the dice at hand."""

    copies: tuple[DiceSet, ...]  # of each kind, the dice at hand; no more than a set holds
    owned: DiceSet  # also those that `copies` has no room for, which a given set may name

    @classmethod
    def of(cls, owned: Inventory, size: int) -> "SetSpace":
        alike: dict[Any, list[Die]] = {}
        for die, count in [(ORDINARY, size), *sorted(owned.items(), key=lambda each: (-each[1], each[0].id))]:
            alike.setdefault(_kind_key(die), []).extend([die] * min(count, size))
        # Neighbours should be alike, so kinds are ordered by how often they show a face that scores alone.
        copies = sorted((tuple(dice[:size]) for dice in alike.values()), key=lambda own: -_chances(own[0])[::4].sum())
        ids = list(dict.fromkeys(die.id for own in copies for die in own))
        return cls(tuple(Gene(name, ids, ids) for name in gene_names(size)), tuple(copies), (ORDINARY, *owned))

    @cached_property
    def _at_hand(self) -> list[int]:
        return [kind for kind, own in enumerate(self.copies) for _ in own]

    @cached_property
    def _by_id(self) -> dict[str, tuple[Die, int]]:
        kinds = {_kind_key(own[0]): kind for kind, own in enumerate(self.copies)}
        return {die.id: (die, kinds[_kind_key(die)]) for die in self.owned}

    def kinds(self, ids: Iterable[str]) -> Kinds:
        return tuple(sorted(self._by_id[each][1] for each in ids))

    def candidate(self, kinds: Iterable[int]) -> Candidate:
        """Frequent kinds come first, so that many sets share the layout of their throws. Ordinary dice come last."""
        counts = Counter(kinds)

        def place(kind: int) -> tuple[bool, int, bool, int]:
            return self.copies[kind][0] == ORDINARY, -counts[kind], self.copies[kind][0].joker, kind

        return tuple(die.id for kind in sorted(counts, key=place) for die in self.copies[kind][: counts[kind]])

    def dice(self, candidate: Candidate) -> DiceSet:
        return tuple(self._by_id[each][0] for each in candidate)

    def merged(self, candidate: Candidate) -> DiceSet:
        """The same set with one id for each kind, which has fewer hands to work out."""
        return as_set(self.copies[self._by_id[each][1]][0] for each in candidate)

    def most_varied(self) -> DiceSet:
        """A set with as many hands as any."""
        in_turn = (die for dice in itertools.zip_longest(*self.copies) for die in dice if die)
        return self.dice(self.candidate(self.kinds(die.id for die in itertools.islice(in_turn, len(self.genes)))))

    def holds(self, dice: DiceSet) -> bool:
        known = all(self._by_id.get(die.id, (None,))[0] == die for die in dice)
        return known and len(dice) == len(self.genes) and self._allows(self.kinds(die.id for die in dice))

    def _allows(self, kinds: Kinds) -> bool:
        return all(count <= len(self.copies[kind]) for kind, count in Counter(kinds).items())

    def decode(self, point: Sequence[float]) -> Candidate:
        """A coordinate whose die is taken picks the next one."""
        count, taken = len(self._at_hand), list[int]()
        for x in point:
            place = min(int((1 - abs(x % 2 - 1)) * count), count - 1)
            while place in taken:
                place = (place + 1) % count
            taken.append(place)
        return self.candidate(self._at_hand[place] for place in taken)

    def point(self, kinds: Sequence[int]) -> Point:
        places = (self._at_hand.index(kind) + kinds[:at].count(kind) for at, kind in enumerate(kinds))
        return [(place + 0.5) / len(self._at_hand) for place in places]

    def encode(self, values: Mapping[str, Any]) -> Point:
        return self.point(self.kinds(values[gene.name] for gene in self.genes))

    @cached_property
    def _ways(self) -> list[list[int]]:
        """By the first kind that may be used and by a number of dice, how many sets there are."""
        ways = [[1] + [0] * len(self.genes)]
        for own in reversed(self.copies):
            ways.insert(0, [sum(ways[0][max(dice - len(own), 0) : dice + 1]) for dice in range(len(self.genes) + 1)])
        return ways

    @property
    def grid_size(self) -> int:
        return self._ways[0][-1]

    def grid_point(self, number: int) -> Point:
        kinds: list[int] = []
        for kind, (own, later) in enumerate(zip(self.copies, self._ways[1:], strict=True)):
            missing = len(self.genes) - len(kinds)
            count = min(len(own), missing)
            while number >= later[missing - count]:
                number, count = number - later[missing - count], count - 1
            kinds += [kind] * count
        return self.point(kinds)

    def swaps(self, kinds: Kinds, into: Iterable[int]) -> Iterator[Kinds]:
        """Yield the sets in which one die, or all dice of one kind, give way to another kind."""
        for new in into:
            for old, count in Counter(kinds).items():
                for swapped in dict.fromkeys((1, count)):
                    rest = (Counter(kinds) - Counter({old: swapped})).elements()
                    if new != old and self._allows(other := tuple(sorted([*rest, *[new] * swapped]))):
                        yield other

    def matched_sets(self) -> list[Kinds]:
        """For each kind, its dice and those that agree with it most often. Sets that roll alike score well."""
        sets = []
        for kind, (die, *_) in enumerate(self.copies):
            fit = [(other == kind, _agreement(die, own[0])) for other, own in enumerate(self.copies)]
            sets.append(tuple(sorted(sorted(self._at_hand, key=fit.__getitem__, reverse=True)[: len(self.genes)])))
        return list(dict.fromkeys(sets))
