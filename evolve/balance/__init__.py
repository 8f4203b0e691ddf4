"""Searching a game's rules for those whose metrics come nearest to a designer's ideal."""
