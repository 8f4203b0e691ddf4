"""What all players of a table win, counted so that any sum or difference of their shares has an interval."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.matches.scheduler import Match, Playable, Progress, play
from evolve.matches.table_tally import parts_by_deal
from evolve.matches.tally import Columns, Tally, parts_of_a_win
from evolve.runtime.workers import Workers


class Seated(NamedTuple):
    """Each array has a row for each match. A deal, played in every rotation, is one trial."""

    deals: NDArray[Any]
    shares: NDArray[Any]  # by player
    covariances: NDArray[Any]  # of those means, by two players
    unfinished: NDArray[Any]  # the share of games


class _Moments(Playable):
    """A game whose tallies hold the sums over the deals of all products of two of: 1, each player's parts of a win."""

    def __init__(self, game: Playable) -> None:
        self.game, self.table_size = game, game.table_size

    def play(self, match: Match) -> Columns:
        return self.game.play(match)

    def tally(self, match: Match, columns: Columns) -> Tally:
        winners, names = columns["winners"], [f"p{number + 1}_share" for number in range(self.table_size)]
        parts = np.array([np.ones(len(winners)), *parts_by_deal(winners, self.table_size, names)], np.int64)
        sums = [int((winners == 0).sum()), *(parts @ parts.T).ravel().tolist()]
        return Tally(Counter(), match.swap, totals={str(place): total for place, total in enumerate(sums)})

    def cost(self, match: Match) -> float:
        return self.game.cost(match)

    def is_compiled(self, match: Match) -> bool:
        return self.game.is_compiled(match)


def play_seated(game: Playable, matches: Sequence[Match], workers: Workers, progress: Progress) -> Seated:
    """Play matches whose seats swap, at a table of more than two."""
    size, tallies = game.table_size, play(_Moments(game), matches, workers, progress)
    totals, whole = np.array([list(each.totals.values()) for each in tallies], float), size * parts_of_a_win(size)
    sums = totals[:, 1:].reshape(-1, size + 1, size + 1)
    deals, means = sums[:, 0, 0], sums / sums[:, :1, :1]
    shares = means[:, 0, 1:] / whole
    spread = means[:, 1:, 1:] / whole**2 - shares[:, :, None] * shares[:, None]
    return Seated(deals, shares, spread / np.maximum(deals - 1, 1)[:, None, None], totals[:, 0] / deals / size)
