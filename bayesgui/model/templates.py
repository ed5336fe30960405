"""Skeletons to start a temporal model from."""

from bayesgui.model.building import chance
from bayesgui.model.diagram import Diagram, Point
from bayesgui.model.network import Network
from bayesgui.model.node import Node
from bayesgui.model.snapshot import Model


def markov_chain() -> Model:
    return Model(Network([_chain("State")], "Markov chain"), Diagram({"State": Point(0, 0)}))


def hidden_markov_model() -> Model:
    """Its rows differ, so that the first observation already moves a belief."""
    sensor = chance("Sensor", ["x", "y"], [[0.8, 0.2], [0.2, 0.8]], ["Hidden"])
    network = Network([_chain("Hidden"), sensor], "Hidden Markov model")
    return Model(network, Diagram({"Hidden": Point(0, 0), "Sensor": Point(320, 0)}))


def _chain(name: str) -> Node:
    return chance(name, ["a", "b"], [[0.9, 0.1], [0.2, 0.8]], [(name, 1)], starts=[[0.5, 0.5]])
