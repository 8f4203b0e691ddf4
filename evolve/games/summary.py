"""A match of any game as rows of numbers. Simulated and exact rows have the same columns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from engine.farkle.rules import MOST_PLAYERS
from evolve.matches.scheduler import Match
from evolve.matches.table_tally import share_names
from evolve.matches.tally import BY_START, Columns, Tally
from evolve.output.terminal import estimate_fields
from evolve.output.words import listed

Summary = dict[str, Any]
ALL_PLAYERS = tuple(f"p{number}" for number in range(1, MOST_PLAYERS + 1))


def share_fields(tally: Tally) -> Summary:
    """Who won. What a player won by seat is worth telling apart only if seats swap."""
    size, names = tally.table_size, share_names(tally.table_size)
    by_seat = list(BY_START) if size == 2 else names[-size:]
    row: Summary = {"games": tally.games or None} | ({"even_share": 1 / size} if size > 2 else {})
    for name in names[:-size] + (by_seat if tally.swap else []):
        row |= estimate_fields("unfinished" if name == "infinite" else name, tally.read(name))
    return row


def stating(row: Mapping[str, Any], stated: Mapping[str, Any]) -> dict[str, Any]:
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


def game_rows(block: Match, columns: Columns) -> Iterator[dict[str, Any]]:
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
