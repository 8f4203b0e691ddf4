"""How a result states its game."""

from dataclasses import dataclass
from typing import Self

from engine.farkle.die import DiceSet
from engine.farkle.rules import Setup
from evolve.output.terminal import rules_line
from evolve.runs.results import Fields, Result, optional
from evolve.settings.dice import dice_fields
from evolve.settings.rules import setup_fields, setup_line

Dice = list[str] | None


@dataclass(frozen=True, kw_only=True)
class StatedGame(Result):
    """Farkle has `rules` and `endgame`, and the dice of those sides that have any. Another game has `game`."""

    p1_dice: Dice = optional()
    p2_dice: Dice = optional()
    p3_dice: Dice = optional()
    p4_dice: Dice = optional()
    p5_dice: Dice = optional()
    p6_dice: Dice = optional()
    p7_dice: Dice = optional()
    p8_dice: Dice = optional()
    rules: Fields | None = optional()
    endgame: bool | None = optional()
    even_share: float | None = optional()  # at a table of more than two, and of any match
    game: str | None = optional()
    settings: Fields | None = optional()
    compiled: bool | None = optional()  # of a game from its rules, or of all personas that are classes

    @classmethod
    def of_farkle(cls, setup: Setup, *sets: DiceSet) -> Self:
        """With the dice of the first sides, unless all of those are ordinary."""
        return cls.from_json(dice_fields(setup.rules, *sets) | setup_fields(setup))

    @property
    def is_farkle(self) -> bool:
        return self.game is None

    @property
    def line(self) -> str:
        """The line that heads a printed result."""
        if self.settings is not None:
            return rules_line(self.settings)
        even = "" if self.even_share in (None, 0.5) else f", an even share is {self.even_share:.2%}"
        return setup_line(self.as_json()) + even
