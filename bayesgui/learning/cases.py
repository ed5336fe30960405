"""The rows of a table as states of a network's nodes."""

from collections.abc import Iterator, Mapping

import numpy as np

from bayesgui.formats.data.states import state_indices, typed_column
from bayesgui.formats.data.table import Column, Data, Role
from bayesgui.learning.words import WordIndex
from bayesgui.model.findings import Finding, Is
from bayesgui.model.network import Network
from bayesgui.model.phrasing import counted
from bayesgui.model.progress import Progress, silent

Matches = Mapping[str, str | None]
"""The column for each node, or None for a node that has none."""


def match_columns(
    network: Network, data: Data, corrections: Matches | None = None
) -> dict[str, str | None]:
    """By name or title. A file with no header is matched by position, if its width fits."""
    matches: dict[str, str | None] = {}
    for node in network:
        column = data.find(node.keyword.column if node.keyword else node.name)
        column = column or data.find(node.label)
        if column is None and node.keyword:
            texts = [other for other in data if other.role == Role.TEXT or len(data.columns) == 1]
            column = texts[0] if len(texts) == 1 else None
        matches[node.name] = column.name if column else None
    if not data.header and not any(matches.values()) and len(data.columns) == len(network):
        matches = dict(zip(network.names, data.names, strict=True))
    for name, wanted in (corrections or {}).items():
        matches[network[name].name] = data[wanted].name if wanted else None
    return matches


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
        for done, (name, column) in enumerate(self._columns.items()):
            progress(done / len(self._columns))
            if network[name].keyword:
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
        if keyword:
            return self._indexes[column.name].states(keyword.word, column.codes)
        return self._states[name]

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def word_index(column: Column, known: dict[str, WordIndex], progress: Progress) -> WordIndex:
    if column.name not in known:
        known[column.name] = WordIndex(column.labels, progress)
    return known[column.name]


def case_evidence(
    network: Network, target: str, cells: Mapping[str, str], matches: Matches | None = None
) -> tuple[dict[str, Finding], list[str]]:
    """The findings for a form's values or a message, by column name, and any notices."""
    columns = tuple(typed_column(name, text) for name, text in cells.items())
    return row_evidence(
        network, target, Data("The case", columns, np.ones(1, int), header=1), 0, matches
    )


def row_evidence(
    network: Network, target: str, data: Data, row: int, matches: Matches | None = None
) -> tuple[dict[str, Finding], list[str]]:
    """The findings for one row of the data, without its class, and any notices."""
    single = data.only(row)
    cases = Cases(network, single, match_columns(network, data, {**(matches or {}), target: None}))
    states = {name: int(column[0]) for name, column in cases.items()}
    return {n: Is(network[n].states[s]) for n, s in states.items() if s >= 0}, cases.notices
