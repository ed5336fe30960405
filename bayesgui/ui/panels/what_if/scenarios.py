"""Every scenario's beliefs side by side, with their differences."""

from collections.abc import Sequence

from PySide6.QtWidgets import QApplication

from bayesgui.analysis.reader import Reader
from bayesgui.analysis.scenarios import CHOICE, Comparison, Row, compare, line_up
from bayesgui.formats.data.writing import rows_text, write_rows
from bayesgui.model.progress import Progress
from bayesgui.ui.canvas.look import FINDING_LOOKS
from bayesgui.ui.file_dialogs import CSV_KIND, choose_to_save
from bayesgui.ui.panels.result_view import ResultView
from bayesgui.ui.panels.tool_page import ToolPage
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import STRETCH, button, choice, label, row
from bayesgui.ui.widgets.messages import Message
from bayesgui.ui.widgets.picker import Picker
from bayesgui.ui.widgets.rows import Cell, Rows, RowsView

ALL, LARGEST, SELECTED = "All nodes", "Largest differences first", "Selected nodes"
NOTABLE = 0.05
_HOW_TO_BEGIN = (
    "Click states on the cards, then “Save as scenario” below the evidence. "
    "Each scenario becomes a column."
)


class ScenariosPage(ToolPage):
    PURPOSE = "This page compares the results of different findings, side by side."
    TAKES_DECISIONS = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._reader = Reader()
        self._copy_job, self._export_job = session.new_job(), session.new_job()
        self.baseline = Picker("Baseline")
        self.which = choice("Rows", ALL, LARGEST, SELECTED)
        self.table = _Table(self)
        self.result = ResultView(session, "Comparing scenarios", self.table, self._present)
        self.result.outputs = outputs = (
            button("Copy", self.copy, tip="As numbers with 12 digits, for a spreadsheet"),
            button("Export…", self._export),
        )
        tools = row(label("Differences from"), self.baseline, self.which, STRETCH, *outputs)
        self.lay_out(tools, self.result)
        self.table.chosen.connect(self._reveal)
        self.watch(session.document.changed, session.selection.changed)
        self.watch(self.baseline.picked, self.which.activated)

    def refresh(self) -> None:
        if not self.applies():
            return
        session, model = self.session, self.session.model
        scenarios, network, which = line_up(model), model.network, self.which.currentText()
        if len(scenarios) < 2:
            self.step_aside(Message(_HOW_TO_BEGIN))
            return
        self.baseline.offer({name: name for name in scenarios})
        baseline = self.baseline.value
        names = session.selection.nodes if which == SELECTED else None

        if which == SELECTED and not names:
            self.result.do_without("Select some nodes on the canvas to compare them.")
            return

        def work(progress: Progress) -> Comparison:
            found = compare(network, scenarios, names, baseline, progress, self._reader)
            return found.largest_first() if which == LARGEST else found

        self.result.need((network, list(scenarios.items()), names, baseline, which), work)

    def copy(self) -> None:
        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.session.tell("Copied the comparison for a spreadsheet.")

        if found := self.result.value:
            self._copy_job.start("Copying the scenarios", lambda _: rows_text(found.sheet()), done)

    def _export(self) -> None:
        found, stem = self.result.value, self.session.document.name.removesuffix(".bayesnet")
        if found and (path := choose_to_save(self, "Export", f"{stem} scenarios", [CSV_KIND])):
            self._export_job.start(
                "Exporting the scenarios",
                lambda _: write_rows(path, found.sheet()),
                lambda _: self.session.tell(f"Saved the comparison to {path.name}."),
            )

    def _present(self, found: Comparison) -> None:
        self.table.show_rows(_rows(found))

    def _reveal(self, at: int) -> None:
        if (found := self.result.value) and found.rows[at].name:
            self.session.revealed.emit(found.rows[at].name)


class _Table(RowsView):
    def __init__(self, page: ScenariosPage) -> None:
        super().__init__("Scenarios side by side")
        self._page = page

    def copy(self) -> None:
        self._page.copy()


def _rows(found: Comparison) -> Rows:
    headings = ["Node", "State"]
    for index, outcome in enumerate(found.outcomes):
        headings += [outcome.heading, *["Difference"] * (index != found.baseline)]

    def cells(at: int) -> Sequence[Cell]:
        line = found.rows[at]
        repeated = at > 0 and found.rows[at - 1].name == line.name
        result = [Cell(line.label, ink="disabled" * repeated), Cell(line.state)]
        for index in range(len(found.outcomes)):
            result.append(_entry(found, line, index))
            if index != found.baseline:
                result.append(_difference(line, index, found.baseline))
        return result

    return Rows(headings, len(found.rows), cells, range(2, len(headings)))


def _entry(found: Comparison, line: Row, index: int) -> Cell:
    outcome, (text, value, _) = found.outcomes[index], line.entries[index]
    if value is None and outcome.reading.problem:
        return Cell(text, ink="danger", tip=str(outcome.reading.problem))
    finding = outcome.evidence.get(line.name)
    if finding and (line.is_belief or line.state == CHOICE):
        fill = f"{FINDING_LOOKS[type(finding)][1]}_soft"
        return Cell(f"◉ {text}", fill, tip=f"A finding: {finding.describe(line.label)}")
    if not line.is_belief and line.state == CHOICE:
        return Cell(f"★ {text}", "decision_soft", tip=outcome.reading.remarks[line.name])
    if outcome.is_sampled:
        return Cell(text, tip=f"Sampled, with its 95% interval. {outcome.reading.problem}")
    return Cell(text, tip="" if value is None else f"{value:.12g}")


def _difference(line: Row, index: int, baseline: int) -> Cell:
    text, change, margin = line.difference(index, baseline)
    if not change or abs(change) < max(margin, NOTABLE * line.is_belief):
        return Cell(text, ink="muted")
    return Cell(text, ink="accent" if change > 0 else "utility")
