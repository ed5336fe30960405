"""Fitting a temporal network to sequences: by counting, or by Baum-Welch where some is hidden."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bayesgui.inference.factors import relevant_nodes
from bayesgui.inference.temporal.process import (
    FOREVER,
    Batch,
    Family,
    ImpossibleSequence,
    Lagged,
    Process,
    require_chance,
)
from bayesgui.inference.temporal.solving import Solver
from bayesgui.learning.counting import check_smoothing, count, table_from_counts
from bayesgui.model.arrays import Floats, normalised
from bayesgui.model.definition import Definition
from bayesgui.model.errors import Error
from bayesgui.model.network import Network
from bayesgui.model.observations import Observations, ObservationsLike, as_observations
from bayesgui.model.phrasing import counted, listed
from bayesgui.model.progress import Progress, part, silent
from bayesgui.model.tables import Table

PERSISTENCE = (0.99, 0.0, 0.9, 0.999)
"""How firmly a hidden node keeps its state, in one random start after another."""
CLEARLY_BETTER = 0.05
"""A later start must gain this much log-likelihood to replace an earlier one."""
NO_CASES = 1e-30
"""A smaller expected count is dropped, before it dwindles out of the range of floats."""

Counts = dict[int, Floats]
"""By the index of a family that is being learned."""


class SequenceFit(NamedTuple):
    network: Network
    log_likelihood: float
    curve: list[float]
    """The log-likelihood at the chosen start, and after each round. Counting gives one value."""
    notices: list[str]


class _Run(NamedTuple):
    counts: Counts
    curve: list[float]
    score: float
    """What the rounds raise: the log-likelihood, plus that of the cases that smoothing adds."""
    settled: bool


def fit_sequences(
    network: Network,
    sequences: Iterable[ObservationsLike] | ObservationsLike,
    *,
    smoothing: float = 1.0,
    restarts: int = 4,
    seed: int | None = 0,
    rounds: int = 500,
    tolerance: float = 1e-8,
    keep_zeros: bool = False,
    progress: Progress = silent,
    report: Callable[[int, float], None] = lambda start, log_likelihood: None,
) -> SequenceFit:
    """Learn every table that the sequences bear on, but for formulas and noisy nodes.

    Baum-Welch starts from the present tables, and then from `restarts` random ones if some node is
    never observed. `report` hears of each round: its start, from 0, and its log-likelihood. With
    `keep_zeros`, what the present tables rule out stays ruled out.
    """
    require_chance(network)
    check_smoothing(smoothing)
    if restarts < 0 or rounds < 1:
        raise Error("Fitting needs at least 1 round, and 0 or more restarts.")
    given = [sequences] if isinstance(sequences, Mapping | Observations) else sequences
    seen = []
    for sequence in given:
        progress(0)
        if (checked := as_observations(network, sequence)).tracks:
            seen.append(checked)
    if not seen:
        raise Error("There are no observations to fit to.")
    observed = {name for sequence in seen for name in sequence.tracks}
    process = Process([network[name] for name in relevant_nodes(network, observed, {})])
    batch = Batch(process, [s.tracks for s in seen], [s.observed_steps for s in seen])
    fitter = _Fitter(network, process, batch, smoothing, keep_zeros)
    run = fitter.by_counting(progress)
    if run is None:
        starts = 1 + restarts * (len(observed) < len(process.nodes))
        run = fitter.by_baum_welch(starts, seed, rounds, tolerance, progress, report)
    notices = _kept_notices(network, process)
    if not run.settled:
        notices.append(f"The fit was still improving after {counted(rounds, 'round')}.")
    return SequenceFit(fitter.network(run.counts), run.curve[-1], run.curve, notices)


class _Fitter:
    def __init__(
        self, network: Network, process: Process, batch: Batch, smoothing: float, keep_zeros: bool
    ) -> None:
        self._network, self.process, self.batch = network, process, batch
        self.smoothing, self.keep_zeros = smoothing, keep_zeros
        self.free = {
            index: family
            for index, family in enumerate(process.families)
            if family.stage and _is_free(network[family.stage[0]].stages[family.stage[1]][2])
        }

    def network(self, counts: Counts) -> Network:
        learned = {self.free[index].stage: self._table(index, c) for index, c in counts.items()}
        return self._network.updated(
            *(
                node.with_definitions(
                    [learned.get((node.name, i), s.definition) for i, s in enumerate(node.stages)]
                )
                for node in self.process.nodes
            )
        )

    def by_counting(self, progress: Progress) -> _Run | None:
        """None if something is hidden, or if a table that is kept rules the sequences out."""
        batch, families = self.batch, self.process.families
        if any(batch.first_gap(row) < FOREVER for row in range(len(self.process.sizes))):
            return None
        found = []
        for index, family in enumerate(families):
            progress(index / len(families))
            at = np.flatnonzero((batch.positions >= family.first) & (batch.positions < family.end))
            columns = [batch.tracks[row][at - lag] for row, lag in family.variables]
            found.append(count(columns, family.table.shape))
        counts = {index: found[index] for index in self.free}
        with np.errstate(divide="ignore"):
            pairs = zip(found, self._tables(counts), strict=True)
            total = sum(float(n[n > 0] @ np.log(table[n > 0])) for n, table in pairs)
        return _Run(counts, [total], total, True) if total > -math.inf else None

    def by_baum_welch(
        self,
        starts: int,
        seed: int | None,
        rounds: int,
        tolerance: float,
        progress: Progress,
        report: Callable[[int, float], None],
    ) -> _Run:
        rng = np.random.default_rng(seed)
        solver = Solver(self.process, self.batch, progress, 2 * starts * min(rounds, 60))

        def climb(start: int, tables: Sequence[Floats]) -> _Run:
            run = _Run({}, [], -math.inf, False)
            for done in range(rounds + 1):
                step = part(part(progress, start, starts), done, rounds + 1)
                solver.load(tables, step)
                run.curve.append(solver.forward(part(step, 0, 2)))
                report(start, run.curve[-1])
                score = run.curve[-1] + self._log_prior(tables) if done else -math.inf
                settled = done > 1 and score - run.score < tolerance * max(abs(score), 100)
                if settled or done == rounds:
                    return run._replace(score=score, settled=settled)
                expected = solver.method.counts(part(step, 1, 2))
                counts = {i: expected[i] * (expected[i] > NO_CASES) for i in self.free}
                run, tables = _Run(counts, run.curve, score, False), self._tables(counts)
            return run

        try:
            best = climb(0, self.process.tables)
        except ImpossibleSequence:  # perhaps only because of the numbers that are to be replaced
            best = climb(0, self._tables({i: 20 * f.table + 1 for i, f in self.free.items()}))
        for start in range(1, starts):
            persistence = PERSISTENCE[(start - 1) % len(PERSISTENCE)]
            tables = self.process.tables
            for index, family in self.free.items():
                tables[index] = self._allowed(index, self._random(family, persistence, rng))
            run = climb(start, tables)
            if run.score > best.score + CLEARLY_BETTER:
                best = run._replace(counts=self._relabelled(run.counts))
        return best

    def _allowed(self, index: int, table: Floats) -> Floats:
        return normalised(table * (self.free[index].table > 0)) if self.keep_zeros else table

    def _table(self, index: int, counts: Floats) -> Table:
        table = table_from_counts(counts, self.smoothing)
        if self.keep_zeros:
            return Table(self._allowed(index, table.table), cases=table.cases)
        return table

    def _tables(self, counts: Counts) -> list[Floats]:
        tables = enumerate(self.process.tables)
        return [self._table(i, counts[i]).table if i in counts else kept for i, kept in tables]

    def _log_prior(self, tables: Sequence[Floats]) -> float:
        free = (tables[index] for index in self.free if self.smoothing)
        return self.smoothing * sum(float(np.log(table[table > 0]).sum()) for table in free)

    def _random(self, family: Family, persistence: float, rng: np.random.Generator) -> Floats:
        """Rows around the frequencies of an observed node; for a hidden one, around staying put."""
        shape, own_past = family.table.shape, Lagged(family.row, 1)
        rows = rng.gamma(3, size=shape)
        if family.row in self.batch.tracks:
            rows *= count([self.batch.tracks[family.row]], shape[-1:]) + 1
        elif own_past in family.variables:
            places = np.ix_(*map(np.arange, shape))
            stays: Floats = persistence * (places[family.variables.index(own_past)] == places[-1])
            return stays + (1 - persistence) * normalised(rows)
        return normalised(rows)

    def _relabelled(self, counts: Counts) -> Counts:
        """A random start names hidden states at random, so match them to what the user drew."""
        counts, families = dict(counts), self.process.families
        for row in set(self.process.rows.values()) - self.batch.tracks.keys():
            axes = [(i, a) for i, f in enumerate(families) for a, v in enumerate(f.variables)
                    if v.row == row]  # fmt: skip
            copies = self.process.nodes[row].constant
            fixed = (i not in counts and not (copies and families[i].first) for i, _ in axes)
            if self.keep_zeros or any(fixed):
                continue
            size = self.process.sizes[row]
            likeness = np.zeros((size, size))
            for index, axis in axes:
                if families[index].row in self.batch.tracks:
                    pair = families[index].table, normalised(counts[index])
                    drawn, found = (np.moveaxis(t, axis, 0).reshape(size, -1) for t in pair)
                    likeness += (drawn - drawn.mean(axis=0)) @ (found - found.mean(axis=0)).T
            order = np.zeros(size, np.intp)
            for _ in range(size):
                state, source = divmod(int(likeness.argmax()), size)
                order[state] = source
                likeness[state, :] = likeness[:, source] = -np.inf
            for index, axis in axes:
                if index in counts:
                    counts[index] = counts[index].take(order, axis)
        return counts


def _is_free(definition: Definition) -> bool:
    return isinstance(definition, Table) and not definition.formula


def _kept_notices(network: Network, process: Process) -> list[str]:
    ruled = [n.name for n in process.nodes if not all(_is_free(s.definition) for s in n.stages)]
    unseen = [name for name in network.names if name not in process.rows]
    notices = []
    if ruled:
        notices.append(f"The formulas or noisy parameters of {listed(ruled)} were kept.")
    if unseen:
        notices.append(f"The sequences say nothing about {listed(unseen)}, so those numbers stay.")
    return notices
