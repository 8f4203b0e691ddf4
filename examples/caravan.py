"""Caravan: take turns to load a card onto one camel, and draw. Whoever takes the load over its limit has dropped it,
and loses 3 points. Instead of loading you may send off a camel with two cards or more, for a point a card.

Before that, six contracts worth up to 4 points lie open, and the players take one each in the order of their seats.
That favours the first seats, which `farkle balance` can mend with a head start. Lots then decide who loads first.
"""

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Caravan:
    players: int = 4
    limit: int = 15
    rounds: int = 8
    head_start: tuple[int, ...] = (0, 0, 0, 0, 0, 0)  # for each seat, in tenths of a point

    space: ClassVar = {f"head_start.{seat}": "0..40" for seat in (2, 3, 4, 5)}
    genes: ClassVar = {"aim": "0..15", "wary": "0..20", "heavy": "-2..2..0.1"}

    def start(self, random):
        self.deck = [weight for weight in range(1, 9) for _ in range(self.players + self.rounds)]
        random.shuffle(self.deck)
        self.hands = [sorted(self.deck.pop() for _ in range(3)) for _ in range(self.players)]
        self.contracts = sorted([random.randint(0, 40) for _ in range(6)], reverse=True)  # in tenths of a point
        self.player, self.turns, self.load, self._drops = random.randrange(self.players), 0, [], 0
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
        return 10 * self.points[player] + self.contracts[player] + self.head_start[player]

    def redeal(self, player, random):
        others = [hand for seat, hand in enumerate(self.hands) if seat != player]
        self.deck += [weight for hand in others for weight in hand]
        random.shuffle(self.deck)
        for hand in others:
            hand[:] = sorted(self.deck.pop() for _ in hand)

    def choice(self, aim, wary, heavy):
        """Send if possible. Otherwise bring the load near to `aim`, and be `wary` of letting the next player send."""
        total, best, most = sum(self.load), 0, -1000.0
        if len(self.load) >= 2 and total >= self.limit - 4:
            return "send"
        for weight in self.hands[self.player]:
            after = total + weight
            worth = heavy * weight - abs(after - aim) - wary * (after >= self.limit - 4) - 100 * (after > self.limit)
            if worth > most:
                best, most = weight, worth
        return "load", best

    def bot_careful(self, random):
        return self.choice(self.limit - 5, 20, 0.0)

    def evolved(self, genes, random):
        return self.choice(genes["aim"], genes["wary"], genes["heavy"])

    def feature_points(self, player):
        return self.points[player]

    def metric_drops(self):
        return self._drops
