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

_LONG_LEFT_SIDE = 24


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
        left, rows = self.line(equation.left), []
        if len(plain(equation.left)) > _LONG_LEFT_SIDE:
            rows.append(f'<tr><td colspan="3">{left}</td></tr>')
            left = ""
        for step in equation.steps:
            start = f'<td valign="middle" style="white-space: nowrap">{left}</td>'
            rows.append(f'<tr>{start}<td valign="middle">=</td><td>{self.step(step)}</td></tr>')
            left = ""
        return f'<table class="equation" cellspacing="0" cellpadding="3">{"".join(rows)}</table>'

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
        return f'<table class="grid" cellspacing="0" cellpadding="4">{rows}</table>'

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
