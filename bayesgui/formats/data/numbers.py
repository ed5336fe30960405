"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, −3, (3), 45% and 12 kg."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bayesgui.formats.data.cells import PLAIN_NUMBER
from bayesgui.model.arrays import Floats

_WRITTEN = re.compile(
    r"(?P<open>\()?(?P<sign>[+-])?(?P<money>[$€£¥₹] ?)?(?P<late>-)?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<power>[eE][+-]?[0-9]{1,3})?"
    r"(?P<after>-)? ?(?P<unit>(?:[^\W\d_]|[%°$€£¥₹/]){1,8}[23]?)?(?(open)\))"
)
_DIGITS = {
    ".": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{2,3})*[,' ][0-9]{3})(?:\.[0-9]*)?"),
    ",": re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,[0-9]+)?"),
}
_INFINITE = {"inf": math.inf, "infinity": math.inf, "∞": math.inf}
_LONGEST = 60
_ENOUGH_VOTES = 25


def parse_numbers(cells: Sequence[str], decimal: str) -> Floats:
    """The number in each cell, or NaN. A unit counts only if it is the one that most cells have.

    `decimal` settles the cells that could be read either way, such as 1,500.
    """
    parsed = [_parse_either(cell, decimal) for cell in cells]
    units = Counter(unit for value, unit in parsed if not math.isnan(value))
    usual = {"", *(unit for unit, _ in units.most_common(1))}
    return np.array([value if unit in usual else math.nan for value, unit in parsed], float)


def unit_of(cell: str) -> str:
    return _parse_either(cell, ".")[1]


def plain_numbers(cells: NDArray[np.bytes_], decimal: str) -> Floats:
    """In bulk, the cells that hold only digits, a sign, the mark and an exponent. Else NaN."""
    allowed = f"\0 0123456789+-eE{decimal}".encode()
    letters = bytes(code if code in allowed else ord("?") for code in range(256)).replace(
        b",", b"."
    )
    values = np.full(len(cells), np.nan)
    waiting = [slice(start, start + 10_000) for start in range(0, len(cells), 10_000)]
    while waiting:
        some = waiting.pop()
        texts = np.frombuffer(cells[some].tobytes().translate(letters), cells.dtype)
        usable = (np.strings.find(texts, b"?") < 0) & (texts != b"")
        try:
            values[some][usable] = texts[usable].astype(float)
        except ValueError:  # such as a lone dash: halve the cells until it is found
            if half := len(texts) // 2:
                waiting += [
                    slice(some.start, some.start + half),
                    slice(some.start + half, some.stop),
                ]
    return values


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the cells prove, if any: 1,5 proves a comma, but 1,500 proves nothing."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in ".," if not math.isnan(_parse(cell, mark)[0])]
            votes.update(marks if len(marks) == 1 else ())
            if votes.total() == _ENOUGH_VOTES:
                break
    return votes.most_common(1)[0][0] if votes else None


def is_number(cell: str) -> bool:
    return not math.isnan(_parse_either(cell, ".")[0])


def _parse_either(cell: str, decimal: str) -> tuple[float, str]:
    found = _parse(cell, decimal)
    other = "," if decimal == "." else "."
    return _parse(cell, other) if math.isnan(found[0]) and other in cell else found


def _parse(cell: str, decimal: str) -> tuple[float, str]:
    if decimal == "." and PLAIN_NUMBER.fullmatch(cell):
        return float(cell), ""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    written = _WRITTEN.fullmatch(cell) if len(cell) <= _LONGEST else None
    if not written or not _DIGITS[decimal].fullmatch(written["digits"]):
        size = _INFINITE.get(cell.lstrip("+-").lower(), math.nan)
        return -size if cell.startswith("-") else size, ""
    digits = re.sub(f"[^0-9{decimal}]", "", written["digits"]).replace(",", ".")
    value = float(digits + (written["power"] or ""))
    negative = written["open"] or "-" in written.group("sign", "late", "after")
    unit = (written["money"] or "").strip() + (written["unit"] or "")
    return -value if negative else value, unit
