"""How long a series of games must be before the better player leads."""

import bisect
import math

import numpy as np
from scipy.special import betainc, gammaln, xlogy

CERTAINTY = 0.95
MOST_GAMES = 10**7


def chance_to_lead(games: int, wins: float, losses: float) -> float:
    """That a player has won more of these games than a rival. `wins` and `losses` are their chances in one game."""
    either = min(wins + losses, 1.0)
    reach = 8 * math.sqrt(games * either * (1 - either)) + 8
    won = np.arange(max(int(games * either - reach), 1), min(int(games * either + reach), games) + 1)  # by either
    ways = gammaln(games + 1) - gammaln(won + 1) - gammaln(games - won + 1)
    chances = np.exp(ways + xlogy(won, either) + xlogy(games - won, 1 - either))
    return float(chances @ betainc(won // 2 + 1, won - won // 2, wins / (wins + losses)))


def games_to_lead(wins: float, losses: float) -> int | None:
    """The fewest games after which it leads with `CERTAINTY`, or None if `MOST_GAMES` are too few."""
    if wins <= losses:
        return None
    # An even number of games can end level, so the chance rises steadily only over odd numbers, and over even ones.
    lengths = (range(first, MOST_GAMES + 1, 2) for first in (1, 2))
    enough = (
        own[bisect.bisect(own, False, key=lambda games: chance_to_lead(games, wins, losses) >= CERTAINTY) :]
        for own in lengths
    )
    return min((own[0] for own in enough if own), default=None)
