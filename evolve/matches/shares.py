"""Shares that read alike at any table. All seats share a game that nobody won, so that it favours none."""

import math

from engine.statistics import Estimate, mean_share
from evolve.matches.tally import Tally


def _shared(tally: Tally, kind: str, place: int) -> Estimate:
    shares = [tally.read(f"{kind}{number + 1}_share") for number in range(tally.table_size)]
    rest = max(1 - math.fsum(each.value for each in shares), 0) / tally.table_size
    value, low, high, exact = shares[place]
    return Estimate(value + rest, low + rest, min(high + rest, 1), exact)


def seat_share(tally: Tally, seat: int) -> Estimate:
    if tally.table_size > 2:
        return _shared(tally, "seat", seat)
    value, low, high, exact = tally.read("first_share")
    return Estimate(1 - value, 1 - high, 1 - low, exact) if seat else Estimate(value, low, high, exact)


def first_player_share(tally: Tally) -> Estimate:
    return _shared(tally, "p", 0) if tally.table_size > 2 else tally.read("white_share")


def skill_of(tally: Tally) -> Estimate:
    """From 0, where the first player does no better than the others, to 1, where it always wins."""
    even, share = 1 / tally.table_size, first_player_share(tally)
    value, low, high = (max((each - even) / (1 - even), 0.0) for each in share[:3])
    return Estimate(value, low, high, share.exact)


def upset_of(tally: Tally) -> Estimate:
    """The chance that another player than the first wins alone."""
    if tally.table_size == 2:
        return tally.read("p2_win")
    share = math.fsum(tally.read(f"p{number + 1}_win").value for number in range(1, tally.table_size))
    # A deal is one trial, which errs on the wide side.
    deals = tally.trials.total()
    return mean_share([1, 0], [share * deals, (1 - share) * deals]) if deals else Estimate.known(share)
