"""Two personas over many games."""

from dataclasses import dataclass

from engine.farkle.personas import compile_persona
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.rules import Setup
from engine.farkle.simulate.batch import Games, play_deals
from engine.farkle.simulate.game import GameState
from engine.farkle.simulate.told import tell_deals
from engine.farkle.tables import compile_rules


@dataclass(frozen=True)
class Pairing:
    """Player 0 starts each deal. If seats swap, each deal is played again with player 1 starting."""

    setup: Setup
    players: tuple[Persona, Persona]
    swap: bool
    key: int

    def play(self, deals: range) -> list[Games]:
        """The games of these deals, and their return games if seats swap."""
        setup, (one, two) = self.setup, self.players
        if any(isinstance(player, Scripted) for player in self.players):
            orders = [(one, two), (two, one)][: 1 + self.swap]
            return [tell_deals(setup, *order, self.key, deals) for order in orders]
        styles = compile_persona(one, setup), compile_persona(two, setup)
        return play_deals(compile_rules(setup.rules), styles, self.swap, self.key, deals, setup.turn_limit)

    def game(self, number: int) -> tuple[GameState, bool]:
        """Game `number` of the batch, counted from 1 and ready to be told, and whether its seats are swapped."""
        deal, swapped = divmod(number - 1, 1 + self.swap)
        return GameState(self.setup, self.key, deal), bool(swapped)
