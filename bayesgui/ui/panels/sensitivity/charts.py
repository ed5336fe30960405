"""Which lines of a curve to draw, and what to call them."""

import numpy as np

from bayesgui.analysis.sensitivity.curves import Curve
from bayesgui.analysis.sensitivity.flips import Flip
from bayesgui.model.arrays import Floats
from bayesgui.ui.widgets.plot import Chart, Mark, Series

_X_LABEL = "If this number were"


def belief_chart(curve: Curve) -> Chart:
    line = Series(curve.values, 100 * curve.results)
    return Chart([line], _X_LABEL, "Belief, %", [Mark(curve.value, "now")])


def utility_chart(curve: Curve, *marks: Mark) -> Chart:
    lines = [Series(curve.values, curve.results)]
    if curve.kept is not None and _differ(curve.kept, curve.results):
        lines = [
            Series(curve.values, curve.results, "decision", "deciding anew", dashed=True),
            Series(curve.values, curve.kept, "bar", "same policy"),
        ]
    return Chart(lines, _X_LABEL, curve.title, [Mark(curve.value, "now"), *marks])


def flip_chart(curve: Curve, flip: Flip) -> Chart:
    """The two options cross at the threshold, unless they are compared in one situation only."""
    mark = Mark(flip.threshold, role="danger")
    if flip.situation:
        return utility_chart(curve, mark)
    before, after = curve.options[flip.before], curve.options[flip.after]
    lines = [
        Series(curve.values, before, "bar", flip.before),
        Series(curve.values, after, "decision", flip.after, dashed=True),
    ]
    return Chart(lines, _X_LABEL, curve.title, [Mark(curve.value, "now"), mark])


def _differ(a: Floats, b: Floats) -> bool:
    return not np.allclose(a, b, rtol=1e-9, atol=1e-9 * np.nanmax(np.abs(b)), equal_nan=True)
