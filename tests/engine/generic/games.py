"""Small games whose answers are known."""

from dataclasses import dataclass
from typing import NamedTuple

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)
FIRST = [0]


class Noughts:
    def start(self, random):
        self.player, self.board = 0, [None] * 9

    def moves(self):
        if not (self.outcome(0) or self.outcome(1)):
            return [cell for cell, mark in enumerate(self.board) if mark is None]
        return None

    def make(self, move, random):
        self.board[move], self.player = "XO"[self.player], 1 - self.player

    def outcome(self, player):
        return any(all(self.board[cell] == "XO"[player] for cell in line) for line in LINES)


@dataclass
class Guess:
    """The first player wins by naming the other's card or, with `future`, a die that is thrown afterwards."""

    future: bool = False

    def start(self, random):
        self.player, self.cards, self.named = 0, [0, 1, 2, 3], None
        random.shuffle(self.cards)

    def moves(self):
        return range(4 if self.named is None else 0)

    def make(self, move, random):
        self.named = move
        self.cards[0] = random.randrange(4) if self.future else self.cards[0]

    def outcome(self, player):
        return (self.named == self.cards[0]) == (player == 0)

    def redeal(self, player, random):
        random.shuffle(self.cards)

    def feature_right(self, player):
        return self.outcome(player)

    def bot_cheat(self, random):
        return self.cards[0]

    def evolved(self, genes, random):
        return self.cards[genes["place"]]


class Ring:
    """Each may stay, or go on round a ring of three. Leaving it from its last place wins, or with `trap` loses."""

    def __init__(self, trap=False, lucky=False):
        self.trap, self.lucky = trap, lucky

    def start(self, random):
        self.player, self.place, self.winner = 0, 0, None

    def moves(self):
        return [] if self.winner is not None else ["stay", "on"] + ["leave"] * (self.place == 2)

    def make(self, move, random):
        if move == "leave":
            self.winner = 1 if self.trap else 0
        elif move == "on":
            self.place = (self.place + (random.randint(1, 2) if self.lucky else 1)) % 3

    def outcome(self, player):
        return self.winner == player


@dataclass
class Faulty:
    """Counts to six, and goes wrong in one way at three."""

    fault: int = 0

    def start(self, random):
        self.player, self.count, self.items = 0, 0, [1, 2, 3]

    def moves(self):
        return [("add", self.count)] if self.count < 6 else []

    def make(self, move, random):
        self.count += 1
        fault = self.fault if self.count == 3 else 0
        if fault == 1:
            self.items[self.count] = 0  # index
        while fault == 2:  # endless
            self.items[0] = 1 - self.items[0]
        for _ in range(70 * (fault == 3)):
            self.items[1] *= 2  # overflow
        if fault == 4:
            self.count //= self.count - 3  # division
        if fault == 5:
            self.player = 2
        for item in self.items if fault == 6 else []:
            self.items.append(item)  # memory
        if fault == 7:
            self.count += self.missing  # attribute
        if fault == 8:
            self.deeper()
        if fault == 9:
            self.items[0] = int(3 * random.random())

    def deeper(self):
        return self.deeper() + 1  # recursion

    def outcome(self, player):
        return self.items[player]


@dataclass
class Collector:
    """Makes much garbage, and keeps lists that share their parts."""

    def __post_init__(self):
        self.own = FIRST  # each game changes a copy of it

    def start(self, random):
        self.own.append(len(FIRST))
        self.player, self.piles, self.steps = 0, [self.own, [1]], 0
        self.top = self.piles[0]

    def moves(self):
        waste = [list(range(size)) for size in range(40)]
        return [tuple(each) for each in waste[1:4]] if self.steps < 60 else []

    def make(self, move, random):
        self.top.append(sum(move) + random.randint(0, 5))
        self.piles = [self.piles[1], self.piles[0]] if len(move) > 1 else [self.top, self.piles[1][-3:]]
        self.top, self.player, self.steps = self.piles[len(move) % 2], 1 - self.player, self.steps + 1

    def outcome(self, player):
        return sum(self.piles[player])

    def feature_pile(self, player):
        return len(self.piles[player])

    def metric_total(self):
        return sum(map(sum, self.piles))


class Buy(NamedTuple):
    count: int


class Sell(NamedTuple):
    count: int


class Blank:
    wins = False


class Prize(Blank):
    wins = True


ACE = Blank()


class LookAlikes:
    """Only selling can win, with the chance 1/4 × 1/2. All that decides it differs only by class, or looks private."""

    def start(self, random):
        self.player, self.move, self.card, self.hand, self._coin, self._moves = 0, None, Blank(), [ACE], 0, 0

    def moves(self):
        return [Buy(1), Sell(1)] if self.move is None else []

    def make(self, move, random):
        self.move, self.card = move, Prize() if random.randrange(4) == 0 else Blank()
        self._coin = random.randrange(2)
        self._moves += random.randrange(3)

    def outcome(self, player):
        return (isinstance(self.move, Sell) and self.card.wins and self._coin == 1 and ACE in self.hand) != player

    def bot_seller(self, random):
        return Sell(1)
