"""The rows of a table as states of a network's nodes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayesgui.formats.data.cells import tidy
from bayesgui.formats.data.states import state_indices, typed_column
from bayesgui.formats.data.table import Column, Data, Role
from bayesgui.learning.words import WordIndex, word_spans
from bayesgui.model.findings import Finding, Is
from bayesgui.model.network import Network
from bayesgui.model.node import Node
from bayesgui.model.phrasing import counted, listed
from bayesgui.model.progress import Progress, silent

Matches = Mapping[str, str | None]
"""The column for each node, or None for a node that has none."""
_NUMBERED = re.compile(r"Column [0-9]{1,5}")


def match_columns(
    network: Network, data: Data, corrections: Matches | None = None
) -> dict[str, str | None]:
    """By name or title, or by position in a file with no header."""
    corrected = {network[name].name: wanted for name, wanted in (corrections or {}).items()}
    matches = {node.name: _named(node, data) for node in network}
    if not data.header and not any(node.keyword for node in network):
        left_out = {name for name, wanted in corrected.items() if not wanted}
        matches = _by_position(network, data, matches, left_out) or matches
    return matches | {name: data[c].name if c else None for name, c in corrected.items()}


def _named(node: Node, data: Data) -> str | None:
    column = data.find(node.name) or data.find(node.label)
    if node.keyword and (column is None or _is_message(column, node)):
        texts = [other for other in data if other.role == Role.TEXT or len(data.columns) == 1]
        column = data.find(node.keyword.column) or (texts[0] if len(texts) == 1 else None)
    return column.name if column else None


def _is_message(column: Column, node: Node) -> bool:
    """Whether to look for the node's word. Simulated cases hold its states instead."""
    return node.keyword is not None and (
        column.name == node.keyword.column
        or not 0 < len(column.labels) <= len(node.states)
        or not set(column.labels) <= set(node.states)
    )


def _by_position(
    network: Network, data: Data, named: Matches, left_out: set[str]
) -> dict[str, str | None] | None:
    """A column for each node, or for each but those left out. None if that does not work out."""
    names = list(network.names)
    if all(map(_NUMBERED.fullmatch, names)):
        # Learned without a header too, so the numbers hold unless the class has been cut out.
        if all(column for name, column in named.items() if name not in left_out):
            return None
        names.sort(key=lambda name: int(name.split()[1]))
    # A classifier has its class first, and a file often has it last.
    orders = [names, [*names[1:], *names[:1]], [name for name in names if name not in left_out]]
    fitting = [dict(zip(o, data, strict=True)) for o in orders if len(o) == len(data.columns)]
    top = np.arange(min(len(data), 1000))

    def misfits(columns: dict[str, Column]) -> int:
        some = {name: replace(c, codes=c.codes[top]) for name, c in columns.items()}
        return sum(len(state_indices(c, network[name]).unknown_rows) for name, c in some.items())

    if not fitting:
        return None
    return dict.fromkeys(names) | {name: c.name for name, c in min(fitting, key=misfits).items()}


class Cases(Mapping[str, np.ndarray]):
    """The state of each matched node in each row, or -1. Keywords are looked up when asked for."""

    def __init__(
        self,
        network: Network,
        data: Data,
        matches: Matches,
        progress: Progress = silent,
        indexes: dict[str, WordIndex] | None = None,
    ) -> None:
        self._network = network
        self._columns = {name: data[column] for name, column in matches.items() if column}
        self._indexes = {} if indexes is None else indexes
        self._states: dict[str, np.ndarray] = {}
        self.notices: list[str] = []
        moved = [f"{c.name} as {n}" for n, c in self._columns.items() if c.name != n]
        if moved and not data.header and not any(node.keyword for node in network):
            self.notices.append(f"The columns have no names, and were read: {listed(moved)}.")
        for done, (name, column) in enumerate(self._columns.items()):
            progress(done / len(self._columns))
            if _is_message(column, network[name]):
                word_index(column, self._indexes, lambda _: progress(0))
                continue
            self._states[name], rows, labels = state_indices(column, network[name])
            if len(rows):
                self.notices.append(
                    f"{name} has no state for {labels}, so it was left out of "
                    f"{counted(len(rows), 'row')}, first on line {data.lines[rows[0]]}."
                )

    def __getitem__(self, name: str) -> np.ndarray:
        column, keyword = self._columns[name], self._network[name].keyword
        if keyword and name not in self._states:
            return self._indexes[column.name].states(keyword.word, column.codes)
        return self._states[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


class Coverage(NamedTuple):
    """How much the data says about one node."""

    node: str
    column: str | None
    rows: int = 0
    unknown_labels: str = ""


def coverage(
    network: Network, data: Data, corrections: Matches | None = None, progress: Progress = silent
) -> list[Coverage]:
    found = []
    for done, (name, column) in enumerate(match_columns(network, data, corrections).items()):
        progress(done / len(network))
        states, unknown = data[column].codes if column else np.zeros(0), ""
        if column and not _is_message(data[column], network[name]):
            states, _, unknown = state_indices(data[column], network[name])
        found.append(Coverage(name, column, int(np.count_nonzero(states >= 0)), unknown))
    return found


def message_evidence(nodes: Iterable[Node], text: str) -> dict[str, Finding]:
    """Whether each node's keyword is in the message. An empty message says nothing."""
    if not text.strip():
        return {}
    words = {word for word, _, _ in word_spans(tidy(text))}
    return {
        node.name: Is(node.states[node.keyword.word not in words])
        for node in nodes
        if node.keyword and len(node.states) > 1
    }


def word_index(column: Column, known: dict[str, WordIndex], progress: Progress) -> WordIndex:
    if column.name not in known:
        known[column.name] = WordIndex(column.labels, progress)
    return known[column.name]


def case_evidence(
    network: Network, target: str | None, cells: Mapping[str, str], matches: Matches | None = None
) -> tuple[dict[str, Finding], list[str]]:
    """The findings for a form's values or a message, by column name, and any notices."""
    columns = tuple(typed_column(name, text) for name, text in cells.items())
    return row_evidence(
        network, target, Data("The case", columns, np.ones(1, int), header=1), 0, matches
    )


def row_evidence(
    network: Network, target: str | None, data: Data, row: int, matches: Matches | None = None
) -> tuple[dict[str, Finding], list[str]]:
    """The findings for one row of the data, without its class, and any notices."""
    single = data.only(row)
    corrections = {**(matches or {}), **({target: None} if target else {})}
    cases = Cases(network, single, match_columns(network, data, corrections))
    states = {name: int(column[0]) for name, column in cases.items()}
    return {n: Is(network[n].states[s]) for n, s in states.items() if s >= 0}, cases.notices
