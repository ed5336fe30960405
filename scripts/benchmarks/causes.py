"""A symptom with 40 causes in the real window: from a click until the new bars are painted."""

import argparse
import gc
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import duration, print_table, seconds
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bayesgui.analysis.readings import Status
from bayesgui.model.building import chance
from bayesgui.model.network import Network
from bayesgui.model.node import Link, Node
from bayesgui.model.noisy_max import NoisyMax
from bayesgui.ui.application import prepare
from bayesgui.ui.window import Window

CAUSES, PRIOR, STRENGTH, LEAK = 40, 0.02, 0.8, 0.01


def run(options: argparse.Namespace) -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    from tests.driver import User

    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        prepare(QApplication([]))
        user = User(Window())
        user.window.files.may_discard = lambda: True
        user.open(_diagnosis())
        gc.freeze()
        rows = (_clicks(user, selected) for selected in ([], ["Fever"]))
        print_table(["Selected", "Click to bars, median", "Slowest"], rows)
        user.window.close()


def _diagnosis() -> Network:
    causes = [chance(f"D{i}", ["yes", "no"], [PRIOR, 1 - PRIOR]) for i in range(CAUSES)]
    rows = [[STRENGTH, 1 - STRENGTH], [0, 1]]
    noisy = NoisyMax([rows] * CAUSES, [LEAK, 1 - LEAK], [1] * CAUSES, [1, 0])
    links = tuple(Link(cause.name) for cause in causes)
    return Network([*causes, Node("Fever", ("yes", "no"), links, noisy)])


def _clicks(user, selected: list[str]) -> list[str]:
    def click(state: str) -> None:
        point = user.state("Fever", state)
        QTest.mouseClick(user.canvas, Qt.MouseButton.LeftButton, pos=point)
        user.until(lambda: user.session.live.reading.status != Status.COMPUTING)
        QApplication.processEvents()

    user.session.selection.set(selected)
    user.canvas.centre_on(user.canvas.scene.cards["Fever"].rect.center(), 0.7)
    quiet, times = 1 - PRIOR * STRENGTH, []
    others = (1 - LEAK) * quiet ** (CAUSES - 1)
    expected = PRIOR * (1 - others * (1 - STRENGTH)) / (1 - others * quiet)
    for state in ("no", "yes") * 20:
        user.settle()
        times.append(seconds(partial(click, state)))
    assert abs(user.session.live.reading.beliefs["D0"][0] - expected) < 1e-12
    return ["".join(selected) or "Nothing", *map(duration, (statistics.median(times), max(times)))]
