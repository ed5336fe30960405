"""A circuit without the slots and terms that the zeros of its tables leave at 0 in every step."""

import numpy as np
from numpy.typing import NDArray

from bayesgui.inference.temporal.sweeps import Circuit
from bayesgui.model.arrays import Ints

Flags = NDArray[np.bool_]


def thinned(circuit: Circuit, possible: Flags) -> Circuit:
    """It gives the same results for any tables that are 0 wherever `possible` is False."""
    programs, leaves = circuit.programs.copy(), circuit.leaves.copy()
    cells: list[Ints] = []
    gates: list[Ints] = []
    terms: list[Ints] = []
    cell_count = gate_count = term_count = slots = 0
    for program in programs:
        live, kept, zero = _live_slots(circuit, program, possible)
        before = np.concatenate([[0], np.cumsum(kept)])
        renumbered = np.where(kept, before[:-1], before[zero]).astype(circuit.terms.dtype)
        for leaf in leaves[program[1] : program[2]]:
            slot, size, first = leaf[:3].tolist()
            leaf[:3] = before[slot], before[slot + size] - before[slot], cell_count
            if leaf[6] < 0:
                cells.append(circuit.cells[first : first + size][kept[slot : slot + size]])
                cell_count += len(cells[-1])
        first_gate = gate_count
        for gate in circuit.gates[program[3] : program[4]]:
            pairs, wanted = _terms(circuit, gate, live)
            results = kept[gate[0] : gate[0] + gate[1]]
            wanted[:, 0] |= results & ~wanted.any(axis=1)  # every sum has a term, if only a 0
            gates.append(_runs(wanted.sum(axis=1)[results], before[gate[0]], term_count, gate[4]))
            terms.append(renumbered[pairs[wanted]])
            gate_count, term_count = gate_count + len(gates[-1]), term_count + len(terms[-1])
        program[3:6] = first_gate, gate_count, before[program[5]]
        slots = max(slots, int(before[-1]))
    return circuit._replace(
        programs=programs,
        leaves=leaves,
        cells=np.concatenate(cells),
        gates=np.concatenate(gates),
        terms=np.concatenate(terms),
        slots=slots,
    )


def _live_slots(circuit: Circuit, program: Ints, possible: Flags) -> tuple[Flags, Flags, int]:
    """Which slots can be above 0, which to keep, and a kept one that stands for all the others."""
    live = np.ones(program[5] + program[6], bool)
    for slot, size, first, selector, end, _, column in circuit.leaves[program[1] : program[2]]:
        if column < 0 and selector == end:
            live[slot : slot + size] = possible[circuit.cells[first : first + size]]
    zero = int(live.argmin())
    for gate in circuit.gates[program[3] : program[4]]:
        live[gate[0] : gate[0] + gate[1]] = _terms(circuit, gate, live)[1].any(axis=1)
    kept = live.copy()
    kept[zero] = kept[program[5] :] = True
    return live, kept, zero


def _terms(circuit: Circuit, gate: Ints, live: Flags) -> tuple[Ints, Flags]:
    """The pairs of slots in each sum of a gate, and which of them can be above 0."""
    _, size, group, first, _ = gate
    pairs = circuit.terms[first : first + size * group].reshape(size, group, 2)
    return pairs, live[pairs[..., 0]] & live[pairs[..., 1]]


def _runs(counts: Ints, slot: int, term: int, maximised: int) -> Ints:
    """A gate for each run of sums that have equally many terms."""
    starts = np.flatnonzero(np.diff(counts, prepend=0))
    firsts = term + np.cumsum(counts) - counts
    sizes = np.diff(starts, append=len(counts))
    flags = np.full(len(starts), maximised)
    return np.column_stack([slot + starts, sizes, counts[starts], firsts[starts], flags])
