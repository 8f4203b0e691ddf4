"""A match of Farkle as a row of numbers. Simulated and exact rows have the same columns."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from engine.farkle.position import DRAW, UNFINISHED, result_of
from engine.farkle.rules import MOST_PLAYERS, Setup
from evolve.matches.scheduler import Match
from evolve.matches.table_tally import share_names
from evolve.matches.tally import BY_START, Columns, Tally
from evolve.output.terminal import estimate_fields

Summary = dict[str, Any]
ALL_PLAYERS = tuple(f"p{number}" for number in range(1, MOST_PLAYERS + 1))
PLAYERS = ALL_PLAYERS[:2]


def _shares(tally: Tally) -> list[str]:
    """The shares to report. What a player won by seat is worth telling apart only if seats swap."""
    names = share_names(tally.table_size)
    by_seat = list(BY_START) if tally.table_size == 2 else names[-tally.table_size :]
    return names[: -tally.table_size] + (by_seat if tally.swap else [])


def summarise(tally: Tally, setup: Setup) -> Summary:
    games, totals, players = tally.games, tally.totals.copy(), ALL_PLAYERS[: tally.table_size]
    row: Summary = {"games": games or None}
    row |= {"even_share": 1 / len(players)} if len(players) > 2 else {}
    for name in _shares(tally):
        row |= estimate_fields("unfinished" if name == "infinite" else name, tally.read(name))
    if games:
        totals["farkles"] = sum(totals[f"{player}_farkles"] for player in players)
    means = tally.exact or {name: total / games for name, total in totals.items()}
    for name in ("turns", "farkles"):
        row |= {name: totals.get(name), f"{name}_per_game": means[name]}
    for place, player in enumerate(players):
        given = games // len(players) * sum(setup.rules.starts) if tally.swap else games * setup.rules.starts[place]
        turns, points = totals.get(f"{player}_turns"), totals.get(f"{player}_score", 0)
        row[f"{player}_farkles_per_game"] = means[f"{player}_farkles"]
        row[f"{player}_mean_score"] = means.get(f"{player}_score")
        row[f"{player}_mean_turn"] = (points - given) / turns if turns else None
    return row


def winner_names(winners: int, starter: int, table_size: int) -> list[str]:
    """The players, such as `p1`, whose seats have a bit in `winners`."""
    return [ALL_PLAYERS[each] for each in range(table_size) if winners >> (each - starter) % table_size & 1]


def result_name(winners: int, starter: int, table_size: int) -> str:
    """The only winner, such as `p1`, or else how the game ended."""
    result = result_of(winners)
    return {DRAW: "draw", UNFINISHED: "unfinished"}.get(result) or ALL_PLAYERS[(result + starter) % table_size]


def listed(names: Sequence[str]) -> str:
    """The names in their order, with those that repeat counted: `risky and 3 × greedy`."""
    runs = [(name, len(list(same))) for name, same in groupby(names)]
    *first, last = (f"{count} × {name}" if count > 1 else name for name, count in runs)
    return f"{', '.join(first)} and {last}" if first else last


def against(names: Sequence[str]) -> str:
    return f"{names[0]} against {listed(names[1:])}"


def unfinished_note(names: Sequence[str], summary: Summary, setup: Setup) -> list[str]:
    if summary["games"] is None and summary["turns_per_game"] > setup.turn_limit:
        return [
            f"{against(names)}: a game lasts {summary['turns_per_game']:.3g} turns on average. Exact odds "
            f"follow it to its end, where a simulation would stop at turn_limit={setup.turn_limit}."
        ]
    if not summary["unfinished"]:
        return []
    count, games = round(summary["unfinished"] * summary["games"]), summary["games"]
    what = (
        f"none of the first {games:,} games ended, so the batch was stopped"
        if count == games
        else f"{count:,} of {games:,} games did not end"
    )
    return [
        f"{against(names)}: {what} (turn_limit={setup.turn_limit}). Unfinished games count for nobody. "
        "Raise turn_limit, lower the minimums, or choose personas that bank."
    ]


def game_rows(block: Match, columns: Columns) -> Iterator[dict[str, Any]]:
    """A row for each game, numbered as `play replay=` expects."""
    size = block.table_size
    names = ["turns", *(f"{player}_{what}" for what in ("score", "farkles") for player in ALL_PLAYERS[:size])]
    all_winners = (columns["winners"] if size > 2 else (columns["result"] + 1) & 3).ravel().tolist()
    lists = (columns[name].ravel().tolist() for name in names)
    for game, winners, *values in zip(block.games, all_winners, *lists, strict=True):
        starter = game % block.games_per_deal
        row = {"game": game + 1, "starter": ALL_PLAYERS[starter], "result": result_name(winners, starter, size)}
        if size > 2:
            row["winners"] = " ".join(winner_names(winners, starter, size))
        yield row | dict(zip(names, values, strict=True))
