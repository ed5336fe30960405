"""Splitting text into cells.

A quotation mark counts only where it opens a cell and its partner closes it. Anywhere else it is
part of the text, so that a stray one in a message cannot swallow the rows below it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from bayesgui.formats.data.cells import name_key, tidy
from bayesgui.formats.data.grid import Grid, check_size
from bayesgui.formats.data.table import ReadOptions
from bayesgui.model.errors import FileError
from bayesgui.model.phrasing import counted
from bayesgui.model.progress import Progress

_SEPARATORS = "\t;,|"
_BLOCK = 2**21
_SAMPLE = 2**13
# Control characters stand in for the separators and line breaks inside quoted cells.
_INNER_SEPARATOR, _INNER_BREAK = "\x1f", "\x1e"
_NOT_DATA = re.compile(r"\s*(?:$|//|# |```|sep=.\s*$)")


def split_text(text: str, source: str, options: ReadOptions, progress: Progress) -> Grid:
    import polars as pl

    sample = "".join(islice(_blocks(text, '"', _SAMPLE), 4))
    quote = _quote_mark(sample)
    separator = options.separator or _separator(sample, quote, options)
    if len(separator.encode()) != 1 or separator in "\r\n\"'":
        raise FileError(source, f"“{separator}” cannot separate cells: use one such as ; or |.")
    frames: list[pl.DataFrame] = []
    widths, breaks = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    done = width = 0
    for block in _blocks(text, quote, _BLOCK):
        progress(done / len(text))
        done += len(block)
        block = _masked(block, separator, quote)
        if separator == " ":
            block = re.sub(r"(?m)^ +| +$|(?<= ) +", "", block)
        encoded = block.encode(errors="replace")
        ends = np.flatnonzero(np.frombuffer(encoded, np.uint8) == ord("\n"))
        widths.append(_per_line(encoded, ends, separator) + 1)
        breaks.append(_per_line(encoded, ends, _INNER_BREAK))
        width = max(width, int(widths[-1].max()))
        check_size(source, sum(map(len, widths)), width)
        # A full first line tells polars the width, whatever title the block starts with.
        names = [str(index) for index in range(width)]
        frames.append(
            pl.read_csv(
                separator.join(names).encode() + b"\n" + encoded,
                separator=separator,
                quote_char=None,
                infer_schema=False,
            )
        )
    frame = pl.concat(frames, how="diagonal", rechunk=False) if frames else pl.DataFrame()
    extra = np.concatenate(breaks)
    lines = np.cumsum(extra + 1) - extra
    long = lines[extra > 0]
    notices = [
        f"Quoted text runs over several lines in {counted(len(long), 'row')}, first on line {line}."
        for line in long[:1]
    ]
    quoted = re.compile(f"{quote}((?:[^{quote}]|{quote * 2})*+){quote}")

    def cell_text(cell: str | None) -> str:
        cell = tidy((cell or "").replace(_INNER_SEPARATOR, separator).replace(_INNER_BREAK, "\n"))
        inside = quoted.fullmatch(cell)
        return inside[1].replace(quote * 2, quote).strip() if inside else cell

    columns = frame.get_columns()
    return Grid(columns, lines, np.concatenate(widths), cell_text, separator, tuple(notices))


def _blocks(text: str, quote: str, size: int) -> Iterator[str]:
    """Whole lines, each ending in a line feed, with no quoted cell cut in two."""
    ending = re.compile(r"\r\n?|\n|\Z")
    start = 0
    while start < len(text):
        ends = (match.end() for match in ending.finditer(text, min(start + size, len(text))))
        end = next(ends)
        is_open = text.count(quote, start, end) % 2
        for _, later in zip(range(2000), ends, strict=False):
            if not is_open:
                break
            is_open ^= text.count(quote, end, later) % 2
            end = later
        block, start = text[start:end], end
        if "\r" in block:
            block = block.replace("\r\n", "\n").replace("\r", "\n")
        yield block if block.endswith("\n") else block + "\n"


def _masked(block: str, separator: str, quote: str) -> str:
    if quote not in block:
        return block
    s, q = re.escape(separator), quote
    opening = f"{q}(?:(?<![^{s}\\n]{q})|(?<=[{s}\\n] {q})|(?<={s}  {q}))"
    plain = f"(?:[^{q}{s}\\n]++|{q}{q})*+"
    rest = f"[{s}\\n](?:[^{q}]++|{q}{q})*+"
    if separator == "\t":
        # TSV is often written with no quoting at all. There, a line with a tab is a new row.
        rest = f"(?=[\\t\\n])(?:[^{q}\\n]++|{q}{q})*+(?:[^{q}\\t]++|{q}{q})*+"
    return re.sub(
        f"{opening}{plain}{rest}{q}(?= *[{s}\\n])",
        lambda cell: cell[0].replace(separator, _INNER_SEPARATOR).replace("\n", _INNER_BREAK),
        block,
    )


def _per_line(encoded: bytes, ends: np.ndarray, character: str) -> np.ndarray:
    if character.encode() not in encoded:
        return np.zeros(len(ends), np.int64)
    found = np.frombuffer(encoded, np.uint8) == ord(character)
    starts = np.append(0, ends[:-1] + 1)
    # Summing in bytes is several times quicker, and enough for short lines.
    kind = np.uint8 if (ends - starts).max() < 256 else np.int32
    return np.add.reduceat(found.view(np.uint8), starts, dtype=kind).astype(np.int64)


def _quote_mark(sample: str) -> str:
    single = len(re.findall(r"(?m)(?:^|[,;\t]) ?'[^'\n]+' *(?=$|[,;\t])", sample))
    return "'" if '"' not in sample and 2 * single > sample.count("\n") else '"'


def _separator(sample: str, quote: str, options: ReadOptions) -> str:
    """The one that splits most lines into the same number of cells, or a tab for one column."""
    if declared := re.match(r"\W?sep=(.)", sample):
        return declared[1]
    names = {name_key(name) for name in options.names}

    def lines(separator: str) -> list[str]:
        every = _masked(sample, separator, quote).split("\n")[:300]
        return [line for line in every if not _NOT_DATA.match(line)]

    def agreement(separator: str) -> float:
        rows = lines(separator)
        counts = Counter(line.count(separator) for line in rows)
        split = [count for cells, count in counts.items() if cells]
        # Among ragged rows, a separator that every line has is still the separator.
        ragged = 0.6 if split and 0 not in counts else 0
        return max(max(split, default=0) / max(1, len(rows)), ragged)

    best = max(_SEPARATORS, key=agreement)
    top = lines(best)[:10]
    headed = any(
        name_key(cell.strip(' "')) in names for line in top for cell in line.split(best)[1:]
    )
    if not headed and top and name_key(top[0].strip(' "')) in names:
        return "\t"
    if headed or agreement(best) >= 0.5:
        return best
    words = {len(line.split()) for line in lines(" ")}
    known = any(line.strip() in options.states for line in top)
    return " " if len(words) == 1 and words != {1} and len(top) > 2 and not known else "\t"
