"""One pairing as a row of numbers. Simulated and exact rows have the same columns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from engine.farkle.exact.odds import Odds
from engine.farkle.personas.base import Persona
from engine.farkle.position import FIRST_WINS, RESULT_NAMES, SECOND_WINS
from engine.farkle.rules import Setup
from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.pairing import Pairing, Tally
from engine.random import stream
from engine.statistics import Estimate
from evolve.output.terminal import estimate_fields

Summary = dict[str, Any]
PLAYERS = ("p1", "p2")
_SEATS = ("first", "second")


def match_pairing(setup: Setup, one: Persona, two: Persona, swap: bool, seed: int) -> Pairing:
    """The dice depend on the seed alone, so `match`, `play` and the lab all meet the same games."""
    return Pairing(setup, (one, two), swap, stream(seed, "match"))


def _shares(shares: dict[str, Estimate]) -> Summary:
    return {key: value for name, share in shares.items() for key, value in estimate_fields(name, share).items()}


def sampled_summary(tally: Tally) -> Summary:
    games, players = tally.games, list(enumerate(PLAYERS))
    shares = {f"{name}_win": tally.wins(player) for player, name in players}
    shares |= {"draw": tally.draws, "unfinished": tally.unfinished}
    shares |= {f"{name}_share": tally.share(player) for player, name in players}
    if tally.results.ndim == 2:
        for player, name in players:
            shares |= {f"{name}_win_{place}": tally.wins_from(player, seat) for seat, place in enumerate(_SEATS)}
    row: Summary = {"games": games, **_shares(shares)}
    for what, counts in (("turns", tally.turns), ("farkles", tally.farkles)):
        row |= {what: int(counts.sum()), f"{what}_per_game": int(counts.sum()) / games}
    for player, name in players:
        turns = int(tally.turns[player])
        row[f"{name}_farkles_per_game"] = int(tally.farkles[player]) / games
        row[f"{name}_mean_score"] = int(tally.scores[player]) / games
        row[f"{name}_mean_turn"] = int(tally.points[player]) / turns if turns else None
    return row


def exact_summary(games: Sequence[Odds]) -> Summary:
    """From the game that p1 starts and, if seats swap, the one that p2 starts."""
    # By game and player.
    wins = np.array([game.wins[::-1] if swapped else game.wins for swapped, game in enumerate(games)])
    farkles = np.mean([game.farkles[::-1] if swapped else game.farkles for swapped, game in enumerate(games)], axis=0)
    draw, players = float(np.mean([game.draw for game in games])), list(enumerate(PLAYERS))
    shares = {f"{name}_win": wins[:, player].mean() for player, name in players} | {"draw": draw, "unfinished": 0.0}
    shares |= {f"{name}_share": wins[:, player].mean() + draw / 2 for player, name in players}
    if len(games) == 2:
        for player, name in players:
            shares |= {f"{name}_win_{place}": wins[player ^ seat, player] for seat, place in enumerate(_SEATS)}
    row: Summary = {"games": None, **_shares({name: Estimate.exact(share) for name, share in shares.items()})}
    row |= {"turns": None, "turns_per_game": float(np.mean([game.turns.sum() for game in games]))}
    row |= {"farkles": None, "farkles_per_game": float(farkles.sum())}
    for player, name in players:
        row |= {
            f"{name}_farkles_per_game": float(farkles[player]),
            f"{name}_mean_score": None,
            f"{name}_mean_turn": None,
        }
    return row


def share_of(summary: Summary, player: int) -> Estimate:
    return Estimate(*(summary[f"{PLAYERS[player]}_share{end}"] for end in ("", "_low", "_high")))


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


def game_rows(deals: range, played: list[Games]) -> Iterator[dict[str, Any]]:
    """A row for each game, numbered as `play replay=` expects."""
    columns = [np.vstack([each.result, each.turns, each.scores, each.farkles]).T.tolist() for each in played]
    for deal, pair in zip(deals, zip(*columns, strict=True), strict=True):
        for swapped, (result, turns, *by_seat) in enumerate(pair):
            winner = PLAYERS[result ^ swapped] if result in (FIRST_WINS, SECOND_WINS) else RESULT_NAMES[result]
            yield {
                "game": deal * len(played) + swapped + 1,
                "starter": PLAYERS[swapped],
                "result": winner,
                "turns": turns,
                "p1_score": by_seat[swapped],
                "p2_score": by_seat[1 - swapped],
                "p1_farkles": by_seat[2 + swapped],
                "p2_farkles": by_seat[3 - swapped],
            }
