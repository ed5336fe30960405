"""The best policy: a line for each decision, and the table of the one that is chosen."""

from functools import partial
from typing import NamedTuple

from bayesgui.analysis.decisions.policy import Policy
from bayesgui.analysis.decisions.setting import Setting
from bayesgui.analysis.decisions.solution import Solution, decide
from bayesgui.analysis.working.page import number
from bayesgui.model.arrays import Ints
from bayesgui.model.phrasing import listed, percent
from bayesgui.model.progress import Progress, part
from bayesgui.ui.panels.study import Question, Study
from bayesgui.ui.panels.subject import Subject
from bayesgui.ui.state.highlights import Highlight
from bayesgui.ui.state.session import Session
from bayesgui.ui.widgets.controls import ElidedLabel, column, label, row
from bayesgui.ui.widgets.rows import Cell, Rows, RowsView

_NOT_REACHED = "The best policy never leads here. This is what to do if you got here anyway."
_CANNOT_ARISE = "No choice can lead to this situation."


class Advice(NamedTuple):
    policy: Policy
    order: Ints
    gist: str


class Policies(NamedTuple):
    solution: Solution
    advice: dict[str, Advice]


class PolicyPage(Study[Policies]):
    PURPOSE = "This shows the best option of each decision, in every situation that it can meet."

    def __init__(self, session: Session, subject: Subject) -> None:
        super().__init__(session, subject, "Finding the best policy")
        self.title = label(look="title")
        self.decisions = RowsView("Decisions")
        self.decisions.setFixedWidth(290)
        self.decisions.horizontalHeader().setStretchLastSection(True)
        self.table = RowsView("Policy")
        self.note = ElidedLabel(look="muted")
        self.lay_out([self.title], column(row(self.decisions, self.table, spacing=12), self.note))
        self.decisions.selectionModel().currentRowChanged.connect(self._turn)

    def ask(self, setting: Setting) -> Question[Policies]:
        return (), partial(_solve, setting)

    def refresh(self) -> None:
        super().refresh()
        if self.result.value and self.result.value.advice:
            self._show_table(self.result.value)

    def present(self, result: Policies) -> None:
        solution, advice = result
        self.title.setText("Best policy")
        self.summary.setText(f"Expected utility {number(solution.expected_utility)}")
        if not advice:
            made = self.made(solution.setting)
            text = "Every decision is made." if made else "Add a decision to weigh its options."
            self.body.say(text, *self.retractions(made))
            self.session.highlights.set(self, None)
            return
        lines = [[each.policy.decision.label, each.gist] for each in advice.values()]
        self.decisions.show_rows(Rows.of(["Decision", "Best"], lines))
        self.decisions.setColumnWidth(0, min(130, self.decisions.columnWidth(0)))
        self.decisions.setColumnWidth(1, 60)
        self.decisions.setVisible(len(lines) > 1)
        self._show_table(result)

    def _turn(self) -> None:
        index = self.decisions.currentIndex().row()
        if self.result.value and index >= 0:
            self.subject.turn_to(list(self.result.value.advice)[index])

    def _show_table(self, result: Policies) -> None:
        names, setting = list(result.advice), result.solution.setting
        index = names.index(self.subject.decision) if self.subject.decision in names else 0
        policy, order, _ = result.advice[names[index]]
        if len(names) > 1:
            self.decisions.setCurrentIndex(self.decisions.model().index(index, 0))
        offered = setting.open[names[index]]
        options = [state for state, on in zip(policy.decision.states, offered, strict=True) if on]
        self.table.show_rows(
            _situations(policy, order, options) if policy.given else _options(policy)
        )
        stake = result.solution.stake(names[index])
        if not stake:
            self.note.setText(f"{policy.decision.label} changes no utility, so its options tie.")
        elif len(stake) < len(setting.utilities):
            self.note.setText(
                f"The values count only {setting.labels(stake)}: "
                f"{policy.decision.label} cannot change the other utilities."
            )
        else:
            self.note.setText("Each value is the expected utility of taking that option.")
        lit = frozenset([names[index], *(node.name for node in policy.given)])
        self.session.highlights.set(self, Highlight(lit) if len(lit) + len(names) > 2 else None)


def _solve(setting: Setting, progress: Progress) -> Policies:
    solution = decide(setting.network, setting.findings, part(progress, 0, 2))
    policies = solution.tabulate(part(progress, 1, 2))
    advice = {name: Advice(p, p.reached_first(), _gist(p)) for name, p in policies.items()}
    return Policies(solution, advice)


def _gist(policy: Policy) -> str:
    if best := policy.usual_choice:
        return " or ".join(best) + " (tie)" * (len(best) > 1)
    return f"depends on {listed(node.label for node in policy.given)}"


def _options(policy: Policy) -> Rows:
    """With nothing to see first, there is one situation, so each option gets a row."""
    only = policy[0]
    most = max(only.values.values())
    mark = "★ tie" if len(only.best) > 1 else "★ best"
    rows = [
        [Cell(text, "decision_soft") for text in (option, number(value), mark)]
        if option in only.best
        else [Cell(option), Cell(number(value)), Cell(f"{number(most - value)} worse", ink="muted")]
        for option, value in only.values.items()
    ]
    return Rows.of([policy.decision.label, "Value", "Against the best"], rows, (1, 2))


def _situations(policy: Policy, order: Ints, options: list[str]) -> Rows:
    def cells(index: int) -> list[Cell]:
        found = policy[int(order[index])]
        tip = "" if found.probability else _NOT_REACHED if found.possible else _CANNOT_ARISE
        plain = partial(Cell, ink="muted" if tip else "", tip=tip)
        words = [plain(text) for text in (*found.situation.values(), found.verdict)]
        if not found.possible:
            return words + [plain("–")] * (1 + len(options))
        chance = percent(found.probability if (found.probability < 1 - 1e-12) else 1)
        return [*words, plain(chance)] + [
            plain(f"★ {number(value)}", fill="" if tip else "decision_soft")
            if option in found.best
            else plain(number(value))
            for option, value in found.values.items()
        ]

    given = [f"If {node.label} is" for node in policy.given]
    headings = [*given, f"Best for {policy.decision.label}", "How often"]
    headings += [f"Value of {option}" for option in options]
    return Rows(headings, len(policy), cells, range(len(given) + 1, len(headings)))
