"""The class of every row of a file."""

from functools import partial
from pathlib import Path

from bayesgui.formats.data.table import Data
from bayesgui.formats.data.writing import write_columns
from bayesgui.learning.cases import Matches
from bayesgui.learning.classifying import Predictions, classify_rows
from bayesgui.model.network import Network
from bayesgui.model.phrasing import counted, listed
from bayesgui.model.progress import Progress
from bayesgui.ui.file_dialogs import CSV_KIND, choose_to_save
from bayesgui.ui.panels.classify.bench import Bench
from bayesgui.ui.panels.classify.page import BenchPage
from bayesgui.ui.panels.classify.predicted_rows import predicted_rows
from bayesgui.ui.panels.classify.requests import FIT, PREDICTIONS
from bayesgui.ui.panels.requests import OnPage
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import ElidedLabel, button, label, row
from bayesgui.ui.widgets.rows import Rows, RowsView

Classified = tuple[Data, Predictions, str]


class PredictionsPage(BenchPage):
    title = PREDICTIONS
    purpose = "Classify every row of a file with the network on the canvas."

    def __init__(self, bench: Bench, session: Session) -> None:
        super().__init__(bench, session)
        self._found: Derived[Classified] = Derived(session, "Classifying the rows", self._show)
        self._shown: Classified | None = None
        self._exporting = session.new_job()
        self._source, self._class = self.source_picker(), self.class_picker()
        self._summary = ElidedLabel(look="muted")
        self._why = button("Explain this row", self.explain, "link")
        self._export = button("Export…", self._choose_file)
        self._match = partial(self.ask, OnPage(FIT))
        self._table = RowsView("Predictions")
        self._table.chosen.connect(self._enter)
        match = button("Match columns", self._match, tip="Say which column belongs to which node")
        tools = row(
            self._source, label("Class"), self._class, self._summary, self._why, match, self._export
        )
        tools.setStretchFactor(self._summary, 1)
        self.lay_out(tools, self._table)

    def refresh(self) -> None:
        if not self.applies():
            return
        network, target, matches = self.session.model.network, self.bench.target, self.bench.matches
        self.offer_sources(self._source)
        self._class.offer(self.labels(), target)
        if data := self.ready_data():
            inputs = network, data, target, matches
            self._found.need(inputs, partial(_classify, *inputs))
            self._show()
        else:
            self._found.forget()
            self._show_tools(None)

    def rest(self) -> None:
        self._found.rest()

    def release(self) -> None:
        self._found.forget()
        self._shown = None
        self._table.show_rows(Rows.of((), ()))

    def is_empty(self) -> bool:
        return self._shown is None

    def _show(self) -> None:
        found = self.outcome(self._found, ("Match columns", self._match), *self.data_offers())
        if found and found is not self._shown:
            self._shown, (data, predictions, _) = found, found
            self._table.show_rows(predicted_rows(data, predictions))
            self.notices.show_notices([*predictions.notices, *data.notices])
        self._show_tools(found)

    def _show_tools(self, found: Classified | None) -> None:
        self._summary.setText(found[2] if found else "")
        self._export.setEnabled(found is not None)
        chosen = self._table.selectionModel().hasSelection()
        self._why.setVisible(bool(found and chosen and self.session.model.evidence))

    def _enter(self, at: int) -> None:
        self.bench.enter_row(at)
        self._show()

    def _choose_file(self) -> None:
        if self._found.value is None:
            return
        if self._exporting.busy:
            self.session.warn("Wait for the export that is running, or cancel it.")
            return
        data, predictions, _ = self._found.value
        stem = f"{Path(data.source).stem} predictions"
        path = choose_to_save(self.window(), "Export predictions", stem, [CSV_KIND])
        if path is None:
            return
        opened = (s.origin.resolve() for s in self.bench.sources if isinstance(s.origin, Path))
        if path.resolve() in opened:
            self.session.warn(f"{path.name} is the data itself. Give the export another name.")
            return
        self._exporting.start(
            f"Writing {path.name}",
            lambda progress: write_columns(path, predictions.columns(data), progress),
            lambda _: self.session.tell(f"Exported {counted(len(data), 'row')} to {path.name}."),
        )


def _classify(
    network: Network, data: Data, target: str, matches: Matches, progress: Progress
) -> Classified:
    found = classify_rows(network, data, target, matches, progress)
    counts = listed((f"{count:,} {name}" for name, count in found.tally().items()), 4)
    return data, found, f"{counted(len(data), 'row')}: {counts}"
