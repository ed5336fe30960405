"""Random findings of every kind, random noisy-MAX nodes, and the posterior by brute force."""

import numpy as np

from bayesgui.model.building import chance
from bayesgui.model.findings import Do, Is, IsNot, Likelihood
from bayesgui.model.network import Network
from bayesgui.model.noisy_max import NoisyMax
from tests.networks import YES_NO, binary, full_joint, random_rows


def random_findings(rng, network, count):
    findings = {}
    for name in rng.permutation(list(network.names))[:count].tolist():
        states = network[name].states
        state = states[rng.integers(len(states))]
        soft = Likelihood(rng.random(len(states)) + 0.1)
        findings[name] = [Is(state), Is(state), Do(state), IsNot(state), soft][rng.integers(5)]
    return findings


def weighted_joint(network, evidence):
    """P(every node, evidence), with an axis for each node in the network's own order."""
    forced = [
        chance(name, network[name].states, found.weights(network[name]))
        for name, found in evidence.items()
        if isinstance(found, Do)
    ]
    joint = full_joint(network.updated(*forced))
    for axis, node in enumerate(network):
        if node.name in evidence:
            weights = evidence[node.name].weights(node)
            joint = joint * weights.reshape([-1] + [1] * (joint.ndim - axis - 1))
    return joint


def posterior(network, evidence, *names):
    joint, axes = weighted_joint(network, evidence), list(network.names)
    return np.einsum(joint, range(len(axes)), [axes.index(name) for name in names]) / joint.sum()


def random_noisy_max(rng, sizes, own, zeros=0.2):
    ranking = rng.permutation(own).tolist()
    causes = [random_rows(rng, (size, own), zeros) for size in sizes]
    for rows in causes:
        rows[0] = np.eye(own)[ranking[0]]
    return NoisyMax(causes, random_rows(rng, (own,), zeros), [0] * len(sizes), ranking)


def noisy_or(name, parents, strength, leak):
    causes = [[[strength, 1 - strength], [0, 1]]] * len(parents)
    return chance(
        name, YES_NO, NoisyMax(causes, [leak, 1 - leak], [1] * len(parents), [1, 0]), parents
    )


def asia():
    """Lauritzen and Spiegelhalter's chest clinic."""
    return Network(
        [
            binary("asia", 0.01),
            binary("smoke", 0.5),
            binary("tub", [0.05, 0.01], ["asia"]),
            binary("lung", [0.1, 0.01], ["smoke"]),
            binary("bronc", [0.6, 0.3], ["smoke"]),
            binary("either", [[1, 1], [1, 0]], ["lung", "tub"]),
            binary("xray", [0.98, 0.05], ["either"]),
            binary("dysp", [[0.9, 0.8], [0.7, 0.1]], ["bronc", "either"]),
        ]
    )
