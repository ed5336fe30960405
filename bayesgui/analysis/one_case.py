"""Why one case falls in its class: the prior times a factor for each finding."""

from dataclasses import dataclass

import numpy as np

from bayesgui.analysis.working.page import (
    Equation,
    Grid,
    Line,
    Page,
    Paragraph,
    Ratio,
    Run,
    log_number,
    number,
)
from bayesgui.inference.engine import Engine
from bayesgui.inference.factors import require_plain
from bayesgui.inference.logarithms import logs_of, scaled
from bayesgui.model.arrays import Floats
from bayesgui.model.findings import Do, Evidence, Is
from bayesgui.model.network import Network
from bayesgui.model.phrasing import listed
from bayesgui.model.progress import Progress, silent
from bayesgui.model.tables import Table


@dataclass(frozen=True, eq=False)
class Verdict:
    target: str
    states: tuple[str, ...]
    findings: Evidence
    log_prior: Floats
    log_factors: Floats
    """Findings by states: ln P(finding | class)."""
    chained: bool
    """The findings depend on each other, so each factor is also given the findings before it."""

    @property
    def log_products(self) -> Floats:
        return np.asarray(self.log_prior + self.log_factors.sum(axis=0))

    @property
    def probabilities(self) -> Floats:
        return scaled(self.log_products)[0]

    @property
    def winners(self) -> list[str]:
        """More than one in a tie."""
        shares = self.probabilities
        return [self.states[i] for i in np.flatnonzero(shares >= shares.max() - 1e-12)]

    def pushes(self, state: int | None = None) -> dict[str, float]:
        """Each finding's log odds for a state, by default the winner, against its best rival.

        The strongest come first. A finding that rules either state out is infinite.
        """
        order = np.argsort(-self.log_products, kind="stable").tolist()
        state = order[0] if state is None else state
        rival = next((other for other in order if other != state), state)
        ours, theirs = self.log_factors[:, state], self.log_factors[:, rival]
        sizes = np.subtract(ours, theirs, out=np.zeros(len(ours)), where=ours != theirs)
        pairs = zip(self.findings, sizes.tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -abs(pair[1])))


def classify_case(
    network: Network, target: str, evidence: Evidence, progress: Progress = silent
) -> Verdict:
    """A finding on the class itself is left out. Raises `ImpossibleEvidence`."""
    require_plain(network)
    node = network[target]
    # Interventions come first, since the chain rule holds only within the network that they make.
    forced = {n: f for n, f in evidence.items() if n != target and isinstance(f, Do)}
    findings = {n: f for n, f in evidence.items() if n != target and n not in forced}
    direct = [_factor(network, target, name, findings) for name in findings]
    rows = [factor for factor in direct if factor is not None]
    chained = bool(node.parents or forced) or len(rows) < len(direct)
    if chained:
        joints = _joints(network, target, forced, findings, progress)
        prior, before = joints[0], np.where(np.isfinite(joints[:-1]), joints[:-1], 0)
        factors = joints[1:] - before
    else:
        prior, factors = logs_of(node.table), logs_of(np.reshape(rows, (-1, len(node.states))))
    verdict = Verdict(target, node.states, findings, prior, factors, chained)
    if np.isinf(verdict.log_products).all():
        Engine(network).beliefs(findings, progress)  # raises, naming the findings that clash
    return verdict


def verdict_page(verdict: Verdict) -> Page:
    target, states, winners = verdict.target, verdict.states, verdict.winners
    given = f"{target}, findings above" if verdict.chained else target

    def row(label: Line, logs: Floats) -> list[Line]:
        return [label, *map(log_number, logs)]

    rows = [row(Run(f"P({target})", target), verdict.log_prior)]
    for (name, finding), logs in zip(verdict.findings.items(), verdict.log_factors, strict=True):
        rows.append(row(Run(f"P({finding.describe(name)} | {given})", name), logs))
    rows += [
        row("Product", verdict.log_products),
        ["Normalised", *map(number, verdict.probabilities)],
    ]
    best = states.index(winners[0])
    products = [log_number(product) for product in verdict.log_products]
    steps: list[Line] = [
        Ratio(products[best], " + ".join(products)),
        number(verdict.probabilities[best]),
    ]
    outcome = (
        f"It is a tie between {listed(winners)}."
        if winners[1:]
        else f"The most probable class is {winners[0]}."
    )
    blocks = (
        Paragraph("Multiply each class's prior by the probability of each finding, and normalise."),
        Grid(["", *states], rows, range(1, len(states) + 1), [len(rows) - 1]),
        Equation(f"P({target} = {winners[0]} | findings)", steps),
        Paragraph(outcome),
    )
    return Page(f"Classifying {target}", blocks)


def _factor(network: Network, target: str, name: str, findings: Evidence) -> Floats | None:
    """P(finding | class, other parents), if that is one lookup in the node's own table."""
    node = network[name]
    if target not in node.parents or not isinstance(node.definition, Table):
        return None
    index: list[slice | int] = []
    for parent in node.parents:
        finding = findings.get(parent)
        if parent != target and not isinstance(finding, Is):
            return None
        index.append(
            network[parent].index(finding.state) if isinstance(finding, Is) else slice(None)
        )
    return np.asarray(node.table[tuple(index)] @ findings[name].weights(node))


def _joints(
    network: Network, target: str, forced: Evidence, findings: Evidence, progress: Progress
) -> Floats:
    """ln P(class, the first i findings), for each i from 0."""
    engine, items, joints = Engine(network), list(findings.items()), []
    for count in range(len(items) + 1):
        progress(count / (len(items) + 1))
        beliefs = engine.beliefs({**forced, **dict(items[:count])})
        joints.append(logs_of(beliefs[target]) + beliefs.log_probability)
    return np.array(joints)
