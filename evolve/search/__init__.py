"""Searching a space of candidates. It knows no game: evolving personas and balancing rules both use it."""
