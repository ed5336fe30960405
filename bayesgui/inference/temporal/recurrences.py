"""The forward, backward and Viterbi recurrences of a hidden Markov model, as kernels.

With n states, step t goes from state i to j with `leaving[stages[t], i, j]`, which equals
`arriving[stages[t], j, i]`, and what it shows has the likelihood `emissions[codes[t], j]`. At the
start of a sequence all rows of `leaving` are alike, so sequences can follow one another.

`width` is a tuple of length n, or empty. Its length is known when a kernel is compiled, so the
loops of a small model are unrolled.
"""

import math

import numpy as np

from bayesgui.model.arrays import Floats, Ints

RESCALE_BELOW = 1e-20
"""Rescaling only now and then keeps the division out of the way of the next step."""

Width = tuple[int, ...]


def forward(
    begin: int,
    end: int,
    width: Width,
    arriving: Floats,
    stages: Ints,
    emissions: Floats,
    codes: Ints,
    floor: float,
    filtered: Floats,
) -> tuple[float, int]:
    """Fill in P(state | observations so far). Returns the log-likelihood and the step reached.

    It stops early with -inf at an impossible step, and with NaN if a probability falls below
    `floor`, from where it could be rounded to 0.
    """
    n = len(width) if len(width) else filtered.shape[1]
    alpha, new = np.empty(n), np.empty(n)
    for j in range(n):
        alpha[j] = filtered[begin - 1, j] if begin else 1 / n
    log_scale, total = 0.0, 1.0
    for t in range(np.uint64(begin), np.uint64(end)):
        stage, code, total, faint = stages[t], codes[t], 0.0, False
        for j in range(n):
            p = 0.0
            for i in range(n):
                p += arriving[stage, j, i] * alpha[i]
            new[j] = p * emissions[code, j]
        for j in range(n):
            total += new[j]
            faint |= (new[j] > 0) & (new[j] < floor)
        if faint or total == 0:
            return (math.nan if faint else -math.inf), np.int64(t).item()
        scale = 1 / total
        for j in range(n):
            alpha[j] = new[j]
            filtered[t, j] = new[j] * scale
        if total < RESCALE_BELOW:
            log_scale += math.log(total)
            total = 1.0
            for j in range(n):
                alpha[j] *= scale
    return log_scale + math.log(total), end


def backward(
    begin: int,
    end: int,
    width: Width,
    leaving: Floats,
    stages: Ints,
    emissions: Floats,
    codes: Ints,
    filtered: Floats,
    carried: Floats,
    smoothed: Floats,
    moves: Floats,
    shown: Floats,
) -> None:
    """Fill in P(state | all observations), or if `smoothed` is empty, add up expected counts.

    `carried` holds the backward message between calls. `moves * leaving` counts the transitions,
    and `shown` counts the states behind each code.
    """
    n = len(width) if len(width) else filtered.shape[1]
    beta, weights = carried.copy(), np.empty(n)
    counting = len(smoothed) == 0
    for t in range(end - 1, begin - 1, -1):
        now = np.uint64(t)
        stage, code, total = stages[now], codes[now], 0.0
        for j in range(n):
            total += filtered[now, j] * beta[j]
        scale = 1 / total
        if counting:
            for j in range(n):
                shown[code, j] += filtered[now, j] * beta[j] * scale
        else:
            for j in range(n):
                smoothed[now, j] = filtered[now, j] * beta[j] * scale
        for j in range(n):
            # Nothing bounds the message of a state that is ruled out.
            weights[j] = beta[j] * emissions[code, j] if filtered[now, j] > 0 else 0.0
        if total < RESCALE_BELOW:
            for j in range(n):
                weights[j] *= scale
        for i in range(n):
            p = 0.0
            for j in range(n):
                p += leaving[stage, i, j] * weights[j]
            beta[i] = p
        if counting:
            before, total = np.uint64(max(t - 1, 0)), 0.0
            for i in range(n):
                total += filtered[before, i] * beta[i]
            scale = 1 / total
            for i in range(n):
                share = filtered[before, i] * scale
                for j in range(n):
                    moves[stage, i, j] += share * weights[j]
    for j in range(n):
        carried[j] = beta[j]


def viterbi(
    begin: int,
    end: int,
    width: Width,
    leaving: Floats,
    stages: Ints,
    emissions: Floats,
    codes: Ints,
    scores: Floats,
) -> None:
    """Fill in the log-probability of the best path to each state, from tables of logarithms."""
    n = len(width) if len(width) else scores.shape[1]
    last, best = np.zeros(n), np.empty(n)
    for j in range(n if begin else 0):
        last[j] = scores[begin - 1, j]
    for t in range(np.uint64(begin), np.uint64(end)):
        stage, code = stages[t], codes[t]
        for j in range(n):
            best[j] = last[0] + leaving[stage, 0, j]
        for i in range(1, n):
            so_far = last[i]
            for j in range(n):
                score = so_far + leaving[stage, i, j]
                best[j] = score if score > best[j] else best[j]
        for j in range(n):
            last[j] = scores[t, j] = best[j] + emissions[code, j]


def trace(
    begin: int, end: int, width: Width, arriving: Floats, stages: Ints, scores: Floats, path: Ints
) -> None:
    """Follow the best path back from `path[end - 1]`. Choosing again beats storing every choice."""
    n = len(width) if len(width) else scores.shape[1]
    state = np.uint64(path[end - 1])
    for t in range(end - 1, max(begin, 1) - 1, -1):
        stage, before = stages[np.uint64(t)], np.uint64(t - 1)
        best, choice = -math.inf, 0
        for i in range(n):
            score = scores[before, i] + arriving[stage, state, i]
            choice = i if score > best else choice
            best = score if score > best else best
        path[before] = state = np.uint64(choice)
