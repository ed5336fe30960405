"""Each library in a process of its own, where it can be measured alone and stopped.

Run as a program, this answers one line of JSON with another.
"""

import argparse
import json
import queue
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

PEERS = ("LazyPropagation", "ShaferShenoyInference")
COLUMNS = ("Network", "bayesgui", "pyAgrum lazy", "pyAgrum Shafer-Shenoy", "Ratio")
TOLERANCE = 1e-5  # pyAgrum reads a BIF file in single precision

_unopened: dict[tuple[str, Path], str] = {}
"""A peer that cannot open a network is not made to fail again for the next table."""


class Ours:
    def __init__(self) -> None:
        import bayesgui

        self.load, self.compile = bayesgui.load, bayesgui.Engine

    def open(self, path: str) -> list[Any]:
        network = self.load(path).network
        self.engine, self.names, self.evidence = self.compile(network), sorted(network.names), {}
        return self.read()

    def click(self, name: str, state: str | None) -> list[Any]:
        if state is None:
            del self.evidence[name]
        else:
            self.evidence[name] = state
        return self.read()

    def read(self) -> list[Any]:
        beliefs = self.engine.beliefs(self.evidence)
        return [beliefs[name] for name in self.names]

    def clear(self) -> None:
        self.evidence = {}
        self.read()

    def close(self) -> None:
        del self.engine


class Peer:
    def __init__(self, method: str) -> None:
        import pyagrum

        self.load, self.compile = pyagrum.loadBN, getattr(pyagrum, method)

    def open(self, path: str) -> list[Any]:
        self.network = self.load(path)
        self.engine = self.compile(self.network)
        self.ids = [self.network.idFromName(name) for name in sorted(self.network.names())]
        return self.read()

    def click(self, name: str, state: str | None) -> list[Any]:
        if state is None:
            self.engine.eraseEvidence(name)
        elif self.engine.hasEvidence(name):
            self.engine.chgEvidence(name, state)
        else:
            self.engine.addEvidence(name, state)
        return self.read()

    def read(self) -> list[Any]:
        self.engine.makeInference()
        return [self.engine.posterior(node) for node in self.ids]

    def clear(self) -> None:
        self.engine.eraseAllEvidence()
        self.read()

    def close(self) -> None:
        del self.engine, self.network


class Contender:
    """One library on one network. `failure` says why it gave up, if it did."""

    def __init__(self, name: str, path: Path, options: argparse.Namespace) -> None:
        self.name, self.path = name, path
        self.times: list[float] = []
        self.peak = 0
        self.failure = _unopened.get((name, path), "")
        self._seconds = options.peer_seconds if name in PEERS else None
        command = [sys.executable, __file__, name, str(options.peer_gb)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        self._replies: queue.Queue[str] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        self._replies.get()

    def ask(self, steps: list[list[Any]], timed: bool) -> list[float] | None:
        """Time the steps. Returns every belief after every step, or None after a failure."""
        if self.failure:
            return None
        try:
            print(json.dumps(steps), file=self._process.stdin, flush=True)
            reply = json.loads(self._replies.get(timeout=self._seconds))
        except queue.Empty:
            reply = {"failure": f"over {self._seconds:g} s"}
        if "failure" in reply:
            self.failure = reply["failure"]
            if steps[0][0] == "open":
                _unopened[self.name, self.path] = self.failure
            self.close()
            return None
        if timed:
            self.times.append(reply["seconds"])
        self.peak = reply["peak"]
        return reply["beliefs"]

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _listen(self) -> None:
        for line in self._process.stdout:
            self._replies.put(line)
        self._replies.put('{"failure": "crashed"}')


def networks(options: argparse.Namespace) -> list[Path]:
    if options.networks is None:
        print("Skipped: this needs --networks, a folder of BIF files.\n")
        return []
    paths = sorted(options.networks.glob("*.bif"), key=lambda path: path.stat().st_size)
    return [path for path in paths if not options.only or path.stem in options.only]


@contextmanager
def contenders(path: Path, options: argparse.Namespace) -> Iterator[list[Contender]]:
    """Ours, then the peers."""
    with ExitStack() as stack:
        field = []
        for name in ("bayesgui", *PEERS):
            field.append(Contender(name, path, options))
            stack.callback(field[-1].close)
        yield field


def race(field: list[Contender], steps: list[list[Any]], timed: bool = True) -> None:
    """Let each take the same steps in turn. A time counts only if the answers agree."""
    ours, *others = [contender.ask(steps, timed) for contender in field]
    if ours is None:
        raise SystemExit(f"bayesgui failed on {field[0].path.name}: {field[0].failure}")
    for peer, theirs in zip(field[1:], others, strict=True):
        if theirs and not all(abs(a - b) <= TOLERANCE for a, b in zip(ours, theirs, strict=True)):
            raise SystemExit(f"bayesgui and {peer.name} disagree on {peer.path.name}.")


def is_enough(field: list[Contender]) -> bool:
    """Fifteen rounds if they are quick; three, so that a median means something; one if slow."""
    rounds, spent = len(field[0].times), sum(sum(contender.times) for contender in field)
    return rounds >= 15 or (rounds >= 3 and spent > 2) or (rounds == 1 and spent > 12)


def median(contender: Contender) -> float:
    return statistics.median(contender.times)


def compared(
    field: list[Contender], measure: Callable[[Contender], float], show: Callable[[float], str]
) -> tuple[list[str], float | None]:
    """A row of the table, and how many times ours the better peer's figure is."""
    ours, *peers = field
    figures = [measure(peer) for peer in peers if not peer.failure]
    gain = min(figures) / measure(ours) if figures else None
    cells = [contender.failure or show(measure(contender)) for contender in field]
    return [ours.path.stem, *cells, f"{gain:.1f}x" if gain else "–"], gain


def _peak_bytes() -> int:
    """The most memory that this process has held, where Linux tells it; else 0."""
    with suppress(OSError):
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return 0


def _serve(name: str, gigabytes: float) -> None:
    library = Peer(name) if name in PEERS else Ours()
    if name in PEERS and sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (int(gigabytes * 1e9),) * 2)
    print("ready", flush=True)
    for line in sys.stdin:
        seconds, beliefs = 0.0, []
        try:
            for method, *arguments in json.loads(line):
                start = time.perf_counter()
                rows = getattr(library, method)(*arguments)
                seconds += time.perf_counter() - start
                beliefs += [value for row in rows or () for value in row.tolist()]
            reply = {"seconds": seconds, "beliefs": beliefs, "peak": _peak_bytes()}
        except Exception as error:
            full = isinstance(error, MemoryError) or "bad_alloc" in str(error)
            reply = {
                "failure": f"over {gigabytes:g} GB" if full else f"fails ({type(error).__name__})"
            }
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1], float(sys.argv[2]))
