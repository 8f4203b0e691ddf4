"""A persona's grade where the exact methods do not reach, as at a table of three to eight. A strong persona stands in
for the best play.

Habits come from games against a table of the strong persona. Wherever that would have moved otherwise, both moves are
played out on the same dice. The strong move is named before any of those dice fall, so a difference has no bias, and
over a game the differences add up to all that the persona wins less than the strong one would in its place.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from engine.farkle.die import DiceSet
from engine.farkle.personas.base import dice_words
from engine.farkle.rules import Setup
from engine.farkle.simulate.game import GameState, Move, rotated
from engine.farkle.simulate.told import Seated
from engine.random import stream
from engine.statistics import Estimate, Z, weighted_mean
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.playouts import Playouts, after, shares_in, strong_players
from evolve.games.farkle.solutions import Solutions
from evolve.games.pool_play import PoolPlay, match_seeds
from evolve.output.terminal import heading, share_text, table
from evolve.runs.results import Result
from evolve.runs.session import Watcher
from evolve.runtime.workers import Workers
from evolve.settings.dice import holding
from evolve.settings.pool import Member
from evolve.stats.bonferroni import joint_errors

_GAMES = 20_000  # against each opponent
_DEALS = 64  # for each move that differs
_TURNS, _TOLD_THROW = 50_000_000, 400  # the work for the habits in simulated turns, and what a told throw counts for
_LEAST_GAMES = 8  # that are told


@dataclass(frozen=True, kw_only=True)
class TableMeeting(Result):
    name: str
    weight: float
    win_share: Estimate
    strong_win_share: Estimate


@dataclass(frozen=True, kw_only=True)
class TableHabit(Result):
    text: str
    cost: Estimate
    per_game: float  # how often it comes up


@dataclass(frozen=True, kw_only=True)
class TableGrade(Result):
    """Every share is the mean of all seats."""

    strong: str  # the persona that it is measured beside
    pool_win_share: Estimate
    strong_pool_win_share: Estimate
    vs_strong: Estimate
    opponents: list[TableMeeting]
    habits: list[TableHabit]
    habit_games: int
    seating: str  # of the pool: `mixed` or `copies`
    seed: int


class Departure(NamedTuple):
    """A move that the strong persona would not have made."""

    game: int
    habit: str  # with {} for the points
    points: int  # of the turn with this move, or on offer
    cost: float


def habit_of(game: GameState, own: Move, strong: Move) -> tuple[str, int]:
    """A move that differs from a stronger one in words, with {} for the points, and those points."""
    is_closed = game.tables.opening > game.tables.min_bank and not game.position.me.opened
    when = " on a last turn" if game.position.last_turn else " before opening" if is_closed else ""
    if game.offer:
        verb = "takes over" if own.take_over else "does not take over"
        return f"{verb} {dice_words(game.offer.dice)} at {{}}{when}", game.offer.points
    assert own.choice and strong.choice
    points, kept, better = game.turn + own.choice.points, len(own.keep), len(strong.keep)
    if own.bank != strong.bank:
        verb = "banks" if own.bank else "throws on"
        return f"{verb} with {dice_words(game.view.dice_left(own.choice))} at {{}}{when}", points
    what = f"where {better} would be better" if kept != better else "but not the best ones"
    return f"keeps {kept} of {dice_words(len(game.dice))} {what}{when}", points


def departures(
    player: Player, strong: Player, setup: Setup, other_dice: DiceSet, seed: int, watcher: Watcher
) -> tuple[list[Departure], int]:
    """Those of as many games as the work allows, in every seat equally often, and the number of games."""
    seats, dice, found, work = setup.rules.players, player.persona.dice, list[Departure](), 0
    coach, other = (Seated(holding(strong, each).persona, setup, explains=False) for each in (dice, other_dice))
    for number in count():
        if (seat := number % seats) == 0 and number >= _LEAST_GAMES and work >= _TURNS:
            break
        watcher.progress("Pricing its habits", min(work / _TURNS, 1))
        sets, pupil = rotated([dice, *[other_dice] * (seats - 1)], -seat), Seated(player.persona, setup, explains=False)
        game, playouts = GameState(setup, stream(seed, "habits"), number, sets), Playouts(setup, sets, strong, seed)
        while game.winners is None:
            own = (pupil if game.seat == seat else other).move(game)
            better = coach.move(game) if game.seat == seat else own
            if (
                own
                and better
                and (own.choice, own.bank, own.take_over) != (better.choice, better.bank, better.take_over)
            ):
                deals = range(_DEALS * len(found), _DEALS * (len(found) + 1))
                winners, turns = playouts.winners([after(game, better), after(game, own)], deals)
                shares = shares_in(winners, seat).mean(axis=1)
                found.append(Departure(number, *habit_of(game, own, better), float(shares[0] - shares[1])))
                work += turns + 10 * _TOLD_THROW
            game.play(own)
            work += _TOLD_THROW
    return found, number


def costly_habits(found: Sequence[Departure], games: int) -> list[TableHabit]:
    """Costliest first. A game is one trial, and only habits whose cost stands out among so many are named."""
    by_habit, habits = defaultdict(list), []
    for each in found:
        by_habit[each.habit].append(each)
    for habit, own in by_habit.items():
        costs = np.bincount([each.game for each in own], [each.cost for each in own], games)
        cost, error = float(costs.mean()), float(costs.std(ddof=1) / np.sqrt(games))
        if cost > joint_errors(len(by_habit)) * error:
            low, high = np.quantile([each.points for each in own], [0.1, 0.9], method="nearest")
            text = habit.format(low if low == high else f"{low} to {high}")
            share = Estimate(cost, cost - Z * error, cost + Z * error)
            habits.append(TableHabit(text=text, cost=share, per_game=len(own) / games))
    return sorted(habits, key=lambda each: -each.cost.value)


def table_grade(
    player: Player,
    pool: Sequence[Member],
    setup: Setup,
    solutions: Solutions,
    most_habits: int = 6,
    other_dice: DiceSet = (),
    games: int | None = None,
    seed: int = 0,
    mixed: bool = True,
) -> tuple[TableGrade, list[str]]:
    """The grade, and notes on it. The strongest persona is itself measured beside the next."""
    dice, watcher = player.persona.dice, solutions.watcher
    strongest = strong_players(setup, [dice, other_dice])
    strong = next((each for each in strongest if holding(each, dice).persona != player.persona), strongest[0])
    game, both = FarkleGame.of(setup, solutions.outputs), [player, holding(strong, dice)]
    rivals = [Member(holding(strong, other_dice))]
    playable = game.playable([*both, *(each.player for each in (*pool, *rivals))], watcher)
    in_pool, at_strong = (
        PoolPlay(game, playable, each, Workers(), match_seeds(seed, each), games, _GAMES, mixed=mixed)
        for each in (pool, rivals)
    )
    shares, beside = in_pool.against_each(both, partial(watcher.progress, "Playing the pool"))
    (vs_strong,) = at_strong.shares([player])
    found, told = departures(player, strong, setup, other_dice, seed, watcher) if most_habits else ([], 0)
    weights = [each.weight for each in pool]
    return TableGrade(
        strong=strong.name,
        pool_win_share=weighted_mean(shares, weights),
        strong_pool_win_share=weighted_mean(beside, weights),
        vs_strong=vs_strong,
        opponents=[
            TableMeeting(name=opponent.name, weight=weight, win_share=own, strong_win_share=other)
            for (opponent, weight), own, other in zip(pool, shares, beside, strict=True)
        ],
        habits=costly_habits(found, told)[:most_habits],
        habit_games=told,
        seating=in_pool.seating or "copies",
        seed=seed,
    ), in_pool.notes() + at_strong.notes()


def show_table_grade(found: TableGrade) -> Iterator[Any]:
    rows = [(each.name, each.win_share, each.strong_win_share) for each in found.opponents]
    rows += [("the whole pool", found.pool_win_share, found.strong_pool_win_share)]
    cells = ([name, *map(share_text, shares)] for name, *shares in rows)
    where = "at tables with" if found.seating == "mixed" else "against a table of"
    yield table([where, "win share", f"that of {found.strong}"], cells)
    yield f"Against a table of {found.strong} it wins {share_text(found.vs_strong)}."
    if found.habits:
        yield heading(f"\nIts costliest habits at that table, from {found.habit_games:,} games")
    elif found.habit_games:
        yield f"In {found.habit_games:,} games there, none of its habits was clearly worse than {found.strong}'s move."
    for habit in found.habits:
        value, _, high, _ = (100 * each for each in habit.cost)
        yield f"  {habit.text}: costs {value:.2f} ± {high - value:.2f} points of win share"
