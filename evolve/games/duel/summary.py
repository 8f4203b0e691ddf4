"""A batch of `duel` as JSON fields and CSV rows."""

from collections.abc import Iterator
from typing import Any

from evolve.games.duel.card_power import RECORDS
from evolve.matches.tally import BY_PLAYER, BY_SEAT, RESULTS, STATISTICS, Columns, Tally
from evolve.output.terminal import estimate_fields

PLAYERS = ("white", "black")


def _statistics(tally: Tally, number: str) -> dict[str, float]:
    fields: dict[str, float] = {}
    for statistic in STATISTICS:
        reading = tally.read(number, statistic)
        fields |= {statistic: reading.value} if statistic in ("min", "max") else estimate_fields(statistic, reading)
    return fields


def summary(tally: Tally) -> dict[str, Any]:
    """Every share with its interval; `rounds`; and under `numbers`, the statistics of all that was measured."""
    fields: dict[str, Any] = {"games": tally.games}
    for name in (*BY_PLAYER, *BY_SEAT, *(each for each in tally.numbers if each in tally.flags)):
        fields |= estimate_fields(name, tally.read(name))
    numbers = {name: _statistics(tally, name) for name in tally.numbers if name != RECORDS}
    histogram = [{"rounds": rounds, "games": games} for rounds, games in sorted(tally.numbers["rounds"].items())]
    return fields | {"rounds": numbers["rounds"], "numbers": numbers, "histogram": histogram}


def summary_row(tally: Tally) -> dict[str, float]:
    fields = summary(tally)
    row = {name: value for name, value in fields.items() if isinstance(value, int | float)}
    for number, statistics in fields["numbers"].items():
        if number not in tally.flags:
            row |= {f"{number}_{name}": value for name, value in statistics.items()}
    return row


def game_rows(games: range, columns: Columns, swap: bool) -> Iterator[dict[str, Any]]:
    """A row for each game, numbered from 1 as `replay=` expects."""
    columns = {name: each for name, each in columns.items() if name != RECORDS}
    lists = {name: (each.astype(int) if each.dtype == bool else each).tolist() for name, each in columns.items()}
    for row, game in enumerate(games):
        swapped, result = game % 2 * swap, lists["result"][row]
        winner = PLAYERS[result ^ swapped] if result < 2 else None
        values = {name: column[row] for name, column in lists.items()} | {"result": RESULTS[result]}
        yield {"game": game + 1, "starter": PLAYERS[swapped], "winner": winner, **values}
