"""Short vectors that a kernel keeps in the processor's registers.

The compiler turns a plain loop into vector instructions only if the loop is long, and the loops of the exact methods
are short. Here a vector is a value with a fixed number of lanes, which LLVM maps to whatever the processor has.
Each function's body says in NumPy what it does, and its decorator says the same in LLVM. Vectors also take
`+ - * / < > >=`, with a vector or a number on the right. No operation is fused or reordered, so that every processor
gives the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from engine.compiled import Function, subkernel

Vector = NDArray[Any]


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype}, {lanes})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes))


def _compiled_as(result: Callable[..., Any], code: Callable[..., Any]) -> Callable[[Function], Function]:
    """`result` maps the arguments' types to the result's, and `code` builds the instructions."""

    def register(function: Function) -> Function:
        type_callable(function)(lambda context: result)
        lower_builtin(function, types.VarArg(types.Any))(code)
        return function

    return register


def _sized(dtype: Any, lanes: Any, times: int = 1) -> _VectorType | None:
    """The number of lanes must be a constant."""
    return _VectorType(dtype, times * lanes.literal_value) if isinstance(lanes, types.IntegerLiteral) else None


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), list(lanes)))


def _spread(context: Any, builder: Any, value: Any, kind: Any, like: _VectorType) -> Any:
    if isinstance(kind, _VectorType):
        return value
    empty, number = context.get_constant_null(like), context.cast(builder, value, kind, like.dtype)
    return _pick(builder, builder.insert_element(empty, number, ir.IntType(32)(0)), [0] * like.lanes)


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: _VectorType) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    at = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [at]), context.get_value_type(kind).as_pointer())


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values, signature.return_type), align=1)


@_compiled_as(lambda array, at, lanes: _sized(array.dtype, lanes), _load)
def load(array: NDArray[Any], at: int, lanes: int) -> Vector:
    """Read from a flat index of a contiguous array. Kernels do not check the bounds."""
    return array.reshape(-1)[at : at + lanes].copy()


def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _address(context, builder, signature, values, signature.args[2]), align=1)
    return context.get_dummy_value()


@_compiled_as(lambda array, at, vector: types.none if vector.dtype == array.dtype else None, _store)
def store(array: NDArray[Any], at: int, vector: Vector) -> None:
    array.reshape(-1)[at : at + len(vector)] = vector


def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
    at = builder.bitcast(_address(context, builder, signature, values, _VectorType(types.uint8, 1)), byte)
    function = builder.module.declare_intrinsic(
        "llvm.prefetch", [byte], ir.FunctionType(ir.VoidType(), [byte, *[word] * 3])
    )
    builder.call(function, [at, word(0), word(2), word(1)])  # to read, into the second cache, as data
    return context.get_dummy_value()


@_compiled_as(lambda array, at: types.none, _prefetch)
def prefetch(array: NDArray[Any], at: int) -> None:
    """Ask for an entry that will soon be read, without waiting for it. Any index is safe."""


def _zeros(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.get_constant_null(signature.return_type)


@_compiled_as(lambda array, lanes: _sized(array.dtype, lanes), _zeros)
def zeros(array: NDArray[Any], lanes: int) -> Vector:
    """Zeros of the array's type."""
    return np.zeros(lanes, array.dtype)


def _larger(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", *values), *values)


@_compiled_as(lambda one, other: one, _larger)
def larger(one: Vector, other: Vector) -> Vector:
    return np.where(one > other, one, other)


def _only(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(values[1], values[0], context.get_constant_null(signature.return_type))


@_compiled_as(lambda vector, where: vector, _only)
def only(vector: Vector, where: Vector) -> Vector:
    """The vector in the lanes where a comparison holds, and 0 in the others."""
    return np.where(where, vector, 0)


def _anywhere(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    bits = ir.IntType(signature.args[0].lanes)
    return builder.icmp_unsigned("!=", builder.bitcast(values[0], bits), bits(0))


@_compiled_as(lambda where: types.boolean, _anywhere)
def anywhere(where: Vector) -> bool:
    return bool(where.any())


def _repeat(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _pick(
        builder, values[0], np.arange(signature.args[0].lanes).repeat(signature.args[1].literal_value).tolist()
    )


@_compiled_as(lambda vector, times: _sized(vector.dtype, times, vector.lanes), _repeat)
def repeat(vector: Vector, times: int) -> Vector:
    return vector.repeat(times)


def _halved(builder: Any, vector: Any, lanes: int) -> Any:
    while (half := vector.type.count // 2) >= lanes:
        vector = builder.fadd(_pick(builder, vector, range(half)), _pick(builder, vector, range(half, 2 * half)))
    return vector


def _fold(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _halved(builder, values[0], signature.return_type.lanes)


@_compiled_as(lambda vector, lanes: _sized(vector.dtype, lanes), _fold)
def fold(vector: Vector, lanes: int) -> Vector:
    """Add up the vector's pieces of this many lanes. Both sizes are powers of two."""
    return np.asarray(vector.reshape(-1, lanes).sum(axis=0))


def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_element(_halved(builder, values[0], 1), ir.IntType(32)(0))


@_compiled_as(lambda vector: vector.dtype, _total)
def total(vector: Vector) -> float:
    return float(vector.sum())


def _define(function: Callable[..., Any], instruction: str) -> None:
    compares = instruction[0] in "<>"

    def result(left: Any, right: Any) -> _VectorType | None:
        if isinstance(left, _VectorType) and (right == left or isinstance(right, types.Number)):
            return _VectorType(types.boolean, left.lanes) if compares else left
        return None

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        both = values[0], _spread(context, builder, values[1], signature.args[1], signature.args[0])
        return builder.fcmp_ordered(instruction, *both) if compares else getattr(builder, instruction)(*both)

    type_callable(function)(lambda context: result)
    lower_builtin(function, _VectorType, types.Any)(code)


for _name in ("add", "sub", "mul"):
    _define(getattr(operator, _name), f"f{_name}")
    _define(getattr(operator, f"i{_name}"), f"f{_name}")
_define(operator.truediv, "fdiv")
_define(operator.lt, "<")
_define(operator.gt, ">")
_define(operator.ge, ">=")


@subkernel
def aligned(size: int, dtype: Any) -> NDArray[Any]:
    """An empty array that starts on a cache line, since a vector that crosses two lines takes twice as long."""
    spare = np.empty(size + 16, dtype)
    skip = (64 - np.int64(spare.ctypes.data) % 64) % 64 // spare.itemsize
    return spare[skip : skip + size]
