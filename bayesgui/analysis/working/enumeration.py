"""The working by enumeration: the variables, the factorised sum, each term, α and the result."""

import math
from collections.abc import Sequence

import numpy as np

from bayesgui.analysis.questions.answers import Answer
from bayesgui.analysis.questions.problem import Problem
from bayesgui.analysis.questions.terms import Terms, allowed_states, terms_of
from bayesgui.analysis.questions.worlds import Worlds
from bayesgui.analysis.working import notation
from bayesgui.analysis.working.notation import probability, series, strong, variable
from bayesgui.analysis.working.page import (
    Block,
    Equation,
    Fold,
    Grid,
    Heading,
    Line,
    Paragraph,
    Ratio,
    Run,
    Sub,
    joined,
    log_number,
    number,
)
from bayesgui.analysis.working.text import plain
from bayesgui.model.arrays import Ints
from bayesgui.model.expressions.tree import Lookup, links_in
from bayesgui.model.findings import Do, Likelihood
from bayesgui.model.node import Node
from bayesgui.model.phrasing import big_number, counted
from bayesgui.model.progress import Progress

MAX_NUMBERS = 2**21
"""Terms times factors. Past this the page gives the size of the sum instead of its terms."""
MAX_SUMS = 64
NUMBERS_SHOWN = 3000
TERMS_UNFOLDED = 16
MOST_FACTORS = 40


def by_enumeration(answer: Answer, progress: Progress) -> list[Block]:
    problem = answer.problem
    # With nothing to normalise, the worlds outside the event need not be visited at all.
    truths = problem.conditions if problem.is_conditional else problem.events
    allowed = allowed_states(problem, truths)
    asked = {node.name for node in (*problem.asked_nodes, *problem.given_nodes)}
    summed = [problem.network[n] for n, s in allowed.items() if len(s) > 1 and n not in asked]
    blocks = [*_roles(problem, summed), *_factorised(problem, allowed, summed)]
    count = math.prod(map(len, allowed.values()))
    if count * len(allowed) > MAX_NUMBERS or answer.log_joint.size > MAX_SUMS:
        size = (
            f"Enumeration would take {big_number(count)} terms of "
            f"{counted(len(allowed), 'factor')} each, which is too many to write out. Variable "
            "elimination shares the work between terms, and gives the exact answer."
        )
        return [*blocks, Heading("The result"), Paragraph(size), *notation.result(answer)]
    terms = terms_of(problem, allowed, range(count))
    progress(0.5)
    log_joint = np.full(answer.log_joint.size, -np.inf)
    np.logaddexp.at(log_joint, terms.cells, terms.logs)
    blocks += [Heading("The terms"), *_sums(problem, terms, summed, log_joint.tolist())]
    if problem.is_conditional:
        return [*blocks, Heading("Normalising"), *_normalising(problem, log_joint.tolist())]
    return [*blocks, Heading("The result"), *notation.result(answer)]


def _roles(problem: Problem, summed: Sequence[Node]) -> list[Block]:
    network = problem.network
    named = {link.name for link in links_in(*problem.events, *problem.conditions)}
    hidden = [node for node in summed if node.name not in named | problem.evidence.keys()]
    roles: dict[str, Sequence[Line]] = {
        "Query": notation.asked(problem),
        "Evidence": [*map(variable, problem.given_nodes), *notation.observed(problem)],
        "Interventions, whose tables drop out": notation.forced(problem),
        "Hidden": [*map(variable, hidden)],
    }
    relevant = set(problem.relevant)
    barren = [variable(node) for node in network if node.name not in relevant]
    roles["Left out, since their tables sum to 1"] = barren
    return [
        Paragraph([Run(f"{role}:", strong=True), " ", series(lines)])
        for role, lines in roles.items()
        if lines
    ]


