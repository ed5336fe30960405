"""How large an edit would make a table, so that the window can say so first. Nothing is built."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bayesgui.model.arrays import MAX_TABLE_CELLS
from bayesgui.model.definition import Kind
from bayesgui.model.edits.reversal import reversed_links
from bayesgui.model.network import Arc, Network
from bayesgui.model.node import Link, Node
from bayesgui.model.phrasing import big_number
from bayesgui.model.tables import Numbers

MANY_ROWS = 1000
"""More than anyone wants to type."""
MANY_COMPUTED_ROWS = 1_000_000


class Growth(NamedTuple):
    """A table that would be large. With `offers_noisy`, `to_noisy` first would avoid that."""

    name: str
    rows: int
    cells: int
    offers_noisy: bool

    @property
    def is_refused(self) -> bool:
        return self.cells > MAX_TABLE_CELLS

    @property
    def message(self) -> str:
        text = f"The table of {self.name} would have {big_number(self.rows)} rows"
        if self.is_refused:
            text += f", which is past the limit of {MAX_TABLE_CELLS:,} numbers"
        return f"{text}." + " As noisy-OR it needs only a row for each cause." * self.offers_noisy


def from_arc(network: Network, arc: Arc) -> Growth | None:
    child = network[arc.child]
    return _of_edit(child, _sizes(network, (*child.links, arc.link)), len(child.states))


def from_states(network: Network, name: str, count: int) -> Growth | None:
    """The largest table among the node's and its children's, if it had `count` states."""

    def size(node: Node) -> int:
        return count if node.name == name else len(node.states)

    nodes = (network[other] for other in (name, *network.children[name]))
    found = (_of_edit(node, [size(network[p]) for p in node.parents], size(node)) for node in nodes)
    return max(filter(None, found), key=lambda growth: growth.cells, default=None)


def from_reversal(network: Network, arc: Arc) -> Growth | None:
    links, _ = reversed_links(network, arc)
    return _large(network[arc.parent], _sizes(network, links))


def from_expansion(network: Network, name: str) -> Growth | None:
    """Of a noisy node that becomes a full table or a formula."""
    node = network[name]
    return _large(node, _sizes(network, node.links))


def _of_edit(node: Node, sizes: Sequence[int], own: int) -> Growth | None:
    definition, rows = node.definition, math.prod(sizes)
    if not isinstance(definition, Numbers):
        return None
    growth = Growth(node.name, rows, rows * max(own, 1), node.kind == Kind.CHANCE)
    has_more_rows = rows > math.prod(definition.shape[: definition.parent_count])
    is_many = rows >= (MANY_COMPUTED_ROWS if definition.formula else MANY_ROWS)
    return growth if growth.is_refused or (has_more_rows and is_many) else None


def _large(node: Node, sizes: Sequence[int]) -> Growth | None:
    growth = Growth(node.name, math.prod(sizes), math.prod(sizes) * len(node.states), False)
    return growth if growth.is_refused or growth.rows >= MANY_ROWS else None


def _sizes(network: Network, links: Iterable[Link]) -> list[int]:
    return [len(network[link.name].states) for link in links]
