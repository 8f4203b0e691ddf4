"""From the kernel's question to a class's view, and from its answer back. It runs as it is, or is compiled with it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine.farkle.choices import Lying, SetAside, first_way
from engine.farkle.dice import aliases_of, faces
from engine.farkle.die import JOKER, DiceSet, Die
from engine.farkle.hands import Hands, hands_under
from engine.farkle.melds import Melds
from engine.farkle.patterns import Dice
from engine.farkle.personas.scripted import Offer, View, ask_keep, ask_take_over
from engine.farkle.rules import Rules
from engine.farkle.scoring import Keep, legal_keeps, sets_beside, triples
from engine.farkle.throws import layout_of

Numbers = memoryview
Answer = tuple[int, int, bool]
_SUBSETS = 2**6


class Sheet(NamedTuple):
    """What one player's dice can offer, in numbers. Lists of lists stand in a row, each after its length."""

    sets: Numbers  # sets of faces, by which the next two name them
    triples: Numbers  # by hand
    keeps: Numbers  # for each offering: the set, the points and the place in `triples` after it, for each keep
    offering: Numbers  # by ordered throw
    first_roll: Numbers  # by hand
    rests: Numbers  # by hand and subset kept: the hand without a triple, or 0 for hot dice
    stays: Numbers  # as in `Aliases`, and empty for fair dice
    alias: Numbers


