"""Mixed tables: a match whose seats are drawn from mixes is played as many small matches, one for each table."""

import math
import random
from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate, product
from operator import add
from typing import Any, TypeVar

from evolve.matches.scheduler import Match, Playable, Progress, play
from evolve.matches.tally import Tally
from evolve.runtime.workers import Workers

Item = TypeVar("Item")
_DEALS_A_TABLE = 32  # so few that who sits together adds next to nothing to the luck of the deals


def filled(players: Sequence[Item], table_size: int) -> tuple[Item, ...]:
    """Fill a table. Seats that are not named repeat the second player."""
    return (*players, *[players[1]] * (table_size - len(players)))


def _column(mix: Mapping[Item, float], count: int, luck: random.Random) -> list[Item]:
    """So many draws from a mix, in which each member has its weight to within one draw."""
    members, ends, offset = list(mix), list(accumulate(mix.values())), luck.random()
    column = [members[bisect(ends, (place + offset) / count, hi=len(ends) - 1)] for place in range(count)]
    luck.shuffle(column)
    return column


def drawn(
    match: Match, mixes: Sequence[Mapping[Any, float]], most: int | None = None
) -> list[tuple[tuple[Any, ...], Match]]:
    """Share out a match's deals among draws of one member from each mix, whose weights add up to 1.

    If there are more than `most` possible draws, that many are taken as a Latin hypercube sample.
    """
    deals, used = match.deals, [{each: weight for each, weight in mix.items() if weight} for mix in mixes]
    most = most or max(math.isqrt(len(deals)), len(deals) // _DEALS_A_TABLE, 1)
    if math.prod(map(len, used)) <= most:
        chances = dict(zip(product(*used), map(math.prod, product(*(mix.values() for mix in used))), strict=True))
    else:
        luck = random.Random(match.key % 2**64 << 64 | deals.start)
        counts = Counter(zip(*(_column(mix, most, luck) for mix in used), strict=True))
        chances = {each: count / most for each, count in counts.items()}
    ends = [round(share * len(deals)) for share in accumulate(chances.values())]
    parts = (deals[start:stop] for start, stop in zip([0, *ends], ends, strict=False))
    return [(each, match.on(part)) for each, part in zip(chances, parts, strict=True) if part]


def play_groups(
    game: Playable, groups: Sequence[Sequence[Match]], workers: Workers, progress: Progress = lambda done: None
) -> list[Tally]:
    """One tally for each group of matches."""
    tallies = iter(play(game, [match for group in groups for match in group], workers, progress))
    return [reduce(add, [next(tallies) for _ in group]) for group in groups]
