"""The result of `duel`."""

from dataclasses import dataclass, field
from typing import Any

from engine.statistics import Estimate
from evolve.games.summary import BatchResult
from evolve.output.terminal import share_text
from evolve.runs.results import Fields, Result, optional

PLAYERS = ("white", "black")
CARD_COLUMNS = ["card", "attack/health", "cost", "copies", "play rate", "power in points"]
CARDS_KEY = (
    "Play rate is how often a side plays at least one copy in a game. Power is how much a side's win share "
    "rises when a copy is among its first two cards."
)


@dataclass(frozen=True, kw_only=True)
class Distribution(Result):
    """Of a number that is measured in each game."""

    min: float
    max: float
    mean: Estimate
    median: Estimate
    p5: Estimate
    p25: Estimate
    p75: Estimate
    p95: Estimate


@dataclass(frozen=True, kw_only=True)
class MeasuredCard(Result):
    name: str
    play_rate: Estimate
    power: Estimate | None
    attack: int
    health: int
    cost: int
    copies: int


@dataclass(frozen=True, kw_only=True)
class DuelResult(BatchResult):
    """Its `summary` has the shares: of each result, and of each number that is a yes or no."""

    white: str
    black: str
    rounds: Distribution
    numbers: dict[str, Distribution]
    histogram: list[Fields]  # the `games` that lasted so many `rounds`
    cards: list[MeasuredCard] = field(default_factory=list)  # the most powerful first
    replay: int | None = optional()  # these three are of a game that is told
    outcome: Fields | None = optional()
    events: list[Fields] | None = optional()

    @property
    def flags(self) -> list[str]:
        """The numbers that are a yes or no."""
        return [name for name in self.numbers if f"{name}_low" in self.summary]


def card_cells(card: MeasuredCard) -> list[Any]:
    power = "{:+z.2f} ({:+z.2f} to {:+z.2f})".format(*(100 * x for x in card.power[:3])) if card.power else "unknown"
    return [card.name, f"{card.attack}/{card.health}", card.cost, card.copies, share_text(card.play_rate), power]
