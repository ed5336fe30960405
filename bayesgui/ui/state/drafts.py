"""Table rows that were typed but do not sum to 1 yet. They never reach the model."""

from PySide6.QtCore import QObject, Signal

from bayesgui.model.network import Network
from bayesgui.model.phrasing import listed
from bayesgui.model.snapshot import Model
from bayesgui.ui.state.document import Document
from bayesgui.ui.state.selection import renames

Rows = dict[int, dict[int, float]]
"""The typed cells of each draft row, by row and column."""


class Drafts(QObject):
    """They outlast a change of selection, and go only when their table changes its layout."""

    dropped = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._tables: dict[tuple[str, int], Rows] = {}
        document.changed.connect(self._follow)

    def of(self, name: str, stage: int) -> Rows:
        """The drafts of one table, to read and to change."""
        return self._tables.setdefault((name, stage), {})

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for (name, _), rows in self._tables.items() if rows))

    def clear(self) -> None:
        self._tables = {}

    def _follow(self, before: Model, after: Model) -> None:
        if before.network is after.network:
            return
        new_names, kept, lost = renames(before, after), {}, []
        for (name, stage), rows in self._tables.items():
            if rows and _same_layout(before.network, after.network, name, new_names):
                kept[new_names.get(name, name), stage] = rows
            elif rows:
                lost.append(name)
        self._tables = kept
        if lost:
            self.dropped.emit(f"The table of {listed(lost)} changed, so its draft rows are gone.")


def _same_layout(old: Network, new: Network, name: str, new_names: dict[str, str]) -> bool:
    if new_names.get(name, name) not in new:
        return False
    was, now = old[name], new[new_names.get(name, name)]
    links = [(new_names.get(parent, parent), lag) for parent, lag in was.links]
    if links != list(now.links) or type(was.definition) is not type(now.definition):
        return False
    for owner in (name, *was.parents):
        a, b = old[owner].states, new[new_names.get(owner, owner)].states
        if len(a) != len(b) or any(x != y and x in b for x, y in zip(a, b, strict=True)):
            return False
    return True
