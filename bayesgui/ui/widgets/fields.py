"""Text fields that hand over their text once, when the user has finished."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget


class Finishing(QObject):
    """Enter or leaving the field commits, and Escape cancels. Ctrl+Enter commits several lines."""

    committed = Signal()
    cancelled = Signal()

    def __init__(self, field: QLineEdit | QPlainTextEdit) -> None:
        super().__init__(field)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() != Qt.FocusReason.PopupFocusReason:
                self.committed.emit()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if event.key() == Qt.Key.Key_Escape:
                self.cancelled.emit()
                return True
            if is_enter(event) and (control or isinstance(watched, QLineEdit)):
                self.committed.emit()
                return True
        return False


class Field(QObject):
    """Keeps a text box in step with a value, without disturbing what is being typed."""

    edited = Signal(str)

    def __init__(self, box: QLineEdit | QPlainTextEdit, name: str, placeholder: str = "") -> None:
        super().__init__(box)
        self.box = box
        self._value = ""
        box.setAccessibleName(name)
        box.setPlaceholderText(placeholder)
        if isinstance(box, QPlainTextEdit):
            box.setTabChangesFocus(True)
        finishing = Finishing(box)
        finishing.committed.connect(self.commit)
        finishing.cancelled.connect(self._revert)

    def show(self, value: str, *, force: bool = False) -> None:
        if force or value != self._value:
            self._value = value
            self._revert()

    def commit(self) -> None:
        text = text_of(self.box)
        if text != self._shown:
            self.edited.emit(text)
            self._revert()  # to the new value, or to the old one if the edit was refused

    def _revert(self) -> None:
        if text_of(self.box) != self._value:
            if isinstance(self.box, QLineEdit):
                self.box.setText(self._value)
                self.box.setCursorPosition(0)
            else:
                self.box.setPlainText(self._value)
        self._shown = text_of(self.box)

    _shown = ""
    """The value as the box holds it, which may differ in its line ends."""


def text_of(box: QLineEdit | QPlainTextEdit) -> str:
    return box.text() if isinstance(box, QLineEdit) else box.toPlainText()


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def finish_typing(window: QWidget) -> None:
    """Commit what is being typed anywhere in the window, as a save or a close must."""
    if (focused := window.focusWidget()) is not None:
        focused.clearFocus()
        if focused.isVisible():
            focused.setFocus()
