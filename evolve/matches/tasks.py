"""Cutting games into tasks of even work."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def packed(items: Iterable[tuple[Item, float]], most: float) -> Iterator[list[Item]]:
    """Neighbouring items joined into tasks of about `most` work."""
    task: list[Item] = []
    total = 0.0
    for item, work in items:
        task.append(item)
        if (total := total + work) >= most:
            yield task
            task, total = [], 0.0
    if task:
        yield task


def blocks(deals: range, size: float) -> Iterator[range]:
    """Even parts of at most about `size` deals."""
    step = -(-len(deals) // -(-len(deals) // max(int(size), 1))) if deals else 1
    return (deals[start : start + step] for start in range(0, len(deals), step))
