"""The one scheduler that plays every match, and the one tally that counts it. Neither knows a game."""
