"""The inspector's sections, one below the other."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea

from bayesgui.ui.panels.view import lazy
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import STRETCH, boxed, column

SECTIONS = (
    lazy("inspector.network", "NetworkSection"),
    lazy("inspector.node", "NodeSection"),
    lazy("inspector.scenarios", "ScenariosSection"),
    lazy("inspector.evidence", "EvidenceSection"),
    lazy("inspector.scenarios", "SaveScenarioSection"),
    lazy("inspector.why", "WhySection"),
    lazy("inspector.step", "StepSection"),
)
"""A section that does not apply hides its contents, and stays visible itself to keep watching."""


class Inspector(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Inspector")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(260)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.widget():
            layout = column(*(build(self._session) for build in SECTIONS), STRETCH, spacing=0)
            layout.setContentsMargins(14, 6, 12, 10)
            self.setWidget(boxed(layout))

    def sizeHint(self) -> QSize:
        return QSize(310, 400)
