"""One game at the table, played as far as it has been asked for."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from engine.farkle.position import DRAW, UNFINISHED, Position
from engine.farkle.scoring import Dice
from engine.farkle.simulate.game import GameState, Move, Throw
from engine.farkle.simulate.told import Seated
from evolve.files.persona_file import Player
from evolve.lab.matches import ready
from evolve.runs.session import Watcher

Until = Literal["throw", "turn", "game"]
_IS_DONE: dict[Until, Callable[[Throw], bool]] = {
    "throw": lambda throw: True,
    "turn": lambda throw: throw.action != "throw",
    "game": lambda throw: False,
}


class Decision(NamedTuple):
    """A throw that a person has to play."""

    position: Position
    turn: int
    dice: Dice


class LiveGame:
    """A game in progress. Players go by number, not by seat, and None is the person at the screen."""

    def __init__(self, game: GameState, swapped: int, players: Sequence[Player | None], names: Sequence[str]) -> None:
        self.game, self.swapped, self.players, self.names = game, swapped, players, names
        self.throws: list[Throw] = []
        self.own_moves: list[tuple[Decision, Throw]] = []
        self.first_scores = self.by_player(game.scores)
        self._seated: dict[int, Seated] = {}
        # Cancelled work may still be finishing a throw when the next work starts.
        self._moving = threading.Lock()

    def by_player(self, by_seat: Sequence[int]) -> list[int]:
        return list(by_seat[:: -1 if self.swapped else 1])

    def player_of(self, throw: Throw) -> int:
        return throw.seat ^ self.swapped

    @property
    def mover(self) -> int:
        return self.game.seat ^ self.swapped

    @property
    def is_over(self) -> bool:
        return self.game.result is not None

    @property
    def decision(self) -> Decision | None:
        """What the person has to decide now, if anything."""
        game = self.game
        if self.is_over or self.players[self.mover] or not game.keeps:
            return None
        return Decision(game.position, game.turn, game.dice)

    @property
    def winner(self) -> int | None:
        result = self.game.result
        return None if result is None or result in (DRAW, UNFINISHED) else result ^ self.swapped

    @property
    def ending(self) -> str:
        game = self.game
        if self.winner is not None:
            outcome = f"{self.names[self.winner]} {'wins' if self.players[self.winner] else 'win'}"
        else:
            outcome = "A draw" if game.result == DRAW else "Unfinished at the turn limit"
        outcome += " at once" * bool(self.throws and self.throws[-1].action == "win")
        return "{}, {:,} : {:,} after {:,} turns".format(outcome, *self.by_player(game.scores), game.turns)

    def advance(self, until: Until, outputs: Path, watcher: Watcher) -> bool:
        """Play on, but never past a person's decision. It returns True, which cancelled work does not."""
        setup = self.game.setup
        for number, player in enumerate(self.players):
            if player and number not in self._seated:
                self._seated[number] = Seated(ready(outputs, player, setup.rules, watcher).persona, setup)
        while True:
            with self._moving:
                watcher.progress("Playing", None)
                if self.is_over or self.decision:
                    return True
                seated = self._seated.get(self.mover)
                self.throws.append(throw := self.game.play(seated.move(self.game) if seated else None))
            if _IS_DONE[until](throw):
                return True

    def decide(self, keep: Sequence[int], bank: bool) -> None:
        decision = self.decision
        assert decision
        self.throws.append(throw := self.game.play(Move(keep, bank)))
        self.own_moves.append((decision, throw))
