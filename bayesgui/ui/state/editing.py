"""Edits that more than one gesture, key or panel can ask for, each with its undo label."""

from collections.abc import Sequence
from functools import reduce

from bayesgui.model.definition import Kind
from bayesgui.model.edits import arcs, evidence, nodes, observations
from bayesgui.model.edits.diagram import change_notes
from bayesgui.model.errors import Error
from bayesgui.model.findings import Is
from bayesgui.model.network import Arc
from bayesgui.model.node import Node
from bayesgui.model.observations import GAP
from bayesgui.model.phrasing import counted, listed
from bayesgui.model.snapshot import Model
from bayesgui.ui.state.session import Session


def describe_selection(session: Session) -> str:
    selection = session.selection
    if selection.node and len(selection.items) == 1:
        return selection.node.label
    counts = {
        "node": len(selection.nodes),
        "arc": len(selection.arcs),
        "note": len(selection.notes),
    }
    return listed(counted(count, noun) for noun, count in counts.items() if count)


def verb_for(node: Node) -> str:
    return "Commit to" if node.kind == Kind.DECISION else "Observe"


def observe(session: Session, name: str, index: int) -> None:
    """What a click on a state does: observe it, or retract it."""
    node = session.model.network[name]
    finding = Is(node.states[index])
    verb = "Retract" if session.live.evidence.get(name) == finding else verb_for(node)
    label = f"{verb} {finding.describe(node.label)}"
    if session.model.network.is_temporal:
        step = session.live.step
        session.edit(
            f"{label} at step {step + 1:,}",
            lambda model: observations.toggle(model, name, step, index),
        )
    else:
        session.edit(label, lambda model: evidence.toggle(model, name, finding))


def retract(session: Session, names: list[str]) -> None:
    labels = listed((session.model.network[name].label for name in names), most=3)
    now = range(session.live.step, session.live.step + 1)

    def retracted(model: Model) -> Model:
        if not model.network.is_temporal:
            return evidence.retract(model, names)
        for name in names:
            model = observations.observe(model, name, now, GAP)
        return model

    session.edit(f"Retract {labels}", retracted)


def add_arcs(session: Session, new: Sequence[Arc]) -> None:
    label = f"Add arc {new[0].link} → {new[0].child}" if len(new) == 1 else f"Add {len(new)} arcs"
    session.edit(label, lambda model: reduce(arcs.add_arc, new, model))


def remove_arc(session: Session, arc: Arc) -> None:
    label = f"Delete arc {arc.link} → {arc.child}"
    session.edit(label, lambda model: arcs.remove_arcs(model, [arc], session.prior))


def unroll(session: Session) -> None:
    """Open an ordinary network with a copy of each node for each step of the timeline."""
    from bayesgui.model import unrolling

    try:
        model = unrolling.unroll(session.model, session.model.observations.steps)
    except Error as error:
        session.report(error)
    else:
        session.model_wanted.emit(
            model, f"{session.document.name.removesuffix('.bayesnet')} unrolled"
        )


def delete_selection(session: Session, verb: str = "Delete") -> None:
    selection, prior = session.selection, session.prior
    names, wires, notes = selection.nodes, selection.arcs, selection.notes

    def deleted(model: Model) -> Model:
        model = arcs.remove_arcs(model, wires, prior) if wires else model
        model = nodes.remove_nodes(model, names, prior) if names else model
        return change_notes(model, dict.fromkeys(notes))

    if session.edit(f"{verb} {describe_selection(session)}", deleted):
        selection.set()
