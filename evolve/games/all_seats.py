"""The first player's win share over every seat, which says who is stronger where a batch with fixed seats does not."""

import math

from engine.statistics import Estimate
from evolve.matches.scheduler import Match, Playable, Progress, play
from evolve.matches.tally import Tally
from evolve.runtime.workers import Workers


def share_over_all_seats(
    game: Playable, match: Match, tally: Tally, share: str, workers: Workers, progress: Progress
) -> Estimate:
    """With fixed seats, this plays the batch that `seats=swap` would."""
    if not match.swap:
        rotated = match._replace(swap=True)
        rotated = rotated if match.exact else rotated.on(range(math.ceil(len(match.games) / rotated.games_per_deal)))
        (tally,) = play(game, [rotated], workers, progress)
    return tally.read(share)
