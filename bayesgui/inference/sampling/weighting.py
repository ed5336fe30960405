"""Estimates from independent samples: rejection sampling and likelihood weighting."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from bayesgui.inference.logarithms import logs_of
from bayesgui.inference.sampling.conditionals import choose
from bayesgui.inference.sampling.estimates import (
    Reading,
    Run,
    Unreliable,
    check_effective,
    checkpoints,
    trace,
)
from bayesgui.inference.sampling.forward import Sampler, Step, draw
from bayesgui.inference.sampling.tally import Tally
from bayesgui.model.arrays import Floats, Ints
from bayesgui.model.progress import Progress, part

Rule = Callable[[Step, Ints, np.random.Generator], Floats | float]
"""Fills in a node's row of the samples, and returns what that adds to their log weights."""

SCOUTS = 4096
MOST_MISSED = 0.1


def rejection(
    sampler: Sampler,
    count: int,
    rng: np.random.Generator,
    watched: Sequence[Step],
    progress: Progress,
) -> Run:
    advice = "Draw more samples" + (", or use likelihood weighting." if sampler.upstream else ".")
    return _run(sampler, _keep_or_reject, count, rng, watched, progress, advice)[0]


def weighting(
    sampler: Sampler,
    count: int,
    rng: np.random.Generator,
    watched: Sequence[Step],
    progress: Progress,
) -> Run:
    advice = "Draw more samples, retract a finding, or use Gibbs sampling or the exact method."
    run, tally = _run(sampler, weigh, count, rng, watched, lambda f: progress(0.9 * f), advice)
    missed = _missed_share(sampler, tally, count, rng, part(progress, 9, 10))
    if missed > MOST_MISSED:
        raise Unreliable(
            f"The {count:,} samples missed a rare cause that explains the evidence far better "
            f"than any of them. {advice}"
        )
    widened = [Reading(p, np.hypot(error, missed) * (error > 0)) for p, error in run.readings]
    return run._replace(readings=widened)


def weigh(step: Step, samples: Ints, rng: np.random.Generator) -> Floats | float:
    """Draw a state that fits the node's finding, and weigh by how likely the finding was."""
    if step.likelihood is None:
        draw(step, samples, rng)
        return 0.0
    options, logs = step.options, _log_fits(step, samples)
    chosen, log_weights = choose(logs, rng) if len(options) > 1 else (0, logs[0])
    samples[step.row] = options[chosen]
    return log_weights


def stray(step: Step, samples: Ints, rng: np.random.Generator, rate: float) -> Floats:
    """As `weigh`, but at `rate` every possible state is as likely as another.

    Returns two rows: the log weights, and the log of how much rarer `weigh` makes that draw.
    """
    logs = _log_fits(step, samples)
    possible = logs > -np.inf
    log_weights = choose(logs, rng)[1]
    usual = logs - np.where(possible.any(axis=0), log_weights, 0)
    mixed = logs_of(
        (1 - rate) * np.exp(usual) + rate * possible / np.maximum(possible.sum(axis=0), 1)
    )
    chosen = choose(mixed, rng)[0]
    samples[step.row] = step.options[chosen]
    cell = chosen, np.arange(len(chosen))
    rarer = usual[cell] - np.where(possible[cell], mixed[cell], 0)
    return np.array([log_weights if step.likelihood is not None else 0 * chosen, rarer])


def fill(
    steps: Sequence[Step], rule: Rule, samples: Ints, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Apply a rule to each node in turn, and sum what it returns."""
    total = np.zeros(samples.shape[1])
    for index, step in enumerate(steps):
        progress(index / len(steps))
        total = total + rule(step, samples, rng)
    return total


def _log_fits(step: Step, samples: Ints) -> Floats:
    options = step.options
    logs = step.conditional.log_along(samples[step.family], len(step.family) - 1, options)
    return logs if step.likelihood is None else logs + np.log(step.likelihood[options, None])


def _keep_or_reject(step: Step, samples: Ints, rng: np.random.Generator) -> Floats | float:
    draw(step, samples, rng)
    if step.likelihood is None:
        return 0.0
    best = step.likelihood.max()
    kept = rng.random(samples.shape[1]) < (step.likelihood / best).take(samples[step.row])
    return np.where(kept, math.log(best), -np.inf)


def _run(
    sampler: Sampler,
    rule: Rule,
    count: int,
    rng: np.random.Generator,
    watched: Sequence[Step],
    progress: Progress,
    advice: str,
) -> tuple[Run, Tally]:
    tally, running = Tally(sampler.by_row), Tally(watched)
    stops = checkpoints(count)
    points: list[tuple[int, list[Reading]]] = []
    for done, size in sampler.batches(count):
        samples = sampler.blank(size)
        report = part(progress, done // sampler.batch, -(-count // sampler.batch))
        log_weights = fill(sampler.steps, rule, samples, rng, report)
        tally.add(samples, log_weights)
        start = 0
        for end in [*stops[(stops > done) & (stops < done + size)] - done, size] if watched else []:
            running.add(samples[:, start:end], log_weights[start:end])
            start = end
            if running.effective and done + end in stops:
                points.append((done + end, running.readings()))
    check_effective(tally.effective, count, advice)
    traces = {
        step.row: trace([(drawn, readings[index]) for drawn, readings in points])
        for index, step in enumerate(watched)
    }
    log_probability = tally.log_total - math.log(count)
    return Run(tally.readings(), traces, count, tally.effective, log_probability), tally


def _missed_share(
    sampler: Sampler, tally: Tally, count: int, rng: np.random.Generator, progress: Progress
) -> float:
    """The share of the posterior in cases that are heavier than any that was drawn.

    If the true cause is too rare ever to be drawn, the weights look even and the effective
    sample size suspects nothing. Scouts that stray into rare states do find such causes.
    """
    free = sum(len(step.options) > 1 for step in sampler.upstream)
    if not free:
        return 0.0
    scouts = min(SCOUTS, sampler.batch)
    rule = partial(stray, rate=min(0.5, 2 / free))
    log_weights, rarer = fill(sampler.upstream, rule, sampler.blank(scouts), rng, progress)
    heavier = (log_weights > tally.log_heaviest + 1e-9) & (rarer > -np.inf)
    if not heavier.any():
        return 0.0
    log_chance = np.logaddexp.reduce(rarer[heavier])
    log_mean_weight = np.logaddexp.reduce((log_weights + rarer)[heavier]) - log_chance
    # However lucky the scouts were, such cases are rare enough for every sample to miss them.
    log_missed = log_mean_weight + min(log_chance + math.log(count / scouts), 0)
    return math.exp(log_missed - np.logaddexp(log_missed, tally.log_total))
