"""Keeping formulas through other edits.

An edit first treats the numbers as a plain table. Then each formula that still has a meaning is
computed again. One that has lost it leaves the table, so the node keeps its numbers either way.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bayesgui.model.definition import Definition, Kind
from bayesgui.model.edits.dependants import with_network
from bayesgui.model.errors import Error
from bayesgui.model.expressions.parser import parse_formula
from bayesgui.model.expressions.rewriting import Change, rewritten
from bayesgui.model.expressions.scope import Scope
from bayesgui.model.expressions.tokens import quoted, spelled
from bayesgui.model.formulas import evaluate_formula
from bayesgui.model.network import Network
from bayesgui.model.node import Node, Stage
from bayesgui.model.quantities import yes_state
from bayesgui.model.snapshot import Model
from bayesgui.model.tables import Numbers


def formula_of(definition: Definition) -> str:
    return definition.formula if isinstance(definition, Numbers) else ""


def parents_at(network: Network, stage: Stage) -> list[Node]:
    return [network[link.name] for link in stage.links]


def with_formulas(model: Model, network: Network, change: Change | None = None) -> Model:
    """`with_network`, for an edit that does not mean to replace anyone's formula."""
    change, before, nodes = change or Change(), model.network, []
    for old in before:
        name = change.renamed.get(old.name, old.name)
        if name in network and any(formula_of(stage.definition) for stage in old.stages):
            new = network[name]
            if new is not old or any(network[p] is not before[p] for p in new.parents):
                earlier = [*(old.stage_at(s.first_step) for s in new.stages[:-1]), old.stages[-1]]
                definitions = [
                    _followed(_scope(before, old, was), was, _scope(network, new, now), now, change)
                    for was, now in zip(earlier, new.stages, strict=True)
                ]
                if definitions != [stage.definition for stage in new.stages]:
                    nodes.append(new.with_definitions(definitions))
    network = network.updated(*nodes) if nodes else network
    return with_network(model, network, change.renamed, change.restated)


def _scope(network: Network, node: Node, stage: Stage) -> Scope:
    return Scope.of_formula(node, parents_at(network, stage))


def _followed(before: Scope, was: Stage, after: Scope, now: Stage, change: Change) -> Definition:
    edited, text = now.definition, formula_of(was.definition)
    if not text or not isinstance(edited, Numbers):
        return edited
    assert before.owner is not None and after.owner is not None
    node, parents = after.owner, list(after.nodes.values())
    # Only new states, or new numbers for states, are a reason for other results.
    may_differ = bool(change.restated) or (not change.renamed and was.links == now.links)
    differing = []
    if (kept := rewritten(text, parse_formula, before, after, change)) is not None:
        for attempt in (kept, *_naming_results(kept, before.owner, node, change)):
            with suppress(Error):
                computed = evaluate_formula(attempt, node, parents)
                if np.array_equal(computed.table, edited.table):
                    return edited if attempt == edited.formula else computed
                differing.append(computed)
    return differing[0] if differing and may_differ else type(edited)(edited.table)


def _naming_results(text: str, old: Node, new: Node, change: Change) -> Sequence[str]:
    """Once a yes/no node's states have other names, true and false must be told which is which."""
    yes, sources = yes_state(old), change.restated.get(old.name, ())
    if new.kind != Kind.CHANCE or yes is None or not {0, 1} <= set(sources):
        return []
    true, false = (new.states[sources.index(state)] for state in (yes, 1 - yes))
    return [f"if {text} then {write(true)} else {write(false)}" for write in (spelled, quoted)]
