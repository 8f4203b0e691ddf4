"""Python's data as the types and the words of a compiled program, and back."""

import enum
import inspect
import struct
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.generic.compiler.flow import number
from engine.generic.compiler.kinds import (
    Array,
    Constant,
    Kind,
    Number,
    Reference,
    Tuple,
    Type,
    Typing,
    UnsupportedError,
    address_mask,
    is_frozen,
    kind_offsets,
    kind_width,
    width,
)
from engine.generic.library.mappings import taken_apart
from engine.generic.library.sequences import Range
from engine.generic.positions import attributes_of

LENGTH, ITEMS, CAPACITY = range(3)
LIST_BLOCK = 3, 3, 1 << ITEMS  # size, period and mask
UNSET = -0x7FF3_5A1C_92B7_0E65  # in an attribute that has no value yet; no game counts that far
_LONGEST_FIXED = 4  # a longer constant tuple is looked up in memory
_HEAP_TYPE = 1 << 9  # the flag of a class that was written in Python


def _mask(mask: int) -> int:
    if mask >> 62:
        raise UnsupportedError("an object or a tuple here holds too many lists", "Keep them in one list of lists.")
    return mask


def object_block(kind: Reference) -> tuple[int, int]:
    """Its size, and the mask of its addresses."""
    fields = list(kind.layout())
    size = sum(max(width(held), 1) for _, held, _ in fields)
    return max(size, 1), _mask(sum(address_mask(held) << offset for _, held, offset in fields))


def items_block(kind: Reference) -> tuple[int, int]:
    """Its period, and the mask of the addresses in one."""
    return max(width(kind.item), 1), _mask(address_mask(kind.item))


def is_plain_class(cls: type) -> bool:
    return all(each.__flags__ & _HEAP_TYPE for each in cls.__mro__[:-1]) and not any(
        hook in vars(each) for each in cls.__mro__[:-1] for hook in ("__getattr__", "__getattribute__", "__new__")
    )


def _parts(value: Any) -> tuple[type, dict[str, Any]]:
    """The class that stands for an object's, and its attributes."""
    if parts := taken_apart(value):
        return parts
    if not is_plain_class(type(value)):
        what = f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
        raise UnsupportedError(f"a value of the type {what} is not compiled", "Use numbers, tuples, lists and dicts.")
    return type(value), attributes_of(value)


def _is_constant(value: Any) -> bool:
    is_code = inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value)
    return is_code or value is None or isinstance(value, str | enum.Enum)


class Data:
    """Finds the types of Python's data. `shared` has the ids of objects that are constants wherever they are found."""

    def __init__(self, typing: Typing, shared: Container[int] = ()) -> None:
        self._typing, self.shared, self._seen = typing, shared, dict[object, tuple[Any, Type]]()

    @staticmethod
    def fixed(value: Any) -> tuple[type, Sequence[Any]] | None:
        """The class and the items of what is passed by value."""
        if isinstance(value, range):
            return Range, (value.start, value.stop, value.step)
        is_fixed = isinstance(value, tuple) and (len(value) <= _LONGEST_FIXED or type(value) is not tuple)
        return (type(value), value) if is_fixed else None

    def type_of(self, value: Any, is_shared: bool = False) -> Type:
        if _is_constant(value):
            return (Constant.of(value),)
        if type(value) in (bool, int, float):
            return number(value).type
        if isinstance(value, memoryview):
            return (Array(np.dtype(value.format).name),)
        if parts := self.fixed(value):
            return (Tuple(tuple(self.type_of(each, is_shared) for each in parts[1]), parts[0]),)
        is_shared = is_shared or id(value) in self.shared
        if (key := (id(value), is_shared)) not in self._seen:
            is_list = type(value) in (list, tuple)
            cls, fields = (type(value), {}) if is_list else _parts(value)
            self._seen[key] = value, (kind := Reference(cls),)
            for name, each in [("item", each) for each in value] if is_list else fields.items():
                held = self.type_of(each, is_shared)
                self._typing.widen(kind.shape.fields, name, held)
            if is_shared:
                kind.shape.is_shared = True
                self._typing.note_growth(kind.shape.fields)
        return self._seen[key][1]


def signature(held: Type, numbers: dict[int, int]) -> list[object]:
    """All that compiled code depends on. Shapes are numbered, since it matters which places share one."""
    parts: list[object] = []
    for kind in held:
        parts += kind.tag, kind.cls.__name__
        if isinstance(kind, Tuple):
            parts.append([signature(each, numbers) for each in kind.items])
        elif isinstance(kind, Reference) and id(kind.shape) in numbers:
            parts.append(numbers[id(kind.shape)])
        elif isinstance(kind, Reference):
            numbers[id(kind.shape)] = len(numbers)
            parts.append(kind.shape.is_shared)
            parts.append({name: signature(each, numbers) for name, each in kind.shape.fields.items()})
    return parts


