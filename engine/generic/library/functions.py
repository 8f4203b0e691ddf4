"""Functions of numbers, and those that reduce a sequence to one value."""

import math
import sys
from typing import Any

from engine.generic.library.mappings import members
from engine.generic.library.primitives import c_function, index_of, ones, refuse, truncated
from engine.generic.library.sequences import sort

_IS_SUM_COMPENSATED = sys.version_info >= (3, 12)


class _Absent:
    """Stands for an argument that was not given."""


def _finite(name: str, *numbers: Any) -> Any:
    result = c_function(name, *numbers)
    if not abs(result) < math.inf and all(abs(each) < math.inf for each in numbers):
        raise ValueError("math domain error, or a result that is too large")
    return result


def _float_divmod(one: Any, two: Any) -> Any:
    quotient = (one - (rest := c_function("fmod", one, two))) / two
    if rest and (two < 0) != (rest < 0):
        rest, quotient = rest + two, quotient - 1
    floor = c_function("floor", quotient)
    return floor + (quotient - floor > 0.5), rest


class Number:
    """What the compiler leaves to the library."""

    def __pow__(self: Any, exponent: Any) -> Any:
        if isinstance(self, float) or isinstance(exponent, float) or exponent < 0:
            return _finite("pow", self, exponent)
        result = 1
        while exponent:
            result, exponent = result * (self if exponent & 1 else 1), exponent >> 1
            self = self * self if exponent else self
        return result

    def __floordiv__(self, other: Any) -> Any:
        return _float_divmod(self, other)[0]

    def __mod__(self, other: Any) -> Any:
        return _float_divmod(self, other)[1]

    def __abs__(self: Any) -> Any:
        return c_function("fabs", self) if isinstance(self, float) else -self if self < 0 else self + 0

    def bit_count(self: Any) -> Any:
        return ones(index_of(abs(self)))

    def bit_length(self: Any) -> int:
        length = 0
        while abs(self) >> length:
            length += 1
        return length


def signed(value: Any, sign: int) -> Any:
    if isinstance(value, (int, float)):
        return value * sign
    return value.__neg__() if sign < 0 else value.__pos__()


def absolute(value: Any) -> Any:
    return value.__abs__()


def length(items: Any) -> Any:
    return items.__len__()


def as_bool(value: Any = False) -> bool:
    return not not value  # noqa: SIM208


def as_float(value: Any) -> Any:
    return value * 1.0 if isinstance(value, (int, float)) else value.__float__()


def rounded(value: Any, digits: Any = None) -> Any:
    if digits is not None:
        refuse("`round` to digits is not compiled", "Write round(100 * x) / 100.")
    return truncated(c_function("roundeven", value) if isinstance(value, float) else value)


def floor(value: Any) -> Any:
    return truncated(c_function("floor", value) if isinstance(value, float) else value)


def ceil(value: Any) -> Any:
    return truncated(c_function("ceil", value) if isinstance(value, float) else value)


def logarithm(value: Any, base: Any = None) -> Any:
    return _finite("log", value) if base is None else _finite("log", value) / _finite("log", base)


def _checked(name: str) -> Any:
    return lambda *numbers: _finite(name, *numbers)


def quotient_and_rest(one: Any, two: Any) -> Any:
    return one // two, one % two


def _best(values: Any, key: Any, default: Any, is_largest: bool) -> Any:
    best = measure = _Absent
    for value in (members(values[0]) if key is None else values[0]) if len(values) == 1 else values:
        if key is None:
            best = value if best is _Absent or (value > best if is_largest else value < best) else best
            continue
        own = key(value)
        if measure is _Absent or (own > measure if is_largest else own < measure):
            best, measure = value, own
    if best is not _Absent:
        return best
    if default is _Absent:
        raise ValueError("min() or max() was given nothing")
    return default


def largest(*values: Any, key: Any = None, default: Any = _Absent) -> Any:
    return _best(values, key, default, True)


def smallest(*values: Any, key: Any = None, default: Any = _Absent) -> Any:
    return _best(values, key, default, False)


def total(items: Any, start: Any = 0) -> Any:
    error = 0.0
    for value in members(items):
        if isinstance(value, float) and isinstance(items, set):
            refuse("a sum of a set of fractions depends on its order", "Sum sorted(...) of it.")
        before, start = start, start + value
        if _IS_SUM_COMPENSATED and isinstance(before, float) and isinstance(value, float):
            error += (before - start) + value if abs(before) >= abs(value) else (value - start) + before
    return start + error if isinstance(start, float) and 0 < abs(error) < math.inf else start


def product(items: Any) -> Any:
    result = 1
    for value in items:
        result *= value
    return result


def is_any(items: Any) -> bool:
    for value in members(items):  # noqa: SIM110
        if value:
            return True
    return False


def are_all(items: Any) -> bool:
    return not any(not value for value in members(items))


def first(items: Any, default: Any = _Absent) -> Any:
    if hasattr(items, "__len__"):
        raise TypeError("next() needs a generator")
    for value in items:
        return value
    if default is _Absent:
        raise StopIteration
    return default


def in_order(items: Any, *, key: Any = None, reverse: bool = False) -> Any:
    return sort(list(members(items) if key is None else items), key, reverse)


REPLACED: dict[Any, Any] = {
    abs: absolute,
    len: length,
    bool: as_bool,
    int: truncated,
    float: as_float,
    round: rounded,
    divmod: quotient_and_rest,
    max: largest,
    min: smallest,
    sum: total,
    any: is_any,
    all: are_all,
    next: first,
    sorted: in_order,
    math.floor: floor,
    math.ceil: ceil,
    math.prod: product,
    math.log: logarithm,
    **{getattr(math, name): _checked(name) for name in ("sqrt", "exp", "log2", "log10", "tanh", "pow")},
}
