"""The cells of a spreadsheet workbook, as text."""

import datetime
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesgui.formats.data.cells import tidy
from bayesgui.formats.data.grid import INNER_BREAK, INNER_SEPARATOR, Grid, check_size, cut
from bayesgui.formats.data.table import NameFinder
from bayesgui.formats.text import read_bytes
from bayesgui.model.errors import FileError, suggestion
from bayesgui.model.progress import Progress

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_CELLS_AT_ONCE = 20_000


def read_sheet(path: Path, wanted: str | None, progress: Progress) -> Grid:
    """The sheet of that name, or else the visible one with most cells."""
    sheet, names = _open(path, wanted, progress)
    if sheet.start is None:
        raise FileError(path, f"The sheet “{sheet.name}” is empty.")
    check_size(str(path), sheet.height, sheet.width)
    blocks = list(_blocks(sheet, progress))
    grid = cut(blocks, sum(map(len, blocks)), INNER_SEPARATOR, str(path), _cell_text)
    others = [name for name in names if name != sheet.name]
    chosen = f"The largest of {len(names)} sheets was read: “{sheet.name}”."
    notices = (chosen,) if others and wanted is None else ()
    return replace(grid, notices=notices, sheets=(sheet.name, *others))


def _open(path: Path, wanted: str | None, progress: Progress) -> "tuple[CalamineSheet, list[str]]":
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path))) as book:
            names = book.sheet_names
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            if wanted is not None:
                if (index := NameFinder(names).find(wanted)) is None:
                    hint = suggestion(wanted, names)
                    raise FileError(path, f"There is no sheet called “{wanted}”.{hint}")
                shown = [names[index]]

            def load(name: str) -> "CalamineSheet":
                progress(0)
                return book.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")

            return max(map(load, shown or names), key=lambda s: s.height * s.width), names
    except (CalamineError, ValueError) as error:
        hint = " If it is text, end its name in .csv." * ("detect" in str(error))
        cause = f"This is not a workbook that can be read ({error}).{hint}"
        raise FileError(path, cause) from error


def _blocks(sheet: "CalamineSheet", progress: Progress) -> Iterator[bytes]:
    rows, done = _rows(sheet), 0
    while some := list(islice(rows, 1 + _CELLS_AT_ONCE // sheet.width)):
        progress(min(1, (done := done + len(some)) / sheet.height))
        lines = (INNER_SEPARATOR.join(map(_written, row)) + "\n" for row in some)
        yield "".join(lines).encode(errors="replace")


def _rows(sheet: "CalamineSheet") -> Iterator[list[Any]]:
    """From the first row of the sheet. A cell that is merged down a column counts in each row."""
    left = sheet.start[1] if sheet.start else 0
    ends: dict[int, dict[int, int]] = {}
    for (top, column), (bottom, right) in sheet.merged_cell_ranges or ():
        if column == right and 0 <= column - left < sheet.width:
            ends.setdefault(top, {})[column - left] = bottom
    merged: dict[int, tuple[int, object]] = {}
    for number, whole in enumerate(sheet.iter_rows()):
        row: list[Any] = whole[-sheet.width :]
        merged |= {at: (bottom, row[at]) for at, bottom in ends.get(number, {}).items()}
        for at, (bottom, cell) in merged.items():
            if number <= bottom:
                row[at] = cell
        yield row


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # a spreadsheet shows no more digits than this
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    text = str(cell).replace("\r\n", "\n")
    return text.replace(INNER_SEPARATOR, " ").replace("\n", INNER_BREAK)


def _cell_text(cell: str) -> str:
    return tidy(cell.replace(INNER_BREAK, "\n"))
