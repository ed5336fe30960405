"""Beliefs under several sets of findings, side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from bayesgui.analysis.contributions import shift
from bayesgui.formats.data.writing import Cell
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.engine import Engine
from bayesgui.model.errors import ImpossibleEvidence, TooLarge, UnknownName
from bayesgui.model.findings import Evidence, EvidenceLike, as_evidence
from bayesgui.model.phrasing import fresh_name, percents
from bayesgui.model.progress import Progress, part, silent
from bayesgui.model.snapshot import Model


class Outcome(NamedTuple):
    """One scenario. If it is impossible or too large it has no beliefs, and `problem` says why."""

    name: str
    evidence: Evidence
    beliefs: Beliefs | None
    problem: str = ""
    instead: str = ""
    """The words that stand in for each missing belief."""


class Row(NamedTuple):
    """One state of a node, with an entry for each scenario: None where that has no beliefs."""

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

    def largest_first(self) -> "Comparison":
        """By how much each node differs. Nodes with findings come last: theirs is no news."""
        spreads: dict[str, float] = {}
        for row in self.rows:
            spreads[row.name] = max(row.spread, spreads.get(row.name, 0))
        entered = {name for outcome in self.outcomes for name in outcome.evidence}
        rows = sorted(self.rows, key=lambda row: (row.name in entered, -spreads[row.name]))
        return replace(self, rows=tuple(rows))

    def sheet(self) -> list[list[Cell]]:
        """A header and rows for a spreadsheet: each scenario's beliefs, then the differences."""
        names = [outcome.name for outcome in self.outcomes]
        others = [index for index in range(len(names)) if index != self.baseline]
        gaps = [f"{names[index]} − {names[self.baseline]}" for index in others]
        sheet: list[list[Cell]] = [["Node", "State", *names, *gaps]]
        for row in self.rows:
            cells: list[Cell] = [row.label, row.state]
            cells += [t if b is None else b for b, t in zip(row.beliefs, row.texts, strict=True)]
            cells += [row.differences[index] for index in others]
            # The last digits of a float are noise, which would show 0.2 as 0.19999999999999996.
            sheet.append([float(f"{c:.12g}") if isinstance(c, float) else c for c in cells])
        return sheet


def line_up(model: Model) -> dict[str, Evidence]:
    """The saved scenarios, between no findings and the present ones unless those are saved too."""
    saved = dict(model.scenarios)
    if {} not in saved.values():
        saved = {fresh_name("No findings", saved): {}, **saved}
    if model.evidence not in saved.values():
        saved[fresh_name("On the canvas", saved)] = model.evidence
    return saved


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
        worded = [
            percents(c) if c else [o.instead] * len(node.states)
            for c, o in zip(columns, outcomes, strict=True)
        ]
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
        return Outcome(name, evidence, engine.beliefs(evidence, progress))
    except ImpossibleEvidence as error:
        return Outcome(name, evidence, None, str(error), "impossible")
    except TooLarge as error:
        return Outcome(name, evidence, None, str(error), "too large")
