"""Bringing the sequences of a file into a model, which may have to take on the file's symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bayesgui.formats.data.cells import label_key
from bayesgui.formats.sequences import ID_COLUMN, Contents, Tracks, read_sequences, sensors_of
from bayesgui.model.edits.observations import adopt_symbols, set_sequence
from bayesgui.model.errors import FileError
from bayesgui.model.network import Network
from bayesgui.model.progress import Progress, silent
from bayesgui.model.snapshot import Model


@dataclass(frozen=True, eq=False)
class Imported:
    path: Path
    model: Model
    """With the first sequence as its observations."""
    sequences: Sequence[Tracks]
    notices: list[str]
    states: Mapping[str, Sequence[str]]
    """Of each node that the sequences show."""

    def suits(self, network: Network) -> bool:
        """Whether the indices in the sequences still stand for the same states."""
        return all(n in network and network[n].states == then for n, then in self.states.items())

    def renamed(self, names: Mapping[str, str]) -> "Imported":
        return replace(
            self,
            sequences=[{names.get(n, n): t for n, t in each.items()} for each in self.sequences],
            states={names.get(name, name): states for name, states in self.states.items()},
        )


def import_by_name(model: Model, path: Path, progress: Progress = silent) -> Imported:
    """Where the file says by itself which nodes it shows."""
    return _imported(model, path, *read_sequences(path, model.network, progress=progress))


def import_columns(
    model: Model,
    path: Path,
    columns: Mapping[str, str],
    by: str | None = None,
    symbols: Mapping[str, Sequence[str]] | None = None,
    progress: Progress = silent,
) -> Imported:
    """`columns` has the column of each node. With `symbols`, by column, those become its states."""
    for name, column in columns.items():
        if symbols and column in symbols:
            model = adopt_symbols(model, name, symbols[column])
    named = {name: column for name, column in columns.items() if column}
    sequences, notices = read_sequences(
        path, model.network, by=by, node=next(iter(columns)), columns=named, progress=progress
    )
    return _imported(model, path, sequences, notices)


def start_from(
    skeleton: Model,
    path: Path,
    column: str,
    symbols: Sequence[str],
    by: str | None = None,
    progress: Progress = silent,
) -> Imported:
    """The skeleton's sensor takes the name and the symbols of a column."""
    if not symbols:
        raise FileError(path, "There is no sequence here.")
    name = column or ("Base" if set(symbols) <= set("ACGTU") else "Letter")
    model = adopt_symbols(skeleton, sensors_of(skeleton.network)[0].name, symbols, name)
    shown = {sensors_of(model.network)[0].name: column}
    return import_columns(model, path, shown, by, progress=progress)


def likeliest_column(contents: Contents) -> str | None:
    """The last with the fewest symbols, other than a constant and the sequence's own name."""
    ids = contents.data.find(ID_COLUMN) if contents.data else None
    counts = {c: len(s) for c, s in contents.symbols.items() if not ids or c != ids.name}
    return min(reversed(counts), key=lambda c: (counts[c] < 2, counts[c]), default=None)


def guess_columns(network: Network, contents: Contents) -> dict[str, str]:
    data = contents.data
    found = {n.name: data.find(n.name) or data.find(n.label) for n in network} if data else {}
    if named := {name: column.name for name, column in found.items() if column}:
        return named
    column = likeliest_column(contents)
    return {} if column is None else {node.name: column for node in sensors_of(network)[:1]}


def are_foreign(network: Network, columns: Mapping[str, str], contents: Contents) -> bool:
    """Whether no symbol of these columns is a state of its node, as with a fresh skeleton."""
    return bool(columns) and not any(
        network[name].spans
        or column not in contents.symbols
        or {*map(label_key, contents.symbols[column])} & {*map(label_key, network[name].states)}
        for name, column in columns.items()
    )


def _imported(model: Model, path: Path, sequences: list[Tracks], notices: list[str]) -> Imported:
    states = {name: model.network[name].states for name in sequences[0]}
    return Imported(path, set_sequence(model, sequences[0]), sequences, notices, states)
