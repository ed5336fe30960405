"""Running a recurrence over many steps: compiled when that repays the wait, and in chunks.

A kernel is a plain function `kernel(begin, end, ...)` that works through those steps.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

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


def prepared(kernel: Callable[..., T], operations: float) -> Callable[..., T]:
    """The kernel in the form that will be through with so much work soonest."""
    if operations <= (WORTH_CALLING if kernel in _compiled else WORTH_IMPORTING):
        return np.errstate(all="ignore")(kernel)
    if kernel not in _compiled:
        from bayesgui.inference.temporal.machine_code import compile_kernel

        _compiled[kernel] = compile_kernel(kernel, _inner)
        _inner.clear()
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
