"""Exact odds for many pairs of players, on the workers."""

from collections.abc import Callable, Sequence

from engine.errors import UserError
from engine.farkle.exact.odds import odds
from engine.farkle.personas.seats import seats_of
from engine.farkle.rules import Setup
from engine.farkle.tables import compile_rules
from evolve.files.persona_file import Player
from evolve.games.farkle_summary import Summary, exact_summary
from evolve.runtime.workers import Workers

_SMALL_JOB = 500 * 200**3  # pairs × the cube of the target's steps


def exact_match(setup: Setup, one: Player, two: Player, swap: bool) -> Summary:
    try:
        seats = seats_of(one.persona, setup), seats_of(two.persona, setup)
        return exact_summary([odds(seats[first][0], seats[1 - first][1]) for first in range(1 + swap)])
    except UserError as error:
        raise UserError(f"{one.name} against {two.name}: {error}") from None


def _pair(shared: tuple[Setup, Sequence[Player]], pair: tuple[int, int]) -> Summary:
    setup, players = shared
    return exact_match(setup, players[pair[0]], players[pair[1]], swap=True)


def exact_matches(
    setup: Setup,
    players: Sequence[Player],
    pairs: Sequence[tuple[int, int]],
    hire: Callable[[bool], Workers],
    progress: Callable[[float], None],
) -> list[Summary]:
    """Over both seats."""
    workers, summaries = hire(len(pairs) * compile_rules(setup.rules).target ** 3 < _SMALL_JOB), []
    progress(0.0)
    for summary in workers.map(_pair, (setup, players), pairs):
        summaries.append(summary)
        progress(len(summaries) / len(pairs))
    return summaries
