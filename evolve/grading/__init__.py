"""Measuring personas against the best possible play."""
