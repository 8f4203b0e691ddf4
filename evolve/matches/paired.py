"""Several players against one opponent on the same deals, counted so that their differences have intervals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate, mean_share
from evolve.matches.mixed import play_groups
from evolve.matches.scheduler import Match, Playable, Progress
from evolve.matches.table_tally import parts_by_deal
from evolve.matches.tally import RESULTS, Columns, Tally, half_wins_by_deal, histogram, parts_of_a_win
from evolve.runtime.workers import Workers


class Joint(NamedTuple):
    """What the players won against one opponent. A deal, played in every rotation, is one trial."""

    counts: NDArray[Any]  # by player and parts of a win: the number of deals
    products: NDArray[Any]  # by two players: the sum over the deals of the product of their shares
    unfinished: NDArray[Any]  # by player: the number of games
    games_per_deal: int = 2

    @property
    def deals(self) -> int:
        return int(self.counts[0].sum())

    @property
    def _worths(self) -> NDArray[Any]:
        """A deal's share, by the parts won in it."""
        return np.linspace(0, 1, self.counts.shape[1])

    @property
    def shares(self) -> list[Estimate]:
        return [mean_share(self._worths, row) for row in self.counts]

    def squares(self, one: int, other: int) -> float:
        """Return the sum of squared deviations from the mean, of one player's share less the other's."""
        total = (self.counts[one] - self.counts[other]) @ self._worths
        squares = self.products[one, one] + self.products[other, other] - 2 * self.products[one, other]
        return max(float(squares - total**2 / self.deals), 0.0)


def _parts_and_unfinished(game: Playable, match: Match) -> tuple[NDArray[Any], int]:
    """What the first player won in each deal, and the number of games that did not end."""
    columns = game.play(match)
    if match.table_size == 2:
        results = columns["result"]
        return half_wins_by_deal(results, game.unfinished_share), int((results == RESULTS.index("infinite")).sum())
    return parts_by_deal(columns["winners"], match.table_size, ["p1_share"])[0], int((columns["winners"] == 0).sum())


class _Together(Playable):
    """A game whose first player is a tuple of players, who each play the match. Its tallies go by their places."""

    def __init__(self, game: Playable) -> None:
        self.game, self.table_size = game, game.table_size

    def _each(self, match: Match) -> list[Match]:
        return [match._replace(players=(player, *match.players[1:])) for player in match.players[0]]

    def play(self, match: Match) -> Columns:
        played = (_parts_and_unfinished(self.game, each) for each in self._each(match))
        return dict(zip(("won", "unfinished"), map(np.array, zip(*played, strict=True)), strict=True))

    def tally(self, match: Match, columns: Columns) -> Tally:
        won = columns["won"].astype(float)
        sums = np.column_stack([columns["unfinished"], won @ won.T])
        numbers = {str(place): histogram(row) for place, row in enumerate(columns["won"])}
        totals = {str(place): int(total) for place, total in enumerate(sums.flat)}
        return Tally(Counter(), match.swap, numbers, totals=totals)

    def cost(self, match: Match) -> float:
        return sum(map(self.game.cost, self._each(match)))

    def set_up(self, match: Match) -> float:
        return sum(map(self.game.set_up, self._each(match)))

    def is_compiled(self, match: Match) -> bool:
        return all(map(self.game.is_compiled, self._each(match)))


def _joint(tally: Tally, table_size: int) -> Joint:
    most = table_size * parts_of_a_win(table_size)
    counts = np.array([[won[parts] for parts in range(most + 1)] for won in tally.numbers.values()], float)
    sums = np.array(list(tally.totals.values()), float).reshape(len(counts), -1)
    return Joint(counts, sums[:, 1:] / most**2, sums[:, 0], table_size)


def play_paired(
    game: Playable, players: Sequence[Any], groups: Sequence[Sequence[Match]], workers: Workers, progress: Progress
) -> list[Joint]:
    """Play each group of matches, whose seats swap, with every one of `players` as their first player."""
    groups = [[match._replace(players=(tuple(players), *match.players[1:])) for match in own] for own in groups]
    return [_joint(tally, game.table_size) for tally in play_groups(_Together(game), groups, workers, progress)]
