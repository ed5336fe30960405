"""The best policy of an influence diagram, and the working for its next decision."""

from collections.abc import Iterator

from bayesgui.analysis.decisions.policy import Policy
from bayesgui.analysis.decisions.solution import Solution, decide
from bayesgui.analysis.decisions.working import decision_working
from bayesgui.analysis.readings import Reading
from bayesgui.analysis.report.excerpts import excerpt
from bayesgui.analysis.working.page import Line, Page, Paragraph, Run, number
from bayesgui.model.phrasing import listed, percent
from bayesgui.model.progress import Progress, part
from bayesgui.model.snapshot import Model


def decision_pages(model: Model, reading: Reading, progress: Progress) -> Iterator[Page]:
    if reading.expected_utility is None:
        return
    solution = decide(model.network, model.evidence, part(progress, 0, 3))
    for policy in solution.tabulate(part(progress, 1, 3)).values():
        yield _policy_page(solution, policy)
    yield decision_working(solution, None, part(progress, 2, 3))


def _policy_page(solution: Solution, policy: Policy) -> Page:
    options, given = policy.decision.states, [node.label for node in policy.given]
    header = [*given, "Best", *["Chance"] * bool(given), *options]
    order = policy.reached_first()

    def row(index: int) -> list[Line]:
        found = policy[int(order[index])]
        cells: list[Line] = [*found.situation.values()]
        cells.append(Run(found.verdict, strong=bool(found.probability)))
        if not found.possible:
            return [*cells, *[""] * (len(header) - len(cells))]
        cells += [percent(found.probability)] * bool(given)
        return [*cells, *(number(found.values[o]) if o in found.values else "–" for o in options)]

    stake = [solution.setting.network[name].label for name in solution.stake(policy.decision.name)]
    if len(stake) == len(solution.setting.utilities):
        meaning = "Under each option stands its expected utility."
    elif stake:
        meaning = f"Under each option stands the expected value of {listed(stake)} alone."
    else:
        meaning = "This decision changes no utility."
    table = excerpt(header, len(policy), row, range(len(given) + 1, len(header)))
    return Page(f"Policy for {policy.decision.label}", [Paragraph(meaning), *table])
