"""The functions that make one iterable from others."""

import itertools
from collections.abc import Iterator
from typing import Any

from engine.generic.library.primitives import refuse


def _indexed(items: Any) -> Any:
    return items if isinstance(items, (list, tuple, range, str)) else list(items)


def numbered(items: Any, start: int = 0) -> Iterator[Any]:
    for value in items:
        yield start, value
        start += 1


def backwards(items: Any) -> Iterator[Any]:
    items = _indexed(items)
    for place in range(len(items) - 1, -1, -1):
        if place >= len(items):
            return
        yield items[place]


def zipped(first: Any, second: Any, *others: Any, strict: bool = False) -> Iterator[Any]:
    if len(others) > 2:
        refuse("`zip` of more than four is not compiled", "Loop over the indexes.")
    if others:
        for one, rest in zip(first, zip(second, *others, strict=strict), strict=strict):
            yield (one, rest[0], rest[1]) if len(others) == 1 else (one, rest[0], rest[1], rest[2])
        return
    second, place = _indexed(second), 0
    for one in first:
        if place >= len(second):
            place = -1
            break
        yield one, second[place]
        place += 1
    if strict and place != len(second):
        raise ValueError("the arguments of zip() differ in length")


def transposed(rows: Any) -> Any:
    rows = [_indexed(row) for row in rows]
    return (tuple(row[place] for row in rows) for place in range(min((len(row) for row in rows), default=0)))


def mapped(function: Any, items: Any) -> Iterator[Any]:
    return (function(each) for each in items)


def filtered(function: Any, items: Any) -> Iterator[Any]:
    return (each for each in items if (each if function is None else function(each)))


def chained(*parts: Any) -> Iterator[Any]:
    return (each for part in parts for each in part)


def pairwise(items: Any) -> Iterator[Any]:
    items = list(items)
    return ((items[place - 1], items[place]) for place in range(1, len(items)))


def product(*parts: Any, repeat: int = 1) -> Iterator[Any]:
    lists = [list(part) for part in parts] * repeat
    at = [0] * len(lists)
    while all(lists):
        yield tuple(part[place] for part, place in zip(lists, at))  # noqa: B905
        last = len(at) - 1
        while last >= 0 and at[last] == len(lists[last]) - 1:
            at[last], last = 0, last - 1
        if last < 0:
            return
        at[last] += 1


def _chosen(items: Any, count: int, gap: int) -> Iterator[Any]:
    """Indexes that rise by at least the gap, in order."""
    items, at = list(items), [gap * place for place in range(count)]
    while not count or at[-1] < len(items):
        yield tuple(items[place] for place in at)
        last = count - 1
        while last >= 0 and at[last] == len(items) - 1 - gap * (count - 1 - last):
            last -= 1
        if last < 0:
            return
        at[last] += 1
        for place in range(last + 1, count):
            at[place] = at[place - 1] + gap


def combinations(items: Any, r: int) -> Iterator[Any]:
    return _chosen(items, r, 1)


def combinations_with_replacement(items: Any, r: int) -> Iterator[Any]:
    return _chosen(items, r, 0)


def permutations(items: Any, r: Any = None) -> Iterator[Any]:
    items = list(items)
    for at in product(range(len(items)), repeat=len(items) if r is None else r):
        if all(at.count(place) == 1 for place in at):
            yield tuple(items[place] for place in at)


REPLACED: dict[Any, Any] = {
    enumerate: numbered,
    reversed: backwards,
    zip: zipped,
    map: mapped,
    filter: filtered,
    itertools.chain: chained,
    itertools.pairwise: pairwise,
    itertools.product: product,
    itertools.combinations: combinations,
    itertools.combinations_with_replacement: combinations_with_replacement,
    itertools.permutations: permutations,
}
