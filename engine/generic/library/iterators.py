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
    if strict:
        first, second = _indexed(first), _indexed(second)
        if len(first) != len(second):
            raise ValueError("the arguments of zip() differ in length")
    place = 0
    if hasattr(second, "__len__"):
        second = _indexed(second)
        for one in first:
            if place >= len(second):
                return
            yield one, second[place]
            place += 1
    elif not hasattr(first, "__len__"):
        refuse("`zip` of two generators is not compiled", "Make one of them a list.")
    elif len(first := _indexed(first)):
        for two in second:
            yield first[place], two
            if (place := place + 1) >= len(first):
                return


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
    last: Any = ()
    for value in items:
        if last:
            yield last[0], value
        last = (value,)


def product(*parts: Any, repeat: int = 1) -> Iterator[Any]:
    """Like the next ones, it reads its arguments when it is called."""
    return _product([list(part) for part in parts] * repeat)


def _product(lists: Any) -> Iterator[Any]:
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
    at = [gap * place for place in range(count)]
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
    return _chosen(list(items), r, 1)


def combinations_with_replacement(items: Any, r: int) -> Iterator[Any]:
    return _chosen(list(items), r, 0)


def permutations(items: Any, r: Any = None) -> Iterator[Any]:
    items = list(items)
    return _arranged(items, len(items) if r is None else r)


def _arranged(items: Any, count: int) -> Iterator[Any]:
    if not count:
        yield ()
    at = [-1] if count else []
    while at:
        at[-1] += 1
        if at[-1] == len(items):
            at.pop()
        elif at.count(at[-1]) == 1 and len(at) < count:
            at.append(-1)
        elif at.count(at[-1]) == 1:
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
