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
from engine.farkle.simulate.rolls import Rolls
from engine.farkle.style import Style
from engine.farkle.tables import Tables
from engine.farkle.throws import Throws

_WORDS = 512  # in a row


class Entry(NamedTuple):
    tables: Tables  # for its own dice
    rolls: Rolls
    style: Style
    memory: Memory
    preferences: Ints
    is_listed: bool  # whether those stand for it


class Packed(NamedTuple):
    """A roster of one entry, which is valid for as long as this lives. Rosters are joined by `np.concatenate`."""

    rows: Ints
    pointed_at: tuple[Tables, Rolls, Style, Memory, Ints]


def pack(tables: Tables, rolls: Rolls, style: Style) -> Packed:
    rows, preferences = np.empty((1, _WORDS), np.int64), np.empty((LISTED_ROWS, len(rolls.first_option)), np.int64)
    parts = tables, rolls, style, memory_of(tables, style, rolls), preferences
    _enter(rows, *parts)
    return Packed(rows, parts)


@hot
def _enter(rows: Ints, tables: Tables, rolls: Rolls, style: Style, memory: Memory, preferences: Ints) -> None:
    is_listed = list_preferences(tables, style, rolls.first_option, preferences)
    _store(rows[0], Entry(tables, rolls, style, memory, preferences, is_listed))


@inner
def entry_in(row: Ints) -> Entry:
    return _load(row)  # type: ignore[no-any-return]


def _entry_type() -> Any:
    small, indexes, ints = frozen([], np.uint16), frozen([], np.uint32), frozen([])
    by_hand, by_class = (small, small, indexes, small, indexes, indexes), (indexes, indexes, frozen([], np.float64))
    throws = Throws._make([*by_hand, *by_class, small, indexes, small, ints, small, small])
    tables = Tables._make([kind() for kind in list(Tables.__annotations__.values())[:-1]] + [throws])
    rolls = Rolls(False, small, ints, indexes, small)
    return numba.typeof(Entry(tables, rolls, Style(frozen([[0]])), NO_MEMORY, np.zeros((1, 1), np.int64), False))


def _address(context: Any, builder: Any, entry: Any, row_type: Any, row: Any) -> Any:
    layout = context.get_data_type(entry)
    assert context.get_abi_sizeof(layout) <= 8 * _WORDS
    return builder.bitcast(context.make_array(row_type)(context, builder, row).data, layout.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _load(typing: Any, row: Any) -> Any:
    kind = _entry_type()

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.unpack_value(builder, kind, _address(context, builder, kind, row, values[0]))

    return kind(row), code


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing: Any, row: Any, entry: Any) -> Any:
    kind = _entry_type()

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        context.pack_value(builder, kind, values[1], _address(context, builder, kind, row, values[0]))

    # An entry with a field of another type is converted, or refused.
    return types.none(row, kind), code
