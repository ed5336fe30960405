"""Running a recurrence over many steps: compiled when that repays the wait, and in chunks.

A kernel is a plain function `kernel(begin, end, ...)` that works through those steps.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

import numpy as np

from bayesgui.model.arrays import Floats
from bayesgui.model.progress import Progress

T = TypeVar("T")

WORTH_IMPORTING = 400_000
"""Python gets through this many operations sooner than numba loads."""
WORTH_CALLING = 4_000
"""Below this, even a kernel that is loaded is left alone, as new arguments may compile anew."""
CHUNK = 4_000_000
"""Operations between two reports of progress."""

_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_inner: list[Callable[..., Any]] = []


def inner(function: Callable[..., T]) -> Callable[..., T]:
    """Marks a function that kernels of the same file call."""
    _inner.append(function)
    return function


def scratch(width: tuple[int, ...], size: int) -> Floats:
    """An array for a kernel's own use. If `width` is as long, it can live in registers."""
    return np.empty(size)


def prepared(kernel: Callable[..., T], operations: float) -> Callable[..., T]:
    """The kernel in the form that will be through with so much work soonest."""
    if operations <= (WORTH_CALLING if kernel in _compiled else WORTH_IMPORTING):
        return np.errstate(all="ignore")(kernel)
    if kernel not in _compiled:
        numba = _numba()
        while _inner:
            numba.extending.register_jitable(_inner.pop())
        # Sums may be reordered, so that they vectorise. Infinities keep their meaning.
        flags = {"reassoc", "contract", "nsz"}
        jit = numba.njit(cache=True, nogil=True, fastmath=flags, error_model="numpy")
        _compiled[kernel] = jit(kernel)
    return _compiled[kernel]


def chunks(
    steps: int, cost: float, progress: Progress, backwards: bool = False
) -> Iterator[tuple[int, int]]:
    """Ranges of steps, with progress before each. `cost` is the operations of one step."""
    size = max(1, int(CHUNK / cost))
    begins = range(0, steps, size)
    for done, begin in enumerate(reversed(begins) if backwards else begins):
        progress(done / len(begins))
        yield begin, min(begin + size, steps)


@cache
def _numba() -> Any:
    """The library, taught to put a `scratch` of known size on the stack."""
    import numba.extending

    def allocate(context: Any, width: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            number = context.get_data_type(numba.float64)
            return numba.core.cgutils.alloca_once(builder, number, size=len(width))

        return numba.types.CPointer(numba.float64)(width), emit

    on_stack, carray = numba.extending.intrinsic(allocate), numba.carray

    def choose(width: Any, size: Any) -> Any:
        if len(width):
            return lambda width, size: carray(on_stack(width), len(width))
        return lambda width, size: np.empty(size)

    # Memory on the stack ends with its function, so this must become part of the kernel.
    numba.extending.overload(scratch, inline="always", strict=False)(choose)
    return numba
