"""Typing a formula. Until it is valid it is a draft, and the node keeps its numbers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea

from bayesgui.model.edits import definitions
from bayesgui.model.edits.formulas import formula_of, parents_at
from bayesgui.model.edits.growth import from_states
from bayesgui.model.errors import Error
from bayesgui.model.expressions.scope import Scope, spelled_link
from bayesgui.model.expressions.tokens import spelled
from bayesgui.model.formulas import MissingStates
from bayesgui.model.node import Node
from bayesgui.model.phrasing import listed
from bayesgui.model.quantities import yes_state
from bayesgui.model.snapshot import Model
from bayesgui.ui.state import editing
from bayesgui.ui.state.drafts import Place
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import (
    STRETCH,
    boxed,
    button,
    column,
    label,
    literal,
    row,
    tooltip,
)
from bayesgui.ui.widgets.expression_field import ExpressionField

_HELP = (
    "Use the parents' names with and, or, not, + - * /, = < >, if … then … else, min, max, abs "
    "and round. ↓ lists the names."
)


class FormulaEditor(QScrollArea):
    changed = Signal()
    """The draft came or went."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._job = session, session.new_job()
        self._place: Place = "", 0
        self._shown: tuple[Node, ...] = ()
        self._is_filling = False
        self.field = ExpressionField("Formula")
        self._create = button("", self._create_states, "primary")
        self._help = label(_HELP, "muted", wrap=True)
        layout = column(
            self.field, self.field.notice, row(self._create, STRETCH), self._help, STRETCH
        )
        self.setWidget(boxed(layout))
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(300, 40)
        self.setFocusProxy(self.field)
        self._point_at(None)
        self.field.textChanged.connect(self._typed)
        self.field.submitted.connect(self._submit)
        self.field.editingFinished.connect(self._left)
        self.field.cancelled.connect(self._revert)

    def present(self, node: Node, stage: int) -> None:
        parents = parents_at(self._session.model.network, node.stages[stage])
        place, drafts = (node.name, stage), self._session.drafts.formulas
        text = drafts.get(place, formula_of(node.stages[stage].definition))
        if (place, (node, *parents), text) == (self._place, self._shown, self.field.text()):
            return
        self._place, self._shown = place, (node, *parents)
        self.field.scope = Scope.of_formula(node, parents)
        self.field.setPlaceholderText(_example(node, stage, parents))
        if text != self.field.text():
            self._is_filling = True
            self.field.setText(text)
            self._is_filling = False
        self._point_at(None)

    def _typed(self, text: str) -> None:
        if self._is_filling:
            return
        self._job.cancel()
        self._point_at(None)
        drafts, stage = self._session.drafts.formulas, self._place[1]
        drafts[self._place] = text
        if text and text == formula_of(self._shown[0].stages[stage].definition):
            del drafts[self._place]
        self.changed.emit()

    def _left(self) -> None:
        if self.isVisible() and self._session.drafts.formulas.get(self._place):
            self._submit()

    def _revert(self) -> None:
        self._job.cancel()
        self._session.drafts.formulas.pop(self._place, None)
        self.changed.emit()

    def _create_states(self) -> None:
        session, missing = self._session, self.field.mistake
        assert isinstance(missing, MissingStates)
        growth = from_states(session.model.network, self._place[0], len(missing.states))
        define = definitions.set_formula_and_states
        create = partial(self._apply, define, self._place, self.field.text())
        if growth:
            editing.warn_of_size(session, growth._replace(offers_noisy=False), create)
        else:
            create()

    def _submit(self) -> None:
        self._apply(definitions.set_formula, self._place, self.field.text())

    def _apply(
        self, define: Callable[[Model, str, str, int], Model], place: Place, text: str
    ) -> None:
        session = self._session
        name, stage = place

        def work(model: Model) -> tuple[Model, bool]:
            after = define(model, name, text.strip(), stage)
            old, new = (m.network[name].stages[stage].definition for m in (model, after))
            return after, definitions.replaces_numbers(old, new)

        def done(result: tuple[Model, bool]) -> None:
            model, replaced = result
            title = model.network[name].label
            session.drafts.formulas.pop(place, None)
            remark = f"The formula replaced the numbers that {title} had." * replaced
            if model != session.model:
                session.edit(f"Edit the formula of {title}", lambda _: model)
                editing.tell_of_edit(session, remark)
            self.changed.emit()

        def failed(error: Error) -> None:
            if place == self._place:
                self._point_at(error)

        editing.edit_aside(session, self._job, "Computing the formula", work, done, failed)

    def _point_at(self, mistake: Error | None) -> None:
        self.field.point_at(mistake)
        self._help.setVisible(mistake is None)
        self._create.setVisible(isinstance(mistake, MissingStates))
        if isinstance(mistake, MissingStates):
            states = listed(mistake.states, most=40)
            self._create.setToolTip(tooltip(states))
            if len(states) > 32:
                states = f"{mistake.states[0][:14]} … {mistake.states[-1][:14]}"
            self._create.setText(literal(f"Create the states it needs: {states}"))


def _example(node: Node, stage: int, parents: list[Node]) -> str:
    names = [spelled_link(link) for link in node.stages[stage].links[:2]]
    if not names:
        return f"For example: {spelled(node.states[0]) if node.states else 100}"
    if all(yes_state(each) is not None for each in (node, *parents[:2])):
        return "For example: " + (" or ".join(names) if names[1:] else f"not {names[0]}")
    then, otherwise = (
        map(spelled, (node.states[0], node.states[-1])) if node.states else ("100", "0")
    )
    return (
        f"For example: if {names[0]} = {spelled(parents[0].states[0])} then {then} else {otherwise}"
    )
