"""A playtest: a ladder of bots plays a game, and the findings are what their games' intervals support."""
