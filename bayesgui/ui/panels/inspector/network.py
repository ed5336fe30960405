"""The network's own title and notes, shown while no single node is selected."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from bayesgui.model.network import Network
from bayesgui.ui.panels.view import View
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import boxed, column, heading
from bayesgui.ui.widgets.fields import Field


class NetworkSection(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._name = Field(QLineEdit(), "Network title", "Title")
        self._comment = Field(QPlainTextEdit(), "Network notes", "What is this network for?")
        self._comment.box.setFixedHeight(84)
        self._body = boxed(column(heading("Network"), self._name.box, self._comment.box, spacing=6))
        self.setLayout(column(self._body))
        self._name.edited.connect(
            lambda text: self._describe(text.strip(), session.model.network.comment)
        )
        self._comment.edited.connect(lambda text: self._describe(session.model.network.name, text))
        self.watch(session.document.changed, session.selection.changed)

    def refresh(self) -> None:
        network = self.session.model.network
        self._body.setVisible(self.session.selection.node is None)
        self._name.show(network.name)
        self._comment.show(network.comment)

    def _describe(self, name: str, comment: str) -> None:
        self.session.edit(
            "Describe the network",
            lambda model: replace(model, network=Network(model.network, name, comment)),
        )
