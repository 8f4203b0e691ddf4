"""The compiled twins of `positions.py`. A position is the heap, whose first block is the game."""

from typing import Any

from engine.generic import positions
from engine.generic.hints import apart
from engine.generic.library.luck import Luck, draw
from engine.generic.library.primitives import (
    address_of,
    attributes,
    bits_of,
    by_kind,
    copy_words,
    gather,
    is_named,
    is_sure,
    item,
    new,
    peek,
    places,
    poke,
    register,
    set_top,
)

# The words with which a program's memory begins.
TOP, LIMIT, FAILURE, HEAP, STEPS, CONSTANTS = range(6)
_GARBAGE = 1 << 16  # bytes of it are let be
_SEQUENCE = 0x5EC0_0000_0000_0000


class Shelf:
    def __init__(self, space: memoryview) -> None:
        self.end = address_of(space)
        self.limit, self.due, self.free = self.end + 8 * len(space), 0, 0

    def tidy(self) -> None:
        if not is_sure(register(TOP) < self.due):
            self.compact()

    def _moved(self, address: int) -> Any:
        """Copy a block to the spare space. Its old mask then holds where it will be, as a negative number."""
        if (mask := peek(address - 8)) >= 0:
            words = 2 + (peek(address - 16) & 0xFFFFFFFF)
            copy_words(self.free, address - 16, words)
            poke(address - 8, mask := self.end - self.free - 16 - register(HEAP))
            self.free += 8 * words
        return -mask

    @apart
    def compact(self) -> None:
        """Cheney's collector, which copies what can be reached and then scans the copies."""
        heap, block = register(HEAP), self.end
        self._need_room()
        self.free = self.end
        self._moved(heap + 16)
        while block < self.free:
            head, mask = peek(block), peek(block + 8)
            words, period = head & 0xFFFFFFFF, head >> 32
            for first in range(0, words if mask else 0, period):
                left, at = mask, block + 16 + 8 * first
                while left:
                    if left & 1 and peek(at) > heap:
                        poke(at, self._moved(peek(at)))
                    left, at = left >> 1, at + 8
            block += 16 + 8 * words
        copy_words(heap, self.end, (size := self.free - self.end) >> 3)
        set_top(heap + size)
        self.due = heap + 2 * size + _GARBAGE

    def has_room(self) -> Any:
        return self.end + 8 + register(TOP) - register(HEAP) <= self.limit

    def _need_room(self) -> None:
        if not self.has_room():
            raise MemoryError("a position takes too much memory. Look for a list that grows without end")

    def push(self, game: Any) -> int:
        self._need_room()
        at, size = self.end, register(TOP) - register(HEAP)
        poke(at, size)
        copy_words(at + 8, register(HEAP), size >> 3)
        self.end += 8 + size
        return int(at)

    def restore(self, game: Any, at: int) -> Any:
        copy_words(register(HEAP), at + 8, peek(at) >> 3)
        set_top(register(HEAP) + peek(at))
        return game

    def drop(self, at: int) -> None:
        self.end = at

    @apart
    def fingerprint(self, game: Any) -> Any:
        return _digest(attributes(game, True), (0x1F3D_5B79_9B7D_3F15, 0x2E4C_6A88_A86C_4E26))


def _mixed(word: int, state: Any) -> Any:
    return draw(state[0], word), draw(state[1], word)


def _digest(value: Any, state: Any) -> Any:
    return _mixed(bits_of(value), state) if is_named(value) else by_kind(_digest_kind, value, state)


def _digest_kind(value: Any, state: Any) -> Any:
    if isinstance(value, float) and abs(value) < 9e15 and value == int(value):
        return _mixed(int(value), state)
    if isinstance(value, (int, float, str)) or is_named(value):
        return _mixed(bits_of(value), state)
    if isinstance(value, Luck):
        return state
    if isinstance(value, set):
        one = two = 0
        for each in value.members:  # type: ignore[attr-defined]
            own = _digest(each, (1, 2))
            one, two = one ^ own[0], two ^ own[1]
        return draw(state[0], one), draw(state[1], two)
    if isinstance(value, range):
        return _digest((value.start, value.stop, value.step), state)
    items = value if isinstance(value, (list, tuple)) else attributes(value, False)
    is_plain = isinstance(value, (list, tuple)) and not hasattr(value, "_fields")
    state = _mixed(_SEQUENCE + len(items) if is_plain else bits_of(value), state)
    for place in places(items):
        state = _digest(item(items, place), state)
    return state


def move_key(move: Any, seed: int) -> Any:
    return _digest(move, (seed, 0))[0]


def blank(length: int) -> Any:
    return new(list, length, length)


REPLACED = {
    positions.Shelf: Shelf,
    positions.move_key: move_key,
    positions.blank: blank,
    positions.gather: gather,
}
