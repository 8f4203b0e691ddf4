"""Statements, and what they assign to."""

import ast
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce

from engine.generic.compiler.expressions import FIRST, OPERATORS, Comprehension, Expressions
from engine.generic.compiler.flow import NONE, UNBOUND, DeadEndError, Label, Value, Word, number, packed, whole
from engine.generic.compiler.kinds import Tuple
from engine.generic.compiler.operators import UNKNOWN, known
from engine.generic.compiler.sources import always_needed, is_ours, needed
from engine.generic.library import sequences

MOST_PASSES = 1_000_000  # of a `while` loop
_ENDLESS = f"this loop did not end within {MOST_PASSES:,} passes"
_READING = (
    ast.Name,
    ast.Constant,
    ast.Attribute,
    ast.Subscript,
    ast.Tuple,
    ast.BinOp,
    ast.UnaryOp,
    ast.BoolOp,
    ast.Compare,
)


@dataclass
class Gathering:
    """The body of a loop that only stores its items."""

    add: Callable[[Value, Word], None]  # an item, and whether it counts

    def __call__(self, item: Value) -> None:
        self.add(item, 1)


def _only_yielded(node: ast.If) -> ast.expr | None:
    """The item of `if test: yield item`, if both only read."""
    if node.orelse or len(node.body) > 1 or not isinstance(step := getattr(node.body[0], "value", None), ast.Yield):
        return None
    parts = (each for part in (node.test, step.value or step) for each in ast.walk(part) if isinstance(each, ast.expr))
    return step.value if all(isinstance(each, _READING) for each in parts) else None


