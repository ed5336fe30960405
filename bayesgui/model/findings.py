"""Evidence: what is known about a node, or done to it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bayesgui.model.arrays import Floats
from bayesgui.model.definition import Sources
from bayesgui.model.errors import InvalidModel
from bayesgui.model.network import Network
from bayesgui.model.node import Node


@dataclass(frozen=True)
class _OneState:
    state: str

    def weights(self, node: Node) -> Floats:
        """The likelihood of the finding under each state of the node."""
        weights = np.zeros(len(node.states))
        weights[node.index(self.state)] = 1
        return weights

    def restated(self, before: Node, after: Node, sources: Sources) -> Self | None:
        """The finding after an edit of its node's states, or None if nothing is left of it."""
        index = before.index(self.state)
        return replace(self, state=after.states[sources.index(index)]) if index in sources else None


class Is(_OneState):
    """The state was observed."""

    def describe(self, name: str) -> str:
        return f"{name} = {self.state}"


class Do(_OneState):
    """The state was set by intervention, which cuts the arcs into the node."""

    def describe(self, name: str) -> str:
        return f"do({name} = {self.state})"


@dataclass(frozen=True, init=False)
class IsNot:
    """These states are ruled out."""

    states: tuple[str, ...]

    def __init__(self, *states: str) -> None:
        object.__setattr__(self, "states", states)

    def weights(self, node: Node) -> Floats:
        weights = np.ones(len(node.states))
        weights[[node.index(state) for state in self.states]] = 0
        return weights

    def restated(self, before: Node, after: Node, sources: Sources) -> Self | None:
        excluded = {before.index(state) for state in self.states}
        states = [s for s, source in zip(after.states, sources, strict=True) if source in excluded]
        return type(self)(*states) if states else None

    def describe(self, name: str) -> str:
        return f"{name} ≠ {', '.join(self.states)}"


@dataclass(frozen=True, init=False)
class Likelihood:
    """How likely what was seen is under each state. It multiplies the belief."""

    values: tuple[float, ...]

    def __init__(self, values: Sequence[float] | Floats) -> None:
        try:
            object.__setattr__(self, "values", tuple(map(float, values)))
        except (TypeError, ValueError):
            raise InvalidModel(
                f"A finding is a state's name or a likelihood for each state, not {values!r}."
            ) from None
        if not all(0 <= value < math.inf for value in self.values) or not any(self.values):
            raise InvalidModel("Likelihoods must be 0 or more, and at least one must be above 0.")

    def weights(self, node: Node) -> Floats:
        if len(self.values) != len(node.states):
            raise InvalidModel(
                f"{node.name} needs {len(node.states)} likelihoods, not {len(self.values)}."
            )
        return np.array(self.values)

    def restated(self, before: Node, after: Node, sources: Sources) -> Self | None:
        neutral = sum(self.values) / len(self.values)
        values = [neutral if source is None else self.values[source] for source in sources]
        return type(self)(values) if any(values) else None

    def describe(self, name: str) -> str:
        return f"{name}: likelihood {' : '.join(f'{value:g}' for value in self.values)}"


Finding = Is | Do | IsNot | Likelihood
Evidence = Mapping[str, Finding]
EvidenceLike = Mapping[str, Finding | str | Sequence[float] | Floats]
"""As scripts give it: a state's name is an observation, and numbers are likelihoods."""


def is_absent_word(node: Node, finding: Finding | None) -> bool:
    """A message is evidence on every keyword, and nearly all of it says “not there”."""
    return node.keyword is not None and finding == Is(node.states[-1])


def as_evidence(network: Network, evidence: EvidenceLike | None) -> dict[str, Finding]:
    """The findings, checked against the network."""
    findings: dict[str, Finding] = {}
    for name, given in (evidence or {}).items():
        node = network[name]
        if not node.states:
            raise InvalidModel(f"{name} is a utility node, so it cannot be observed.")
        if not isinstance(given, Finding):
            given = Is(given) if isinstance(given, str) else Likelihood(given)
        given.weights(node)
        findings[name] = given
    return findings
