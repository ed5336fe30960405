"""The table view: moving about, and working on a block of cells."""

from PySide6.QtCore import QModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QSizePolicy, QTableView

from bayesgui.model.errors import Error
from bayesgui.model.phrasing import counted
from bayesgui.model.typing_numbers import parse_block
from bayesgui.ui.panels.table.cells import Cells
from bayesgui.ui.panels.table.sheet import Sheet
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.fields import is_enter
from bayesgui.ui.widgets.rows import Index, lighten_headers

_Move = QAbstractItemView.CursorAction
_Trigger = QAbstractItemView.EditTrigger


class Grid(QTableView):
    moved = Signal()
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.sheet = Sheet(session, self)
        cells = Cells(self.sheet, self)
        cells.refused.connect(self.refused)
        cells.entered.connect(self._next_row)
        self.setModel(self.sheet)
        self.setItemDelegate(cells)
        self.setAccessibleName("Table")
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setEditTriggers(
            _Trigger.AnyKeyPressed | _Trigger.DoubleClicked | _Trigger.EditKeyPressed
        )
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        self.setObjectName("grid")
        lighten_headers(self)
        self.horizontalHeader().sectionResized.connect(self.updateGeometry)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.rangeChanged.connect(self.updateGeometry)

    def lay_out(self) -> None:
        sheet, advance = self.sheet, self.fontMetrics().horizontalAdvance
        for column, heading in enumerate(sheet.headings):
            texts = sheet.states_of(column) if column < sheet.first else ["0.00000001"]
            widest = max(advance(heading) * 1.1, *map(advance, texts[:50]))
            self.setColumnWidth(column, min(220, max(80, round(widest) + 26)))
        self.updateGeometry()
        self.go_to(0, 0)

    def go_to(self, row: int, state: int) -> None:
        self.setCurrentIndex(self.sheet.index(row, self.sheet.first + state))

    def block(self) -> tuple[range, range]:
        """The selected rows, and the selected states."""
        sheet, chosen = self.sheet, self.selectionModel().selection()
        parts = [chosen.at(index) for index in range(chosen.count())]
        if not parts:
            return range(0), range(0)
        left = max(0, min(part.left() for part in parts) - sheet.first)
        right = min(sheet.width, max(part.right() for part in parts) - sheet.first + 1)
        rows = range(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1)
        return rows, range(left, right)

    def copy(self) -> None:
        sheet, (rows, states) = self.sheet, self.block()
        lines = ("\t".join(sheet.text(row, sheet.first + s, None) for s in states) for row in rows)
        QApplication.clipboard().setText("\n".join(lines))

    def paste(self) -> None:
        """A block goes in at the top left of the selection, and repeats if it divides that."""
        sheet, (rows, states) = self.sheet, self.block()
        try:
            text = QApplication.clipboard().text()
            block = parse_block(text, signed=sheet.is_utility, in_percent=sheet.as_percent).tolist()
        except Error as error:
            self.refused.emit(str(error))
            return
        height, width = len(block), len(block[0])
        if not rows or rows[0] + height > len(sheet.values) or states[0] + width > sheet.width:
            size = f"{counted(height, 'row')} and {counted(width, 'column')}"
            self.refused.emit(f"A block of {size} does not fit from this cell.")
            return
        block *= len(rows) // height if len(rows) % height == 0 else 1
        sheet.enter(
            "Paste into",
            {r: dict(enumerate(cells, states[0])) for r, cells in enumerate(block, rows[0])},
        )

    def fill_down(self) -> None:
        rows, states = self.block()
        if rows:
            top = self.sheet.numbers(rows[0])
            self.sheet.enter("Fill down", {row: {s: top[s] for s in states} for row in rows[1:]})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QAbstractItemView.State.EditingState
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif is_enter(event) and not editing:
            self.edit(self.currentIndex())
        elif event.key() == Qt.Key.Key_Escape and self.currentIndex().row() in self.sheet.drafts:
            self.sheet.drop_drafts([self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def moveCursor(self, action: _Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab runs along the numbers and wraps to the next row."""
        sheet, current = self.sheet, self.currentIndex()
        if action not in (_Move.MoveNext, _Move.MovePrevious) or not current.isValid():
            return self._nearest_number(super().moveCursor(action, modifiers))
        cell = current.row() * sheet.width + current.column() - sheet.first
        cell = max(0, min(sheet.values.size - 1, cell + (1 if action == _Move.MoveNext else -1)))
        return sheet.index(cell // sheet.width, sheet.first + cell % sheet.width)

    def indexAt(self, point: QPoint) -> QModelIndex:
        return self._nearest_number(super().indexAt(point))

    def _nearest_number(self, index: QModelIndex) -> QModelIndex:
        first, width = self.sheet.first, self.sheet.width
        return index.siblingAtColumn(max(first, min(first + width - 1, index.column())))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.row() != previous.row():
            self.sheet.forget_typing()
        self.moved.emit()

    def sizeHint(self) -> QSize:
        header, rows = self.horizontalHeader(), min(1000, len(self.sheet.values))
        bar = self.horizontalScrollBar()
        height = header.sizeHint().height() + rows * self.verticalHeader().defaultSectionSize()
        scrolls = self.verticalScrollBar().maximum() > 0
        return QSize(header.length() + 2 + 11 * scrolls, height + 2 + 11 * (bar.maximum() > 0))

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 40)

    def _next_row(self) -> None:
        current = self.currentIndex()
        if current.row() + 1 < len(self.sheet.values):
            self.setCurrentIndex(current.siblingAtRow(current.row() + 1))
