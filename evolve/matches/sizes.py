"""One game at several sizes of table, for one call of the scheduler."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from evolve.matches.scheduler import Match, Playable
from evolve.matches.tally import Columns, Tally


class BySize(Playable):
    """Hands each match to the game that has its number of seats."""

    def __init__(self, games: Iterable[Playable]) -> None:
        self._games = {each.table_size: each for each in games}

    def play(self, match: Match) -> Columns:
        return self._games[match.table_size].play(match)

    def tally(self, match: Match, columns: Columns) -> Tally:
        return self._games[match.table_size].tally(match, columns)

    def tallies(self, matches: Sequence[Match]) -> list[Tally]:
        alike = groupby(matches, lambda match: match.table_size)
        return [tally for size, own in alike for tally in self._games[size].tallies(list(own))]

    def work_out(self, match: Match) -> dict[str, float]:
        return self._games[match.table_size].work_out(match)

    def cost(self, match: Match) -> float:
        return self._games[match.table_size].cost(match)

    def set_up(self, match: Match) -> float:
        return self._games[match.table_size].set_up(match)

    def is_compiled(self, match: Match) -> bool:
        return self._games[match.table_size].is_compiled(match)
