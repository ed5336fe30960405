"""From raw cells to a column: its labels, what is missing, its numbers and its role."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesgui.formats.data.cells import NOT_NUMBERS, label_key, unguarded
from bayesgui.formats.data.numbers import decimal_mark, parse_numbers
from bayesgui.formats.data.table import MISSING, Column, ReadOptions, Role
from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.phrasing import counted, listed

if TYPE_CHECKING:
    import polars as pl

FEW = 10
"""A column with no more whole numbers than this holds categories, such as grades or 0 and 1."""
_MANY = 2000
_ID_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|idnum|uuid|key|index|no\.?|nr|name|row|#)|unnamed: 0)|.*[a-z]I[dD]"
)
_LEADING_ZERO = re.compile(r"0[0-9]")
_WORD = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]{1,2}|[^\W\d_]\S*")


def distinct(cells: "pl.Series") -> "tuple[Ints, pl.Series]":
    """A code for each cell, and the cell that each code stands for."""
    import polars as pl

    cells = cells.fill_null("") if cells.has_nulls() else cells
    # The first rows usually hold every label, which saves a pass over the rest.
    labels = cells.head(1000).unique(maintain_order=True)
    if len(cells) > 100_000 and labels.cast(pl.Float64, strict=False).drop_nulls().len() > 950:
        # Measurements rarely repeat, so each keeps a code of its own and is never hashed.
        numeric = cells.cast(pl.Float64, strict=False).is_not_nan().fill_null(False)
        if labels.str.contains(".", literal=True).any():
            others, labels = distinct(cells.filter(~numeric))
            own = np.cumsum(numeric.to_numpy(), dtype=np.int32) + (len(labels) - 1)
            own[~numeric.to_numpy()] = others
            return own, pl.concat([labels, cells.filter(numeric)], rechunk=False)
    codes = cells.cast(pl.Enum(labels), strict=False)
    if codes.has_nulls():
        labels = cells.unique(maintain_order=True)
        codes = cells.cast(pl.Enum(labels))
    return codes.to_physical().to_numpy(), labels


class ColumnReader:
    """Reads the columns of one table, and collects what the user should be told about them."""

    def __init__(
        self, options: ReadOptions, text: Callable[[str], str], lines: Ints, decimal: str | None
    ) -> None:
        self._options, self._text, self._lines, self._decimal = options, text, lines, decimal
        self._expected = set(options.states)
        self._missing = {"", *options.missing}
        self.notices: list[str] = []

    def read(self, name: str, codes: Ints, cells: "pl.Series", role: Role | None) -> Column:
        if len(cells) > _MANY and role in (None, Role.NUMBER, Role.IGNORED):
            column = self._plain_numbers(name, codes, cells, role)
            if column:
                return column
        texts = [self._text(cell) for cell in cells.to_list()]
        counts = np.bincount(codes, minlength=len(texts))
        present = np.array([text not in self._missing for text in texts], bool) & (counts > 0)
        texts = [unguarded(text) for text in texts]
        values = self._values(name, texts) if role != Role.TEXT else np.full(len(texts), np.nan)
        words = np.flatnonzero(present & np.isnan(values))
        markers = [i for i in words if texts[i].casefold() in NOT_NUMBERS]
        numbers = present & ~np.isnan(values)
        strays = counts[words].sum() - counts[markers].sum()
        numeric = role == Role.NUMBER or (
            role is None
            and numbers.any()
            and (not strays or (numbers.sum() > FEW and strays <= 0.1 * counts[numbers].sum()))
            and not any(_LEADING_ZERO.match(texts[i]) for i in np.flatnonzero(numbers))
        )
        if numeric:
            self._drop_words(name, codes, texts, words, present)
            role = role or _number_role(name, values[numbers], int(counts[numbers].sum()))
        if role is None:
            labels = [texts[i] for i in np.flatnonzero(present)]
            role = _label_role(name, labels, int(counts[present].sum()))
        recode, kept = self._merged(name, texts, counts, present, role == Role.CATEGORY)
        return Column(name, recode.take(codes), tuple(texts[i] for i in kept), values[kept], role)

    def _values(self, name: str, texts: list[str]) -> Floats:
        mark = self._options.decimal or decimal_mark(texts[:_MANY]) or self._decimal
        values = parse_numbers(texts, mark or ".")
        doubtful = (t for t, v in zip(texts, values, strict=True) if "," in t and not np.isnan(v))
        if not mark and (example := next(doubtful, None)):
            self.notices.append(
                f"In {name}, “{example}” was read as {values[texts.index(example)]:.15g}. "
                "If its comma is a decimal comma, set the decimal mark."
            )
        return values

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
        self, name: str, texts: list[str], counts: Ints, present: np.ndarray, by_spelling: bool
    ) -> tuple[Ints, list[int]]:
        """The new code of each cell, and the cell that names each new code: its commonest."""
        by_spelling = by_spelling and not self._options.keep_case
        groups: dict[str, dict[str, list[int]]] = {}
        for index in np.flatnonzero(present).tolist():
            text = texts[index]
            key = label_key(text) if by_spelling else text
            groups.setdefault(key, {}).setdefault(text, []).append(index)
        recode = np.full(len(texts), MISSING, _code_type(len(texts)))
        kept: list[int] = []
        changes = []
        for spellings in groups.values():
            apart = len(spellings) == 1 or len(self._expected.intersection(spellings)) > 1
            for group in [[text] for text in spellings] if apart else [list(spellings)]:
                best = group[0]
                if not apart:
                    best = max(group, key=lambda text: counts[spellings[text]].sum())
                    changes += [f"“{text}” as “{best}”" for text in group if text != best]
                for text in group:
                    recode[spellings[text]] = len(kept)
                kept.append(spellings[best][0])
        if changes:
            self.notices.append(f"In {name}, other spellings were read: {listed(changes, 4)}.")
        return recode, kept

    def _plain_numbers(
        self, name: str, codes: Ints, cells: "pl.Series", role: Role | None
    ) -> Column | None:
        """A shortcut for measurements, whose millions of cells should not become Python strings."""
        import polars as pl

        sample = [self._text(cell) for cell in cells.head(_MANY).to_list()]
        if any(map(_LEADING_ZERO.match, sample)):
            return None
        cells = plain = cells.str.strip_chars(' "')
        if (self._options.decimal or decimal_mark(sample) or self._decimal) == ",":
            plain = cells.str.replace_many([".", ","], ["?", "."])
        values = plain.cast(pl.Float64, strict=False).to_numpy()
        used = np.bincount(codes, minlength=len(cells)) > 0
        words = np.flatnonzero(np.isnan(values) & used)
        texts = [self._text(cell) for cell in cells.gather(words[: FEW + 1]).to_list()]
        if len(words) > FEW or not np.isnan(parse_numbers(texts, ".")).all():
            return None
        present = used & ~np.isnan(values) & ~cells.is_in(list(self._missing)).to_numpy()
        named = {int(i): text for i, text in zip(words, texts, strict=True)}
        strays = np.array([i for i, text in named.items() if text not in self._missing], int)
        self._drop_words(name, codes, named, strays, present)
        recode = np.where(present, np.cumsum(present) - 1, MISSING).astype(np.int32)
        codes, values = recode[codes], values[present]
        role = role or _number_role(name, values, int(np.count_nonzero(codes != MISSING)))
        return Column(name, codes, _Packed(cells.filter(present)), values, role)


class _Packed(Sequence[str]):
    """Labels that become Python strings only when they are looked at."""

    def __init__(self, cells: "pl.Series") -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, index: Any) -> Any:
        return self._cells[index].to_list() if isinstance(index, slice) else self._cells[int(index)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)


def _code_type(count: int) -> type[np.signedinteger]:
    return np.int16 if count < 2**15 else np.int32


def _number_role(name: str, values: Floats, rows: int) -> Role:
    if not np.array_equal(values, np.round(values)) or not np.isfinite(values).all():
        return Role.NUMBER
    count = len(np.unique(values))
    counts_up = count == rows > FEW and bool((np.diff(values) == 1).all())
    labelled = count > FEW and re.search(r"(?:^|[ _.-])id(?:num)?$", name.casefold())
    if counts_up or labelled or (count > max(2, 0.8 * rows) and _ID_NAME.fullmatch(name)):
        return Role.IGNORED
    return Role.CATEGORY if count <= min(FEW, max(3, rows / 2)) else Role.NUMBER


def _label_role(name: str, labels: list[str], rows: int) -> Role:
    if not labels:
        return Role.IGNORED
    share = len(labels) / rows
    if share > 0.8 and len(labels) > 2 and _ID_NAME.fullmatch(name):
        return Role.IGNORED
    sample = labels[:200]
    words = sum(len(_WORD.findall(label)) for label in sample) / len(sample)
    if (words >= 3 and share > 0.6) or (words >= 5 and len(labels) > 50):
        return Role.TEXT
    unique = (share == 1 and rows > FEW) or (share > 0.5 and len(labels) > 2 * FEW)
    return Role.IGNORED if unique else Role.CATEGORY
