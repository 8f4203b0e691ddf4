"""The personas at one table, over many games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.farkle.hands import check_shared_dice
from engine.farkle.personas.base import Persona
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.solved import facing
from engine.farkle.position import Start, opening_start
from engine.farkle.rules import Setup
from engine.farkle.simulate.batch import Games, play_batches
from engine.farkle.simulate.game import GameState, rotated
from engine.farkle.simulate.packing import packed
from engine.farkle.tables import compile_rules


def play_together(
    setup: Setup, swap: bool, batches: Sequence[tuple[Sequence[Persona], int, range]], starts: Sequence[Start] = ()
) -> Games:
    """Play batches of compiled personas in one call of the kernel. A batch is its players, its key and its deals.

    If there are `starts`, each batch is played from every one of them in turn.
    """
    seats, tables = setup.rules.players, compile_rules(setup.rules)
    starts = starts or [opening_start(tables)]
    personas = {id(each): each for players, _, _ in batches for each in players}
    places = {identity: place for place, identity in enumerate(personas)}
    rows = [
        (key, deals.start, len(deals), start, *[places[id(each)] for each in players])
        for players, key, deals in batches
        for start in range(len(starts))
    ]
    if any(len(players) != seats for players, _, _ in batches):
        raise ValueError(f"these rules need {seats} players")
    for players, _, _ in batches if tables.piggyback else ():
        check_shared_dice(setup.rules, (each.dice for each in players))
    roster = [packed(each, setup) for each in personas.values()]
    return play_batches(tables, roster, starts, rows, seats if swap else 1, setup.turn_limit)


def play_on(
    setup: Setup, players: Sequence[Persona], starts: Sequence[Start], key: int, deals: range
) -> NDArray[np.uint8]:
    """`Games.winners` by start and deal, for a compiled persona in each seat. Every start meets the same dice."""
    return play_together(setup, False, [(players, key, deals)], starts).winners.reshape(len(starts), len(deals))


@dataclass(frozen=True)
class Pairing:
    """A persona for each seat. Player 0 starts each deal. If seats swap, each deal is played in every rotation."""

    setup: Setup
    players: tuple[Persona, ...]
    swap: bool
    key: int

    def __post_init__(self) -> None:
        if len(self.players) == 2:
            one, two = self.players
            object.__setattr__(self, "players", (facing(one, two.dice), facing(two, one.dice)))

    @property
    def rotations(self) -> int:
        return len(self.players) if self.swap else 1

    def play(self, deals: range) -> Games:
        if any(isinstance(player, Scripted) for player in self.players):
            from engine.farkle.simulate.classes import play_classes  # which loads a compiler

            return play_classes(self.setup, self.players, self.rotations, self.key, deals)
        return play_together(self.setup, self.swap, [(self.players, self.key, deals)])

    def game(self, number: int) -> tuple[GameState, int]:
        """Game `number` of the batch, counted from 1 and ready to be told, and the player who starts it."""
        deal, rotation = divmod(number - 1, self.rotations)
        return GameState(self.setup, self.key, deal, [each.dice for each in rotated(self.players, rotation)]), rotation
