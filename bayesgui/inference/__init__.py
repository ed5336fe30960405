"""Probabilities from a network: exact, sampled and through time."""
