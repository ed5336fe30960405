"""Rows of raw cells, before anything is known about headers or columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bayesgui.formats.data.cells import tidy
from bayesgui.model.arrays import Ints
from bayesgui.model.errors import TooLarge

if TYPE_CHECKING:
    import polars as pl

MAX_CELLS = 250_000_000
MAX_COLUMNS = 50_000


@dataclass(frozen=True, eq=False)
class Grid:
    columns: "list[pl.Series]"
    lines: Ints
    widths: Ints
    """How many cells each row really had."""
    text: Callable[[str], str] = tidy
    """What a raw cell says. It is applied to distinct cells only, which are usually few."""
    separator: str = ""
    notices: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()

    def rows(self, start: int, count: int) -> list[list[str]]:
        columns = (column.slice(start, count).to_list() for column in self.columns)
        texts: dict[str, str] = {}
        return [
            [texts.get(cell) or texts.setdefault(cell, self.text(cell)) for cell in row]
            for row in zip(*columns, strict=True)
        ]


def check_size(source: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise TooLarge(
            f"{source} has {rows:,} rows of up to {columns:,} cells. The limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )
