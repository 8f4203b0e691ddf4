"""The lab's exact odds, tournaments and batches, as background work that reports its progress."""

import itertools
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from engine.farkle.personas.solved import Solved
from engine.farkle.rules import Setup
from engine.statistics import Estimate
from evolve.analysis.tournament import Tournament, play_tournament
from evolve.files.persona_file import Player
from evolve.games.farkle.game import FarkleGame
from evolve.games.farkle.matches import FarkleMatches
from evolve.games.farkle.summary import summarise
from evolve.games.summary import ALL_PLAYERS, Summary, game_rows
from evolve.lab.tab_state import Matchup
from evolve.lab.work import ChildProcess
from evolve.matches.scheduler import Match, exact_match, play
from evolve.matches.tally import Columns, Tally
from evolve.output.csv_file import Dialect, open_csv
from evolve.runs.session import Watcher
from evolve.runtime.workers import Workers
from evolve.settings.dice import dice_columns, dice_fields
from evolve.settings.players import check_playable
from evolve.settings.pool import Member
from evolve.settings.rules import run_columns

_MARKS_A_DECADE = 40
_QUICK_GAMES = 10_000  # few enough to follow a slider


def _odds(outputs: Path, matchup: Matchup, watcher: Watcher) -> Summary:
    game = FarkleMatches(matchup.setup, outputs, matchup.players, watcher)
    one, two = matchup.players
    return summarise(play(game, [exact_match(one, two, matchup.swap)], Workers())[0], matchup.setup)


def exact_odds(outputs: Path, matchup: Matchup, watcher: Watcher, child: ChildProcess | None = None) -> Summary:
    """Work out a matchup's odds. With a solved persona in it, that is left to the `child`."""
    check_playable(matchup.players, matchup.setup.rules, exact=True)
    if child and matchup.needs_solving:
        return child.call(partial(_odds, outputs, matchup), watcher, "Working out the odds")
    watcher.progress("Working out the odds", None)
    return _odds(outputs, matchup, watcher)


def _tournament(
    outputs: Path, setup: Setup, players: Sequence[Player], games: int | None, seed: int | None, watcher: Watcher
) -> Tournament:
    game = FarkleGame.of(setup, outputs)
    playable, members = game.playable(players, watcher), list(map(Member, players))
    progress = partial(watcher.progress, "Playing" if games else "Working out the odds")
    return play_tournament(game, playable, members, games, seed, Workers(), progress)


def tournament(
    outputs: Path, setup: Setup, players: Sequence[Player], games: int | None, seed: int | None, watcher: Watcher
) -> Tournament:
    """Exact, if the number of games and the seed are None."""
    check_playable(players, setup.rules, exact=games is None)
    work = partial(_tournament, outputs, setup, players, games, seed)
    if games or not any(isinstance(each.persona, Solved) for each in players):
        return work(watcher)
    with closing(ChildProcess()) as child:
        return child.call(work, watcher, "Working out the odds")


class Mark(NamedTuple):
    """Each player's rate after so many games."""

    games: int
    wins: tuple[Estimate, ...]


class RunningResult(NamedTuple):
    tally: Tally
    marks: tuple[Mark, ...]


def rate_names(table_size: int) -> list[str]:
    """What `match` prints first for each player: the wins of two, and the win shares at a larger table."""
    return [f"{key}_{'win' if table_size == 2 else 'share'}" for key in ALL_PLAYERS[:table_size]]


def _mark(tally: Tally) -> Mark:
    return Mark(tally.games, tuple(map(tally.read, rate_names(tally.table_size))))


def _next_mark(deals: int) -> int:
    """Marks lie evenly on a logarithmic axis, so a chart of a billion games needs only a few hundred."""
    return next(mark for step in itertools.count() if (mark := round(10 ** (step / _MARKS_A_DECADE))) > deals)


class Batch:
    """A batch with its running result, on the same dice as `farkle match`."""

    def __init__(self, outputs: Path, matchup: Matchup, seed: int, games: int) -> None:
        self._outputs, self.matchup, self.seed, self.games = outputs, matchup, seed, games
        # Replaced whole after each block, so that a page may read it while the games go on.
        self.so_far: RunningResult | None = None

    @cached_property
    def dice(self) -> dict[str, Any]:
        return dice_fields(self.matchup.setup.rules, *(each.persona.dice for each in self.matchup.players))

    def _match(self, games: int, watcher: Watcher) -> tuple[FarkleMatches, Match]:
        setup, players = self.matchup.setup, self.matchup.players
        check_playable(players, setup.rules, exact=False)
        game = FarkleMatches(setup, self._outputs, players, watcher)
        return game, game.probed(
            FarkleGame.of(setup, self._outputs).match(players, self.seed, games, self.matchup.swap)
        )

    def summary(self, watcher: Watcher) -> Summary:
        """Play the batch for its final result alone."""
        game, match = self._match(self.games, watcher)
        return summarise(play(game, [match], Workers(), partial(watcher.progress, "Playing"))[0], self.matchup.setup)

    def play(self, watcher: Watcher) -> bool:
        """Play the batch. It returns True, which cancelled work does not."""
        game, match = self._match(self.games, watcher)
        marks: list[Mark] = []

        def count(block: Match, columns: Columns) -> None:
            tally, deals, done = self.so_far.tally if self.so_far else None, block.deals, block.deals.start
            while done < deals.stop:
                mark = _next_mark(done)
                part = {name: column[done - deals.start : mark - deals.start] for name, column in columns.items()}
                more = game.tally(block.on(range(done, min(mark, deals.stop))), part)
                tally, done = tally + more if tally else more, min(mark, deals.stop)
                marks.extend([_mark(tally)] if done == mark else [])
            assert tally
            latest = [] if marks[-1].games == tally.games else [_mark(tally)]
            self.so_far = RunningResult(tally, (*marks, *latest))

        play(game, [match], Workers(), partial(watcher.progress, "Playing"), count)
        return True

    def seated(self) -> dict[str, str]:
        return {key: each.name for key, each in zip(ALL_PLAYERS, self.matchup.players, strict=False)}

    def columns(self) -> dict[str, object]:
        return self.seated() | dice_columns(self.dice) | run_columns(self.matchup.setup, self.seed)

    def write_games(self, games: int, path: Path, dialect: Dialect, watcher: Watcher) -> Path:
        """A row for each game. They are played again, since the batch kept only its sums."""
        (game, match), columns = self._match(games, watcher), self.columns()

        def write_block(block: Match, played: Columns) -> None:
            write(row | columns for row in game_rows(block, played))

        with open_csv(path, dialect) as write:
            play(game, [match], Workers(), partial(watcher.progress, "Writing the games"), write_block)
        return path


def quick_games(matchup: Matchup) -> int:
    """The games that stand in for exact odds at a larger table."""
    return min(_QUICK_GAMES, FarkleGame.of(matchup.setup, Path()).usual_games(matchup.players))
