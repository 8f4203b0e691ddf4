"""Moved to evolve.plots.cards."""

from evolve.plots.cards import card_chart

__all__ = ["card_chart"]
