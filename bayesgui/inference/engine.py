"""Exact inference that reuses its work from one question to the next."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bayesgui.inference.beliefs import Beliefs, places_of
from bayesgui.inference.clash import impossible
from bayesgui.inference.elimination import eliminate, eliminate_network, is_possible
from bayesgui.inference.factors import Factor, network_factors, require_plain
from bayesgui.inference.ordering import MEMORY_BUDGET
from bayesgui.model.arrays import Floats
from bayesgui.model.findings import Do, EvidenceLike, as_evidence
from bayesgui.model.network import Network
from bayesgui.model.progress import Progress, part, silent

__all__ = ["Beliefs", "Engine"]


class Engine:
    """Exact answers about one network, within `budget` bytes. Use it from one thread at a time."""

    def __init__(self, network: Network, budget: int = MEMORY_BUDGET) -> None:
        self.budget = budget
        self.update(network)

    def update(self, network: Network) -> None:
        """Answer for this network from now on, keeping whatever work still holds."""
        require_plain(network)
        self.network = network

    def beliefs(self, evidence: EvidenceLike | None = None, progress: Progress = silent) -> Beliefs:
        """The belief in every node, given exactly this evidence."""
        findings = as_evidence(self.network, evidence)
        rows = [
            self.joint([name], findings, part(progress, index, len(self.network)))
            for index, name in enumerate(self.network.names)
        ]
        log_probability = eliminate_network(self.network, (), findings).log_scale
        return Beliefs(places_of(self.network), np.concatenate([[], *rows]), log_probability)

    def joint(
        self,
        names: Sequence[str],
        evidence: EvidenceLike | None = None,
        progress: Progress = silent,
    ) -> Floats:
        """P(names | evidence), with an axis for each name."""
        findings = as_evidence(self.network, evidence)
        result = eliminate_network(self.network, names, findings, progress, budget=self.budget)
        if result.log_scale == -math.inf:
            raise impossible(findings, lambda some: is_possible(self.network, some, progress))
        return result.values

    def families(
        self,
        evidence: EvidenceLike | None = None,
        names: Iterable[str] | None = None,
        progress: Progress = silent,
    ) -> dict[str, Floats]:
        """P(parents, node | evidence) for the named nodes, or all, each shaped as its table."""
        nodes = self.network if names is None else [self.network[name] for name in names]
        return {n.name: self.joint([*n.parents, n.name], evidence, progress) for n in nodes}

    def derivatives(
        self,
        evidence: EvidenceLike | None = None,
        names: Iterable[str] | None = None,
        progress: Progress = silent,
    ) -> dict[str, Factor]:
        """∂P(evidence)/∂θ for each entry θ of the named nodes' tables, or of all tables.

        Each is `values * exp(log_scale)`, shaped as the table. The other entries are held fixed.
        It is right where θ is 0, and where the evidence is impossible.
        """
        findings, result = as_evidence(self.network, evidence), {}
        for node in self.network if names is None else [self.network[name] for name in names]:
            family = (*node.parents, node.name)
            others = [name for name in self.network.names if name != node.name]
            own = np.ones(node.table.shape)
            if finding := findings.get(node.name):
                own *= 0 if isinstance(finding, Do) else finding.weights(node)
            factors = [*network_factors(self.network, findings, others), Factor(family, own)]
            result[node.name] = eliminate(factors, family, progress, budget=self.budget)
        return result
