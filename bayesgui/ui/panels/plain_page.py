"""A page that needs a plain network, and shows a line of tools above a result."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from bayesgui.model.snapshot import Model
from bayesgui.ui.panels.view import View
from bayesgui.ui.state import editing
from bayesgui.ui.state.derived import Derived
from bayesgui.ui.state.jobs import Stopped
from bayesgui.ui.state.selection import renames
from bayesgui.ui.widgets.controls import boxed, column
from bayesgui.ui.widgets.messages import Offer
from bayesgui.ui.widgets.picker import Picker
from bayesgui.ui.widgets.placeholder import Placeholder
from bayesgui.ui.widgets.rows import Cell, RowsView

WAITING = Cell("…", ink="muted")


class Page(View):
    purpose = ""
    """A sentence for a model to which the page does not apply."""

    def lay_out(self, tools: QLayout, result: QWidget) -> None:
        self.result = Placeholder(result)
        layout = column(tools, self.result, margin=12)
        layout.setStretch(1, 1)
        self.whole = Placeholder(boxed(layout))
        self.setLayout(column(self.whole))

    def applies(self, least_nodes: int = 1) -> bool:
        """If the page does not apply to the model, it says why."""
        network, example = self.session.model.network, self.example("asia", "Open an example")
        if network.is_temporal:
            unroll = ("Unroll this network", partial(editing.unroll, self.session))
            self.whole.say(f"{self.purpose} It needs a network without time arcs.", unroll, example)
        elif network.is_decision:
            decide = ("Go to Decide", partial(self.session.show_panel, "Decide"))
            text = f"{self.purpose} It needs a network without decisions or utilities."
            self.whole.say(text, decide, example)
        elif len(network) < least_nodes:
            self.whole.say(f"{self.purpose} Draw some nodes to begin.", example)
        else:
            self.whole.show_content()
            return True
        self.session.highlights.set(self, None)
        self.rest()
        return False

    def follow(self, *pickers: Picker) -> None:
        """Call it before `watch`. A choice follows a renamed node, and ends with the document."""

        def rename(before: Model, after: Model) -> None:
            renamed = renames(before, after)
            for picker in pickers:
                if name := renamed.get(picker.value or ""):
                    picker.offer({name: name})

        def reset() -> None:
            for picker in pickers:
                picker.offer({})

        self.session.document.changed.connect(rename)
        self.session.document.opened.connect(reset)
        self.watch(self.session.document.opened)

    def labels(self) -> dict[str, str]:
        return {node.name: node.label for node in self.session.model.network}

    def retry(self, derived: Derived[Any]) -> list[Offer]:
        """The way on from work that the user cancelled."""

        def again() -> None:
            derived.forget()
            self.refresh()

        return [("Try again", again)] if isinstance(derived.error, Stopped) else []


def blank(table: RowsView, kept: int) -> None:
    """Empty all but the first columns, so that a table keeps its place until new results come."""
    rows = table.rows

    def cells(at: int) -> list[str | Cell]:
        return [*rows.row(at)[:kept], *[WAITING] * (len(rows.headings) - kept)]

    if rows.size and WAITING not in rows.row(0):
        table.show_rows(rows._replace(row=cells))
