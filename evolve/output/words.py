"""Lists in a sentence."""

from collections.abc import Iterable


def listed(items: Iterable[object], most: int | None = None) -> str:
    """Join with commas and a last "and". Those past `most` are only counted."""
    texts = list(map(str, items))
    *others, last = texts if most is None or len(texts) <= most else [*texts[:most], f"{len(texts) - most} more"]
    return f"{', '.join(others)} and {last}" if others else last
