"""The list of findings."""

from bayesgui.ui.canvas.look import FINDING_LOOKS
from bayesgui.ui.panels.view import View
from bayesgui.ui.state import editing
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.chips import Chips
from bayesgui.ui.widgets.controls import column, heading, label


class EvidenceSection(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._names: list[str] = []
        self._heading = heading("Evidence")
        self.findings = Chips("Evidence", most_rows=4)
        self._hint = label("Click a state on a card to observe it.", "muted", wrap=True)
        layout = column(self._heading, self.findings, self._hint, spacing=4)
        layout.setContentsMargins(0, 3, 0, 0)
        self.setLayout(layout)
        self.findings.removed.connect(lambda at: editing.retract(session, [self._names[at]]))
        self.findings.chosen.connect(lambda at: session.go_to(self._names[at]))
        self.watch(session.document.changed, session.live.changed)

    def refresh(self) -> None:
        live, network = self.session.live, self.session.model.network
        evidence, clash = live.evidence, live.reading.clash
        self._names = list(evidence)
        when = f" AT STEP {live.step + 1:,}" * network.is_temporal
        self._heading.setText(f"EVIDENCE{when}" + f" · {len(evidence):,}" * (len(evidence) > 4))
        self.findings.show_items(
            [finding.describe(network[name].label) for name, finding in evidence.items()],
            [
                "danger_soft" if name in clash else f"{FINDING_LOOKS[type(finding)][1]}_soft"
                for name, finding in evidence.items()
            ],
        )
        self._hint.setVisible(not evidence)
