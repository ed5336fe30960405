"""Exact inference and simulation over time, at a cost that is linear in the number of steps."""