@lru_cache(maxsize=16)
def _sheet(melds: Melds, hands: Hands) -> Sheet:
    layout, aside = layout_of(hands.shape, melds.add_to_triple), triples(melds.dice)
    by_hand = []
    for hand in range(1, hands.whole + 1):
        codes = np.array([layout.triple[hand] * 7**JOKER])
        for kind in layout.kind[hand, : layout.size[hand]]:
            codes = np.add.outer(codes, layout.code[kind]).ravel()
        by_hand.append(codes)
    different, offering = np.unique(np.concatenate(by_hand), return_inverse=True)
    sets, keeps = {each: place for place, each in enumerate(aside)}, []
    for code in different.tolist():
        shown = [face for face in range(1, JOKER + 1) for _ in range(code // 7 ** (face - 1) % 7)]
        own, after = (
            legal_keeps(melds, shown, triple := aside[code // 7**JOKER]),
            sets_beside(melds, JOKER in shown, triple),
        )
        keeps.append(3 * len(own))
        for dice, points in own:
            keeps += sets.setdefault(dice, len(sets)), points, sets[after[dice][1] if dice in after else ()]
    listed = [number for each in sets for number in (len(each), *each)]
    first_roll, loading = np.cumsum([0, 0, *map(len, by_hand)]), ([], []) if hands.are_fair else aliases_of(hands)
    parts = listed, layout.triple, keeps, offering, first_roll, layout.left.ravel(), *loading
    return Sheet(*(np.ascontiguousarray(each, np.int64).data for each in parts))


def table_of(rules: Rules, dice: DiceSet) -> tuple[list[list[Die]], Sheet]:
    """The last arguments of an `Asker`. Lists are compiled alike whatever their lengths."""
    hands = hands_under(rules, dice)
    return [list(each) for each in hands.dice], _sheet(rules.melds, hands)


def _rows(numbers: Numbers) -> list[tuple[int, ...]]:
    rows, at = [], 0
    while at < len(numbers):
        rows.append(tuple([numbers[at + 1 + place] for place in range(numbers[at])]))
        at += 1 + numbers[at]
    return rows


class Offering:
    """What some faces offer beside a triple, in any order. For their throw, it stands in for `Hands`."""

    def __init__(self, row: tuple[int, ...], sets: list[Dice], rests: Numbers, kinds: list[Die], whole: int) -> None:
        self.keeps = tuple([Keep(sets[row[at]], row[at + 1]) for at in range(0, len(row), 3)])
        self._triples, self._rests, self.kinds, self.whole = row[2::3], rests, kinds, whole
        self._has_triple = any(self._triples)

    def within(self, room: int) -> tuple[Keep, ...]:
        return self.keeps if self.keeps[0].points <= room else tuple([x for x in self.keeps if x.points <= room])

    def after(self, hand: int, subset: int, kept: Dice) -> int:
        rest = self._rests[_SUBSETS * hand + subset]
        if rest and self._has_triple:
            return rest + self._triples[[keep.dice for keep in self.keeps].index(kept)]
        return rest or self.whole

    def left(self, hand: int, places: tuple[int, ...], kept: Dice) -> int:
        return self.after(hand, sum([1 << place for place in places]), kept)


class Asker(Lying):
    """One class at one table. The arguments of its questions are the numbers on the kernel's desk."""

    def __init__(self, bot: Any, rules: Rules, dice: list[list[Die]], sheet: Sheet) -> None:
        self.bot, self.rules, self.sheet, sets = bot, rules, sheet, _rows(sheet.sets)
        self.thrown = [tuple(each) for each in dice]
        self.triples = [sets[sheet.triples[hand]] for hand in range(len(dice))]
        kinds = [each[0] for hand, each in enumerate(dice) if len(each) == 1 and not self.triples[hand]]
        self._offerings = [Offering(row, sets, sheet.rests, kinds, len(dice) - 1) for row in _rows(sheet.keeps)]

    def lay(self, rolled: int, tilt: int, hand: int, reached: int) -> int:
        """Let this throw lie there, and return it as its faces are numbered."""
        sheet, rules = self.sheet, self.rules
        first = sheet.first_roll[hand]
        if len(sheet.stays) and tilt >= sheet.stays[first + rolled]:
            rolled = sheet.alias[first + rolled] - first
        self.hand, self.hands = hand, (offering := self._offerings[sheet.offering[first + rolled]])
        self.keeps = offering.within(rules.target - reached) if rules.landing == "exact" else offering.keeps
        return rolled

    def kept(self, named: Any) -> tuple[int, int]:
        """The points and the hand left, for dice as a class names them."""
        if isinstance(named, SetAside):
            way = self.legal_places(named.places)
            return way.points, way.left
        if isinstance(named, Keep):
            keep = named if named in self.keeps else self.legal(named.dice)
        else:
            keep = self.legal(named)
        if len(self.hands.kinds) == 1:
            return keep.points, self.hands.after(self.hand, (1 << len(keep.dice)) - 1, keep.dice)
        return keep.points, first_way(self.hands, self.hand, self.dice, keep).left

    def offer(
        self, hand: int, points: int, seen: tuple[int, int, int, bool, int, int], chance: int, scores: tuple[int, ...]
    ) -> Offer:
        rules = self.rules
        return Offer(points, len(self.thrown[hand]), *seen, chance * 2.0**-53, rules, scores[: rules.players])


class PlainAsker(Asker):
    def choose(self, question: list[int]) -> Answer:
        rolled, tilt, hand, turn, me, opponent, seat, last_turn, least, streak, chance, *scores = question
        thrown = self.thrown[hand]
        self.dice = dice = faces(self.lay(rolled, tilt, hand, me + turn), thrown)
        seen = (
            dice, self.keeps, turn, me, opponent, seat, last_turn == 1, least, streak, chance * 2.0**-53, self.rules,
            tuple(scores), thrown, self.thrown[-1], self.triples[hand],
        )  # fmt: skip
        self.view = view = tuple.__new__(View, seen)  # in half the time of `View(...)`
        (points, left), banks = ask_keep(self.bot, view, self.kept)
        return points, left, banks

    def take_over(self, question: list[int]) -> Answer:
        """Whether it decides that itself, and what."""
        if not hasattr(self.bot, "take_over"):
            return 0, 0, False
        _, _, hand, points, me, opponent, seat, last_turn, least, streak, chance, *scores = question
        offer = self.offer(hand, points, (me, opponent, seat, last_turn == 1, least, streak), chance, tuple(scores))
        return 1, 0, ask_take_over(self.bot, offer)
