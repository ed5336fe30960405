"""Fitting the tables of a given structure: by counting, and by EM where cells are missing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesgui.formats.data.states import known_states
from bayesgui.formats.data.table import Data
from bayesgui.inference.factors import aligned, require_plain
from bayesgui.learning.batches import Batch, distinct_rows
from bayesgui.learning.cases import Cases, Matches, match_columns
from bayesgui.learning.counting import check_smoothing, count, is_fixed, table_from_counts
from bayesgui.model.arrays import Floats
from bayesgui.model.network import Network
from bayesgui.model.node import Node
from bayesgui.model.phrasing import listed
from bayesgui.model.progress import Progress, part, silent

MOST_ROUNDS = 500
_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Fit:
    network: Network
    log_likelihood: float
    curve: tuple[float, ...]
    """The log-likelihood after each round."""
    notices: tuple[str, ...]


def fit_tables(
    network: Network,
    data: Data,
    matches: Matches | None = None,
    *,
    smoothing: float = 1.0,
    restarts: int = 4,
    seed: int = 0,
    progress: Progress = silent,
) -> Fit:
    """Tables that the data cannot speak about, formulas and noisy-MAX nodes stay as they are."""
    require_plain(network)
    check_smoothing(smoothing)
    matches = match_columns(network, data, matches)
    cases = Cases(network, data, matches, lambda _: progress(0))
    for name in cases if cases.notices else ():
        if not network[name].keyword:
            known_states(data, data[matches[name] or name], network[name])
    states = {name: column for name, column in cases.items() if (column >= 0).any()}
    if not states:
        raise data.error(
            f"No column with data is named after a node. The columns are {listed(data.names)}; "
            f"the nodes are {listed(network.names)}."
        )
    first, kinds = distinct_rows(states.values(), len(data))
    weights = np.bincount(kinds, data.weights).astype(float)
    first, weights = first[weights > 0], weights[weights > 0]
    if not len(first):
        raise data.error("Every row has a weight of 0.")
    states = {name: column[first] for name, column in states.items()}
    informed = set(states)
    for name in reversed(network.order):
        informed.update(network[name].parents if name in informed else ())
    core = network.with_nodes(network[name] for name in network.order if name in informed)
    hidden = [name for name in core.names if name not in states]
    fitter = _Fitter(core, states, weights, smoothing, data, first)
    random = np.random.default_rng(seed)
    tries = max(1, restarts) if hidden else 1
    runs = [
        fitter.run(fitter.start(random, i == 0), part(progress, i, tries)) for i in range(tries)
    ]
    # A later start must be clearly better, so that hidden states keep the meaning they were given.
    best = max(curve[-1] for _, curve in runs)
    fitted, curve = next(run for run in runs if run[1][-1] >= best - 1e-4 * abs(best))
    said = {
        "Learned as hidden, with no data of their own": hidden,
        "Kept, since the data says nothing about them": [n for n in network.names if n not in core],
        "Kept as formulas or noisy-MAX": [n.name for n in core if is_fixed(n.definition)],
        "Columns that match no node": sorted(set(data.names) - set(matches.values())),
    }
    notices = [*cases.notices]
    notices += [f"{text}: {listed(names)}." for text, names in said.items() if names]
    if len(curve) >= MOST_ROUNDS:
        notices.append(f"EM was still improving slowly when it stopped at {MOST_ROUNDS} rounds.")
    return Fit(network.updated(*fitted), curve[-1], tuple(curve), tuple(notices))


class _Fitter:
    def __init__(
        self,
        network: Network,
        states: Mapping[str, np.ndarray],
        weights: Floats,
        smoothing: float,
        data: Data,
        rows: np.ndarray,
    ) -> None:
        self._network, self._states, self._weights = network, states, weights
        self._smoothing, self._data, self._rows = smoothing, data, rows
        self._batch = Batch(network, states, len(weights))
        self._families = {
            n.name: (*n.parents, n.name) for n in network if not is_fixed(n.definition)
        }
        # Counting is exact for a node whose parents are always known, if it is too or is a leaf.
        known = self._batch.known
        self._counts = {
            name: self._counted(name)
            for name, family in self._families.items()
            if all(member in known for member in family[: None if network.children[name] else -1])
        }

    def start(self, random: np.random.Generator, from_current: bool) -> Network:
        """Counts where there are any. Elsewhere noise, since EM cannot break a symmetry."""
        guesses = {}
        for name, family in self._families.items():
            table = self._network[name].table
            if all(member in self._states for member in family):
                guesses[name] = self._counted(name) + 0.5
            else:
                noise = random.random(table.shape) + 0.1
                guesses[name] = table + 0.1 * noise if from_current else noise
        counted = self._nodes(self._counts, self._smoothing)
        return self._network.updated(*self._nodes(guesses, 0)).updated(*counted)

    def run(self, network: Network, progress: Progress) -> tuple[Network, list[float]]:
        curve: list[float] = []
        while True:
            # Most runs end early, so the first rounds get most of the bar.
            counts, likelihood = self._expect(
                network, lambda _: progress(len(curve) / (len(curve) + 30))
            )
            curve.append(likelihood)
            settled = len(curve) > 2 and np.ptp(curve[-3:]) <= _TOLERANCE * (1 + abs(likelihood))
            if not counts or settled or len(curve) >= MOST_ROUNDS:
                return network, curve
            network = network.updated(*self._nodes(counts, self._smoothing))

    def _expect(self, network: Network, progress: Progress) -> tuple[dict[str, Floats], float]:
        """Expected counts for the tables that counting cannot give, and the log-likelihood."""
        batch, total = self._batch, 0.0
        counts = {
            n: np.zeros(network[n].table.shape) for n in self._families if n not in self._counts
        }
        for rows, logs, beliefs in batch.run(network, progress):
            for row in self._rows[rows][np.isinf(logs)][:1]:
                raise self._data.error(
                    "A formula or a noisy-MAX node makes this row impossible.", row
                )
            weights = self._weights[rows]
            total += float(logs @ weights)
            for name, table in counts.items():
                family = self._families[name]
                scope, seen = batch.unknown(family), [v for v in family if v in batch.known]
                shares = batch.marginal(beliefs, scope) * weights
                view = aligned(table, family, (*scope, *seen))
                if seen:
                    index: Any = (..., *(batch.known[v][rows] for v in seen))
                    np.add.at(view, index, shares)
                else:
                    view += shares.sum(axis=-1)
        return counts, total

    def _counted(self, name: str) -> Floats:
        columns = [self._states[member] for member in self._families[name]]
        return count(columns, self._network[name].table.shape, self._weights)

    def _nodes(self, counts: Mapping[str, Floats], smoothing: float) -> list[Node]:
        return [
            self._network[name].with_definitions([table_from_counts(table, smoothing)])
            for name, table in counts.items()
        ]
