"""The distinct cells of a column, found without making a Python string of each cell."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesgui.model.arrays import Ints

LONGEST = 32
"""A cell of up to this many bytes is compared as a few whole numbers."""
_FEW_ROWS = 100
_FIRST_ROWS = 2000
_ROWS_AT_ONCE = 8192
_SIZES = (1, 2, 4, 8, 16, 24, LONGEST)
_MIX = 0x9E3779B97F4A7C15


class Packed(Sequence[str]):
    """Short texts that become Python strings only when they are looked at."""

    def __init__(self, encoded: NDArray[np.bytes_]) -> None:
        self.encoded = encoded

    def __len__(self) -> int:
        return len(self.encoded)

    def __getitem__(self, index: Any) -> Any:
        found = self.encoded[index]
        return [*map(bytes.decode, found.tolist())] if isinstance(index, slice) else found.decode()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _ROWS_AT_ONCE):
            yield from self[start : start + _ROWS_AT_ONCE]


@dataclass(frozen=True, eq=False)
class Cells:
    """A column as a code for each row, and the raw text of each code."""

    codes: Ints
    texts: Sequence[str]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.texts))

    def rows_with(self, chosen: NDArray[np.bool_]) -> int:
        """How many rows hold one of the chosen texts."""
        if chosen.all() or not chosen.any():
            return len(self.codes) * bool(chosen.any())
        return int(self.counts[chosen].sum())

    def take(self, rows: Ints) -> "Cells":
        """Only those rows, and only their texts."""
        codes, used = self.codes[rows], np.zeros(len(self.texts), bool)
        used[codes] = True
        codes = (np.cumsum(used) - 1).astype(codes.dtype).take(codes)
        if isinstance(self.texts, Packed):
            return Cells(codes, Packed(self.texts.encoded[used]))
        return Cells(codes, [self.texts[code] for code in np.flatnonzero(used).tolist()])


def code_type(count: int) -> type[np.signedinteger]:
    return np.int16 if count < 2**15 - 1 else np.int32


def distinct(content: memoryview, edges: Ints) -> Iterator[Cells]:
    """The cells of neighbouring columns, as a `Grid` holds them."""
    starts, lengths = edges[:-1], np.diff(edges, axis=0)
    lengths -= lengths > 0
    short = {
        index: _ShortCells(content, starts[index], sizes)
        for index, sizes in enumerate(lengths)
        if len(sizes) > _FEW_ROWS and sizes.max() <= LONGEST
    }
    # Some rows at a time, so that their text is fetched from memory once and not for each column.
    for start in range(0, edges.shape[1], _ROWS_AT_ONCE):
        for column in short.values():
            column.look_up(slice(start, start + _ROWS_AT_ONCE))
    for index, sizes in enumerate(lengths):
        yield (
            short.pop(index).cells()
            if index in short
            else _one_by_one(content, starts[index], sizes)
        )


def _one_by_one(content: memoryview, starts: Ints, lengths: Ints) -> Cells:
    seen: dict[str, int] = {}
    places = zip(starts.tolist(), lengths.tolist(), strict=True)
    texts = (str(content[at : at + size], "utf-8") for at, size in places)
    codes = [seen.setdefault(text, len(seen)) for text in texts]
    return Cells(np.array(codes, code_type(len(seen))), list(seen))


class _ShortCells:
    """A column in which each cell is a key: one small integer, or a few large ones."""

    def __init__(self, content: memoryview, starts: Ints, lengths: Ints) -> None:
        size = _SIZES[bisect_left(_SIZES, lengths.max())]
        self._starts, self._lengths = starts, lengths
        self._windows = np.ndarray(len(content) - LONGEST + 1, f"V{size}", content, strides=(1,))
        self._masks = (np.tri(size + 1, size, -1, np.uint8) * np.uint8(255)).view(
            f"u{min(8, size)}"
        )
        self._ragged = lengths.min() < size
        # The first rows usually hold every label, so one look-up settles the rest.
        self._table = _HashTable(self._keys(slice(_FIRST_ROWS)), 0)
        self._codes = np.empty(len(starts), np.int16)

    def look_up(self, rows: slice) -> None:
        self._codes[rows] = self._table.codes(self._keys(rows))

    def cells(self) -> Cells:
        """Once every row has been looked up. The codes follow the order of first appearance."""
        codes, firsts = self._codes, self._table.firsts
        if len(waiting := np.flatnonzero(codes < 0)):
            codes, attempt = codes.astype(np.int32), 0
            while len(waiting):
                table = _HashTable(keys := self._keys(waiting), attempt := attempt + 1)
                later = table.codes(keys).astype(np.int32)
                codes[waiting] = later + len(firsts)
                firsts, waiting = np.append(firsts, waiting[table.firsts]), waiting[later < 0]
            order = np.argsort(firsts, kind="stable")
            ranks = np.empty(len(order), code_type(len(order)))
            ranks[order] = np.arange(len(order))
            codes, firsts = ranks.take(codes), firsts[order]
        return Cells(codes, Packed(self._keys(firsts).view(f"S{self._windows.itemsize}").ravel()))

    def _keys(self, rows: slice | Ints) -> Ints:
        cells = self._windows[self._starts[rows].astype(np.intp)]
        keys: Ints = cells.view(self._masks.dtype).reshape(len(cells), -1)
        if self._ragged:
            keys &= self._masks.take(self._lengths[rows], axis=0)
        return keys


class _HashTable:
    """A code for each distinct key, but for those that come to a slot that is already taken.

    np.unique and polars take 3 to 13 ms for a column of 200,000 cells, more than all other reading.
    """

    def __init__(self, keys: Ints, attempt: int) -> None:
        self._factor = np.uint64(pow(_MIX, attempt + 1, 2**64))
        self._bits = 8 if keys.itemsize == 1 else len(keys).bit_length() + 2
        slots, rows = self._slots(keys), np.arange(len(keys), dtype=np.int32)
        owners = np.full(2**self._bits, len(keys), np.int32)
        np.minimum.at(owners, slots, rows)
        self.firsts = np.flatnonzero(owners.take(slots) == rows)
        """The first row of each code."""
        self._keys = keys[self.firsts]
        self._codes = np.full(2**self._bits, -1, code_type(len(self.firsts)))
        self._codes[slots[self.firsts]] = np.arange(len(self.firsts))

    def codes(self, keys: Ints) -> Ints:
        """-1 for a key that is not here."""
        codes = self._codes.take(self._slots(keys))
        if keys.itemsize > 1 and (differs := self._keys.take(codes, axis=0) != keys).any():
            codes[np.flatnonzero(differs) // keys.shape[1]] = -1
        return codes

    def _slots(self, keys: Ints) -> Ints:
        if keys.itemsize == 1:
            return keys[:, 0]
        hashes = keys[:, 0] * self._factor
        for word in keys.T[1:]:
            hashes ^= hashes >> 32
            hashes += word
            hashes *= self._factor
        hashes >>= 64 - self._bits
        return np.asarray(hashes.view(np.int64))
