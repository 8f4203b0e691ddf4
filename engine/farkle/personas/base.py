"""What every persona is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

from engine.farkle.rules import MAX_TARGET, Rules
from engine.farkle.style import ALWAYS, NEVER, Style
from engine.farkle.tables import steps
from engine.limits import Checked, Range

Threshold = Annotated[int, Range(0, MAX_TARGET)]
RiskDice = Annotated[int, Range(0, 6)]


class Chart(NamedTuple):
    """A table on a strategy card."""

    title: str
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Persona(Checked, ABC):
    """A playing style as frozen data. `kind` names its class in a persona file."""

    kind: ClassVar[str]
    # Optimal play knows better than endgame sense, and a user's class decides for itself.
    takes_endgame_sense: ClassVar[bool] = True

    @abstractmethod
    def style(self, rules: Rules, unit: int) -> Style:
        """The persona compiled for these rules, whose scores move in steps of `unit`."""

    @abstractmethod
    def describe(self, rules: Rules) -> str:
        """How it plays, in plain words."""

    def instructions(self, rules: Rules) -> list[str]:
        """What a person needs beyond the description, to play like it."""
        return ["Unless it says otherwise above, keep the set worth the most points, and among equals the most dice."]

    def charts(self, rules: Rules) -> list[Chart]:
        return []


def bank_levels(threshold: int | None, risk_dice: int, unit: int) -> list[int]:
    """By dice left, the level at which "turn ≥ threshold or dice ≤ risk_dice" banks."""
    level = NEVER if threshold is None else steps(threshold, unit)
    return [ALWAYS if dice <= risk_dice else level for dice in range(7)]


def banks_when(threshold: int, risk_dice: int) -> str:
    if risk_dice == 6 or threshold == 0:
        return "banks after its first throw"
    few = "1 die" if risk_dice == 1 else f"{risk_dice} dice or fewer"
    return f"banks at {threshold} points" + (f" or with {few} left" if risk_dice else "")
