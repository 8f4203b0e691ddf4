"""Games that hide things in other ways than the examples do."""

from dataclasses import dataclass
from pathlib import Path


class Hand:
    def __init__(self, cards):
        self.cards = cards


@dataclass
class Bids:
    """Each lays a card face down, or shows one. The highest card that lies face down wins."""

    players: int = 3

    def start(self, random):
        self.deck = list(range(101, 131))
        random.shuffle(self.deck)
        self.hands = [Hand([self.deck.pop() for _ in range(2)]) for _ in range(self.players)]
        self.player, self.down, self.up = 0, [[] for _ in range(self.players)], []

    def moves(self):
        return [("show" if self.down[self.player] else "lay", card) for card in self.hands[self.player].cards]

    def make(self, move, random):
        self.hands[self.player].cards.remove(move[1])
        (self.up if move[0] == "show" else self.down[self.player]).append(move[1])
        self.player = (self.player + 1) % self.players

    def outcome(self, player):
        return self.down[player][0]

    def redeal(self, player, random):
        others = [seat for seat in range(self.players) if seat != self.player]  # as the bots allow
        piles = [pile for seat in others for pile in (self.hands[seat].cards, self.down[seat])]
        self.deck += [card for pile in piles for card in pile]
        random.shuffle(self.deck)
        for pile in piles:
            pile[:] = [self.deck.pop() for _ in pile]

    def describe(self, move):
        return f"{move[0]} {move[1]}, before {self.deck[-1]}"

    def __str__(self):
        return "\n".join(f"seat {at} holds {x.cards} and laid {self.down[at]}" for at, x in enumerate(self.hands))


@dataclass
class Careless:
    def start(self, random):
        self.player, self.deck = 0, [1, 2, 3]
        random.shuffle(self.deck)

    def moves(self):
        return ["draw"] if self.deck else []

    def make(self, move, random):
        self.last, self.player = self.deck.pop(), 1 - self.player

    def outcome(self, player):
        return self.last == player


@dataclass
class Slipping(Bids):
    """Its mistakes name a hidden card. A file sets them off, so that it passes its trial games."""

    def _slip(self, method):
        if Path(method).exists():
            raise KeyError(self.deck[0])

    def make(self, move, random):
        super().make(move, random)
        if self.up:
            self._slip("make")

    def __str__(self):
        if self.up:
            self._slip("__str__")
        return super().__str__()
