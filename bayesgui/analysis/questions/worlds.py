"""Atomic events by their number, in arrays: a state for every node."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.expressions.evaluation import evaluate
from bayesgui.model.expressions.tree import Expression
from bayesgui.model.findings import Do, Finding
from bayesgui.model.node import Link, Node
from bayesgui.model.noisy_max import NoisyMax

Worlds = Mapping[str, Ints]
Marks = NDArray[np.bool]


def worlds(allowed: Mapping[str, Ints], start: int, count: int) -> Worlds:
    """Some combinations of the allowed states, the last node changing fastest.

    `start` is added digit by digit, since it may be far too large for an array.
    """
    found, carry = {}, np.arange(count)
    for name, states in reversed(list(allowed.items())):
        start, offset = divmod(start, len(states))
        carry, digit = np.divmod(carry + offset, len(states))
        found[name] = states[digit]
    return {name: found[name] for name in allowed}


def entries(node: Node, finding: Finding | None, states: Worlds) -> Floats:
    """P(node | parents) in each world. Under an intervention that is 1 or 0."""
    own, parents = states[node.name], [states[name] for name in node.parents]
    if isinstance(finding, Do):
        return finding.weights(node)[own]
    if isinstance(node.definition, NoisyMax) and parents:
        return node.definition.rows(parents)[np.arange(len(own)), own]
    return np.asarray(node.table[*parents, own])


def all_hold(truths: Sequence[Expression], states: Worlds, count: int) -> Marks:
    marks, by_link = np.ones(count, bool), {Link(name): found for name, found in states.items()}
    for truth in truths:
        marks &= evaluate(truth, by_link) == 1
    return marks
