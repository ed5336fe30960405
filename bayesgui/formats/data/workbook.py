"""The cells of a spreadsheet workbook, as text."""

import datetime
from pathlib import Path

import numpy as np

from bayesgui.formats.data.grid import Grid, check_size
from bayesgui.formats.data.table import NameFinder
from bayesgui.model.errors import FileError, suggestion
from bayesgui.model.progress import Progress

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ROWS_AT_ONCE = 1000


def read_sheet(path: Path, wanted: str | None, progress: Progress) -> Grid:
    """The sheet of that name, or else the one with most cells."""
    import polars as pl
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = book.sheet_names
            index = None if wanted is None else NameFinder(names).find(wanted)
            if wanted is not None and index is None:
                hint = suggestion(wanted, names)
                raise FileError(path, f"There is no sheet called “{wanted}”.{hint}")
            sheets = map(book.get_sheet_by_name, names if index is None else [names[index]])
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except OSError as error:
        raise FileError(path, f"{error.strerror or error}.") from error
    except (CalamineError, ValueError) as error:
        raise FileError(path, f"This is not a workbook that can be read ({error}).") from error
    if sheet.start is None:
        raise FileError(path, f"The sheet “{sheet.name}” is empty.")
    check_size(str(path), sheet.height, sheet.width)
    schema = {str(index): pl.String for index in range(sheet.width)}
    frames, rows = [], []
    for number, row in enumerate(sheet.iter_rows()):
        rows.append([_text(cell) for cell in row[-sheet.width :]])
        if len(rows) == _ROWS_AT_ONCE:
            progress(min(1, number / sheet.height))
            frames.append(pl.DataFrame(rows, schema, orient="row"))
            rows = []
    frame = pl.concat([*frames, pl.DataFrame(rows, schema, orient="row")])
    others = [name for name in names if name != sheet.name]
    chosen = f"The largest of {len(names)} sheets was read: “{sheet.name}”."
    return Grid(
        frame.get_columns(),
        np.arange(1, frame.height + 1),
        np.full(frame.height, frame.width),
        notices=(chosen,) if others and wanted is None else (),
        sheets=(sheet.name, *others),
    )


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # a spreadsheet shows no more digits than this
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)
