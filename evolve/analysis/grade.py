"""A persona's exact grade."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from engine.farkle.die import DiceSet
from engine.farkle.exact.habits import habits
from engine.farkle.exact.solution import lean_policy, opening_shares
from engine.farkle.personas.scripted import Scripted
from engine.farkle.personas.seats import Seats, both_games, new_seats, seats_of
from engine.farkle.personas.solved import Optimal
from engine.farkle.policy import Policy
from engine.farkle.rules import Rules, Setup
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.solutions import Solutions
from evolve.games.game import Game, Solvable
from evolve.games.pool_play import PoolPlay
from evolve.output.terminal import heading, percent, table
from evolve.runs.results import Fields, Result, optional
from evolve.runs.session import Watcher
from evolve.runtime.workers import Workers
from evolve.settings.pool import Member

SHARES = ("pool_win_share", "pool_ceiling", "vs_optimal", "best_response")


@dataclass(frozen=True, kw_only=True)
class Meeting(Result):
    name: str
    weight: float
    win_share: float
    ceiling: float  # the share of the best answer to this opponent


@dataclass(frozen=True, kw_only=True)
class Habit(Result):
    text: str
    cost: float


@dataclass(frozen=True, kw_only=True)
class Grade(Result):
    """Every share is the mean of both seats."""

    pool_ceiling: float
    pool_win_share: float
    vs_optimal: float
    best_response: float  # the share of its worst enemy
    opponents: list[Meeting]
    habits: list[Habit]
    vs_optimal_ceiling: float | None = optional()  # if the sides have different dice, and else one half


def _optimal_share(rules: Rules, solutions: Solutions, dice: DiceSet, other_dice: DiceSet) -> float:
    return sum(opening_shares(rules, solutions.optimal(rules, 0, dice, other_dice))) / 2


def _optimal_play(player: Player, setup: Setup, solutions: Solutions, other_dice: DiceSet) -> tuple[Policy, Seats]:
    """Its policy with the player's dice, and its seats as the player's opponent."""
    rules, dice = setup.rules, player.persona.dice
    rival = Optimal(dice=other_dice, other_dice=dice)
    if not rules.farkle_penalty or isinstance(player.persona, Optimal):
        policy = solutions.policy(rules, Optimal(dice=dice, other_dice=other_dice))
        return policy, seats_of(solutions.knowing(rival, rules, dice), setup)
    # Its moves would take more memory than all the rest, and each is read only once or twice.
    sides = dict.fromkeys([(dice, other_dice), (other_dice, dice)])
    policies = [lean_policy(rules, solutions.optimal(rules, 0, *each)) for each in sides]
    return policies[0], new_seats(rival.knowing(policies[-1]), setup)


def _against_optimal(
    player: Player, setup: Setup, solutions: Solutions, most_habits: int, other_dice: DiceSet
) -> tuple[float, list[Habit]]:
    policy, optimal = _optimal_play(player, setup, solutions, other_dice)
    solutions.watcher.progress("Playing optimal", None)
    seats = seats_of(solutions.knowing(player.persona, setup.rules, other_dice), setup)
    games = both_games(seats, optimal)
    solutions.watcher.progress("Pricing its habits", None)
    if most_habits and isinstance(player.persona, Scripted):
        most_habits = 0
        solutions.watcher.note("The habits of a Python class are not priced.")
    found = habits(list(zip(seats, games, strict=True)), policy)[:most_habits] if most_habits else []
    return (games[0].share(0) + games[1].share(1)) / 2, [Habit(text=text, cost=cost) for text, cost in found]


def _shares(game: Game, player: Player[Any], pool: Sequence[Member], watcher: Watcher) -> list[float]:
    against = PoolPlay(game, game.playable([player, *(each.player for each in pool)], watcher), pool, Workers())
    return [each.value for each in against.against_each([player], partial(watcher.progress, "Playing the pool"))[0]]


def _in_pool(pool: Sequence[Member], shares: Sequence[float], ceilings: Sequence[float]) -> Fields:
    weights = [each.weight for each in pool]
    return {
        "pool_win_share": float(np.average(shares, weights=weights)),
        "pool_ceiling": float(np.average(ceilings, weights=weights)),
        "opponents": [
            Meeting(name=opponent.name, weight=weight, win_share=share, ceiling=ceiling)
            for (opponent, weight), share, ceiling in zip(pool, shares, ceilings, strict=True)
        ],
    }


def grade_bot(
    game: Solvable, player: Player[Any], pool: Sequence[Member], watcher: Watcher, most_habits: int = 6
) -> Grade:
    """Of a game other than Farkle."""
    *shares, vs_optimal = _shares(game, player, [*pool, Member(game.named["optimal"])], watcher)
    answers = list[float]()
    for each in (*(member.player for member in pool), player):
        watcher.progress("Finding the best answers", len(answers) / (len(pool) + 1))
        answers.append(sum(game.best_answer(each)) / 2)
    watcher.progress("Pricing its habits", None)
    found = [Habit(text=text, cost=cost) for text, cost in game.habits(player, most_habits)]
    return Grade(**_in_pool(pool, shares, answers[:-1]), vs_optimal=vs_optimal, best_response=answers[-1], habits=found)


def grade(
    player: Player,
    pool: Sequence[Member],
    setup: Setup,
    solutions: Solutions,
    most_habits: int = 6,
    other_dice: DiceSet = (),
) -> Grade:
    """Optimal play and the worst enemy have `other_dice`."""
    rules, dice = setup.rules, player.persona.dice
    against_optimal = cache(partial(_against_optimal, player, setup, solutions, most_habits, other_dice))
    if rules.farkle_penalty:
        against_optimal()  # which then needs the most memory, while the answers would leave some taken
    game, opponents = FarkleGame.of(setup, solutions.outputs), [each.player for each in pool]
    answers = solutions.best_answers([*opponents, player], setup, [*[dice] * len(pool), other_dice])
    *ceilings, best_response = (sum(by_seat) / 2 for by_seat in answers)
    in_pool = _in_pool(pool, _shares(game, player, pool, solutions.watcher), ceilings)
    vs_optimal, found = against_optimal()
    return Grade(
        **in_pool,
        vs_optimal=vs_optimal,
        best_response=best_response,
        habits=found,
        vs_optimal_ceiling=None if dice == other_dice else _optimal_share(rules, solutions, dice, other_dice),
    )


def show_grade(found: Grade) -> Iterator[Any]:
    rows = [(each.name, each.win_share, each.ceiling) for each in found.opponents]
    rows += [("the whole pool", found.pool_win_share, found.pool_ceiling)]
    rows += [("optimal play", found.vs_optimal, 0.5 if found.vs_optimal_ceiling is None else found.vs_optimal_ceiling)]
    cells = ([name, percent(share), percent(most), f"{max(100 * (most - share), 0):.2f}"] for name, share, most in rows)
    yield table(["against", "win share", "ceiling", "points short"], cells)
    yield f"Its worst enemy wins {percent(found.best_response)}."
    if found.habits:
        yield heading("\nIts costliest habits against optimal play")
    for habit in found.habits:
        yield f"  {habit.text}: costs {100 * habit.cost:.3f} points of win share"
