"""A page as HTML, in the subset that both a browser and Qt's rich text show well.

Colours are left to a style sheet, through the classes `equation`, `grid`, `marked` and `fold`.
"""

from collections.abc import Container, Sequence
from html import escape
from urllib.parse import quote

from bayesgui.analysis.working.page import (
    Block,
    Equation,
    Fold,
    Grid,
    Heading,
    Line,
    Page,
    Paragraph,
    Ratio,
    Sub,
    in_one_line,
    pieces,
)
from bayesgui.analysis.working.text import plain

_LONG_LEFT_SIDE = 20
_TABLE = 'cellspacing="0" style="margin-bottom: 8px"'


def to_html(page: Page, opened: Container[str] | None = None) -> str:
    """A fragment. Without `opened` it is for a report: all of it shows, and nothing is a link.

    With `opened` it is for the window. A node's runs link to `node:NAME`, percent-encoded, and a
    fold's title to `fold:KEY`. A fold shows its contents if `opened` holds its key.
    """
    title = f"<h3>{escape(page.title)}</h3>\n" if page.title else ""
    return title + _Writer(opened).blocks(page.blocks, "")


class _Writer:
    def __init__(self, opened: Container[str] | None) -> None:
        self.opened = opened

    def blocks(self, blocks: Sequence[Block], prefix: str) -> str:
        return "\n".join(self.block(block, f"{prefix}{at}") for at, block in enumerate(blocks))

    def block(self, block: Block, key: str) -> str:
        match block:
            case Heading(text):
                return f"<h4>{escape(text)}</h4>"
            case Paragraph(line):
                return f"<p>{self.line(line)}</p>"
            case Equation():
                return self.equation(block)
            case Grid():
                return self.grid(block)
            case Fold(title, blocks):
                if self.opened is None:
                    return f"<p><b>{escape(title)}</b></p>\n{self.blocks(blocks, '')}"
                sign = "▾" if key in self.opened else "▸"
                link = f'<p><a class="fold" href="fold:{key}">{sign} {escape(title)}</a></p>\n'
                return link + (self.blocks(blocks, f"{key}-") if key in self.opened else "")

    def equation(self, equation: Equation) -> str:
        left, above, rows = self.line(equation.left), "", []
        if len(plain(equation.left)) > _LONG_LEFT_SIDE:
            left, above = "&#160;&#160;", f'<p style="margin: 6px 0 0 3px">{left}</p>'
        for step in equation.steps:
            is_stacked = [type(piece) for piece in pieces(step)] == [Ratio]
            cell = f'<td valign="{"middle" if is_stacked else "top"}" style="white-space: nowrap">'
            rows.append(f"<tr>{cell}{left}</td>{cell}=</td><td>{self.step(step)}</td></tr>")
            left = ""
        return f'{above}<table class="equation" {_TABLE} cellpadding="3">{"".join(rows)}</table>'

    def step(self, step: Line) -> str:
        match pieces(step):
            case [Ratio(above, below)]:
                return (
                    '<table cellspacing="0" cellpadding="1" style="border-collapse: collapse">'
                    '<tr><td align="center" style="border-bottom: 1px solid gray">'
                    f'{self.line(above)}</td></tr><tr><td align="center">{self.line(below)}</td>'
                    "</tr></table>"
                )
        return self.line(step)

    def grid(self, grid: Grid) -> str:
        def row(cells: Sequence[Line], tag: str, marked: bool = False) -> str:
            style = ' class="marked" style="font-weight: bold"' if marked else ""
            return "".join(
                f'<{tag} align="{"right" if at in grid.numeric else "left"}"{style}>'
                f"{self.line(cell)}</{tag}>"
                for at, cell in enumerate(cells)
            )

        body = (row(cells, "td", at in grid.marked) for at, cells in enumerate(grid.rows))
        rows = "".join(f"<tr>{cells}</tr>" for cells in (row(grid.header, "th"), *body))
        return f'<table class="grid" {_TABLE} cellpadding="4">{rows}</table>'

    def line(self, line: Line) -> str:
        parts = []
        for piece in pieces(line):
            if isinstance(piece, Ratio):
                parts.append(self.line(in_one_line(piece)))
            elif isinstance(piece, Sub):
                parts.append(f"<sub>{escape(piece.text)}</sub>")
            else:
                text = f"<b>{escape(piece.text)}</b>" if piece.strong else escape(piece.text)
                if piece.node is not None and self.opened is not None:
                    text = f'<a href="node:{quote(piece.node, safe="")}">{text}</a>'
                parts.append(text)
        return "".join(parts)
