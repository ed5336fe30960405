"""A sampled belief closing in on the exact one, ready to plot."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from bayesgui.inference.engine import Engine
from bayesgui.inference.sampling.estimates import Estimate
from bayesgui.inference.sampling.estimation import DEFAULT_SAMPLES, estimate
from bayesgui.inference.sampling.forward import Seed
from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.errors import TooLarge
from bayesgui.model.findings import EvidenceLike, as_evidence
from bayesgui.model.network import Network
from bayesgui.model.progress import Progress, silent

STANDARD_ERRORS = 1.96
"""The half-width of a 95% band."""


@dataclass(frozen=True, eq=False)
class Convergence:
    """`beliefs`, `low` and `high` are points x states. Their last row is the final estimate."""

    estimate: Estimate
    samples: Ints
    beliefs: Floats
    low: Floats
    high: Floats
    exact: Floats | None
    """None if the exact method is over its memory budget."""


def convergence(
    network: Network,
    name: str,
    evidence: EvidenceLike | None = None,
    method: str = "weighting",
    samples: int = DEFAULT_SAMPLES,
    seed: Seed = None,
    progress: Progress = silent,
) -> Convergence:
    findings, exact = as_evidence(network, evidence), None
    with suppress(TooLarge):
        exact = Engine(network).joint([network[name].name], findings, lambda _: progress(0))
    found = estimate(network, findings, method, samples, seed, watched=[name], progress=progress)
    drawn, beliefs, errors = found.traces[name]
    low, high = (np.clip(beliefs + sign * STANDARD_ERRORS * errors, 0, 1) for sign in (-1, 1))
    return Convergence(found, drawn, beliefs, low, high, exact)
