"""Personas as users might write them. All but the last few are within the compiled part of Python."""

import math
import random
from collections import Counter
from dataclasses import dataclass, field

LIMITS = {1: 250, 2: 250, 3: 400, 4: 1000, 5: 2500, 6: 10_000}


class Chaser:
    def choose(self, view):
        keep = view.keeps[0]
        turn = view.turn + keep.points
        return keep, turn >= 350 and view.me + turn >= view.opponent - 1500


class Weigher:
    def __init__(self):
        self.limits = LIMITS

    def choose(self, view):
        keep = max(view.keeps, key=lambda each: each.points + 45 * view.dice_left(each))
        return keep, view.may_bank(keep) and view.turn + keep.points >= self.limits[view.dice_left(keep)]


@dataclass
class Moody:
    """It remembers the game, tosses coins, and has its own way to take over."""

    seen: list = field(default_factory=list)
    last: object = None
    offers: int = 0

    def choose(self, view):
        self.seen.append(sum(view.dice) + view.farkles_in_a_row)
        gained = view.me - self.last.me if self.last else 0
        self.last, mood = view, sum(self.seen[-4:]) / 4 + math.sqrt(abs(gained))
        keep = view.keeps[int(view.chance * 1000) % len(view.keeps) if view.chance < 0.2 else 0]
        return keep, view.turn + keep.points > 10 * mood + view.minimum + min(view.scores) % 200

    def take_over(self, offer):
        self.offers += 1
        return (
            offer.points * offer.dice > 900 * offer.chance + offer.seat + offer.scores[-1] % 70 and self.offers % 3 > 0
        )


class ByFaces(Chaser):
    """It names faces, and looks at their order."""

    def choose(self, view):
        keep, banks = super().choose(view)
        if Counter(view.dice)[view.dice[0]] == 1 and not view.last_turn:
            keep = view.keeps[-1]
        return list(reversed(keep.dice)), banks or view.seat == len(view.dice)


class Loader:
    """It picks among loaded dice."""

    def worth(self, view, choice):
        ones = 0
        for die in view.next_dice(choice):  # `sum` rounds differently from Python 3.12 on
            ones += die.weights[0] / sum(die.weights) + die.joker
        return choice.points + 300 * ones

    def choose(self, view):
        choice = sorted(view.choices, key=lambda each: self.worth(view, each))[-1]
        limit = 300 + 100 * (view.thrown[0].id == view.own_dice[0].id) + view.rules.single_five
        return choice, view.turn + choice.points >= limit


class Lander(Loader):
    """It also minds the triple and the landing."""

    def worth(self, view, choice):
        return super().worth(view, choice) + 10_000 * view.lands(choice)

    def choose(self, view):
        choice, banks = super().choose(view)
        return choice, (banks and not view.triple) or (view.room is not None and view.room < 600)


class Greedy:
    def choose(self, view):
        keep = view.keeps[0]
        return keep, view.turn + keep.points >= 700 or view.dice_left(keep) <= 2


class Superstitious:
    """It looks at all that exact methods allow: the order of the faces, its seat, the minimum and the last turn."""

    def choose(self, view):
        keep = view.keeps[-1 if view.dice[0] == 5 or view.last_turn else 0]
        return keep, view.turn + keep.points >= view.minimum + 300 * view.seat**2 - 200


class Careful(Weigher):
    def choose(self, view):
        try:
            return super().choose(view)
        except KeyError:
            return view.keeps[0], True


class Generator:
    def __init__(self):
        self.luck = random.Random(5)

    def choose(self, view):
        return self.luck.choice(view.keeps), self.luck.random() < 0.5


class Overflowing:
    """Late in some games, its numbers leave 64 bits."""

    def choose(self, view):
        mixed = (view.turn + 1) ** (9 if view.turn > 2000 and view.turn % 500 == 50 else 2) % 7
        return view.keeps[0], view.turn > 300 * mixed
