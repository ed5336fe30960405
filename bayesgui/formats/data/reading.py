"""Reading a table of data from a file or from pasted text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bayesgui.formats.data.columns import ColumnReader
from bayesgui.formats.data.delimited import split_text, without_comments
from bayesgui.formats.data.grid import Grid
from bayesgui.formats.data.header import column_names, find_header, is_units
from bayesgui.formats.data.numbers import decimal_mark
from bayesgui.formats.data.roles import holds_row_numbers
from bayesgui.formats.data.rows import case_rows, holding
from bayesgui.formats.data.table import Data, NameFinder, ReadOptions, Role, unknown_column
from bayesgui.formats.data.workbook import read_sheet
from bayesgui.formats.suffixes import WORKBOOK_SUFFIXES
from bayesgui.formats.text import read_text
from bayesgui.model.errors import Error, FileError
from bayesgui.model.network import Network
from bayesgui.model.phrasing import counted
from bayesgui.model.progress import Progress, part, silent

DEFAULTS = ReadOptions()
_HEAD_CELLS = 2000


def read_data(path: Path, options: ReadOptions = DEFAULTS, progress: Progress = silent) -> Data:
    """A CSV, TSV or Netica case file, or a sheet of a workbook."""
    splitting, understanding = part(progress, 0, 2), part(progress, 1, 2)
    return _understand(_grid(Path(path), options, splitting), str(path), options, understanding)


def parse_data(
    text: str,
    options: ReadOptions = DEFAULTS,
    progress: Progress = silent,
    source: str = "Pasted cells",
) -> Data:
    grid = split_text(text.encode(errors="replace"), source, options, part(progress, 0, 2))
    return _understand(grid, source, options, part(progress, 1, 2))


def expecting(
    network: Network, options: ReadOptions = DEFAULTS, columns: Iterable[str | None] = ()
) -> ReadOptions:
    """The options, with the network's names and states as hints, and any columns matched to it."""
    texts = {node.keyword.column for node in network if node.keyword}
    nodes = [node for node in network if not node.keyword]
    names = {*options.names, *texts, *(name for n in nodes for name in (n.name, n.label))}
    names.update(filter(None, columns))
    states = {*options.states, *(state for node in nodes for state in node.states)}
    return replace(options, names=names, states=states)


def _grid(path: Path, options: ReadOptions, progress: Progress) -> Grid:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return read_sheet(path, options.sheet, progress)
    text = read_text(path).encode(errors="replace")
    text = without_comments(text) if path.suffix.lower() == ".cas" else text
    return split_text(text, str(path), options, progress)


def _understand(grid: Grid, source: str, options: ReadOptions, progress: Progress) -> Data:
    if options.decimal not in (None, ".", ","):
        raise Error(f"The decimal mark is a point or a comma, not “{options.decimal}”.")
    size = min(500, max(70, _HEAD_CELLS // max(1, grid.width)))
    top, has_names = _top(grid, source, options, size)
    head = grid.rows(top, size)
    if not any(map(any, head)):
        raise FileError(source, "There is no data here.")
    header = head[0] if has_names else [""] * grid.width
    above = grid.rows(0, top + has_names)
    notices = [*grid.notices, *_layout_notices(grid, above[:top], has_names, options)]
    first = top + has_names
    if has_names and len(head) > 1 and is_units(head[1], head[2:]):
        notices.append(f"Line {grid.lines[first]} holds units, and was left out.")
        first += 1

    coded = list(grid.columns(first, part(progress, 0, 3)))
    rows, left_out = case_rows(grid, first, coded, header, options.keep_gaps)
    # The raw cells of a large file take as much memory as all the rest.
    grid = replace(grid, content=memoryview(b""))
    if not len(rows):
        raise FileError(source, "There are column names here, but no rows of data below them.")
    lines, widths = grid.lines[first:][rows], grid.widths[first:][rows]
    if len(rows) < len(grid.lines) - first:
        for index, cells in enumerate(coded):
            coded[index] = cells.take(rows)
    used = [i for i, name in enumerate(header) if name or any(map(grid.text, coded[i].texts))]
    width = int(grid.widths[top]) if has_names else int(np.bincount(widths).argmax())
    for index in (index for index in used if index >= width):
        row = int(np.argmax(holding(coded[index], grid.text, np.arange(len(lines)))))
        raise FileError(
            source,
            f"This row has {widths[row]} cells, but the table has {counted(width, 'column')}. "
            f"Put quotation marks around any cell that holds “{grid.separator}”.",
            int(lines[row]),
        )
    short = lines[(widths <= max(used, default=0)) & (widths > options.keep_gaps)]
    notices += left_out + [
        f"Cells are lacking at the end of {counted(len(short), 'row')}, first on line {line}. "
        "They count as missing."
        for line in short[:1]
    ]

    names = column_names([header[index] for index in used])
    roles = _roles(source, names, options)
    decimal = decimal_mark({cell for row in head[has_names:] for cell in row})
    reader = ColumnReader(options, grid, lines, decimal)
    columns = []
    for place, index in enumerate(used):
        report = part(progress, len(used) + 2 * place, 3 * len(used))
        report(0)
        columns.append(reader.read(names[place], coded[index], roles.get(place), report))
        coded[index] = coded[-1]
    if has_names and not header[used[0]] and 0 not in roles and holds_row_numbers(columns[0]):
        columns[0] = replace(columns[0], role=Role.IGNORED)
    data = Data(
        source,
        tuple(columns),
        lines,
        header=int(grid.lines[top]) if has_names else 0,
        notices=(*notices, *reader.notices),
        above=tuple((int(grid.lines[i]), tuple(row)) for i, row in enumerate(above)),
        sheets=grid.sheets,
    )
    return _weighted(data, options.weight)


def _top(grid: Grid, source: str, options: ReadOptions, size: int) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row holds names."""
    if options.header is None:
        return find_header(grid.rows(0, size), options)
    if options.header and options.header not in grid.lines:
        raise FileError(source, f"No row starts on line {options.header}, to be the header.")
    return int(np.searchsorted(grid.lines, options.header)), options.header > 0


def _layout_notices(
    grid: Grid, titles: Sequence[Sequence[str]], has_names: bool, options: ReadOptions
) -> list[str]:
    skipped = [row for row in titles if any(row) and not row[0].startswith(("//", "sep=", "```"))]
    notices = []
    if skipped and options.header is None:
        notices.append(
            f"The table starts on line {grid.lines[len(titles)]}; the text above it was left out."
        )
    if not has_names and options.header is None:
        notices.append("The first row looks like data, so the columns are named by their number.")
    return notices


def _roles(source: str, names: list[str], options: ReadOptions) -> dict[int, Role]:
    finder, roles = NameFinder(names), {}
    for name, role in options.roles.items():
        index = finder.find(name)
        if index is None:
            raise unknown_column(source, name, names)
        if role not in list(Role):
            raise Error(f"The role of {name} is one of {', '.join(Role)}, not “{role}”.")
        roles[index] = Role(role)
    return roles


def _weighted(data: Data, name: str | None) -> Data:
    column = data[name] if name else data.find("NumCases")
    if column is None:
        return data
    weights = column.numbers
    for row in np.flatnonzero(~((weights >= 0) & (weights < 1e15)))[:1]:
        cause = f"{column.name} counts cases, so it needs a number of 0 or more in every row."
        raise data.error(cause, row)
    return replace(data, columns=tuple(c for c in data if c is not column), weights=weights)
