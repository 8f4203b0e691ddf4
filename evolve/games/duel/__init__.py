"""The card duel as a `Game`."""
