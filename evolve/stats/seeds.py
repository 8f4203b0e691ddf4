"""Which of several methods gives better results, from a run of each for every seed. It knows no game.

Results of a search are skewed, so each pair is tested by ranks (Mann and Whitney), with Holm's correction for testing
all pairs. The effect size is Vargha and Delaney's A: the chance that a run of one beats a run of the other.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

LEVEL = 0.05
_DIGITS = 6  # of a share that the report works out, past which two results are equal


class Contrast(NamedTuple):
    better: str  # by the mean
    worse: str
    gap: float  # between the means
    effect: float
    p: float  # corrected
    can_tell: bool  # whether any results of so few seeds could be a real difference

    @property
    def is_real(self) -> bool:
        return self.p < LEVEL and self.effect > 0.5


def _least_p(one: int, other: int, pairs: int) -> float:
    return pairs * 2 / math.comb(one + other, one)


def seeds_needed(pairs: int) -> int:
    """The fewest seeds for each method with which one of so many differences can be real."""
    return next(count for count in itertools.count(2) if _least_p(count, count, pairs) < LEVEL)


def contrasts(results: Mapping[str, Sequence[float]]) -> list[Contrast]:
    """Compare each pair of methods, those of the best first."""
    from scipy.stats import mannwhitneyu

    rounded = {name: np.round(own, _DIGITS).tolist() for name, own in results.items()}
    pairs = list(itertools.combinations(sorted(rounded, key=lambda name: -np.mean(rounded[name])), 2))
    # The exact method takes no account of ties, and so errs towards chance.
    tests = [mannwhitneyu(rounded[one], rounded[other], method="exact") for one, other in pairs]
    order = np.argsort([each.pvalue for each in tests], kind="stable")
    holm = np.maximum.accumulate([tests[at].pvalue * (len(pairs) - rank) for rank, at in enumerate(order)])
    corrected, found = dict(zip(order, holm.clip(max=1).tolist(), strict=True)), []
    for at, (one, other) in enumerate(pairs):
        a, b = rounded[one], rounded[other]
        can_tell = corrected[at] < LEVEL or _least_p(len(a), len(b), len(pairs)) < LEVEL
        found.append(
            Contrast(one, other, fmean(a) - fmean(b), tests[at].statistic / len(a) / len(b), corrected[at], can_tell)
        )
    return found
