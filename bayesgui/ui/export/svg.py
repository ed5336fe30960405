"""Tidying the SVG that Qt writes."""

import re
from collections.abc import Iterator

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PIECE = re.compile(r"<g\b[^>]*>\s*</g>\s*|(<[^>]*>|[^<]+)")
_FAMILY = re.compile(r'(font-family="[^"]*)"')
_NEEDLESS = re.compile(r'\s+(font-\w+="[^"]*"|\w+-opacity="1")')
_SIZE = re.compile(r'width="[^"]*"\s+height="[^"]*"(?=\s+viewBox="0 0 (\d+) (\d+)")')
_FITS_A_PAGE = (1100, 700)


def tidied(svg: bytes, in_page: bool = False) -> str:
    """Valid XML whatever the names hold, with a font for readers who lack ours."""
    return "".join(_pieces(svg.decode(errors="replace"), in_page))


def _pieces(text: str, in_page: bool) -> Iterator[str]:
    # Piece by piece, since one substitution in a large picture would hold up other threads.
    for found in _PIECE.finditer(text, text.index("<svg") if in_page else 0):
        piece = found[1] or ""  # Qt opens a group for each change of pen, even an unused one
        if piece.startswith("<svg"):
            piece = _SIZE.sub(_fitted if in_page else r'width="\1" height="\2"', piece)
        elif piece.startswith("<g"):
            piece = _NEEDLESS.sub("", piece)  # each text names its own font
        elif piece.startswith("<"):
            piece = _FAMILY.sub(r'\1, sans-serif"', piece)
        else:
            piece = _NOT_IN_XML.sub("\ufffd", piece)
        yield piece


def _fitted(size: re.Match[str]) -> str:
    """The report's style sheet sizes the picture, and offers to enlarge a large one."""
    large = int(size[1]) > _FITS_A_PAGE[0] or int(size[2]) > _FITS_A_PAGE[1]
    return f'role="img" class="{"large" if large else "small"}" style="--width: {size[1]}px"'
