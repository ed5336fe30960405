"""Immutable values, and the pure edits that lead from one snapshot to the next."""
