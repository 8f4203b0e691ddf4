# The game's usual space. For the card duel that is articles with search=grid, settings with evolve and
# everything with mine; for Farkle it is head-start.
extends: auto
