"""What panels light up on the canvas."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from bayesgui.model.network import Arc


@dataclass(frozen=True)
class Highlight:
    nodes: frozenset[str] = frozenset()
    """Cards that glow."""
    arcs: frozenset[Arc] = frozenset()
    faded: frozenset[str] = frozenset()
    marks: Mapping[str, str] = field(default_factory=dict)
    """The state of a node that gets a star."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """A word or two above a card."""
    yields: bool = False
    """It shows only while no other highlight lights arcs or fades cards."""

    def __or__(self, other: "Highlight") -> "Highlight":
        return Highlight(
            self.nodes | other.nodes,
            self.arcs | other.arcs,
            self.faded | other.faded,
            {**self.marks, **other.marks},
            {**self.tags, **other.tags},
        )


class Highlights(QObject):
    """One highlight for each owner. The canvas shows them all."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._by_owner: dict[object, Highlight] = {}
        self.combined = Highlight()

    def set(self, owner: object, highlight: Highlight | None) -> None:
        if self._by_owner.get(owner) == highlight:
            return
        self._by_owner.pop(owner, None)
        if highlight is not None:
            self._by_owner[owner] = highlight
        self.combined = Highlight()
        busy = any((h.arcs or h.faded) and not h.yields for h in self._by_owner.values())
        for each in self._by_owner.values():
            if not (busy and each.yields):
                self.combined |= each
        self.changed.emit()
