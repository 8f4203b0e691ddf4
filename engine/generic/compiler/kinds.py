"""The compiler's types. A `Type` is a union of kinds, and its words are a tag and then those of each kind."""

import hashlib
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from typing import Any

_DEEPEST_TUPLE, _MOST_KINDS = 6, 400


class UnsupportedError(Exception):
    """Python that is not compiled. It has the reason and a way to write it, and then the place once that is known."""


@cache
def _tag(*parts: object) -> int:
    """The same in every process and every union, so that a cached program still fits, and widening costs nothing."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=7).digest())


@dataclass(frozen=True)
class Number:
    cls: type

    @property
    def tag(self) -> int:
        return _tag(self.cls is float)  # a bool is an int that is known to be 0 or 1


@dataclass(frozen=True)
class Constant:
    """A value that takes no words: None, a string, a member of an enum, a function, a class or a module."""

    tag: int
    value: Any = field(compare=False)

    @classmethod
    def of(cls, value: Any) -> "Constant":
        if isinstance(value, Enum):
            return cls(_tag(type(value).__module__, type(value).__qualname__, value._name_), value)
        if value is None or isinstance(value, str):
            return cls(_tag(repr(value)), value)
        code = value.__code__ if inspect.isfunction(value) else None
        name = f"{code.co_qualname}:{code.co_firstlineno}" if code else getattr(value, "__qualname__", "<")
        return cls(_tag(id(value)) if "<" in name else _tag(getattr(value, "__module__", ""), name), value)

    @property
    def cls(self) -> type:
        return type(self.value)


@dataclass(frozen=True)
class Tuple:
    """A tuple whose length is known. It is passed by value."""

    items: tuple["Type", ...]
    cls: type = tuple

    @property
    def tag(self) -> int:
        return _tag(self.cls.__module__, self.cls.__qualname__, len(self.items))


@dataclass(frozen=True)
class Array:
    """One of the engine's own numpy arrays, as its address and its length."""

    dtype: str
    cls: type = memoryview

    @property
    def tag(self) -> int:
        return _tag(self.dtype, "array")


class Types(dict[Any, "Type"]):
    """The types of some places, which outlast a walk."""

    grown_at = 0


@dataclass
class Shape:
    """What is known of all objects that can end up in one place. A list has the one field `item`."""

    fields: Types = field(default_factory=Types)
    changed: set[str] = field(default_factory=set)  # the fields that are written after an object is made
    is_shared: bool = False  # whether a constant is among them
    joined: "Shape | None" = None
    form: Any = None  # in memory, which is worked out for the first image


@dataclass(frozen=True)
class Reference:
    """The address of a list, an object or a tuple of any length."""

    cls: type
    _shape: Shape = field(default_factory=Shape, compare=False, repr=False)

    @property
    def tag(self) -> int:
        return _tag(self.cls.__module__, self.cls.__qualname__)

    @property
    def shape(self) -> Shape:
        shape = self._shape
        while shape.joined:
            shape = shape.joined
        return shape

    @property
    def item(self) -> "Type":
        return self.shape.fields.get("item", ())

    def layout(self) -> Iterator[tuple[str, "Type", int]]:
        """Each field with its type and offset. Those with addresses come first, so that a mask can mark them."""
        offset = 0
        for name, held in sorted(self.shape.fields.items(), key=lambda each: not address_mask(each[1])):
            yield name, held, offset
            offset += max(width(held), 1)


Kind = Number | Constant | Tuple | Array | Reference
Type = tuple[Kind, ...]
BOOL, INT, FLOAT = Number(bool), Number(int), Number(float)


def kind_width(kind: Kind) -> int:
    if isinstance(kind, Tuple):
        return sum(map(width, kind.items))
    return 0 if isinstance(kind, Constant) else 2 if isinstance(kind, Array) else 1


def width(held: Type) -> int:
    return (len(held) > 1) + sum(map(kind_width, held))


def kind_offsets(held: Type) -> Iterator[tuple[Kind, int]]:
    offset = int(len(held) > 1)
    for kind in held:
        yield kind, offset
        offset += kind_width(kind)


def leaves(held: Type, start: int = 0) -> Iterator[tuple[Kind, int]]:
    """Every kind that is no tuple, with its offset."""
    for kind, offset in kind_offsets(held):
        if not isinstance(kind, Tuple):
            yield kind, start + offset
            continue
        for item in kind.items:
            yield from leaves(item, start + offset)
            offset += width(item)


def address_mask(held: Type) -> int:
    return sum(1 << offset for kind, offset in leaves(held) if isinstance(kind, Reference))


def shapes_in(held: Type, seen: frozenset[int] = frozenset()) -> Iterator[Reference]:
    for kind, _ in leaves(held):
        if isinstance(kind, Reference) and id(kind.shape) not in seen:
            yield kind
            for each in kind.shape.fields.values():
                yield from shapes_in(each, seen | {id(kind.shape)})


def is_frozen(held: Type) -> bool:
    """Whether nothing in such a value ever changes."""
    return not any(kind.shape.changed for kind in shapes_in(held))


class Typing:
    """Joins types, and notices when one that outlasts a walk has grown."""

    clock = 0  # counts the growths

    def note_growth(self, *grown: Types) -> None:
        self.clock += 1
        for each in grown:
            each.grown_at = self.clock

    def join(self, types: Iterable[Type], depth: int = 0) -> Type:
        kinds: dict[int, Kind] = {}
        for held in types:
            for kind in held:
                kinds[kind.tag] = self._joined(kinds[kind.tag], kind, depth) if kind.tag in kinds else kind
        if len(kinds) > _MOST_KINDS or depth > _DEEPEST_TUPLE:
            raise UnsupportedError("a string or a tuple here can grow without end", "Keep such things in a list.")
        return tuple(kinds[tag] for tag in sorted(kinds))

    def _joined(self, one: Kind, two: Kind, depth: int) -> Kind:
        mine, other = (each.value if isinstance(each, Constant) else each.cls for each in (one, two))
        if not isinstance(one, Number) and mine is not other and mine != other:  # a tag goes by the name
            raise UnsupportedError(
                f"Two classes or functions have the name `{mine.__name__}`", "Keep what differs in attributes of self."
            )
        if isinstance(one, Tuple) and isinstance(two, Tuple):
            return Tuple(tuple(self.join(pair, depth + 1) for pair in zip(one.items, two.items, strict=True)), one.cls)
        if isinstance(one, Reference) and isinstance(two, Reference) and (kept := one.shape) is not (gone := two.shape):
            gone.joined = kept
            self.note_growth(gone.fields, kept.fields)
            kept.changed |= gone.changed
            kept.is_shared |= gone.is_shared
            for name, held in gone.fields.items():
                self.widen(one.shape.fields, name, held)
        return two if one == BOOL else one

    def widen(self, places: Types, place: Any, held: Type) -> Type:
        """Let a place hold this type too."""
        joined = self.join([places.get(place, ()), held])
        if joined != places.get(place):
            # Joining may have widened this very place.
            places[place] = self.join([places.get(place, ()), joined])
            self.note_growth(places)
        return places[place]
