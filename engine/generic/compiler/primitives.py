"""The functions that the compiler writes itself: those of `library/primitives.py`, and a few that ask about types."""

from collections.abc import Callable
from typing import Any

from engine.generic.bookkeeping import read_by_rules
from engine.generic.compiler.calls import Places
from engine.generic.compiler.expressions import is_instance
from engine.generic.compiler.flow import Value, Word, constant, flag, number, packed, whole
from engine.generic.compiler.kinds import Constant, Number, Reference, is_frozen, shapes_in
from engine.generic.compiler.operators import bare, is_told_by_tag, known, python_class
from engine.generic.compiler.statements import Gathering, Statements
from engine.generic.library.heap import TOP
from engine.generic.library.luck import draw, scaled
from engine.generic.library.primitives import Primitive
from engine.random import MIX, STRIDE

_OWN = {isinstance: "isinstance", hasattr: "hasattr", getattr: "getattr", draw: "draw", scaled: "scaled"}
_COUNT = ".count"


def _signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)


class Primitives(Statements):
    def primitive(self, function: Any) -> Callable[..., Value | None] | None:
        name = function.name if isinstance(function, Primitive) else _OWN.get(function)
        return getattr(self, f"do_{name}") if name else None

    def do_size(self, items: Value) -> Value:
        return self.cases(items, lambda each: whole(self.length(each)))

    def do_item(self, items: Value, index: Value) -> Value:
        return self.cases(items, lambda each: self.item(each, index.words[0]))

    def do_put(self, items: Value, index: Value, value: Value) -> None:
        self.cases(items, lambda each: self.put(each, index.words[0], self.storable(value)))

    def do_places(self, items: Value) -> Value:
        length = self.length(items)
        return (
            packed(map(number, range(length)), Places) if isinstance(length, int) else self.helper(range, whole(length))
        )

    def do_new(self, cls: Value, length: Value, capacity: Value) -> Value:
        return self.new_list(self.made_at(self.site, known(cls)), length.words[0], capacity.words[0])

    def do_resize(self, items: Value, length: Value) -> None:
        self.cases(items, lambda each: self.resize(each, length.words[0]))

    def do_gather(self, items: Value, slots: Value) -> Value:
        """Store the items and count them, but keep only as many as fit. The last slot is spare."""
        frame, last = self.frame.number, self.op("sub", self.length(slots), 1)

        def add(item: Value, counts: Word) -> None:
            (count,) = self.variable(frame, _COUNT).words
            self.put(slots, self.select(self.test("slt", count, last), count, last), self.storable(item))
            self.assign(frame, _COUNT, whole(self.op("add", count, counts)))

        self.assign(frame, _COUNT, number(0))
        self.loop_over(items, Gathering(add))
        return self.variable(frame, _COUNT)

    def do_changing(self, items: Value) -> None:
        self.note_change(items)

    def do_index_of(self, value: Value) -> Value:
        return whole(self.index(value))

    def do_by_kind(self, function: Value, value: Value, *others: Value) -> Value:
        return self.cases(value, lambda each: self.call(function, [each, *others]))

    def do_is_below(self, index: Value, length: Value) -> Value:
        one, two = index.words[0], length.words[0]
        return (
            number(0 <= one < two)
            if isinstance(one, int) and isinstance(two, int)
            else flag(self.test("ult", one, two))
        )

    def do_is_sure(self, test: Value) -> Value:
        return (
            test
            if isinstance(word := test.words[0], int)
            else flag(self.emit(f"call i64 @llvm.expect.i64(i64 {word}, i64 1)"))
        )

    def do_refuse(self, reason: Value, advice: Value) -> None:
        self.refuse(known(reason), known(advice))

    def _numeric(self, value: Value) -> Value:
        return (
            value if isinstance((value := bare(value)).kind, Number) else self.not_possible("arithmetic", float, value)
        )

    def do_c_function(self, name: Value, *values: Value) -> Value:
        return self.all_cases(values, lambda *each: self.function(known(name), *map(self._numeric, each)))

    def do_truncated(self, value: Value = number(0)) -> Value:  # noqa: B008
        return self.cases(value, lambda each: self.truncated(self._numeric(each)))

    def do_bits_of(self, value: Value) -> Value:
        value = bare(value) if len(value.type) == 1 else value
        return whole(value.words[0] if isinstance(value.type[0], Number) else value.tag)

    def do_is_named(self, value: Value) -> Value:
        return number(is_told_by_tag(value, value))

    def do_ones(self, value: Value) -> Value:
        return whole(self.emit(f"call i64 @llvm.ctpop.i64(i64 {value.words[0]})"))

    def do_attributes(self, owner: Value, is_position: Value) -> Value:
        kind = owner.reference
        for each in shapes_in(owner.type):
            self.shape(each)
        names = list(fields := kind.shape.fields)
        if known(is_position):
            private = read_by_rules(self.sources.values())
            names = [name for name in names if name in kind.shape.changed or not is_frozen(fields[name])]
            names = [name for name in names if not name.startswith("_") or name in private]

        def read(name: str) -> Value:
            return self.either(
                self.is_set(owner, name), lambda: self.field(owner, name), lambda: constant(AttributeError)
            )

        return packed(map(read, names))

    def do_peek(self, address: Value) -> Value:
        return whole(self.load(address.words[0], 0, None))

    def do_poke(self, address: Value, word: Value) -> None:
        self.store(address.words[0], 0, None, *word.words)

    def do_copy_words(self, *values: Value) -> None:
        self.copy(*(each.words[0] for each in values))

    def do_address_of(self, array: Value) -> Value:
        return whole(array.words[0])

    def do_register(self, which: Value) -> Value:
        return whole(self.load("%memory", known(which), "top" if known(which) == TOP else "constants"))

    def do_set_top(self, address: Value) -> None:
        self.store("%memory", TOP, "top", *address.words)

    def do_draw(self, key: Value, counter: Value) -> Value:
        bits = self.op("add", key.words[0], self.op("mul", counter.words[0], _signed(STRIDE)))
        for shift, factor in MIX:
            bits = self.op("mul", self.op("xor", bits, self.op("lshr", bits, shift)), _signed(factor))
        return whole(bits)

    def do_scaled(self, bits: Value, count: Value) -> Value:
        one, two = (self.emit(f"zext i64 {each.words[0]} to i128") for each in (bits, count))
        high = self.emit(f"lshr i128 {self.emit(f'mul i128 {one}, {two}')}, 64")
        return whole(self.emit(f"trunc i128 {high} to i64"))

    def do_isinstance(self, value: Value, classes: Value) -> Value:
        return flag(self.has_kind(value, [kind for kind in value.type if is_instance(kind, self.classes(classes))]))

    def do_hasattr(self, owner: Value, name: Value) -> Value:
        def of(owner: Value, name: Value) -> Value:
            if isinstance(kind := owner.kind, Constant):
                return number(hasattr(kind.value, known(name)))
            if hasattr(python_class(kind), known(name)) or not isinstance(kind, Reference):
                return number(hasattr(python_class(kind), known(name)))
            return flag(0 if kind.cls in (list, tuple) else self.is_set(owner, known(name)))

        return self.all_cases([owner, name], of)

    def do_getattr(self, owner: Value, name: Value, default: Value | None = None) -> Value:
        def of(name: Value) -> Value:
            is_there = self.do_hasattr(owner, name).words[0] if default else 1
            return self.either(is_there, lambda: self.attribute(owner, known(name)), lambda: default)

        return self.cases(name, of)
