"""Open: from a file to the first exact beliefs, with imports done."""

import argparse
from pathlib import Path

from benchmarks.contenders import COLUMNS, compared, contenders, is_enough, median, networks, race
from benchmarks.timing import duration, print_mean, print_table

NOTICEABLE = 0.05


def run(options: argparse.Namespace) -> None:
    gains = []

    def row(path: Path) -> list[str]:
        with contenders(path, options) as field:
            while True:
                race(field, [["open", str(path)]])
                if is_enough(field):
                    break
                race(field, [["close"]], timed=False)
        cells, gain = compared(field, median, duration)
        if gain and gain * median(field[0]) > NOTICEABLE:
            gains.append(gain)
        return cells

    print_table(COLUMNS, map(row, networks(options)))
    print_mean(gains)
    print(f"The mean is of the networks on which pyAgrum needs over {duration(NOTICEABLE)}.")
