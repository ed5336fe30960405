"""Putting a classifier that was learned again in the place of the old one."""

from dataclasses import replace

from bayesgui.model.findings import Evidence
from bayesgui.model.network import Network
from bayesgui.model.phrasing import listed
from bayesgui.model.snapshot import Model


def relearned(old: Model, new: Model) -> tuple[Model, list[str]]:
    """The new nodes with all of the user's own that still applies, and notices of the rest."""
    before = old.network
    network = before.with_nodes(
        replace(node, title=before[node.name].title, comment=before[node.name].comment)
        if node.name in before
        else node
        for node in new.network
    )
    colours = {name: colour for name, colour in old.diagram.colours.items() if name in network}
    diagram = replace(new.diagram, colours=colours, notes=old.diagram.notes)
    if network.names == before.names and old.target == new.target:
        grown = any(len(node.states) > len(before[node.name].states) for node in network)
        diagram = diagram if grown else old.diagram
    scenarios = {name: _kept(found, before, network) for name, found in old.scenarios.items()}
    evidence = {n: f for n, f in _kept(old.evidence, before, network).items() if n != new.target}
    cut = [name for name, found in scenarios.items() if len(found) < len(old.scenarios[name])]
    notices = [f"Findings on nodes that changed were left out of {listed(cut)}."] * bool(cut)
    return Model(network, diagram, evidence, scenarios, old.questions, target=new.target), notices


def _kept(evidence: Evidence, before: Network, after: Network) -> Evidence:
    return {
        name: finding
        for name, finding in evidence.items()
        if name in after and after[name].states == before[name].states
    }
