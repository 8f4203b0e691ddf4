"""All that Python asks of a game, as the methods of one class, which can be compiled whole."""

from typing import Any, NamedTuple

from engine.generic.bots import Best, Bots, Methods, Seated
from engine.generic.errors import MethodError
from engine.generic.explorer import Explorer, Room
from engine.generic.hints import apart, flat
from engine.generic.library.luck import draw
from engine.generic.mcts import Tree
from engine.generic.positions import Shelf, move_key
from engine.generic.referee import Referee

STEP_WORDS = 4


class Setup(NamedTuple):
    seats: int
    is_hidden: bool
    methods: Methods
    players: list[Seated]  # one for each seat, and then any whose view is asked for
    space: "memoryview[int]"
    tree: Tree
    best: Best


class Driver:
    def __init__(self, game: Any, setup: Setup, room: Room) -> None:
        self.referee, self._setup = Referee(game, setup.seats, setup.is_hidden, setup.space), setup
        self._bots = Bots(self.referee, setup.methods, setup.players, setup.tree, setup.best)
        self._explorer, self._number = Explorer(self._bots, room), 0

    @apart
    def begin(self, key: int, number: int, swap: bool) -> None:
        self._number = number
        deal, first = divmod(number, self._setup.seats if swap else 1)
        self._bots.rotate(first)
        self.referee.start(draw(key, deal))

    @apart
    def finish(self, metrics: "memoryview[float]", first: int) -> int:
        """Measure the game, and give its winners."""
        for place, name in enumerate(self._setup.methods.metrics):
            value = getattr(self.referee.game, name)()
            if not isinstance(value, (int, float)) or not abs(value) < 1e250:
                raise MethodError(name, "must give a finite number or a bool")
            metrics[first + place] = float(value)
        return self.referee.winners()

    @flat
    def play(self, key: int, first: int, swap: bool, results: "memoryview[int]", metrics: "memoryview[float]") -> None:
        """`results` gets the winners, the moves and the turns of each game."""
        referee, bots = self.referee, self._bots
        for place in range(len(results) // 3):
            self.begin(key, first + place, swap)
            turns, last = 0, -1
            while referee.is_going():
                turns, last = turns + ((seat := referee.mover()) != last), seat
                referee.make(bots.choose(seat))
            results[3 * place + 1], results[3 * place + 2] = referee.length, turns
            results[3 * place] = self.finish(metrics, place * len(self._setup.methods.metrics))

    def trace(self, key: int, number: int, steps: "memoryview[int]") -> int:
        """Play one game, and give its winners. `steps` gets `STEP_WORDS` for each move.

        They are its seat, its index, 64 bits of all moves on offer, and its position if there is a solution.
        """
        self.begin(key, number, False)
        referee, at = self.referee, 0
        while referee.is_going():
            offer = 0
            for index in range(referee.count):
                offer = move_key(referee.legal[index], draw(offer, 0))
            steps[at], steps[at + 2] = referee.mover(), offer
            steps[at + 3] = self.position() if len(self._setup.best.is_best) else 0
            steps[at + 1] = index = self.choose()
            referee.make(index)
            at += STEP_WORDS
        return referee.winners()

    def progress(self) -> tuple[int, int, bool]:
        """The number of the game, its moves so far, and whether anything has been shuffled."""
        return self._number, self.referee.length, self.referee.luck.has_shuffled

    def shelves(self) -> tuple[Shelf, Shelf]:
        return self.referee.shelf, self._explorer.shelf

    def game(self) -> Any:
        return self.referee.game

    def past_move(self, place: int) -> Any:
        return self.referee.trail[place]

    def offer(self) -> tuple[int, Any]:
        """The seat to move and the legal moves, or none if the game is over."""
        count = self.referee.count if self.referee.is_going() else 0
        return self.referee.mover() if count else -1, self.referee.legal[:count]

    def choose(self) -> int:
        return self._bots.choose(self.referee.mover())

    def worths(self) -> list[float]:
        return self._bots.worths[: self.referee.count]

    def make(self, index: int) -> None:
        self.referee.make(index)

    def view(self, place: int, key: int) -> tuple[list[float], list[float]]:
        """What each move is worth to one of the players, and each seat's share, without using up the bots' luck."""
        whim = self.referee.whim
        before = whim.key, whim.draws
        whim.seek(draw(key, self.referee.length), 0)
        self._bots.think(self._setup.players[place])
        whim.seek(*before)
        return self._bots.worths[: self.referee.count], self._bots.search.shares[: self._setup.seats]

    def position(self) -> int:
        return self._bots.position()

    def explore(self) -> int:
        return self._explorer.explore()
