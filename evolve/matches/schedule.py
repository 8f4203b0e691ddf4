"""Who sits with whom in a tournament at tables of more than two.

A table lists entrants by their numbers, in their order around it, and is played in every rotation. Entrants take
several seats only if there are fewer of them than seats, and then as equally as can be.
"""

import math
import random
from itertools import combinations, permutations

import numpy as np

Table = tuple[int, ...]
_MOST_LISTED = 60_000  # orders, from which repeats are then removed
_TRIES, _PASSES = 32, 6


def _every_table(entrants: int, seats: int) -> list[Table]:
    tables = set[Table]()
    for extra in combinations(range(entrants), seats % entrants):
        first, *rest = sorted([*range(entrants)] * (seats // entrants) + [*extra])
        for order in set(permutations(rest)):
            table = (first, *order)
            tables.add(min(table[start:] + table[:start] for start in range(seats)))
    return sorted(tables)


def _cyclic_tables(entrants: int, seats: int, count: int) -> list[Table]:
    """`count` base tables, each shifted through all entrants, so that everyone plays equally often.

    Two entrants then meet as often as their difference occurs in the bases. Those are picked, one at a time, to make
    first that as even as they can, then how often each follows the other, and then all other distances.
    """
    luck, everyone = random.Random(0), [*range(entrants)] * (seats // entrants)
    one, other = np.array(list(permutations(range(seats), 2))).T
    bases, own = np.zeros((count, seats), int), np.zeros((count, seats, entrants), int)
    swaps = [[{a: b, b: a}.get(at, at) for at in range(seats)] for a, b in [(0, 0), *combinations(range(seats), 2)]]
    total = own.sum(axis=0)
    for number, place in enumerate([*range(count)] * _PASSES):
        tries = [luck.sample(everyone + luck.sample(range(entrants), seats % entrants), seats) for _ in range(_TRIES)]
        tried = np.array([*bases[place][swaps], *tries] if number >= count else tries)
        counts = np.zeros((len(tried), seats, entrants), int)
        differences = (tried[:, other] - tried[:, one]) % entrants
        np.add.at(counts, (np.arange(len(tried))[:, None], (other - one) % seats, differences), 1)
        totals = total - own[place] + counts
        unevenness = (
            np.square(each).reshape(len(tried), -1).sum(axis=1) for each in (totals, totals[:, 1], totals.sum(axis=1))
        )
        best = np.lexsort(list(unevenness))[0]
        bases[place], own[place], total = tried[best], counts[best], totals[best]
    return [tuple(((base + shift) % entrants).tolist()) for base in bases for shift in range(entrants)]


def schedule(entrants: int, seats: int, most: int) -> list[Table]:
    """Every possible table if there are at most `most`, and else about as many, but no fewer than ordered pairs."""
    most = max(most, entrants * (entrants - 1))
    is_listed = math.comb(entrants, seats % entrants) * math.factorial(seats - 1) <= _MOST_LISTED
    if is_listed and len(tables := _every_table(entrants, seats)) <= most:
        return tables
    return _cyclic_tables(entrants, seats, most // (entrants * (entrants - 1)) * (entrants - 1))
