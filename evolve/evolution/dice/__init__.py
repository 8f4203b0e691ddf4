"""`evolve genome=dice`: choosing a set from the dice that a player owns."""
