"""One answer in full: its table, or its working in any of the forms that apply."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from bayesgui.analysis.questions.digest import Digest
from bayesgui.analysis.working.methods import methods_for, working
from bayesgui.analysis.working.page import Page
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.highlights import Highlight
from bayesgui.ui.state.jobs import Stopped
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import STRETCH, ElidedLabel, boxed, button, column, row
from bayesgui.ui.widgets.pills import Pills
from bayesgui.ui.widgets.placeholder import Placeholder
from bayesgui.ui.widgets.rows import Rows, RowsView
from bayesgui.ui.widgets.veil import Veil
from bayesgui.ui.widgets.working import WorkingView

BRIEFLY = 0.015
_TABLE = "table"


class Detail(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._digest: Digest | None = None
        self._method, self.prefers_table = "", True
        self._page: Derived[Page] = Derived(session, "Writing the working", self._show_page)
        self._copying = session.new_job()
        self.forms, self.working, self.table = Pills("Form"), WorkingView(), RowsView("Answer")
        self._title = ElidedLabel(look="title")
        self._sheet = boxed(column(self._title, self.table, spacing=6, margin=4))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.working)
        self._stack.addWidget(self._sheet)
        self._body = Placeholder(self._stack)
        self._veil = Veil(self._body)
        self._copy_page = self.working.copy_button()
        self._copy_table = button("Copy", self._copy_answer, tip="Copy the table for a spreadsheet")
        tools = row(self.forms, STRETCH, self._copy_page, self._copy_table, spacing=4)
        self.setLayout(column(tools, self._body, spacing=4))
        self.forms.picked.connect(self._pick)
        self.working.pointed.connect(self._light)
        self.working.chosen.connect(self._go_to)

    def show_answer(self, digest: Digest | None) -> None:
        """None while the answer is being worked out."""
        if digest is not None:
            forms = {_TABLE: "Answer"} if digest.table else {}
            preferred = _TABLE if forms and self.prefers_table else self._method
            self.forms.offer(forms | methods_for(digest.answer), preferred)
        self._digest = digest
        is_table = self.forms.value == _TABLE
        self._stack.setCurrentWidget(self._sheet if is_table else self.working)
        self._copy_table.setVisible(is_table)
        self._copy_page.setVisible(not is_table)
        if digest is None or is_table:
            self._page.forget()
        else:
            method = self.forms.value
            self._page.need((digest.answer, method), partial(working, digest.answer, method))
            self._page.job.wait(BRIEFLY)
        if digest and (table := digest.table) and is_table:
            self._title.setText(digest.title)
            self.table.show_rows(Rows(table.headings, table.size, table.row, table.numeric))
        self._show_page()

    def hideEvent(self, event: QHideEvent) -> None:
        self._page.rest()
        self._light("")

    def _show_page(self) -> None:
        page, error = self._page.value, self._page.error
        is_ready = self._digest is not None and (page is not None or self.forms.value == _TABLE)
        self._copy_page.setEnabled(is_ready)
        self._copy_table.setEnabled(is_ready)
        self._veil.cover(not is_ready and error is None)
        if error:
            self._body.say(str(error), *[("Try again", self._retry)] * isinstance(error, Stopped))
            return
        self._body.show_content()
        if page is not None and page is not self.working.page:
            self._light("")
            self.working.show_page(page)

    def _pick(self, form: str) -> None:
        if _TABLE in self.forms.options:
            self.prefers_table = form == _TABLE
        if form != _TABLE:
            self._method = form
        self.show_answer(self._digest)

    def _copy_answer(self) -> None:
        if self._digest and self._digest.table:
            self._copying.start(
                "Copying", self._digest.table.text, QApplication.clipboard().setText
            )

    def _retry(self) -> None:
        self._page.forget()
        self.show_answer(self._digest)

    def _light(self, name: str) -> None:
        self._session.highlights.set(self, Highlight(nodes=frozenset({name})) if name else None)

    def _go_to(self, name: str) -> None:
        if name in self._session.model.network:
            self._session.go_to(name)
