"""The working for the step at the cursor, beside the chart."""

from bayesgui.analysis.timelines.working import step_working
from bayesgui.analysis.working.page import Page
from bayesgui.model.progress import Progress
from bayesgui.ui.panels.timeline.desk import Desk
from bayesgui.ui.panels.view import View
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import STRETCH, column, row
from bayesgui.ui.widgets.placeholder import Placeholder
from bayesgui.ui.widgets.veil import Veil
from bayesgui.ui.widgets.working import WorkingView


class StepWorking(View):
    def __init__(self, session: Session, desk: Desk) -> None:
        super().__init__(session)
        self._desk = desk
        self._result: Derived[Page] = Derived(session, "Writing the working", self._show)
        self.text = WorkingView()
        self.text.chosen.connect(session.go_to)
        corner = column(row(STRETCH, self.text.copy_button()), STRETCH)
        corner.setContentsMargins(0, 0, 16, 0)
        self.text.setLayout(corner)
        self._body = Placeholder(self.text)
        self._veil = Veil(self._body)
        layout = column(self._body)
        layout.setContentsMargins(10, 0, 0, 0)
        self.setLayout(layout)
        self.setMinimumWidth(240)
        self.watch(session.live.changed, desk.changed)

    def refresh(self) -> None:
        timeline, step = self.session.live.reading.timeline, self.session.live.step
        if timeline is None:
            self._result.forget()
        else:
            name = self._desk.node.name

            def work(progress: Progress) -> Page:
                timeline.progress = progress
                return step_working(timeline, name, step, progress)

            self._result.need((timeline, name, step), work)
            self._result.job.wait(0.02)
        self._show()

    def rest(self) -> None:
        self._result.forget()

    def _show(self) -> None:
        page, problem = self._result.value, self._result.error or self.session.live.reading.problem
        self._veil.cover(not page and not problem)
        if problem:
            self._body.say(str(problem))
        elif page and page is not self.text.page:
            place = self.text.verticalScrollBar().value()
            self._body.show_content()
            self.text.show_page(page)
            self.text.verticalScrollBar().setValue(place)
