"""How a cell is painted and typed into."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from bayesgui.model.errors import Error
from bayesgui.ui.panels.table.sheet import Sheet
from bayesgui.ui.widgets.controls import set_look
from bayesgui.ui.widgets.fields import is_enter
from bayesgui.ui.widgets.rows import Index, paint_cell_text
from bayesgui.ui.widgets.theme import colour

_LEAVING_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Up, Qt.Key.Key_Down)


class Cells(QStyledItemDelegate):
    refused = Signal(str)
    entered = Signal()
    """Enter has committed the cell."""

    def __init__(self, sheet: Sheet, parent: QObject) -> None:
        super().__init__(parent)
        self._sheet = sheet

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sheet, row, column = self._sheet, index.row(), index.column()
        rect, text = QRectF(option.rect), sheet.text(row, column)
        number, draft = sheet.holds_number(index), row in sheet.drafts
        painter.save()
        if draft and column >= sheet.first:
            painter.fillRect(rect, colour("evidence_soft"))
            text += " ≠ 1" * (column == sheet.first + sheet.width and not sheet.as_percent)
        elif number and not sheet.is_utility:
            share = sheet.values[row, column - sheet.first]
            painter.fillRect(
                QRectF(rect.x(), rect.y(), rect.width() * share, rect.height()), colour("bar", 0.17)
            )
        if number and option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(colour("accent", 1 if focused else 0.45), 2))
            painter.drawRect(rect.adjusted(1, 1, -1, -1))
        paint_cell_text(
            painter, option, text, column >= sheet.first, "text" if number or draft else "muted"
        )
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAlignment(Qt.AlignmentFlag.AlignRight)
        editor.setAccessibleName("Number")
        return editor

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect)

    def setModelData(self, editor: QWidget, model: object, index: Index) -> None:
        if isinstance(editor, QLineEdit) and (value := self._read(editor)) is not None:
            self._sheet.type_into(index.row(), index.column() - self._sheet.first, value)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(editor, QLineEdit) and isinstance(event, QKeyEvent):
            leaving = is_enter(event) or event.key() in _LEAVING_KEYS
            if leaving and editor.text().strip() and self._read(editor) is None:
                set_look(editor, "danger")
                return True
            if is_enter(event):
                self.commitData.emit(editor)
                self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.NoHint)
                self.entered.emit()
                return True
        return super().eventFilter(editor, event)

    def _read(self, editor: QLineEdit) -> float | None:
        try:
            return self._sheet.parse(editor.text()) if editor.text().strip() else None
        except Error as error:
            self.refused.emit(str(error))
            return None
