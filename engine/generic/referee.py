"""One game under way: listing and making moves, and imagining others.

This module, the bots and the explorer run as they are, or are compiled together with the designer's class.
"""

from typing import Any

from engine.generic.errors import MethodError
from engine.generic.hints import apart, flat
from engine.generic.library.luck import Luck, draw
from engine.generic.positions import Shelf, blank, gather, move_key

MOST_MOVES, MOST_ON_OFFER, MOST_SEATS = 10_000, 4096, 8
_TOO_MANY = f"gives more than {MOST_ON_OFFER:,} moves. Split such a choice into several moves in a row"
NEEDS_REDEAL = """is missing. The game shuffles, so a bot that looks ahead would see what its player cannot. Add it:

    def redeal(self, player, random):
        # Put the other players' hidden cards back, shuffle, and deal each as many as they had.
        random.shuffle(self.deck)

If everything lies open, leave its body as `pass`"""


class Referee:
    def __init__(self, game: Any, seats: int, is_hidden: bool, space: memoryview) -> None:
        self.game, self.seats, self.is_hidden = game, seats, is_hidden
        self.shelf, self.luck, self.whim = Shelf(space), Luck(), Luck()  # the game's luck, and the bots'
        self.legal, self.count = blank(MOST_ON_OFFER + 1), 0
        self.trail, self.length = blank(MOST_MOVES), 0  # the moves so far, imagined ones too
        self._new = -1
        self._here = self._length = self._key = self._draws = 0

    def reset(self) -> None:
        """Return to the game as its constructor left it."""
        if self._new < 0:
            self._new = self.shelf.push(self.game)
        self.game, self.length = self.shelf.restore(self.game, self._new), 0

    @apart
    def start(self, key: int) -> None:
        self.reset()
        self.luck.seek(draw(key, 0), 0)
        self.whim.seek(draw(key, 1), 0)
        self.luck.has_shuffled = False
        self.game.start(self.luck)

    def offer(self) -> int:
        """List the legal moves, and count them."""
        self.shelf.tidy()
        self.count = gather(self.game.moves() or (), self.legal)
        if self.count > MOST_ON_OFFER:
            raise MethodError("moves", _TOO_MANY)
        return self.count

    def is_going(self) -> bool:
        return self.offer() > 0 and self.length < MOST_MOVES

    def mover(self) -> int:
        seat = self.game.player
        if not isinstance(seat, int) or not 0 <= seat < self.seats:
            raise MethodError("make", "or `start` has left `self.player` as no seat. The seats count from 0")
        return seat

    def make(self, index: int) -> None:
        self.trail[self.length] = move = self.legal[index]
        self.length += 1
        self.game.make(move, self.luck)

    @apart
    def winners(self) -> int:
        """A bit for each seat that shares the win, after the moves have been listed. None if the game has not ended."""
        if self.count:
            return 0
        best, winners = self.game.outcome(0), 0
        for seat in range(self.seats):
            own = self.game.outcome(seat) if seat else best
            if own is None or isinstance(own, str) or not (own <= best or own > best):
                raise MethodError("outcome", "must give a number or a bool for every player")
            if own > best:
                best, winners = own, 0
            winners |= (own == best) << seat
        return winners

    def share(self, winners: int, seat: int) -> float:
        """A game that did not end is shared by all."""
        return (winners >> seat & 1) / winners.bit_count() if winners else 1 / self.seats

    @apart
    @flat
    def roll_out(self) -> int:
        """Play on at random from the moves that are listed, and give the winners."""
        while True:
            self.make(self.luck.below(self.count))
            if not self.is_going():
                return self.winners()

    def mark(self) -> None:
        """Keep the position and its luck, to come back to."""
        self.shelf.compact()
        self.offer()
        self._here, self._length = self.shelf.push(self.game), self.length
        self._key, self._draws = self.luck.key, self.luck.draws

    def recall(self) -> None:
        """Go back to the mark. The moves that were listed there hold, unless others have been since."""
        self.game, self.length = self.shelf.restore(self.game, self._here), self._length

    def imagine(self, seat: int, luck: Luck) -> None:
        """Go back to the mark, as it might be for all that this player knows."""
        self.recall()
        if hasattr(self.game, "redeal"):
            self.game.redeal(seat, luck)
        elif self.luck.has_shuffled:
            raise MethodError("redeal", NEEDS_REDEAL)

    def release(self) -> None:
        """Go back to the mark for good."""
        self.recall()
        self.shelf.drop(self._here)
        self.luck.seek(self._key, self._draws)
        self.luck.is_listing = False
        self.offer()

    def place_of(self, key: int) -> int:
        """Of the legal move whose `move_key` from 0 this is, or -1."""
        for index in range(self.count):
            if move_key(self.legal[index], 0) == key:
                return index
        return -1
