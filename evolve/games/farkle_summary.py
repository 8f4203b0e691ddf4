"""A match of Farkle as a row of numbers. Simulated and exact rows have the same columns."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.farkle.position import RESULT_NAMES
from engine.farkle.rules import Setup
from evolve.matches.scheduler import Match
from evolve.matches.tally import BY_START, Columns, Tally
from evolve.output.terminal import estimate_fields

Summary = dict[str, Any]
PLAYERS = ("p1", "p2")
_SHARES = ("p1_win", "p2_win", "draw", "unfinished", "p1_share", "p2_share")


def summarise(tally: Tally, setup: Setup) -> Summary:
    games, totals = tally.games, tally.totals.copy()
    row: Summary = {"games": games or None}
    for name in (*_SHARES, *(BY_START if tally.swap else ())):
        row |= estimate_fields(name, tally.read("infinite" if name == "unfinished" else name))
    if games:
        totals["farkles"] = totals["p1_farkles"] + totals["p2_farkles"]
        totals["p2_turns"] = totals["turns"] - totals["p1_turns"]
    means = tally.exact or {name: total / games for name, total in totals.items()}
    for name in ("turns", "farkles"):
        row |= {name: totals.get(name), f"{name}_per_game": means[name]}
    as_second = (games // 2, games // 2) if tally.swap else (0, games)
    for player, head_starts in zip(PLAYERS, as_second, strict=True):
        turns, points = totals.get(f"{player}_turns"), totals.get(f"{player}_score", 0)
        row[f"{player}_farkles_per_game"] = means[f"{player}_farkles"]
        row[f"{player}_mean_score"] = means.get(f"{player}_score")
        row[f"{player}_mean_turn"] = (points - head_starts * setup.rules.head_start) / turns if turns else None
    return row


def result_name(result: int, swapped: int) -> str:
    """The winner as `p1` or `p2`, or else how the game ended."""
    return PLAYERS[result ^ swapped] if result < len(PLAYERS) else RESULT_NAMES[result]


def unfinished_note(names: Sequence[str], summary: Summary, setup: Setup) -> list[str]:
    if summary["games"] is None and summary["turns_per_game"] > setup.turn_limit:
        return [
            f"{names[0]} against {names[1]}: a game lasts {summary['turns_per_game']:.3g} turns on average. Exact odds "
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
        f"{names[0]} against {names[1]}: {what} (turn_limit={setup.turn_limit}). Unfinished games count for nobody. "
        "Raise turn_limit, lower the minimums, or choose personas that bank."
    ]


def game_rows(block: Match, columns: Columns) -> Iterator[dict[str, Any]]:
    """A row for each game, numbered as `play replay=` expects."""
    names = ("result", "turns", "p1_score", "p2_score", "p1_farkles", "p2_farkles")
    for game, *values in zip(block.games, *(columns[name].ravel().tolist() for name in names), strict=True):
        row, swapped = dict(zip(names, values, strict=True)), game % 2 * block.swap
        yield {"game": game + 1, "starter": PLAYERS[swapped], **row, "result": result_name(row["result"], swapped)}
