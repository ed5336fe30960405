"""Numbers as people type them into a table, and what typing does to the rest of a row."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal

import numpy as np

from bayesgui.model.arrays import ROUNDING, Floats, normalised
from bayesgui.model.errors import Error

_DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"([-+−]?)\s*({_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?")
_GROUPED = re.compile(r"[1-9]\d{0,2},\d{3}")


def parse_number(text: str, *, signed: bool = False, in_percent: bool = False) -> float:
    """Read 0.25, .25, 0,25, 25% or 1/4. With `in_percent`, a bare number is a percentage."""
    text = text.strip()
    match = _NUMBER.fullmatch(text)
    if not match:
        raise Error(f"“{text}” is not a number. Type it like 0.25, 25% or 1/4.")
    sign, digits, percent, divisor = match.groups()
    if _GROUPED.fullmatch(digits) and not (percent or in_percent):
        whole, point = digits.replace(",", ""), digits.replace(",", ".")
        raise Error(f"“{digits}” could mean {whole} or {point}. Type one of those.")
    by = Decimal((divisor or ("100" if percent or in_percent else "1")).replace(",", "."))
    if not by:
        raise Error(f"“{text}” divides by zero.")
    value = float(Decimal(digits.replace(",", ".")) / by)
    if not math.isfinite(value):
        raise Error(f"“{text}” is too large.")
    if sign in ("-", "−") and value:
        if not signed:
            raise Error("A probability cannot be negative.")
        return -value
    return value


def parse_block(text: str, *, signed: bool = False, in_percent: bool = False) -> Floats:
    """Cells copied from a spreadsheet. Rows and columns of labels around them are left out."""
    rows = [re.split(r"\t|;", line.rstrip()) for line in text.splitlines() if line.strip()]
    while rows and not any(_NUMBER.fullmatch(cell.strip()) for cell in rows[0]):
        del rows[0]
    if not rows:
        raise Error("The clipboard holds no numbers.")
    labels = next(i for i, cell in enumerate(rows[0]) if _NUMBER.fullmatch(cell.strip()))
    block = np.empty((len(rows), len(rows[0]) - labels))
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise Error(f"Pasted row {index + 1} has {len(row)} cells, not {len(rows[0])}.")
        try:
            block[index] = [
                parse_number(cell, signed=signed, in_percent=in_percent) for cell in row[labels:]
            ]
        except Error as error:
            raise Error(f"Pasted row {index + 1}: {error}") from error
    return block


def write_number(value: float, *, in_percent: bool = False, digits: int | None = None) -> str:
    """To that many significant digits, or else exactly."""
    if digits is None:
        exact = Decimal(repr(float(value))).scaleb(2 * in_percent).normalize()
        text = f"{exact:f}" if abs(exact.adjusted()) < 10 else f"{exact:e}"
    elif 0 < 1 - value < 10**-digits:
        return write_number(value, in_percent=in_percent)  # rounding would make it read as certain
    else:
        scaled = value * (100 if in_percent else 1)
        text = f"{scaled:.{max(digits, min(15, len(str(int(abs(scaled))))))}g}"
    return text + "%" * in_percent


def rebalanced(row: Floats, typed: Mapping[int, float]) -> tuple[Floats, bool]:
    """The row with the typed cells set, and whether the others could make it sum to 1.

    >>> rebalanced(np.array([0.2, 0.2, 0.6]), {0: 0.5, 1: 0.3})
    (array([0.5, 0.3, 0.2]), True)
    """
    result = np.zeros(len(row))
    result[list(typed)] = list(typed.values())
    # Decimal arithmetic, so that typing 0.95 leaves 0.05 and not 0.050000000000000044.
    rest = float(1 - sum(Decimal(repr(float(value))) for value in typed.values()))
    free = [column for column in range(len(row)) if column not in typed]
    if free and rest > 1e-15:
        result[free] = [float(f"{share * rest:.15g}") for share in normalised(row[free])]
        return result, True
    # Three times 0.3333 means thirds, but 0.9995 and 0.0001 is a slip that rescaling would hide.
    slack = min(ROUNDING, 0.01 * min((value for value in typed.values() if value), default=0))
    rounded = abs(rest) <= 1e-12 or (abs(rest) <= slack and np.count_nonzero(result) > 1)
    return (normalised(result), True) if rounded else (result, False)
