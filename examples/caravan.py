"""Caravan: take turns to load a card onto one camel, and draw. Going over its limit costs 3 points, and sending off a
nearly full camel earns a point a card. The first seats get the best contracts, for `farkle balance` to mend."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass
class Caravan:
    players: int = 4
    limit: int = 15
    rounds: int = 8
    head_start: tuple[int, ...] = (0, 0, 0, 0, 0, 0)  # for each seat, in tenths of a point, as are the contracts
    space: ClassVar = {f"head_start.{seat}": "0..40" for seat in (2, 3, 4, 5)}

    def start(self, random):
        self.deck = [weight for weight in range(1, 9) for _ in range(self.players + self.rounds)]
        random.shuffle(self.deck)
        self.hands = [sorted(self.deck.pop() for _ in range(3)) for _ in range(self.players)]
        self.contracts = sorted([random.randint(0, 40) for _ in range(6)], reverse=True)
        self.player, self.turns, self.load, self.points = random.randrange(self.players), 0, [], [0] * self.players

    def moves(self):
        if self.turns < self.rounds * self.players:
            yield from (("load", weight) for weight in sorted(set(self.hands[self.player])))
            if len(self.load) >= 2 and sum(self.load) >= self.limit - 4:
                yield "send"

    def make(self, move, random):
        if move != "send":
            hand = self.hands[self.player]
            hand.remove(move[1])
            hand[:] = sorted([*hand, self.deck.pop()])
            self.load.append(move[1])
        if move == "send" or sum(self.load) > self.limit:
            self.points[self.player] += len(self.load) if move == "send" else -3
            self.load = []
        self.player, self.turns = (self.player + 1) % self.players, self.turns + 1

    def outcome(self, player):
        return 10 * self.points[player] + self.contracts[player] + self.head_start[player]

    def redeal(self, player, random):
        others = [hand for seat, hand in enumerate(self.hands) if seat != player]
        self.deck += [weight for hand in others for weight in hand]
        random.shuffle(self.deck)
        for hand in others:
            hand[:] = sorted(self.deck.pop() for _ in hand)

    def bot_careful(self, random):
        room, hand = self.limit - 4 - sum(self.load), self.hands[self.player]
        if room <= 0 and len(self.load) >= 2:
            return "send"
        quiet = [weight for weight in hand if weight < room]  # after these, the next player cannot send
        return "load", quiet[-1] if quiet else hand[0]

    def feature_points(self, player):
        return self.points[player]
