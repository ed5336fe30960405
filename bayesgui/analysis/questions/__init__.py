"""Exact answers to typed probability questions, and the full joint table."""
