"""Where a decision's policy stops being best, as one number moves. Exact for any sequence.

Let t take the number from its present value, at 0, to an end of its range, at 1. Under any one
strategy, P(evidence) × expected utility is a line in t, so the best of all strategies is the upper
envelope of such lines. Solving at t = 1 gives a line that beats the present one; solving where they
cross gives a closer rival; and so on down to the first corner, in a few rounds. If the decision
could keep its policy past that corner, only another decision changed, and the search goes on.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.decisions.plan import Pass
from bayesgui.analysis.decisions.policy import best_options
from bayesgui.analysis.decisions.solution import Solution
from bayesgui.analysis.sensitivity.entries import Sheet
from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.progress import Progress, part

REACH = 1e9
"""A utility is followed this many times the size of the total utility away."""
GROUP = 256
"""Small tables share runs of about this many variants, which saves calls."""


class Crossing(NamedTuple):
    sheet: Sheet
    cell: int
    threshold: float
    rising: bool
    situation: int
    """A flat index into the decision's situations."""
    option: int
    """What becomes best there."""


class _Move(NamedTuple):
    """One cell, on its way from `now` to `end`."""

    sheet: Sheet
    cell: int
    now: float
    end: float


def crossings(
    solution: Solution, decision: str, sheets: list[Sheet], progress: Progress
) -> Iterator[Crossing]:
    """The nearest on each side of each free cell."""
    sizes = (abs(node.weight) * np.abs(node.table).max() for node in solution.setting.utilities)
    reach = REACH * (float(sum(sizes)) or 1)
    groups: list[list[_Move]] = [[]]
    for sheet in sheets:
        if len(groups[-1]) + 2 * len(sheet.free) > GROUP:
            groups.append([])
        far = min(reach / abs(sheet.node.weight), 1e300) if sheet.is_utility else 0
        for cell, now in zip(
            sheet.free.tolist(), sheet.table.flat[sheet.free].tolist(), strict=True
        ):
            ends = (now - far, now + far) if sheet.is_utility else (0.0, 1.0)
            groups[-1] += [_Move(sheet, cell, now, end) for end in ends if end != now]
    for index, moves in enumerate(groups):
        cells = sum(sheet.table.size for sheet in {move.sheet for move in moves})
        batches = solution.plan.batches(len(moves), part(progress, index, len(groups)), cells)
        for batch, report in batches:
            yield from _Search(solution, decision, moves[batch], report).crossings()


