"""A table whose rows come in any order, each under the names of its parents' states."""

import math
from collections.abc import Sequence

import numpy as np

from bayesgui.formats.foreign.draft import Draft, Variable
from bayesgui.formats.foreign.passage import Passage, Refusal, as_count
from bayesgui.model.arrays import Floats
from bayesgui.model.errors import UnknownName
from bayesgui.model.phrasing import counted
from bayesgui.model.progress import Progress


class KeyedRows:
    def __init__(self, draft: Draft, variable: Variable, line: int) -> None:
        self._draft, self._variable, self._line = draft, variable, line
        self._shape = draft.reserve(variable, line)
        self._parents = [draft.variables[link.name] for link in variable.links]
        self._rows = np.empty((math.prod(self._shape[:-1]), self._shape[-1]))
        self._given = np.zeros(len(self._rows), bool)
        self._default: Floats | None = None

    def add(self, key: Sequence[str], numbers: Passage, progress: Progress) -> None:
        if len(key) != len(self._parents):
            needed = counted(len(self._parents), "state")
            raise numbers.refusal(f"A row of {self._variable.name} needs {needed} in its key.")
        index = 0
        for parent, state in zip(self._parents, key, strict=True):
            index = index * len(parent.states) + _state_index(parent, state, numbers)
        row = self._row(numbers, progress, index)
        if self._given[index] and not np.array_equal(self._rows[index], row):
            raise numbers.refusal(f"There are two different rows for {self._name(index)}.")
        self._rows[index], self._given[index] = row, True

    def set_default(self, numbers: Passage, progress: Progress) -> None:
        self._default = self._row(numbers, progress, None)

    def add_plain(self, text: str) -> bool:
        """Take many rows of the form `(a, b) 0.1, 0.9;` at once, or none if any is irregular."""
        spaced = text.replace(",", " ").replace("(", " ( ").replace(")", " ) ").replace(";", " ; ")
        words, parents = spaced.split(), len(self._parents)
        width = parents + self._shape[-1] + 3
        count = len(words) // width
        marks = words[::width], words[parents + 1 :: width], words[width - 1 :: width]
        if not count or marks != (["("] * count, [")"] * count, [";"] * count):
            return False
        indices = np.zeros(count, np.intp)
        try:
            for column, parent in enumerate(self._parents, 1):
                states = map(parent.indices.__getitem__, words[column::width])
                indices = indices * len(parent.states) + np.fromiter(states, np.intp, count)
            for column in range(parents + 3):
                del words[width - 1 if column == 0 else 0 :: width - column]
            # Tables repeat a few numbers many times, and looking one up is quicker than parsing it.
            values = {word: float(word.replace("_", "?")) for word in set(words)}
        except (KeyError, ValueError):
            return False
        if self._given[indices].any() or len(set(indices.tolist())) < count:
            return False
        rows = np.fromiter(map(values.__getitem__, words), np.float64, len(words))
        self._rows[indices], self._given[indices] = rows.reshape(count, -1), True
        return True

    def finish(self) -> None:
        if self._default is not None:
            self._rows[~self._given] = self._default
        elif not self._given.all():
            missing = self._name(int(np.argmin(self._given)))
            raise Refusal(f"There is no row for {missing}.", self._line)
        self._draft.define(self._variable, self._rows.reshape(self._shape), self._line)

    def _row(self, numbers: Passage, progress: Progress, index: int | None) -> Floats:
        row = numbers.numbers(progress)
        if len(row) != self._shape[-1]:
            name = self._variable.name if index is None else self._name(index)
            needed = counted(self._shape[-1], "number")
            raise numbers.refusal(f"The row for {name} needs {needed}, not {len(row):,}.")
        return row

    def _name(self, index: int) -> str:
        row = np.unravel_index(index, self._shape[:-1])
        return self._draft.row_name(self._variable, [int(state) for state in row])


def _state_index(parent: Variable, state: str, where: Passage) -> int:
    if state in parent.indices:
        return parent.indices[state]
    # Where the names are numbers themselves, one that is not among them is a slip, not an index.
    index = as_count(state)
    if index is None or index >= len(parent.states) or any(map(str.isdigit, parent.states)):
        raise where.refusal(str(UnknownName(f"state of {parent.name}", state, parent.states)))
    return index
