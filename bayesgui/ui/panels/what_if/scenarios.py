"""Every scenario's beliefs side by side, with their differences."""

from collections.abc import Sequence

from PySide6.QtWidgets import QApplication

from bayesgui.analysis.contributions import points
from bayesgui.analysis.scenarios import Comparison, Row, compare, line_up
from bayesgui.formats.data.writing import rows_text, write_rows
from bayesgui.model.progress import Progress
from bayesgui.ui.canvas.look import FINDING_LOOKS
from bayesgui.ui.file_dialogs import CSV_KIND, choose_to_save
from bayesgui.ui.panels.plain_page import Page, blank
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import STRETCH, button, choice, label, row
from bayesgui.ui.widgets.picker import Picker
from bayesgui.ui.widgets.rows import Cell, Rows, RowsView

ALL, LARGEST, SELECTED = "All nodes", "Largest differences first", "Selected nodes"
NOTABLE = 0.05


class ScenariosPage(Page):
    purpose = "This page compares the beliefs under different findings, side by side."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._comparison: Derived[Comparison] = Derived(session, "Comparing scenarios", self._show)
        self._copy_job, self._export_job = session.new_job(), session.new_job()
        self.baseline = Picker("Baseline")
        self.which = choice("Rows", ALL, LARGEST, SELECTED)
        self.table = _Table(self)
        self._outputs = (
            button("Copy", self.copy, tip="As numbers with 12 digits, for a spreadsheet"),
            button("Export…", self._export),
        )
        tools = row(label("Differences from"), self.baseline, self.which, STRETCH, *self._outputs)
        self.lay_out(tools, self.table)
        self.table.chosen.connect(self._reveal)
        self.watch(session.document.changed, session.selection.changed)
        self.watch(self.baseline.picked, self.which.activated)

    def refresh(self) -> None:
        if not self.applies():
            return
        session, model = self.session, self.session.model
        scenarios, network, which = line_up(model), model.network, self.which.currentText()
        if len(scenarios) < 2:
            self.rest()
            self.whole.say(
                f"{self.purpose} Click states on the cards, then “Save as scenario” below the "
                "evidence. Each scenario becomes a column."
            )
            return
        self.baseline.offer({name: name for name in scenarios})
        baseline = self.baseline.value
        names = session.selection.nodes if which == SELECTED else None

        def work(progress: Progress) -> Comparison:
            with session.engine(network) as engine:
                found = compare(engine, scenarios, names, baseline, progress)
            return found.largest_first() if which == LARGEST else found

        self._comparison.need((network, list(scenarios.items()), names, baseline, which), work)

    def rest(self) -> None:
        self._comparison.rest()

    def copy(self) -> None:
        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.session.tell("Copied the comparison for a spreadsheet.")

        if found := self._comparison.value:
            self._copy_job.start("Copying the scenarios", lambda _: rows_text(found.sheet()), done)

    def _export(self) -> None:
        found, stem = self._comparison.value, self.session.document.name.removesuffix(".bayesnet")
        if found and (path := choose_to_save(self, "Export", f"{stem} scenarios", [CSV_KIND])):
            self._export_job.start(
                "Exporting the scenarios",
                lambda _: write_rows(path, found.sheet()),
                lambda _: self.session.tell(f"Saved the comparison to {path.name}."),
            )

    def _show(self) -> None:
        found, error = self._comparison.value, self._comparison.error
        for widget in self._outputs:
            widget.setEnabled(bool(found and found.rows))
        if error:
            self.result.say(str(error), *self.retry(self._comparison))
        elif found is None:
            blank(self.table, 2)
            self.result.show_content()
        elif not found.rows:
            self.result.say("Select some nodes on the canvas to compare them.")
        else:
            self.table.show_rows(_rows(found))
            self.result.show_content()

    def _reveal(self, at: int) -> None:
        if found := self._comparison.value:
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
        headings += [outcome.name] if index == found.baseline else [outcome.name, "Difference"]

    def cells(at: int) -> Sequence[Cell]:
        line = found.rows[at]
        repeated = at > 0 and found.rows[at - 1].name == line.name
        result = [Cell(line.label, ink="disabled" * repeated), Cell(line.state)]
        for index in range(len(found.outcomes)):
            result.append(_belief(found, line, index))
            if index != found.baseline:
                result.append(_difference(line.differences[index]))
        return result

    return Rows(headings, len(found.rows), cells, range(2, len(headings)))


def _belief(found: Comparison, line: Row, index: int) -> Cell:
    outcome, text = found.outcomes[index], line.texts[index]
    if outcome.problem:
        return Cell(text, ink="danger", tip=outcome.problem)
    if finding := outcome.evidence.get(line.name):
        fill = f"{FINDING_LOOKS[type(finding)][1]}_soft"
        return Cell(f"◉ {text}", fill, tip=f"A finding: {finding.describe(line.label)}")
    return Cell(text, tip=f"{line.beliefs[index]:.12g}")


def _difference(change: float | None) -> Cell:
    if change is None:
        return Cell("–", ink="muted")
    ink = "muted" if abs(change) < NOTABLE else "accent" if change > 0 else "utility"
    return Cell(points(change), ink=ink)
