"""Farkle as a `Game`, with its solutions and its advice."""
