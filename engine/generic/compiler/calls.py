"""Calls and iteration.

A designer's function becomes one LLVM function. The library's functions are written out at each call, so that they
fit its types, and so are generators: the body of the loop that reads one is written at each of its `yield`s.
"""

import ast
import dataclasses
import inspect
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from types import FunctionType
from typing import Any

from engine.generic.compiler.flow import NONE, UNBOUND, Body, DeadEndError, Label, Value, constant, packed
from engine.generic.compiler.image import is_plain_class
from engine.generic.compiler.kinds import Constant, Tuple, Types, UnsupportedError, width
from engine.generic.compiler.operators import Bound, Deferred, Operators, class_attribute, is_deferred
from engine.generic.compiler.sources import Definition, definition, is_generator, is_library, is_ours, local_names
from engine.generic.hints import APART, FLAT
from engine.generic.library import functions, heap, iterators, mappings, sequences

_DEEPEST, _DEEPEST_CALL, _MOST_COPIES = 60, 900, 16
_LONGEST_FLAT = 6000  # lines of a function with those that it calls
_REPLACED = {**functions.REPLACED, **sequences.REPLACED, **iterators.REPLACED, **mappings.REPLACED, **heap.REPLACED}
# On strings and numbers that are known, Python does these itself.
_PURE = (str, int, float, ord, chr, repr, format)
_LETTERS = "compiled code cannot loop over a string where there may also be a list or a tuple. Use tuples for both"
_UNREAD = ".unread"  # a variable that a generator has until it is read
Yield = Callable[[Value], object]


class Places(tuple[int, ...]):
    """The indexes of a tuple, whose loop is always written out."""


@dataclass(eq=False)
class Frame:
    """One use of a function or a comprehension."""

    number: int
    node: ast.AST
    function: FunctionType  # in whose text it stands
    names: frozenset[str]
    outer: "Frame | None"
    on_yield: Yield | None = None
    returns: Label | None = None
    needed: frozenset[str] = frozenset()  # the variables that may be read after the present statement
    loops: list[tuple[Label, Label]] = field(default_factory=list)  # where `continue` and `break` go

    @property
    def file(self) -> str:
        return self.function.__code__.co_filename


@dataclass(eq=False)
class Generator(Deferred):
    frame: Frame


@dataclass(eq=False)
class Closure(Deferred):
    node: Definition
    outer: Frame


@dataclass(eq=False)
class Routine:
    """A function that is compiled by itself."""

    name: str
    node: Definition
    function: FunctionType
    types: Types = field(default_factory=Types)  # of its parameters, and of `return`
    is_inlined: bool = False
    body: Body = field(default_factory=Body)  # as it was last written
    text: str = ""
    written_at: int = -1

    @property
    def is_stale(self) -> bool:
        return any(each.grown_at > self.written_at for each in (self.types, *self.body.needs.values()))

    @property
    def size(self) -> int:
        """In lines, with all that it calls."""
        return len(self.body.lines) + self.body.called


_signature = cache(inspect.signature)


