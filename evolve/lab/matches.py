"""The odds and the batches of `farkle match`, for the players that a tab has seated."""

import itertools
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from engine.statistics import Estimate
from evolve.commands import match
from evolve.games.farkle.game import FarkleGame
from evolve.games.summary import ALL_PLAYERS, MatchResult
from evolve.lab.running import run_job, settings_of
from evolve.lab.tab_state import Matchup
from evolve.lab.work import ChildProcess
from evolve.matches.scheduler import Match
from evolve.matches.tally import Columns, Tally
from evolve.output.csv_file import Dialect
from evolve.runs.session import Watcher
from evolve.settings.players import check_playable

_MARKS_A_DECADE = 40
_QUICK_GAMES = 10_000  # few enough to follow a slider


def _job(outputs: Path, matchup: Matchup, seed: int | None = None, games: int | None = None) -> match.Job:
    """Without a seed, it is exact."""
    game, players = FarkleGame.of(matchup.setup, outputs), matchup.players
    check_playable(players, matchup.setup.rules, exact=seed is None)
    how = {"method": "exact" if seed is None else "simulate", "seats": "swap" if matchup.swap else "fixed"}
    return match.Job(settings_of("match", outputs, matchup.setup, seed=seed, games=games, **how), "", game, players)


def odds(
    outputs: Path, matchup: Matchup, seed: int | None, watcher: Watcher, child: ChildProcess | None = None
) -> MatchResult:
    """Exact, or else from the `quick_games` of a seed. Exact work with a solved persona is left to the `child`."""
    job = _job(outputs, matchup, seed, quick_games(matchup))
    if child and seed is None and matchup.needs_solving:
        return child.call(partial(odds, outputs, matchup, seed), watcher, "Working out the odds")
    return run_job(partial(match.run, every_seat=False), job, watcher).result


class Mark(NamedTuple):
    """Each player's rate after so many games."""

    games: int
    wins: tuple[Estimate, ...]


class RunningResult(NamedTuple):
    result: MatchResult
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
    def job(self) -> match.Job:
        return _job(self._outputs, self.matchup, self.seed, self.games)

    def play(self, watcher: Watcher) -> None:
        playable, marks = self.job.game.playable(), list[Mark]()
        tally: Tally | None = None

        def count(block: Match, columns: Columns) -> None:
            nonlocal tally
            deals, done = block.deals, block.deals.start
            while done < deals.stop:
                mark = _next_mark(done)
                part = {name: column[done - deals.start : mark - deals.start] for name, column in columns.items()}
                more = playable.tally(block.on(range(done, min(mark, deals.stop))), part)
                tally, done = tally + more if tally else more, min(mark, deals.stop)
                marks.extend([_mark(tally)] if done == mark else [])
            assert tally
            latest = [] if marks[-1].games == tally.games else [_mark(tally)]
            self.so_far = RunningResult(match.result_of(self.job, tally), (*marks, *latest))

        result = run_job(partial(match.run, each_block=count), self.job, watcher).result
        self.so_far = self.so_far and self.so_far._replace(result=result)

    def write_games(self, games: int, path: Path, dialect: Dialect, watcher: Watcher) -> Path:
        """A row for each game. They are played again, since the batch kept only its sums."""
        job = self.job._replace(settings=replace(self.job.settings, games=games, csv=dialect))
        with match.games_csv(job, path) as write:
            run_job(partial(match.run, each_block=write, every_seat=False), job, watcher)
        return path


def quick_games(matchup: Matchup) -> int:
    """The games that stand in for exact odds at a larger table."""
    return min(_QUICK_GAMES, FarkleGame.of(matchup.setup, Path()).usual_games(matchup.players))
