"""A strategy card as it is printed, which is the result of `card`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.statistics import Estimate
from evolve.games.stated import StatedGame
from evolve.runs.results import Result, inline, optional

Paper = Literal["a4", "letter"]


@dataclass(frozen=True, kw_only=True)
class SheetChart(Result):
    title: str
    columns: list[str]
    rows: list[list[str]]
    place: str = "front"  # or `top` or `back`


@dataclass(frozen=True, kw_only=True)
class Sheet(Result):
    name: str
    kind: str
    description: str
    instructions: list[str]
    charts: list[SheetChart]
    rules_in_words: str
    scoring: list[list[str]]
    strength: str
    card_win_share: float | None = optional()  # if the card simplifies the persona's moves
    win_share: Estimate
    against: str
    even_share: float
    games: int | None
    seed: int | None
    path: Path | None = optional()  # of its PDF
    game: StatedGame = inline()

    @property
    def title(self) -> str:
        return f"How to play like {self.name}"

    def sides(self) -> tuple[list[SheetChart], list[SheetChart]]:
        """The charts on the front of the sheet and those on its back, in the order of printing.

        The melds come second, so that in two columns the charts for two seats lie side by side.
        """
        top, front, back = ([each for each in self.charts if each.place == at] for at in ("top", "front", "back"))
        front, scoring = top + front, SheetChart(title="What scores", columns=["meld", "points"], rows=self.scoring)
        return [*front[:1], scoring, *front[1:]], back
