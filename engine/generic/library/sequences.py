"""Lists, tuples and ranges."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from engine.generic.library.primitives import (
    by_kind,
    changing,
    index_of,
    is_below,
    is_sure,
    item,
    new,
    places,
    put,
    refuse,
    resize,
    size,
)

Twin = TypeVar("Twin", bound=type)
_MOST_STEPS = 100_000_000
_ENDLESS = f"this loop did not end within {_MOST_STEPS:,} passes"


def standing_for(cls: type) -> Callable[[Twin], Twin]:
    """Mark a class as the twin of another, for `isinstance` too."""

    def mark(twin: Twin) -> Twin:
        twin.stands_for = cls  # type: ignore[attr-defined]
        return twin

    return mark


@standing_for(slice)
class Slice(NamedTuple):
    start: Any
    stop: Any
    step: Any

    def within(self, length: int) -> Any:
        step = 1 if self.step is None else index_of(self.step)
        low, high = (0, length) if step > 0 else (-1, length - 1)
        first, last = (low, high) if step > 0 else (high, low)
        return range(_bound(self.start, first, length, low, high), _bound(self.stop, last, length, low, high), step)


def _bound(given: Any, usual: int, length: int, low: int, high: int) -> Any:
    if given is None:
        return usual
    index = index_of(given)
    return max(index + length, low) if index < 0 else min(index, high)


def _place(index: Any, length: int) -> Any:
    index = index_of(index)
    if is_sure(is_below(index, length)):
        return index
    if index >= 0 or index < -length:
        raise IndexError("index out of range")
    return index + length


@standing_for(range)
class Range(NamedTuple):
    start: int
    stop: int
    step: int

    def __iter__(self) -> Iterator[int]:
        value, last = self.start, self.start + _MOST_STEPS * self.step
        stop = min(self.stop, last) if self.step > 0 else max(self.stop, last)
        while value < stop if self.step > 0 else value > stop:
            yield value
            value += self.step
        if stop != self.stop:
            raise TimeoutError(_ENDLESS)

    def __len__(self) -> int:
        return max(self.stop - self.start if self.step == 1 else -((self.start - self.stop) // self.step), 0)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            refuse("a slice of a range is not compiled", "Give the range those ends.")
        return self.start + self.step * _place(index, len(self))

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, range) and list(self) == list(other)

    def index(self, value: Any) -> Any:  # type: ignore[override]
        return list(self).index(value)

    def count(self, value: Any) -> Any:
        return int(value in self)


def new_range(first: Any, stop: Any = None, step: Any = 1) -> Range:
    if step == 0:
        raise ValueError("the step of a range or a slice must not be zero")
    if stop is None:
        return Range(0, index_of(first), 1)
    return Range(index_of(first), index_of(stop), index_of(step))


def add(items: Any, value: Any) -> None:
    resize(items, (length := size(items)) + 1)
    put(items, length, value)


def filled(made: Any, items: Any) -> Any:
    for value in items:
        add(made, value)
    return made


def new_list(items: Any = ()) -> Any:
    return filled(new(list, 0, 8), items)


def new_tuple(items: Any = ()) -> Any:
    return filled(new(tuple, 0, 8), items)


def _like(items: Any, capacity: int) -> Any:
    return new(list, 0, capacity) if isinstance(items, list) else new(tuple, 0, capacity)


def _is_alike(items: Any, other: Any) -> bool:
    return isinstance(other, list) if isinstance(items, list) else isinstance(other, tuple)


def stretch(items: Any, start: int, stop: int) -> Any:
    return [item(items, place) for place in range(start, stop)]


def _compare(other: Any, items: Any, is_less: bool, or_equal: bool) -> Any:
    if not _is_alike(items, other):
        raise TypeError("a list or a tuple can be ordered only against another")
    for place in places(items):
        if place >= size(other):
            break
        if (one := item(items, place)) != (two := item(other, place)):
            return one < two if is_less else one > two
    return or_equal if size(items) == size(other) else (size(items) < size(other)) == is_less


class Sequence:
    """The methods of a tuple, which a list has too."""

    def __len__(self) -> Any:
        return size(self)

    def __iter__(self) -> Iterator[Any]:
        place = 0
        while place < size(self):
            yield item(self, place)
            place += 1

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            chosen = index.within(size(self))  # type: ignore[attr-defined]
            return filled(_like(self, len(chosen)), (item(self, place) for place in chosen))
        return item(self, _place(index, size(self)))

    def __eq__(self, other: Any) -> bool:
        if not _is_alike(self, other) or size(self) != size(other):
            return False
        return all(item(self, place) == item(other, place) for place in places(self))

    def __lt__(self, other: Any) -> Any:
        return _compare(other, self, True, False)

    def __le__(self, other: Any) -> Any:
        return _compare(other, self, True, True)

    def __gt__(self, other: Any) -> Any:
        return _compare(other, self, False, False)

    def __ge__(self, other: Any) -> Any:
        return _compare(other, self, False, True)

    def __add__(self, other: Any) -> Any:
        if not _is_alike(self, other):
            raise TypeError("only a list can be added to a list, and only a tuple to a tuple")
        return filled(filled(_like(self, size(self) + size(other)), self), other)

    def __mul__(self, times: Any) -> Any:
        made = _like(self, length := size(self) * max(index_of(times), 0))
        resize(made, length)
        for place in range(length):
            put(made, place, item(self, 0 if size(self) == 1 else place % size(self)))
        return made

    __rmul__ = __mul__

    def count(self, value: Any) -> int:
        return sum(each == value for each in self)

    def index(self, value: Any, start: int = 0) -> Any:
        for place in range(_bound(start, 0, size(self), 0, size(self)), size(self)):
            if item(self, place) == value:
                return place
        raise ValueError("the value is not in the list")


class List(Sequence):
    def __setitem__(self, index: Any, value: Any) -> None:
        changing(self)
        if not isinstance(index, slice):
            put(self, _place(index, size(self)), value)
            return
        if index.step is not None:
            refuse("a slice with a step is changed", "Use a loop.")
        chosen, values = index.within(size(self)), list(value)  # type: ignore[attr-defined]
        rest = stretch(self, max(chosen.start, chosen.stop), size(self))
        resize(self, chosen.start)
        filled(filled(self, values), rest)

    def __delitem__(self, index: Any) -> None:
        if isinstance(index, slice):
            self[index] = ()
        else:
            self.pop(index)

    def __iadd__(self, other: Any) -> Any:
        self.extend(other)
        return self

    def __imul__(self, times: Any) -> Any:
        self[:] = self * times
        return self

    def append(self, value: Any) -> None:
        changing(self)
        add(self, value)

    def extend(self, other: Any) -> None:
        changing(self)
        if isinstance(other, list):  # which may be this very list
            filled(self, (item(other, place) for place in range(size(other))))
        else:
            filled(self, other)

    def insert(self, index: Any, value: Any) -> None:
        at = _bound(index, 0, size(self), 0, size(self))
        self.append(value)
        for place in range(size(self) - 1, at, -1):
            put(self, place, item(self, place - 1))
        put(self, at, value)

    def pop(self, index: Any = -1) -> Any:
        changing(self)
        if not size(self):
            raise IndexError("pop from empty list")
        value = item(self, at := size(self) - 1 if index == -1 else _place(index, size(self)))
        for place in range(at + 1, size(self)):
            put(self, place - 1, item(self, place))
        resize(self, size(self) - 1)
        return value

    def remove(self, value: Any) -> None:
        self.pop(self.index(value))

    def clear(self) -> None:
        changing(self)
        resize(self, 0)

    def copy(self) -> Any:
        return self[:]

    def reverse(self) -> None:
        for place in range(size(self) // 2):
            self[place], self[~place] = self[~place], self[place]

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        changing(self)
        sort(self, key, reverse)


def sort(items: Any, key: Any, reverse: bool) -> Any:
    """By insertion, which is stable, and the quickest for lists of a game's size."""
    keys = items if key is None else [key(each) for each in items]
    for first in range(1, size(items)):
        value, own, place = item(items, first), item(keys, first), first
        while place and (item(keys, place - 1) < own if reverse else own < item(keys, place - 1)):
            put(items, place, item(items, place - 1))
            if key is not None:
                put(keys, place, item(keys, place - 1))
            place -= 1
        put(items, place, value)
        put(keys, place, own)
    return items


