"""A panel made of several views, with a list of them down its left side."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QStackedWidget

from bayesgui.ui.panels.requests import OnPage
from bayesgui.ui.panels.view import Panel, View
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import named, row


class Pages(View):
    """Each page is built when it is first shown."""

    def __init__(self, session: Session, pages: Sequence[Panel]) -> None:
        super().__init__(session)
        self._pages = {page.title: page for page in pages}
        self._views: dict[str, View] = {}
        self._stack = QStackedWidget()
        self.titles = named(QListWidget(), "Pages")
        self.titles.setProperty("look", "pages")
        self.titles.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.titles.addItems(list(self._pages))
        for index in range(len(pages)):
            self.titles.item(index).setSizeHint(QSize(50, self.fontMetrics().height() + 12))
        self.titles.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, self._pages)) + 44)
        self.titles.currentTextChanged.connect(self.show_page)
        self.setLayout(row(self.titles, self._stack, spacing=0))
        self.show_page(pages[0].title)

    def handle(self, request: object) -> None:
        if isinstance(request, OnPage):
            view = self.show_page(request.title)
            if request.request is not None:
                view.handle(request.request)

    def show_page(self, title: str) -> View:
        if title not in self._views:
            self._views[title] = self._pages[title].build(self.session)
            self._stack.addWidget(self._views[title])
        self.titles.setCurrentRow(list(self._pages).index(title))
        view = self._views[title]
        self._stack.setCurrentWidget(view)
        self.setFocusProxy(view.focusProxy() or self.titles)
        return view
