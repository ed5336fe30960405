"""Rows of raw cells, before anything is known about headers or columns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bayesgui.formats.data.distinct import LONGEST, Cells, distinct
from bayesgui.model.arrays import Ints
from bayesgui.model.errors import TooLarge
from bayesgui.model.progress import Progress

MAX_CELLS = 250_000_000
MAX_COLUMNS = 50_000
MAX_BYTES = 2**31 - 2**10
INNER_SEPARATOR, INNER_BREAK = "\x1f", "\x1e"
"""What stands in for a separator and for a line break inside a cell."""
_CELLS_AT_ONCE = 6_000_000


@dataclass(frozen=True, eq=False)
class Grid:
    content: memoryview
    """All the text in UTF-8, and `LONGEST` spare bytes."""
    edges: Ints
    """By column, then row: where a cell starts in `content`. One more column ends the last."""
    lines: Ints
    widths: Ints
    """How many cells each row really had."""
    text: Callable[[str], str]
    """What a raw cell says. It is applied to distinct cells only, which are usually few."""
    separator: str = ""
    notices: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.edges) - 1

    def rows(self, start: int, count: int) -> list[list[str]]:
        text, content = cache(self.text), self.content
        return [
            [text(str(content[at : end - 1], "utf-8")) for at, end in pairwise(edges)]
            for edges in self.edges[:, start : start + count].T.tolist()
        ]

    def columns(self, first: int, progress: Progress) -> Iterator[Cells]:
        """From the row `first` on."""
        step = max(1, _CELLS_AT_ONCE // max(1, len(self.lines)))
        for start in range(0, self.width, step):
            some = distinct(self.content, self.edges[start : start + step + 1, first:])
            for index, cells in enumerate(some, start):
                progress(index / self.width)
                yield cells


def cut(
    blocks: Iterable[bytes],
    most_bytes: int,
    separator: str,
    source: str,
    text: Callable[[str], str],
) -> Grid:
    """The grid of blocks of whole lines, in which every separator ends a cell."""
    if most_bytes > MAX_BYTES:
        raise TooLarge(f"{source} holds over 2 GB of text, which is the limit.")
    content = np.zeros(most_bytes + LONGEST, np.uint8)
    parts, widths = list[Ints](), [np.zeros(0, np.intp)]
    rows = width = size = 0
    for block in blocks:
        letters = np.frombuffer(block, np.uint8)
        breaks = letters == ord("\n")
        ends = np.flatnonzero(breaks | (letters == ord(separator)))
        lasts = _last_cells(breaks, ends)
        widths.append(np.diff(lasts, prepend=-1))
        rows, width = rows + len(lasts), max(width, most := int(widths[-1].max()))
        check_size(source, rows, width)
        starts = np.empty(len(ends) + 1, np.int32)
        starts[0] = size
        np.add(ends, size + 1, out=starts[1:], casting="unsafe")
        if len(ends) == most * len(lasts):
            parts.append(sliding_window_view(starts, most + 1)[::most].T)
        else:
            places = np.minimum(np.arange(most + 1)[:, None] - widths[-1], 0)
            parts.append(starts.take(places + lasts + 1))
        content[size : size + len(block)] = letters
        size += len(block)
    edges = np.empty((width + 1, rows), np.int32)
    while parts:
        part = parts.pop()
        block_rows = slice(rows - part.shape[1], rows)
        edges[: len(part), block_rows], edges[len(part) :, block_rows] = part, part[-1]
        rows = block_rows.start
    return Grid(content.data, edges, np.arange(edges.shape[1]) + 1, np.concatenate(widths), text)


def _last_cells(breaks: np.ndarray, ends: Ints) -> Ints:
    """Which cells end a line. Usually the lines are all of one width, which is quick to check."""
    width, rest = divmod(len(ends), int(np.count_nonzero(breaks)))
    lasts = np.arange(width - 1, len(ends), width)
    return lasts if not rest and breaks[ends[lasts]].all() else np.flatnonzero(breaks[ends])


def check_size(source: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise TooLarge(
            f"{source} has {rows:,} rows of up to {columns:,} cells. The limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )
