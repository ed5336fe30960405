"""What floats over the canvas: the welcome screen and the message bars."""

from PySide6.QtCore import QEvent, QObject

from bayesgui.ui.canvas.canvas import Canvas
from bayesgui.ui.problems import describe_problem
from bayesgui.ui.state.session import Session
from bayesgui.ui.welcome import Welcome
from bayesgui.ui.widgets.messages import Message, MessageBar

_MARGIN = 10
_WIDEST = 980


class Stage(QObject):
    """The bars take no room of their own, so a card never moves from under the pointer."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._session, self._canvas = session, canvas
        self.welcome: Welcome | None = None
        self.message = MessageBar()
        self.problem = MessageBar()
        """Why the beliefs are missing or approximate, for as long as they are."""
        for bar in (self.message, self.problem):
            bar.setParent(canvas)
        session.told.connect(self._tell)
        session.live.changed.connect(self._show_problem)
        canvas.installEventFilter(self)

    def set_welcoming(self, welcoming: bool) -> None:
        self._canvas.covered = welcoming
        self._canvas.update()
        if welcoming and not self.welcome:
            self.welcome = Welcome()
            self.welcome.setParent(self._canvas)
            self.welcome.lower()
            self.welcome.chosen.connect(self._session.file_wanted)
        if self.welcome:
            self.welcome.setVisible(welcoming)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _tell(self, message: Message | None) -> None:
        self.message.show_message(message)
        self._place()

    def _show_problem(self) -> None:
        self.problem.show_message(describe_problem(self._session))
        self._place()

    def _place(self) -> None:
        canvas, top = self._canvas, _MARGIN
        if self.welcome:
            self.welcome.setGeometry(canvas.rect())
        for bar in (self.message, self.problem):
            if bar.message:
                width = min(bar.natural_width(), _WIDEST, canvas.width() - 2 * _MARGIN)
                height = bar.heightForWidth(width)
                bar.setGeometry(
                    (canvas.width() - width) // 2, canvas.height() - top - height, width, height
                )
                bar.raise_()
                top += height + 6
