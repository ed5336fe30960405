"""Why the selected node's belief moved: a sentence, a bar for each finding, and the paths."""

import html
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu

from bayesgui.analysis.readings import Status
from bayesgui.model.errors import TooLarge
from bayesgui.model.findings import Evidence
from bayesgui.model.network import Arc, Network
from bayesgui.model.phrasing import counted, listed, percent
from bayesgui.model.progress import Progress
from bayesgui.ui.panels.requests import OnPage, ShowWorking
from bayesgui.ui.panels.view import View
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.highlights import Highlight
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.bars import Bar, Bars
from bayesgui.ui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    boxed,
    button,
    column,
    heading,
    label,
    literal,
    named,
    row,
    set_look,
    tooltip,
)

if TYPE_CHECKING:
    from bayesgui.analysis.contributions import Contribution
    from bayesgui.analysis.why import Why

BLINK = 60
"""Milliseconds before an explanation gives way to “Working it out”. Most are replaced sooner."""


class _Answer(NamedTuple):
    why: "Why | None"
    """None if the exact method is over its budget."""
    arcs: frozenset[Arc]


class WhySection(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._answer: Derived[_Answer] = Derived(session, "Explaining the belief", self._show)
        self._asked: tuple[Network, Evidence, str, str | None] | None = None
        self._picked: tuple[str, str] | None = None
        self._findings: list[str] = []
        # The click that changed the evidence is painted before any of this work begins.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._start)
        self._patience = QTimer(self, singleShot=True, interval=BLINK)
        self._patience.timeout.connect(self._wait)

        self.sentence = named(label(wrap=True), "Why did this move?")
        self.sentence.setTextFormat(Qt.TextFormat.RichText)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.sentence.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.sentence.setMinimumWidth(1)
        self.bars = Bars("What each finding contributed", most_rows=4)
        self.idle = ElidedLabel(look="muted")
        self._other_state = button("Another state", self._offer_states, "link")
        links = row(button("Show the working", self._work_out, "link"), STRETCH, self._other_state)
        title = heading("Why did this move?")
        layout = column(title, self.sentence, self.bars, self.idle, links, STRETCH, spacing=4)
        self._body = boxed(layout)
        self._body.hide()
        self.setLayout(column(self._body))
        self.bars.chosen.connect(self._reveal)
        self.watch(session.document.changed, session.selection.changed, session.live.changed)

    def refresh(self) -> None:
        model, node = self.session.model, self.session.selection.node
        network, status = model.network, self.session.live.reading.status
        plain = not (network.is_temporal or network.is_decision)
        if not (node and plain and model.evidence) or status in (Status.IMPOSSIBLE, Status.FAILED):
            self.rest()
            self._body.hide()
            self.session.highlights.set(self, None)
            return
        state = next((s for s in node.states if self._picked == (node.name, s)), None)
        if (asked := (network, model.evidence, node.name, state)) != self._asked:
            self._asked = asked
            self._answer.forget()
            if not self._patience.isActive():
                self._patience.start()
        if status != Status.COMPUTING:
            self._soon.start()

    def rest(self) -> None:
        self._asked = None
        self._answer.forget()
        self._soon.stop()
        self._patience.stop()

    def _start(self) -> None:
        if self._asked and self.session.live.reading.status != Status.COMPUTING:
            self._answer.need(self._asked, partial(_explained, *self._asked))

    def _show(self) -> None:
        answer, error = self._answer.value, self._answer.error
        if not (answer or error):
            return
        self._patience.stop()
        self._body.setMinimumHeight(0)
        if answer and answer.why:
            self._explain(answer.why)
        else:
            self._say(
                str(error or "")
                or "The network is too large to tell what each finding did. They reach this node "
                "along the lit arcs."
            )
        self.session.highlights.set(self, answer and Highlight(arcs=answer.arcs, yields=True))

    def _wait(self) -> None:
        """At the same height, so that nothing in the inspector moves."""
        self._body.setMinimumHeight(self._body.height() if self._body.isVisible() else 0)
        self._say("Working it out…")
        self.session.highlights.set(self, None)

    def _say(self, text: str) -> None:
        set_look(self.sentence, "muted")
        self.sentence.setText(html.escape(text))
        self.sentence.setAccessibleDescription(text)
        for widget in (self.bars, self.idle, self._other_state):
            widget.hide()
        self._body.show()

    def _explain(self, why: "Why") -> None:
        network = self.session.model.network
        set_look(self.sentence, "")
        runs = ((html.escape(run.text), run.strong) for run in why.sentence)
        self.sentence.setText("".join(f"<b>{text}</b>" if bold else text for text, bold in runs))
        self.sentence.setAccessibleDescription(why.text)
        self._findings = [found.name for found in why.contributions]
        self.bars.show_bars([_bar(network, found) for found in why.contributions])
        from_others = self._findings not in ([], [why.name])
        self.bars.setVisible(from_others)
        idle = [network[name].label for name in why.idle]
        who = listed(idle) if len(idle) < 3 else counted(len(idle), "finding")
        self.idle.setText(f"No effect: {who}")
        self.idle.setToolTip(
            tooltip(f"Unrelated, or screened off by other findings: {listed(idle, 20)}")
        )
        self.idle.setVisible(from_others and bool(idle))
        self._other_state.setVisible(len(network[why.name].states) > 2)
        self._body.show()

    def _reveal(self, at: int) -> None:
        if self._answer.value:
            self.session.revealed.emit(self._findings[at])

    def _work_out(self) -> None:
        if node := self.session.selection.node:
            self.session.show_panel("Ask", OnPage("Questions", ShowWorking(node.name)))

    def _offer_states(self) -> None:
        if node := self.session.selection.node:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for state in node.states:
                menu.addAction(literal(state), partial(self._pick, node.name, state))
            menu.popup(self._other_state.mapToGlobal(self._other_state.rect().bottomLeft()))

    def _pick(self, name: str, state: str) -> None:
        self._picked = name, state
        self.refresh()


def _explained(
    network: Network, evidence: Evidence, name: str, state: str | None, progress: Progress
) -> _Answer:
    from bayesgui.analysis.flow import Flow
    from bayesgui.analysis.why import explain

    try:
        why = explain(network, name, evidence, state, progress)
    except TooLarge:
        return _Answer(None, frozenset(Flow(network, evidence).active_arcs(name)))
    return _Answer(why, why.arcs)


def _bar(network: Network, found: "Contribution") -> Bar:
    title = network[found.name].label
    lines = [found.finding.describe(title)]
    for words, belief in (("Without it", found.without), ("On this finding alone", found.alone)):
        if belief is not None:
            lines.append(f"{words}: {percent(belief)}")
    role = "bar" if found.change > 0 else "utility"
    return Bar(title, found.points, [(found.change, role)], "\n".join(lines))
