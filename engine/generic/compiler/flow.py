"""Writing LLVM code: values, branches, loops and failures."""

import itertools
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, NoReturn

from engine.generic.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    Constant,
    Kind,
    Reference,
    Tuple,
    Type,
    Types,
    Typing,
    UnsupportedError,
    kind_offsets,
    kind_width,
    width,
)

Word = int | str  # a number that is known, or the name of a register
Variables = dict[int, dict[str, "Value"]]  # by the number of their frame
_MOST_LINES = 100_000  # of one function


class DeadEndError(Exception):
    """The code that is being written cannot go on from here, because it has jumped away or failed."""


class Place(NamedTuple):
    file: str
    line: int


class Failure(NamedTuple):
    """An exception that compiled code can raise."""

    place: Place | None
    cls: type[BaseException]
    arguments: tuple[Any, ...]


class Value(NamedTuple):
    type: Type
    words: tuple[Word, ...] = ()

    @property
    def kind(self) -> Kind:
        (kind,) = self.type
        return kind

    @property
    def reference(self) -> Reference:
        assert isinstance(self.kind, Reference)
        return self.kind

    @property
    def tag(self) -> Word:
        return self.words[0] if len(self.type) > 1 else self.kind.tag

    @property
    def items(self) -> list["Value"]:
        kind, words = self.kind, iter(self.words)
        assert isinstance(kind, Tuple)
        return [Value(each, tuple(itertools.islice(words, width(each)))) for each in kind.items]

    def to(self, held: Type) -> "Value":
        """As a wider type, or as a narrower one that it is known to have. That takes no code."""
        if held == self.type:
            return Value(held, self.words)
        own = {kind.tag: Value((kind,), self.words[at : at + kind_width(kind)]) for kind, at in kind_offsets(self.type)}
        words = [self.tag] if len(held) > 1 else []
        for kind in held:
            if kind.tag not in own:
                words += [0] * kind_width(kind)
            elif isinstance(kind, Tuple):
                words += (
                    word for item, to in zip(own[kind.tag].items, kind.items, strict=True) for word in item.to(to).words
                )
            else:
                words += own[kind.tag].words
        return Value(held, tuple(words))


def constant(value: Any) -> Value:
    return Value((Constant.of(value),))


def whole(word: Word) -> Value:
    return Value((INT,), (word,))


def flag(word: Word) -> Value:
    return Value((BOOL,), (word,))


def number(value: float) -> Value:
    if isinstance(value, float):
        return Value((FLOAT,), struct.unpack("q", struct.pack("d", value)))
    if not -(2**63) <= value < 2**63:
        raise UnsupportedError("a whole number here needs more than 64 bits", "Keep it in a list of smaller numbers.")
    return flag(int(value)) if isinstance(value, bool) else whole(int(value))


def packed(items: Iterable[Value], cls: type = tuple) -> Value:
    items = list(items)
    return Value((Tuple(tuple(each.type for each in items), cls),), tuple(w for each in items for w in each.words))


NONE, UNBOUND = constant(None), constant(UnboundLocalError())


@dataclass
class Label:
    name: str
    depth: int  # frames that are entered later end at a jump to it
    jumps: list[tuple[str, Variables, Value]] = field(default_factory=list)


@dataclass
class Body:
    """The LLVM function that is being written."""

    is_flat: bool = False
    lines: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)  # the lines that make room for those of its calls
    numbers: Iterator[int] = field(default_factory=itertools.count)
    problems: list[UnsupportedError] = field(default_factory=list)
    needs: dict[int, Types] = field(default_factory=dict)  # if any of these grows, it has to be written again
    callees: dict[Any, None] = field(default_factory=dict)
    called: int = 0  # the lines of the functions that it calls
    # Code is written once for each kind of a union and each item of a short tuple. Each copy has types of its own.
    copy: tuple[int, ...] = ()
    copies: int = 1
    block: str = "entry"
    variables: Variables = field(default_factory=dict)
    frames: list[int] = field(default_factory=list)


