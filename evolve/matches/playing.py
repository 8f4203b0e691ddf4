"""Playing pairings in blocks, so that memory stays flat however many games there are."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.farkle.simulate.batch import Games
from engine.farkle.simulate.pairing import Pairing, Tally
from evolve.matches.tasks import blocks, packed
from evolve.runtime.workers import Workers

# Work is counted in compiled turns. One turn of a Python class costs about as much as this many.
CLASS_COST = 8000
TASK_WORK = 16_000_000  # about 0.15 s: long beside sending it, yet no worker waits long for the last task
_SMALL_JOB = 600_000_000  # done in this process before Ray would have paid for its start
_MOST_BLOCK = 250_000
_PROBE_DEALS, _CLASS_PROBE_DEALS = 100, 3


class _Piece(NamedTuple):
    pairing: int
    deals: range
    with_games: bool


class Played(NamedTuple):
    tallies: list[Tally]
    seconds: float


def _play(pairings: Sequence[Pairing], task: list[_Piece]) -> list[tuple[_Piece, Tally, list[Games]]]:
    done = []
    for piece in task:
        pairing = pairings[piece.pairing]
        games = pairing.play(piece.deals) if piece.with_games else []
        done.append((piece, pairing.tally(games) if games else pairing.tally_of(piece.deals), games))
    return done


def _probe(pairing: Pairing, deals: int) -> tuple[int, float]:
    """The deals that are worth playing and the work in each. If no first game ends, the rest are dropped."""
    first = min(deals, _PROBE_DEALS if pairing.compiled else _CLASS_PROBE_DEALS)
    tally = pairing.tally(pairing.play(range(first)))
    work = float(tally.turns.sum()) / first * (1 if pairing.compiled else CLASS_COST)
    return first if tally.unfinished.value == 1 else deals, work


def play_pairings(
    pairings: Sequence[Pairing],
    games: Sequence[int],
    hire: Callable[[bool], Workers],
    progress: Callable[[float], None],
    each_block: Callable[[range, list[Games]], None] | None = None,
) -> Played:
    """`hire` is told whether the job is small. `each_block` gets every game, in order."""
    probed = []
    for pairing, count in zip(pairings, games, strict=True):
        progress(0.0)
        probed.append(_probe(pairing, -(-count // pairing.games_per_deal)))
    total = sum(deals * work for deals, work in probed)
    workers = hire(total < _SMALL_JOB)
    most = min(TASK_WORK, total / (8 * workers.count))
    pieces = (
        (_Piece(index, block, bool(each_block)), len(block) * work)
        for index, (deals, work) in enumerate(probed)
        for block in blocks(range(deals), min(most / work, _MOST_BLOCK / (10 if each_block else 1)))
    )
    # Loading the compiled code is start-up, not play.
    list(workers.map(_play, pairings, [[_Piece(0, range(1), False)]] * 2 * workers.count))

    tallies: dict[int, Tally] = {}
    started, done, aside = time.perf_counter(), 0.0, 0.0
    for task in workers.map(_play, pairings, packed(pieces, 0 if each_block else 0.9 * most)):
        for (index, deals, _), tally, played in task:
            tallies[index] = tallies[index].plus(tally) if index in tallies else tally
            done += len(deals) * probed[index][1]
            if each_block:
                paused = time.perf_counter()
                each_block(deals, played)
                aside += time.perf_counter() - paused
        progress(min(done / total, 1))
    return Played([tallies[index] for index in range(len(pairings))], time.perf_counter() - started - aside)
