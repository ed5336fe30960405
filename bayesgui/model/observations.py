"""What was observed at each step of a timeline."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from bayesgui.model.arrays import Ints
from bayesgui.model.errors import InvalidModel, TooLarge

GAP = -1
MAX_STEPS = 50_000_000


class Observations:
    """A track of state indices for each observed node, and how many steps the timeline shows.

    A track ends at its last observation, and the timeline is at least as long as every track.
    """

    def __init__(self, tracks: Mapping[str, ArrayLike] | None = None, steps: int = 20) -> None:
        trimmed = {name: _trimmed(name, track) for name, track in (tracks or {}).items()}
        self.tracks: Mapping[str, Ints] = MappingProxyType(
            {name: track for name, track in trimmed.items() if len(track)}
        )
        self.highest = {name: int(track.max()) for name, track in self.tracks.items()}
        self.steps = max([1, steps, *map(len, self.tracks.values())])
        if self.steps > MAX_STEPS:
            raise TooLarge(f"A timeline can have {MAX_STEPS:,} steps, not {self.steps:,}.")

    def __eq__(self, other: object) -> bool:
        return other is self or (
            isinstance(other, Observations)
            and (self.steps, self.tracks.keys()) == (other.steps, other.tracks.keys())
            and all(np.array_equal(track, other.tracks[n]) for n, track in self.tracks.items())
        )

    def __hash__(self) -> int:
        return self.steps


def _trimmed(name: str, values: ArrayLike) -> Ints:
    track = np.asarray(values)
    if track.ndim != 1 or (len(track) and (track.dtype.kind not in "iu" or track.min() < GAP)):
        raise InvalidModel(f"The observations of {name} must be state indices, or -1 for a gap.")
    seen = track != GAP
    end = len(track) - int(np.argmax(seen[::-1])) if seen.any() else 0
    if end == len(track) and track.dtype == np.int32 and not track.flags.writeable:
        return track  # shared between snapshots, so an undo step does not copy every track
    track = track[:end].astype(np.int32)
    track.flags.writeable = False
    return track
