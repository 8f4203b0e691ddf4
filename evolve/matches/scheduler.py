"""Playing matches in blocks on the workers, so that memory stays flat however many games there are."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from evolve.games.base import Game, Match
from evolve.matches.tally import Columns, Tally
from evolve.matches.tasks import blocks, packed
from evolve.runtime.workers import Workers

# Work is counted in microseconds.
SMALL_JOB = 10_000_000  # done in this process before Ray would have paid for its start
_TASK_WORK = 200_000
_MOST_BLOCK = 50_000


class _Piece(NamedTuple):
    place: int
    match: Match
    with_games: bool


def _play(game: Game, task: list[_Piece]) -> list[tuple[_Piece, Tally, Columns]]:
    played = ((piece, game.play(piece.match)) for piece in task)
    return [(piece, Tally.of(games, piece.match.swap), games if piece.with_games else {}) for piece, games in played]


def work_of(game: Game, match: Match) -> float:
    return game.set_up(match) + len(match.games) * game.cost(match)


def play_matches(
    game: Game,
    matches: Sequence[Match],
    workers: Workers,
    progress: Callable[[float], None] = lambda done: None,
    each_block: Callable[[range, Columns], None] | None = None,
) -> list[Tally]:
    """A tally for each match, which must have games. `each_block` gets every game, in order."""
    total = sum(work_of(game, match) for match in matches)
    most, all_games = min(_TASK_WORK, total / (4 * workers.count)), sum(len(match.games) for match in matches)

    def pieces() -> Iterator[tuple[_Piece, float]]:
        for place, match in enumerate(matches):
            pair = 1 + match.swap
            deals = range(match.games.start // pair, match.games.stop // pair)
            for part in blocks(deals, min(most / game.cost(match), _MOST_BLOCK) / pair):
                block = match._replace(games=range(part.start * pair, part.stop * pair))
                yield _Piece(place, block, each_block is not None), work_of(game, block)

    tallies: dict[int, Tally] = {}
    done = 0
    for task in workers.map(_play, game, packed(pieces(), 0.9 * most)):
        for (place, block, _), tally, columns in task:
            tallies[place] = tallies[place] + tally if place in tallies else tally
            done += len(block.games)
            if each_block:
                each_block(block.games, columns)
        progress(done / all_games)
    return [tallies[place] for place in range(len(matches))]
