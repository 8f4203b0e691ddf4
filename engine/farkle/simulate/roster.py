"""Any number of personas in one argument of a kernel.

numba compiles a kernel anew for each length of a tuple, and its lists count references at every look-up. So a roster
is a plain array, in which each row holds one entry as the compiled code lays it out. An entry points into the
persona's own arrays and copies none of them, so those must be kept alive.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from engine.compiled import Ints, frozen, hot
from engine.farkle.simulate.memory import NO_MEMORY, Memory, memory_of
from engine.farkle.simulate.preferences import LISTED_ROWS, list_preferences
from engine.farkle.style import Style
from engine.farkle.tables import Tables

Rows = NDArray[Any]
_WORDS = 256  # in a row


class Entry(NamedTuple):
    style: Style
    memory: Memory
    preferences: Ints
    is_listed: bool  # whether those stand for it


_ENTRY = numba.typeof(Entry(Style(frozen([[0]])), NO_MEMORY, np.zeros((1, 1), np.int64), False))


class Packed(NamedTuple):
    """A roster of one entry, which is valid for as long as this lives. Rosters are joined by `np.concatenate`."""

    rows: Rows
    pointed_at: tuple[Style, Memory, Ints]


def pack(tables: Tables, style: Style) -> Packed:
    rows = np.empty((1, _WORDS), object if numba.config.DISABLE_JIT else np.int64)
    parts = style, memory_of(tables, style), np.empty((LISTED_ROWS, len(tables.throws.points)), np.int64)
    _enter(rows, tables, *parts)
    return Packed(rows, parts)


def entry_at(rows: Rows, place: int) -> Entry:
    return rows[place, 0]  # type: ignore[no-any-return]


def _put(rows: Rows, place: int, entry: Entry) -> None:
    rows[place, 0] = entry


@hot
def _enter(rows: Rows, tables: Tables, style: Style, memory: Memory, preferences: Ints) -> None:
    _put(rows, 0, Entry(style, memory, preferences, list_preferences(tables, style, preferences)))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    layout = context.get_data_type(_ENTRY)
    assert context.get_abi_sizeof(layout) <= 8 * _WORDS
    row = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(row.data, layout.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _load(typing: Any, row: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.unpack_value(builder, _ENTRY, _address(context, builder, signature, values))

    return _ENTRY(row), code


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing: Any, row: Any, entry: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        context.pack_value(builder, _ENTRY, values[1], _address(context, builder, signature, values))

    # An entry with a field of another type is converted, or refused.
    return types.none(row, _ENTRY), code


overload(entry_at, strict=False, jit_options={"_nrt": False, "forceinline": True})(
    lambda rows, place: lambda rows, place: _load(rows[place])
)
overload(_put, strict=False, jit_options={"_nrt": False})(
    lambda rows, place, entry: lambda rows, place, entry: _store(rows[place], entry)
)
