"""Pig: throw one die as often as you dare and bank the sum, but a 1 loses the turn's points."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Pig:
    target: int = 100
    players: int = 2
    head_start: int = 0  # of the last seat
    sides: int = 6

    # What `farkle balance` searches, and what `farkle evolve` searches for the bot `evolved`.
    space: ClassVar = {"head_start": "0..12"}
    genes: ClassVar = {"hold": "5..40", "catch_up": "0..0.5..0.025", "race": "50..100"}

    def start(self, random):
        self.player, self.turn = 0, 0
        self.scores = [0] * (self.players - 1) + [self.head_start]

    def moves(self):
        if max(self.scores) < self.target:
            yield "throw"
            yield "bank"

    def make(self, move, random):
        if move == "throw":
            face = random.randint(1, self.sides)
            self.turn = 0 if face == 1 else self.turn + face
            if face > 1 and self.scores[self.player] + self.turn < self.target:
                return
        self.scores[self.player] += self.turn
        self.player, self.turn = (self.player + 1) % self.players, 0

    def outcome(self, player):
        return self.scores[player]

    def bot_hold20(self, random):
        return "throw" if self.turn < 20 else "bank"

    def evolved(self, genes, random):
        best = max(self.scores)
        hold = genes["hold"] + genes["catch_up"] * (best - self.scores[self.player])
        return "throw" if self.turn < hold or best >= genes["race"] else "bank"

    def feature_points(self, player):
        return self.scores[player] + (self.turn if self.player == player else 0)

    def feature_throwing_behind(self, player):
        return self.scores[player - 1] - self.scores[player] if self.player == player else 0

    def feature_rival_may_finish(self, player):
        return self.player != player and self.scores[player] < self.target < self.scores[self.player] / 0.7

    def feature_won(self, player):
        return self.scores[player] >= self.target

    def __str__(self):
        return f"scores {self.scores}, {self.turn} at stake"
