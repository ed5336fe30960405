"""Factors: tables of non-negative numbers over named variables, and those of a network."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bayesgui.model.arrays import Floats
from bayesgui.model.definition import Definition
from bayesgui.model.errors import Unsupported
from bayesgui.model.findings import Do, Evidence
from bayesgui.model.network import Network, require_network
from bayesgui.model.noisy_max import NoisyMax

Variable = Hashable

EXPANDED_CELLS = 64
"""A noisy-MAX node whose full table is no larger than this is cheaper written out."""


class Partial(NamedTuple):
    """An auxiliary variable: the state that a noisy-MAX node's leak and first causes bring."""

    variable: Variable
    causes: int

    def __str__(self) -> str:
        return f"{self.variable}#{self.causes}"


@dataclass(frozen=True, eq=False)
class Factor:
    """The numbers `values * exp(log_scale)`, with an axis for each variable."""

    variables: tuple[Variable, ...]
    values: Floats
    log_scale: float = 0.0

    @property
    def sizes(self) -> dict[Variable, int]:
        return dict(zip(self.variables, self.values.shape, strict=True))

    def over(self, variables: Sequence[Variable]) -> Floats:
        """A view of the values with an axis for each of these, of length 1 where it is new."""
        return aligned(self.values, self.variables, variables)


def aligned(values: Floats, axes: Sequence[Variable], wanted: Sequence[Variable]) -> Floats:
    """A view with the wanted axes, which include all of the array's own."""
    order, shape = [], [1] * len(wanted)
    for place, variable in enumerate(wanted):
        if variable in axes:
            order.append(axis := axes.index(variable))
            shape[place] = values.shape[axis]
    return values.transpose(order).reshape(shape)


def sizes_of(factors: Iterable[Factor]) -> dict[Variable, int]:
    """How many states each variable has."""
    return {variable: size for factor in factors for variable, size in factor.sizes.items()}


def is_decomposed(definition: Definition) -> bool:
    """Whether its factors are a chain, in place of the full table."""
    return (
        isinstance(definition, NoisyMax)
        and len(definition.causes) > 2
        and math.prod(definition.shape) > EXPANDED_CELLS
    )


def definition_factors(
    definition: Definition,
    parents: Sequence[Variable],
    variable: Variable,
    ranks: Mapping[Any, int] | None = None,
) -> list[Factor]:
    """Factors whose product, summed over any `Partial` variables, is P(variable | parents).

    A noisy-MAX node becomes a chain that takes in one cause at a time. Chains that share causes
    tangle far less if they all take them in one order, which `ranks` gives.
    """
    if not (isinstance(definition, NoisyMax) and is_decomposed(definition)):
        return [Factor((*parents, variable), definition.table)]
    chain = [*(Partial(variable, count) for count in range(1, len(parents))), variable]
    axes = sorted(range(len(parents)), key=lambda axis: ranks[parents[axis]] if ranks else axis)
    parents = [parents[axis] for axis in axes]
    first, *causes = (definition.causes[axis] for axis in axes)
    factors = [Factor((parents[0], chain[0]), definition.combine(definition.leak, first))]
    so_far = np.eye(len(definition.leak))[:, None, :]
    for parent, cause, before, after in zip(parents[1:], causes, chain, chain[1:], strict=False):
        factors.append(Factor((before, parent, after), definition.combine(so_far, cause)))
    return factors


def network_factors(
    network: Network, evidence: Evidence | None = None, names: Iterable[str] | None = None
) -> list[Factor]:
    """The tables and findings of the named nodes, or of all. An intervention replaces a table."""
    factors, ranks = [], ranks_of(network)
    for node in network if names is None else (network[name] for name in names):
        finding = evidence.get(node.name) if evidence else None
        if not isinstance(finding, Do):
            factors += definition_factors(node.definition, node.parents, node.name, ranks)
        if finding is not None:
            factors.append(Factor((node.name,), finding.weights(node)))
    return factors


def ranks_of(network: Network) -> dict[str, int]:
    return {name: index for index, name in enumerate(network.names)}


def relevant_nodes(network: Network, names: Iterable[str], evidence: Evidence) -> list[str]:
    """The named and observed nodes and their ancestors. The others are barren: they sum to 1."""
    found = {*names, *evidence}
    waiting = list(found)
    while waiting:
        name = waiting.pop()
        if not isinstance(evidence.get(name), Do):
            new = set(network[name].parents) - found
            found |= new
            waiting += new
    return [name for name in network.order if name in found]


def require_plain(network: Network) -> None:
    """Refuse a network that is more than one joint distribution."""
    require_network(network)
    if network.is_temporal:
        raise Unsupported("This network has time arcs, so ask for its timeline, or unroll it.")
    if network.is_decision:
        raise Unsupported(
            "This network has decision or utility nodes, so ask for its best decisions."
        )
