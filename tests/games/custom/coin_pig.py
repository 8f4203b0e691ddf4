"""Pig with a coin, where heads add 1 and tails lose the turn. To 3, optimal play wins 6/11 from the first seat."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class CoinPig:
    target: int = 3
    players: int = 2
    bonus: tuple = (0, 0, 0, 0)

    genes: ClassVar = {"hold": "1..6"}

    def __post_init__(self):
        if max(self.bonus) >= self.target:
            raise ValueError("a bonus must be below the target")

    def start(self, random):
        self.player, self.turn, self._tails = 0, 0, 0
        self.scores = [self.bonus[seat] for seat in range(self.players)]

    def moves(self):
        if max(self.scores) < self.target:
            yield "toss"
            yield "bank"

    def make(self, move, random):
        if move == "toss":
            self.turn = (self.turn + 1) * random.randint(0, 1)
            self._tails += self.turn == 0
            if self.turn and self.scores[self.player] + self.turn < self.target:
                return
        self.scores[self.player] += self.turn
        self.player, self.turn = (self.player + 1) % self.players, 0

    def outcome(self, player):
        return self.scores[player]

    def bot_bold(self, random):
        return "toss"

    def bot_idle(self, random):
        return "bank"

    def evolved(self, genes, random):
        return "toss" if self.turn < genes["hold"] else "bank"

    def feature_banked(self, player):
        return self.scores[player]

    def feature_at_risk(self, player):
        return 1000 * self.turn if player == self.player else 0

    def metric_tails(self):
        return self._tails


class MoodyPig(CoinPig):
    """With a bot that draws lots, and a feature and a metric that are bools."""

    def bot_moody(self, random):
        return "bank" if self.turn and random.choice("HTT") == "H" else "toss"

    def feature_to_move(self, player):
        return self.player == player

    def metric_shut_out(self):
        return min(self.scores) == 0
