"""What the results of `compare`, `explain` and `tournament` have in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from evolve.games.stated import StatedGame
from evolve.runs.results import Result, RunResult, inline, optional
from evolve.settings.dice import dice_lines

MIXED_TABLES = "Tables were mixed: a game against one opponent had its further seats drawn from the whole pool."


@dataclass(frozen=True, kw_only=True)
class PoolResult(RunResult):
    method: Literal["simulate", "exact"]
    games: int | None  # of the longest match; these two are None if it is exact
    seed: int | None
    seating: Literal["mixed"] | None = optional()  # if the members of a pool that was played against shared tables
    game: StatedGame = inline()

    @property
    def exact(self) -> bool:
        return self.method == "exact"

    def how(self, each: str = "against each opponent") -> str:
        mixed = " at mixed tables" if self.seating else ""
        return "exact" if self.exact else f"{self.games:,} games {each}{mixed}, seed {self.seed}"

    def dice_lines(self, players: Iterable[Result]) -> list[str]:
        """A line for each of these players who has loaded dice that the game's line does not state."""
        return dice_lines(self.game.as_json(), (each.as_json() for each in players))
