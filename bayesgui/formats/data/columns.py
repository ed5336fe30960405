"""From raw cells to a column: its labels, what is missing, its numbers and its role."""

import re
from itertools import compress

import numpy as np

from bayesgui.formats.data.cells import NOT_NUMBERS, label_key, unguarded
from bayesgui.formats.data.distinct import Cells, Packed, code_type
from bayesgui.formats.data.grid import Grid
from bayesgui.formats.data.numbers import (
    decimal_mark,
    is_number,
    parse_numbers,
    plain_numbers,
    unit_of,
)
from bayesgui.formats.data.roles import FEW, label_role, number_role
from bayesgui.formats.data.table import MISSING, Column, ReadOptions, Role
from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.phrasing import counted, listed
from bayesgui.model.progress import Progress

_MANY = 2000
_SAMPLE = 50
_LEADING_ZERO = re.compile(r"0[0-9]")
_HUNDREDS = re.compile(r"[1-9][0-9]{2}")
_EITHER_WAY = re.compile(r"[0-9][.,][0-9]{3}")


class ColumnReader:
    """Reads the columns of one table, and collects what the user should be told about them."""

    def __init__(self, options: ReadOptions, grid: Grid, lines: Ints, decimal: str | None) -> None:
        """`decimal` is the mark that the table as a whole proves, if it does."""
        self._options, self._text, self._lines, self._decimal = options, grid.text, lines, decimal
        self._separator = grid.separator
        self._expected = set(options.states)
        self._missing = {"", *options.missing}
        self.notices: list[str] = []

    def read(self, name: str, cells: Cells, role: Role | None, progress: Progress) -> Column:
        if len(cells.texts) > _SAMPLE and role in (None, Role.NUMBER, Role.IGNORED):
            column = self._measurements(name, cells, role)
            if column:
                return column
        codes, (texts, present) = cells.codes, self._texts(cells, progress)
        mark, guessed = self._mark(texts[:_MANY])
        values = parse_numbers(texts[:_MANY], mark)
        if role == Role.TEXT or (role != Role.NUMBER and np.isnan(values).all()):
            values = np.full(len(texts), np.nan)
        elif len(texts) > _MANY:
            values = parse_numbers(texts, mark)
        words = np.flatnonzero(present & np.isnan(values))
        numbers, strays = present & ~np.isnan(values), np.zeros(len(texts), bool)
        if numbers.any():
            strays[[i for i in words if texts[i].casefold() not in NOT_NUMBERS]] = True
        numeric = role == Role.NUMBER or (
            role is None
            and numbers.any()
            and (not strays.any() or _are_slips(cells, strays, numbers))
            and not any(_LEADING_ZERO.match(texts[i]) for i in np.flatnonzero(numbers))
        )
        if numeric:
            self._drop_words(name, codes, texts, words, present)
            role = role or number_role(name, values[numbers], cells.rows_with(numbers))
            found = [texts[i] for i in np.flatnonzero(numbers)]
            self._tell_of_doubts(name, found, values[numbers], guessed)
        if role is None:
            labels = list(compress(texts, present))
            role = label_role(name, labels, cells.rows_with(present))
        recode, kept = self._merged(name, texts, cells, present, role == Role.CATEGORY)
        if not np.array_equal(recode, np.arange(len(recode))):
            codes = recode.take(codes)
        return Column(name, codes, tuple(texts[i] for i in kept), values[kept], role, mark)

    def _texts(self, cells: Cells, progress: Progress) -> tuple[list[str], np.ndarray]:
        """What each distinct cell says, and whether it says anything."""
        texts, filled = list[str](), list[bool]()
        for start in range(0, len(cells.texts), _MANY):
            progress(start / len(cells.texts))
            some = [*map(self._text, cells.texts[start : start + _MANY])]
            filled += [text not in self._missing for text in some]
            texts += map(unguarded, some)
        return texts, np.array(filled, bool)

    def _mark(self, texts: list[str]) -> tuple[str, bool]:
        """The decimal mark, and whether that is a guess."""
        if proved := self._options.decimal or decimal_mark(texts) or self._decimal:
            return proved, False
        commas = any("," in text for text in texts)
        if self._separator == ";":
            # Semicolons go with decimal commas, but 1.234 is over 1,000 only beside such as 950.
            return ("," if commas or any(map(_HUNDREDS.fullmatch, texts)) else "."), True
        return ".", commas and self._separator not in ("", ",")

    def _tell_of_doubts(self, name: str, texts: list[str], values: Floats, guessed: bool) -> None:
        if guessed:
            for text, value in zip(texts, values, strict=True):
                if _EITHER_WAY.search(text):
                    self.notices.append(
                        f"In {name}, “{text}” was read as {value:.15g}. "
                        "If that is wrong, set the decimal mark."
                    )
                    break
        examples = {unit_of(text): text for text in texts[:_MANY] if text.strip("0.,")}
        if len(examples) > 1:
            bare, unit = examples.pop(""), next(iter(examples))
            self.notices.append(f"In {name}, “{bare}” has no unit, and was taken to be in {unit}.")

    def _drop_words(
        self,
        name: str,
        codes: Ints,
        texts: list[str] | dict[int, str],
        words: Ints,
        present: np.ndarray,
    ) -> None:
        dropped = [i for i in words if texts[i] not in self._expected]
        present[dropped] = False
        if dropped:
            rows = np.flatnonzero(np.isin(codes, dropped))
            self.notices.append(
                f"{name} holds numbers, so {listed((f'“{texts[i]}”' for i in dropped), 4)} counted "
                f"as missing in {counted(len(rows), 'row')}, first on line {self._lines[rows[0]]}."
            )

    def _merged(
        self, name: str, texts: list[str], cells: Cells, present: np.ndarray, by_spelling: bool
    ) -> tuple[Ints, list[int]]:
        """The new code of each cell, and the cell that names each new code: its commonest."""
        by_spelling = by_spelling and not self._options.keep_case
        recode = np.full(len(texts), MISSING, code_type(len(texts)))
        if not by_spelling:
            return _without_repeats(texts, present, recode)
        groups: dict[str, dict[str, list[int]]] = {}
        for index in np.flatnonzero(present).tolist():
            text = texts[index]
            groups.setdefault(label_key(text), {}).setdefault(text, []).append(index)
        kept: list[int] = []
        changes = []
        for spellings in groups.values():
            apart = len(spellings) == 1 or len(self._expected.intersection(spellings)) > 1
            for group in [[text] for text in spellings] if apart else [list(spellings)]:
                best = group[0]
                if not apart:
                    best = max(group, key=lambda text: cells.counts[spellings[text]].sum())
                    changes += [f"“{text}” as “{best}”" for text in group if text != best]
                for text in group:
                    recode[spellings[text]] = len(kept)
                kept.append(spellings[best][0])
        if changes:
            self.notices.append(f"In {name}, other spellings were read: {listed(changes, 4)}.")
        return recode, kept

    def _measurements(self, name: str, cells: Cells, role: Role | None) -> Column | None:
        """A shortcut for plain numbers, whose millions should not become Python strings."""
        sample = [self._text(cell) for cell in cells.texts[:_SAMPLE]]
        mark, guessed = self._mark(sample)
        if (
            not isinstance(cells.texts, Packed)
            or (guessed and any(map(_EITHER_WAY.search, sample)))
            or np.isnan(parse_numbers(sample, mark)).mean() > 0.5
        ):
            return None
        encoded = np.strings.strip(cells.texts.encoded, b' "')
        if (
            np.strings.startswith(encoded, b"0") & np.strings.isdigit(encoded) & (encoded != b"0")
        ).any():
            return None
        values = plain_numbers(encoded, mark)
        words = np.flatnonzero(np.isnan(values))
        texts = {int(i): self._text(cells.texts[i]) for i in words[:_MANY]}
        if len(words) > len(texts) or any(map(is_number, texts.values())):
            return None
        present = ~np.isnan(values)
        for marker in filter(is_number, self._missing):
            present &= encoded != marker.encode()
        strays = np.array([i for i, text in texts.items() if text not in self._missing], int)
        unusual = np.zeros(len(values), bool)
        unusual[[i for i in strays if texts[i].casefold() not in NOT_NUMBERS]] = True
        if not (role or _are_slips(cells, unusual, present)) or self._expected & {*texts.values()}:
            return None
        self._drop_words(name, cells.codes, texts, strays, present)
        recode = np.where(present, np.cumsum(present) - 1, MISSING).astype(np.int32)
        role = role or number_role(name, values[present], cells.rows_with(present))
        labels = Packed(encoded[present])
        return Column(name, recode.take(cells.codes), labels, values[present], role, mark)


def _without_repeats(texts: list[str], present: np.ndarray, recode: Ints) -> tuple[Ints, list[int]]:
    """Cells that differed only in their quotation marks or spaces share a code."""
    first: dict[str, int] = {}
    firsts = np.fromiter(
        (first.setdefault(texts[i], i) for i in map(int, np.flatnonzero(present))), int
    )
    kept, recode[present] = np.unique(firsts, return_inverse=True)
    return recode, kept.tolist()


def _are_slips(cells: Cells, words: np.ndarray, numbers: np.ndarray) -> bool:
    """Whether the words are so few that this is still a column of numbers."""
    kinds, rows, slips = int(numbers.sum()), cells.rows_with(numbers), cells.rows_with(words)
    if kinds > FEW:
        return slips <= rows * (0.5 if words.sum() <= 3 and kinds > 3 * FEW else 0.1)
    return slips == 1 and kinds > max(4, 0.8 * rows)
