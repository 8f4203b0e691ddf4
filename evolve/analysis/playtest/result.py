"""The result of `playtest`, and its tables as the terminal and the report both show them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.statistics import Estimate
from evolve.games.stated import StatedGame
from evolve.runs.results import Fields, Result, RunResult, inline, optional

_ENDS = ("", "_low", "_high")
MOST_MOVES = 16  # in a table


@dataclass(frozen=True, kw_only=True)
class Level(Result):
    """One bot in every seat."""

    name: str
    games: int  # that were played; shares without an interval were worked out instead
    seats: Fields = inline()  # `seat1_share` and so on
    draw: Estimate
    unfinished: Estimate
    rounds: Estimate
    rounds_p5: float
    rounds_median: float
    rounds_p95: float

    @property
    def shares(self) -> list[Estimate]:
        names = (f"seat{seat + 1}_share" for seat in range(len(self.seats) // len(_ENDS)))
        return [Estimate(*(self.seats[name + end] for end in _ENDS)) for name in names]


@dataclass(frozen=True, kw_only=True)
class Rung(Result):
    """One `stronger` bot over all seats, with `weaker` in each of the others."""

    stronger: str
    weaker: str
    games: int
    win_share: Estimate
    upset: Estimate  # the chance that a weaker bot wins alone
    games_to_lead: int | None  # one weaker bot, with 95% certainty; None if no number will do
    games_to_lead_low: int | None
    games_to_lead_high: int | None


@dataclass(frozen=True, kw_only=True)
class Moment(Result):
    played: float  # the share of a game's turns
    favourite_share: Estimate  # what the seat that is most likely to win by then goes on to win


@dataclass(frozen=True, kw_only=True)
class Move(Result):
    move: str
    offered: int  # in open decisions
    made: Estimate
    by_chance: float  # how often a bot that picks any kind of move would make it
    needed: float  # how often it is made and clearly better than every other
    bettered: float  # and how often another is made, and one is clearly better


@dataclass(frozen=True, kw_only=True)
class Watched(Result):
    """Games of the strongest bot in every seat, move by move."""

    watched_games: int
    estimates: str
    lead_changes: Estimate
    comebacks: Estimate
    decided_at: Estimate
    choices: Estimate
    decisions: Estimate
    decisions_that_matter: Estimate
    moments: list[Moment]
    moves: list[Move]  # the most offered first

    def favourite_share(self, played: float) -> Estimate:
        return next(each.favourite_share for each in self.moments if each.played >= played)


@dataclass(frozen=True, kw_only=True)
class Playtest(RunResult):
    findings: list[str] = field(default_factory=list)
    flaws: list[str] = field(default_factory=list)  # each is the subject of one of the first findings
    name: str
    seat_shares: list[float]  # between the strongest bots
    seat_shares_low: list[float]
    seat_shares_high: list[float]
    skill: Estimate | None  # None with a single bot
    upset: Estimate | None
    games_to_lead: int | None
    has_random: bool  # whether the lowest level plays at random
    levels: list[Level]
    rungs: list[Rung]  # each level against the one below; the last is the strongest against the weakest
    watched: Watched | None = inline(None)
    seed: int
    game: StatedGame = inline()
    report: Path | None = optional()

    @property
    def even(self) -> float:
        return 1 / len(self.seat_shares)

    @property
    def figures(self) -> dict[str, Estimate]:
        """The main ones, by the names of their metrics."""
        top, watched = self.levels[-1], vars(self.watched) if self.watched else {}
        found = {"skill": self.skill, "upset": self.upset}
        found |= {f"seat{seat}_share": share for seat, share in enumerate(top.shares, 1)}
        found |= {"draw": top.draw, "unfinished": top.unfinished, "rounds": top.rounds} | watched
        return {name: each for name, each in found.items() if isinstance(each, Estimate)}


class Sheet(NamedTuple):
    """A table, whose first `stub` columns name the row."""

    caption: str
    columns: list[str]
    rows: list[list[str]]
    stub: int = 1


def percent_text(share: Estimate) -> str:
    """Only what is exact has no interval, and a second decimal."""
    value, low, high, _ = share
    return f"{value:z.2%}" if low == high else f"{value:z.1%} ({100 * low:z.1f}–{100 * high:z.1f})"


def amount_text(amount: Estimate, digits: int = 1) -> str:
    value, low, high = (f"{each:z,.{digits}f}" for each in amount[:3])
    return value if low == high else f"{value} ({low}–{high})"


def lead_text(rung: Rung) -> str:
    value, low, high = rung.games_to_lead, rung.games_to_lead_low, rung.games_to_lead_high
    if value is None or high is None:
        return "–" if low is None else f"at least {low:,}"
    return f"{value:,}" if low == high else f"{value:,} ({low:,}–{high:,})"


def fairness_sheet(result: Playtest) -> Sheet:
    seats = [f"seat {seat + 1}" for seat in range(len(result.seat_shares))]
    rows = [[each.name, *map(percent_text, each.shares)] for each in result.levels]
    return Sheet("Each seat's win share, with one bot in every seat.", ["bot", *seats], rows)


def skill_sheet(result: Playtest) -> Sheet:
    rows = [
        [x.stronger, x.weaker, percent_text(x.win_share), percent_text(x.upset), lead_text(x)] for x in result.rungs
    ]
    caption = "Each bot over all seats against a lower one, and the games until it leads with 95% certainty."
    return Sheet(caption, ["bot", "against", "win share", "upset", "games to lead"], rows, 2)


def pace_sheet(result: Playtest) -> Sheet:
    rows = [
        [x.name, amount_text(x.rounds), f"{x.rounds_p5:g}–{x.rounds_p95:g}", *map(percent_text, (x.draw, x.unfinished))]
        for x in result.levels
    ]
    columns = ["bot", "mean rounds", "9 games in 10", "draws", "unfinished"]
    return Sheet("How games go with one bot in every seat.", columns, rows)


def moves_sheet(result: Playtest) -> Sheet:
    moves = result.watched.moves if result.watched else []
    rows = [[x.move, f"{x.offered:,}", percent_text(x.made), f"{x.by_chance:.0%}"] for x in moves[:MOST_MOVES]]
    which = f"the {MOST_MOVES} most offered of {len(moves)} moves" if len(moves) > MOST_MOVES else "each move"
    caption = f"How often {result.levels[-1].name} makes {which}, while the game is open."
    return Sheet(caption, ["move", "on offer", "made", "by chance"], rows)


def sheets(result: Playtest) -> Iterator[Sheet]:
    return (sheet for make in (fairness_sheet, skill_sheet, pace_sheet, moves_sheet) if (sheet := make(result)).rows)
