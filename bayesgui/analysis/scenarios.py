"""Beliefs under several sets of findings, side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bayesgui.analysis.contributions import shift
from bayesgui.formats.data.writing import Cell
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.engine import Engine
from bayesgui.model.errors import ImpossibleEvidence, UnknownName
from bayesgui.model.findings import Evidence, EvidenceLike, as_evidence
from bayesgui.model.phrasing import percents
from bayesgui.model.progress import Progress, part, silent


class Outcome(NamedTuple):
    """One scenario. If it is impossible it has no beliefs, and `problem` names the clash."""

    name: str
    evidence: Evidence
    beliefs: Beliefs | None
    problem: str


class Row(NamedTuple):
    """One state of a node, with an entry for each scenario: None where that is impossible."""

    name: str
    label: str
    state: str
    beliefs: tuple[float | None, ...]
    texts: tuple[str, ...]
    differences: tuple[float | None, ...]
    """From the baseline."""
    spread: float
    """The highest belief less the lowest, for sorting."""


@dataclass(frozen=True)
class Comparison:
    outcomes: tuple[Outcome, ...]
    baseline: int
    rows: tuple[Row, ...]

    def sheet(self) -> list[list[Cell]]:
        """A header and rows for a spreadsheet: each scenario's beliefs, then the differences."""
        names = [outcome.name for outcome in self.outcomes]
        others = [index for index in range(len(names)) if index != self.baseline]
        gaps = [f"{names[index]} − {names[self.baseline]}" for index in others]
        sheet: list[list[Cell]] = [["Node", "State", *names, *gaps]]
        for row in self.rows:
            cells: list[Cell] = [row.label, row.state]
            cells += ["impossible" if belief is None else belief for belief in row.beliefs]
            sheet.append([*cells, *(row.differences[index] for index in others)])
        return sheet


def compare(
    engine: Engine,
    scenarios: Mapping[str, EvidenceLike],
    names: Iterable[str] | None = None,
    baseline: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """The named nodes, or all. The baseline is by default the first scenario that is possible."""
    network = engine.network
    nodes = list(network if names is None else map(network.__getitem__, names))
    if baseline is not None and baseline not in scenarios:
        raise UnknownName("scenario", baseline, scenarios)
    outcomes = tuple(
        _outcome(engine, name, evidence, part(progress, index, len(scenarios)))
        for index, (name, evidence) in enumerate(scenarios.items())
    )
    possible = (index for index, outcome in enumerate(outcomes) if not outcome.problem)
    base = next(possible, 0) if baseline is None else list(scenarios).index(baseline)
    rows = []
    for node in nodes if outcomes else ():
        progress(1)
        columns = [None if o.beliefs is None else o.beliefs[node.name].tolist() for o in outcomes]
        worded = [percents(c) if c else ["impossible"] * len(node.states) for c in columns]
        for index, state in enumerate(node.states):
            beliefs = tuple(column[index] if column else None for column in columns)
            texts = tuple(column[index] for column in worded)
            start, found = (
                beliefs[base],
                [belief for belief in beliefs if belief is not None] or [0],
            )
            gaps = tuple(None if b is None or start is None else shift(start, b) for b in beliefs)
            spread = shift(min(found), max(found))
            rows.append(Row(node.name, node.label, state, beliefs, texts, gaps, spread))
    return Comparison(outcomes, base, tuple(rows))


def _outcome(engine: Engine, name: str, given: EvidenceLike, progress: Progress) -> Outcome:
    evidence = as_evidence(engine.network, given)
    try:
        return Outcome(name, evidence, engine.beliefs(evidence, progress), "")
    except ImpossibleEvidence as error:
        return Outcome(name, evidence, None, str(error))
