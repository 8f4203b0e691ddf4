"""One game, step by step."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.errors import UserError
from engine.generic.bots import Bot
from engine.generic.compiler.flow import Failure
from engine.generic.compiler.program import FailedError
from engine.generic.design import moves_text
from engine.generic.exact import View, solved
from engine.generic.machines import position_of
from engine.random import stream

if TYPE_CHECKING:
    from engine.generic.runner import Runner


class Play:
    def __init__(self, runner: "Runner", bots: Sequence[Bot], key: int, number: int, swap: bool) -> None:
        self._runner, self._bots, self._game = runner, list(bots), (key, number, swap)
        self._steps: list[tuple[int, bool]] = []  # the index of each move, and whether its bot was asked
        self._start()

    def _start(self) -> None:
        self._driver, steps = self._runner.driver(self._bots), self._steps
        self._steps, self.made, self.player, self._was_asked = [], list[Any](), -1, False
        self._call("begin", *self._game)
        self.player, self.moves = self._call("offer")
        for index, was_asked in steps:
            if was_asked:
                self.choose()
            self.make(index)

    def _call(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self._driver, method)(*arguments)
        except FailedError as error:
            raise self._mistake(error.failure, method) from None

    def _mistake(self, failure: Failure, method: str) -> UserError:
        _, number, swap = self._game
        bot = self._bots[(self.player + (number if swap else 0)) % self._runner.seats]
        situation = f"The moves that led there: {moves_text(self.made)}." if self.made else "No move had been made."
        if (length := self._driver.progress()[1]) > len(self.made):
            imagined = map(self._driver.past_move, range(len(self.made), length))
            moves = f" with {moves_text(list(imagined))}" if self._runner.machine.keeps_moves else ""
            situation += f" A bot then looked ahead{moves}."
        if (seat := position_of(self._driver).get("player", 0)) not in range(seats := self._runner.seats):
            situation = f"`self.player` is {seat!r}, but the seats are 0 to {seats - 1}. {situation}"
        return self._runner.design.mistake(failure, bot.method, situation)

    @property
    def winners(self) -> int:
        winners: int = self._call("finish", np.empty(len(self._runner.design.methods.metrics)).data, 0)
        return winners

    @property
    def game(self) -> Any:
        """The designer's object or, if it is compiled, a dict of its attributes."""
        return self._call("game")

    def choose(self) -> int:
        """The index of the move that the seated bot makes."""
        self._was_asked = True
        index: int = self._call("choose")
        return index

    @property
    def worths(self) -> list[float]:
        """Of each move, to the `mcts` or `weighted` that has just chosen among several."""
        return list(self._call("worths"))

    def make(self, index: int) -> None:
        self.made.append(self.moves[index])
        self._steps.append((index, self._was_asked))
        self._was_asked = False
        self._call("make", index)
        self.player, self.moves = self._call("offer")

    def finish(self) -> int:
        """Let the bots play to the end, and give the winners."""
        while self.moves:
            self.make(self.choose())
        return self.winners

    def view(self, bot: Bot, luck: int = 0) -> View:
        """How `mcts`, `optimal` or `weighted` sees the position, on luck of its own, which `luck` numbers."""
        if bot not in self._bots:  # a driver is made with its bots, so the game so far is played again
            was_asked = self._was_asked
            self._bots.append(bot)
            self._start()
            if was_asked:
                self.choose()
        if bot.kind != "optimal":
            worths, shares = self._call("view", self._bots.index(bot), stream(*self._game[:2], luck))
            return View(worths, shares if bot.kind == "mcts" else [])
        return solved(self._runner).view(self._call("position"))
