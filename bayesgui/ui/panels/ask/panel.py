"""The panel's pages."""

from bayesgui.ui.panels.ask.asked import Asked
from bayesgui.ui.panels.ask.questions import QuestionsPage
from bayesgui.ui.panels.pages import Pages
from bayesgui.ui.panels.view import Panel, View, lazy
from bayesgui.ui.state.session import Session


class AskPanel(Pages):
    def __init__(self, session: Session) -> None:
        asked = Asked(session)

        def joint_table(_: Session) -> View:
            from bayesgui.ui.panels.ask.joint import JointPage

            return JointPage(session, asked)

        pages = (
            Panel("Questions", lambda _: QuestionsPage(session, asked)),
            Panel("Joint table", joint_table),
            Panel("Most probable", lazy("ask.most_probable", "MostProbablePage")),
        )
        super().__init__(session, pages)
