"""Giving drawn nodes the states that their columns hold, so that they can be fitted."""

from dataclasses import replace

import numpy as np

from bayesgui.formats.data.states import state_indices
from bayesgui.formats.data.table import Column, Data, Role
from bayesgui.learning.cases import Matches, coverage
from bayesgui.learning.intervals import Binning, cut_points, intervals
from bayesgui.model.edits.states import set_states
from bayesgui.model.progress import Progress, part, silent
from bayesgui.model.snapshot import Model

MOST_STATES = 200
_INTERVALS = 4


def adopt_states(
    model: Model, data: Data, matches: Matches | None = None, progress: Progress = silent
) -> Model:
    """A node gains the labels that it lacks. If it has none of them, they replace its states."""
    found = coverage(model.network, data, matches, part(progress, 0, 2))
    for done, (name, heading, rows, unknown) in enumerate(found):
        part(progress, 1, 2)(done / len(found))
        if not (heading and unknown):
            continue
        column, node = data[heading], model.network[name]
        if column.role == Role.NUMBER:
            model = _with_intervals(model, name, column)
            continue
        codes = np.unique(column.codes[state_indices(column, node).unknown_rows])
        if len(codes) > MOST_STATES:
            raise data.error(
                f"{heading} has {len(codes):,} different values. Up to {MOST_STATES} can be states."
            )
        kept = node.states if rows else ()
        labels = sorted(column.labels[code] for code in codes.tolist())
        model = set_states(
            model, name, (*kept, *labels), [*range(len(kept)), *[None] * len(labels)]
        )
    return model


def _with_intervals(model: Model, name: str, column: Column) -> Model:
    rows = len(column.codes)
    cuts = cut_points(
        column.numbers, np.zeros(rows, int), np.ones(rows), Binning.FREQUENCY, _INTERVALS
    )
    spans = intervals(cuts)
    model = set_states(model, name, list(spans), [None] * len(spans))
    node = replace(model.network[name], spans=tuple(spans.values()))
    return replace(model, network=model.network.updated(node))
