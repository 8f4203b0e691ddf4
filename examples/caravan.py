"""Caravan: take turns to load a card onto one camel, and draw. Whoever takes the load over its limit has dropped it,
and loses 3 points. Instead of loading you may send off a camel with two cards or more, for a point a card."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Caravan:
    players: int = 4
    limit: int = 15
    rounds: int = 8
    head_start: tuple[int, ...] = (0, 0, 0, 0, 0, 0)  # for each seat, in tenths of a point

    space: ClassVar = {"limit": "10..20", "rounds": "5..10"}

    def start(self, random):
        self.deck = [weight for weight in range(1, 9) for _ in range(self.players + self.rounds)]
        random.shuffle(self.deck)
        self.hands = [sorted(self.deck.pop() for _ in range(3)) for _ in range(self.players)]
        self.player, self.turns, self.load, self._drops = 0, 0, [], 0
        self.points = [0] * self.players

    def moves(self):
        if self.turns < self.rounds * self.players:
            yield from (("load", weight) for weight in sorted(set(self.hands[self.player])))
            if len(self.load) >= 2 and sum(self.load) >= self.limit - 4:
                yield "send"

    def make(self, move, random):
        hand = self.hands[self.player]
        if move == "send":
            self.points[self.player] += len(self.load)
            self.load = []
        else:
            hand.remove(move[1])
            hand[:] = sorted([*hand, self.deck.pop()])
            self.load.append(move[1])
            if sum(self.load) > self.limit:
                self.points[self.player] -= 3
                self.load, self._drops = [], self._drops + 1
        self.player, self.turns = (self.player + 1) % self.players, self.turns + 1

    def outcome(self, player):
        return 10 * self.points[player] + self.head_start[player]

    def redeal(self, player, random):
        others = [hand for seat, hand in enumerate(self.hands) if seat != player]
        self.deck += [weight for hand in others for weight in hand]
        random.shuffle(self.deck)
        for hand in others:
            hand[:] = sorted(self.deck.pop() for _ in hand)

    def feature_points(self, player):
        return self.points[player]

    def metric_drops(self):
        return self._drops
