"""What every persona is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np

from engine.errors import SettingError
from engine.farkle.die import DiceSet
from engine.farkle.exact.mean_turn import take_over_points
from engine.farkle.rules import MAX_TARGET, Rules
from engine.farkle.style import ALWAYS, NEVER, Style
from engine.farkle.tables import compile_rules, steps
from engine.limits import Checked, Range

Threshold = Annotated[int, Range(0, MAX_TARGET)]
RiskDice = Annotated[int, Range(0, 6)]
Percent = Annotated[int, Range(0, 1000)]
Offset = Annotated[int, Range(-MAX_TARGET, MAX_TARGET)]


class Chart(NamedTuple):
    """A table on a strategy card."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    place: Literal["top", "front", "back"] = "front"  # on the sheet


@dataclass(frozen=True)
class Persona(Checked, ABC):
    """A playing style as frozen data. `kind` names its class in a persona file."""

    kind: ClassVar[str]
    # Optimal play knows better than endgame sense, a master always has it, and a user's class decides for itself.
    takes_endgame_sense: ClassVar[bool] = True
    dice: DiceSet = field(default=(), kw_only=True, repr=False)

    @abstractmethod
    def style(self, rules: Rules, unit: int) -> Style:
        """The persona compiled for these rules, whose scores move in steps of `unit`."""

    @abstractmethod
    def describe(self, rules: Rules) -> str:
        """How it plays, in plain words."""

    def take_over_at(self, rules: Rules) -> tuple[int, ...]:
        """For each number of dice left from 1 up, the least bank that it takes over."""
        return take_over_points(rules, self.dice)

    def instructions(self, rules: Rules) -> list[str]:
        """What a person needs beyond the description, to play like it."""
        keep = "Unless it says otherwise above, keep the set worth the most points, and among equals the most dice."
        return [keep] if has_choice(rules) else []

    def endgame_instructions(self, rules: Rules) -> list[str]:
        """What endgame sense adds to them."""
        if rules.landing == "exact":
            return [] if rules.ending == "immediate" else ["On a last turn, throw on until you land or farkle."]
        step = "If keeping the most points and banking wins on the spot, do that."
        if rules.hot_dice == "must_throw" and has_choice(rules):
            step += " Where those are hot dice, keep your usual set, and bank it if that wins on the spot."
        if rules.ending == "immediate":
            return [step]
        if rules.players == 2:
            return [f"{step} Otherwise never bank on a last turn."]
        return [f"{step} On a last turn, never bank until you are ahead of everyone."]

    def charts(self, rules: Rules) -> list[Chart]:
        return []


@dataclass(frozen=True)
class Taker(Persona):
    """A persona that may have its own thresholds for taking over, for 1 to 6 dice left."""

    take_at: tuple[Threshold, ...] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.take_at is not None:
            check_by_dice(self, "take_at")

    def take_over_at(self, rules: Rules) -> tuple[int, ...]:
        return self.take_at[: rules.dice] if self.take_at else super().take_over_at(rules)


def has_choice(rules: Rules) -> bool:
    """Whether any throw offers more than one set to keep."""
    throws = compile_rules(rules).throws
    return bool(np.count_nonzero(throws.chance) < len(throws.chance))


def check_by_dice(persona: Persona, *keys: str) -> None:
    for key in keys:
        if len(getattr(persona, key)) != 6:
            raise SettingError(key, "give six numbers, for 1 to 6 dice left, as in [1, 2, 3, 4, 5, 6]")


def dice_words(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def by_seat(rules: Rules) -> dict[bool, str]:
    """By whether reaching the target wins on the spot, the words that tell such seats from the others on a card."""
    if rules.ending != "equal_turns":
        return {rules.ending == "immediate": ""}
    if rules.players == 2:
        return {False: ", if you started", True: ", if you play second"}
    return {False: ", unless you sit last", True: ", if you sit last"}


def bank_levels(threshold: int | None, risk_dice: int, unit: int) -> list[int]:
    """By dice left, the level at which "turn ≥ threshold or dice ≤ risk_dice" banks."""
    level = NEVER if threshold is None else steps(threshold, unit)
    return [ALWAYS if dice <= risk_dice else level for dice in range(7)]


def banks_when(threshold: int, risk_dice: int) -> str:
    if risk_dice == 6 or threshold == 0:
        return "banks after its first throw"
    few = "1 die" if risk_dice == 1 else f"{risk_dice} dice or fewer"
    return f"banks at {threshold} points" + (f" or with {few} left" if risk_dice else "")
