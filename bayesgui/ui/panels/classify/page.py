"""The base of the pages of Classify, and the tools that they share."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QLayout, QWidget

from bayesgui.formats.data.table import Data
from bayesgui.ui.data_preview.notices import Notices
from bayesgui.ui.panels.classify.bench import Bench
from bayesgui.ui.panels.classify.requests import CASE, DATA, ChooseData
from bayesgui.ui.panels.plain_page import Page
from bayesgui.ui.panels.requests import OnPage, PasteData
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import boxed, column, named, tooltip
from bayesgui.ui.widgets.messages import Offer
from bayesgui.ui.widgets.picker import Picker
from bayesgui.ui.widgets.veil import Veil

T = TypeVar("T")
_OPEN = "open"


class BenchPage(Page):
    title = DATA

    def __init__(self, bench: Bench, session: Session) -> None:
        super().__init__(session)
        self.bench = bench
        self.notices = Notices()
        self.watch(bench.changed, session.document.changed)
        bench.changed.connect(self._release_old_data)

    def lay_out(self, tools: QLayout, result: QWidget) -> None:
        super().lay_out(tools, boxed(column(result, self.notices, spacing=6)))
        if layout := self.result.content.layout():
            layout.setStretchFactor(result, 1)  # type: ignore[attr-defined]
        if layout := self.whole.content.layout():
            layout.setContentsMargins(12, 8, 12, 6)
        self.veil = Veil(self.result)

    def ask(self, request: object) -> None:
        self.session.show_panel("Classify", request)

    def explain(self) -> None:
        self.ask(OnPage(CASE))

    def data_offers(self) -> list[Offer]:
        return [
            ("Open data…", partial(self.ask, ChooseData(self.title))),
            ("Paste cells", partial(self.ask, PasteData())),
        ]

    def example_offers(self) -> list[Offer]:
        return [self.example("tennis", "Play tennis"), self.example("spam", "Spam filter")]

    def applies(self, least_nodes: int = 1) -> bool:
        network = self.session.model.network
        if network.is_temporal:
            timeline = ("Go to Timeline", partial(self.session.show_panel, "Timeline"))
            text = "A model with time arcs is fitted to sequences, in the Timeline panel."
            self.whole.say(f"{self.purpose} It needs a network without time arcs. {text}", timeline)
        elif len(network) < least_nodes:
            learn = ("Learn from data", partial(self.ask, OnPage(DATA)))
            text = f"{self.purpose} Learn a classifier first, or draw a network."
            self.whole.say(text, learn, *self.example_offers())
        else:
            return super().applies(least_nodes)
        self.rest()
        return False

    def ready_data(self) -> Data | None:
        """The data in view. Without it, the page says why."""
        source = self.bench.source
        if source is None:
            self.whole.say(f"{self.purpose} Drop a data file here.", *self.data_offers())
        elif source.error:
            again = ("Read it again", partial(self.bench.reread, source.options))
            offers: list[Offer] = [again, self.data_offers()[0]]
            if self.title != DATA:
                offers.append(("Correct the reading", partial(self.ask, OnPage(DATA))))
            self.result.say(str(source.error), *offers)
        elif source.data is None and (self.result.text or self.is_empty()):
            self.result.say(f"Reading {source.name}…")
        waiting = bool(source and source.data is None and not self.result.text)
        self.veil.cover(waiting)
        if source is None or source.data is None:
            self.rest()
        return self.bench.data

    def release(self) -> None:
        """Let go of the data and of every result from it."""

    def _release_old_data(self) -> None:
        """Hidden pages would each keep an old copy of a large file in memory."""
        if self.bench.data is None and not self.isVisible():
            self.release()

    def is_empty(self) -> bool:
        """Whether there is no old result to leave under the veil."""
        return True

    def outcome(self, derived: Derived[T], *offers: Offer) -> T | None:
        """The value. Without it, the page shows the error or fades what is out of date."""
        self.veil.cover(derived.value is None and derived.error is None)
        if derived.error:
            self.result.say(str(derived.error), *(self.retry(derived) or offers))
        elif derived.value is not None:
            self.result.show_content()
        elif self.result.text or self.is_empty():
            self.result.say("")
        return derived.value

    def source_picker(self) -> Picker:
        def pick(value: str) -> None:
            if value == _OPEN:
                self.refresh()
                self.ask(ChooseData(self.title))
            else:
                self.bench.turn_to(self.bench.sources[int(value)])

        picker = Picker("Data file", 11)
        picker.view().setMinimumWidth(220)
        picker.picked.connect(pick)
        return picker

    def offer_sources(self, picker: Picker) -> None:
        sources, source = self.bench.sources, self.bench.source
        options = {str(at): each.name for at, each in enumerate(sources)}
        chosen = str(sources.index(source)) if source else None
        picker.offer(options | {_OPEN: "Open another file…"}, chosen)
        picker.setToolTip(tooltip(source.name if source else ""))

    def class_picker(self) -> Picker:
        picker = Picker("Class node", 10)
        picker.picked.connect(self.bench.set_class)
        return picker


def smoothing_box(changed: Callable[[float], Any]) -> QDoubleSpinBox:
    box = named(_Smoothing(minimum=0, maximum=1e6, decimals=6, value=1), "Smoothing")
    box.setToolTip(tooltip("A count that is added to every cell, so that nothing is impossible"))
    return finish_number(box, changed)


S = TypeVar("S", bound=QAbstractSpinBox)


def finish_number(box: S, changed: Callable[[Any], Any]) -> S:
    """A narrow box that reports a number once it has been typed whole."""
    box.setKeyboardTracking(False)
    box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
    box.setAlignment(Qt.AlignmentFlag.AlignRight)
    box.setFixedWidth(box.fontMetrics().horizontalAdvance("0.0001") + 18)
    box.valueChanged.connect(changed)  # type: ignore[attr-defined]
    return box


class _Smoothing(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return f"{value:f}".rstrip("0").rstrip(".").replace(".", self.locale().decimalPoint())
