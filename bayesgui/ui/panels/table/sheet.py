"""One table of one node, as rows and columns that can be typed into."""

from collections.abc import Iterable, Mapping

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from bayesgui.model.arrays import Floats, normalised
from bayesgui.model.definition import Kind
from bayesgui.model.edits.nodes import define
from bayesgui.model.node import Link, Node
from bayesgui.model.tables import Table, Utilities
from bayesgui.model.typing_numbers import parse_number, rebalanced, write_number
from bayesgui.ui.state.drafts import Rows
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import tooltip
from bayesgui.ui.widgets.rows import Index, Role, heading_data

_ROOT = QModelIndex()
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _SELECTABLE | Qt.ItemFlag.ItemIsEditable


class Sheet(QAbstractTableModel):
    """A column for each parent, then one for each state, then the sum. Rows are made on demand."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.node: Node | None = None
        self.stage = 0
        self.in_percent = False
        self.headings: list[str] = []
        self.values = np.zeros((0, 0))
        self._parents: list[tuple[Link, tuple[str, ...]]] = []
        self._cases: Floats | None = None
        self._just_typed: Rows = {}

    def show(self, node: Node | None, stage: int) -> bool:
        """Returns whether the rows or the columns are other ones than before."""
        if node is None:
            parents, headings, values, cases = [], [], np.zeros((0, 0)), None
        else:
            network, (_, links, definition) = self._session.model.network, node.stages[stage]
            parents = [
                (link._replace(name=network[link.name].label), network[link.name].states)
                for link in links
            ]
            values = definition.table.reshape(-1, max(1, len(node.states)))
            cases = definition.cases if isinstance(definition, Table) else None
            own = [*node.states, "sum"] if node.states else ["utility"]
            headings = [*(str(link) for link, _ in parents), *own, *["cases"] * (cases is not None)]
        same_node = bool(node and self.node and node.name == self.node.name)
        other = not same_node or (stage, parents, headings) != (
            self.stage,
            self._parents,
            self.headings,
        )
        if not other and node is self.node:
            return False
        self.forget_typing()
        if other:
            self.beginResetModel()
        self.node, self.stage, self.headings, self.values = node, stage, headings, values
        self._parents, self._cases = parents, cases
        self.endResetModel() if other else self.repaint()
        return other

    @property
    def is_utility(self) -> bool:
        return self.node is not None and self.node.kind == Kind.UTILITY

    @property
    def first(self) -> int:
        """The first column of numbers."""
        return len(self._parents)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    @property
    def drafts(self) -> Rows:
        return self._session.drafts.of(self.node.name, self.stage) if self.node else {}

    def holds_number(self, index: Index) -> bool:
        return self.first <= index.column() < self.first + self.width

    def numbers(self, row: int) -> Floats:
        """As they are shown: the draft, if the row has one."""
        values: Floats = self.values[row]
        return rebalanced(values, self.drafts[row])[0] if row in self.drafts else values

    def states_of(self, column: int) -> tuple[str, ...]:
        return self._parents[column][1]

    def parent_states(self, row: int) -> list[tuple[Link, str]]:
        indices = np.unravel_index(row, [len(states) for _, states in self._parents])
        return [(link, states[i]) for (link, states), i in zip(self._parents, indices, strict=True)]

    def parse(self, text: str) -> float:
        return parse_number(text, signed=self.is_utility, in_percent=self.as_percent)

    @property
    def as_percent(self) -> bool:
        return self.in_percent and not self.is_utility

    def type_into(self, row: int, column: int, value: float) -> None:
        """The cells of the row that have not just been typed make up the rest."""
        typed = {**self.drafts.get(row, self._just_typed.get(row, {})), column: value}
        self.enter("Edit", {row: typed})
        self._just_typed = {row: typed}

    def forget_typing(self) -> None:
        self._just_typed = {}

    def enter(self, verb: str, typed: Rows) -> None:
        """Rows that can be made to sum to 1 go to the model, and the others become drafts."""
        ready = {}
        for row, cells in typed.items():
            if self.is_utility:
                ready[row] = np.array([cells[0]])
                continue
            numbers, balanced = rebalanced(self.values[row], cells)
            if balanced:
                ready[row] = numbers
            else:
                self.drafts[row] = cells
        self._commit(verb, ready)

    def normalise(self, rows: Iterable[int]) -> None:
        self._commit("Normalise", {row: normalised(self.numbers(row)) for row in rows})

    def make_uniform(self, rows: Iterable[int]) -> None:
        self._commit("Even out", dict.fromkeys(rows, np.full(self.width, 1 / self.width)))

    def drop_drafts(self, rows: Iterable[int]) -> None:
        for row in list(rows):
            del self.drafts[row]
        self.forget_typing()
        self.repaint()

    def repaint(self) -> None:
        self.dataChanged.emit(
            self.index(0, 0), self.index(len(self.values) - 1, len(self.headings) - 1)
        )

    def _commit(self, verb: str, rows: Mapping[int, Floats]) -> None:
        node, stage, drafts = self.node, self.stage, self.drafts
        assert node
        self.forget_typing()
        for row in rows:
            drafts.pop(row, None)
        values = self.values.copy()
        if rows:
            values[list(rows)] = list(rows.values())
        changed = (values != self.values).any(axis=1)
        if changed.any():
            values = values.reshape(node.stages[stage].definition.shape)
            # A row that was typed over no longer rests on the cases that it was learned from.
            cases = (
                None if self._cases is None else self._cases * ~changed.reshape(self._cases.shape)
            )
            table = Utilities(values) if self.is_utility else Table(values, cases=cases)
            label = f"{verb} the table of {node.label}"
            self._session.edit(label, lambda model: define(model, node.name, table, stage))
        self.repaint()

    def text(self, row: int, column: int, digits: int | None = 6) -> str:
        if column < self.first:
            return self.parent_states(row)[column][1]
        if column > self.first + self.width and self._cases is not None:
            return write_number(self._cases.flat[row], digits=4)
        if column == self.first + self.width:
            total = self.numbers(row).sum() if row in self.drafts else 1
            return write_number(total, in_percent=self.as_percent, digits=6)
        value = self.numbers(row)[column - self.first]
        return write_number(value, in_percent=self.as_percent, digits=digits)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.values)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.holds_number(index) else _SELECTABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.text(index.row(), index.column())
        if role == Role.EditRole:
            return self.text(index.row(), index.column(), None).removesuffix("%")
        if role == Role.ToolTipRole:
            return tooltip(self.text(index.row(), index.column(), None))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        return heading_data(self.headings[section], section >= self.first, role)
