"""What formulas and questions need to know of an edit, in order to follow it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bayesgui.model.definition import Sources
from bayesgui.model.node import Link


@dataclass(frozen=True)
class Change:
    """What an edit did, keyed by the names from before it."""

    renamed: Mapping[str, str] = field(default_factory=dict)
    restated: Mapping[str, Sources] = field(default_factory=dict)
    retimed: Mapping[tuple[str, Link], int] = field(default_factory=dict)
    """The new lag of a child's link."""
