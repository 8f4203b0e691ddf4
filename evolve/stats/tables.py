"""What the tables of a tournament say of its entrants. It knows no game.

Each table counts alike, however many games it had, and its games are independent of the others'. So every figure here
is a weighted sum of the tables' shares, and its variance follows from their covariances.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Estimate, wilson
from evolve.matches.seated import Seated
from evolve.search.zero_sum import Matrix


def _summed(shape: tuple[int, ...], places: Any, values: Any) -> Matrix:
    np.add.at(total := np.zeros(shape), places, values)
    return total


def mean_shares(tables: NDArray[Any], played: Seated, weights: Sequence[float]) -> tuple[list[Estimate], Matrix]:
    """Each entrant's share of a seat, and their covariances. A seat counts as the product of the others' weights."""
    count, own = len(weights), np.array(weights)[tables]
    parts = own.prod(axis=1, keepdims=True) / own
    parts /= _summed((count,), tables, parts)[tables]
    means, deals = _summed((count,), tables, parts * played.shares), _summed((count,), tables, played.deals[:, None])
    pairs = tables[:, :, None], tables[:, None]
    covariances = _summed((count, count), pairs, parts[:, :, None] * parts[:, None] * played.covariances)
    # One imagined deal of full variance keeps a few like results from claiming certainty.
    tosses = (means := means.clip(0, 1)) * (1 - means)
    covariances += np.diag(tosses / deals**2)
    trials = np.divide(tosses, covariances.diagonal(), out=deals, where=tosses > 0)
    return list(map(wilson, means.tolist(), trials.tolist())), covariances


class Meetings(NamedTuple):
    """By two entrants, over the tables that seat both."""

    games: Matrix
    shares: Matrix  # the row's, of a seat
    parts: Matrix  # the row's, of what the two win
    errors: Matrix  # the standard errors of those parts, where they are even


def meetings(tables: NDArray[Any], played: Seated, count: int) -> Meetings:
    same = tables[:, :, None] == tables[:, None]
    mean = same / same.sum(axis=2, keepdims=True)  # over the seats of one entrant
    shares, covariances = (mean @ played.shares[:, :, None]), mean @ played.covariances @ mean
    own = covariances.diagonal(axis1=1, axis2=2)
    is_first = same.argmax(axis=2) == np.arange(tables.shape[1])

    def total(values: Any) -> Matrix:
        counts = is_first[:, :, None] & is_first[:, None] & ~same
        return _summed((count, count), (tables[:, :, None], tables[:, None]), counts * values)

    met, deals, won = np.maximum(total(1), 1), total(played.deals[:, None, None]), total(shares)
    variances = total(own[:, :, None] + own[:, None] - 2 * covariances) + (met / np.maximum(deals, 1)) ** 2
    both = np.where(won + won.T > 0, won + won.T, np.inf)
    return Meetings(deals * tables.shape[1], won / met, 0.5 + (won - won.T) / (2 * both), variances**0.5 / (2 * both))