class Calls(Operators):
    frame: Frame

    def __init__(self, sources: Mapping[str, str | bytes]) -> None:
        self.sources = sources
        self._frames: dict[object, Frame] = {}
        self._deferred: dict[object, Value] = {}
        self._routines: dict[FunctionType, Routine] = {}
        self._short: set[FunctionType] = set()
        self.visited: dict[Routine, bool] = {}  # in this walk, and whether that is finished
        super().__init__()

    @property
    def is_trusted(self) -> bool:
        return is_ours(self.frame.file) and (not is_library(self.frame.file) or self.frame.file == heap.__file__)

    def flatten(self) -> None:
        """Once the types have settled, let flat functions write out the short ones that they call."""
        self._short = {function for function, routine in self._routines.items() if routine.size < _LONGEST_FLAT}
        self.note_growth(*(routine.types for function, routine in self._routines.items() if function in FLAT))

    @abstractmethod
    def run(self, node: ast.AST) -> Value:
        """Compile the body of the current frame."""

    @abstractmethod
    def primitive(self, function: Any) -> Callable[..., Value | None] | None: ...

    def new_frame(self, node: ast.AST, function: FunctionType, names: frozenset[str], outer: Frame | None) -> Frame:
        if len(self.body.frames) > _DEEPEST:
            self.refuse("an inner function or a generator calls itself", "Make it a method that returns a list.")
        key = self.site, self.body.copy, node, function
        return self._frames.setdefault(key, Frame(len(self._frames), node, function, names, outer))

    def deferred(self, key: object, made: Deferred) -> Value:
        return self._deferred.setdefault(key, constant(made))

    def generator(self, frame: Frame, variables: Mapping[str, Value]) -> Value:
        if self.variable(frame.number, _UNREAD) != UNBOUND:
            self.refuse("a generator is left unread", "Make it a list.")
        self.body.variables[frame.number] = {**variables, _UNREAD: NONE}
        return self.deferred(frame, Generator(frame))

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        before = self.frame, self.site, self.place
        self.frame = frame
        try:
            yield
        finally:
            self.frame, self.site, self.place = before

    def _inlined(self, frame: Frame, on_yield: Yield | None = None) -> Value:
        """Its variables are set already."""
        frames = self.body.frames
        frames.append(frame.number)
        frame.returns, frame.on_yield = self.label(), on_yield
        try:
            with self.within(frame), suppress(DeadEndError):
                self.jump(frame.returns, self.run(frame.node))
        finally:
            frames.pop()
        result = self.enter(frame.returns)
        if not is_deferred(result):  # which may still read them
            self.body.variables.pop(frame.number, None)
        return result

    def _bind(
        self, signature: inspect.Signature, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> dict[str, Value]:
        try:
            given = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            self.refuse(f"this call does not fit its function: {error}", "Check its arguments.")
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                self.refuse(f"`**{name}` is not compiled", "Name each argument.")
            elif parameter.kind is parameter.VAR_POSITIONAL:
                given[name] = packed(given.get(name, ()))
            elif name not in given:
                given[name] = self.lifted(parameter.default)
        return {name: given[name] for name in signature.parameters}

    def call(self, callee: Value, arguments: Sequence[Value], keywords: Mapping[str, Value] = {}) -> Value:
        return self.cases(callee, lambda each: self._call(each, arguments, keywords))

    def _call(self, callee: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        if callee.kind.cls is Bound:
            return self.call(callee.items[0], [callee.items[1], *arguments], keywords)
        if not isinstance(callee.kind, Constant) or not (
            callable(function := callee.kind.value) or isinstance(function, Closure)
        ):
            self.not_possible("a call", lambda each: each(), callee)
        if isinstance(function, Closure):
            parameters = [
                inspect.Parameter(each.arg, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in function.node.args.args
            ]
            variables = self._bind(inspect.Signature(parameters), arguments, keywords)
            return self._written_out(function.node, function.outer.function, function.outer, variables)
        if (function in _PURE or getattr(function, "__objclass__", None) is str) and not keywords:
            return self.all_cases(
                arguments, lambda *each: self.worked_out(function, *each) or self._call_code(function, each, {})
            )
        return self._call_code(function, arguments, keywords)

    def _call_code(self, function: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        function = _REPLACED.get(function, function)
        if primitive := self.primitive(function):
            return primitive(*arguments, **keywords) or NONE
        if inspect.isclass(function) and (is_plain_class(function) or hasattr(function, "_fields")):
            return self._construct(function, arguments, keywords)
        if not inspect.isfunction(function):
            name = getattr(function, "__qualname__", type(function).__name__)
            if function in _PURE or name.startswith("str."):
                self.refuse("a string is made from a number that varies", 'Use a tuple, such as ("take", count).')
            self.refuse(f"`{name}` is not compiled", "Write what it does as a helper method, or leave it out.")
        if not is_library(function.__code__.co_filename) or function in APART:
            self.leave_guess()
        node = definition(function, self.sources)
        variables = self._bind(_signature(function, follow_wrapped=False), arguments, keywords)
        node_name = re.sub("[^A-Za-z0-9]", "_", function.__qualname__)
        routine = self._routines.setdefault(function, Routine(f"{node_name}.{len(self._routines)}", node, function))
        is_needed = routine.is_inlined or is_generator(node) or any(map(is_deferred, variables.values()))
        is_flat = self.body.is_flat and function in self._short and len(self.body.frames) < _DEEPEST // 4
        if is_needed or (function not in APART and (is_flat or is_library(function.__code__.co_filename))):
            return self._written_out(node, function, None, variables)
        return self._call_routine(routine, variables)

    def _written_out(
        self, node: Definition, function: FunctionType, outer: Frame | None, variables: dict[str, Value]
    ) -> Value:
        frame = self.new_frame(node, function, local_names(node), outer)
        if is_generator(node):
            return self.generator(frame, variables)
        self.body.variables[frame.number] = variables
        return self._inlined(frame)

    def written(self, head: str, body: Body, write: Callable[[], object]) -> str:
        """An LLVM function. It returns whether it has failed, and leaves its result at `%result`."""
        before, self.body = self.body, body
        with suppress(DeadEndError):
            try:
                write()
            except UnsupportedError as error:
                self.refuse(*error.args)
        self.body = before
        return "\n".join(
            [f"define {head} nounwind {{", "entry:", *body.results, *body.lines, "failed:\nret i1 true\n}"]
        )

    def _visit(self, routine: Routine) -> None:
        """Bring it and those that it calls up to date, once in a walk."""
        if routine in self.visited:
            return
        self.visited[routine] = False
        if routine.is_stale:
            self._define(routine)
        for callee in routine.body.callees:
            self._visit(callee)
        self.visited[routine] = True

    def _define(self, routine: Routine) -> None:
        function, variables, words = routine.function, {}, list[str]()
        for name in _signature(function, follow_wrapped=False).parameters:
            own = [f"%a{len(words) + each}" for each in range(width(routine.types[name]))]
            variables[name], words = Value(routine.types[name], tuple(own)), words + own
        parameters = "".join(f", i64 {each}" for each in words)
        head = f"internal fastcc i1 @{routine.name}(ptr %memory, ptr %result, i64 %depth{parameters})"
        head += " noinline" if function in APART or function in FLAT else ""

        def write() -> None:
            self.site = routine.name
            self.place = None if is_ours(function.__code__.co_filename) else self.place
            value = self._written_out(routine.node, function, None, variables)
            if is_deferred(value):
                routine.is_inlined = True
                self.note_growth(routine.types)
                self.end("unreachable")
            self.store("%result", 0, None, *value.to(self.widen(routine.types, "return", value.type)).words)
            self.end("ret i1 false")

        routine.written_at, routine.body = self.clock, Body(function in FLAT)
        with self.within(self.frame):
            routine.text = self.written(head, routine.body, write)

    def _call_routine(self, routine: Routine, variables: dict[str, Value]) -> Value:
        given = [each.to(self.widen(routine.types, name, each.type)) for name, each in variables.items()]
        self.body.needs[id(routine.types)], self.body.callees[routine] = routine.types, None
        self._visit(routine)
        is_recursive = not self.visited[routine]
        if not is_ours(routine.function.__code__.co_filename):
            self.require(self.test("slt", "%depth", _DEEPEST_CALL), RecursionError, "maximum recursion depth exceeded")
        self.body.called += _LONGEST_FLAT if is_recursive else 0 if routine.function in APART else routine.size
        held, result = routine.types.get("return", ()), f"%result.{self.name()}"
        self.body.results.append(f"{result} = alloca i64, i64 {width(held)}")
        words = self.op("add", "%depth", 1), *(word for each in given for word in each.words)
        arguments = "".join(f", i64 {each}" for each in words)
        has_failed = self.emit(f"call fastcc i1 @{routine.name}(ptr %memory, ptr {result}{arguments})")
        self.unless(self.test("eq", self.widened(has_failed), 0), lambda: self.end("br label %failed"))
        return self.read(result, 0, None, held)

    def _construct(self, cls: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        if issubclass(cls, tuple):
            return packed(self._bind(_signature(cls), arguments, keywords).values(), cls)
        made, initialiser = self.new_object(self.made_at(self.site, cls)), class_attribute(cls, "__init__")
        if inspect.isfunction(initialiser) and not initialiser.__code__.co_filename.startswith("<"):
            self.call(constant(initialiser), [made, *arguments], keywords)
        elif dataclasses.is_dataclass(cls):
            self._fill_dataclass(made, cls, arguments, keywords)
        else:
            self._bind(inspect.Signature(), arguments, keywords)
        return made

    def _fill_dataclass(self, made: Value, cls: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> None:
        parameters = _signature(cls).parameters.values()
        given = self._bind(
            inspect.Signature(
                [
                    each.replace(default=UnboundLocalError) if each.default is not each.empty else each
                    for each in parameters
                ]
            ),
            arguments,
            keywords,
        )
        for each in dataclasses.fields(cls):
            if given.get(each.name, constant(UnboundLocalError)) != constant(UnboundLocalError):
                self.set_field(made, each.name, self.storable(given[each.name]))
            elif each.default_factory is not dataclasses.MISSING:
                self.site, site = (self.site, each.name), self.site
                self.set_field(made, each.name, self.call(constant(each.default_factory), []))
                self.site = site
            elif each.default is not dataclasses.MISSING:
                self.set_field(made, each.name, self.lifted(each.default))
        self.special("post_init", made)

    def each(self, iterable: Value, body: Yield) -> None:
        """Write a loop over the items."""
        frame, site, place = self.frame, self.site, self.place

        def resumed(item: Value) -> None:
            with self.within(frame):
                self.site, self.place = site, place
                body(item)

        self.loop_over(iterable, resumed)

    def loop_over(self, iterable: Value, body: Yield) -> None:
        """As `each`, for a body that needs no frame."""
        is_mixed = not all(isinstance(kind, Constant) for kind in iterable.type)

        def of(one: Value) -> None:
            if is_mixed and one.kind.cls is str:  # as in moves of several shapes, whose letters would get everywhere
                self.fail(TypeError, _LETTERS)
            self._loop_over_kind(one, body)

        self.cases(iterable, of)

    def _loop_over_kind(self, iterable: Value, body: Yield) -> None:
        kind = iterable.kind
        if isinstance(kind, Constant) and isinstance(kind.value, Generator):
            number = kind.value.frame.number
            if self.variable(number, _UNREAD) != NONE:
                self.refuse("a generator is read twice", "Make it a list.")
            self.body.variables[number] = {k: v for k, v in self.body.variables[number].items() if k != _UNREAD}
            self._inlined(kind.value.frame, body)
        elif isinstance(kind, Constant) and inspect.isclass(kind.value) and hasattr(kind.value, "__members__"):
            self._loop_over_kind(packed(map(constant, kind.value)), body)  # type: ignore[call-overload]
        elif isinstance(kind, Tuple) and (
            kind.cls is Places or (kind.cls is tuple and len(kind.items) * self.body.copies <= _MOST_COPIES)
        ):
            # A copy of the body for each item knows that item's own type.
            for place, item in enumerate(iterable.items):
                with self.copied(place, len(kind.items)):
                    body(item)
        else:
            self.each(self.special("iter", iterable) or self.not_possible("a loop", iter, iterable), body)
