"""Kernels that run a circuit (see `circuit`) over a range of steps.

Values are logarithms, so nothing underflows. The way back carries flows: the probability, given
the observations, that a slot takes part in what happened. The flow through a table's cell is its
expected count, and the flow through an indicator is a belief.
"""

import math
from typing import NamedTuple

import numpy as np

from bayesgui.inference.temporal.compiling import inner
from bayesgui.model.arrays import Floats, Ints

NEGLIGIBLE = -45.0
"""A term whose logarithm lies this far below the largest does not change their sum."""
INCOMING = 1
"""The first slot of the message from the step before. Slot 0 holds log 1."""


class Circuit(NamedTuple):
    """A program for each kind of step. Programs fill numbered slots with leaves, then gates."""

    programs: Ints
    """Rows of: incoming size, first leaf, end leaf, first gate, end gate, outgoing slot, size."""
    leaves: Ints
    """Rows of: slot, size, first cell, first selector, end selector, row, column.

    A leaf with a column is the indicator of what its row shows. Any other is a slice of a table,
    and has a row only if it is a sensor's, which counts for nothing where it was not read.
    """
    selectors: Ints
    """Rows of: row, lag, stride. An observed value moves the slice by that many strides."""
    cells: Ints
    """Places in the tables, laid end to end."""
    gates: Ints
    """Rows of: slot, size, terms in each sum, first term, whether a best path may maximise it."""
    terms: Ints
    """Rows of two slots, to be multiplied."""
    kinds: Ints
    """The program of each step."""
    tracks: Ints
    slots: int


@inner
def _shift(selectors: Ints, first: int, end: int, tracks: Ints, t: int) -> int:
    shift = 0
    for s in range(first, end):
        shift += selectors[s, 2] * tracks[selectors[s, 0], t - selectors[s, 1]]
    return shift


@inner
def _evaluate(
    circuit: Circuit, t: int, logs: Floats, messages: Floats, best: bool, values: Floats
) -> None:
    programs, leaves, selectors, cells, gates, terms, kinds, tracks, _ = circuit
    kind = kinds[t]
    for k in range(programs[kind, 0]):
        values[INCOMING + k] = messages[t, k]
    for leaf in range(programs[kind, 1], programs[kind, 2]):
        slot, size = leaves[leaf, 0], leaves[leaf, 1]
        if leaves[leaf, 6] >= 0:
            seen = tracks[leaves[leaf, 5], t]
            for k in range(size):
                values[slot + k] = 0.0 if seen < 0 or seen == k else -math.inf
        else:
            shift = _shift(selectors, leaves[leaf, 3], leaves[leaf, 4], tracks, t)
            for k in range(size):
                values[slot + k] = logs[cells[leaves[leaf, 2] + k] + shift]
    for gate in range(programs[kind, 3], programs[kind, 4]):
        slot, group, first = gates[gate, 0], gates[gate, 2], gates[gate, 3]
        summed = group > 1 and not (best and gates[gate, 4])
        for k in range(gates[gate, 1]):
            top = -math.inf
            for e in range(first, first + group):
                top = max(top, values[terms[e, 0]] + values[terms[e, 1]])
            if summed and top > -math.inf:
                total = 0.0
                for e in range(first, first + group):
                    below = values[terms[e, 0]] + values[terms[e, 1]] - top
                    if below > NEGLIGIBLE:
                        total += math.exp(below) if below else 1.0
                if total != 1:
                    top += math.log(total)
            values[slot + k] = top
            first += group


def forward(
    begin: int, end: int, circuit: Circuit, logs: Floats, messages: Floats, best: bool
) -> tuple[float, int]:
    """Fill in the message out of each step. Returns the log-likelihood and the step reached."""
    values, total = np.zeros(circuit.slots), 0.0
    for t in range(begin, end):
        _evaluate(circuit, t, logs, messages, best, values)
        slot, size = circuit.programs[circuit.kinds[t], 5], circuit.programs[circuit.kinds[t], 6]
        top = -math.inf
        for k in range(size):
            top = max(top, values[slot + k])
        if top == -math.inf:
            return top, t
        for k in range(size):
            messages[t + 1, k] = values[slot + k] - top
        total += top
    return total, end


def backward(
    begin: int,
    end: int,
    circuit: Circuit,
    logs: Floats,
    messages: Floats,
    best: bool,
    hindsight: bool,
    carried: Floats,
    beliefs: Floats,
    counts: Floats,
) -> None:
    """Fill in `beliefs`, unless it is empty, and add to `counts`.

    With `hindsight`, flows pass from each step to the one before, by way of `carried`. With `best`,
    all the flow of a sum takes its largest term.
    """
    programs, leaves, selectors, cells, gates, terms, kinds, tracks, slots = circuit
    values, flows = np.zeros(slots), np.zeros(slots)
    for t in range(end - 1, begin - 1, -1):
        _evaluate(circuit, t, logs, messages, best, values)
        kind = kinds[t]
        slot, size, total = programs[kind, 5], programs[kind, 6], 0.0
        for k in range(slot):
            flows[k] = 0.0
        for k in range(size):
            flows[slot + k] = carried[k] if hindsight else math.exp(messages[t + 1, k])
            total += flows[slot + k]
        for k in range(size):
            flows[slot + k] /= total
        for gate in range(programs[kind, 4] - 1, programs[kind, 3] - 1, -1):
            slot, group = gates[gate, 0], gates[gate, 2]
            for k in range(gates[gate, 1]):
                flow, first = flows[slot + k], gates[gate, 3] + k * group
                if flow == 0:
                    continue
                top, chosen = -math.inf, first
                for e in range(first, first + group):
                    term = values[terms[e, 0]] + values[terms[e, 1]]
                    if best and term > top:
                        top, chosen = term, e
                    elif not best and term > -math.inf:
                        below = term - values[slot + k]
                        share = flow * math.exp(below) if below else flow
                        flows[terms[e, 0]] += share
                        flows[terms[e, 1]] += share
                if best:
                    flows[terms[chosen, 0]] += flow
                    flows[terms[chosen, 1]] += flow
        for leaf in range(programs[kind, 1], programs[kind, 2]):
            slot, size, column = leaves[leaf, 0], leaves[leaf, 1], leaves[leaf, 6]
            if column < 0 and (leaves[leaf, 5] < 0 or tracks[leaves[leaf, 5], t] >= 0):
                shift = _shift(selectors, leaves[leaf, 3], leaves[leaf, 4], tracks, t)
                for k in range(size):
                    counts[cells[leaves[leaf, 2] + k] + shift] += flows[slot + k]
            elif column >= 0 and len(beliefs):
                for k in range(size):
                    beliefs[t, column + k] = flows[slot + k]
        for k in range(programs[kind, 0]):
            carried[k] = flows[INCOMING + k]
