"""Exact answers: match odds, optimal play and what mistakes cost."""
