"""The panel's pages."""

from bayesgui.ui.panels.pages import Pages
from bayesgui.ui.panels.view import Panel, lazy
from bayesgui.ui.state.session import Session

PAGES = (
    Panel("Scenarios", lazy("what_if.scenarios", "ScenariosPage")),
    Panel("Independence", lazy("what_if.independence", "IndependencePage")),
    Panel("Sampling", lazy("what_if.sampling", "SamplingPage")),
)


class WhatIfPanel(Pages):
    def __init__(self, session: Session) -> None:
        super().__init__(session, PAGES)