class _Search:
    """For many cells and directions at once. `which` picks some of them.

    A height has two rows: P(evidence) × expected utility, and its rounding.
    """

    def __init__(
        self,
        solution: Solution,
        decision: str,
        moves: list[_Move],
        progress: Progress,
    ) -> None:
        self.solution, self.decision, self.moves = solution, decision, moves
        sheets, cells, now, ends = zip(*moves, strict=True)
        self.cells, self.now, self.ends = np.array(cells), np.array(now), np.array(ends)
        self.members = {sheet: np.array([s is sheet for s in sheets]) for sheet in set(sheets)}
        self.is_utility = np.array([sheet.is_utility for sheet in sheets])
        self.progress: Progress = lambda _: progress(0)
        self.kept = solution.kept(decision)
        everything = np.arange(len(cells))
        at_end = self.run(everything, np.ones(len(cells)), choices=solution.result.choices)
        self.unit = np.maximum(
            at_end.log_probability, np.full(len(cells), solution.log_probability)
        )
        self.line = np.stack([self.height(r, everything) for r in (solution.result, at_end)])

    def crossings(self) -> Iterator[Crossing]:
        line, rival = self.line, self.line.copy()
        t, beyond = np.ones(len(self.cells)), np.ones(len(self.cells))
        which = np.arange(len(self.cells))
        while len(which):
            best = self.run(which, t[which])
            beaten = _above(self.height(best, which), _along(line[..., which], t[which]))
            if beaten.any():
                found = self.line_of(best.choices, which)
                lead, lag = np.abs(line[:, 0, which] - found[:, 0])
                crossing = lead / np.maximum(lead + lag, np.finfo(float).tiny)
                beaten &= crossing < t[which]
                closer = which[beaten]
                rival[..., closer], beyond[closer] = found[..., beaten], t[closer]
                t[closer] = crossing[beaten]
            corners, which = which[~beaten & (t[which] < 1)], which[beaten]
            if len(corners):
                # Near the corner, since a far utility's rounding could hide a difference.
                near = np.where(self.is_utility[corners], np.maximum(t[corners], 1 / REACH), 1)
                past = t[corners] + np.minimum((beyond[corners] - t[corners]) / 2, near)
                keeping = self.run(corners, past, offered={self.decision: self.kept})
                flips = _above(_along(rival[..., corners], past), self.height(keeping, corners))
                if flips.any():
                    yield from self.described(corners[flips], t[corners[flips]], past[flips])
                onward = corners[~flips]
                line[..., onward], t[onward] = rival[..., onward], 1
                which = np.concatenate([which, onward])

    def described(self, which: Ints, t: Floats, past: Floats) -> Iterator[Crossing]:
        """With the situation in which keeping the present option would cost most."""
        kept = self.kept.reshape(-1, self.kept.shape[-1])
        values, rounding, mass = (
            np.broadcast_to(array, (len(which), *self.kept.shape[1:])).reshape(-1, *kept.shape)
            for array in self.run(which, past).options[self.decision]
        )
        best = best_options(values, rounding, self.solution.setting.open[self.decision])
        changed = (mass > -np.inf).all(axis=-1) & ~(best & (kept > 0)).any(axis=-1)
        losses = changed.astype(float)
        # A changed row may be one that is never reached, which only holding it fixed can tell.
        flips, rows = np.nonzero(changed & (changed.sum(axis=1, keepdims=True) > 1))
        cells = kept.size + sum(sheet.table.size for sheet in self.members)
        for batch, _ in self.solution.plan.batches(len(flips), self.progress, cells):
            some, held = flips[batch], rows[batch]
            masks = np.ones((len(some), *kept.shape))
            masks[np.arange(len(some)), held] = kept[held]
            offered = {self.decision: masks.reshape(-1, *self.kept.shape[1:])}
            losses[some, held] = -self.run(which[some], past[some], offered=offered).expected
        situations = np.where(changed, losses, -np.inf).argmax(axis=1)
        thresholds = self.value(which, t)
        for index, (place, row) in enumerate(zip(which, situations, strict=True)):
            sheet, cell, now, end = self.moves[place]
            option = int(best[index, row].argmax())
            yield Crossing(sheet, cell, float(thresholds[index]), end > now, int(row), option)

    def value(self, which: Ints, t: Floats) -> Floats:
        return np.asarray((1 - t) * self.now[which] + t * self.ends[which])

    def run(
        self,
        which: Ints,
        t: Floats,
        offered: Mapping[str, Floats] | None = None,
        choices: Mapping[str, Ints] | None = None,
    ) -> Pass:
        tables, values = {}, self.value(which, t)
        for sheet, members in self.members.items():
            if (own := members[which]).any():
                tables[sheet.holder] = np.repeat(sheet.table[None], len(which), axis=0)
                tables[sheet.holder][own] = sheet.variants(self.cells[which[own]], values[own])
        return self.solution.plan.run(
            self.progress, tables=tables, offered=offered, choices=choices
        )

    def height(self, result: Pass, which: Ints) -> Floats:
        weight = np.exp(result.log_probability - self.unit[which])
        return np.stack([weight * result.expected, weight * result.rounding])

    def line_of(self, choices: Mapping[str, Ints], which: Ints) -> Floats:
        """The heights of those strategies at 0 and at 1."""
        start = self.solution.plan.run(self.progress, choices=choices)
        end = self.run(which, np.ones(len(which)), choices=choices)
        return np.stack([self.height(start, which), self.height(end, which)])


def _along(line: Floats, t: Floats) -> Floats:
    return np.asarray((1 - t) * line[0] + t * line[1])


def _above(first: Floats, second: Floats) -> np.typing.NDArray[np.bool_]:
    return np.asarray(first[0] - first[1] > second[0] + second[1])
