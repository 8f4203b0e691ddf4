"""Playing matches on the workers, simulated or exact.

A simulated match is cut into blocks of deals, so that memory stays flat however many games there are, and small
blocks are joined into tasks of even work. Tallies add up exactly, so no result depends on that split.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from engine.statistics import Estimate, weighted_mean
from evolve.matches.tally import Columns, Tally
from evolve.runtime.workers import Workers

Progress = Callable[[float], None]
# Work is counted in microseconds. A task is long beside sending it, yet no worker waits long for the last one.
_LONGEST_TASK, _SHORTEST_TASK = 150_000, 10_000
_MOST_SEATS, _MOST_LISTED_SEATS = 196_608, 49_152  # in all the games of a block
_UNNOTICED, _LEAST_OTHER_GAMES = 15_000, 1000  # the work and the games for the seats that a match leaves out


class Match(NamedTuple):
    """Games at one table, under the game's own settings with `changes`.

    Seats that `players` does not name repeat the second player. If seats swap, each deal is played in every rotation.
    """

    changes: Mapping[str, Any]
    players: tuple[Any, ...]
    swap: bool = False
    key: int = 0  # of the stream of dice
    games: range = range(0)
    exact: bool = False
    table_size: int = 2  # that of its game

    @property
    def games_per_deal(self) -> int:
        return self.table_size if self.swap else 1

    @property
    def deals(self) -> range:
        per_deal = self.games_per_deal
        return range(self.games.start // per_deal, self.games.stop // per_deal)

    def on(self, deals: range) -> "Match":
        return self._replace(games=range(deals.start * self.games_per_deal, deals.stop * self.games_per_deal))


def exact_match(one: Any, two: Any, swap: bool = True) -> Match:
    return Match({}, (one, two), swap, exact=True)


def pool_match(candidate: Any, pool: tuple[Any, ...]) -> Match:
    """A candidate's exact games against a whole pool, of which only its shares are given, by the opponents' places.

    From a game that measures results alone, they are precise enough to rank, and not to report.
    """
    return Match({}, (candidate, pool), swap=True, exact=True)


class Playable(ABC):
    """What the scheduler needs of a game. It is sent to each worker once."""

    summed: tuple[str, ...] = ()  # the columns of which a tally keeps the total, and no histogram
    table_size: int = 2
    unfinished_share = 0.0  # what a game that does not end is worth to each of two players

    @abstractmethod
    def play(self, match: Match) -> Columns:
        """Simulate the games. Each depends only on the match's key and its own number."""

    def tally(self, match: Match, columns: Columns) -> Tally:
        """Count the games that `play` gave."""
        return Tally.of(columns, match.swap, self.summed, self.unfinished_share)

    def tallies(self, matches: Sequence[Match]) -> list[Tally]:
        """Simulate and count. A game may do that more quickly for many small matches together."""
        # Each match's games are freed before the next is played, which then reuses their memory.
        return [self.tally(match, self.play(match)) for match in matches]

    def probed(self, match: Match) -> Match:
        """The match, cut short if its first games show that none will end."""
        return match

    def work_out(self, match: Match) -> dict[str, float]:
        """The shares and means that are known without playing."""
        return {}

    @abstractmethod
    def cost(self, match: Match) -> float:
        """Roughly the microseconds that one game takes."""

    def set_up(self, match: Match) -> float:
        """Roughly the microseconds before its first game, or for all of an exact match."""
        return 300

    def is_compiled(self, match: Match) -> bool:
        """Whether it runs in compiled code, of which threads can run several at once."""
        return False

    def work(self, match: Match) -> float:
        return self.set_up(match) + (0 if match.exact else len(match.games) * self.cost(match))


class _Block(NamedTuple):
    place: int  # of its match
    match: Match
    work: float
    with_games: bool


def _play_block(game: Playable, block: _Block) -> tuple[Tally, Columns]:
    match = block.match
    if match.exact:
        return Tally.known(match.swap, match.table_size, **game.work_out(match)), {}
    columns = game.play(match)
    return game.tally(match, columns), columns if block.with_games else {}


def _play(game: Playable, task: list[_Block]) -> list[tuple[Tally, Columns]]:
    if any(block.match.exact or block.with_games for block in task):
        return [_play_block(game, block) for block in task]
    return [(tally, {}) for tally in game.tallies([block.match for block in task])]


