"""A persona's exact grade."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from engine.farkle.die import DiceSet
from engine.farkle.exact.habits import habits
from engine.farkle.exact.solution import opening_shares
from engine.farkle.personas.seats import both_games, seats_of
from engine.farkle.personas.solved import Optimal
from engine.farkle.rules import Rules, Setup
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.solutions import Solutions
from evolve.games.pool_play import PoolPlay
from evolve.output.terminal import heading, percent, table
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member

SHARES = ("pool_win_share", "pool_ceiling", "vs_optimal", "best_response")


def _optimal_share(rules: Rules, solutions: Solutions, dice: DiceSet, other_dice: DiceSet) -> float:
    return sum(opening_shares(rules, solutions.optimal(rules, 0, dice, other_dice))) / 2


def grade(
    player: Player,
    pool: Sequence[Member],
    setup: Setup,
    solutions: Solutions,
    most_habits: int = 6,
    other_dice: DiceSet = (),
) -> dict[str, Any]:
    """Every share is the mean of both seats. Optimal play and the worst enemy have `other_dice`."""
    rules, dice = setup.rules, player.persona.dice
    game, opponents = FarkleGame.of(setup, solutions.outputs), [each.player for each in pool]
    against = PoolPlay(game, game.playable([player, *opponents], solutions.watcher), pool, Workers())
    (shares,) = against.against_each([player], partial(solutions.watcher.progress, "Playing the pool"))
    answers = solutions.best_answers([*opponents, player], setup, [*[dice] * len(pool), other_dice])
    *ceilings, best_response = (sum(by_seat) / 2 for by_seat in answers)
    rows: list[dict[str, Any]] = [
        {"name": opponent.name, "weight": weight, "win_share": share.value, "ceiling": ceiling}
        for (opponent, weight), share, ceiling in zip(pool, shares, ceilings, strict=True)
    ]
    policy = solutions.policy(rules, Optimal(dice=dice, other_dice=other_dice))
    optimal = solutions.knowing(Optimal(dice=other_dice), rules, dice)

    solutions.watcher.progress("Playing optimal", None)
    seats = seats_of(solutions.knowing(player.persona, rules, other_dice), setup)
    games = both_games(seats, seats_of(optimal, setup))
    solutions.watcher.progress("Pricing its habits", None)
    found = habits(list(zip(seats, games, strict=True)), policy)[:most_habits] if most_habits else []
    even = {} if dice == other_dice else {"vs_optimal_ceiling": _optimal_share(rules, solutions, dice, other_dice)}
    return {
        "pool_win_share": float(np.average([each.value for each in shares], weights=against.weights)),
        "pool_ceiling": float(np.average(ceilings, weights=against.weights)),
        "vs_optimal": (games[0].share(0) + games[1].share(1)) / 2,
        "best_response": best_response,
        "opponents": rows,
        "habits": [{"text": text, "cost": cost} for text, cost in found],
    } | even


def show_grade(result: dict[str, Any]) -> Iterator[Any]:
    rows = [(each["name"], each["win_share"], each["ceiling"]) for each in result["opponents"]]
    rows += [("the whole pool", result["pool_win_share"], result["pool_ceiling"])]
    rows += [("optimal play", result["vs_optimal"], result.get("vs_optimal_ceiling", 0.5))]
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
