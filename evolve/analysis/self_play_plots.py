"""Moved to evolve.plots.searches."""

from evolve.plots.searches import rounds_figure

__all__ = ["rounds_figure"]
