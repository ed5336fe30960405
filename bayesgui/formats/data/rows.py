"""Which rows below the header hold cases, and which are remarks, totals or repeated names."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from bayesgui.formats.data.cells import label_key
from bayesgui.formats.data.distinct import Cells
from bayesgui.formats.data.grid import Grid
from bayesgui.formats.data.numbers import is_number
from bayesgui.model.arrays import Ints
from bayesgui.model.phrasing import counted

_REMARK = re.compile(r"\s*(?://|```|# )")
_RULE = re.compile(r":?-{3,}:?|")
_MOST_FOOTNOTES = 20


def case_rows(
    grid: Grid, first: int, columns: Sequence[Cells], header: Sequence[str], keep_gaps: bool
) -> tuple[Ints, list[str]]:
    """The rows that hold cases, counted from `first`, and a notice of any others with text."""
    lines = grid.lines[first:]
    keep = np.ones(len(lines), bool)
    notices = []

    def leave_out(rows: Ints, what: str) -> None:
        keep[rows] = False
        for row in rows[:1]:
            more = f", and {counted(len(rows) - 1, 'more line')} like it" * (len(rows) > 1)
            notices.append(f"Line {lines[row]} was left out as {what}{more}.")

    empty = _rows_of(grid, columns, [""] * len(columns))
    # With one column, any text could be a case.
    if len(columns) > 1:
        if any(header):
            leave_out(_rows_of(grid, columns, header), "a repeated header")
        lone = np.flatnonzero(grid.widths[first:] == 1)
        leave_out(lone[holding(columns[0], _REMARK.match, lone)], "a remark")
    elif len(lines) and grid.rows(first + len(lines) - 1, 1) == [["```"]]:
        keep[-1] = False
    top = grid.rows(first, 1) if grid.separator == "|" else []
    if top and all(map(_RULE.fullmatch, top[0])):
        keep[0] = False  # the line below the header of a Markdown table
    filled = keep.copy()
    filled[empty] = False
    if len(columns) > 1:
        leave_out(_footnotes(grid, first, columns, np.flatnonzero(filled)), "a note")
        leave_out(_totals(grid, first, columns, np.flatnonzero(filled & keep)), "totals")
    rows = np.flatnonzero(filled & keep)
    return np.flatnonzero(keep[: rows[-1] + 1]) if keep_gaps and len(rows) else rows, notices


def holding(cells: Cells, test: Callable[[str], object], rows: Ints) -> np.ndarray:
    """For each of the rows, whether its raw cell passes the test."""
    some = cells if len(rows) == len(cells.codes) else cells.take(rows)
    passes = np.fromiter((bool(test(text)) for text in some.texts), bool)
    return passes.take(some.codes) if passes.any() else np.zeros(len(rows), bool)


def _rows_of(grid: Grid, columns: Sequence[Cells], wanted: Sequence[str]) -> Ints:
    """The rows that say exactly that."""

    def says(text: str, cell: str) -> bool:
        return grid.text(cell) == text

    rows = np.arange(len(columns[0].codes))
    # Columns with few labels are quick to test, and leave few rows for the others.
    for index in sorted(range(len(columns)), key=lambda index: len(columns[index].texts)):
        if len(rows):
            rows = rows[holding(columns[index], partial(says, wanted[index]), rows)]
    return rows


def _footnotes(grid: Grid, first: int, columns: Sequence[Cells], rows: Ints) -> Ints:
    """The last rows, if an empty one sets them apart and each is only a phrase of its own."""
    start = len(rows)
    for at in range(len(rows) - 1, max(1, len(rows) - _MOST_FOOTNOTES), -1):
        cells = [cell for cell in grid.rows(first + rows[at], 1)[0] if cell]
        if len(cells) > 1 or " " not in cells[0] or not _is_unique(grid, columns, rows[at]):
            break
        start = at if rows[at] > rows[at - 1] + 1 else start
    return rows[start:]


def _totals(grid: Grid, first: int, columns: Sequence[Cells], rows: Ints) -> Ints:
    if len(rows) > 2:
        label, *sums = [cell for cell in grid.rows(first + rows[-1], 1)[0] if cell]
        named = label_key(label).rstrip(":") in ("total", "totals", "grand total", "sum")
        if named and all(map(is_number, sums)) and _is_unique(grid, columns, rows[-1]):
            return rows[-1:]
    return rows[:0]


def _is_unique(grid: Grid, columns: Sequence[Cells], row: int) -> bool:
    """Whether the first text of the row comes nowhere else in its column."""
    cells = next(c for c in columns if grid.text(c.texts[c.codes[row]]))
    return bool(cells.counts[cells.codes[row]] == 1)
