"""What one part of the window can ask of a panel, through `Session.show_panel`."""

from typing import NamedTuple


class OpenCell(NamedTuple):
    """For Table: put the cursor on this cell of the node's main table, and take the keyboard."""

    node: str
    row: tuple[int, ...] = ()
    """A state index for each parent."""
    state: int = 0
