"""Several players against one opponent on the same deals, counted so that their differences have intervals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate, mean_share
from evolve.matches.scheduler import Match, Playable, Progress, play
from evolve.matches.tally import RESULTS, Columns, half_wins_by_deal
from evolve.runtime.workers import Workers

_WORTHS = np.arange(5) / 4  # of a deal, by the half wins in its two games


class Joint(NamedTuple):
    """What the players won against one opponent. A deal, played from both seats, is one trial."""

    counts: NDArray[Any]  # by player and half wins: the number of deals
    products: NDArray[Any]  # by two players: the sum over the deals of the product of their shares
    unfinished: NDArray[Any]  # by player: the number of games

    @property
    def deals(self) -> int:
        return int(self.counts[0].sum())

    @property
    def shares(self) -> list[Estimate]:
        return [mean_share(_WORTHS, row) for row in self.counts]

    def squares(self, one: int, other: int) -> float:
        """Return the sum of squared deviations from the mean, of one player's share less the other's."""
        total = (self.counts[one] - self.counts[other]) @ _WORTHS
        squares = self.products[one, one] + self.products[other, other] - 2 * self.products[one, other]
        return max(float(squares - total**2 / self.deals), 0.0)


class _Together(Playable):
    """A game whose first player is a tuple of `count` players, who each play the match. It tallies only sums."""

    def __init__(self, game: Playable, count: int) -> None:
        self.game, self.summed = game, tuple(map(str, range(count * (len(_WORTHS) + 1 + count))))

    def _each(self, match: Match) -> list[Match]:
        return [match._replace(players=(player, match.players[1])) for player in match.players[0]]

    def play(self, match: Match) -> Columns:
        results = [self.game.play(each)["result"] for each in self._each(match)]
        won = np.array([half_wins_by_deal(each) for each in results], float)
        counts = [np.bincount(row.astype(int), minlength=len(_WORTHS)) for row in won]
        unfinished = [np.count_nonzero(each == RESULTS.index("infinite")) for each in results]
        sums = np.column_stack([counts, unfinished, won @ won.T])
        return {"result": results[0], **dict(zip(self.summed, sums.ravel(), strict=True))}

    def cost(self, match: Match) -> float:
        return sum(map(self.game.cost, self._each(match)))

    def set_up(self, match: Match) -> float:
        return sum(map(self.game.set_up, self._each(match)))

    def is_compiled(self, match: Match) -> bool:
        return all(map(self.game.is_compiled, self._each(match)))


def play_paired(
    game: Playable, players: Sequence[Any], matches: Sequence[Match], workers: Workers, progress: Progress
) -> list[Joint]:
    """Play each match, whose seats swap, with every one of `players` as its first player."""
    together, joints = _Together(game, len(players)), []
    matches = [match._replace(players=(tuple(players), match.players[1])) for match in matches]
    for tally in play(together, matches, workers, progress):
        sums = np.array([tally.totals[name] for name in together.summed], float).reshape(len(players), -1)
        counts, unfinished, products = np.split(sums, [len(_WORTHS), len(_WORTHS) + 1], axis=1)
        joints.append(Joint(counts, products / 16, unfinished[:, 0]))
    return joints
