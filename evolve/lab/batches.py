"""A batch with its running result, on the same dice as `farkle match`."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.statistics import Estimate
from evolve.games.farkle import FarkleGame, farkle_match
from evolve.games.farkle_summary import game_rows
from evolve.lab.tab_state import Matchup
from evolve.matches.scheduler import Match, play
from evolve.matches.tally import Columns, Tally
from evolve.output.csv_file import Dialect, open_csv
from evolve.runs.session import Watcher
from evolve.runtime.workers import Workers
from evolve.settings.players import check_playable
from evolve.settings.rules import run_columns

_MARKS_A_DECADE = 40


class Mark(NamedTuple):
    """Both win rates after so many games."""

    games: int
    wins: tuple[Estimate, Estimate]


class RunningResult(NamedTuple):
    tally: Tally
    marks: tuple[Mark, ...]


def _mark(tally: Tally) -> Mark:
    return Mark(tally.games, (tally.read("p1_win"), tally.read("p2_win")))


def _next_mark(deals: int) -> int:
    """Marks lie evenly on a logarithmic axis, so a chart of a billion games needs only a few hundred."""
    return next(mark for step in itertools.count() if (mark := round(10 ** (step / _MARKS_A_DECADE))) > deals)


class Batch:
    def __init__(self, outputs: Path, matchup: Matchup, seed: int, games: int) -> None:
        self._outputs, self.matchup, self.seed, self.games = outputs, matchup, seed, games
        # Replaced whole after each block, so that a page may read it while the games go on.
        self.so_far: RunningResult | None = None

    def _play(self, games: int, task: str, watcher: Watcher, each_block: Callable[[Match, Columns], None]) -> None:
        setup, (one, two) = self.matchup.setup, self.matchup.players
        check_playable([one, two], setup.rules, exact=False)
        game = FarkleGame(setup, self._outputs, [one, two], watcher)
        match = game.probed(farkle_match(one, two, self.matchup.swap, self.seed, games))
        play(game, [match], Workers(), partial(watcher.progress, task), each_block)

    def play(self, watcher: Watcher) -> bool:
        """Play the batch. It returns True, which cancelled work does not."""
        marks: list[Mark] = []

        def count(block: Match, columns: Columns) -> None:
            tally, deals, done = self.so_far.tally if self.so_far else None, block.deals, block.deals.start
            while done < deals.stop:
                mark = _next_mark(done)
                part = {name: column[done - deals.start : mark - deals.start] for name, column in columns.items()}
                more = Tally.of(part, block.swap, FarkleGame.summed)
                tally, done = tally + more if tally else more, min(mark, deals.stop)
                marks.extend([_mark(tally)] if done == mark else [])
            assert tally
            latest = [] if marks[-1].games == tally.games else [_mark(tally)]
            self.so_far = RunningResult(tally, (*marks, *latest))

        self._play(self.games, "Playing", watcher, count)
        return True

    def columns(self) -> dict[str, object]:
        one, two = self.matchup.players
        return {"p1": one.name, "p2": two.name} | run_columns(self.matchup.setup, self.seed)

    def write_games(self, games: int, path: Path, dialect: Dialect, watcher: Watcher) -> Path:
        """A row for each game. They are played again, since the batch kept only its sums."""
        columns = self.columns()
        with open_csv(path, dialect) as write:
            self._play(
                games,
                "Writing the games",
                watcher,
                lambda block, played: write(row | columns for row in game_rows(block, played)),
            )
        return path
