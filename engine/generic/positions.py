"""Keeping positions and telling them apart, in plain Python. Compiled code has its twins in `library/heap.py`."""

import copy
import enum
import gc
import hashlib
import itertools
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from engine.generic.library.luck import Luck, draw

_codes: dict[Any, int] = {}


class Shelf:
    """A stack of copies of a game."""

    # The machine sets these.
    pulse: Callable[[], object]
    constants: Mapping[int, Any]  # by their ids; they are not copied
    private: frozenset[str]  # the attributes that are part of the position although they start with `_`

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
        self._games.append(copy.deepcopy(game, dict(self.constants)))
        return len(self._games) - 1

    def restore(self, game: Any, at: int) -> Any:
        return copy.deepcopy(self._games[at], dict(self.constants))

    def drop(self, at: int) -> None:
        del self._games[at:]

    def fingerprint(self, game: Any) -> tuple[int, int]:
        """128 bits of the position, so that two of millions have the same with a chance under 1e-25."""
        own = sorted(each for each in attributes_of(game).items() if each[0][0] != "_" or each[0] in self.private)
        return struct.unpack("2q", hashlib.blake2b(repr(_plain(own, (id(game),))).encode(), digest_size=16).digest())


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


def _plain(value: Any, within: tuple[int, ...] = ()) -> Any:
    """Equal values of one class give the same nested tuples, which are written alike."""
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    if isinstance(value, enum.Enum):
        return type(value).__qualname__, value.name
    if value is None or isinstance(value, float | str | bytes | range):
        return value
    if isinstance(value, Luck | type | FunctionType) or type(value) is object:
        return id(value)
    if id(value) in within:  # it refers back to what holds it
        return "back", within.index(id(value))
    inner = partial(_plain, within=(*within, id(value)))
    if isinstance(value, set | frozenset):
        return tuple(sorted(map(inner, value), key=repr))
    if isinstance(value, dict) or hasattr(value, "tolist"):
        return inner(list(value.items()) if isinstance(value, dict) else value.tolist())
    if type(value) in (list, tuple):
        return tuple(map(inner, value))
    items = tuple(map(inner, value)) if isinstance(value, Sequence) else ()
    return type(value).__qualname__, items, inner(sorted(attributes_of(value).items()))


def are_equal(one: Any, two: Any) -> bool:
    """Whether they hold the same data."""
    return repr(_plain(one)) == repr(_plain(two))


def reachable(*roots: Any) -> Iterator[Any]:
    """All data that these hold, with what their inner functions have captured."""
    seen, waiting = set[int](), list(roots)
    while waiting:
        if id(value := waiting.pop()) not in seen and not isinstance(value, type | ModuleType):
            seen.add(id(value))
            waiting += (value.__closure__ or ()) if isinstance(value, FunctionType) else gc.get_referents(value)
            yield value


def move_key(move: Any, seed: int) -> int:
    """64 bits of both. No game depends on them, but for whether two are equal."""
    return draw(seed, _codes.setdefault(_plain(move), len(_codes)))
