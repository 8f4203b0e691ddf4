"""Python's operators and attributes, for values of every kind."""

import dataclasses
import enum
import inspect
import operator
import struct
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from engine.generic.compiler.flow import Value, Word, constant, flag, number, packed
from engine.generic.compiler.kinds import FLOAT, INT, Constant, Kind, Number, Reference, Tuple, leaves
from engine.generic.compiler.numbers import Numbers
from engine.generic.compiler.sources import is_ours
from engine.generic.library import functions, sequences

UNKNOWN = object()
_REFLECTED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq"}
_METHODS: dict[type, type] = {
    list: sequences.List,
    tuple: sequences.Sequence,
    str: sequences.Text,
    memoryview: sequences.Cells,
    int: functions.Number,
    float: functions.Number,
}
_OTHERWISE = "Write it with whole numbers, tuples and lists."


class Bound(NamedTuple):
    """A method with its object."""

    function: Any
    owner: Any


class Deferred:
    """A generator or an inner function, which exists only while compiling."""


def python_class(kind: Kind) -> type:
    stands_for: type = getattr(kind.cls, "stands_for", kind.cls)
    return stands_for


def _is_object(kind: Kind) -> bool:
    return isinstance(kind, Reference) and kind.cls not in (list, tuple)


def class_attribute(cls: type, name: str) -> Any:
    """As the class or its library twin defines it. Of the built-in classes, only the twins have attributes here."""
    for each in cls.__mro__[:-1]:
        for owner in _METHODS[each].__mro__[:-1] if each in _METHODS else [each]:
            if name in vars(owner) and owner.__module__ != "builtins":
                return vars(owner)[name]
    return UNKNOWN


def known(value: Value) -> Any:
    """Its value in Python, if that is known while compiling."""
    if len(value.type) != 1 or any(isinstance(word, str) for word in value.words):
        return UNKNOWN
    if isinstance(kind := value.kind, Constant):
        return UNKNOWN if isinstance(kind.value, Deferred) else kind.value
    if isinstance(kind, Number):
        return struct.unpack("d", struct.pack("q", *value.words))[0] if kind == FLOAT else kind.cls(*value.words)
    items = [known(each) for each in value.items]
    if any(each is UNKNOWN for each in items):
        return UNKNOWN
    return tuple(items) if kind.cls is tuple else slice(*items) if kind.cls is sequences.Slice else UNKNOWN


def _example(value: Value) -> Any:
    """Some value of this kind, on which Python can be asked whether it allows an operation."""
    if (own := known(value)) is not UNKNOWN:
        return own
    cls = python_class(value.kind)
    if cls in (bool, int, float):
        return cls(1)
    if cls in (list, tuple, dict, set):
        return cls()
    return object.__new__(cls) if isinstance(value.kind, Reference) and cls is value.kind.cls else UNKNOWN


def is_told_by_tag(value: Value, other: Value) -> bool:
    """Whether it equals the other only if their tags do. A member of an IntEnum also equals a number."""
    is_constant = all(isinstance(kind, Constant) for kind in value.type)
    return is_constant and not any(
        _is_mixed_enum(kind) or _has_own_equality(kind) for kind in (*value.type, *other.type)
    )


def _has_own_equality(kind: Kind) -> bool:
    file = getattr(getattr(kind.cls.__eq__, "__code__", None), "co_filename", "<")
    return not file.startswith("<") and not is_ours(file)


def _is_mixed_enum(kind: Kind) -> bool:
    return issubclass(kind.cls, enum.Enum) and issubclass(kind.cls, int | str)


def bare(value: Value) -> Value:
    """A member of an IntEnum or a StrEnum as its value."""
    if isinstance(kind := value.kind, Constant) and _is_mixed_enum(kind):
        return (constant if issubclass(kind.cls, str) else number)(kind.value.value)
    return value


