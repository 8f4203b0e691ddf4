"""A persona's exact grade."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from engine.farkle.exact.habits import habits
from engine.farkle.personas.seats import both_games, seats_of
from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Setup
from evolve.files.persona_file import Player
from evolve.games.farkle import FarkleGame, exact_match
from evolve.games.solutions import Solutions
from evolve.matches.scheduler import play
from evolve.output.terminal import heading, percent, table
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member

SHARES = ("pool_win_share", "pool_ceiling", "vs_optimal", "best_response")


def grade(
    player: Player, pool: Sequence[Member], setup: Setup, solutions: Solutions, most_habits: int = 6
) -> dict[str, Any]:
    """Every share is the mean of both seats."""
    game = FarkleGame(setup, solutions.outputs, [player, *(each.player for each in pool)], solutions.watcher)
    matches = [exact_match(player, each.player) for each in pool]
    tallies = play(game, matches, Workers(), partial(solutions.watcher.progress, "Playing the pool"))
    answers = solutions.best_answers([*(each.player for each in pool), player], setup)
    *ceilings, best_response = (sum(by_seat) / 2 for by_seat in answers)
    opponents: list[dict[str, Any]] = [
        {"name": opponent.name, "weight": weight, "win_share": tally.exact["p1_share"], "ceiling": ceiling}
        for (opponent, weight), tally, ceiling in zip(pool, tallies, ceilings, strict=True)
    ]
    policy = solutions.policy(setup.rules)

    solutions.watcher.progress("Playing optimal", None)
    seats = seats_of(solutions.ready(player, setup.rules).persona, setup)
    games = both_games(seats, seats_of(Optimal(policy), setup))
    solutions.watcher.progress("Pricing its habits", None)
    found = habits(list(zip(seats, games, strict=True)), policy)[:most_habits] if most_habits else []
    weights = [each.weight for each in pool]
    return {
        "pool_win_share": float(np.average([each["win_share"] for each in opponents], weights=weights)),
        "pool_ceiling": float(np.average([each["ceiling"] for each in opponents], weights=weights)),
        "vs_optimal": (games[0].share(0) + games[1].share(1)) / 2,
        "best_response": best_response,
        "opponents": opponents,
        "habits": [{"text": text, "cost": cost} for text, cost in found],
    }


def show_grade(result: dict[str, Any]) -> Iterator[Any]:
    rows = [(each["name"], each["win_share"], each["ceiling"]) for each in result["opponents"]]
    rows += [("the whole pool", result["pool_win_share"], result["pool_ceiling"])]
    rows += [("optimal play", result["vs_optimal"], 0.5)]
    yield table(
        ["against", "win share", "ceiling", "points short"],
        (
            [name, percent(share), percent(ceiling), f"{max(100 * (ceiling - share), 0):.2f}"]
            for name, share, ceiling in rows
        ),
    )
    yield f"Its worst enemy wins {percent(result['best_response'])}."
    if result["habits"]:
        yield heading("\nIts costliest habits against optimal play")
        for habit in result["habits"]:
            yield f"  {habit['text']}: costs {100 * habit['cost']:.3f} points of win share"
