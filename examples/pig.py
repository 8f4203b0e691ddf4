"""Pig: throw one die as often as you dare and bank the sum, but a 1 loses the turn's points."""

import math
from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Pig:
    # The settings. A search makes Pig(target=..., head_start=...) for each combination.
    target: int = 100
    head_start: int = 0
    sides: int = 6

    # The bots by name; the first is the default. Here a bot is the sum at which it banks.
    bots: ClassVar = {"steady": 20, "timid": 8, "wild": 40}

    # Optional: what `farkle balance` searches and aims for, unless space= or ideal= says otherwise.
    space: ClassVar = {"target": "30..100..10", "head_start": "0..12"}
    ideal: ClassVar = {"first_share": 0.5, "rounds": {"mean": 6}, "comeback": {"at_least": 0.4}}

    # Optional: what `farkle evolve` searches. An evolved bot is a dict with a value for each.
    genes: ClassVar = {"hold": "5..40", "catch_up": "0..0.5..0.025", "race": "50..100"}

    def __post_init__(self):
        if self.head_start >= self.target or self.sides < 2:
            raise ValueError("the head start must be below the target, and a die needs two sides")

    def hold(self, bot, score, other):
        """The sum at which a bot banks. An evolved one risks more when behind, and races once the end is near."""
        if isinstance(bot, str):
            return self.bots[bot]
        if max(score, other) >= bot["race"]:
            return self.target
        return max(bot["hold"] + math.floor(bot["catch_up"] * (other - score) + 0.5), 1)

    def turn(self, hold, score, random):
        points = 0
        while points < hold and score + points < self.target:
            face = random.randint(1, self.sides)
            if face == 1:
                return 0
            points += face
        return points

    def play(self, first, second, random, say):
        scores, trailed, busts = [0, self.head_start], [False, False], 0
        for number in range(1, 501):
            for seat, bot in enumerate((first, second)):
                points = self.turn(self.hold(bot, scores[seat], scores[1 - seat]), scores[seat], random)
                scores[seat] += points
                busts += points == 0
                say(f"Round {number}: player {seat + 1} banks {points} and has {scores[seat]}.")
                if scores[seat] >= self.target:
                    result = ("first_wins", "second_wins")[seat]
                    return {"result": result, "rounds": number, "busts": busts, "comeback": trailed[seat]}
            if scores[0] != scores[1]:
                trailed[scores[0] > scores[1]] = True
        return {"result": "infinite", "rounds": 500, "busts": busts, "comeback": False}
