"""How good the classifier is on rows that it has not learned from."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QHeaderView, QSpinBox, QStackedWidget

from bayesgui.formats.data.table import Data
from bayesgui.learning.validation import Curves, Validation, cross_validate, validate_on
from bayesgui.model.arrays import Ints
from bayesgui.model.phrasing import counted, percent
from bayesgui.model.progress import Progress
from bayesgui.ui.data_preview.source import Source
from bayesgui.ui.panels.classify.bench import Bench
from bayesgui.ui.panels.classify.page import BenchPage, finish_number
from bayesgui.ui.panels.classify.predicted_rows import predicted_rows
from bayesgui.ui.panels.classify.requests import FIT, VALIDATE
from bayesgui.ui.panels.classify.scores import charts, confusion_rows
from bayesgui.ui.panels.requests import OnPage
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    boxed,
    button,
    column,
    label,
    named,
    row,
    set_look,
)
from bayesgui.ui.widgets.picker import Picker
from bayesgui.ui.widgets.pills import Pills
from bayesgui.ui.widgets.rows import Rows, RowsView

_FOLDS, _TEST = "folds", "test"
_METHODS = {_FOLDS: "Cross-validate", _TEST: "Test on this file"}


class ValidatePage(BenchPage):
    title = VALIDATE
    purpose = "See how often the classifier is right on rows that it has not learned from."

    def __init__(self, bench: Bench, session: Session) -> None:
        from bayesgui.ui.widgets.plot import Plot

        super().__init__(bench, session)
        self._scores: Derived[Validation] = Derived(session, "Validating", self._show)
        self._curves: Derived[Curves] = Derived(session, "Drawing the curves", self._show_curves)
        self._shown: Validation | None = None
        self._listed: Ints | None = None
        self._chosen: tuple[Source | None, str] = None, _FOLDS
        """The method that the user picked, and for which source."""
        self._source, self._method = self.source_picker(), Pills("Method")
        self._method.picked.connect(self._pick_method)
        folds = named(QSpinBox(minimum=2, maximum=1000, value=10), "Folds")
        self._folds = finish_number(folds, lambda _: self.refresh())
        self._folds.setFixedWidth(42)
        self._fold_tools = boxed(row(self._folds, label("folds", "muted")))
        self._subject = named(ElidedLabel(), "What is validated")
        self._accuracy = named(label(look="title"), "Accuracy")
        self._beside = ElidedLabel(look="muted")
        self._matrix = RowsView("Confusion matrix", by_cell=True)
        self._matrix.setProperty("look", "bare")
        self._matrix.chosen.connect(self._list)
        self._state = Picker("Class for the curves", 7)
        self._state.picked.connect(lambda _: self._need_curves())
        self._roc, self._calibration = Plot("ROC curve"), Plot("Calibration")
        self._auc, self._caption = label(look="muted"), ElidedLabel(look="title")
        self._rows = RowsView("Rows of the cell")
        self._rows.chosen.connect(self._enter)

        roc = column(row(label("ROC", "title"), self._auc, STRETCH), self._roc, spacing=2)
        title = row(label("Calibration", "title"), STRETCH, label("of", "muted"), self._state)
        curves = row(roc, column(title, self._calibration, spacing=2))
        self._auc.setFixedHeight(self._state.sizeHint().height())
        self._why = button("Explain this row", self.explain, "link")
        back = row(self._caption, self._why, button("Back to the curves", self._unlist))
        figures = row(self._accuracy, self._beside)
        self._accuracy.setFixedHeight(self._state.sizeHint().height())
        hint = label("Click a count to list its rows.", "muted")
        self._side = QStackedWidget()
        self._side.addWidget(boxed(curves))
        self._side.addWidget(boxed(column(back, self._rows, spacing=2)))
        body = row(column(figures, self._matrix, hint, spacing=2), self._side, spacing=14)
        tools = row(self._source, self._method, self._fold_tools, self._subject)
        for layout, stretches in (
            (curves, (1, 1)),
            (back, (1,)),
            (figures, (0, 1)),
            (body, (4, 5)),
        ):
            for at, stretch in enumerate(stretches):
                layout.setStretch(at, stretch)
        tools.setStretchFactor(self._subject, 1)
        self.lay_out(tools, boxed(body))

    def refresh(self) -> None:
        if not self.applies():
            return
        source = self.bench.source
        self.offer_sources(self._source)
        usual = _FOLDS if source and source.target else _TEST
        self._method.offer(_METHODS, self._chosen[1] if self._chosen[0] is source else usual)
        self._fold_tools.setVisible(self._method.value == _FOLDS)
        self._subject.setText("")
        data = self.ready_data()
        if source is None or data is None:
            self._scores.forget()
        elif self._method.value == _FOLDS:
            self._cross_validate(source, data)
        else:
            self._test(source, data)

    def rest(self) -> None:
        self._scores.rest()
        self._curves.rest()

    def release(self) -> None:
        self._scores.forget()
        self._shown = None
        self._rows.show_rows(Rows.of((), ()))

    def is_empty(self) -> bool:
        return self._shown is None

    def _cross_validate(self, source: Source, data: Data) -> None:
        target = source.target or self.bench.matches.get(self.bench.target) or self.bench.target
        if self.bench.in_step:
            self._say("Naive Bayes as on the canvas, learned afresh in each fold.", "muted")
        else:
            self._say("Not the network on the canvas, but naive Bayes as set on the Data page.")
        inputs = data, target, source.settings, min(self._folds.value(), max(2, len(data)))
        self._need(inputs, partial(cross_validate, *inputs, 0))

    def _test(self, source: Source, data: Data) -> None:
        if self.bench.has_learned_from(source):
            self._say("The network on the canvas learned from these rows, so this flatters it.")
        else:
            self._say(
                "The network as it is on the canvas. Use rows that it has not learned from.",
                "muted",
            )
        inputs = self.session.model.network, data, self.bench.target, self.bench.matches
        self._need(inputs, partial(validate_on, *inputs))

    def _say(self, text: str, look: str = "warning") -> None:
        self._subject.setText(f"⚠ {text}" if look == "warning" else text)
        set_look(self._subject, look)

    def _need(self, inputs: tuple[object, ...], work: Callable[[Progress], Validation]) -> None:
        self._scores.need(inputs, lambda progress: work(progress).scored())
        self._show()

    def _pick_method(self, method: str) -> None:
        self._chosen = self.bench.source, method
        self.refresh()

    def _show(self) -> None:
        match = ("Match columns", partial(self.ask, OnPage(FIT)))
        scores, data = self.outcome(self._scores, match, *self.data_offers()), self.bench.data
        if scores and data and scores is not self._shown:
            self._shown, states = scores, scores.predictions.states
            loss = "∞" if math.isinf(scores.log_loss) else f"{scores.log_loss:.3f}"
            self._accuracy.setText(f"Accuracy {percent(scores.accuracy)}")
            self._beside.setText(f"Baseline {percent(scores.baseline)}    Log loss {loss}")
            self._beside.setToolTip(
                "The baseline always names the commonest class. "
                "Log loss is the mean of −ln P(actual class): lower is better."
            )
            self._matrix.show_rows(confusion_rows(scores))
            modes, few = QHeaderView.ResizeMode, len(states) <= 3
            header = self._matrix.horizontalHeader()
            header.setSectionResizeMode(modes.Stretch if few else modes.Interactive)
            header.setSectionResizeMode(0, modes.Interactive)
            kept = self._state.value if self._state.value in states else states[scores.rarest]
            self._state.offer({state: state for state in states}, kept)
            self.notices.show_notices([*scores.predictions.notices, *self._leaks()])
            self._unlist()
        self._need_curves()
        self._show_why()

    def _leaks(self) -> list[str]:
        lesson = self.bench.lesson
        return list(lesson.notices) if lesson and self.bench.in_step else []

    def _need_curves(self) -> None:
        if scores := self._scores.value:
            state = self._state.currentIndex()
            self._curves.need((scores, state), lambda _: scores.curves(state))

    def _show_curves(self) -> None:
        from bayesgui.ui.widgets.plot import Chart

        curves = self._curves.value
        roc, calibration = charts(curves) if curves else (Chart(), Chart())
        self._roc.show_chart(roc)
        self._calibration.show_chart(calibration)
        known = curves and not math.isnan(curves.auc)
        self._auc.setText(f"AUC {curves.auc:.3f}" if curves and known else "")

    def _list(self, actual: int, place: int) -> None:
        scores, data = self._scores.value, self.bench.data
        states = scores.predictions.states if scores else ()
        if not (scores and data and actual < len(states) and 0 < place <= len(states)):
            return self._unlist()
        self._listed = scores.rows(actual, place - 1)
        self._caption.setText(
            f"{counted(len(self._listed), 'row')}: actually {states[actual]}, "
            f"predicted {states[place - 1]}"
        )
        self._rows.clearSelection()
        self._rows.show_rows(predicted_rows(data, scores.predictions, self._listed))
        self._side.setCurrentIndex(1)
        return self._show_why()

    def _unlist(self) -> None:
        self._listed = None
        self._side.setCurrentIndex(0)

    def _enter(self, at: int) -> None:
        if self._listed is not None:
            self.bench.enter_row(int(self._listed[at]))
            self._show_why()

    def _show_why(self) -> None:
        chosen = self._rows.selectionModel().hasSelection()
        self._why.setVisible(chosen and bool(self.session.model.evidence))
