"""A persona written in plain Python. It plays through the told game, and no exact method covers it."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from engine.compiled import frozen
from engine.farkle.personas.base import Persona
from engine.farkle.rules import Rules
from engine.farkle.scoring import Dice, Keep
from engine.farkle.style import Style


class View(NamedTuple):
    """What a player sees after a throw that is no farkle. All scores are in points."""

    dice: Dice
    keeps: tuple[Keep, ...]  # every legal set, most points first
    turn: int  # gathered before this throw
    me: int
    opponent: int
    seat: int  # 1 or 2
    last_turn: bool
    minimum: int  # the least turn that may be banked
    farkles_in_a_row: int  # counted only under a farkle penalty
    chance: float  # a seeded random number in [0, 1), new for each throw
    rules: Rules

    def __str__(self) -> str:
        return (
            f"throw {list(self.dice)}, turn so far {self.turn}, own score {self.me}, "
            f"opponent {self.opponent}, seat {self.seat}"
        )


class Bot(Protocol):
    def choose(self, view: View) -> tuple[Keep | Sequence[int], bool]:
        """The dice to keep, and whether to bank."""


@dataclass(frozen=True)
class Scripted(Persona):
    @abstractmethod
    def bot(self) -> Bot:
        """A new bot, for one game."""

    def instructions(self, rules: Rules) -> list[str]:
        return []

    def style(self, rules: Rules, unit: int) -> Style:
        # Only its plan is used, for the minimums and endgame sense.
        return Style(frozen([[0] * 7]))
