"""Any number of personas in one argument of a kernel.

numba compiles a kernel anew for each length of a tuple, and its lists count references at every look-up. So a roster
is a plain array, in which each row holds one entry as the compiled code lays it out. An entry points into the
persona's own arrays and copies none of them, so those must be kept alive.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic

from engine.compiled import Ints, frozen, hot, inner
from engine.farkle.simulate.memory import NO_MEMORY, Memory, memory_of
from engine.farkle.simulate.preferences import LISTED_ROWS, list_preferences
from engine.farkle.style import Style
from engine.farkle.tables import Tables

_WORDS = 256  # in a row


class Entry(NamedTuple):
    style: Style
    memory: Memory
    preferences: Ints
    is_listed: bool  # whether those stand for it


_ENTRY = numba.typeof(Entry(Style(frozen([[0]])), NO_MEMORY, np.zeros((1, 1), np.int64), False))


class Packed(NamedTuple):
    """A roster of one entry, which is valid for as long as this lives. Rosters are joined by `np.concatenate`."""

    rows: Ints
    pointed_at: tuple[Style, Memory, Ints]


def pack(tables: Tables, style: Style) -> Packed:
    rows = np.empty((1, _WORDS), np.int64)
    parts = style, memory_of(tables, style), np.empty((LISTED_ROWS, len(tables.throws.points)), np.int64)
    _enter(rows, tables, *parts)
    return Packed(rows, parts)


@hot
def _enter(rows: Ints, tables: Tables, style: Style, memory: Memory, preferences: Ints) -> None:
    _store(rows[0], Entry(style, memory, preferences, list_preferences(tables, style, preferences)))


@inner
def entry_at(rows: Ints, place: int) -> Entry:
    return _load(rows[place])  # type: ignore[no-any-return]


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
