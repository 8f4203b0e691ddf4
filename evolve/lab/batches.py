"""A batch with its running result, on the same dice as `farkle match`."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.pairing import Pairing, Tally
from engine.statistics import Estimate
from evolve.games.farkle_summary import game_rows, match_pairing
from evolve.lab.solving import ready
from evolve.lab.tab_state import Matchup
from evolve.matches.playing import play_pairings
from evolve.output.csv_file import Dialect, open_csv
from evolve.runs.session import Watcher
from evolve.runtime.workers import InProcess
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
    return Mark(tally.games, (tally.wins(0), tally.wins(1)))


def _next_mark(deals: int) -> int:
    """Marks lie evenly on a logarithmic axis, so a chart of a billion games needs only a few hundred."""
    return next(mark for step in itertools.count() if (mark := round(10 ** (step / _MARKS_A_DECADE))) > deals)


class Batch:
    def __init__(self, outputs: Path, matchup: Matchup, seed: int, games: int) -> None:
        self._outputs, self.matchup, self.seed, self.games = outputs, matchup, seed, games
        # Replaced whole after each block, so that a page may read it while the games go on.
        self.so_far: RunningResult | None = None

    def _play(
        self, games: int, task: str, watcher: Watcher, each_block: Callable[[Pairing, range, list[Games]], None]
    ) -> None:
        setup = self.matchup.setup
        one, two = (ready(self._outputs, each, setup.rules, watcher).persona for each in self.matchup.players)
        pairing = match_pairing(setup, one, two, self.matchup.swap, self.seed)
        progress = partial(watcher.progress, task)
        play_pairings([pairing], [games], lambda small: InProcess(), progress, partial(each_block, pairing))

    def play(self, watcher: Watcher) -> bool:
        """It returns True, which cancelled work does not."""
        marks: list[Mark] = []

        def count(pairing: Pairing, deals: range, played: list[Games]) -> None:
            tally, done = self.so_far.tally if self.so_far else None, deals.start
            while done < deals.stop:
                mark = _next_mark(done)
                part = slice(done - deals.start, mark - deals.start)
                more = pairing.tally([Games._make(column[..., part] for column in games) for games in played])
                tally, done = tally.plus(more) if tally else more, min(mark, deals.stop)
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
                lambda pairing, deals, played: write(row | columns for row in game_rows(deals, played)),
            )
        return path
