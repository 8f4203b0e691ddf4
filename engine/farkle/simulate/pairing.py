"""Two personas over many games, and the integer tallies that come of it."""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from engine.compiled import Ints
from engine.farkle.personas import compile_persona
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.position import DRAW, FIRST_WINS, SECOND_WINS, UNFINISHED
from engine.farkle.rules import Setup
from engine.farkle.simulate.batch import Games, play_deals
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.lanes import LANES
from engine.farkle.simulate.told import tell_deals
from engine.farkle.tables import compile_rules
from engine.statistics import Estimate, mean_share

# By seat and result: the half wins of whoever sits there. An unfinished game gives nobody any.
HALF_WINS = np.array([[2, 0, 1, 0], [0, 2, 1, 0]])
_BLOCK = 64 * LANES


class Tally(NamedTuple):
    """Sums over games. Tallies add up exactly, so how the games were split cannot matter."""

    # Deals by result. When seats swap, the second axis is the result of the return game.
    results: Ints
    # By player, not seat.
    turns: Ints
    farkles: Ints
    scores: Ints
    points: Ints

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    @property
    def games(self) -> int:
        return int(self.results.sum()) * self.results.ndim

    def _mean(self, by_game: list[Ints]) -> Estimate:
        return mean_share(np.add.outer(*by_game) / 2 if len(by_game) == 2 else by_game[0], self.results)

    def wins(self, player: int) -> Estimate:
        return self._mean([HALF_WINS[player ^ game] // 2 for game in range(self.results.ndim)])

    def share(self, player: int) -> Estimate:
        """Wins plus half of the draws."""
        return self._mean([HALF_WINS[player ^ game] / 2 for game in range(self.results.ndim)])

    def wins_from(self, player: int, seat: int) -> Estimate:
        """When seats swap: the player's wins in the games that it played from this seat."""
        won = np.arange(4) == (FIRST_WINS, SECOND_WINS)[seat]
        return mean_share(won, self.results.sum(axis=1 - (player ^ seat)))

    def _rate(self, result: int) -> Estimate:
        return self._mean([(np.arange(4) == result).astype(np.int64)] * self.results.ndim)

    @property
    def draws(self) -> Estimate:
        return self._rate(DRAW)

    @property
    def unfinished(self) -> Estimate:
        return self._rate(UNFINISHED)


@dataclass(frozen=True)
class Pairing:
    """Player 0 starts each deal. If seats swap, each deal is played again with player 1 starting."""

    setup: Setup
    players: tuple[Persona, Persona]
    swap: bool
    key: int

    @property
    def games_per_deal(self) -> int:
        return 2 if self.swap else 1

    @property
    def compiled(self) -> bool:
        return not any(isinstance(player, Scripted) for player in self.players)

    def play(self, deals: range) -> list[Games]:
        """The games of these deals, and their return games if seats swap."""
        setup, (one, two) = self.setup, self.players
        if not self.compiled:
            orders = [(one, two), (two, one)][: self.games_per_deal]
            return [tell_deals(setup, *order, self.key, deals) for order in orders]
        styles = compile_persona(one, setup), compile_persona(two, setup)
        return play_deals(compile_rules(setup.rules), styles, self.swap, self.key, deals, setup.turn_limit)

    def tally(self, played: list[Games]) -> Tally:
        codes = played[0].result * 4 + played[1].result if self.swap else played[0].result
        results = np.bincount(codes, minlength=4 ** len(played)).reshape((4,) * len(played))
        sums = np.zeros((4, 2), np.int64)
        for swapped, games in enumerate(played):
            second = int((games.turns >> 1).sum())
            scores = games.scores.sum(axis=1)
            starts = np.array([0, self.setup.rules.head_start * len(games.turns)])
            by_seat = np.array(
                [[games.turns.sum() - second, second], games.farkles.sum(axis=1), scores, scores - starts]
            )
            sums += by_seat[:, ::-1] if swapped else by_seat
        return Tally(results, *sums)

    def tally_of(self, deals: range) -> Tally:
        """In blocks, so that memory stays flat."""
        parts = (self.tally(self.play(deals[at : at + _BLOCK])) for at in range(0, len(deals), _BLOCK))
        return reduce(Tally.plus, parts)

    def game(self, number: int) -> tuple[GameState, bool]:
        """Game `number` of the batch, counted from 1 and ready to be told, and whether its seats are swapped."""
        deal, swapped = divmod(number - 1, self.games_per_deal)
        return GameState(self.setup, self.key, deal), bool(swapped)
