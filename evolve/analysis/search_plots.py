"""Moved to evolve.plots.searches."""

from evolve.plots.searches import convergence, landscape

__all__ = ["convergence", "landscape"]
