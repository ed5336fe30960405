"""What every benchmark shares: interleaved timing, and tables of ratios."""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def interleaved(*works: Callable[[], object], rounds: int = 5, limit: float = 10) -> list[float]:
    """The median seconds of each work. They take turns, so that noise falls on all alike.

    No new round starts once `limit` seconds have passed.
    """
    times: list[list[float]] = []
    while len(times) < rounds and sum(map(sum, times)) < limit:
        times.append([seconds(work) for work in works])
    return [statistics.median(column) for column in zip(*times, strict=True)]


def duration(time_taken: float) -> str:
    return f"{time_taken:.3g} s" if time_taken >= 0.9995 else f"{1000 * time_taken:.3g} ms"


def ratio(value: float) -> str:
    return f"{value:.1f}x"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header), flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def print_mean(ratios: Sequence[float]) -> None:
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean of {len(ratios)}: {ratio(mean)}. Lowest: {ratio(min(ratios))}.")
