"""The one module that imports numba, with faster forms of two parts of the recurrences.

numba's cache notices changes to a kernel's own file only, so clear it after editing this one.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from bayesgui.inference.temporal.recurrences import improve, scratch

REORDER_SUMS = {"reassoc", "contract", "nsz"}
"""Enough for sums to vectorise, while infinities keep their meaning."""


def compile_kernel(kernel: Callable[..., Any], inner: Iterable[Callable[..., Any]]) -> Any:
    for function in inner:
        register_jitable(function)
    return numba.njit(cache=True, nogil=True, fastmath=REORDER_SUMS, error_model="numpy")(kernel)


def _allocate(typing: Any, width: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(numba.float64), size=len(width))

    return numba.types.CPointer(numba.float64)(width), emit


def _improve(typing: Any, width: Any, best: Any, source: Any, i: Any, start: Any, row: Any) -> Any:
    """numba unrolls a short loop but does not vectorise it, so this spells out the vectors."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = cgutils.ir.VectorType(context.get_data_type(numba.float64), len(width))

        def address(at: int) -> Any:
            array = context.make_array(signature.args[at])(context, builder, arguments[at])
            return builder.bitcast(array.data, vector.as_pointer())

        def repeated(at: int) -> Any:
            lanes = vector(None)
            for lane in range(len(width)):
                lanes = builder.insert_element(lanes, arguments[at], cgutils.int32_t(lane))
            return lanes

        scores = builder.fadd(repeated(4), builder.load(address(5), align=8))
        better = builder.fcmp_ordered(">", scores, builder.load(address(1), align=8))
        for place, new in ((address(1), scores), (address(2), repeated(3))):
            builder.store(builder.select(better, new, builder.load(place, align=8)), place, align=8)
        return context.get_dummy_value()

    return numba.void(width, best, source, numba.float64, start, row), emit


_on_stack, _in_one_go = intrinsic(_allocate), intrinsic(_improve)


def _choose_scratch(width: Any, size: Any) -> Any:
    if len(width):
        return lambda width, size: numba.carray(_on_stack(width), len(width))
    return lambda width, size: np.empty(size)


def _choose_improve(width: Any, best: Any, source: Any, i: Any, start: Any, row: Any) -> Any:
    if len(width):
        return lambda width, best, source, i, start, row: _in_one_go(
            width, best, source, i, start, row
        )
    return improve


# Memory on the stack ends with its function, so both must become part of the kernel.
overload(scratch, inline="always", strict=False)(_choose_scratch)
overload(improve, inline="always", strict=False)(_choose_improve)
