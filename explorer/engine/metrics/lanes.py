"""A numba type for WIDTH numbers that go through each instruction together, and the operations on it.

A kernel gives each lane its own pair of series. LLVM splits the lanes over whatever vector registers the
processor has. `+`, `-`, `*` and `/` work on lanes, and a plain float stands for that float in every lane.
Positions count through the memory of a C-ordered array, and are not checked.

"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model, type_callable

from explorer.engine.core.arrays import Floats
from explorer.engine.core.jit import kernel

F = TypeVar("F", bound=Callable[..., Any])
Lanes: TypeAlias = Any

WIDTH = 16
"""Four AVX2 registers: enough independent work to hide the latency of one cell of a warping table."""
ROOMY = binding.get_host_cpu_features().get("avx512f", False)
"""Whether the registers hold enough lanes for a kernel to take twice the rows at a time. No result changes."""

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_WHOLE = ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def variant(function: F, name: str) -> F:
    """Compile a closure as a kernel with a cache file of its own. It must not allocate."""
    function.__qualname__ = name
    return kernel(_nrt=False)(function)


def inlined(function: F) -> F:
    """Make `function` callable from kernels, at no cost."""
    register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function)
    return function


def whole_lanes(count: int) -> int:
    """`count` rounded up to whole sets of lanes."""
    return -(-count // WIDTH) * WIDTH


def scratch(count: int) -> Floats:
    """Room for `count` sets of lanes, aligned so that no load straddles two cache lines."""
    room = np.zeros(count * WIDTH + 8)
    return room[-room.ctypes.data // 8 % 8 :][: count * WIDTH]


def in_lanes(table: Floats) -> Floats:
    """An array (sets, columns, WIDTH) with a row of `table` in each lane. The last row fills any spare lanes."""
    rows = np.arange(whole_lanes(len(table))).reshape(-1, WIDTH)
    sets = scratch(len(rows) * table.shape[1]).reshape(len(rows), table.shape[1], WIDTH)
    sets[:] = table.take(rows, axis=0, mode="clip").transpose(0, 2, 1)
    return sets


def _widened(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _WHOLE(None))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, args: emit(builder, *(_widened(builder, x) for x in args))


def _unary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda typing, a: (_LANES(a), _lowering(emit)))


def _binary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda typing, a, b: (_LANES(a, b), _lowering(emit)))


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *args: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(args))
        return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64"), args)

    return emit


def _define(operation: Callable[..., Any], emit: Callable[..., Any]) -> None:
    type_callable(operation)(lambda typing: lambda a, b: _LANES if _LANES in (a, b) else None)
    for kinds in (_LANES, _LANES), (_LANES, types.float64), (types.float64, _LANES):
        lower_builtin(operation, *kinds)(_lowering(emit))


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)

every = _unary(lambda builder, a: a)
"""A float in every lane."""
size = _unary(_llvm("fabs"))
least = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
most = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


def _emit_least_by_bits(builder: Any, a: Any, b: Any) -> Any:
    a = builder.bitcast(a, _BITS)
    b = builder.bitcast(b, _BITS)
    return builder.bitcast(builder.select(builder.icmp_signed("<", a, b), a, b), _VECTOR)


least_by_bits = _binary(_emit_least_by_bits)
"""`least` of numbers that are not negative. With AVX-512 it takes units that the arithmetic leaves idle."""
above = _binary(lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">", a, b), _VECTOR))
"""1 where a > b, else 0."""
fused = intrinsic(lambda typing, a, b, c: (_LANES(a, b, c), _lowering(_llvm("fmuladd"))))
"""a × b + c."""
rounded = _unary(_llvm("rint"))
square_root = _unary(_llvm("sqrt"))


def _emit_at_most(builder: Any, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(WIDTH)), ir.IntType(64))


at_most = intrinsic(lambda typing, a, b: (types.int64(a, b), _lowering(_emit_at_most)))
"""A whole number with a bit set for each lane in which a ≤ b."""


def _emit_exponent(builder: Any, a: Any) -> Any:
    biased = builder.trunc(builder.lshr(builder.bitcast(a, _BITS), _BITS(52)), _WHOLE)
    return builder.sitofp(builder.sub(biased, _WHOLE(1023)), _VECTOR)


def _emit_two_to(builder: Any, a: Any) -> Any:
    biased = builder.zext(builder.add(builder.fptosi(a, _WHOLE), _WHOLE(1023)), _BITS)
    return builder.bitcast(builder.shl(biased, _BITS(52)), _VECTOR)


exponent = _unary(_emit_exponent)
"""log2 of a positive number, rounded down; −1023 for 0."""
two_to = _unary(_emit_two_to)
"""2 to a whole power up to 1023; 0 for −1023."""


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
    return builder.load(address, align=8, typ=_VECTOR)


def _emit_spread(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _widened(builder, builder.load(_address(context, builder, signature, args)))


def _emit_store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
    builder.store(_widened(builder, args[2]), address, align=8)
    return context.get_dummy_value()


load = intrinsic(lambda typing, array, at: (_LANES(array, types.intp), _emit_load))
"""The WIDTH numbers from position `at` on."""
spread = intrinsic(lambda typing, array, at: (_LANES(array, types.intp), _emit_spread))
"""The number at position `at`, in every lane."""
store = intrinsic(lambda typing, array, at, value: (types.void(array, types.intp, value), _emit_store))
