"""A result as a function of each number, for all numbers at once.

Any probability of the network is linear in one entry, if the rest of its row follows in proportion.
So a belief or an expected utility is a ratio of two lines, and the derivatives of one propagation
give the ends of such a line for every entry.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bayesgui.analysis.decisions.acting import engine_for
from bayesgui.analysis.decisions.gauge import gauge
from bayesgui.analysis.decisions.plan import TIE
from bayesgui.analysis.decisions.solution import Solution
from bayesgui.analysis.sensitivity.entries import Sheet
from bayesgui.inference.factors import Factor, relevant_nodes
from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.errors import Unsupported
from bayesgui.model.findings import Evidence, Is, Likelihood
from bayesgui.model.network import Network
from bayesgui.model.progress import Progress, part


@dataclass(frozen=True, eq=False)
class Sweeps:
    """Arrays with a place for each cell of the sheets, one sheet after another."""

    result: float
    rounding: float
    """A smaller change in the result than this is none."""
    sheets: list[Sheet]
    """Those that can bear on the result."""
    above: Floats
    below: Floats
    """Each line at two points: 0 and 1 for a probability, and now and a span up for a utility."""

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum([0, *(sheet.table.size for sheet in self.sheets)])

    @cached_property
    def values(self) -> Floats:
        return np.concatenate([[], *(sheet.rows.ravel() for sheet in self.sheets)])

    @cached_property
    def spans(self) -> Floats:
        return np.repeat([sheet.span for sheet in self.sheets], np.diff(self.starts))

    @cached_property
    def is_utility(self) -> NDArray[np.bool_]:
        flags = np.array([sheet.is_utility for sheet in self.sheets], dtype=bool)
        return np.repeat(flags, np.diff(self.starts))

    @cached_property
    def origins(self) -> Floats:
        return np.where(self.is_utility, self.values, 0)

    @cached_property
    def free(self) -> Ints:
        cells = (start + sheet.free for start, sheet in zip(self.starts, self.sheets, strict=False))
        return np.concatenate([np.zeros(0, int), *cells])

    def locate(self, place: int) -> tuple[Sheet, int]:
        index = int(np.searchsorted(self.starts, place, side="right")) - 1
        return self.sheets[index], int(place - self.starts[index])

    def at(self, values: Floats, places: Ints) -> Floats:
        """The result if each of those cells alone had that value."""
        above, below = (self._line(ends, values, places) for ends in (self.above, self.below))
        # Where the evidence becomes impossible, the result is the same all the way there.
        results = np.full(above.shape, self.result)
        np.divide(above, below, out=results, where=below > 0)
        return results

    def derivatives(self, places: Ints) -> Floats:
        now = np.maximum(self._line(self.below, self.values[places], places), np.finfo(float).tiny)
        start, end = self.above[:, places] - self.result * self.below[:, places]
        with np.errstate(over="ignore"):
            return np.asarray((end - start) / now / self.spans[places])

    def _line(self, ends: Floats, values: Floats, places: Ints) -> Floats:
        share = (values - self.origins[places]) / self.spans[places]
        return np.asarray((1 - share) * ends[0, places] + share * ends[1, places])


def belief_sweeps(
    network: Network,
    sheets: Sequence[Sheet],
    evidence: Evidence,
    target: tuple[str, str],
    progress: Progress,
) -> Sweeps:
    name, state = target
    node = network[name]
    index = node.index(state)
    weights = evidence[name].weights(node) if name in evidence else np.ones(len(node.states))
    if np.count_nonzero(weights) == 1 or not weights[index]:
        raise Unsupported(
            f"Whether {node.label} = {state} is already known, so no number can change its belief."
        )
    used = set(relevant_nodes(network, [name], evidence))
    sheets = [sheet for sheet in sheets if sheet.holder in used]
    holders = [sheet.holder for sheet in sheets]
    engine = engine_for(network, used)
    result = float(engine.beliefs(evidence, part(progress, 0, 3))[name][index])
    whole = engine.derivatives(evidence, holders, part(progress, 1, 3))
    holds = Likelihood(weights * (np.arange(len(weights)) == index))
    some = engine.derivatives({**evidence, name: holds}, holders, part(progress, 2, 3))
    below, above = _ends(sheets, [whole, some])
    return Sweeps(result, TIE * result, sheets, above, below)


def utility_sweeps(solution: Solution, sheets: Sequence[Sheet], progress: Progress) -> Sweeps:
    """With the best policy kept as it is."""
    setting, evidence = solution.setting, solution.setting.evidence
    network, meter, scale = gauge(solution)
    used = set(relevant_nodes(network, [meter], evidence))
    chances = [sheet for sheet in sheets if sheet.holder in used and not sheet.is_utility]
    utilities = [sheet for sheet in sheets if sheet.is_utility]
    holders = [sheet.holder for sheet in chances]
    engine, names = engine_for(network, used), [node.name for node in setting.utilities]
    families = engine.families(evidence, names, part(progress, 0, 4))
    derivatives = [
        engine.derivatives({**evidence, **more}, holders, part(progress, index, 4))
        for index, more in enumerate([{}, {meter: Is("gain")}, {meter: Is("loss")}], 1)
    ]
    below, gains, losses = _ends(chances, derivatives)
    result = solution.expected_utility
    shares = (families[s.holder].reshape(s.table.size, -1).sum(axis=1) for s in utilities)
    rises = np.concatenate(
        [[], *(s.span * s.node.weight * share for s, share in zip(utilities, shares, strict=True))]
    )
    return Sweeps(
        result,
        float(solution.result.rounding[0]),
        chances + utilities,
        np.hstack([scale * (gains - losses), result + np.outer([0, 1], rises)]),
        np.hstack([below, np.ones((2, len(rises)))]),
    )


def _ends(sheets: Sequence[Sheet], derivatives: Sequence[dict[str, Factor]]) -> Floats:
    """For each set of derivatives, its probability with each cell at 0 and at 1.

    The first set is of the evidence alone, and the larger of its two ends is the unit for all.
    """
    starts = np.cumsum([0, *(sheet.table.size for sheet in sheets)])
    ends = np.empty((len(derivatives), 2, starts[-1]))
    alike = defaultdict(list)
    for index, sheet in enumerate(sheets):
        alike[sheet.rows.shape].append(index)
    for indices in alike.values():
        rows = np.array([sheets[index].rows for index in indices])
        factors = [[some[sheets[index].holder] for index in indices] for some in derivatives]
        scales = np.array([[factor.log_scale for factor in some] for some in factors])
        slopes = np.array([[factor.values.ravel() for factor in some] for some in factors])
        slopes = (slopes * np.exp(scales - scales[0])[..., None]).reshape(-1, *rows.shape)
        masses, rest = slopes * rows, _others(rows)
        other_rows = _others(masses.sum(axis=-1))[..., None]
        shared = _others(slopes) / max(rows.shape[-1] - 1, 1)
        np.divide(_others(masses), rest, out=shared, where=rest > 0)
        places = (starts[indices, None] + np.arange(rows[0].size)).ravel()
        for end, own_row in enumerate([shared, slopes]):
            ends[:, end, places] = (other_rows + own_row).reshape(len(derivatives), -1)
    return np.asarray(ends / np.maximum(ends[0].max(axis=0), np.finfo(float).tiny))


def _others(values: Floats) -> Floats:
    """The sum of the rest of each row. Subtracting from its total would lose small numbers."""
    sums = np.zeros(values.shape)
    sums[..., 1:] = values[..., :-1].cumsum(axis=-1)
    sums[..., :-1] += values[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return sums