class Text:
    """What is done with a string that is known, and an argument that is not."""

    __len__, __iter__ = Sequence.__len__, Sequence.__iter__

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            refuse("a string is sliced at a place that varies", "Use a tuple.")
        return item(self, _place(index, size(self)))


class Cells:
    """The engine's arrays."""

    __len__ = Sequence.__len__

    def __getitem__(self, index: int) -> Any:
        if not is_below(index, size(self)):
            raise IndexError
        return item(self, index)

    def __setitem__(self, index: int, value: Any) -> None:
        if not is_below(index, size(self)):
            raise IndexError
        put(self, index, value)


def _has(items: Any, value: Any) -> Any:
    if isinstance(items, str) or (hasattr(items, "__contains__") and not isinstance(items, (list, tuple, range, type))):
        return bool(items.__contains__(value))
    return any(each == value for each in items)


def contains(items: Any, value: Any) -> Any:
    return by_kind(_has, items, value)


def has_length(value: Any, length: int) -> bool:
    return isinstance(value, (list, tuple)) and len(value) == length


def unpacked(value: Any, count: int, has_star: bool) -> Any:
    items = value if isinstance(value, (list, tuple)) else list(value)
    if size(items) < count - 1 if has_star else size(items) != count:
        raise ValueError("there are too many or too few values to unpack")
    return items


REPLACED: dict[Any, Any] = {range: new_range, list: new_list, tuple: new_tuple}
