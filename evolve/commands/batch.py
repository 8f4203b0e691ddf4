"""What `match` and `duel` both do: play one batch, and write a row for each of its games."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from engine.statistics import Estimate
from evolve.games.summary import stating
from evolve.matches.scheduler import Match, Playable, play, share_over_all_seats
from evolve.matches.tally import Columns, Tally
from evolve.output.csv_file import Dialect, open_csv
from evolve.runs.results import Fields
from evolve.runs.session import Session
from evolve.runtime.workers import Workers

EachBlock = Callable[[Match, Columns], None]  # gets every game of the batch, in order


class Batch(NamedTuple):
    tally: Tally
    over_all_seats: Estimate | None
    seconds: float  # of play alone


@contextmanager
def writing_games(
    path: Path, dialect: Dialect, rows: Callable[[Match, Columns], Iterable[Fields]], stated: Fields
) -> Iterator[EachBlock]:
    """Write the games while they are played, since there may be too many to keep."""
    with open_csv(path, dialect) as write:
        yield lambda block, columns: write(stating(row, stated) for row in rows(block, columns))


def play_batch(
    playable: Playable, match: Match, workers: Workers, session: Session, each_block: EachBlock | None, every_seat: bool
) -> Batch:
    """`every_seat` asks for the share over all seats, for which fixed seats need further games."""
    started = time.perf_counter()

    def untimed(block: Match, columns: Columns) -> None:
        nonlocal started
        assert each_block
        paused = time.perf_counter()
        each_block(block, columns)
        started += time.perf_counter() - paused

    (tally,) = play(playable, [match], workers, session.reporter("Playing"), untimed if each_block else None)
    seconds, progress = time.perf_counter() - started, session.reporter("Playing every seat")
    share = share_over_all_seats(playable, match, tally, workers, progress) if every_seat else None
    return Batch(tally, share, seconds)
