"""A match of any game as a result, and as rows of numbers. Simulated and exact rows have the same columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from engine.farkle.rules import MOST_PLAYERS
from engine.statistics import Estimate
from evolve.files.persona_file import Player
from evolve.games.stated import StatedGame
from evolve.matches.scheduler import Match
from evolve.matches.table_tally import share_names
from evolve.matches.tally import BY_START, Columns, Tally
from evolve.output.terminal import estimate_fields
from evolve.output.words import listed
from evolve.runs.results import Fields, Result, RunResult, inline, optional

ALL_PLAYERS = tuple(f"p{number}" for number in range(1, MOST_PLAYERS + 1))


@dataclass(frozen=True, kw_only=True)
class BatchResult(RunResult):
    summary: Fields = inline()  # whose keys depend on the game, and on the size of its table
    over_all_seats: Estimate | None = optional()  # the first player's win share
    seats: Literal["fixed", "swap"]
    seed: int | None
    game: StatedGame = inline()

    @property
    def games(self) -> int | None:
        """None if the result is exact."""
        games: int | None = self.summary["games"]
        return games

    def share(self, name: str) -> Estimate:
        return Estimate(*(self.summary[name + end] for end in ("", "_low", "_high")))

    def row(self, more: Fields | None = None) -> Fields:
        """Its numbers, in the order of summary.csv."""
        overall = estimate_fields("over_all_seats", self.over_all_seats) if self.over_all_seats else {}
        return self.summary | (more or {}) | overall


@dataclass(frozen=True, kw_only=True)
class Seated(Result):
    """The names of the players at a table."""

    p1: str
    p2: str
    p3: str | None = optional()
    p4: str | None = optional()
    p5: str | None = optional()
    p6: str | None = optional()
    p7: str | None = optional()
    p8: str | None = optional()


@dataclass(frozen=True, kw_only=True)
class MatchResult(BatchResult):
    seated: Seated = inline()
    method: Literal["simulate", "exact"]
    seconds: float


def seated_names(players: Sequence[Player[Any]]) -> dict[str, str]:
    return {key: player.name for key, player in zip(ALL_PLAYERS, players, strict=False)}


def share_fields(tally: Tally) -> Fields:
    """Who won. What a player won by seat is worth telling apart only if seats swap."""
    size, names = tally.table_size, share_names(tally.table_size)
    by_seat = list(BY_START) if size == 2 else names[-size:]
    row: Fields = {"games": tally.games or None} | ({"even_share": 1 / size} if size > 2 else {})
    for name in names[:-size] + (by_seat if tally.swap else []):
        row |= estimate_fields("unfinished" if name == "infinite" else name, tally.read(name))
    return row


def stating(row: Mapping[str, Any], stated: Mapping[str, Any]) -> Fields:
    """A row with the columns that state its game. A designer's game may have a metric and a setting of one name."""
    return {**row, **{f"setting_{key}" if key in row else key: value for key, value in stated.items()}}


def endings(block: Match, columns: Columns) -> Iterator[tuple[str, str, list[str]]]:
    """For each game: who started it, its only winner or else how it ended, and every equal leader."""
    size = block.table_size
    by_seat = columns["winners"] if "winners" in columns else (columns["result"] + 1) & 3  # a bit for each
    for game, bits in zip(block.games, by_seat.ravel().tolist(), strict=True):
        starter = game % block.games_per_deal
        leaders = [ALL_PLAYERS[each] for each in range(size) if bits >> (each - starter) % size & 1]
        yield ALL_PLAYERS[starter], "draw" if leaders[1:] else leaders[0] if leaders else "unfinished", leaders


def game_rows(block: Match, columns: Columns) -> Iterator[Fields]:
    """A row for each game, numbered as `play replay=` expects."""
    numbers = {name: (each + 0).ravel().tolist() for name, each in columns.items() if name not in ("result", "winners")}
    for place, (starter, result, leaders) in enumerate(endings(block, columns)):
        row = {"game": block.games[place] + 1, "starter": starter, "result": result}
        if block.table_size > 2:
            row["winners"] = " ".join(leaders)
        yield row | {name: values[place] for name, values in numbers.items()}


def seated_text(names: Sequence[str]) -> str:
    """The names in their order, with those that repeat counted: `risky and 3 × greedy`."""
    runs = [(name, len(list(same))) for name, same in groupby(names)]
    return listed(f"{count} × {name}" if count > 1 else name for name, count in runs)


def against(names: Sequence[str]) -> str:
    return f"{names[0]} against {seated_text(names[1:])}"