def _factorised(problem: Problem, allowed: Worlds, summed: Sequence[Node]) -> list[Block]:
    network = problem.network
    fixed = {name: network[name].states[s[0]] for name, s in allowed.items() if len(s) == 1}
    factors: list[Line] = []
    for name in allowed:
        node, found = network[name], problem.evidence.get(name)
        if not isinstance(found, Do):
            factors.append(notation.table_entry(problem, node, fixed))
        if isinstance(found, Likelihood):
            factors.append(Run(f"P(report | {node.label})", name))
    over = plain(series([node.label for node in summed], most=6))
    total: Line = [
        ["Σ", Sub(over), " "] if summed else "",
        series(factors or ["1"], " ", MOST_FACTORS),
    ]
    text = "The joint probability of a world is a product, with one entry from each node’s table."
    if summed:
        is_filtered = (
            problem.events
            or any(not isinstance(condition, Lookup) for condition in problem.conditions)
            or any(len(allowed[node.name]) < len(node.states) for node in summed)
        )
        text += f" We add up the worlds{' that fit' if is_filtered else ' over the hidden nodes'}."
    steps = [total]
    if problem.is_conditional:
        text += " The constant α makes the results sum to 1."
        both = [*notation.asked(problem), *map(variable, problem.given_nodes)]
        joint = probability([*both, *notation.observed(problem)], notation.forced(problem))
        steps = [["α ", joint], ["α ", total]]
    return [Heading("The sum"), Paragraph(text), Equation(notation.question(problem), steps)]


def _sums(
    problem: Problem, terms: Terms, summed: Sequence[Node], log_joint: Sequence[float]
) -> list[Block]:
    blocks: list[Block] = []
    given = notation.assignments(problem.given_nodes)
    cases = [[*case, *states] for states in given for case in notation.cases(problem)]
    step = 2 if problem.events and not problem.is_conditional else 1
    wanted = range(0, len(cases), step)
    most = max(2, NUMBERS_SHOWN // (len(wanted) * (len(terms.factors) + 1)))
    is_long = np.count_nonzero(terms.cells % step == 0) > TERMS_UNFOLDED
    for cell in wanted:
        left = probability([*cases[cell], *notation.observed(problem)], notation.forced(problem))
        members, total = np.flatnonzero(terms.cells == cell), log_number(log_joint[cell])
        if len(members) <= 1:
            products = [_product(terms, int(m)) for m in members if len(terms.factors) > 1]
            blocks.append(Equation(left, [*products, total]))
            continue
        listing = _listing(terms, summed, members, most)
        if is_long:
            title = f"The {counted(len(members), 'term')}"
            blocks += [Equation(left, [total]), Fold(title, listing)]
        else:
            addends = joined(" + ", (log_number(terms.logs[member]) for member in members))
            blocks += [Paragraph(["For ", series(cases[cell]), ":"]), *listing]
            blocks.append(Equation(left, [addends, total]))
    return blocks


def _listing(terms: Terms, summed: Sequence[Node], members: Ints, most: int) -> list[Block]:
    shown, notes = members, []
    if len(members) > TERMS_UNFOLDED:
        shown = members[terms.logs[members] > -np.inf]
        if zeros := len(members) - len(shown):
            notes.append(f"Not listed: {counted(zeros, 'term')} with a factor of 0.")
    if len(shown) > most:
        by_size = shown[np.argsort(-terms.logs[shown], kind="stable")]
        shown, rest = by_size[:most], log_number(np.logaddexp.reduce(terms.logs[by_size[most:]]))
        notes.append(f"These are the {most} largest. The other terms add up to {rest}.")
    rows = [
        [
            *(node.states[terms.states[node.name][member]] for node in summed),
            _product(terms, member),
            log_number(terms.logs[member]),
        ]
        for member in shown
    ]
    grid = Grid([*map(variable, summed), "Factors", "Product"], rows, [len(summed) + 1])
    return [*([grid] if rows else []), *map(Paragraph, notes)]


def _product(terms: Terms, member: int) -> Line:
    numbers = [Run(number(values[member]), name) for name, values in terms.factors]
    return series(numbers or ["1"], " × ", MOST_FACTORS)


def _normalising(problem: Problem, log_joint: Sequence[float]) -> list[Block]:
    blocks: list[Block] = []
    cases = notation.cases(problem)
    for index, states in enumerate(notation.assignments(problem.given_nodes)):
        logs = log_joint[index * len(cases) : (index + 1) * len(cases)]
        total = float(np.logaddexp.reduce(logs))
        given = [*states, *notation.observed(problem), *notation.forced(problem)]
        if total == -math.inf:
            blocks.append(Paragraph([series(given), " cannot occur, so it has no answer."]))
            continue
        addends = series([*map(log_number, logs)], " + ")
        inverse = Ratio("1", log_number(total))
        blocks.append(Equation("α", [Ratio("1", addends), inverse, log_number(-total)]))
        for cell in range(0, len(cases), 2 if problem.events else 1):
            steps: list[Line] = [["α × ", log_number(logs[cell])], strong(logs[cell] - total)]
            blocks.append(Equation(probability(cases[cell], given), steps))
    return blocks
