"""The review of logged games: replaying them, pricing each move, and fitting a persona to each player."""
