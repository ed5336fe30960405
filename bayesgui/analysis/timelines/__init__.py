"""Beliefs over time, their working, and the long-run behaviour of Markov chains."""
