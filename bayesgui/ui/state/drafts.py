"""Rows that do not sum to 1 yet, and formulas that are not valid yet. Neither reaches the model."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QObject, Signal

from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.edits.definitions import form_of
from bayesgui.model.network import Network
from bayesgui.model.noisy_max import NoisyMax
from bayesgui.model.snapshot import Model
from bayesgui.ui.state.document import Document
from bayesgui.ui.state.selection import renames

Place = tuple[str, int]
"""A node's name, and one of its stages."""


@dataclass(frozen=True, eq=False)
class DraftRows:
    """Arrays, since one paste of counts can make 100,000 of them."""

    rows: Ints = field(default_factory=lambda: np.zeros(0, int))
    """In rising order."""
    typed: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    """For each of them its cells, with NaN in those that were not typed."""

    def __len__(self) -> int:
        return len(self.rows)

    def get(self, row: int) -> Floats | None:
        at = self.rows.searchsorted(row)
        return self.typed[at] if at < len(self) and self.rows[at] == row else None

    def without(self, rows: Ints) -> "DraftRows":
        kept = ~np.isin(self.rows, rows)
        return DraftRows(self.rows[kept], self.typed[kept])

    def with_rows(self, rows: Ints, typed: Floats) -> "DraftRows":
        others = self.without(rows)
        if not others:
            return DraftRows(rows, typed)
        rows, typed = np.concatenate([others.rows, rows]), np.concatenate([others.typed, typed])
        order = rows.argsort(kind="stable")
        return DraftRows(rows[order], typed[order])


class Drafts(QObject):
    """They outlast a change of selection, and go only when they lose their place in the model."""

    dropped = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.rows: dict[Place, DraftRows] = {}
        self.formulas: dict[Place, str] = {}
        """An empty text says that the user chose Formula, and has typed nothing yet."""
        self.loss = ""
        """What the last change of the model cost, for a message that would hide `dropped`."""
        document.changed.connect(self._follow)

    @property
    def names(self) -> list[str]:
        drafts = (*self.rows.items(), *self.formulas.items())
        return list(dict.fromkeys(name for (name, _), draft in drafts if draft))

    def clear(self) -> None:
        self.rows, self.formulas = {}, {}

    def _follow(self, before: Model, after: Model) -> None:
        self.loss, old, new = "", before.network, after.network
        if old is new or not (self.rows or self.formulas):
            return
        new_names, rows, formulas = renames(before, after), self.rows, self.formulas
        self.clear()
        losses = []
        for (name, stage), draft in rows.items():
            if draft and _same_layout(old, new, (name, stage), new_names):
                self.rows[new_names.get(name, name), stage] = draft
            elif draft:
                losses.append(f"The table of {old[name].label} changed, so its draft rows are gone")
        for (name, stage), text in formulas.items():
            now = new_names.get(name, name)
            if now in new and stage < len(new[now].stages):
                was_last = stage == len(old[name].starts)
                self.formulas[now, len(new[now].starts) if was_last else stage] = text
            elif text:
                losses.append(f"The unfinished formula of {old[name].label} is gone: {text}")
        if losses:
            self.loss = ". ".join(losses) + "."
            self.dropped.emit(self.loss)


def _same_layout(old: Network, new: Network, place: Place, new_names: dict[str, str]) -> bool:
    name, stage = place
    if new_names.get(name, name) not in new:
        return False
    was, now = old[name], new[new_names.get(name, name)]
    if [(new_names.get(parent, parent), lag) for parent, lag in was.links] != list(now.links):
        return False
    first, second = was.stages[stage].definition, now.stages[stage].definition
    if (first.kind, form_of(first)) != (second.kind, form_of(second)):
        return False
    if isinstance(first, NoisyMax) and isinstance(second, NoisyMax) and first.off != second.off:
        return False
    for owner in (name, *was.parents):
        a, b = old[owner].states, new[new_names.get(owner, owner)].states
        if len(a) != len(b) or any(x != y and x in b for x, y in zip(a, b, strict=True)):
            return False
    return True
