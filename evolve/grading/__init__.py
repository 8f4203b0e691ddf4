"""Optimal play, and personas measured against it."""
