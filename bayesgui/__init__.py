"""A Bayesian network editor, and its engine for scripts."""
