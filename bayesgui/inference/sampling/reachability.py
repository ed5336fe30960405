"""Whether changing one node at a time can lead from any possible case to any other.

If zeros split the possible cases into islands, a Gibbs chain never leaves the one where it starts.
Chains that agree prove nothing, since all may have started on one island, so the zeros themselves
are examined. The answer is "yes" only when that is proved.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.sampling.forward import Sampler, Step
from bayesgui.model.noisy_max import NoisyMax
from bayesgui.model.progress import Progress

Allowed = NDArray[np.bool_]

MOST_CASES = 2**16
"""Nodes whose zeros interlock are searched case by case, up to this many."""
MOST_COMPARISONS = 2**26


class Constraint:
    """Which combinations of some nodes' remaining states a table allows."""

    def __init__(self, name: str, rows: list[int], allowed: Allowed) -> None:
        self.name, self.rows, self.allowed = name, rows, allowed

    def slices(self, row: int) -> Allowed:
        """For each state of a node, the combinations of the others that go with it."""
        moved = np.moveaxis(self.allowed, self.rows.index(row), 0)
        return moved.reshape(len(moved), -1)


def trapping_tables(sampler: Sampler, progress: Progress) -> list[str]:
    """Nodes whose zeros trap a chain, or may. Assumes that the evidence is possible."""
    options = {step.row: step.options for step in sampler.upstream}
    constraints = []
    for step in sampler.upstream:
        progress(0)
        if _is_positive_noisy(step):
            continue
        if isinstance(step.definition, NoisyMax) and math.prod(step.definition.shape) > MOST_CASES:
            return [step.node.name]
        allowed = (step.definition.table > 0)[np.ix_(*(options[row] for row in step.family))]
        if not allowed.all():
            constraints.append(Constraint(step.node.name, step.family, allowed))
    _fold(constraints, progress)
    for group in _interlocked([c for c in constraints if not c.allowed.all()]):
        if not _is_connected(group, progress):
            return [constraint.name for constraint in group]
    return []


def _is_positive_noisy(step: Step) -> bool:
    """Whether the leak alone can bring about each state, and every cause can stay below it."""
    noisy = step.definition
    if not isinstance(noisy, NoisyMax):
        return False
    mildest = min(noisy.ranking.index(state) for state in step.options)
    below = list(noisy.ranking[: mildest + 1])
    return bool(noisy.leak[step.options].all()) and all(
        cause[:, below].any(axis=1).all() for cause in noisy.causes
    )


def _fold(constraints: list[Constraint], progress: Progress) -> None:
    """Drop each state that is never allowed, or can always be swapped for one other state.

    Such a swap is a move of the chain, so what remains has as many islands as the whole.
    """
    touching = defaultdict(list)
    for constraint in constraints:
        for row in constraint.rows:
            touching[row].append(constraint)
    waiting = dict.fromkeys(touching)
    while waiting:
        progress(0)
        row, _ = waiting.popitem()
        kept = _needed_states([constraint.slices(row) for constraint in touching[row]])
        for constraint in () if kept.all() else touching[row]:
            constraint.allowed = constraint.allowed.compress(kept, constraint.rows.index(row))
            waiting.update(dict.fromkeys(constraint.rows))


def _needed_states(slices: list[Allowed]) -> Allowed:
    kept: Allowed = np.all([allowed.any(axis=1) for allowed in slices], axis=0)
    together = np.hstack(slices)
    if together.size * len(together) <= MOST_COMPARISONS:
        for state in np.flatnonzero(kept):
            kept[state] = False
            kept[state] = not (together[kept] >= together[state]).all(axis=1).any()
    return kept


def _interlocked(constraints: list[Constraint]) -> Iterable[list[Constraint]]:
    """The constraints, grouped so that no two groups share a node that can still change."""
    if not constraints:
        return []
    from networkx.utils import UnionFind

    sets: UnionFind[int | str] = UnionFind()
    groups = defaultdict(list)
    for constraint in constraints:
        sets.union(constraint.name, *_sizes([constraint]))
    for constraint in constraints:
        groups[sets[constraint.name]].append(constraint)
    return groups.values()


def _sizes(group: list[Constraint]) -> dict[int, int]:
    return {
        row: size
        for constraint in group
        for row, size in zip(constraint.rows, constraint.allowed.shape, strict=True)
        if size > 1
    }


def _is_connected(group: list[Constraint], progress: Progress) -> bool:
    sizes = _sizes(group)
    if math.prod(sizes.values()) > MOST_CASES:
        return False
    grids = dict(zip(sizes, np.indices(tuple(sizes.values()), sparse=True), strict=True))
    allowed = np.ones(tuple(sizes.values()), bool)
    for constraint in group:
        allowed &= constraint.allowed[tuple(grids.get(row, 0) for row in constraint.rows)]
    reached, before = np.zeros_like(allowed), 0
    reached.flat[allowed.argmax()] = True
    while before < (before := int(reached.sum())):
        progress(0)
        for axis in range(allowed.ndim):
            reached = allowed & reached.any(axis=axis, keepdims=True)
    return before == int(allowed.sum())
