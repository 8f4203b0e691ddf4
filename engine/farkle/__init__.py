"""Two-player Farkle."""
