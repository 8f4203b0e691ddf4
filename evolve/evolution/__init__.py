"""Evolving Farkle personas."""
