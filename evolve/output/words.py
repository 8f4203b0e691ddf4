"""Lists in a sentence."""

from collections.abc import Iterable


def listed(items: Iterable[object], most: int | None = None, last: str = "and") -> str:
    """Join with commas and a `last` word. Those past `most` are only counted."""
    texts = list(map(str, items))
    *others, end = texts if most is None or len(texts) <= most else [*texts[:most], f"{len(texts) - most} more"]
    return f"{', '.join(others)} {last} {end}" if others else end
