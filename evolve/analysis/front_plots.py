"""Moved to evolve.plots.searches."""

from evolve.plots.searches import front_figure, hypervolume_figure

__all__ = ["front_figure", "hypervolume_figure"]
