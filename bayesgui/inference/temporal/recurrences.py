"""The forward, backward and Viterbi recurrences of a hidden Markov model, as kernels.

With n states, step t goes from state i to j with `leaving[stages[t], i, j]`, which equals
`arriving[stages[t], j, i]`, and what it shows has the likelihood `emissions[codes[t], j]`. At the
start of a sequence all rows of `leaving` are alike, so sequences can follow one another.

`width` is a tuple of length n, or empty. Its length is known when a kernel is compiled, so the
loops of a small model are unrolled. Unsigned indices spare the compiled code a test of their sign.
"""

import math

import numpy as np

from bayesgui.model.arrays import Floats, Ints

RESCALE_BELOW = 1e-20
"""Rescaling only now and then keeps the division out of the way of the next step."""

Width = tuple[int, ...]


def scratch(width: Width, size: int) -> Floats:
    """An array for a kernel's own use. `machine_code` keeps a small one in registers."""
    return np.empty(size)


def improve(width: Width, best: Floats, source: Floats, i: int, start: float, row: Floats) -> None:
    """Take the way from state i where it is better. `machine_code` does a short row in one go."""
    for j in range(len(best)):
        score, old = start + row[j], best[j]
        # Arithmetic in place of a branch, which could not be predicted. States come in order.
        source[j] = max(source[j], i * np.float64(score > old))
        best[j] = score if score > old else old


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
    alpha, new = scratch(width, n), scratch(width, n)
    for j in range(n):
        alpha[j] = filtered[begin - 1, j] if begin else 1 / n
    log_scale, total = 0.0, 1.0
    for t in range(begin, end):
        now = np.uint64(t)
        stage, code, total, faint = stages[now], codes[now], 0.0, False
        for j in range(n):
            p = 0.0
            for i in range(n):
                p += arriving[stage, j, i] * alpha[i]
            new[j] = p * emissions[code, j]
        for j in range(n):
            total += new[j]
            faint |= (new[j] > 0) & (new[j] < floor)
        if faint or total == 0:
            return (math.nan if faint else -math.inf), t
        scale = 1 / total
        for j in range(n):
            alpha[j] = new[j]
            filtered[now, j] = new[j] * scale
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
    results: Floats,
    shown: Floats,
) -> None:
    """Give each step of the range a row of `results`: P(state | all observations).

    `carried` holds the backward message between calls. If `shown` is not empty, it counts the
    states behind each code, and `results` is such that the probability of the move into step t is
    `filtered[t - 1, i] * leaving[stages[t], i, j] * results[t - begin, j]`.
    """
    n = len(width) if len(width) else filtered.shape[1]
    beta, weights = scratch(width, n), scratch(width, n)
    for j in range(n):
        beta[j] = carried[j]
    counting = len(shown) > 0
    for t in range(end - 1, begin - 1, -1):
        now, row = np.uint64(t), np.uint64(t - begin)
        stage, code, total = stages[now], codes[now], 0.0
        for j in range(n):
            total += filtered[now, j] * beta[j]
        scale = 1 / total
        if counting:
            for j in range(n):
                shown[code, j] += filtered[now, j] * beta[j] * scale
        else:
            for j in range(n):
                results[row, j] = filtered[now, j] * beta[j] * scale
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
            for j in range(n):
                results[row, j] = weights[j] * scale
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
    carried: Floats,
    sources: Ints,
) -> int:
    """Fill in the best way into each state, from tables of logarithms. Returns the step reached.

    `carried` holds the log-probability of the best path to each state between calls.
    """
    n = len(width) if len(width) else len(carried)
    last, best, source = scratch(width, n), scratch(width, n), scratch(width, n)
    for j in range(n):
        last[j] = carried[j]
    for t in range(begin, end):
        now = np.uint64(t)
        stage, code, possible = stages[now], codes[now], False
        for j in range(n):
            best[j], source[j] = -math.inf, 0.0
        for i in range(n):
            improve(width, best, source, i, last[i], leaving[stage, i])
        for j in range(n):
            last[j] = best[j] + emissions[code, j]
            sources[now, j] = np.int32(source[j])
            possible |= last[j] > -math.inf
        if not possible:
            return t
    for j in range(n):
        carried[j] = last[j]
    return end


def trace(begin: int, end: int, sources: Ints, path: Ints) -> None:
    """Follow the best path back from `path[end - 1]`."""
    state = np.uint16(path[end - 1])
    for t in range(end - 1, max(begin, 1) - 1, -1):
        state = sources[np.uint64(t), state]
        path[np.uint64(t - 1)] = state
