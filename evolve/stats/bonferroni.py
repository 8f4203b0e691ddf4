"""Bonferroni's correction, for several intervals that must hold at once."""

from statistics import NormalDist


def joint_errors(count: float) -> float:
    """Return the standard errors to each side at which so many intervals all hold, at 95%."""
    return NormalDist().inv_cdf(1 - 0.025 / count)
