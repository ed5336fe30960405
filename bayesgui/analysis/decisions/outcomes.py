"""How the total utility is distributed, for each option of a decision."""

import math
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.decisions.plan import TIE
from bayesgui.analysis.decisions.solution import Solution
from bayesgui.inference.elimination import eliminate
from bayesgui.inference.factors import Factor, network_factors, relevant_nodes, sizes_of
from bayesgui.model.arrays import MAX_TABLE_CELLS, Floats, Ints
from bayesgui.model.errors import TooLarge
from bayesgui.model.progress import Progress, part, silent

JOINT_CELLS = 2**16
"""Past this, utilities are gathered into a running total, which has far fewer values."""


class Outcomes(NamedTuple):
    totals: Floats
    """Every total utility that can occur, in rising order."""
    probabilities: Floats
    mean: float
    deviation: float

    @property
    def cumulative(self) -> Floats:
        """The probability of at most each total."""
        return self.probabilities.cumsum().clip(0, 1)


def outcomes_by_option(
    solution: Solution, decision: str | None = None, progress: Progress = silent
) -> dict[str, Outcomes]:
    """After committing to each option of an open decision, by default the next."""
    return {
        option: outcomes(committed, report)
        for option, committed, report in solution.by_option(decision, progress)
    }


def outcomes(solution: Solution, progress: Progress = silent) -> Outcomes:
    """Under the best policy."""
    setting, acting = solution.setting, solution.acting
    needed = relevant_nodes(acting, [node.name for node in setting.utilities], setting.evidence)
    valued = [setting.network[name] for name in needed if not setting.network[name].states]
    factors = network_factors(acting, setting.evidence, needed)
    total = Factor((), np.zeros(()))
    for index, node in enumerate(valued):
        part(progress, 0, 2)(index / len(valued))
        term = Factor(node.parents, node.weight * node.table)
        if math.prod(sizes_of([total, term]).values()) > JOINT_CELLS:
            total = _gathered(total, (index, "total"), factors)
            term = _gathered(term, (index, "term"), factors)
            _check_size(total.values.size * term.values.size)
        scope = tuple(sizes_of([total, term]))
        total = Factor(scope, np.asarray(total.over(scope) + term.over(scope)))
    joint = eliminate(factors, total.variables, part(progress, 1, 2)).values
    totals, places = _distinct(total.values[joint > 0])
    probabilities = np.bincount(places, joint[joint > 0]).astype(float)
    mean = solution.expected_utility
    deviation = math.hypot(*(np.sqrt(probabilities) * (totals - mean)))
    return Outcomes(totals + 0.0, probabilities, mean, deviation)


def _gathered(term: Factor, variable: tuple[int, str], factors: list[Factor]) -> Factor:
    """The term over a new variable whose states are its distinct values, if that is smaller."""
    values, places = _distinct(term.values.ravel())
    if len(values) == term.values.size:
        return term
    _check_size(term.values.size * len(values))
    takes = places.reshape(*term.values.shape, 1) == np.arange(len(values))
    factors.append(Factor((*term.variables, variable), takes.astype(float)))
    return Factor((variable,), values)


def _distinct(values: Floats) -> tuple[Floats, Ints]:
    """The values that differ by more than rounding, and which of those each value is."""
    ranked, places = np.unique(values, return_inverse=True)
    size = np.maximum(np.abs(ranked[1:]), np.median(np.abs(ranked)))
    is_new = np.append(True, np.diff(ranked) > TIE * size)
    return ranked[is_new], (is_new.cumsum() - 1)[places]


def _check_size(cells: int) -> None:
    if cells > MAX_TABLE_CELLS:
        raise TooLarge("The total utility can take too many different values to list them.")
