"""Evolving personas against a pool."""
