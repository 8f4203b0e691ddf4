"""Keeping positions and telling them apart, in plain Python. Compiled code has its twins in `library/heap.py`."""

import copy
import hashlib
import itertools
import struct
from collections.abc import Callable, Iterable
from typing import Any

from engine.generic.library.luck import Luck, draw

_codes: dict[Any, int] = {}


class Shelf:
    """A stack of copies of a game."""

    pulse: Callable[[], object] = staticmethod(lambda: None)

    def __init__(self, space: memoryview) -> None:
        self._games: list[Any] = []

    def tidy(self) -> None:
        """Between moves. Compiled code collects its garbage then."""
        self.pulse()

    def compact(self) -> None:
        """Make the next copy small. Both of these spoil the moves that were listed."""

    def has_room(self) -> bool:
        return True

    def push(self, game: Any) -> int:
        self._games.append(copy.deepcopy(game))
        return len(self._games) - 1

    def restore(self, game: Any, at: int) -> Any:
        return copy.deepcopy(self._games[at])

    def drop(self, at: int) -> None:
        del self._games[at:]


def blank(length: int) -> list[Any]:
    """A list whose items are set before they are read."""
    return [None] * length


def gather(items: Iterable[Any], slots: list[Any]) -> int:
    """Put the items in the slots, and count them. If they fill them, some may be missing."""
    found = list(itertools.islice(items, len(slots)))
    slots[: len(found)] = found
    return len(found)


def attributes_of(value: Any) -> dict[str, Any]:
    state: Any = object.__getstate__(value) or {}
    return {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else dict(state)


def _plain(value: Any) -> Any:
    """Equal values give the same nested tuples, which are written alike."""
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    if value is None or isinstance(value, float | str | bytes | range):
        return value
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(_plain, value), key=repr))
    if isinstance(value, dict):
        return _plain(list(value.items()))
    if isinstance(value, Luck) or callable(value) or hasattr(type(value), "__members__"):
        return repr(value)
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if hasattr(value, "__iter__") and not attributes_of(value):
        return tuple(map(_plain, value))
    return type(value).__name__, _plain(sorted(attributes_of(value).items())) or repr(value)


def fingerprint(game: Any) -> tuple[int, int]:
    """128 bits of the position, so that two of millions have the same with a chance under 1e-25."""
    position = _plain(sorted(each for each in attributes_of(game).items() if not each[0].startswith("_")))
    return struct.unpack("2q", hashlib.blake2b(repr(position).encode(), digest_size=16).digest())


def move_key(move: Any, seed: int) -> int:
    """64 bits of both. No game depends on them, but for whether two are equal."""
    return draw(seed, _codes.setdefault(_plain(move), len(_codes)))
