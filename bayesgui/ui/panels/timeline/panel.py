"""The pages of the Timeline panel."""

from functools import partial

from bayesgui.ui.panels.pages import Pages
from bayesgui.ui.panels.requests import OnPage, OpenData
from bayesgui.ui.panels.timeline.chain import ChainPage
from bayesgui.ui.panels.timeline.desk import Desk
from bayesgui.ui.panels.timeline.importing import ImportPage
from bayesgui.ui.panels.timeline.sequence import SequencePage
from bayesgui.ui.panels.view import Panel, View
from bayesgui.ui.state.session import Session


def _fit(session: Session, desk: Desk) -> View:
    from bayesgui.ui.panels.timeline.fit import FitPage  # it brings in the plots

    return FitPage(session, desk)


class TimelinePanel(Pages):
    def __init__(self, session: Session) -> None:
        desk = Desk(session)
        pages = [
            Panel("Sequence", partial(SequencePage, desk=desk)),
            Panel("Chain", partial(ChainPage, desk=desk)),
            Panel("Import", partial(ImportPage, desk=desk)),
            Panel("Fit", partial(_fit, desk=desk)),
        ]
        super().__init__(session, pages)

    def handle(self, request: object) -> None:
        super().handle(OnPage("Import", request) if isinstance(request, OpenData) else request)
