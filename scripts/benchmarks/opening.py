"""Open: from a file to the first exact beliefs, with imports done."""

import argparse
import statistics
from pathlib import Path

from benchmarks.contenders import COLUMNS, Contender, compared, contenders, networks, race
from benchmarks.timing import duration, print_mean, print_table

MOST_ROUNDS = 5
SECONDS_PER_NETWORK = 5
NOTICEABLE = 0.05


def median(contender: Contender) -> float:
    return statistics.median(contender.times)


def run(options: argparse.Namespace) -> None:
    gains = []

    def row(path: Path) -> list[str]:
        with contenders(path, options) as field:
            for _ in range(MOST_ROUNDS):
                race(field, [["open", str(path)]])
                if sum(sum(contender.times) for contender in field) > SECONDS_PER_NETWORK:
                    break
                race(field, [["close"]], timed=False)
        cells, gain = compared(field, median, duration)
        if gain and gain * median(field[0]) > NOTICEABLE:
            gains.append(gain)
        return cells

    print_table(COLUMNS, map(row, networks(options)))
    print_mean(gains)
    print(f"The mean is of the networks on which pyAgrum needs over {duration(NOTICEABLE)}.")
