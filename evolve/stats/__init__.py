"""Differences, equilibria and gene profiles, from win shares alone."""
