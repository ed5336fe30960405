"""A network that no exact method can hold once its evidence is in, with a known answer."""

from itertools import combinations

from bayesgui.model.network import Network
from tests.networks import binary

BELIEF_IN_C0 = 0.8
"""Each pair's sign all but ignores its causes, so only the witness counts: 0.8 against 0.2."""


def over_the_budget():
    causes = [binary(f"C{index}", 0.5) for index in range(34)]
    nearly_even = [[0.5, 0.500001], [0.500001, 0.5]]
    signs = [binary(f"{a.name}_{b.name}", nearly_even, [a, b]) for a, b in combinations(causes, 2)]
    signs.append(binary("Witness", [0.8, 0.2], causes[:1]))
    return Network([*causes, *signs]), {sign.name: "yes" for sign in signs}
