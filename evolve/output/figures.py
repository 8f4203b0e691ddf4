"""Moved to evolve.plots.answers."""

from evolve.plots.answers import heat_map

__all__ = ["heat_map"]
