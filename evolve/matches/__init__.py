"""Batches of games on the workers, and the tables that sum them up."""