class Statements(Expressions):
    def run(self, node: ast.AST) -> Value:
        if isinstance(node, ast.Lambda):
            return self.value(node.body)
        if isinstance(node, Comprehension):
            self._comprehend(node, 0)
        else:
            assert isinstance(node, ast.FunctionDef)
            self.frame.needed = always_needed(node)
            self.block(node.body)
        return NONE

    def _comprehend(self, node: Comprehension, level: int) -> None:
        if level == len(node.generators):
            is_dict = isinstance(node, ast.DictComp)
            item = packed(map(self.value, (node.key, node.value))) if is_dict else self.value(node.elt)  # type: ignore[union-attr]
            self.frame.on_yield(item)  # type: ignore[misc]
            return
        part = node.generators[level]

        def filtered(tests: Sequence[ast.expr]) -> None:
            if tests:
                self.choose(tests[0], lambda: filtered(tests[1:]), lambda: None)
            else:
                self._comprehend(node, level + 1)

        def body(item: Value) -> None:
            self.set_target(part.target, item)
            filtered(part.ifs)

        items = self.value(part.iter) if level else self.variable(self.frame.number, FIRST)
        with self.at(part.target):
            self.each(items, body)

    def block(self, nodes: Sequence[ast.stmt]) -> None:
        frame, outer = self.frame, self.frame.needed
        try:
            for place, node in enumerate(nodes):
                self._keep_only(outer | needed(tuple(nodes[place:])))
                frame.needed = outer | needed(tuple(nodes[place + 1 :]))
                frame.needed |= needed((node,)) if isinstance(node, ast.For | ast.While) else frozenset()
                with self.at(node):
                    getattr(self, f"on_{type(node).__name__.lower()}", self.unknown_syntax)(node)
            self._keep_only(outer)
        finally:
            frame.needed = outer

    def _keep_only(self, names: frozenset[str]) -> None:
        """A name is often used again for something else, whose type should not be joined with the old one."""
        own = self.body.variables.get(self.frame.number, {})
        if len(kept := {name: value for name, value in own.items() if name in names or name[0] == "."}) < len(own):
            self.body.variables[self.frame.number] = kept

    def _set_name(self, name: str, value: Value) -> None:
        if not (frame := self.owner(name)):
            self.refuse(f"the variable `{name}` is shared by all games", "Keep it in an attribute of self.")
        self.assign(frame.number, name, value)

    def set_target(self, target: ast.expr, value: Value) -> None:
        with self.at(target):
            if isinstance(target, ast.Name):
                self._set_name(target.id, value)
            elif isinstance(target, ast.Tuple | ast.List):
                for each, item in zip(target.elts, self._unpacked(target.elts, value), strict=True):
                    self.set_target(each.value if isinstance(each, ast.Starred) else each, item)
            else:
                self._accessors(target)[1](value)

    def _unpacked(self, targets: Sequence[ast.expr], value: Value) -> list[Value]:
        star = next((place for place, each in enumerate(targets) if isinstance(each, ast.Starred)), None)

        def of(value: Value) -> Value:
            if isinstance(value.kind, Tuple) and not hasattr(value.kind.cls, "stands_for") and star is None:
                if len(value.items) != len(targets):
                    self.fail(ValueError, f"{len(value.items)} values cannot be unpacked into {len(targets)}")
                return packed(value.items)
            items = self.helper(sequences.unpacked, value, number(len(targets)), number(star is not None))
            if star is None:
                return packed(self.item(items, each) for each in range(len(targets)))
            stop = self.op("sub", self.length(items), after := len(targets) - star - 1)
            rest = self.helper(sequences.stretch, items, number(star), whole(stop))
            last = (self.item(items, self.op("add", stop, each)) for each in range(after))
            return packed([*(self.item(items, each) for each in range(star)), rest, *last])

        return self.cases(value, of).items

    def _accessors(self, target: ast.expr) -> tuple[Callable[[], Value], Callable[[Value], object]]:
        """To read and to write an attribute or an item, whose parts are worked out once."""
        if isinstance(target, ast.Name):
            return lambda: self.value(target), lambda value: self._set_name(target.id, value)
        owner = self.value(target.value)  # type: ignore[attr-defined]
        if isinstance(target, ast.Attribute):
            name = self.attribute_name(target)
            return lambda: self.attribute(owner, name), lambda value: self.set_attribute(owner, name, value)
        index = self.value(target.slice)  # type: ignore[attr-defined]
        return (
            lambda: self.protocol("getitem", operator.getitem, owner, index),
            lambda value: self.protocol("setitem", operator.setitem, owner, index, self.storable(value)),
        )

    def on_assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.set_target(target, value)

    def on_annassign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.set_target(node.target, self.value(node.value))

    def on_augassign(self, node: ast.AugAssign) -> None:
        read, write = self._accessors(node.target)
        write(self.binary(OPERATORS[type(node.op)], read(), self.value(node.value), in_place=True))

    def on_delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                self._set_name(target.id, UNBOUND)
            elif isinstance(target, ast.Subscript):
                self.protocol("delitem", operator.delitem, self.value(target.value), self.value(target.slice))
            else:
                self.unknown_syntax(node)

    def on_expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):
            self.value(node.value)

    def on_pass(self, node: ast.stmt) -> None:
        """Where a name belongs has been read from the whole function."""

    on_nonlocal = on_global = on_pass

    def on_functiondef(self, node: ast.FunctionDef) -> None:
        self._set_name(node.name, self.on_lambda(node))

    def on_return(self, node: ast.Return) -> None:
        self.jump(self.frame.returns, self.value(node.value))  # type: ignore[arg-type]

    def on_if(self, node: ast.If) -> None:
        def as_written() -> None:
            self.choose(node.test, lambda: self.block(node.body), lambda: self.block(node.orelse))

        if not isinstance(gather := self.frame.on_yield, Gathering) or not (item := _only_yielded(node)):
            as_written()
            return
        # Whether a move is legal cannot be guessed, so it is stored anyway and then counted or not.
        # That works out more than Python would. Wherever that fails, the statement is run as written instead.
        after, self.way_out = self.label(), (otherwise := self.label())
        with suppress(DeadEndError):
            try:
                holds, value = self._eagerly(node.test), self.value(item)
            finally:
                self.way_out = None
            gather.add(value, holds)
            self.jump(after)
        with suppress(DeadEndError):
            self.enter(otherwise)
            as_written()
            self.jump(after)
        self.enter(after)

    def _eagerly(self, test: ast.expr) -> Word:
        if isinstance(test, ast.BoolOp):
            return reduce(partial(self.op, type(test.op).__name__.lower()), map(self._eagerly, test.values))
        return self.truth(self.value(test))

    def on_raise(self, node: ast.Raise) -> None:
        call = node.exc if isinstance(node.exc, ast.Call) else None
        cls = known(self.value(call.func if call else node.exc))
        if not isinstance(cls, type):
            self.unknown_syntax(node)
        self.fail(cls, *map(self._message, call.args if call else ()))

    def _message(self, node: ast.expr) -> object:
        """As it is written, where it is made only when the mistake happens."""
        given = known(self.value(node)) if isinstance(node, ast.Constant) or is_ours(self.frame.file) else UNKNOWN
        return ast.unparse(node) if given is UNKNOWN else given

    def on_assert(self, node: ast.Assert) -> None:
        self.choose(node.test, lambda: None, lambda: self.fail(AssertionError, self._message(node.msg or node.test)))

    def _pass_through(self, body: Sequence[ast.stmt], after: Label) -> None:
        further, loops = self.label(), self.frame.loops
        loops.append((further, after))
        with suppress(DeadEndError):
            self.block(body)
            self.jump(further)
        loops.pop()
        self.enter(further)
        self._keep_only(self.frame.needed)

    def on_continue(self, node: ast.Continue) -> None:
        self.jump(self.frame.loops[-1][0])

    def on_break(self, node: ast.Break) -> None:
        self.jump(self.frame.loops[-1][1])

    def on_for(self, node: ast.For) -> None:
        after = self.label()

        def body(item: Value) -> None:
            self.set_target(node.target, item)
            self._pass_through(node.body, after)

        with suppress(DeadEndError):
            self.each(self.value(node.iter), body)
            self.block(node.orelse)
            self.jump(after)
        self.enter(after)

    def on_while(self, node: ast.While) -> None:
        after, otherwise, frame, passes = self.label(), self.label(), self.frame.number, f".passes{node.lineno}"

        def body() -> None:
            further = self.label()
            with suppress(DeadEndError):
                self.condition(node.test, further, otherwise)
            self.enter(further)
            if not is_ours(self.frame.file):
                self.assign(frame, passes, whole(count := self.op("add", self.variable(frame, passes).words[-1], 1)))
                self.require(self.test("sle", count, MOST_PASSES), TimeoutError, _ENDLESS)
            self._pass_through(node.body, after)

        if not is_ours(self.frame.file):
            self.assign(frame, passes, number(0))
        with suppress(DeadEndError):
            self.loop((self.site, self.body.copy), body)
        with suppress(DeadEndError):
            self.enter(otherwise)
            self.block(node.orelse)
            self.jump(after)
        self.enter(after)

    def on_match(self, node: ast.Match) -> None:
        subject, after = self.value(node.subject), self.label()
        with suppress(DeadEndError):
            for case in node.cases:
                further = self.label()
                with suppress(DeadEndError):
                    self._match(case.pattern, subject, further)
                    if case.guard:
                        self.choose(case.guard, lambda: None, lambda to=further: self.jump(to))  # type: ignore[misc]
                    self.block(case.body)
                    self.jump(after)
                self.enter(further)
            self.jump(after)
        self.enter(after)

    def _match(self, pattern: ast.pattern, subject: Value, otherwise: Label) -> None:
        def need(test: Value) -> None:
            self.either(self.truth(test), lambda: None, lambda: self.jump(otherwise))

        def items(value: Value) -> None:
            need(self.helper(sequences.has_length, value, number(len(pattern.patterns))))  # type: ignore[attr-defined]
            for place, each in enumerate(pattern.patterns):  # type: ignore[attr-defined]
                self._match(each, self.protocol("getitem", operator.getitem, value, number(place)), otherwise)

        if isinstance(pattern, ast.MatchValue):
            need(self.binary("eq", subject, self.value(pattern.value)))
        elif isinstance(pattern, ast.MatchSingleton):
            need(self.identical(subject, self.lifted(pattern.value)))
        elif isinstance(pattern, ast.MatchAs):
            if pattern.pattern:
                self._match(pattern.pattern, subject, otherwise)
            if pattern.name:
                self._set_name(pattern.name, subject)
        elif isinstance(pattern, ast.MatchSequence) and not any(isinstance(n, ast.MatchStar) for n in pattern.patterns):
            self.cases(subject, items)
        elif isinstance(pattern, ast.MatchOr) and all(isinstance(each, ast.MatchValue) for each in pattern.patterns):
            need(self.helper(sequences.contains, packed(self.value(each.value) for each in pattern.patterns), subject))  # type: ignore[attr-defined]
        else:
            self.unknown_syntax(pattern)
