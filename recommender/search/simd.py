"""The few machine operations that the search needs and Numba cannot spell.

They are written in portable LLVM, which picks the instructions for the processor at hand.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from recommender.workers import Decorator

intrinsic: Decorator = extending.intrinsic

BLOCK = 32
STRIDE = 8

_FLOAT, _INT, _LONG = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_BLOCK = ir.VectorType(_FLOAT, BLOCK)


def _data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _addresses(context: Any, builder: Any, signature: Any, args: Any, *, at: int) -> list[Any]:
    """For each array argument, the address of its element at the index in argument `at`."""
    return [
        builder.gep(_data(context, builder, kind, value), [args[at]])
        for kind, value in zip(signature.args, args, strict=True)
        if isinstance(kind, types.Array)
    ]


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading array[index] into the cache. The index may lie outside the array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (address,) = _addresses(context, builder, signature, args, at=1)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep, is_data = _INT(0), _INT(3), _INT(1)
        pointer = builder.bitcast(address, cgutils.voidptr_t)
        builder.call(function, [pointer, for_reading, keep, is_data])

    return types.void(array, types.int64), emit


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit of a mask that is not zero."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(
        args[0], cgutils.true_bit
    )


def _as_block(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, _BLOCK.as_pointer())


def _products(builder: Any, addresses: list[Any]) -> Any:
    return builder.fmul(*(builder.load(_as_block(builder, at), align=4) for at in addresses))


@intrinsic
def reaching(_: Any, values: Any, scales: Any, first: Any, bar: Any) -> Any:
    """A mask with bit k set where values[first + k] * scales[first + k] >= bar, for a BLOCK."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        products = _products(builder, _addresses(context, builder, signature, args, at=2))
        bar = builder.insert_element(_BLOCK(None), args[3], _INT(0))
        bars = builder.shuffle_vector(bar, bar, ir.VectorType(_INT, BLOCK)(None))
        reached = builder.fcmp_ordered(">=", products, bars)
        return builder.zext(builder.bitcast(reached, ir.IntType(BLOCK)), _LONG)

    return types.int64(values, scales, types.int64, types.float32), emit


@intrinsic
def keep_greater(_: Any, lanes: Any, values: Any, scales: Any, first: Any) -> Any:
    """lanes[k] = max(lanes[k], values[first + k] * scales[first + k]), for a BLOCK."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        new = _products(builder, _addresses(context, builder, signature, args, at=3)[1:])
        at = _as_block(builder, _data(context, builder, signature.args[0], args[0]))
        old = builder.load(at, align=4)
        builder.store(builder.select(builder.fcmp_ordered(">", new, old), new, old), at, align=4)

    return types.void(lanes, values, scales, types.int64), emit


@intrinsic
def clear_block(_: Any, values: Any, first: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (address,) = _addresses(context, builder, signature, args, at=1)
        builder.store(_BLOCK(None), _as_block(builder, address), align=4)

    return types.void(values, types.int64), emit


@intrinsic
def add_stride(_: Any, sums: Any, entries: Any, first: Any, factor: Any) -> Any:
    """sums[e.other] += factor * e.weight, for STRIDE entries from `first` with distinct others.

    All loads come before any store. A compiler cannot know that this is safe, and without it each
    load waits for the store before it, which makes the loop over twice as slow on some processors.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        base = _data(context, builder, signature.args[0], args[0])
        entry = _addresses(context, builder, signature, args, at=2)[1]
        others, weights = (builder.bitcast(entry, kind.as_pointer()) for kind in (_INT, _FLOAT))
        updates = []
        for step in range(STRIDE):
            other = builder.load(builder.gep(others, [_LONG(2 * step)]))
            weight = builder.load(builder.gep(weights, [_LONG(2 * step + 1)]))
            address = builder.gep(base, [builder.zext(other, _LONG)])
            total = builder.fadd(builder.load(address), builder.fmul(weight, args[3]))
            updates.append((total, address))
        for total, address in updates:
            builder.store(total, address)

    return types.void(sums, entries, types.int64, types.float32), emit
