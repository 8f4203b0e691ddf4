"""The result of a review. Win shares are fractions, and a won game is 1."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.statistics import Estimate
from evolve.analysis.grade import Habit
from evolve.files.schema import flatten
from evolve.games.stated import StatedGame
from evolve.runs.results import Fields, Result, RunResult, inline, optional

_NO_COLUMNS = ("persona", "open_genes", "as_near", "styles", "habits", "worst")


@dataclass(frozen=True, kw_only=True)
class Mistake(Result):
    row: int
    sheet: str | None = optional()
    game: str | None
    throw: str
    turn: int  # before the throw
    me: int
    opponent: int  # the best of the others
    move: str
    best: str
    cost: float


@dataclass(frozen=True, kw_only=True)
class Account(Result):
    """Where a result came from: `start` + `luck` + `play` = `result`, and `play` = `gifts` − `cost`."""

    start: float
    luck: float  # of everyone's dice
    gifts: float  # what the others' moves gave away to this player
    play: float
    result: float  # of an unfinished game: the win share where its log ends


@dataclass(frozen=True, kw_only=True)
class Outcome(Result):
    """Of one player in one game."""

    game: str
    player: str
    seat: int
    score: int
    finished: bool
    cost: float
    account: Account = inline()


@dataclass(frozen=True, kw_only=True)
class Likeness(Result):
    """A style on the throws that players had."""

    name: str
    agreement: float  # the share of their moves that it would have made too
    cost_per_decision: Estimate | None  # None unless all moves were priced


@dataclass(frozen=True, kw_only=True)
class PlayerReview(Result):
    name: str
    decisions: int
    cost: float
    cost_per_decision: Estimate | None = None
    best_moves: float | None = None  # their share
    games: int
    account: Account | None = inline(None)  # summed over whole games, if the log has any
    # None, if the player never had a free choice between banking and throwing on.
    persona: Path | None = None
    description: str | None = None
    genes: dict[str, int] | None = None
    genes_low: dict[str, int] | None = None
    genes_high: dict[str, int] | None = None
    open_genes: list[str] | None = None  # their intervals end where the search does
    lapses: float | None = None
    agreement: Estimate | None = None  # with moves that it was not fitted to
    bank_agreement: Estimate | None = None  # the same, for banking or throwing on alone
    nearest: str | None = None  # of the built-in styles
    as_near: list[str]  # those that the moves cannot tell from it
    styles: list[Likeness]
    habits: list[Habit]
    worst: list[Mistake]


@dataclass(frozen=True, kw_only=True)
class Review(RunResult):
    log: str
    throws: int
    method: Literal["exact", "simulate"]  # the latter if any move was played out
    games: int | None = optional()  # the most that one move was played out
    seed: int | None = optional()
    players: list[PlayerReview]
    outcomes: list[Outcome]
    styles: list[Likeness]
    pool: Path | None = None  # the folder of the personas
    game: StatedGame = inline()

    def tables(self) -> dict[str, list[Fields]]:
        """The rows of each CSV."""
        players = [
            {key: x for key, x in flatten(each.as_json()).items() if key not in _NO_COLUMNS} for each in self.players
        ]
        columns = dict.fromkeys(key for each in sorted(players, key=len, reverse=True) for key in each)
        columns = {key: None for key in columns if not key.startswith("genes") or "." in key}
        return {
            "players": [{key: each.get(key) for key in columns} for each in players],
            "outcomes": [each.as_json() for each in self.outcomes],
            "styles": [{"player": each.name} | style.as_json() for each in self.players for style in each.styles],
        }

    def metrics(self) -> dict[str, float]:
        found: dict[str, float] = {}
        for each in self.players:
            own = {"cost": each.cost} | (each.genes or {})
            own |= {"agreement": each.agreement.value} if each.agreement else {}
            own |= {"luck": each.account.luck, "play": each.account.play} if each.account else {}
            found |= {f"{key}/{each.name}": value for key, value in own.items()}
        return found