def _split(whole: _Block, most: float, workers: int) -> Iterable[_Block]:
    """Even parts of a match, each of at most about `most` work, and as many for each worker."""
    match, most_seats = whole.match, _MOST_LISTED_SEATS if whole.with_games else _MOST_SEATS
    count = max(int(whole.work // most), len(match.games) * match.table_size // most_seats) + 1
    if match.exact or count < 2 or (count := min(count + -count % workers, len(deals := match.deals))) < 2:
        return [whole]
    parts = (deals[len(deals) * part // count : len(deals) * (part + 1) // count] for part in range(count))
    return (whole._replace(match=match.on(own), work=whole.work / count) for own in parts)


def _tasks(blocks: Iterable[_Block], most: float, left: float, workers: int) -> Iterator[list[_Block]]:
    """Neighbouring blocks joined into tasks of about `most` work. The last are shorter, so that all end together."""
    task, work = list[_Block](), 0.0
    for block in blocks:
        task.append(block)
        work += block.work
        if work >= 0.9 * min(most, max(left / (2 * workers), _SHORTEST_TASK)) or block.with_games:
            yield task
            task, work, left = [], 0.0, left - work
    if task:
        yield task


def play(
    game: Playable,
    matches: Sequence[Match],
    workers: Workers,
    progress: Progress = lambda done: None,
    each_block: Callable[[Match, Columns], None] | None = None,
) -> list[Tally]:
    """A tally for each match. `each_block` gets every simulated game, in order."""
    wholes = [_Block(place, match, game.work(match), bool(each_block)) for place, match in enumerate(matches)]
    total = sum(whole.work for whole in wholes)
    workers.expect(total / 1e6, type(game).__module__, all(map(game.is_compiled, matches)))
    finer = 4 if workers.uses_threads else 1  # nothing is sent, so shorter tasks only even out the ends
    most = min(_LONGEST_TASK, max(total / (2 * workers.count), _SHORTEST_TASK) / finer)
    blocks = (block for whole in wholes for block in _split(whole, most, workers.count))
    tasks, sent = itertools.tee(_tasks(blocks, most, total, workers.count))
    tallies: dict[int, Tally] = {}
    done = 0.0
    progress(done)
    for task, played in zip(sent, workers.map(_play, game, tasks), strict=True):
        for block, (tally, columns) in zip(task, played, strict=True):
            tallies[block.place] = tallies[block.place] + tally if block.place in tallies else tally
            done += block.work
            if each_block:
                each_block(block.match, columns)
        progress(min(done / total, 1))
    return list(tallies.values())


def share_over_all_seats(game: Playable, match: Match, tally: Tally, workers: Workers, progress: Progress) -> Estimate:
    """The first player's win share over every seat.

    With fixed seats, the match's own games give that of the first seat, and fresh deals those of the others. Those are
    few beside a long match, so that they add little time, and the interval is as wide as they make it.
    """
    if match.swap:
        return tally.read("p1_share")
    size, own = match.table_size, len(match.games)
    # Only a compiled game's cost is the same on every machine, as a seeded result must be.
    unnoticed = int(_UNNOTICED / game.cost(match)) if game.is_compiled(match) else 0
    each = -(-min(own, max(own // 32, unnoticed, _LEAST_OTHER_GAMES)) // (size - 1))
    players, others = (*match.players, *[match.players[1]] * size)[:size], []
    for seat in range(1, size):
        start = match.games.stop + (seat - 1) * each
        others.append(match._replace(players=players[-seat:] + players[:-seat], games=range(start, start + each)))
    tallies = [tally, *play(game, others, workers, progress)]
    shares = [found.read(f"p{seat}_share") for seat, found in enumerate(tallies, 1)]
    return weighted_mean(shares, [1] * size)._replace(exact=match.exact)


def warm_up(game: Playable, match: Match, workers: Workers) -> None:
    """Start the workers that this match needs, and have each load its compiled code."""
    workers.expect(game.work(match) / 1e6, type(game).__module__, game.is_compiled(match))
    list(workers.map(_play, game, [[_Block(0, match.on(match.deals[:1]), 0, False)]] * 2 * workers.count))
