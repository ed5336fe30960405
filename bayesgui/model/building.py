"""Nodes in a few readable lines, for scripts."""

from collections.abc import Iterable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from bayesgui.model.definition import Definition
from bayesgui.model.errors import InvalidModel
from bayesgui.model.node import Link, Node
from bayesgui.model.tables import Choice, Table, Utilities

Parent = Node | str | tuple[str, int]
"""A node, its name, or (name, lag) for a time arc."""


def chance(
    name: str,
    states: Iterable[str],
    table: ArrayLike | Definition,
    parents: Sequence[Parent] = (),
    *,
    starts: Sequence[ArrayLike | Definition] = (),
    **details: Any,
) -> Node:
    """A chance node. `table` is nested one level for each parent, in order, then the states.

    >>> chance("Wet", ["yes", "no"], [[0.9, 0.1], [0.2, 0.8]], parents=["Rain"]).table.shape
    (2, 2)
    """
    try:
        *first, last = (t if isinstance(t, Definition) else Table(t) for t in (*starts, table))
    except InvalidModel as error:
        raise InvalidModel(f"{name}: {error}") from error
    return Node(name, tuple(states), _links(parents), last, starts=tuple(first), **details)


def decision(name: str, options: Iterable[str], knows: Sequence[Node] = (), **details: Any) -> Node:
    """A decision, made knowing the state of each node in `knows`."""
    if not all(isinstance(node, Node) for node in knows):
        raise InvalidModel(f"Give {name} the nodes that are known when deciding, not their names.")
    states = tuple(options)
    sizes = (*(len(node.states) for node in knows), len(states))
    return Node(name, states, _links(knows), Choice(sizes), **details)


def utility(name: str, table: ArrayLike, parents: Sequence[Parent] = (), **details: Any) -> Node:
    """A utility node. `table` is nested one level for each parent."""
    return Node(name, (), _links(parents), Utilities(table), **details)


def _links(parents: Sequence[Parent]) -> tuple[Link, ...]:
    return tuple(
        Link(*p) if isinstance(p, tuple) else Link(p if isinstance(p, str) else p.name)
        for p in ([parents] if isinstance(parents, str) else parents)
    )
