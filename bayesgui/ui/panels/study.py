"""The base of the pages of Decide and Sensitivity: a line of tools over one background result."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, Generic, TypeVar

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout, QWidget

from bayesgui.analysis.decisions.setting import Setting
from bayesgui.model.definition import Kind
from bayesgui.model.errors import Error
from bayesgui.model.node import Node
from bayesgui.model.progress import Progress
from bayesgui.ui.panels.subject import UTILITY, About, Subject
from bayesgui.ui.panels.view import View
from bayesgui.ui.problems import describe_problem
from bayesgui.ui.state import editing
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.jobs import Stopped
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import ElidedLabel, boxed, column, row
from bayesgui.ui.widgets.messages import Offer
from bayesgui.ui.widgets.picker import Picker
from bayesgui.ui.widgets.placeholder import Placeholder
from bayesgui.ui.widgets.veil import Veil

T = TypeVar("T")
Question = tuple[tuple[object, ...], Callable[[Progress], T]]
"""What the result depends on besides the network and the evidence, and the work that gives it."""
BRIEFLY = 0.02
"""Seconds to wait for a result before the old one is faded."""


class Study(View, Generic[T]):
    PURPOSE: ClassVar[str]
    """What the page is for, said where it does not apply."""
    NEEDS_DECISIONS: ClassVar[bool] = True

    def __init__(self, session: Session, subject: Subject, doing: str) -> None:
        super().__init__(session)
        self.subject = subject
        self.result: Derived[T] = Derived(session, doing, self._show)
        self.summary = ElidedLabel(look="muted")
        self._shown: T | None = None
        self._asking = False
        self._known: list[str] = []
        """The findings that leave nothing to ask."""
        self.watch(session.document.changed, subject.changed)
        session.live.changed.connect(self._renew_offers)

    def lay_out(self, tools: Sequence[QWidget], content: QLayout) -> None:
        self.body = Placeholder(boxed(content))
        self._veil = Veil(self.body)
        top = row(*tools, self.summary)
        top.setStretchFactor(self.summary, 1)
        layout = column(top, self.body)
        layout.setStretch(1, 1)
        layout.setContentsMargins(16, 10, 16, 8)
        self.page = Placeholder(boxed(layout))
        self.setLayout(column(self.page))

    def ask(self, setting: Setting) -> Question[T]:
        """Bring the tools up to date, and say what to work out."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        network, evidence = self.session.model.network, self.session.model.evidence
        if network.is_temporal:
            unroll = "Unroll", partial(editing.unroll, self.session)
            return self._step_aside(f"{self.PURPOSE} Unroll the time arcs to use it.", unroll)
        if not network.is_decision and (self.NEEDS_DECISIONS or not len(network)):
            hint = " Add a decision and a utility, or open an example." * self.NEEDS_DECISIONS
            return self._step_aside(
                self.PURPOSE + hint,
                self.example("airport", "When to leave for the airport"),
                self.example("oil", "Oil wildcatter"),
            )
        self._known = []
        try:
            inputs, work = self.ask(Setting(network, evidence))
        except Error as error:
            return self._step_aside(str(error), *self._offers(error))
        self.page.show_content()
        self._asking, running = True, self.result.job.request
        self.result.need((network, evidence, *inputs), work)
        if self.result.job.request is not running:
            self.result.job.wait(BRIEFLY)
        self._asking = False
        return self._show()

    def rest(self) -> None:
        self.result.rest()

    def handle(self, request: object) -> None:
        if isinstance(request, About):
            self.subject.aim(*request)

    def hideEvent(self, event: QHideEvent) -> None:
        self._shown = None  # so that its highlights come back with it
        super().hideEvent(event)

    def decision_picker(self) -> Picker:
        picker = Picker("Decision", 12)
        picker.picked.connect(self.subject.turn_to)
        return picker

    def offer_decisions(self, picker: Picker, setting: Setting) -> str | None:
        """The open decision to study, if there is one."""
        options = {name: setting.network[name].label for name in setting.open}
        first = next(iter(options), None)
        picker.offer(options, self.subject.decision if self.subject.decision in options else first)
        picker.setVisible(bool(options))
        if not options:
            self._known = self.made(setting)
        return picker.value

    def target_picker(self) -> Picker:
        picker = Picker("Target", 14)
        picker.picked.connect(self.subject.aim)
        return picker

    def offer_targets(self, picker: Picker, setting: Setting, utility: str) -> Node | None:
        """`utility` names the expected utility as a target, or is empty if it cannot be one."""
        options = {n.name: n.label for n in setting.network if n.kind == Kind.CHANCE}
        if not options and not utility:
            setting.check_utilities()
            self._known = self.made(setting)
            setting.open_decision(None)
        node = self.subject.target(bool(utility))
        picker.offer(
            {UTILITY: utility} | options if utility else options, node.name if node else UTILITY
        )
        self._known = [node.name] if node and node.name in setting.findings else []
        return node

    def made(self, setting: Setting) -> list[str]:
        return [name for name in setting.findings if setting.network[name].kind == Kind.DECISION]

    def retractions(self, names: list[str]) -> list[Offer]:
        network = self.session.model.network
        return [
            (f"Retract {network[name].label}", partial(editing.retract, self.session, [name]))
            for name in names[:3]
        ]

    def _step_aside(self, text: str, *offers: Offer) -> None:
        self.result.forget()
        self._clear()
        self.page.say(text, *offers)

    def _clear(self) -> None:
        self._shown = None
        self.summary.setText("")
        self.session.highlights.set(self, None)

    def _show(self) -> None:
        if self._asking:
            return
        value, error = self.result.value, self.result.error
        self._veil.cover(value is None and error is None)
        if value is None:
            self._clear()
            if self.body.text:
                self.body.say("")
        if error:
            self.body.say(str(error), *self._offers(error))
        elif value is not None and value is not self._shown:
            self._shown = value
            self.body.show_content()
            self.present(value)

    def _offers(self, error: Error) -> list[Offer]:
        if isinstance(error, Stopped):
            return [("Try again", self._retry)]
        if type(error) is type(self.session.live.reading.problem):
            message = describe_problem(self.session)
            return list(message.offers if message else ())
        return self.retractions(self._known)

    def _renew_offers(self) -> None:
        """The canvas may find the same problem later than this page, and it knows the way out."""
        if self.isVisible() and self.result.error:
            self._show()

    def _retry(self) -> None:
        self.result.forget()
        self.refresh()
