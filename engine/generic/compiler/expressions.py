"""Expressions and conditions."""

import ast
import builtins
import operator
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from engine.generic.compiler.calls import Calls, Closure, Frame
from engine.generic.compiler.flow import (
    NONE,
    UNBOUND,
    DeadEndError,
    Label,
    Place,
    Value,
    constant,
    flag,
    number,
    packed,
    whole,
)
from engine.generic.compiler.kinds import Constant, Kind, Tuple, UnsupportedError
from engine.generic.compiler.operators import UNKNOWN, is_told_by_tag, known, python_class
from engine.generic.compiler.sources import is_users
from engine.generic.library import functions, iterators, mappings, sequences

OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv", ast.Mod: "mod"},
    **{ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.MatMult: "matmul"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
    **{ast.Eq: "eq", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}
_NEGATED: dict[type, ast.cmpop] = {ast.NotEq: ast.Eq(), ast.NotIn: ast.In(), ast.IsNot: ast.Is()}
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
FIRST = ".first"  # the variable with a comprehension's first iterable


def is_instance(kind: Kind, classes: Any) -> bool:
    return issubclass(python_class(kind), classes)


class Expressions(Calls):
    @abstractmethod
    def set_target(self, target: ast.expr, value: Value) -> None: ...

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        before = self.site, self.place
        self.site = self.frame.number, node
        if is_users(self.frame.file):
            self.place = Place(self.frame.file, node.lineno)
        try:
            yield
        except UnsupportedError as error:
            self.refuse(*error.args)
        finally:
            self.site, self.place = before

    def value(self, node: ast.expr | None) -> Value:
        if node is None:
            return NONE
        with self.at(node):
            result: Value = getattr(self, f"on_{type(node).__name__.lower()}", self.unknown_syntax)(node)
            return result

    def unknown_syntax(self, node: ast.AST) -> NoReturn:
        self.refuse(
            f"`{ast.unparse(node).splitlines()[0][:40]}` is not compiled", "Use if, for, while and plain calls."
        )

    def helper(self, function: Any, *arguments: Value) -> Value:
        return self.call(constant(function), arguments)

    def on_constant(self, node: ast.Constant) -> Value:
        return self.lifted(node.value)

    def owner(self, name: str) -> Frame | None:
        frame: Frame | None = self.frame
        while frame and name not in frame.names:
            frame = frame.outer
        return frame

    def on_name(self, node: ast.Name) -> Value:
        if frame := self.owner(node.id):
            value = self.variable(frame.number, node.id)
            if UNBOUND.kind in value.type:
                is_set = self.negation(self.test("eq", value.tag, UNBOUND.tag))
                self.require(is_set, UnboundLocalError, f"the variable {node.id!r} has no value here")
            return value.to(tuple(kind for kind in value.type if kind != UNBOUND.kind))
        function = self.frame.function
        if node.id in (free := function.__code__.co_freevars):
            return self.lifted(function.__closure__[free.index(node.id)].cell_contents)  # type: ignore[index]
        found = function.__globals__.get(node.id, getattr(builtins, node.id, UNKNOWN))
        return self.fail(NameError, f"name {node.id!r} is not defined") if found is UNKNOWN else self.lifted(found)

    def on_namedexpr(self, node: ast.NamedExpr) -> Value:
        self.set_target(node.target, value := self.value(node.value))
        return value

    def attribute_name(self, node: ast.Attribute) -> str:
        if node.attr.startswith("__") and not node.attr.endswith("__"):
            self.refuse(f"`.{node.attr}` starts with two underscores", "Use one.")
        return node.attr

    def _attribute_of_super(self, name: str) -> Value:
        function = self.frame.function
        own, owner = self.on_name(ast.Name("__class__")), self.on_name(ast.Name(function.__code__.co_varnames[0]))

        def of(owner: Value) -> Value:
            if known(own) not in owner.kind.cls.__mro__:  # it shares the variable with a class that inherits
                self.end("unreachable")
            later = (order := owner.kind.cls.__mro__)[order.index(known(own)) + 1 : -1]
            return self.bound(next((vars(each)[name] for each in later if name in vars(each)), UNKNOWN), owner, name)

        return self.cases(owner, of)

    def on_attribute(self, node: ast.Attribute) -> Value:
        if isinstance(node.value, ast.Call) and ast.unparse(node.value) == "super()":
            return self._attribute_of_super(node.attr)
        return self.attribute(self.value(node.value), self.attribute_name(node))

    def on_subscript(self, node: ast.Subscript) -> Value:
        return self.protocol("getitem", operator.getitem, self.value(node.value), self.value(node.slice))

    def on_slice(self, node: ast.Slice) -> Value:
        return packed(map(self.value, (node.lower, node.upper, node.step)), sequences.Slice)

    def on_binop(self, node: ast.BinOp) -> Value:
        return self.binary(OPERATORS[type(node.op)], self.value(node.left), self.value(node.right))

    def on_unaryop(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self._as_flag(node)
        value = self.value(node.operand)
        if isinstance(node.op, ast.Invert):
            return self.binary("xor", whole(self.index(value)), number(-1))
        return self.helper(functions.signed, value, number(-1 if isinstance(node.op, ast.USub) else 1))

    def on_boolop(self, node: ast.BoolOp) -> Value:
        def from_on(first: ast.expr, *others: ast.expr) -> Value:
            if not others:
                return self.value(first)
            is_true, rest = self.truth(value := self.value(first)), lambda: from_on(*others)
            if isinstance(node.op, ast.And):
                return self.either(is_true, rest, lambda: value)
            return self.either(is_true, lambda: value.to(tuple(kind for kind in value.type if kind != NONE.kind)), rest)

        return from_on(*node.values)

    def on_ifexp(self, node: ast.IfExp) -> Value:
        return self.choose(node.test, lambda: self.value(node.body), lambda: self.value(node.orelse))

    def _as_flag(self, node: ast.expr) -> Value:
        return self.choose(node, lambda: flag(1), lambda: flag(0))

    def on_compare(self, node: ast.Compare) -> Value:
        if len(node.ops) > 1:
            return self._as_flag(node)
        return self._compared_by(node.ops[0], self.value(node.left), self.value(node.comparators[0]))

    def _compared_by(self, how: ast.cmpop, one: Value, two: Value) -> Value:
        if type(how) in _NEGATED:
            return flag(self.negation(self.truth(self._compared_by(_NEGATED[type(how)], one, two))))
        if isinstance(how, ast.In):
            return self.helper(sequences.contains, two, one)
        return self.identical(one, two) if isinstance(how, ast.Is) else self.binary(OPERATORS[type(how)], one, two)

    def choose(self, test: ast.expr, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
        labels = self.label(), self.label()
        with suppress(DeadEndError):
            self.condition(test, *labels)
        return self.alternatives(zip(labels, (yes, no), strict=True))

    def condition(self, node: ast.expr, yes: Label, no: Label) -> NoReturn:
        with self.at(node):
            if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
                self.condition(node.operand, no, yes)
            if isinstance(node, ast.BoolOp):
                for each in node.values[:-1]:
                    further = self.label()
                    with suppress(DeadEndError):
                        self.condition(each, *((further, no) if isinstance(node.op, ast.And) else (yes, further)))
                    self.enter(further)
                self.condition(node.values[-1], yes, no)
            if isinstance(node, ast.Compare):
                self._chain(node, yes, no)
            if isinstance(node, ast.Call) and len(node.args) == 2 and getattr(node.func, "id", "") == "isinstance":
                value, classes = map(self.value, node.args)
                self._split(node.args[0], value, lambda kind: is_instance(kind, self.classes(classes)), yes, no)
            self.branch(self.truth(self.value(node)), yes, no)

    def classes(self, value: Value) -> Any:
        """The second argument of `isinstance`."""
        if (classes := known(value)) is UNKNOWN or bool in (classes if isinstance(classes, tuple) else [classes]):
            self.refuse("this `isinstance` is not compiled", "Ask for int, str, tuple or one class of your own.")
        return classes

    def _chain(self, node: ast.Compare, yes: Label, no: Label) -> NoReturn:
        left = self.value(node.left)
        for how, each in zip(node.ops, node.comparators, strict=True):
            right, further = self.value(each), self.label()
            is_sure = isinstance(how, ast.Is | ast.IsNot) or (
                isinstance(how, ast.Eq | ast.NotEq) and is_told_by_tag(right, left)
            )
            if len(node.ops) == len(right.type) == 1 and isinstance(right.kind, Constant) and is_sure:
                self._split(node.left, left, right.kind.__eq__, *((no, yes) if type(how) in _NEGATED else (yes, no)))
            with suppress(DeadEndError):
                self.branch(self.truth(self._compared_by(how, left, right)), further, no)
            self.enter(further)
            left = right
        self.jump(yes)

    def _split(self, node: ast.expr, value: Value, holds: Callable[[Kind], object], yes: Label, no: Label) -> NoReturn:
        """Branch by a value's kind. A variable then has only the kinds of its branch."""
        frame = self.owner(node.id) if isinstance(node, ast.Name) else None
        sides = [tuple(kind for kind in value.type if (holds(kind) is True) is side) for side in (True, False)]

        def leave(kinds: tuple[Kind, ...], to: Label) -> Callable[[], None]:
            def arm() -> None:
                if frame and all(sides):
                    self.assign(frame.number, node.id, value.to(kinds))  # type: ignore[attr-defined]
                self.jump(to)

            return arm

        self.either(self.has_kind(value, sides[0]), *map(leave, sides, (yes, no)))
        raise DeadEndError

    def has_kind(self, value: Value, kinds: Sequence[Kind]) -> int | str:
        if len(kinds) in (0, len(value.type)) or isinstance(value.tag, int):
            return int(len(kinds) == len(value.type) or any(kind.tag == value.tag for kind in kinds))
        found = self.test("eq", value.tag, kinds[0].tag)
        for kind in kinds[1:]:
            found = self.op("or", found, self.test("eq", value.tag, kind.tag))
        return found

    def on_call(self, node: ast.Call) -> Value:
        callee, given = (
            self.value(node.func),
            [self.value(each.value if isinstance(each, ast.Starred) else each) for each in node.args],
        )
        if any(each.arg is None for each in node.keywords):
            self.unknown_syntax(node)
        keywords = {str(each.arg): self.value(each.value) for each in node.keywords}
        starred = [place for place, each in enumerate(node.args) if isinstance(each, ast.Starred)]
        if callee == constant(zip) and starred == [0] and len(given) == 1:
            return self.helper(iterators.transposed, *given)

        def spread(*tuples: Value) -> Value:
            arguments = list(given)
            for place, each in reversed(list(zip(starred, tuples, strict=True))):
                if not isinstance(each.kind, Tuple) or python_class(each.kind) is not each.kind.cls:
                    self.refuse("`*` spreads a list here", "Unpack it first, as in `row, column = move`.")
                arguments[place : place + 1] = each.items
            return self.call(callee, arguments, keywords)

        return self.all_cases([given[place] for place in starred], spread)

    def _items(self, nodes: Sequence[ast.expr], cls: type) -> Value:
        if not any(isinstance(each, ast.Starred) for each in nodes):
            items = [self.value(each) for each in nodes]
            return packed(items) if cls is tuple else self.list_of(self.site, list(map(self.storable, items)))
        made = self.list_of(self.site, [], cls)
        for each in nodes:
            items_given = self.value(each.value) if isinstance(each, ast.Starred) else packed([self.value(each)])
            with self.at(each):
                self.helper(sequences.filled, made, items_given)
        return made

    def on_tuple(self, node: ast.Tuple) -> Value:
        return self._items(node.elts, tuple)

    def on_list(self, node: ast.List) -> Value:
        return self._items(node.elts, list)

    def on_set(self, node: ast.Set) -> Value:
        return self.helper(set, self._items(node.elts, tuple))

    def on_dict(self, node: ast.Dict) -> Value:
        if None in node.keys:
            self.unknown_syntax(node)
        pairs = [packed(map(self.value, pair)) for pair in zip(node.keys, node.values, strict=True)]
        return self.helper(mappings.Dict, self.list_of(self.site, pairs))

    def _comprehension(self, node: Comprehension) -> Value:
        names = {each.id for part in node.generators for each in ast.walk(part.target) if isinstance(each, ast.Name)}
        first = self.value(node.generators[0].iter)
        items = self.generator(self.new_frame(node, self.frame.function, frozenset(names), self.frame), {FIRST: first})
        cls = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}.get(type(node))
        return self.helper(cls, items) if cls else items

    on_generatorexp = on_listcomp = on_setcomp = on_dictcomp = _comprehension

    def on_lambda(self, node: ast.Lambda | ast.FunctionDef) -> Value:
        parameters = node.args
        if parameters.defaults or parameters.vararg or parameters.kwonlyargs or getattr(node, "decorator_list", None):
            self.refuse("an inner function has defaults or a decorator", "Make it a method.")
        return self.deferred((self.frame, node), Closure(node, self.frame))

    def on_joinedstr(self, node: ast.JoinedStr) -> Value:
        text = constant("")
        for each in node.values:
            text = self.binary("add", text, self.value(each))
        return text

    def on_formattedvalue(self, node: ast.FormattedValue) -> Value:
        if node.conversion != -1:
            self.unknown_syntax(node)
        return self.helper(
            format, self.value(node.value), self.value(node.format_spec or ast.Constant("", lineno=node.lineno))
        )

    def on_yield(self, node: ast.Yield) -> Value:
        self.frame.on_yield(self.value(node.value))  # type: ignore[misc]
        return NONE

    def on_yieldfrom(self, node: ast.YieldFrom) -> Value:
        self.each(self.value(node.value), self.frame.on_yield)  # type: ignore[arg-type]
        return NONE
