"""Let the same functions run as plain Python and compiled by numba.

The rules are plain Python over plain dataclasses, which is how a told game, a designer's variant and a
designer's bot run them. A batch compiles the very same functions over numpy records with the same fields.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar, get_args, get_origin

import numpy as np
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import lower_builtin, overload, type_callable
from numpy.typing import NDArray

from engine.compiled import Function, apart, inner
from engine.duel.table import Hand, Side, Table
from engine.limits import field_types
from engine.pipeline import Part

State = TypeVar("State", Table, Hand)
# The rules allocate nothing, so they need not count references.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "pipeline_class": Part}


def jitable(function: Function) -> Function:
    """Leave a function as plain Python, and let compiled code call it too."""
    return apart(function)


def compiled_as(replacement: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a plain Python function another body in compiled code."""

    def register(function: Function) -> Function:
        overload(function, jit_options=_OPTIONS, strict=False)(lambda *_: replacement)
        return function

    return register


def switch(functions: Sequence[Callable[..., Any]]) -> Callable[[int, tuple[Any, ...]], Any]:
    """Make a call by index. Passing the functions themselves would compile a kernel for each combination."""
    first = functions[0]
    if len(functions) == 1:
        return inner(lambda number, arguments: first(*arguments))
    rest = switch(functions[1:])
    return inner(lambda number, arguments: rest(number - 1, arguments) if number else first(*arguments))


def copy_of(state: State) -> State:
    """Copy a state. Compiled, it lives on the caller's stack, so the caller must not return it."""
    return state.copy()


@type_callable(copy_of)  # type: ignore[untyped-decorator]
def _type_copy(context: Any) -> Any:
    return lambda state: state


@lower_builtin(copy_of, types.Record)  # type: ignore[untyped-decorator]
def _lower_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    record = signature.return_type
    copy = cgutils.alloca_once(builder, context.get_data_type(record))
    copy.align = 64  # a cache line, or its speed would change with its place on the stack
    cgutils.raw_memcpy(builder, copy, arguments[0], context.get_constant(types.intp, record.size), 1)
    return copy


def _keep_held(hand: Any, kind: int) -> None:
    hand.held = hand.held & ~(1 << kind) | (hand.cards[kind] > 0) << kind


@compiled_as(_keep_held)
def recount(hand: Hand, kind: int) -> None:
    """Call this after changing a count. A record has a field for each property, which must be kept true."""


def _keep_occupied(side: Any, slot: int) -> None:
    side.occupied ^= 1 << slot


@compiled_as(_keep_occupied)
def turn_over(side: Side, slot: int) -> None:
    """The same, after a slot was filled or emptied."""


@compiled_as(lambda bits: (trailing_zeros(bits) & 15, bits & bits - 1))
def next_bit(bits: int) -> tuple[int, int]:
    """Return the place of the lowest bit, and the other bits."""
    return (bits & -bits).bit_length() - 1, bits & bits - 1


@cache
def _layout(kind: type) -> np.dtype[Any]:
    """Build the numpy record type for a dataclass of whole numbers and `Annotated[list[item], capacity]` fields."""
    fields: list[Any] = []
    for name, hint in field_types(kind).items():
        if (parts := get_args(hint)) and get_origin(parts[0]) is list:
            (item,), capacity = get_args(parts[0]), parts[1]
            fields.append((name, np.int64 if item is int else _layout(item), (capacity,)))
        else:
            fields.append((name, np.int64))
    fields += [(name, np.int64) for name, each in vars(kind).items() if isinstance(each, property)]
    return np.dtype(fields, align=True)


def _flatten(state: Any, layout: np.dtype[Any], numbers: list[int]) -> None:
    for name in layout.names or ():
        value = getattr(state, name)
        if not isinstance(value, list):
            numbers.append(value)
            continue
        end = len(numbers) + layout[name].itemsize // 8
        if layout[name].base.names is None:
            numbers += value
        else:
            for item in value:
                _flatten(item, layout[name].base, numbers)
        numbers += [0] * (end - len(numbers))


def pack(state: object) -> NDArray[Any]:
    """Convert a dataclass to an array of one record, for a kernel."""
    kind: type = type(state)
    numbers: list[int] = []
    _flatten(state, _layout(kind), numbers)
    return np.array(numbers, dtype=np.int64).view(_layout(kind))
