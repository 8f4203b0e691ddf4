"""Moved to evolve.plots.answers."""

from evolve.plots.answers import differences_figure, map_figure, profile_figures, shares_figure

__all__ = ["differences_figure", "map_figure", "profile_figures", "shares_figure"]
