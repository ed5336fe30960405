"""The inspector's sections, one below the other."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QScrollArea

from bayesgui.ui.panels.inspector.evidence import EvidenceSection
from bayesgui.ui.panels.inspector.network import NetworkSection
from bayesgui.ui.panels.inspector.node import NodeSection
from bayesgui.ui.panels.inspector.scenarios import SaveScenarioSection, ScenariosSection
from bayesgui.ui.panels.inspector.step import StepSection
from bayesgui.ui.panels.inspector.why import WhySection
from bayesgui.ui.panels.view import View
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import STRETCH, boxed, column

SECTIONS: tuple[Callable[[Session], View], ...] = (
    NetworkSection,
    NodeSection,
    ScenariosSection,
    EvidenceSection,
    SaveScenarioSection,
    WhySection,
    StepSection,
)
"""A section that does not apply hides its contents, and stays visible itself to keep watching."""


class Inspector(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__()
        layout = column(*(section(session) for section in SECTIONS), STRETCH, spacing=0)
        layout.setContentsMargins(14, 6, 12, 10)
        self.setWidget(boxed(layout))
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Inspector")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(260)

    def sizeHint(self) -> QSize:
        return QSize(310, 400)
