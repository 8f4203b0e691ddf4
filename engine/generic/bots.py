"""The bots at a table, and whose turn it is."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from engine.generic.errors import MethodError
from engine.generic.graph import Index
from engine.generic.hints import apart
from engine.generic.library.luck import draw
from engine.generic.mcts import Search, Tree
from engine.generic.positions import move_key
from engine.generic.referee import MOST_ON_OFFER, Referee
from engine.generic.weighted import weigh

KINDS = "random", "mcts", "weighted", "optimal", "own", "evolved", "any"
RANDOM, MCTS, WEIGHTED, OPTIMAL, OWN, EVOLVED, ANY = range(len(KINDS))


class Bot(NamedTuple):
    kind: Literal["random", "mcts", "weighted", "optimal", "own", "evolved", "any"]  # `any` is for solving
    simulations: int = 0
    name: str = ""  # of one of the designer's own
    values: Mapping[str, Any] = {}  # weights by the names of their features, which are 1 if absent; or genes

    @property
    def method(self) -> str:
        """The designer's method that chooses for it, if one does."""
        return f"bot_{self.name}" if self.kind == "own" else self.kind


class Seated(NamedTuple):
    """A bot, as compiled code takes it."""

    kind: int
    number: int  # of simulations, or among the designer's bots
    weights: list[float]
    genes: dict[str, Any]


class Methods(NamedTuple):
    """The names of the designer's optional methods."""

    bots: Sequence[str]
    features: Sequence[str]
    metrics: Sequence[str]


class Best(NamedTuple):
    """The optimal moves."""

    numbers: Index
    first_moves: "memoryview[int]"  # of each position
    is_best: "memoryview[int]"  # each move


class Bots:
    def __init__(self, referee: Referee, methods: Methods, players: list[Seated], tree: Tree, best: Best) -> None:
        self.referee, self._methods, self._players, self._best = referee, methods, players, best
        self.search, self.worths = Search(referee, tree), [0.0] * MOST_ON_OFFER
        self._places, self.kinds = list(range(referee.seats)), [each.kind for each in players]  # by seat

    def rotate(self, first: int) -> None:
        """Let the player of this place start."""
        for seat in range(seats := self.referee.seats):
            self._places[seat] = seat + first - (seats if seat + first >= seats else 0)
            self.kinds[seat] = self._players[self._places[seat]].kind

    def choose(self, seat: int) -> int:
        """The index of the move that the bot in this seat makes."""
        referee = self.referee
        if self.kinds[seat] == RANDOM:
            return referee.whim.below(referee.count)
        return self.think(self._players[self._places[seat]]) if referee.count > 1 else 0

    @apart
    def think(self, player: Seated) -> int:
        if player.kind == MCTS:
            return self.search.choose(player.number, self.worths)
        if player.kind == WEIGHTED:
            return weigh(self.referee, self._methods.features, player.weights, self.worths)
        if player.kind == OPTIMAL:
            first = self._best.first_moves[self.position()]
            best = [index for index in range(self.referee.count) if self._best.is_best[first + index]]
            return best[self.referee.whim.below(len(best))]
        return self._own_move(player)

    def position(self) -> int:
        """Its number in the solution."""
        numbers = self._best.numbers
        if not (number := numbers.slots[numbers.slot(self.referee.shelf.fingerprint(self.referee.game))]):
            raise MethodError("make", "led to a position that solving did not find. Keep all that changes in self")
        return number

    def _own_move(self, player: Seated) -> int:
        """The designer's bots can read every attribute, so they too get a position that was dealt anew."""
        referee = self.referee
        if referee.is_hidden:
            referee.mark()
            referee.luck.seek(draw(referee.whim.key, ~referee.length), 0)  # in case the game has kept it
            referee.imagine(referee.mover(), referee.whim)
        if player.kind == EVOLVED and hasattr(referee.game, "evolved"):
            key = move_key(referee.game.evolved(player.genes, referee.whim), 0)
        else:
            key = move_key(getattr(referee.game, self._methods.bots[player.number])(referee.whim), 0)
        if referee.is_hidden:
            referee.release()
        if (index := referee.place_of(key)) < 0:
            raise MethodError("bot", "gave a move that is not among the legal ones")
        return index
