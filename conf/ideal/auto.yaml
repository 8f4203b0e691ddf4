# The game's usual ideal: default for the card duel, and fair for Farkle.
extends: auto
