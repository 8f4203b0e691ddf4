"""Any number of personas in one argument of a kernel.

numba compiles a kernel anew for each length of a tuple, and its lists count references at every look-up. So a roster
is a plain array, in which each row holds one entry as the compiled code lays it out. An entry points into the
persona's own arrays and copies none of them, so the roster keeps those alive.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from engine.compiled import frozen, hot
from engine.farkle.simulate.memory import NO_MEMORY, Memory, memory_of
from engine.farkle.style import Style
from engine.farkle.tables import Tables

Rows = NDArray[Any]
_WORDS = 256  # in a row


class Entry(NamedTuple):
    style: Style
    memory: Memory


_ENTRY = numba.typeof(Entry(Style(frozen([[0]])), NO_MEMORY))


class Roster:
    """Kernels take its `rows`, which are valid for as long as it lives."""

    def __init__(self, tables: Tables, styles: Sequence[Style]) -> None:
        self._entries = [Entry(style, memory_of(tables, style)) for style in styles]
        self.rows: Rows = np.empty((len(styles), _WORDS), object if numba.config.DISABLE_JIT else np.int64)
        for place, entry in enumerate(self._entries):
            _enter(self.rows, place, entry)


def entry_at(rows: Rows, place: int) -> Entry:
    return rows[place, 0]  # type: ignore[no-any-return]


def _put(rows: Rows, place: int, entry: Entry) -> None:
    rows[place, 0] = entry


@hot
def _enter(rows: Rows, place: int, entry: Entry) -> None:
    _put(rows, place, entry)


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
