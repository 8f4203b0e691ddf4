"""95% confidence intervals for shares, from integer counts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z = 1.959963984540054


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float
    exact: bool = False

    @classmethod
    def known(cls, value: float) -> "Estimate":
        return cls(float(value), float(value), float(value), exact=True)


def wilson(share: float, trials: float) -> Estimate:
    """Wilson's interval, which stays honest for few trials and for shares near 0 or 1."""
    pull = Z * Z / trials
    centre = (share + pull / 2) / (1 + pull)
    error = math.sqrt(max(share * (1 - share), 0) / trials)
    half = math.hypot(Z * error, pull / 2) / (1 + pull)
    return Estimate(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)))


def mean_share(worth: ArrayLike, counts: ArrayLike) -> Estimate:
    """The mean of independent trials, of which `counts[i]` were worth `worth[i]` (from 0 to 1).

    A trial is a game, or a pair of games on the same dice. The interval is Wilson's, for the number of
    coin tosses that would have the measured variance.
    """
    values, times = np.ravel(worth).astype(float), np.ravel(counts).astype(float)
    trials = float(times.sum())
    share = float((values * times).sum()) / trials
    # One imagined trial of full variance keeps a few like results from claiming certainty.
    toss = share * (1 - share)
    variance = (float(((values - share) ** 2 * times).sum()) + toss) / (trials + 1)
    return wilson(share, trials * toss / variance if variance > 0 else trials)


def weighted_mean(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """The weighted mean of independent estimates."""
    total = sum(weights)
    parts = [(each, weight / total) for each, weight in zip(estimates, weights, strict=True)]
    value = math.fsum(each.value * weight for each, weight in parts)
    down = math.hypot(*((each.value - each.low) * weight for each, weight in parts))
    up = math.hypot(*((each.high - each.value) * weight for each, weight in parts))
    return Estimate(value, value - down, value + up)
