"""The distinct cells of a column, found without making a Python string of each cell."""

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
_ROWS_AT_ONCE = 2048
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
    count = edges.shape[1]
    windows = {
        index: np.ndarray(len(content) - LONGEST + 1, f"V{_size(longest)}", content, strides=(1,))
        for index, longest in enumerate(lengths.max(axis=1, initial=0).tolist())
        if longest <= LONGEST and count > _FEW_ROWS
    }
    gathered = {index: np.empty(count, window.dtype) for index, window in windows.items()}
    # A few rows at a time, so that their text is fetched from memory once and not for each column.
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        for index, window in windows.items():
            gathered[index][rows] = window[starts[index, rows].astype(np.intp)]
    for index, sizes in enumerate(lengths):
        if index in gathered:
            yield _as_keys(gathered.pop(index), sizes)
        else:
            yield _one_by_one(content, starts[index], sizes)


def _size(longest: int) -> int:
    """The bytes of the one small integer, or of the few large ones, that hold such a cell."""
    return next(size for size in (1, 2, 4, 8, 16, 24, LONGEST) if size >= longest)


def _as_keys(gathered: NDArray[np.void], lengths: Ints) -> Cells:
    size = gathered.itemsize
    keys = gathered.view(f"u{min(8, size)}").reshape(len(lengths), -1)
    if lengths.min() < size:
        masks = np.tri(size + 1, size, -1, np.uint8) * np.uint8(255)
        keys &= masks.view(keys.dtype).take(lengths, axis=0)
    codes, firsts = _numbered(keys)
    return Cells(codes, Packed(keys[firsts].view(f"S{size}").ravel()))


def _one_by_one(content: memoryview, starts: Ints, lengths: Ints) -> Cells:
    seen: dict[str, int] = {}
    places = zip(starts.tolist(), lengths.tolist(), strict=True)
    codes = [
        seen.setdefault(str(content[at : at + size], "utf-8"), len(seen)) for at, size in places
    ]
    return Cells(np.array(codes, code_type(len(seen))), list(seen))


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """A code for each row of keys, in order of first appearance, and the first row of each code."""
    # The first rows usually hold every label, so one look-up settles the rest.
    codes, firsts, waiting = _hashed(keys, _ROWS_AT_ONCE, 0)
    if not len(waiting):
        return codes, firsts
    codes, found, count = codes.astype(np.int32), [firsts], len(firsts)
    while len(waiting):
        later, firsts, clashed = _hashed(keys[waiting], len(waiting), len(found))
        codes[waiting] = later.astype(np.int32) + count
        found.append(waiting[firsts])
        waiting, count = waiting[clashed], count + len(firsts)
    order = np.argsort(firsts := np.concatenate(found), kind="stable")
    ranks = np.empty(count, code_type(count))
    ranks[order] = np.arange(count)
    return ranks.take(codes), firsts[order]


def _hashed(keys: Ints, known: int, attempt: int) -> tuple[Ints, Ints, Ints]:
    """Codes from a hash table of the first `known` rows, their first rows, and the rows missed."""
    known, exact = min(known, len(keys)), keys.itemsize <= 2
    bits = 8 * keys.itemsize if exact else known.bit_length() + 2
    slots = keys[:, 0].astype(np.intp) if exact else _slots(keys, bits, attempt)
    owners = np.full(2**bits, known, np.int32)
    np.minimum.at(owners, slots[:known], np.arange(known, dtype=np.int32))
    firsts = np.flatnonzero(owners.take(slots[:known]) == np.arange(known))
    table = np.full(2**bits, -1, code_type(len(firsts)))
    table[slots[firsts]] = np.arange(len(firsts))
    codes = table.take(slots)
    if exact:
        return codes, firsts, np.flatnonzero(codes < 0)
    differs = keys[firsts].take(codes, axis=0) != keys
    return codes, firsts, np.flatnonzero(differs.any(axis=1)) if differs.any() else firsts[:0]


def _slots(keys: Ints, bits: int, attempt: int) -> Ints:
    factor = np.uint64(pow(_MIX, attempt + 1, 2**64))
    hashes = keys[:, 0] * factor
    for word in keys.T[1:]:
        hashes ^= hashes >> 32
        hashes += word
        hashes *= factor
    hashes >>= 64 - bits
    return np.asarray(hashes.view(np.int64))
