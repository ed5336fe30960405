"""The Table panel: the heading, the tools, the grid, and the line that reads a cell aloud."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from bayesgui.model.definition import Kind
from bayesgui.model.node import Node
from bayesgui.model.phrasing import counted, listed
from bayesgui.model.tables import Numbers
from bayesgui.model.typing_numbers import write_number
from bayesgui.ui.panels.requests import OpenCell
from bayesgui.ui.panels.table.grid import Grid
from bayesgui.ui.panels.view import View
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    boxed,
    button,
    choice,
    column,
    row,
    set_look,
)
from bayesgui.ui.widgets.placeholder import Placeholder

_NOTHING = "Select a node to see and edit its numbers."
_DECISION = "A decision has no probabilities: its best option is worked out from the utilities."


class TablePanel(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = Grid(session)
        self.sheet = self.grid.sheet
        self.title = ElidedLabel(look="title")
        self.line = ElidedLabel(look="muted")
        self._stages = choice("Which steps the table is for")
        self._units = choice("Show numbers as", "0.5", "50%")
        self.normalise = button("Normalise", self._normalise, tip="Scale draft rows to sum to 1")
        self._drop = button("Drop drafts", lambda: self.sheet.drop_drafts(self.sheet.drafts))
        uniform = button(
            "Uniform",
            lambda: self.sheet.make_uniform(self.grid.block()[0]),
            tip="Make the selected rows even",
        )
        self._fill = button(
            "Fill down", self.grid.fill_down, tip="Copy the top of the selection down (Ctrl+D)"
        )
        self._row_tools = boxed(row(self.normalise, self._drop, uniform, self._units))
        self._tools = boxed(row(self._stages, self._fill, self._row_tools))
        layout = column(
            row(self.title, self._tools, STRETCH, spacing=18),
            row(self.grid, STRETCH),
            self.line,
            STRETCH,
        )
        layout.setContentsMargins(16, 10, 16, 8)
        layout.setStretch(1, 1000)
        self.body = Placeholder(boxed(layout))
        self.setLayout(column(self.body))
        self.setFocusProxy(self.grid)
        self._add_menu()

        self._stages.activated.connect(self.refresh)
        self._units.activated.connect(self._change_units)
        self.grid.moved.connect(self._describe)
        self.grid.selectionModel().selectionChanged.connect(self._describe)
        self.sheet.dataChanged.connect(self._describe)
        self.grid.refused.connect(lambda reason: self._say(reason, "danger"))
        self.watch(session.document.changed, session.selection.changed)

    def refresh(self) -> None:
        selected = self.session.selection.node
        node = selected if selected and isinstance(selected.definition, Numbers) else None
        names = _stage_names(node) if node else []
        if names != [self._stages.itemText(i) for i in range(self._stages.count())]:
            self._stages.clear()
            self._stages.addItems(names)
            self._stages.setCurrentIndex(len(names) - 1)
        self._stages.setVisible(len(names) > 1)
        if self.sheet.show(node, self._stages.currentIndex()):
            self.grid.lay_out()
        if node is None:
            self.body.say(_DECISION if selected and selected.kind == Kind.DECISION else _NOTHING)
            return
        self.body.show_content()
        self._row_tools.setVisible(not self.sheet.is_utility)
        self.title.setText(self._heading(node))
        self._describe()

    def handle(self, request: object) -> None:
        if isinstance(request, OpenCell):
            self.session.go_to(request.node)
            if node := self.sheet.node:
                self._stages.setCurrentIndex(len(node.starts))
                self.refresh()
                sizes = node.definition.shape[: len(request.row)]
                self.grid.go_to(
                    int(np.ravel_multi_index(request.row, sizes)) if sizes else 0, request.state
                )
                self.grid.setFocus()

    def _heading(self, node: Node) -> str:
        given = ", ".join(self.sheet.headings[: self.sheet.first])
        if node.kind == Kind.UTILITY:
            return f"{node.label}({given})" if given else node.label
        return f"P({node.label} | {given})" if given else f"P({node.label})"

    def _describe(self) -> None:
        sheet, index, node = self.sheet, self.grid.currentIndex(), self.sheet.node
        self.normalise.setEnabled(bool(sheet.drafts))
        set_look(self.normalise, "primary" if sheet.drafts else "")
        self._drop.setVisible(bool(sheet.drafts))
        self._fill.setEnabled(len(self.grid.block()[0]) > 1)
        if sheet.drafts:
            rows = counted(len(sheet.drafts), "draft row")
            self._say(
                f"{rows}, not used until the sum is 1. Keep typing, "
                "or Normalise to turn counts into probabilities.",
                "warning",
            )
        elif node and sheet.holds_number(index):
            self._say(self._in_words(node, index.row(), index.column() - sheet.first))

    def _in_words(self, node: Node, at: int, state: int) -> str:
        given = listed((f"{link} is {s}" for link, s in self.sheet.parent_states(at)), most=20)
        value = self.sheet.values[at, state]
        if self.sheet.is_utility:
            claim = f"{node.label} is {write_number(value, digits=6)}."
        else:
            chance = write_number(value, in_percent=True, digits=4)
            claim = f"{node.label} is {node.states[state]} with probability {chance}."
        return f"If {given}, {claim}" if given else claim

    def _say(self, text: str, look: str = "muted") -> None:
        self.line.setText(text)
        set_look(self.line, look)

    def _normalise(self) -> None:
        rows, drafts = self.grid.block()[0], list(self.sheet.drafts)
        self.sheet.normalise(([r for r in drafts if r in rows] if len(rows) > 1 else []) or drafts)

    def _change_units(self, index: int) -> None:
        self.sheet.in_percent = bool(index)
        self.sheet.repaint()

    def _add_menu(self) -> None:
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, keys, run in (
            ("Copy", "", self.grid.copy),
            ("Paste", "", self.grid.paste),
            ("Fill down", "Ctrl+D", self.grid.fill_down),
        ):
            action = QAction(text, self.grid, shortcut=QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(run)
            self.grid.addAction(action)


def _stage_names(node: Node) -> list[str]:
    starts = [stage.first_step + 1 for stage in node.stages]
    early = (f"step {a}" if b == a + 1 else f"steps {a} to {b - 1}" for a, b in pairwise(starts))
    return [*(f"Start: {steps}" for steps in early), f"Transition: from step {starts[-1]}"]