class Flow(Typing):
    def __init__(self) -> None:
        self._carried: dict[object, Types] = {}  # what changes in each loop
        self.place: Place | None = None  # the designer's line that is being compiled
        self.way_out: Label | None = None  # of code that runs ahead of its condition
        self.body = Body()
        self.failures: dict[Failure, int] = {}
        self.notes: list[str] = []

    def name(self) -> str:
        if len(self.body.lines) > _MOST_LINES:
            raise OverflowError
        return f"v{next(self.body.numbers)}"

    def emit(self, text: str) -> str:
        self.body.lines.append(f"%{(name := self.name())} = {text}")
        return f"%{name}"

    def op(self, name: str, one: Word, two: Word) -> str:
        return self.emit(f"{name} i64 {one}, {two}")

    def widened(self, bit: str) -> str:
        return self.emit(f"zext i1 {bit} to i64")

    def test(self, how: str, one: Word, two: Word) -> Word:
        if how == "eq" and isinstance(one, int) and isinstance(two, int):
            return int(one == two)
        return self.widened(self.op(f"icmp {how}", one, two))

    def select(self, test: Word, yes: Word, no: Word) -> Word:
        return yes if yes == no else self.emit(f"select i1 {self.op('icmp ne', test, 0)}, i64 {yes}, i64 {no}")

    def _open(self, name: str) -> None:
        self.body.lines.append(f"{name}:")
        self.body.block = name

    def end(self, text: str) -> NoReturn:
        self.body.lines.append(text)
        raise DeadEndError

    def leave_guess(self) -> None:
        """Before anything that must not happen in code that Python might not have run."""
        if self.way_out:
            self.jump(self.way_out)

    def fail(self, cls: type[BaseException], *arguments: Any) -> NoReturn:
        self.leave_guess()
        code = self.failures.setdefault(Failure(self.place, cls, arguments), len(self.failures))
        self.body.lines.append(f"call void @fail(ptr %memory, i64 {code})")
        self.end("br label %failed")

    def refuse(self, reason: str, advice: str) -> NoReturn:
        """It counts only in the last walk, since types may yet grow."""
        self.leave_guess()
        self.body.problems.append(UnsupportedError(reason, advice, self.place))
        self.end("unreachable")

    def unless(self, test: Word, leave: Callable[[], object]) -> None:
        """Go on if the test holds, which it nearly always does."""
        if isinstance(test, int):
            if not test:
                leave()
            return
        good, bad = self.name(), self.name()
        self.body.lines.append(f"br i1 {self.op('icmp ne', test, 0)}, label %{good}, label %{bad}, !prof !0")
        self._open(bad)
        with suppress(DeadEndError):
            leave()
        self._open(good)

    def require(self, test: Word, cls: type[BaseException], *arguments: Any) -> None:
        self.unless(test, lambda: self.fail(cls, *arguments))

    def label(self) -> Label:
        return Label(self.name(), len(self.body.frames))

    def _arrive(self, label: Label, value: Value = NONE) -> str:
        ended = self.body.frames[label.depth :]
        variables = {frame: own for frame, own in self.body.variables.items() if frame not in ended}
        label.jumps.append((self.body.block, variables, value))
        return f"label %{label.name}"

    def jump(self, label: Label, value: Value = NONE) -> NoReturn:
        self.end(f"br {self._arrive(label, value)}")

    def branch(self, test: Word, yes: Label, no: Label) -> NoReturn:
        if isinstance(test, int):
            self.jump(yes if test else no)
        self.end(f"br i1 {self.op('icmp ne', test, 0)}, {self._arrive(yes)}, {self._arrive(no)}")

    def _merged(self, values: Sequence[Value], blocks: Sequence[str]) -> Value:
        if all(each is values[0] for each in values):
            return values[0]
        held, words = self.join(each.type for each in values), list[Word]()
        for column in zip(*(each.to(held).words for each in values), strict=True):
            pairs = ", ".join(f"[{word}, %{block}]" for word, block in zip(column, blocks, strict=True))
            words.append(column[0] if len(set(column)) == 1 else self.emit(f"phi i64 {pairs}"))
        return Value(held, tuple(words))

    def enter(self, label: Label) -> Value:
        """Go on where the jumps to this label meet, with the value that they bring."""
        if not label.jumps:
            raise DeadEndError
        self._open(label.name)
        blocks, everyone, values = zip(*label.jumps, strict=True)
        self.body.variables = {}
        for frame in {frame: None for variables in everyone for frame in variables}:
            each = [variables.get(frame, {}) for variables in everyone]
            if all(own is each[0] for own in each):
                self.body.variables[frame] = each[0]
            else:
                names = {name: None for own in each for name in own}
                self.body.variables[frame] = {
                    name: self._merged([own.get(name, UNBOUND) for own in each], blocks) for name in names
                }
        return self._merged(values, blocks)

    def alternatives(self, arms: Iterable[tuple[Label, Callable[[], Value | None]]]) -> Value:
        """Write each arm that is reached, and go on after all of them."""
        after = self.label()
        for label, arm in arms:
            with suppress(DeadEndError):
                self.enter(label)
                self.jump(after, arm() or NONE)
        return self.enter(after)

    def either(self, test: Word, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
        labels = self.label(), self.label()
        with suppress(DeadEndError):
            self.branch(test, *labels)
        return self.alternatives(zip(labels, (yes, no), strict=True))

    @contextmanager
    def copied(self, which: int, count: int = 1) -> Iterator[None]:
        body, before = self.body, (self.body.copy, self.body.copies)
        body.copy, body.copies = (*body.copy, which), body.copies * count
        try:
            yield
        finally:
            body.copy, body.copies = before

    def cases(self, value: Value, arm: Callable[[Value], Value | None]) -> Value:
        """Write an arm for each kind that the value can have."""
        kinds = [kind for kind in value.type if isinstance(value.tag, str) or kind.tag == value.tag]

        def of(kind: Kind) -> Value:
            with self.copied(0 if isinstance(kind, Constant) else kind.tag):
                return arm(value.to((kind,))) or NONE

        if len(kinds) == 1:
            return of(kinds[0])
        labels = [self.label() for _ in kinds]
        others = " ".join(f"i64 {k.tag}, {self._arrive(to)}" for k, to in zip(kinds[1:], labels[1:], strict=True))
        self.body.lines.append(f"switch i64 {value.tag}, {self._arrive(labels[0])} [{others}]")
        return self.alternatives((to, partial(of, k)) for k, to in zip(kinds, labels, strict=True))

    def all_cases(self, values: Sequence[Value], arm: Callable[..., Value | None]) -> Value:
        if not values:
            return arm() or NONE
        return self.cases(values[0], lambda first: self.all_cases(values[1:], lambda *rest: arm(first, *rest)))

    def variable(self, frame: int, name: str) -> Value:
        return self.body.variables.get(frame, {}).get(name, UNBOUND)

    def assign(self, frame: int, name: str, value: Value) -> None:
        # Jumps keep the dictionaries that they saw.
        self.body.variables[frame] = {**self.body.variables.get(frame, {}), name: value}

    def _changed_since(self, before: Variables) -> Iterator[tuple[int, str]]:
        for frame in {**before, **self.body.variables}:
            if (old := before.get(frame, {})) is not (new := self.body.variables.get(frame, {})):
                yield from ((frame, name) for name in {**old, **new} if old.get(name) != new.get(name))

    def loop(self, key: object, body: Callable[[], object]) -> NoReturn:
        """Repeat the body until it jumps away. Which variables it changes is known from the earlier walks."""
        carried, head, phis = self._carried.setdefault(key, Types()), self.name(), []
        self.body.needs[id(carried)] = carried
        self.body.lines.append(f"br label %{head}")
        before = self.body.block
        self._open(head)
        for place in list(carried):
            held = self.widen(carried, place, self.variable(*place).type)
            words = tuple(self.emit(f"phi i64 [{each}, %{before}]") for each in self.variable(*place).to(held).words)
            phis.append((place, held, len(self.body.lines) - len(words)))
            self.assign(place[0], place[1], Value(held, words))
        at_head = dict(self.body.variables)
        body()
        for place in self._changed_since(at_head):
            self.widen(carried, place, self.variable(*place).type)
        for place, held, first in phis:
            for line, word in enumerate(self.variable(*place).to(held).words, first):
                self.body.lines[line] += f", [{word}, %{self.body.block}]"
        self.end(f"br label %{head}, !llvm.loop !{self._loop_note()}")

    def _loop_note(self) -> int:
        """A game's loops are short, so unrolling one of unknown length only costs."""
        note = 1_000_000 + len(self.notes)
        self.notes.append(f'!{note} = distinct !{{!{note}, !{{!"llvm.loop.unroll.runtime.disable"}}}}')
        return note