def _form(kind: Reference) -> tuple[bool, int, tuple[int, int], list[tuple[str, Type, int]]]:
    """Whether it can change, the width of an item, its block and its fields. Types are final once images are made."""
    block = items_block(kind) if kind.cls in (list, tuple) else object_block(kind)
    return not (kind.shape.is_shared or is_frozen((kind,))), width(kind.item), block, list(kind.layout())


@dataclass(frozen=True)
class Address:
    """Of a word in one of an image's two parts."""

    is_in_heap: bool
    offset: int


@dataclass
class Image:
    """Data as blocks. What never changes lies outside the heap, so that it is not copied with a position."""

    parts: tuple[list[int | Address], list[int | Address]] = field(default_factory=lambda: ([], []))

    def words(self, value: Any, held: Type, seen: dict[int, Any], is_root: bool = False) -> list[int | Address]:
        """`seen` keeps the objects that have their blocks already. The root is the first block of the heap."""
        kind = held[0] if len(held) == 1 else next(each for each in held if _is_of(value, each))
        own: list[int | Address] = []
        if isinstance(kind, Number):
            own += number(value).words  # type: ignore[arg-type]
        elif isinstance(kind, Array):
            own += np.asarray(value).ctypes.data, len(value)
        elif isinstance(kind, Tuple):
            items = zip(Data.fixed(value)[1], kind.items, strict=True)  # type: ignore[index]
            own += (word for item, inner in items for word in self.words(item, inner, seen))
        elif isinstance(kind, Reference):
            own.append(seen[id(value)][1] if id(value) in seen else self._object(value, kind, seen, is_root))
        if len(held) == 1:
            return own
        return [kind.tag, *(word for each in held for word in (own if each is kind else [0] * kind_width(each)))]

    def _block(self, is_in_heap: bool, size: int, period: int, mask: int) -> Address:
        (part := self.parts[is_in_heap]).extend([size | period << 32, mask, *[UNSET] * size])
        return Address(is_in_heap, len(part) - size)

    def _fill(self, block: Address, offset: int, words: list[int | Address]) -> None:
        start = block.offset + offset
        self.parts[block.is_in_heap][start : start + len(words)] = words

    def _object(self, value: Any, kind: Reference, seen: dict[int, Any], is_root: bool) -> Address:
        kind.shape.form = changes, size, (period, mask), layout = kind.shape.form or _form(kind)
        is_in_heap = is_root or changes
        if kind.cls in (list, tuple):
            seen[id(value)] = value, (block := self._block(is_in_heap, *LIST_BLOCK))
            items = self._block(is_in_heap, len(value) * size, period, mask)
            self._fill(block, 0, [len(value), items, len(value)])
            self._fill(items, 0, [word for each in value for word in self.words(each, kind.item, seen)])
        else:
            fields = _parts(value)[1]
            seen[id(value)] = value, (block := self._block(is_in_heap, period, period, mask))
            for name, held, offset in layout:
                if name in fields:
                    self._fill(block, offset, self.words(fields[name], held, seen) or [0])
        return block

    def packed(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The words of both parts in a row, with addresses from their start, and the places of those addresses."""
        words, heap = [*self.parts[0], *self.parts[1]], len(self.parts[0])
        plain = [8 * (each.offset + heap * each.is_in_heap) if isinstance(each, Address) else each for each in words]
        return np.array(plain, np.int64), np.flatnonzero([isinstance(each, Address) for each in words])


def _is_of(value: Any, kind: Kind) -> bool:
    if _is_constant(value) or isinstance(kind, Constant):
        return _is_constant(value) and Constant.of(value) == kind
    if type(value) in (bool, int, float):
        return number(value).tag == kind.tag
    if parts := Data.fixed(value):
        return isinstance(kind, Tuple) and (kind.cls, len(kind.items)) == (parts[0], len(parts[1]))
    return isinstance(kind, Reference) and kind.cls is (
        type(value) if type(value) in (list, tuple) else _parts(value)[0]
    )


def decoded(words: Sequence[int], held: Type, read: Callable[[int, int], Sequence[int]]) -> Any:
    """Python's value again. `read` gives so many words from an address. An object becomes a dict."""
    kind, at = next(each for each in kind_offsets(held) if len(held) == 1 or each[0].tag == words[0])
    if isinstance(kind, Constant):
        return kind.value
    if isinstance(kind, Number):
        return struct.unpack("d", struct.pack("q", words[at]))[0] if kind.cls is float else kind.cls(words[at])
    if isinstance(kind, Tuple):
        items = []
        for each in kind.items:
            items.append(decoded(words[at : (at := at + width(each))], each, read))
        return tuple.__new__(kind.cls, items)
    assert isinstance(kind, Reference)
    if kind.cls in (list, tuple):
        (length, start), size = read(words[at], 2), width(kind.item)
        return kind.cls(decoded(read(start + 8 * size * each, size), kind.item, read) for each in range(length))
    fields = ((name, read(words[at] + 8 * offset, width(each) or 1), each) for name, each, offset in kind.layout())
    return {name: decoded(own, each, read) for name, own, each in fields if own[0] != UNSET}
