"""Clicks: add 8 findings, change 2 and retract 2, reading every belief after each."""

import argparse
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from benchmarks.contenders import COLUMNS, compared, contenders, is_enough, median, networks, race
from benchmarks.timing import duration, print_mean, print_table

import bayesgui
from bayesgui.inference.sampling.forward import simulate
from bayesgui.model.network import Network


def clicks(network: Network, rng: np.random.Generator) -> list[list[Any]]:
    """Clicks that are always possible, and never come back to the same evidence."""
    nodes, case = list(network), next(simulate(network, 1, rng))[:, 0]
    chosen = rng.permutation(len(nodes))[:8]
    evidence = {nodes[index].name: nodes[index].states[case[index]] for index in chosen}
    steps, changed = list(evidence.items()), []
    for name in list(evidence):
        if len(changed) < 2:
            others = {other: state for other, state in evidence.items() if other != name}
            chances = bayesgui.Engine(network).joint([name], others)
            chances[network[name].index(evidence[name])] = 0
            if chances.any():
                state = rng.choice(len(chances), p=chances / chances.sum())
                evidence[name] = network[name].states[state]
                changed.append(name)
                steps.append((name, evidence[name]))
    steps += [(name, None) for name in evidence if name not in changed][:2]
    return [["click", name, state] for name, state in steps]


def rounds(path: Path) -> Iterator[list[list[Any]]]:
    """Fresh clicks each time, from a seed of the network's own."""
    network = bayesgui.load(path).network
    rng = np.random.default_rng(zlib.crc32(path.stem.encode()))
    while True:
        yield clicks(network, rng)


def run(options: argparse.Namespace) -> None:
    gains = []

    def row(path: Path) -> list[str]:
        with contenders(path, options) as field:
            race(field, [["open", str(path)]], timed=False)
            for steps in rounds(path):
                race(field, [["clear"]], timed=False)
                race(field, steps)
                if is_enough(field):
                    break
        cells, gain = compared(field, median, duration)
        gains.extend([gain] if gain else [])
        return cells

    print_table(COLUMNS, map(row, networks(options)))
    print_mean(gains)