class Operators(Numbers):
    site: object = None  # the expression that is being compiled, in its frame

    @abstractmethod
    def call(self, callee: Value, arguments: Sequence[Value], keywords: Mapping[str, Value] = {}) -> Value: ...

    def not_possible(self, what: str, operation: Callable[..., Any], *values: Value) -> NoReturn:
        """Fail as Python would, or else refuse."""
        examples = [_example(each) for each in values]
        if all(each is not UNKNOWN for each in examples):
            try:
                operation(*examples)
            except (TypeError, AttributeError) as error:
                self.fail(type(error), str(error))
            except (LookupError, ValueError, ArithmeticError):
                pass  # only the example is at fault
        kinds = " and ".join(python_class(each.kind).__name__.lower() for each in values)
        self.refuse(f"{what} is not compiled for {kinds}", _OTHERWISE)

    def worked_out(self, operation: Callable[..., Any], *values: Value) -> Value | None:
        """Let Python do it now, if all is known."""
        arguments = [known(each) for each in values]
        if any(each is UNKNOWN for each in arguments):
            return None
        try:
            result = operation(*arguments)
        except (TypeError, LookupError, ValueError, ArithmeticError) as error:
            self.fail(type(error), *map(str, error.args))
        if type(result) in (list, tuple):
            return self.list_of(self.site, [self.lifted(each) for each in result], type(result))
        return self.lifted(result)

    def special(self, name: str, owner: Value, *others: Value) -> Value | None:
        """Call a method such as `__add__`, if the object has it."""
        method = class_attribute(owner.kind.cls, f"__{name}__")
        if not inspect.isfunction(method):
            return None
        if name in _REFLECTED and dataclasses.is_dataclass(owner.kind.cls) and method.__code__.co_filename[0] == "<":
            if others[0].kind.cls is not owner.kind.cls:
                return None
            names = [each.name for each in dataclasses.fields(owner.kind.cls) if each.compare]
            one, two = (packed(self.attribute(each, n) for n in names) for each in (owner, others[0]))
            return self.binary(name, one, two)
        return self.call(constant(method), [owner, *others])

    def binary(self, name: str, one: Value, two: Value, in_place: bool = False) -> Value:
        """`name` is that of a function in `operator`."""
        if name == "eq" and (is_told_by_tag(one, two) or is_told_by_tag(two, one)):
            return flag(self.test("eq", one.tag, two.tag))
        if name in _REFLECTED and len(one.type) > 1 and all(kind.cls is str for kind in (*one.type, *two.type)):
            texts = sorted(known(Value((kind,))) for kind in (*one.type, *two.type))  # spares a case for each pair
            one, two = (self.cases(each, lambda text: number(texts.index(known(text)))) for each in (one, two))
        return self.all_cases([one, two], lambda a, b: self._binary(name, bare(a), bare(b), in_place))

    def _binary(self, name: str, one: Value, two: Value, in_place: bool) -> Value:
        operation = getattr(operator, f"__{name}__")
        are_numbers = isinstance(one.kind, Number) and isinstance(two.kind, Number)
        result = (
            self.worked_out(operation, one, two)
            or (self.arithmetic(name, one, two) if are_numbers else None)
            or (self.special(f"i{name}", one, two) if in_place else None)
            or (self.special(name, one, two) if are_numbers or not isinstance(one.kind, Number) else None)
            or self.special(_REFLECTED.get(name, f"r{name}"), two, one)
        )
        if result is None and name == "mod" and one.kind.cls is str:
            self.refuse("a string is made from a value that varies", "Use a tuple.")
        if result is None and name == "eq":
            return self._is(one, two) if one.kind.cls is two.kind.cls else flag(0)
        return result or self.not_possible(f"the operator `{name}`", operation, one, two)

    def identical(self, one: Value, two: Value) -> Value:
        if any(all(isinstance(kind, Constant) for kind in each.type) for each in (one, two)):
            return flag(self.test("eq", one.tag, two.tag))
        return self.all_cases([one, two], self._is)

    def _is(self, one: Value, two: Value) -> Value:
        if one.tag != two.tag or isinstance(one.kind, Constant):
            return flag(int(one.tag == two.tag))
        if isinstance(one.kind, Tuple) or one.kind.cls in (int, float, tuple) or two.kind == INT:
            self.refuse("`is` is not compiled for numbers and tuples", "Compare them with ==.")
        return flag(self.test("eq", one.words[0], two.words[0]))

    def negation(self, word: Word) -> Word:
        return int(not word) if isinstance(word, int) else self.op("xor", word, 1)

    def truth(self, value: Value) -> Word:
        def of(value: Value) -> Value:
            if (own := known(value)) is not UNKNOWN:
                return number(bool(own))
            if isinstance(value.kind, Number):
                return flag(self.is_nonzero(value))
            result = self.special("bool", value) or self.special("len", value)
            return flag(self.truth(result) if result else 1)

        return self.cases(value, of).words[0]

    def protocol(self, name: str, operation: Callable[..., Any], owner: Value, *others: Value) -> Value:
        """An operation that an object has a special method for, such as `getitem`."""

        def by_method(owner: Value, *others: Value) -> Value:
            return self.special(name, owner, *others) or self.not_possible(f"`{name}`", operation, owner, *others)

        def of(owner: Value) -> Value:
            if not isinstance(owner.kind, Constant):
                return by_method(owner, *others)
            return self.all_cases([owner, *others], lambda *all_: self.worked_out(operation, *all_) or by_method(*all_))

        return self.cases(owner, of)

    def index(self, value: Value) -> Word:
        """A value that has to be a whole number."""

        def of(value: Value) -> Value:
            return value if value.tag == INT.tag else self.not_possible("an index", operator.index, value)

        return self.cases(value, lambda each: of(bare(each))).words[0]

    def attribute(self, owner: Value, name: str) -> Value:
        return self.cases(owner, lambda each: self._attribute(each, name))

    def _attribute(self, owner: Value, name: str) -> Value:
        kind = owner.kind
        if isinstance(kind, Tuple) and name in getattr(kind.cls, "_fields", ()):
            return owner.items[kind.cls._fields.index(name)]  # type: ignore[attr-defined]
        if _is_object(kind):
            is_ours = kind.cls.__module__.startswith("engine.")  # which set all that they read
            is_set = 1 if is_ours and name in self.shape(owner.reference).fields else self.is_set(owner, name)
            inherited = partial(self.bound, class_attribute(kind.cls, name), owner, name)
            return self.either(is_set, partial(self.field, owner, name), inherited)
        if not isinstance(kind, Constant) or inspect.isfunction(class_attribute(kind.cls, name)):
            return self.bound(class_attribute(kind.cls, name), owner, name)
        if not hasattr(kind.value, name):
            self.not_possible(f"`.{name}`", operator.attrgetter(name), owner)
        if isinstance(kind.value, str) and callable(getattr(kind.value, name)):
            return packed([constant(getattr(str, name)), owner], Bound)
        if inspect.ismethod(found := getattr(kind.value, name)):
            return packed([constant(found.__func__), self.lifted(found.__self__)], Bound)
        return self.lifted(found)

    def bound(self, found: Any, owner: Value, name: str) -> Value:
        """What an attribute of a class gives for one of its objects."""
        if found is UNKNOWN or inspect.ismemberdescriptor(found):
            if _is_object(owner.kind) and python_class(owner.kind) is owner.kind.cls and not name.startswith("__"):
                self.fail(AttributeError, f"{owner.kind.cls.__name__!r} object has no attribute {name!r}")
            self.not_possible(f"`.{name}`", operator.attrgetter(name), owner)
        if isinstance(found, property):
            return self.call(constant(found.fget), [owner])
        if isinstance(found, staticmethod):
            return constant(found.__func__)
        if isinstance(found, classmethod):
            return packed([constant(found.__func__), constant(owner.kind.cls)], Bound)
        if inspect.isfunction(found):
            return packed([constant(found), owner], Bound)
        if hasattr(found, "__get__"):
            self.refuse(f"the decorator of `{name}` is not compiled", "Leave it out.")
        return self.lifted(found)

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        def of(owner: Value) -> None:
            if not _is_object(kind := owner.kind):
                self.refuse(f"`.{name}` is set on something that all games share", "Keep it in an attribute of self.")
            if isinstance(found := class_attribute(kind.cls, name), property) and found.fset:
                self.call(constant(found.fset), [owner, value])
            elif isinstance(found, property) or kind.cls.__setattr__ is not object.__setattr__:  # type: ignore[comparison-overlap]
                self.refuse(f"`.{name}` cannot simply be set", "Make it a plain attribute.")
            else:
                self.note_change(owner, name)
                self.set_field(owner, name, self.storable(value))

        self.cases(owner, of)

    def storable(self, value: Value) -> Value:
        if is_deferred(value):
            self.refuse("a generator or an inner function is kept for later", "Keep a list, or call a method.")
        return value


def is_deferred(value: Value) -> bool:
    return any(isinstance(kind, Constant) and isinstance(kind.value, Deferred) for kind, _ in leaves(value.type))
