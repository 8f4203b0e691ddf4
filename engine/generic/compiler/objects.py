"""Lists and objects in the heap.

A block starts with two words: its size and its period in one, and a mask of the addresses within each period. A list
is a block with its length, the address of its items and its capacity.
"""

from collections.abc import Sequence
from typing import Any

from engine.generic.compiler.flow import Flow, Value, Word, constant, number, packed
from engine.generic.compiler.image import CAPACITY, ITEMS, LENGTH, LIST_BLOCK, UNSET, Data, items_block, object_block
from engine.generic.compiler.kinds import FLOAT, INT, Array, Constant, Reference, Shape, Tuple, Type, width
from engine.generic.library.heap import CONSTANTS, LIMIT, TOP

_LONGEST_LIST = 1 << 24
_TOO_BIG = "the lists of one move take too much memory. Look for one that grows without end, or use compile=false"


class Objects(Flow):
    def __init__(self) -> None:
        super().__init__()
        self.data = Data(self)
        self.constants: dict[int, tuple[Any, Type]] = {}  # those in memory, by their id
        self.regions: dict[object, int] = {}  # LLVM may assume that accesses to different regions do not overlap
        self.reads: set[tuple[str, str]] = set()  # each field that is read anywhere, after the name of its class
        self._made: dict[object, Reference] = {}

    def shape(self, kind: Reference) -> Shape:
        """On which the present function then depends."""
        shape = kind.shape
        self.body.needs[id(shape.fields)] = shape.fields
        return shape

    def _region(self, kind: Reference, part: str) -> object:
        """Objects of different shapes are never the same."""
        return id(self.shape(kind)), part

    def _access(self, address: Word, offset: int, region: object) -> str:
        base = (
            address if str(address).startswith(("%memory", "%result")) else self.emit(f"inttoptr i64 {address} to ptr")
        )
        pointer = self.emit(f"getelementptr i64, ptr {base}, i64 {offset}")
        note = f", !tbaa !{2 * self.regions.setdefault(region, len(self.regions)) + 3}" if region else ""
        return f"ptr {pointer}{note}"

    def load(self, address: Word, offset: int, region: object) -> str:
        return self.emit(f"load i64, {self._access(address, offset, region)}")

    def store(self, address: Word, offset: int, region: object, *words: Word) -> None:
        for place, word in enumerate(words, offset):
            self.body.lines.append(f"store i64 {word}, {self._access(address, place, region)}")

    def read(self, address: Word, offset: int, region: object, held: Type) -> Value:
        if not held:  # nothing is ever stored there
            self.end("unreachable")
        return Value(held, tuple(self.load(address, offset + each, region) for each in range(width(held))))

    def copy(self, target: Word, source: Word, words: Word) -> None:
        self.body.lines.append(f"call void @copy(i64 {target}, i64 {source}, i64 {words})")

    def lifted(self, value: Any) -> Value:
        """A constant of the program."""
        if isinstance(value, tuple | range) and (parts := self.data.fixed(value)):
            return packed(map(self.lifted, parts[1]), parts[0])
        held = self.constants[id(value)][1] if id(value) in self.constants else self.data.type_of(value, is_shared=True)
        if not isinstance(held[0], Reference):
            return constant(value) if isinstance(held[0], Constant) else number(value)
        self.constants[id(value)] = value, held
        return self.read("%memory", CONSTANTS + list(self.constants).index(id(value)), "constants", held)

    def _allocate(self, words: Word, period: int, mask: int) -> str:
        top = self.load("%memory", TOP, "top")
        end = self.op("add", top, self.op("mul", self.op("add", words, 2), 8))
        self.require(self.test("ule", end, self.load("%memory", LIMIT, "limit")), MemoryError, _TOO_BIG)
        self.store("%memory", TOP, "top", end)
        self.store(top, 0, "header", self.op("or", words, period << 32), mask)
        return self.op("add", top, 16)

    def made_at(self, site: object, cls: type) -> Reference:
        return self._made.setdefault((site, self.body.copy, cls), Reference(cls))

    def new_object(self, kind: Reference) -> Value:
        self.shape(kind)
        size, mask = object_block(kind)
        address = self._allocate(size, size, mask)
        for name, held, offset in kind.layout():
            self.store(address, offset, self._region(kind, name), *[UNSET] * max(width(held), 1))
        return Value((kind,), (address,))

    def _offset(self, kind: Reference, name: str) -> int:
        return next(offset for field, _, offset in kind.layout() if field == name)

    def is_set(self, owner: Value, name: str) -> Word:
        if name not in self.shape(kind := owner.reference).fields:
            return 0
        return self.test("ne", self.load(owner.words[0], self._offset(kind, name), self._region(kind, name)), UNSET)

    def field(self, owner: Value, name: str) -> Value:
        kind = owner.reference
        self.reads.add((f"{kind.cls.__module__}.{kind.cls.__qualname__}", name))
        return self.read(owner.words[0], self._offset(kind, name), self._region(kind, name), kind.shape.fields[name])

    def set_field(self, owner: Value, name: str, value: Value) -> None:
        kind = owner.reference
        words = value.to(self.widen(kind.shape.fields, name, value.type)).words
        self.store(owner.words[0], self._offset(kind, name), self._region(kind, name), *(words or [0]))

    def note_change(self, owner: Value, name: str = "item") -> None:
        self.leave_guess()
        kind = owner.reference
        if self.shape(kind).is_shared:
            self.refuse("this may change a constant that all games share", "Change a copy of it, such as list(...).")
        if name not in kind.shape.changed:
            kind.shape.changed.add(name)
            self.note_growth(kind.shape.fields)

    def _new_items(self, kind: Reference, capacity: Word) -> str:
        period, mask = items_block(kind)
        self.require(self.test("ule", capacity, _LONGEST_LIST), MemoryError, _TOO_BIG)
        address = self._allocate(words := self.op("mul", capacity, width(kind.item)), period, mask)
        if mask:  # the collector looks at all of them
            self.body.lines.append(f"call void @clear(i64 {address}, i64 {words})")
        return address

    def new_list(self, kind: Reference, length: Word, capacity: Word) -> Value:
        """Its items are still to be set."""
        address = self._allocate(*LIST_BLOCK)
        self.store(address, LENGTH, self._region(kind, "length"), length)
        self.store(address, ITEMS, self._region(kind, "items"), self._new_items(kind, capacity))
        self.store(address, CAPACITY, self._region(kind, "capacity"), capacity)
        return Value((kind,), (address,))

    def list_of(self, site: object, items: Sequence[Value], cls: type = list) -> Value:
        made = self.new_list(self.made_at(site, cls), len(items), len(items) or 8)
        for place, item in enumerate(items):
            self.put(made, place, item)
        return made

    def resize(self, owner: Value, length: Word) -> None:
        kind = owner.reference
        (address,) = owner.words

        def grow() -> None:
            items = self._new_items(kind, capacity := self.op("mul", length, 2))
            self.copy(
                items,
                self.load(address, ITEMS, self._region(kind, "items")),
                self.op("mul", self.length(owner), width(kind.item)),
            )
            self.store(address, ITEMS, self._region(kind, "items"), items)
            self.store(address, CAPACITY, self._region(kind, "capacity"), capacity)

        self.either(
            self.test("ule", length, self.load(address, CAPACITY, self._region(kind, "capacity"))), lambda: None, grow
        )
        self.store(address, LENGTH, self._region(kind, "length"), length)

    def _as_tuple(self, owner: Value) -> Value:
        return packed(map(constant, owner.kind.value)) if isinstance(owner.kind, Constant) else owner

    def length(self, owner: Value) -> Word:
        if isinstance(kind := self._as_tuple(owner).kind, Tuple):
            return len(kind.items)
        return (
            owner.words[1]
            if isinstance(kind, Array)
            else self.load(owner.words[0], LENGTH, self._region(owner.reference, "length"))
        )

    def _item_address(self, owner: Value, index: Word) -> str:
        kind = owner.reference
        items = self.load(owner.words[0], ITEMS, self._region(kind, "items"))
        return self.op("add", items, self.op("mul", index, 8 * width(kind.item)))

    def _cell(self, array: Value, index: Word) -> tuple[str, str]:
        """The LLVM type of an array's item, and the access to it."""
        kind = array.kind
        assert isinstance(kind, Array)
        size = 4 if kind.dtype == "int32" else 8
        return f"i{8 * size}", self._access(self.op("add", array.words[0], self.op("mul", index, size)), 0, kind.dtype)

    def item(self, owner: Value, index: Word) -> Value:
        """The index has been checked."""
        kind = (owner := self._as_tuple(owner)).kind
        if isinstance(kind, Array):
            bits, access = self._cell(owner, index)
            word = self.emit(f"load {bits}, {access}")
            word = word if bits == "i64" else self.emit(f"sext i32 {word} to i64")
            return Value((FLOAT if kind.dtype == "float64" else INT,), (word,))
        if isinstance(kind, Reference):
            return self.read(self._item_address(owner, index), 0, self._region(kind, "item"), kind.item)
        if not (items := owner.items):
            self.end("unreachable")
        if isinstance(index, int):
            return items[index]
        held = self.join(each.type for each in items)
        words = items[0].to(held).words
        for place, item in enumerate(items[1:], 1):
            is_it = self.test("eq", index, place)
            words = tuple(self.select(is_it, *pair) for pair in zip(item.to(held).words, words, strict=True))
        return Value(held, words)

    def put(self, owner: Value, index: Word, value: Value) -> None:
        if isinstance(kind := owner.kind, Array):
            bits, access = self._cell(owner, index)
            word = value.words[0] if bits == "i64" else self.emit(f"trunc i64 {value.words[0]} to i32")
            self.body.lines.append(f"store {bits} {word}, {access}")
        else:
            assert isinstance(kind, Reference)
            words = value.to(self.widen(kind.shape.fields, "item", value.type)).words
            self.store(self._item_address(owner, index), 0, self._region(kind, "item"), *words)
