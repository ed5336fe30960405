"""A timeline's results as a table, with a row for each step."""

from pathlib import Path

import numpy as np

from bayesgui.analysis.timelines.timeline import Timeline
from bayesgui.formats.data.writing import Coded, write_columns
from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.observations import GAP
from bayesgui.model.phrasing import fresh_name
from bayesgui.model.progress import Progress, silent


def write_timeline(result: Timeline, path: Path, progress: Progress = silent) -> None:
    """Observations stand under their node's own name, so the file can be imported again."""
    network = result.network
    columns: dict[str, Coded | Floats | Ints] = {
        fresh_name("Step", network): np.arange(1, result.steps + 1)
    }
    for name, track in result.observations.tracks.items():
        padded = np.pad(track, (0, result.steps - len(track)), constant_values=GAP)
        columns[name] = Coded(padded, network[name].states)
    for node in network:
        for kind, beliefs in (("filtered", result.filtered), ("smoothed", result.smoothed)):
            for state, values in zip(node.states, beliefs[node.name].T, strict=True):
                columns[fresh_name(f"{node.name} = {state} ({kind})", columns)] = values
        heading = fresh_name(f"{node.name} (most likely path)", columns)
        columns[heading] = Coded(result.path[node.name], node.states)
    write_columns(path, columns, progress)
